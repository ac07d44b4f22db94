package trigger

import (
	"cmp"
	"slices"

	"github.com/zerotelemetry/zerotelemetry/internal/static/trigger/framework"
	"github.com/zerotelemetry/zerotelemetry/internal/static/trigger/sketch"
	"github.com/zerotelemetry/zerotelemetry/internal/static/trigger/term"
)

// judge applies rules 17, 20 and 22 to the condition of one vertex.
func (p *program) judge(v vertexID, region *sketch.Region) stopSet {
	inst := p.vertices[v].inst
	cond := p.value(p.scopeOf(inst), region.Cond)
	verdict := cond.Judge()
	if len(verdict.Stops) == 0 && !verdict.Off && !verdict.Unsure {
		return nil
	}
	isFailing, fails := region.Marks&sketch.Failing != 0, None
	if isFailing && inst.Bodies[region.Body].Event {
		fails = Handler
	} else if isFailing {
		fails = p.whatFails(inst.vertex(inst.Bodies[region.Body].Region), 1)
	}
	var stops stopSet
	switch {
	case fails == Start && (verdict.Off || verdict.Unsure):
		return nil
	case verdict.Off && (!isFailing || isOptIn(verdict)):
		stops = stopSet{{id: isOff}, {id: mayBeOff}}
	case verdict.Off || verdict.Unsure:
		stops = stopSet{{id: mayBeOff}}
	}
	if !verdict.Off && (p.isLazy(v, region) || p.picksMode(v)) {
		return stops
	}
	if region.Refused != sketch.Unknown {
		verdict = term.Or(cond, p.value(p.scopeOf(inst), region.Refused)).Judge()
	}
	for _, s := range verdict.Stops {
		switch {
		case s.Text == "true" && s.Kind != term.Env && framework.Of("flags "+s.Name).Role == framework.Informs:
		case p.passedOn[s.Input] && (s.Text == "" || s.Text == "false" || s.Text == "0"):
		case fails == Start && s.Text != "true", fails == Handler && s.Type != term.Bool, isFailing && s.Type == term.Number:
		default:
			stops = stops.and(p.stopOf(s, p.positionID(inst.position(region.Tested))))
		}
	}
	return stops
}

// isOptIn tells a feature that waits to be turned on from a missing token or address.
func isOptIn(verdict *term.Verdict) bool {
	return len(verdict.Stops) > 0 && !slices.ContainsFunc(verdict.Stops, func(s term.Stop) bool { return s.Type != term.Bool })
}

func (p *program) stopOf(s term.Stop, tested int32) stopSet {
	return stopSet{{p.settingID(setting{s.Input, s.Text}), cmp.Or(s.At, tested), int32(s.Rank)}}
}

// isLazy reports whether a region fills the field or variable that it has found
// empty. What is stored there then comes after the test, and not before.
func (p *program) isLazy(v vertexID, region *sketch.Region) bool {
	inst := p.vertices[v].inst
	test := inst.expr(region.Cond)
	for test.Op == sketch.OpNot {
		test = inst.expr(test.A)
	}
	if test.Op != sketch.OpEqual || inst.expr(test.B).Op != sketch.OpConst {
		return false
	}
	slot := inst.expr(test.A)
	if slot.Op != sketch.OpField && slot.Op != sketch.OpGlobal || len(p.bindingsOf(slot.Text)) > 0 {
		return false
	}
	isWithin := func(index int32) bool {
		for index > p.vertices[v].region {
			index = inst.Regions[index].Parent
		}
		return index == p.vertices[v].region
	}
	isUnderTest := func(w placedWrite) bool {
		for i, call := range inst.Calls {
			if isWithin(call.Region) && slices.ContainsFunc(inst.targets[i], func(t target) bool { return t.inst == w.inst }) {
				return true
			}
		}
		return w.inst.function == inst.function && isWithin(w.Region)
	}
	writes := p.writes[slot.Text]
	return slices.ContainsFunc(writes, isUnderTest) && !slices.ContainsFunc(writes, func(w placedWrite) bool {
		return !isUnderTest(w) && p.written(p.scopeOf(w.inst), w.write).HasInputs()
	})
}

// The measures of rule 22: how many calls from main a test may be, and how many
// functions a program must have for "most" to mean anything.
const (
	maxModeDepth = 3
	minModeSize  = 50
)

// picksMode reports whether most of the program's own functions run only by way
// of a vertex, or many of them if the other way ends the program.
func (p *program) picksMode(v vertexID) bool {
	ends := p.regionOf(v).Marks&sketch.Ending != 0
	if !p.has(v, atStart) || !ends && !p.isNearMain(v, maxModeDepth, map[vertexID]int{}) {
		return false
	}
	if p.ownAtStart == 0 {
		p.ownAtStart, p.ownInRoot = p.countWithout(noVertex, true), p.countWithout(noVertex, false)
	}
	if p.ownAtStart < minModeSize {
		return false
	}
	// A subcommand may do again what the root command does.
	left := p.countWithout(v, true)
	return left < p.ownAtStart/2 || ends && p.ownAtStart-left >= minModeSize ||
		p.ownInRoot > p.ownAtStart/2 && p.ownInRoot-p.countWithout(v, false) > p.ownAtStart/2
}

func (p *program) isNearMain(v vertexID, depth int, tried map[vertexID]int) bool {
	if tried[v] > depth {
		return false
	}
	tried[v] = depth + 1
	for e := range p.into(v) {
		left := depth
		if !e.isNesting && p.vertices[e.from].inst != nil {
			left--
		}
		if p.isOpen(e, atStart) && p.isNearMain(e.from, left, tried) {
			return true
		}
	}
	return p.vertices[v].root == Start
}

// countWithout counts the module's functions that run in its programs, if one
// vertex is closed.
func (p *program) countWithout(closed vertexID, withCommands bool) int {
	seen, functions := make([]bool, len(p.vertices)), map[*function]bool{}
	var todo []vertexID
	for _, inst := range p.instances {
		if root := p.vertices[inst.base].root; root == Start || root == Init {
			seen[inst.base], todo = true, append(todo, inst.base)
		}
	}
	for len(todo) > 0 {
		v := todo[len(todo)-1]
		todo = todo[:len(todo)-1]
		if at := p.vertices[v]; at.region == 0 && at.root == "" && at.inst != nil && at.inst.pkg.own {
			functions[at.inst.function] = true
		}
		for e := range p.after(v) {
			if !withCommands && p.vertices[e.to].label != nil && p.vertices[e.to].label.kind == Command {
				continue
			}
			if p.spend(1); !seen[e.to] && e.to != closed && !e.isLost && !e.isCut && seen[e.from] && (e.needs == noVertex || seen[e.needs]) {
				seen[e.to], todo = true, append(todo, e.to)
			}
		}
	}
	return len(functions)
}

// whatFails says what an error that a body returns is the end of: Start for the
// program, Handler for a request, or None. The body is then an action or a
// handler, or one of those or main ends by calling it.
func (p *program) whatFails(body vertexID, depth int) Kind {
	for e := range p.into(body) {
		caller := p.vertices[e.from]
		switch {
		case !p.isOpen(e, reached) || e.marks != 0:
		case caller.inst == nil && caller.label != nil && caller.label.kind == Handler:
			return Handler
		case caller.inst == nil, caller.inst.Role == sketch.Main && p.regionOf(e.from).Body == 0 && p.endsWith(caller.inst, e):
			return Start
		case depth > 0 && p.endsWith(caller.inst, e):
			if kind := p.whatFails(caller.inst.vertex(caller.inst.Bodies[p.regionOf(e.from).Body].Region), depth-1); kind != None {
				return kind
			}
		}
	}
	return None
}

// endsWith reports whether a call is the last in its body to reach followed code,
// but for those that deal with its outcome.
func (p *program) endsWith(inst *instance, e *edge) bool {
	if e.site == nil || e.site.call == noCall || e.site.inst != inst {
		return false
	}
	own := inst.Calls[e.site.call]
	for i, call := range inst.Calls {
		if call.Start > own.End && len(inst.targets[i]) > 0 && (call.Region == own.Region || inst.Regions[call.Region].Marks&sketch.Rest != 0) {
			return false
		}
	}
	return true
}
