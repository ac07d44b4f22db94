package egress

import (
	"slices"

	"github.com/zerotelemetry/zerotelemetry/internal/static/summary"
)

// leads lists, for each function that can send, the operations that lead there (R9).
type leads struct {
	of       map[*function][]ref
	indirect map[point][]lead
}

// A lead is a function that can send, and that an operation reaches as a value.
type lead struct {
	fn  *function
	how approach
}

type approach uint8

const (
	called  approach = iota // the operation calls it, if its value is there in the frame at hand
	escaped                 // the operation is where it escapes, or is given to another module
	made                    // the operation makes it, and it is the module's own
	stored                  // the operation sets a variable that it reads
)

// findLeads walks from the sinks up to all that can reach one.
func findLeads(e *evaluator) leads {
	l := leads{map[*function][]ref{}, map[point][]lead{}}
	var pending []*function
	add := func(at point) {
		fn := at.function()
		if e.members[at.body.order].isSetup || e.isLeftToMain(at.body.pkg) {
			return
		} else if l.of[fn] == nil {
			pending = append(pending, fn)
		}
		l.of[fn] = append(l.of[fn], at.ref)
	}
	for _, sink := range e.sinks {
		add(sink)
	}
	for i := 0; i < len(pending); i++ {
		fn := pending[i]
		for _, call := range e.usesOf(fn, summary.Call) {
			add(call)
		}
		// The module's own functions are reported where they stand, however short their flows.
		var dynamic callers
		fn.canSend = !fn.body.isOwn || e.steps < costlySteps
		if fn.method() != "" || len(e.usesOf(fn, summary.Func)) > 0 {
			e.ask(func(reader *node) { dynamic = e.dynamicCallers(fn, fn.canSend, reader) })
		}
		e.approaches(fn, dynamic, func(at point, how approach) {
			if list := l.indirect[at]; len(list) == 0 || list[len(list)-1] != (lead{fn, how}) {
				l.indirect[at] = append(list, lead{fn, how})
				add(at)
			}
		})
	}
	for fn, refs := range l.of {
		slices.Sort(refs)
		l.of[fn] = slices.Compact(refs)
	}
	return l
}

// approaches yields the operations that answer for a function's use as a value.
func (e *evaluator) approaches(fn *function, dynamic callers, yield func(point, approach)) {
	isOwn := fn.body.isOwn && !fn.Is(summary.Synthetic)
	for _, start := range dynamic.starts {
		if isOwn && start.body.isOwn {
			yield(start, made)
		} else if dynamic.lost {
			yield(start, escaped)
		}
	}
	for _, u := range dynamic.calls {
		switch isInvoked := !u.escapes && u.at.op().Code != summary.Hand; {
		case isOwn && !(isInvoked && u.at.body.isOwn):
		case u.handed.body != nil && !u.at.body.isOwn && !fn.Is(summary.Relays):
			yield(u.handed, escaped)
		case u.escapes:
			yield(u.at, escaped)
		default:
			yield(u.at, called)
		}
	}
	if !isOwn && (dynamic.above && e.importable || !dynamic.above && !dynamic.isUsed) {
		for _, u := range dynamic.obtained {
			if u.at.body.isRoot && !slices.ContainsFunc(dynamic.calls, func(u use) bool { return u.at.body.isOwn }) {
				yield(u.at, called)
			}
		}
	}
	// An initial value that calls nothing belongs to whoever uses the variable.
	if fn.scope == 0 && len(e.usesOf(fn, summary.Call)) == 0 && fn.body.Symbol == summary.Init && !fn.body.isRoot {
		for _, load := range e.mentionsOf(fn.body.name.symbol, summary.Load) {
			yield(load, escaped)
		}
	}
	for _, store := range e.farStores {
		if store.loader == fn.body && fn.scope == 0 {
			yield(store.at, stored)
		}
	}
}
