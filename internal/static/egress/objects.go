package egress

import (
	"slices"

	"github.com/zerotelemetry/zerotelemetry/internal/static/destination"
	"github.com/zerotelemetry/zerotelemetry/internal/static/summary"
)

// This file tells two structs of one type apart (R7).

// initial returns what a field holds once the function that made its struct,
// and the functions that it gives the struct to, have set it.
func (e *evaluator) initial(id int32, load *summary.Op, slot *name, zero value) *node {
	for known := e.things[id].initials; known != nil; known = known.next {
		if known.slot == slot {
			return &known.node
		}
	}
	made, added := e.things[id].thing, e.spareInitials.take()
	added.slot, added.next, e.things[id].initials = slot, e.things[id].initials, added
	added.in, added.compute = made.frame.fn.body, func(self *node) (v value) {
		sets, isSure := e.settings(made.frame, made.ref, slot, self)
		if e.hasSetters(slot) && !e.hasSettled(self) {
			return nil
		}
		var all destination.Sum
		for _, set := range sets {
			all.Add(e.value(set.frame, set.ref, self))
		}
		if v = all.Value(); made.frame.mode == allCalls && len(v) > 1 {
			v = v.Doubted()
		}
		if original := made.at().op().Arg(0); !isSure && original != summary.None {
			v = v.Union(e.field(made.frame, e.value(made.frame, original, self), load, slot, self))
		} else if !isSure {
			v = v.Union(zero)
		}
		return v
	}
	return &added.node
}

// An initialValue is one of a list, for the fields of a struct that have been asked for.
type initialValue struct {
	slot *name
	next *initialValue
	node
}

func (e *evaluator) hasSetters(slot *name) bool {
	return e.storesTo(slot).isSetThroughParam
}

// settings returns the values that a function stores, itself or through its
// direct callees, in a field of the struct that holder holds. It leaves out
// those that are surely replaced before anything can read them, and reports
// whether what the field held before is.
func (e *evaluator) settings(f *frame, holder ref, slot *name, reader *node) (sets []thing, isSure bool) {
	b, isUnseen, hasSetters := f.fn.body, true, e.hasSetters(slot)
	for _, user := range b.Users(holder) {
		op := &b.Ops[user]
		isBase := op.Arg(0) == holder && op.Arg(1) != holder
		var more []thing
		replaces := false
		switch {
		case op.Code == summary.Store && isBase && op.Sym == slot.symbol:
			more, replaces = []thing{{f, op.Arg(1)}}, isBeside(op, &b.Ops[holder], 0) && !op.Has(summary.Grows)
		case (op.Code == summary.Store || op.Code == summary.Load) && isBase && op.Sym != slot.symbol:
			continue
		case (op.Code == summary.Call || op.Code == summary.Invoke) && hasSetters:
			more, replaces = e.settingsByCall(e.around(f, op.Scope), user, holder, slot, reader)
		}
		if replaces && isUnseen {
			sets, isSure = nil, true
		}
		sets, isUnseen = append(sets, more...), isUnseen && op.Code == summary.Store && isBase
	}
	return sets, isSure
}

// isBeside reports whether op surely runs after first, given that it lies in some loops.
func isBeside(op, first *summary.Op, loops uint8) bool {
	return op.Scope == first.Scope && op.Depth == first.Depth+loops
}

func (e *evaluator) settingsByCall(f *frame, call, holder ref, slot *name, reader *node) (sets []thing, replaces bool) {
	b := f.fn.body
	op := &b.Ops[call]
	index := slices.Index(op.Args, holder)
	found := e.targets(f, call, reader)
	for _, t := range found.targets {
		for _, store := range storesThrough(t.fn, index, slot) {
			sets = append(sets, thing{e.enter(f, call, t), store.Arg(1)})
		}
	}
	if found.isLost() {
		for _, store := range e.mentions(slot, summary.Store) {
			sets = append(sets, thing{e.anywhere(store), store.op().Arg(1)})
		}
	}
	if called := &b.Ops[op.Arg(0)]; op.Code == summary.Invoke && called.Has(summary.Each) && isBeside(op, &b.Ops[holder], 1) {
		// One of a list of options that is written out.
		return sets, slices.ContainsFunc(e.sureElements(f, called.Arg(0)), func(element thing) bool {
			return allReplace(e.dispatch(e.value(element.frame, element.ref, reader), string(op.Sym), reader), index, slot)
		})
	}
	return sets, isBeside(op, &b.Ops[holder], 0) && allReplace(found, index, slot)
}

// storesThrough returns a function's stores to a field of one of its parameters.
func storesThrough(fn *function, index int, slot *name) (stores []*summary.Op) {
	if param := fn.param(index); param != summary.None {
		for _, user := range fn.body.Users(param) {
			if op := &fn.body.Ops[user]; op.Code == summary.Store && op.Sym == slot.symbol && op.Arg(0) == param {
				stores = append(stores, op)
			}
		}
	}
	return stores
}

// allReplace reports whether each target replaces a field, and does nothing else with the struct.
func allReplace(found resolution, index int, slot *name) bool {
	for _, t := range found.targets {
		stores := storesThrough(t.fn, index, slot)
		if len(stores) == 0 || stores[0].Has(summary.Grows) || stores[0].Depth != 0 || stores[0].Scope != t.fn.scope {
			return false
		}
		for _, user := range t.fn.body.Users(t.fn.param(index)) {
			if op := &t.fn.body.Ops[user]; op == stores[0] {
				break
			} else if op.Code != summary.Store {
				return false
			}
		}
	}
	return len(found.targets) > 0 && len(found.unknown) == 0
}

// sureElements returns the elements that a list surely has.
func (e *evaluator) sureElements(f *frame, list ref) (elements []thing) {
	op := &f.fn.body.Ops[list]
	switch f = e.around(f, op.Scope); {
	case op.Code == summary.Param && f.mode == oneCall && f.caller.fn.body.Ops[f.call].Code == summary.Call:
		return e.sureElements(f.caller, f.caller.fn.body.Ops[f.call].Arg(int(op.N)))
	case op.Code == summary.Place && f.fn.body.Ops[op.Arg(0)].Code != summary.Union && f.fn.body.Ops[op.Arg(0)].Code != summary.Param:
		return []thing{{f, op.Arg(0)}}
	case op.Code == summary.Union && op.Has(summary.Fresh), op.Code == summary.Apply && op.Sym == appendFunction:
		for _, arg := range op.Args {
			elements = append(elements, e.sureElements(f, arg)...)
		}
	}
	return elements
}

// isOnlyGivenNew reports whether each call gives a parameter a struct that the
// caller has just made. What it stores there is then part of that struct's
// initial value, and no other's.
func (e *evaluator) isOnlyGivenNew(param point, reader *node) bool {
	fn, index := param.function(), int(param.op().N)
	isNew := func(call point) bool { return call.arg(index).op().Code == summary.Alloc }
	if fn.body.isRoot && fn.Is(summary.Visible) || fn.isCalledInFields() || slices.ContainsFunc(e.usesOf(fn, summary.Call), func(call point) bool { return !isNew(call) }) {
		return false
	}
	dynamic := e.dynamicCallers(fn, fn.canSend, reader)
	return !dynamic.lost && !dynamic.above && !slices.ContainsFunc(dynamic.calls, func(u use) bool {
		return u.escapes || u.at.op().Code != summary.Invoke || !isNew(u.at)
	})
}

// Constructors that return what another returns are followed this far.
const maxConstructors = 3

// isReplaced reports whether whoever gets a struct from the frame that made it
// replaces a field at once, and before the frame in reads it.
func (e *evaluator) isReplaced(made, in *frame, slot *name, reader *node) bool {
	n := e.storesTo(slot)
	return in != nil && (n.isSetThroughParam || n.isSetThroughResult) && e.callersReplace(made, in, slot, maxConstructors, reader)
}

func (e *evaluator) callersReplace(made, in *frame, slot *name, levels int, reader *node) bool {
	var calls []thing
	if made.mode == oneCall {
		calls = []thing{{made.caller, made.call}}
	} else if fn := made.fn; !e.mayBeCalledDynamically(fn) && !(fn.body.isRoot && fn.Is(summary.Visible)) {
		for _, call := range e.usesOf(fn, summary.Call) {
			calls = append(calls, thing{e.anywhere(call), call.ref})
		}
	}
	if levels == 0 || len(calls) == 0 || e.mayRunWithin(in, made.fn) {
		return false
	}
	return !slices.ContainsFunc(calls, func(call thing) bool {
		b := call.frame.fn.body
		return !slices.ContainsFunc(b.Users(call.ref), func(result ref) bool {
			if b.Ops[result].Code != summary.Result || b.Ops[result].Class != summary.Object || b.Ops[call.ref].Code != summary.Call {
				return false
			} else if users := b.Users(result); len(users) == 1 && b.Ops[users[0]].Code == summary.Return {
				return e.callersReplace(e.around(call.frame, b.Ops[result].Scope), in, slot, levels-1, reader)
			}
			return e.isReplacedInChain(call.frame, result, slot, reader)
		})
	})
}

// isReplacedInChain reports whether a result's field is replaced at once, or
// after setters of other fields that hand the struct on.
func (e *evaluator) isReplacedInChain(f *frame, result ref, slot *name, reader *node) bool {
	b := f.fn.body
	if _, isSure := e.settings(f, result, slot, reader); isSure || len(b.Users(result)) != 1 {
		return isSure
	}
	call := point{b, b.Users(result)[0]}
	if call.op().Code != summary.Call || e.named(call) == nil || len(b.Users(call.ref)) != 1 || !isBeside(call.op(), &b.Ops[result], 0) {
		return false
	}
	fn := e.named(call)
	param := fn.param(slices.Index(call.op().Args, result))
	onlySets := param != summary.None && fn.returnedParam(0) == &fn.body.Ops[param] && !slices.ContainsFunc(fn.body.Users(param), func(user ref) bool {
		op := &fn.body.Ops[user]
		return op.Code != summary.Return && (op.Code != summary.Store && op.Code != summary.Load || op.Sym == slot.symbol || op.Arg(1) == param)
	})
	return onlySets && e.isReplacedInChain(f, b.Users(call.ref)[0], slot, reader)
}

// mayRunWithin reports whether a frame may be part of a call of fn. It says so
// if there are too many callers to tell.
func (e *evaluator) mayRunWithin(f *frame, fn *function) bool {
	for ; f.mode == oneCall; f = f.caller {
		if f.fn.body == fn.body {
			return true
		}
	}
	for i := range fn.body.Ops {
		if op := &fn.body.Ops[i]; op.Code == summary.Invoke && !fn.body.Ops[op.Arg(0)].Has(summary.Each) && fn.body.Ops[op.Arg(1)].Code == summary.Alloc {
			return true // it calls back
		}
	}
	seen := append(make([]*body, 0, 64), f.fn.body)
	for i := 0; i < len(seen); i++ {
		if seen[i] == fn.body || len(seen) > e.limits[tooManyTerms] {
			return true
		}
		for _, call := range e.mentions(seen[i].name, summary.Call) {
			if len(seen) <= e.limits[tooManyTerms] && !slices.Contains(seen, call.body) {
				seen = append(seen, call.body)
			}
		}
	}
	return false
}
