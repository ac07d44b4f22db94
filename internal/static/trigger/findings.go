package trigger

import (
	"slices"

	"github.com/zerotelemetry/zerotelemetry/internal/static/trigger/sketch"
)

// This file has rule 13. A chain is one route of many, so the graph is searched
// for the others, and a chain is believed by itself only where the graph has none.

// A descent is the part of a search that lies below one send's findings.
type descent struct {
	*search
	starts    map[*function][]location // of the chains
	onChains  map[*function]bool
	lines     map[lineKey]bool // the steps of this send's chains
	allLines  map[lineKey]Step // and of all that end at the same place
	connected map[location]bool

	calls map[*function][]vertexID // those that lead to the send
	users map[use]outcomes
}

// A use is the body in which something that a finding supplies is used.
type use struct {
	fn   *function
	body int32
}

func (s *search) answer(send Send) Answer {
	found, asked := s.routesOf(send)
	seen := make([]bool, len(send.Chains))
	unjudged := s.unjudged(send, found)
	for i, chain := range send.Chains {
		seen[i] = send.Source <= UserOrCaller && s.seesCallers(s.at(chain[0]))
	}
	if send.Source == Caller {
		found = s.forImporters(send, found, unjudged, asked, seen)
	}
	if len(unjudged) > 0 {
		clear(seen)
	}
	return Answer{s.publish(found), asked, seen}
}

// routesOf returns a send's triggers, and which of its chains are only asked for.
func (s *search) routesOf(send Send) (outcomes, []bool) {
	d := s.newDescent(send)
	d.descendFrom(send)
	found := s.collect(func(id stateID) bool { return !id.isBelow() })

	// The states are read for all the chains before another search takes them over.
	asked, rest := make([]bool, len(send.Chains)), make([]func() outcomes, len(send.Chains))
	for i, chain := range send.Chains {
		if start := s.at(chain[0]); d.connected[start] {
			asked[i] = !d.runsUnasked(start)
		} else {
			rest[i] = d.bridge(chain)
		}
	}
	for i, finish := range rest {
		if finish != nil {
			own := finish()
			asked[i] = !own.hasUnasked()
			for key, o := range own {
				found.add(key, o)
			}
		}
	}
	return found, asked
}

func (s *search) newDescent(send Send) *descent {
	end := send.Chains[0][len(send.Chains[0])-1]
	return &descent{
		search: s, starts: map[*function][]location{}, onChains: map[*function]bool{},
		lines: map[lineKey]bool{}, allLines: s.stepsTo[end.Position], connected: map[location]bool{},
		calls: map[*function][]vertexID{}, users: map[use]outcomes{},
	}
}

func (d *descent) descendFrom(send Send) {
	d.reset()
	for _, chain := range send.Chains {
		for _, step := range chain {
			d.onChains[d.at(step).fn], d.lines[lineKey{d.at(step).fn, step.Position.Line}] = true, true
		}
		switch start := d.at(chain[0]); {
		case start.fn == nil:
		case len(chain) == 1:
			d.connected[start] = true
			d.seed(start, above, way{}, chain)
		default:
			d.starts[start.fn] = append(d.starts[start.fn], start)
		}
	}
	if first := send.Chains[0]; len(d.starts) > 0 {
		d.seedBelow(way{}, first[len(first)-1:])
	}
	d.run(d.descend)

	// Where the graph loses a chain inside other modules, it goes on from the call
	// that leaves this one.
	for _, chain := range send.Chains {
		for i := len(chain) - 1; i > 0 && !d.connected[d.at(chain[0])]; i-- {
			if at := d.at(chain[i]); at.fn != nil && at.fn.pkg.own {
				if _, isFound := d.wayFrom(chain[i]); !isFound && at.fn.Role != sketch.Imports {
					d.seedLeaving(chain[i], chain[i+1:])
				}
				break
			}
		}
	}
	d.run(d.descend)
}

// seedLeaving starts at a call that leaves the module. The other calls in its
// function that lead to the same place may lead to this destination too.
func (d *descent) seedLeaving(call Step, rest []Step) {
	calls := []Step{call}
	for line, other := range d.allLines {
		if line.fn == d.at(call).fn && line.line != call.Position.Line {
			calls = append(calls, other)
		}
	}
	slices.SortFunc(calls[1:], func(a, b Step) int { return a.Position.Line - b.Position.Line })
	for _, step := range calls {
		d.seedBelow(d.wayAlong(rest), append([]Step{step}, rest...))
	}
}

func (d *descent) seedBelow(w way, tail []Step) {
	at := d.at(tail[0])
	d.seed(at, below, w, tail)
	d.calls[at.fn] = slices.AppendSeq(d.calls[at.fn], d.verticesAt(at))
}

// wayAlong follows steps that the graph does not join, up to those that it does.
func (d *descent) wayAlong(steps []Step) way {
	for i, step := range steps {
		if rest, isFound := d.wayFrom(step); isFound {
			return rest.through(nil, d.marksAlong(steps[:i+1]))
		}
	}
	return way{}.through(nil, d.marksAlong(steps))
}

// runsUnasked reports whether an unasked route may pass a finding.
func (d *descent) runsUnasked(start location) bool {
	for v := range d.verticesAt(start) {
		st := d.states[above(v)]
		if st.isSet && !st.stops.has(isOff) && (d.has(v, atStart|repeated) || st.liveMarks&sketch.Repeats != 0) && !d.stopsAbove(v).has(isOff) {
			return true
		}
	}
	return false
}

// descend goes up through dependencies and through the chains' own functions,
// until it comes to a finding.
func (d *descent) descend(e *edge) stateID {
	caller, callee := d.vertices[e.from].inst, d.vertices[e.to].inst
	if caller == nil || e.isNesting {
		return below(e.from)
	}
	isFinding := false
	for _, start := range d.starts[caller.function] {
		if d.isAt(e, start) {
			d.connected[start], isFinding = true, true
		}
	}
	line := lineKey{caller.function, e.pos.Line()}
	switch {
	case isFinding && d.has(e.from, reached):
		return above(e.from)
	case isFinding || caller.pkg.own && !d.onChains[caller.function]:
		return noState
	case callee != nil && d.onChains[callee.function] && d.allLines[line] != Step{} && !d.lines[line]:
		return noState // the same helper, called for another destination
	}
	if d.onChains[caller.function] {
		d.calls[caller.function] = append(d.calls[caller.function], e.from)
	}
	return below(e.from)
}

// isAt reports whether an edge is that of the call at a place.
func (d *descent) isAt(e *edge, at location) bool {
	if d.regionOf(e.from).Body != at.fn.Regions[at.region].Body || e.pos > at.pos {
		return false
	}
	return slices.ContainsFunc(at.fn.Calls, func(call sketch.Call) bool { return call.Start == e.pos && at.pos < call.End })
}
