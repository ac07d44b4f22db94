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
	allLines  map[lineKey]bool // and of all that end at the same place
	connected map[location]bool
}

func (s *search) triggersOf(send Send) []Trigger {
	end := send.Chains[0][len(send.Chains[0])-1]
	d := &descent{
		search: s, starts: map[*function][]location{}, onChains: map[*function]bool{},
		lines: map[lineKey]bool{}, allLines: s.stepsTo[end.Position], connected: map[location]bool{},
	}
	s.reset()
	for _, chain := range send.Chains {
		for _, step := range chain {
			d.onChains[s.at(step).fn], d.lines[lineKey{s.at(step).fn, step.Position.Line}] = true, true
		}
		switch start := s.at(chain[0]); {
		case start.fn == nil:
		case len(chain) == 1:
			d.connected[start] = true
			s.seed(start, above, way{}, chain)
		default:
			d.starts[start.fn] = append(d.starts[start.fn], start)
		}
	}
	if at := s.at(end); at.fn != nil && len(d.starts) > 0 {
		s.seed(at, below, way{}, []Step{end})
	}
	s.run(d.descend)
	found := s.collect(func(id stateID) bool { return !id.isBelow() })

	// The states are read for all the chains before another search takes them over.
	var rest []func() outcomes
	for _, chain := range send.Chains {
		if !d.connected[s.at(chain[0])] {
			rest = append(rest, d.bridge(chain))
		}
	}
	for _, finish := range rest {
		for key, o := range finish() {
			found.add(key, o)
		}
	}
	if len(found) == 0 {
		return []Trigger{{Kind: None, Default: Off}}
	}
	return s.publish(found)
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
		if !e.isNesting && d.isAt(e, start) {
			d.connected[start], isFinding = true, true
		}
	}
	line := lineKey{caller.function, e.pos.Line()}
	switch {
	case isFinding && d.has(e.from, reached):
		return above(e.from)
	case isFinding || caller.pkg.own && !d.onChains[caller.function]:
		return noState
	case callee != nil && d.onChains[callee.function] && d.allLines[line] && !d.lines[line]:
		return noState // the same helper, called for another destination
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

// bridge deals with a finding from which the graph has no call to the send. The
// function that it returns gives the finding's triggers.
func (d *descent) bridge(chain []Step) (finish func() outcomes) {
	start := d.at(chain[0])
	switch {
	case start.fn == nil:
		return func() outcomes { return outcomes{{kind: Unknown}: {route: chain}} }
	case start.fn.Role == sketch.Imports:
		return d.bridgeImport(chain)
	}
	// The chain's steps from joined on are a route of the graph.
	joined := 1 + slices.IndexFunc(chain[1:], func(step Step) bool { _, ok := d.wayFrom(step); return ok })
	if joined == 0 {
		joined = len(chain) - 1
	}
	rest, _ := d.wayFrom(chain[joined])
	// And from used on, one that the graph knows to be taken.
	used := joined + max(0, slices.IndexFunc(chain[joined:], d.isReached))
	restOfUse, _ := d.wayFrom(chain[used])
	return func() outcomes {
		found, suppliers := outcomes{}, d.triggersAt(start)
		if users := d.usersOf(chain, used, suppliers); len(users) > 0 {
			found.addWith(users, restOfUse.through(d.stopsAboveAll(start), 0), chain[used:])
		} else {
			found.addWith(suppliers, rest.through(nil, d.marksAlong(chain[1:joined+1])), chain)
		}
		return found
	}
}

func (d *descent) isReached(step Step) bool {
	for v := range d.verticesAt(d.at(step)) {
		if d.has(v, reached) {
			return true
		}
	}
	return false
}

// wayFrom sums up the routes that the descent has found from a step to the send.
func (d *descent) wayFrom(step Step) (w way, found bool) {
	for v := range d.verticesAt(d.at(step)) {
		if st := d.states[below(v)]; st.isSet {
			if found {
				st.way = w.or(st.way)
			}
			w, found = st.way, true
		}
	}
	w.stops = w.stops.without(isLost)
	return w, found
}

// usersOf returns the triggers of the place that uses what a finding supplies: a
// destination, or a function. What a command supplies serves that command, and
// the handlers that it starts.
func (d *descent) usersOf(chain []Step, joined int, suppliers outcomes) outcomes {
	start, use := d.at(chain[0]), d.at(chain[joined])
	if use.fn == nil || len(suppliers) == 0 || joined == 0 {
		return nil
	}
	// What a library with a row does in its own code is for the row to say.
	if slices.ContainsFunc(chain[:joined], d.callsUnseenCode) && !slices.ContainsFunc(chain[:joined], d.callsFramework) {
		return nil
	}
	users := outcomes{}
	isForAll := false
	for v := range d.verticesAt(start) {
		isForAll = isForAll || d.has(v, atStart)
	}
	for key, o := range d.triggersAt(use) {
		if _, supplies := suppliers[key]; isForAll || supplies || key.kind == Handler {
			users[key] = o
		}
	}
	return users
}

func (d *descent) callsFramework(step Step) bool {
	at := d.at(step)
	return at.fn != nil && slices.ContainsFunc(at.fn.Calls, func(call sketch.Call) bool { return call.Start == at.pos && d.rowOf(call.Symbol).Role != "" })
}

// callsUnseenCode reports whether a place is a call that the graph may have
// failed to follow.
func (d *descent) callsUnseenCode(step Step) bool {
	at := d.at(step)
	if at.fn == nil {
		return true
	}
	for i, call := range at.fn.Calls {
		mayCallBack := call.Mode != sketch.Static || slices.ContainsFunc(call.Args, func(arg sketch.Ref) bool { return at.fn.expr(arg).Kind.HoldsCode() })
		if call.Start == at.pos && mayCallBack && d.rowOf(call.Symbol).Role == "" && !slices.ContainsFunc(at.fn.instances, func(inst *instance) bool {
			return len(inst.targets[i]) > 0 && !slices.ContainsFunc(inst.targets[i], func(t target) bool { return t.inst == nil && !t.isAction })
		}) {
			return true
		}
	}
	return false
}

func (d *descent) stopsAboveAll(at location) (stops stopSet) {
	isFirst := true
	for v := range d.verticesAt(at) {
		switch {
		case !d.has(v, reached):
		case isFirst:
			stops, isFirst = d.stopsAbove(v), false
		default:
			stops = stops.or(d.stopsAbove(v))
		}
	}
	return stops
}

// bridgeImport starts from the initialisers that the descent has met. If there
// are none, the import only starts a worker or brings a destination with it, and
// the rest of the chain is judged like any other.
func (d *descent) bridgeImport(chain []Step) (finish func() outcomes) {
	initialisers := d.collect(func(id stateID) bool {
		v := d.vertices[id.vertex()]
		return id.isBelow() && v.root == Init && slices.ContainsFunc(chain[1:], func(step Step) bool { return step.Package == v.inst.pkg.Path })
	})
	first := chain[min(1, len(chain)-1)]
	inner := func() outcomes { return nil }
	switch last := len(chain) - 1; {
	case len(initialisers) > 0:
		inner = func() outcomes { return initialisers }
	case d.waitsForWork(chain) && d.at(chain[last]).fn != nil:
		inner = func() outcomes {
			found := outcomes{}
			found.addWith(d.triggersAt(d.at(chain[last])), way{}, chain[last:])
			return found
		}
	case last > 0 && d.at(first).fn != nil:
		inner = d.bridge(chain[1:])
	}
	return func() outcomes {
		found := inner()
		if at := d.at(first); len(found) == 0 && (at.fn == nil || !at.fn.pkg.own || len(chain) == 1) {
			found = outcomes{{Init, first.Package}: {way{}.through(nil, d.marksAlong(chain)), chain[min(1, len(chain)-1):]}}
		}
		for key, o := range found {
			if o.way = o.through(d.stopsAboveAll(d.at(chain[0])), 0); key.kind == Init && len(chain) > 1 {
				o.route = slices.Concat(chain[:1], o.route)
			}
			found[key] = o
		}
		return found
	}
}

// waitsForWork reports whether a chain passes a loop that a channel feeds.
func (d *descent) waitsForWork(chain []Step) bool {
	return slices.ContainsFunc(chain, func(step Step) bool {
		at := d.at(step)
		for region := at.region; at.fn != nil && region != sketch.NoRegion; region = at.fn.Regions[region].Parent {
			if at.fn.Regions[region].Awaits != sketch.Unknown {
				return true
			}
		}
		return false
	})
}

// marksAlong returns what the steps' own places show, with the go statements of
// the literals that they are in.
func (d *descent) marksAlong(steps []Step) (marks sketch.Marks) {
	for _, step := range steps {
		at := d.at(step)
		for v := range d.verticesAt(at) {
			marks |= d.timingOf(v)
			if inst, body := d.vertices[v].inst, at.fn.Regions[at.region].Body; body > 0 {
				for e := range d.into(inst.vertex(inst.Bodies[body].Region)) {
					marks |= e.marks
				}
			}
		}
	}
	return marks
}
