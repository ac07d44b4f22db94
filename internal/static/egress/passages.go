package egress

import (
	"slices"

	"github.com/zerotelemetry/zerotelemetry/internal/static/destination"
	"github.com/zerotelemetry/zerotelemetry/internal/static/summary"
)

// This file follows a flow into the functions that it is given to, and out again.

func (f *flow) call(v visit, call point) {
	op := call.op()
	for i, arg := range op.Args {
		switch {
		case arg != v.at.ref:
		case op.Code == summary.Call:
			f.enter(v, call, f.named(call), i)
		case i == 0 && !f.isCell():
			f.use(use{at: call, handed: v.handed})
		case i > 0:
			f.watch(func(reader *node) { f.invoke(v, call, i, reader) })
		}
	}
}

// invoke follows an argument of a call through a function value or an interface.
func (f *flow) invoke(v visit, call point, index int, reader *node) {
	found := f.targets(f.anywhere(call), call.ref, reader)
	for _, t := range found.targets {
		f.enter(v, call, t.fn, index)
	}
	if found.isLost() {
		for _, method := range f.name(call.op().Sym).asMethod().reached {
			f.enter(v, call, f.bodyOf(method).function(0), index)
		}
	}
	switch isAbove := found.unknown.Has(destination.Above); {
	case isAbove && !f.importable:
		f.goAbove()
	case len(found.unknown) == 0, found.isLost() && call.op().Sym != "", summary.Shape(call.op().N) != summary.Plain:
	case isAbove || v.at.op().Class == summary.Callable || found.isLost():
		f.escape(use{at: call, handed: v.handed, toAbove: isAbove})
	}
}

func (f *flow) passage(fn *function) *passage {
	if f.passages == nil {
		f.passages = map[*function]*passage{}
	}
	if f.passages[fn] == nil {
		f.passages[fn] = new(passage)
	}
	return f.passages[fn]
}

func (f *flow) enter(v visit, call point, fn *function, index int) {
	if fn == nil || f.lost || fn.param(index) == summary.None {
		return
	}
	param := &fn.body.Ops[fn.param(index)]
	if f.isGeneric = f.isGeneric || param.Has(summary.Writable); !f.canHold(param) {
		return
	}
	if fn.hasSink && !f.passesSink {
		f.passesSink, f.changed = true, true
	}
	if len(fn.returns) > 0 || f.isCell() {
		f.noteCall(f.passage(fn), visit{call, v.handed, v.state & entered})
	}
	f.add(visit{point{fn.body, fn.param(index)}, f.handing(v, call, fn.body.pkg), v.state&inside | entered})
}

func (f *flow) noteCall(p *passage, from visit) {
	if !slices.Contains(p.calls, from) {
		p.calls, f.changed = append(p.calls, from), f.changed || f.isCell()
		for _, result := range p.results {
			f.arrive(from, result)
		}
	}
}

// leave follows the value out of the function that returns it.
func (f *flow) leave(result visit) {
	fn := result.at.function()
	if p := f.passages[fn]; result.state&entered != 0 && p != nil && len(p.calls) > 0 {
		p.results = append(p.results, result)
		for _, call := range p.calls {
			f.arrive(call, result)
		}
		return
	}
	for _, call := range f.usesOf(fn, summary.Call) {
		f.arrive(visit{at: call, handed: result.handed}, result)
	}
	if fn.body.isRoot && fn.Is(summary.Visible) {
		f.goAbove()
	}
	f.watchCallers(fn, func(dynamic callers) {
		for _, u := range dynamic.calls {
			if u.escapes || u.at.op().Code == summary.Hand {
				f.escape(use{at: u.at, handed: u.handed})
			} else if u.at.op().Code == summary.Invoke {
				f.arrive(visit{at: u.at, handed: result.handed}, result)
			}
		}
		if dynamic.above {
			f.goAbove()
		}
		if dynamic.lost && !f.isCell() {
			f.lost, f.changed = true, true
		}
	})
}

func (f *flow) arrive(call, result visit) {
	for _, user := range call.at.body.Users(call.at.ref) {
		if op := &call.at.body.Ops[user]; op.Code == summary.Result && op.N == result.at.op().N && f.canHold(op) {
			if call.at.body.isOwn {
				call.handed = point{}
			}
			f.add(visit{point{call.at.body, user}, call.handed, call.state | result.state&inside})
		}
	}
}
