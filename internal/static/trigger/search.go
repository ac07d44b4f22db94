package trigger

import (
	"iter"

	"github.com/zerotelemetry/zerotelemetry/internal/static/observed"
	"github.com/zerotelemetry/zerotelemetry/internal/static/trigger/sketch"
)

// A search walks the graph backwards from a send. Each vertex has two states:
// below the send's findings, and above them.
type search struct {
	*program
	states  []state
	visited []stateID
	queue   []stateID

	stepsTo   map[observed.Position]map[lineKey]Step // the steps of all chains, by where they end
	locations map[observed.Position]location
	fromPlace map[location]outcomes
	judgedAt  map[observed.Position]judged
}

type stateID int32

const noState stateID = -1

func below(v vertexID) stateID { return stateID(v) * 2 }
func above(v vertexID) stateID { return stateID(v)*2 + 1 }

func (id stateID) vertex() vertexID { return vertexID(id / 2) }
func (id stateID) isBelow() bool    { return id%2 == 0 }

// A way sums up some routes to a send.
type way struct {
	stops            stopSet
	marks, liveMarks sketch.Marks // of any route, and of any that is not off
	cost             int32        // of the cheapest
}

// A route that is off by default is the last to be shown, after one that is guessed.
const (
	offCost  = 1 << 16
	lostCost = 1 << 8
)

// through extends the routes at their start.
func (w way) through(stops stopSet, marks sketch.Marks) way {
	if stops.has(isOff) && !w.stops.has(isOff) {
		w.liveMarks, w.cost = 0, w.cost+offCost
	}
	if w.stops, w.marks = w.stops.and(stops), w.marks|marks; !w.stops.has(isOff) {
		w.liveMarks |= marks
	}
	return w
}

func (w way) or(other way) way {
	return way{w.stops.or(other.stops), w.marks | other.marks, w.liveMarks | other.liveMarks, min(w.cost, other.cost)}
}

type state struct {
	way
	isSet, isQueued bool

	// The cheapest route goes on at pos to the next state or, if there is none,
	// with the steps of tail.
	pos  sketch.Pos
	next stateID
	tail []Step
}

type lineKey struct {
	fn   *function
	line int
}

func newSearch(p *program, sends []Send) *search {
	n := len(p.vertices)
	p.own, p.above, p.hasOwn, p.isAboveKnown = make([]stopSet, n), make([]stopSet, n), make([]bool, n), make([]bool, n)
	s := &search{
		program: p, states: make([]state, 2*n), stepsTo: map[observed.Position]map[lineKey]Step{},
		locations: map[observed.Position]location{}, fromPlace: map[location]outcomes{}, judgedAt: map[observed.Position]judged{},
	}
	for _, send := range sends {
		for _, chain := range send.Chains {
			end := chain[len(chain)-1].Position
			if s.stepsTo[end] == nil {
				s.stepsTo[end] = map[lineKey]Step{}
			}
			for _, step := range chain {
				s.stepsTo[end][lineKey{s.at(step).fn, step.Position.Line}] = step
			}
		}
	}
	return s
}

// at returns a location with no function for a step that is in none.
func (s *search) at(step Step) location {
	at, ok := s.locations[step.Position]
	if !ok {
		at, _ = s.locate(step.Position)
		s.locations[step.Position] = at
	}
	return at
}

func (s *search) reset() {
	for _, id := range s.visited {
		s.states[id] = state{}
	}
	s.visited = s.visited[:0]
}

// offer adds routes to a state.
func (s *search) offer(id stateID, offered state) {
	st := &s.states[id]
	if !st.isSet {
		*st = offered
		st.isSet, s.visited = true, append(s.visited, id)
	} else {
		joined := st.or(offered.way)
		if len(joined.stops) == len(st.stops) && joined.marks == st.marks && joined.liveMarks == st.liveMarks && joined.cost == st.cost {
			return
		}
		if offered.cost < st.cost {
			st.pos, st.next, st.tail = offered.pos, offered.next, offered.tail
		}
		st.way = joined
	}
	if !st.isQueued {
		st.isQueued, s.queue = true, append(s.queue, id)
	}
}

// seed starts routes at a place, in each instance of its function.
func (s *search) seed(at location, side func(vertexID) stateID, w way, tail []Step) {
	for v := range s.verticesAt(at) {
		if s.has(v, reached) || side(v).isBelow() {
			s.offer(side(v), state{way: w.through(nil, s.timingOf(v)), next: noState, tail: tail})
		}
	}
}

// run follows edges until nothing changes. Below the findings, it asks descend
// to which state an edge leads, if any.
func (s *search) run(descend func(*edge) stateID) {
	for i := 0; i < len(s.queue); i++ {
		id := s.queue[i]
		s.states[id].isQueued = false
		v := id.vertex()
		w := s.states[id].through(s.stopsAt(v), 0)
		for e := range s.into(v) {
			if s.spend(1); s.vertices[v].label != nil && !e.isCopy {
				continue
			}
			to := noState
			if id.isBelow() {
				to = descend(e)
			} else if s.isOpen(e, reached) {
				to = above(e.from)
			}
			if to == noState {
				continue
			}
			offered := state{way: w.through(s.stopsAbove(e.needs).and(s.stopsOn(e)), e.marks), next: id}
			if id.isBelow() && !to.isBelow() {
				offered.stops = offered.stops.without(isLost) // the engine has seen that call
			} else if e.isLost {
				offered.stops = offered.stops.and(stopSet{{id: isLost}})
				offered.cost += lostCost
			}
			if !e.isNesting {
				offered.pos, offered.cost = e.pos, offered.cost+1
			}
			s.offer(to, offered)
		}
	}
	s.queue = s.queue[:0]
}

// route returns the cheapest steps from a state to the send.
func (s *search) route(id stateID) []Step {
	var steps []Step
	for ; s.states[id].next != noState; id = s.states[id].next {
		if inst := s.vertices[id.vertex()].inst; inst != nil && s.states[id].pos != 0 {
			steps = append(steps, inst.step(s.states[id].pos))
		}
	}
	return append(steps, s.states[id].tail...)
}

// collect returns the triggers among the states that pass a test (rule 14).
func (s *search) collect(counts func(stateID) bool) outcomes {
	found := outcomes{}
	for _, id := range s.visited {
		v := s.vertices[id.vertex()]
		if v.label == nil && v.root == "" || v.seen&reached == 0 || !counts(id) {
			continue
		}
		o := outcome{s.states[id].way, s.route(id)}
		switch {
		case v.label != nil:
			o.way = o.through(s.stopsAbove(id.vertex()), 0)
			for _, name := range v.label.names() {
				found.add(triggerKey{v.label.kind, name}, o)
			}
		case v.root == API:
			o.way = o.through(s.stopsAt(id.vertex()), 0)
			found.add(triggerKey{API, v.inst.display()}, o)
		default:
			o.way = o.through(s.stopsAt(id.vertex()), 0)
			found.add(triggerKey{v.root, v.inst.pkg.Path}, o)
		}
	}
	return found
}

// triggersAt returns what reaches a place. The routes end before it.
func (s *search) triggersAt(at location) outcomes {
	found, ok := s.fromPlace[at]
	if !ok {
		s.reset()
		s.seed(at, above, way{}, nil)
		s.run(nil)
		found = s.collect(func(stateID) bool { return true })
		s.fromPlace[at] = found
	}
	return found
}

// verticesAt yields a place in each instance of its function.
func (s *search) verticesAt(at location) iter.Seq[vertexID] {
	return func(yield func(vertexID) bool) {
		for i := 0; at.fn != nil && i < len(at.fn.instances) && yield(at.fn.instances[i].vertex(at.region)); i++ {
		}
	}
}
