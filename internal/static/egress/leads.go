package egress

import (
	"slices"

	"github.com/zerotelemetry/zerotelemetry/internal/base/distinct"
	"github.com/zerotelemetry/zerotelemetry/internal/static/summary"
)

// leads lists, for each function that can send, the operations that lead there (R9).
type leads struct {
	of       map[*function][]ref
	indirect map[point]*approaches
}

// approaches lists the functions that can send and that an operation reaches as
// values, each list in the order in which they were found.
type approaches struct {
	by      [stored + 1][]*function
	methods []string // of those that it calls
}

func (a *approaches) add(fn *function, how approach) {
	if list := a.by[how]; len(list) > 0 && list[len(list)-1] == fn {
		return
	}
	if a.by[how] = append(a.by[how], fn); how == called {
		a.methods = distinct.Append(a.methods, fn.method())
	}
}

func (a *approaches) calls(fn *function) bool {
	_, found := slices.BinarySearchFunc(a.by[called], fn.rank, func(other *function, rank int) int { return other.rank - rank })
	return found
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
	l := leads{map[*function][]ref{}, map[point]*approaches{}}
	var pending []*function
	add := func(at point) {
		fn := at.function()
		if e.members[at.body.order].isSetup || e.isLeftToMain(at.body.pkg) {
			return
		} else if l.of[fn] == nil {
			pending = append(pending, fn)
			fn.rank = len(pending)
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
		if e.mayBeCalledDynamically(fn) {
			e.ask(func(reader *node) { dynamic = e.dynamicCallers(fn, fn.canSend, reader) })
		}
		e.findApproaches(fn, dynamic, func(at point, how approach) {
			all := l.indirect[at]
			if all == nil {
				all = new(approaches)
				l.indirect[at] = all
				add(at)
			}
			all.add(fn, how)
		})
	}
	for fn, refs := range l.of {
		slices.Sort(refs)
		l.of[fn] = slices.Compact(refs)
	}
	return l
}

// findApproaches yields the operations that answer for a function's use as a value.
func (e *evaluator) findApproaches(fn *function, dynamic callers, yield func(point, approach)) {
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
		for _, load := range e.mentions(fn.body.name, summary.Load) {
			yield(load, escaped)
		}
	}
	for _, store := range e.farStores {
		if store.loader == fn.body && fn.scope == 0 {
			yield(store.at, stored)
		}
	}
}
