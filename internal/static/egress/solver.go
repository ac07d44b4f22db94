package egress

import (
	"slices"

	"github.com/zerotelemetry/zerotelemetry/internal/static/destination"
)

type value = destination.Value

// A node is a value that is computed when first read, and again whenever
// something that it read has grown. Values only grow, within a cap, so this ends.
type node struct {
	value   value                  // only the node uses its capacity
	compute func(self *node) value // reads other nodes on behalf of self
	in      *body                  // for the ledger

	// The evaluator keeps here which operation it is of, if any, and what that makes.
	frame *frame
	ref   ref
	thing int32

	// widen, if set, makes what a node adds coarser once it has grown often.
	widen   func(value) value
	growths int32

	input  int32    // the next of inputs
	inputs *[]value // as [node.news] last had them

	lastReading *reading // in a ring of its readers

	round   int32 // of the solver, in which it was first read; 0 until then
	queued  bool
	patient patience
}

// news returns what an input has gained since the node was last computed. It is
// for inputs whose terms all go into the node's value, which has the rest already.
func (n *node) news(input value) value {
	if n.growths < 2 {
		return input // few nodes are computed again
	} else if n.inputs == nil {
		n.inputs = new([]value)
	}
	if n.input++; int(n.input) > len(*n.inputs) {
		*n.inputs = append(*n.inputs, input)
		return input
	}
	last := &(*n.inputs)[n.input-1]
	gained := input.After(*last)
	*last = input
	return gained
}

type patience uint8

const (
	notWaiting patience = iota
	waiting
	hasWaited
)

// A solver finds the least values of the nodes that a question depends on. It
// knows nothing of what they stand for.
type solver struct {
	*ledger
	round   int32 // the nodes of earlier rounds are final
	depth   int   // of the nodes that are being computed for the first time
	queue   []*node
	waiting []*node
	fresh   []*node // of this round
	cleanUp []func()

	readings batch[reading] // of this round
	unused   *reading       // a list of those
}

// A reading is one link of the ring of a node's readers.
type reading struct {
	reader *node
	next   *reading
}

var lostValue = destination.OfHole(destination.Lost)

// solve returns the whole value of n. It must not be called by a node.
func (s *solver) solve(n *node) value {
	s.round++
	s.read(n, nil)
	for next := 0; len(s.queue) > 0 || next < len(s.waiting); s.queue = s.queue[:0] {
		// One at a time, since those that waited later may need what it finds.
		if len(s.queue) == 0 {
			s.waiting[next].patient = hasWaited
			s.enqueue(s.waiting[next])
			next++
		}
		for i := 0; i < len(s.queue); i++ {
			s.queue[i].queued = false
			s.update(s.queue[i])
		}
	}
	for _, done := range s.fresh {
		done.compute, done.lastReading, done.inputs = nil, nil, nil
	}
	s.readings.reuse()
	s.unused = nil
	for _, clean := range s.cleanUp {
		clean()
	}
	s.waiting, s.fresh, s.cleanUp = s.waiting[:0], s.fresh[:0], s.cleanUp[:0]
	return slices.Clip(n.value)
}

// atRoundEnd frees what only nodes that can still grow need.
func (s *solver) atRoundEnd(clean func()) { s.cleanUp = append(s.cleanUp, clean) }

// ask runs a question until all that it reads is whole.
func (s *solver) ask(question func(reader *node)) {
	s.solve(&node{compute: func(self *node) value {
		question(self)
		return nil
	}})
}

// read returns what n holds so far, and has reader computed again if it grows.
func (s *solver) read(n, reader *node) value {
	if n.round == 0 {
		if n.in != nil && s.isBusy() && s.exceeds(tooDeep, s.depth+1, n.in) {
			return lostValue
		}
		s.depth++
		n.round, s.fresh = s.round, append(s.fresh, n)
		s.update(n)
		s.depth--
	}
	if n.round == s.round && reader != nil && (n.lastReading == nil || n.lastReading.reader != reader) {
		s.addReader(n, reader)
	}
	return slices.Clip(n.value)
}

func (s *solver) addReader(n, reader *node) {
	added := s.unused
	if added == nil {
		added = s.readings.take()
	}
	if s.unused, *added = added.next, (reading{reader, added}); n.lastReading != nil {
		added.next, n.lastReading.next = n.lastReading.next, added
	}
	n.lastReading = added
}

// hasSettled is for a node that must know all of what it read before it answers.
// It reports false, and has the node computed again when nothing else is left to do.
func (s *solver) hasSettled(n *node) bool {
	if n.patient == notWaiting {
		n.patient, s.waiting = waiting, append(s.waiting, n)
	}
	return n.patient == hasWaited
}

func (s *solver) update(n *node) {
	// Questions have no body, and are always answered.
	more := lostValue
	if n.input = 0; n.in == nil || s.spend(n.in) {
		more = n.compute(n)
	}
	if n.widen != nil && len(more) > 0 && s.exceeds(tooManyGrowths, int(n.growths)+1, n.in) {
		more = n.widen(n.value.Union(more)[len(n.value):])
	}
	sum, whole := n.value.Added(more, s.limits[tooManyTerms])
	if !whole {
		s.lose(tooManyTerms, n.in)
	}
	if len(sum) != len(n.value) || len(sum) > 0 && sum[len(sum)-1] != n.value[len(sum)-1] {
		n.value = sum
		n.growths++
		s.wake(n)
	}
}

// wake has n's readers computed again.
func (s *solver) wake(n *node) {
	last := n.lastReading
	if last == nil {
		return
	}
	for r := last.next; r != last; r = r.next {
		s.enqueue(r.reader)
	}
	s.enqueue(last.reader)
	n.lastReading, last.next, s.unused = nil, s.unused, last.next
}

func (s *solver) enqueue(n *node) {
	if !n.queued {
		n.queued, s.queue = true, append(s.queue, n)
	}
}
