package trigger

import (
	"maps"
	"slices"

	"github.com/zerotelemetry/zerotelemetry/internal/static/trigger/sketch"
)

// This file has the end of rule 13: findings that the graph does not join to their send.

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
	// What a library with a row does in its own code is for the row to say.
	isUnseen := slices.ContainsFunc(chain[:used], d.callsUnseenCode) && !slices.ContainsFunc(chain[:used], d.callsFramework)
	// A chain runs on from where a function is made, or set up as a handler, into that function.
	var searches []func() outcomes // for its users, the innermost first
	for i := len(chain) - 1; i > 0; i-- {
		isMade, isCalled := d.onlyMakes(chain[i-1], chain[i])
		if isMade && !isCalled && len(searches) == 0 {
			return func() outcomes { return outcomes{{kind: None}: {}} }
		}
		if isCalled || d.crossesLabel(chain[i-1], chain[i]) {
			searches = append(searches, d.usersAt(chain[i:]))
		}
	}
	if len(searches) == 0 && !isUnseen && used > 0 {
		searches = append(searches, d.usersAt(chain[used:]))
	}
	return func() outcomes {
		found, suppliers := outcomes{}, d.triggersAt(start)
		for _, findUsers := range searches {
			if findUsers == nil || len(suppliers) == 0 {
				continue
			}
			if users := d.servedBy(start, suppliers, findUsers()); len(users) > 0 {
				found.addWith(users, way{}.through(d.stopsAboveAll(start), 0), nil)
				return found
			}
		}
		found.addWith(suppliers, rest.through(nil, d.marksAlong(chain[1:joined+1])), chain)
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

// usersAt notes each call that leads to the send from the body of the first step.
// The function that it returns gives the triggers of those calls.
func (d *descent) usersAt(steps []Step) (find func() outcomes) {
	at := d.at(steps[0])
	if at.fn == nil {
		return nil
	}
	key := use{at.fn, at.fn.Regions[at.region].Body}
	calls := map[vertexID]state{}
	for _, v := range d.calls[at.fn] {
		if _, isNoted := calls[v]; !isNoted && d.regionOf(v).Body == key.body && d.has(v, reached) {
			st := state{way: d.states[below(v)].way, next: noState, tail: d.route(below(v))}
			st.stops = st.stops.without(isLost)
			calls[v] = st
		}
	}
	return func() outcomes {
		if _, isKnown := d.users[key]; isKnown {
			return d.users[key]
		}
		if len(calls) == 0 {
			found := outcomes{}
			found.addWith(d.triggersAt(at), way{}, steps)
			return found
		}
		d.reset()
		for _, v := range slices.Sorted(maps.Keys(calls)) {
			d.offer(above(v), calls[v])
		}
		d.run(nil)
		d.users[key] = d.collect(func(stateID) bool { return true })
		return d.users[key]
	}
}

// onlyMakes reports whether one step calls nothing, and the graph knows what becomes
// of the function of the next: others call it, or it waits for a request that never comes.
func (d *descent) onlyMakes(from, to Step) (isMade, isCalled bool) {
	maker, made := d.at(from), d.at(to)
	if maker.fn == nil || made.fn == nil || maker.fn.Role == sketch.Imports ||
		slices.ContainsFunc(maker.fn.Calls, func(call sketch.Call) bool {
			return call.Start <= maker.pos && maker.pos < call.End && call.Start.Line() == maker.pos.Line()
		}) {
		return false, false
	}
	for _, inst := range made.fn.instances {
		body := inst.vertex(inst.Bodies[inst.Regions[made.region].Body].Region)
		isMade = isMade || d.idle[body]
		for e := range d.into(body) {
			if d.isOpen(e, reached) && e.isLost {
				return false, false
			}
			isCalled = isCalled || d.isOpen(e, reached) && e.value != nil
		}
	}
	return isMade || isCalled, isCalled
}

// crossesLabel reports whether the call at one step leads to the function of the
// next by way of a command or a handler, and in no other way.
func (d *descent) crossesLabel(from, to Step) (crosses bool) {
	caller, callee := d.at(from), d.at(to)
	if caller.fn == nil || callee.fn == nil || !callee.fn.pkg.own {
		return false
	}
	isCall := func(e *edge) bool {
		inst := d.vertices[e.from].inst
		return inst != nil && inst.function == caller.fn && e.pos.Line() == caller.pos.Line()
	}
	for _, inst := range callee.fn.instances {
		for e := range d.into(inst.vertex(inst.Bodies[inst.Regions[callee.region].Body].Region)) {
			if isCall(e) {
				return false
			}
			if d.vertices[e.from].label != nil && d.isOpen(e, reached) {
				for outer := range d.into(e.from) {
					crosses = crosses || isCall(outer)
				}
			}
		}
	}
	return crosses
}

// servedBy returns those users of a destination or a function that its supplier
// serves. What a command supplies serves that command, and the handlers that it starts.
func (d *descent) servedBy(start location, suppliers, users outcomes) outcomes {
	served := outcomes{}
	isForAll := false
	for v := range d.verticesAt(start) {
		isForAll = isForAll || d.has(v, atStart)
	}
	for key, o := range users {
		if _, supplies := suppliers[key]; isForAll || supplies || key.kind == Handler {
			served[key] = o
		}
	}
	return served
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
func (s *search) marksAlong(steps []Step) (marks sketch.Marks) {
	for _, step := range steps {
		at := s.at(step)
		for v := range s.verticesAt(at) {
			marks |= s.timingOf(v)
			if inst, body := s.vertices[v].inst, at.fn.Regions[at.region].Body; body > 0 {
				for e := range s.into(inst.vertex(inst.Bodies[body].Region)) {
					marks |= e.marks
				}
			}
		}
	}
	return marks
}
