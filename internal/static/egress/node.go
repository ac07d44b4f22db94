package egress

import "github.com/zerotelemetry/zerotelemetry/internal/static/destination"

type value = destination.Value

// A node is the set of values that an expression may have. It is computed when
// first read, and again whenever something that it read has grown. An
// expression of an untracked type has no node.
type node struct {
	value   value
	inputs  []*node                // their union is the value, if compute is nil
	compute func(self *node) value // reads other nodes on behalf of self
	readers []*node
	// starved describes the node if nothing ever reaches it. It then becomes
	// unproven, since an empty destination would pass unseen.
	starved func() string

	visited, queued bool
	final           bool // it can no longer change
	provisional     bool // it has read a node that is not final
	widens          bool // it builds strings, and so may grow for ever
	growths         uint8
}

const growthsBeforeWidening = 3

func fixed(v value) *node { return &node{value: v, visited: true, final: true} }

func computed(compute func(self *node) value) *node { return &node{compute: compute} }

// unknown describes its origin only if someone asks.
func unknown(origin func() string) *node {
	return computed(func(*node) value { return destination.Unknown(origin()) })
}

func union(x, y *node) *node {
	switch {
	case x == nil || x == y:
		return y
	case y == nil:
		return x
	}
	return &node{inputs: []*node{x, y}}
}

func (n *node) add(input *node) {
	if input != nil && input != n && (len(n.inputs) == 0 || n.inputs[len(n.inputs)-1] != input) {
		n.inputs = append(n.inputs, input)
	}
}

// Shared by all analyses, which is safe since final nodes are never written.
var (
	zeroNode   = fixed(destination.Of(""))
	numberNode = fixed(destination.OfHole(destination.Number, ""))
	inertNode  = fixed(destination.OfHole(destination.Inert, ""))
	emptyNode  = fixed(nil)
)

type solver struct {
	queue  []*node
	hungry []*node // empty when first computed, innermost first
}

// read returns what n holds so far, and has reader computed again if it grows.
func (s *solver) read(n, reader *node) value {
	if n == nil {
		return nil
	}
	if !n.visited {
		n.visited = true
		s.update(n)
		if len(n.value) == 0 && n.starved != nil {
			n.final = false
			s.hungry = append(s.hungry, n)
		}
	}
	if !n.final && reader != nil {
		reader.provisional = true
		if len(n.readers) == 0 || n.readers[len(n.readers)-1] != reader {
			n.readers = append(n.readers, reader)
		}
	}
	return n.value
}

func (s *solver) update(n *node) {
	var v value
	if n.compute != nil {
		v = n.compute(n)
	}
	for _, input := range n.inputs {
		v = v.Union(s.read(input, n))
	}
	if n.widens && n.growths >= growthsBeforeWidening {
		v = v.Filter(func(t destination.Term) bool { return !n.holds(t) }).Widened()
	}
	s.grow(n, v)
	n.final = !n.provisional
}

func (n *node) holds(term destination.Term) bool {
	for _, t := range n.value {
		if t == term {
			return true
		}
	}
	return false
}

func (s *solver) grow(n *node, v value) {
	if v = n.value.Union(v); len(v) != len(n.value) {
		n.value, n.growths = v, min(n.growths+1, growthsBeforeWidening)
		s.wakeReaders(n)
	}
}

func (s *solver) wakeReaders(n *node) {
	for _, reader := range n.readers {
		if !reader.queued {
			reader.queued = true
			s.queue = append(s.queue, reader)
		}
	}
	n.readers = n.readers[:0]
}

// solve returns the whole value of n.
func (s *solver) solve(n *node) value {
	s.read(n, nil)
	for {
		switch {
		case len(s.queue) > 0:
			next := s.queue[0]
			s.queue, next.queued = s.queue[1:], false
			s.update(next)
		case len(s.hungry) > 0:
			next := s.hungry[0]
			if s.hungry = s.hungry[1:]; len(next.value) == 0 {
				s.grow(next, destination.Unknown(next.starved()))
			}
		default:
			return s.read(n, nil)
		}
	}
}

// mapped returns a node that applies f to n.
func (s *solver) mapped(n *node, f func(value) value) *node {
	if n == nil {
		return nil
	}
	return computed(func(self *node) value { return f(s.read(n, self)) })
}
