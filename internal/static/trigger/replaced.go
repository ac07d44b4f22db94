package trigger

import (
	"slices"

	"github.com/zerotelemetry/zerotelemetry/internal/static/trigger/sketch"
	"github.com/zerotelemetry/zerotelemetry/internal/static/trigger/term"
)

// This file has rule 23.

// maxReplacements is the most stores that a called place can have and still be followed.
const maxReplacements = 4

// stopsOn returns what keeps a call of a value from running one of its callees.
func (p *program) stopsOn(e *edge) stopSet {
	if e.isUnreplaced || e.value == nil || e.site == nil || e.site.call == noCall {
		return nil
	}
	stops, ok := p.onEdges[e]
	if !ok {
		stops = p.judgeReplacement(e.site.inst, &e.site.inst.Calls[e.site.call], e.value)
		if e.isUnreplaced = stops == nil; stops != nil {
			p.onEdges[e] = stops
		}
	}
	return stops
}

func (p *program) judgeReplacement(inst *instance, call *sketch.Call, callee *atom) (stops stopSet) {
	called := inst.expr(call.Fun)
	if call.Mode == sketch.Virtual {
		called = inst.expr(inst.expr(call.Args[0]).A)
	}
	writes := p.writes[called.Text]
	if called.Op == sketch.OpLocal {
		writes = nil
		for _, w := range inst.writesTo(called.A) {
			if w.Pos > call.Start || inst.Regions[w.Region].Body != inst.Regions[call.Region].Body {
				return nil
			}
			writes = append(writes, placedWrite{inst, w})
		}
	} else if called.Op != sketch.OpGlobal && called.Op != sketch.OpField {
		return nil
	}
	if len(writes) < 2 || len(writes) > maxReplacements {
		return nil
	}
	// The callee must be what the place starts with, and never be put back.
	holds, at, isFirst := term.True, int32(0), false
	for _, w := range writes {
		n := p.nodeOf(w.inst, w.Value)
		isCallee := n != nil && slices.Contains(n.atoms, callee)
		switch {
		case w.How == sketch.Defines:
			isFirst = isFirst || isCallee
		case isCallee || w.How != sketch.Assigns || n == nil || n.isCrowded || slices.Contains(n.atoms, p.outside):
			return nil
		default:
			from := int32(sketch.NoRegion)
			if called.Op == sketch.OpLocal {
				from = call.Region
			}
			holds = term.And(holds, term.Not(p.guard(p.scopeOf(w.inst), w.Region, from, called.Op == sketch.OpLocal)))
			at = p.positionID(w.inst.position(w.inst.Regions[w.Region].Tested))
		}
	}
	if !isFirst {
		return nil
	}
	verdict := holds.Judge()
	if verdict.Off {
		stops = stopSet{{id: isOff}, {id: mayBeOff}}
	}
	for _, s := range verdict.Stops {
		stops = stops.and(p.stopOf(s, at))
	}
	return stops
}
