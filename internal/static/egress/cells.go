package egress

import (
	"github.com/zerotelemetry/zerotelemetry/internal/static/destination"
	"github.com/zerotelemetry/zerotelemetry/internal/static/summary"
)

// This file finds what is written through pointers and to collections (R5).

// A function this short only makes a pointer or a list, and each call's is followed apart.
const maxHelper = 8

// written returns what is written to a cell through its aliases (R5).
func (e *evaluator) written(f *frame, cell point, held value, reader *node) value {
	key := flowKey{cell: cell}
	if f.mode == oneCall && len(cell.body.Ops) <= maxHelper && f.fn.scope == 0 {
		if call := (point{f.caller.fn.body, f.call}); call.op().Code == summary.Call {
			key.madeFor = call
		}
	}
	followed := e.follow(key, reader)
	all, appended := e.newUnion(), e.newUnion()
	appends := 0
	for _, u := range followed.uses {
		op := u.at.op()
		if u.escapes {
			all.Add(u.unknown())
		} else if op.Code == summary.Fill {
			all.Add(e.sourceOf(u.at, reader))
		} else if op.Code == summary.Write {
			if op.Has(summary.Grows) {
				if appends++; e.exceeds(tooManyAppends, appends, cell.body) {
					appended.add(computedValue)
					continue
				}
			}
			for _, in := range e.writers(f, followed, u) {
				if more := e.value(in, op.Arg(1), reader); op.Has(summary.Grows) {
					appended.add(more)
				} else if followed.shifted {
					all.add(more.Placed(destination.Anywhere))
				} else {
					all.add(more)
				}
			}
		}
	}
	if appended.Len() > 0 {
		all.add(destination.Concat(held, appended.Value()))
	}
	if followed.lost {
		all.Add(lostValue)
	}
	return all.Value()
}

// writers returns the frames in which a write to a cell of f happens: one for
// each call that gives the cell to the writer, if that is how it gets there.
func (e *evaluator) writers(f *frame, followed *flow, write use) (frames []*frame) {
	frameOf := func(at point) *frame {
		if at.body == f.fn.body {
			return e.around(f, at.op().Scope)
		}
		return e.anywhere(at)
	}
	fn := write.at.function()
	if p := followed.passages[fn]; write.isEntered && fn.scope == 0 && p != nil {
		for _, call := range p.calls {
			if call.at.op().Code != summary.Call {
				return []*frame{frameOf(write.at)}
			}
			frames = append(frames, e.enter(frameOf(call.at), call.at.ref, target{fn: fn}))
		}
		return frames
	}
	return []*frame{frameOf(write.at)}
}

// writtenByFunctions returns where functions point the request that they are given.
func (e *evaluator) writtenByFunctions(functions value, reader *node) (v value) {
	found := e.dispatch(functions, "", reader)
	for _, t := range found.targets {
		if param := t.fn.param(1); param != summary.None {
			f := e.frame(frameKey{fn: t.fn, mode: relayed, outer: t.outer})
			v = v.Union(e.written(f, point{t.fn.body, param}, relayValue, reader))
		}
	}
	// Setting the scheme before the host leaves the incoming one for a moment.
	v = v.Union(found.unknown).Filter(func(t destination.Term) bool { return t.Leading() != destination.Relay })
	if len(v) == 0 && e.hasSettled(reader) {
		return emptyText
	}
	return v
}
