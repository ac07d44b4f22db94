package egress

import (
	"go/token"
	"slices"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/internal/static/destination"
	"github.com/zerotelemetry/zerotelemetry/internal/static/summary"
)

// A flowKey says what a flow follows. One of its first fields is set.
type flowKey struct {
	function *function
	typ      *dynamicType // its values in interfaces
	cell     point
	madeFor  point // the one call to which the cell's function returns it, if that is known

	canSend bool // it is followed much further
}

// A flow follows one value forwards to all that use it (R4). It knows no
// frames, but a value that enters a function leaves it only for that call.
type flow struct {
	*evaluator
	flowKey
	signal node // its readers are woken when the fields below change

	starts  []point
	uses    []use
	fields  []holder // the exported interfaces that it is stored in
	above   bool     // it reaches the packages that import this one
	lost    bool
	shifted bool // it passes a slice expression, which moves its elements

	passesSink bool // it has been given to a function that sends
	isGeneric  bool // it has entered a generic function, where any class may hold a slice

	*track       // nil while it has no visits
	done     int // of the trail
	escapes  numberSet
	current  int // in trail: the visit that is being followed
	passages map[*function]*passage
	changed  bool
	running  bool
}

// A use is an operation that calls, writes to or sends by way of the value.
type use struct {
	at        point
	handed    point // where the module last gave the value to another
	isEntered bool  // the value came as an argument
	escapes   bool  // at gives it to code that cannot be found
	toAbove   bool  // and an importer supplies that code
}

func (u use) unknown() value {
	if u.toAbove {
		return aboveValue
	}
	return nil // the standard library's decoders all have rows
}

// A visit says that an operation may hold the value.
type visit struct {
	at     point
	handed point
	state  visitState
}

type visitState uint8

const (
	entered  visitState = 1 << iota // it came as an argument
	inside                          // a cell is an element of what the operation holds
	backward                        // it was written to what the operation holds, whose sources hold it too
	inSlot                          // at is the first Load of a slot, and all of them hold it
)

// A passage records the calls by which the value entered a function, and the
// results by which it left.
type passage struct {
	calls   []visit
	results []visit
}

// follow returns the flow so far, and has reader computed again as it goes on.
func (e *evaluator) follow(key flowKey, reader *node) *flow {
	f := e.flowOf(key)
	e.read(&f.signal, reader)
	return f
}

// flowOf returns a flow that starts when its signal is first read.
func (e *evaluator) flowOf(key flowKey) *flow {
	f := e.flows[key]
	if f == nil {
		f = &flow{evaluator: e, flowKey: key, current: -1}
		e.flows[key] = f
		e.atRoundEnd(func() {
			f.dropTrail()
			f.escapes = numberSet{}
		})
		f.signal.compute = func(*node) value {
			switch {
			case key.function != nil:
				f.starts = e.usesOf(key.function, summary.Func)
			case key.typ != nil:
				f.starts = e.allBoxes(key.typ)
			default:
				f.starts = []point{key.cell}
			}
			var state visitState
			if key.madeFor.body != nil {
				state, f.passage(key.cell.function()).calls = entered, []visit{{at: key.madeFor}}
			}
			for _, start := range f.starts {
				f.add(visit{at: start, state: state})
			}
			f.run()
			return nil
		}
	}
	return f
}

func (f *flow) isCell() bool { return f.cell.body != nil }

func (f *flow) run() {
	if f.running {
		return
	}
	for f.running = true; f.track != nil && f.done < len(f.trail); {
		v := f.trail[f.done].visit()
		switch f.current, f.done = f.done, f.done+1; {
		case v.state&backward != 0:
			f.stepBack(v)
		case v.state&inSlot != 0:
			f.leaveSlot(v)
		default:
			for _, user := range v.at.body.Users(v.at.ref) {
				f.step(v, point{v.at.body, user})
			}
		}
	}
	if f.running = false; f.changed {
		f.changed = false
		f.wake(&f.signal)
	}
}

// watch runs more of the flow whenever what it reads has grown.
func (f *flow) watch(more func(reader *node)) {
	from := f.current
	f.read(&node{compute: func(self *node) value {
		if !f.lost {
			outer := f.current
			f.current = from
			more(self)
			f.current = outer
			f.run()
		}
		return nil
	}}, nil)
}

// watchCallers gives more the dynamic calls of a function that it has not had yet.
func (f *flow) watchCallers(fn *function, more func(callers)) {
	if !f.mayBeCalledDynamically(fn) {
		return
	}
	had := 0
	f.watch(func(reader *node) {
		dynamic := f.dynamicCallers(fn, f.canSend, reader)
		dynamic.calls, had = dynamic.calls[had:], len(dynamic.calls)
		more(dynamic)
	})
}

func (f *flow) use(u use) {
	if !u.at.isPruned() && !slices.Contains(f.uses[max(len(f.uses)-8, 0):], u) {
		f.uses, f.changed = append(f.uses, u), true
	}
}

func (f *flow) escape(u use) {
	number := visit{at: u.at, handed: u.handed}.number()
	if u.toAbove {
		number++
	}
	if u.escapes = true; f.escapes.add(number) {
		f.lose(unseenCode, u.at.body)
		f.use(u)
	}
}

func (f *flow) goAbove() { f.above, f.changed = true, f.changed || !f.above }

// canHold goes by classes, which is all that is left of types.
func (f *flow) canHold(op *summary.Op) bool {
	if !f.isCell() {
		return op.Class >= summary.Callable || op.Class == summary.Mutable && op.Code != summary.Assert // a client holds its dialer
	}
	cell := f.cell.op()
	isBoxable := cell.Class != summary.Object && (cell.Has(summary.Writable) || op.Code != summary.Load)
	return op.Class == cell.Class || op.Class == summary.Anything && (isBoxable || f.isGeneric) || cell.Class == summary.Anything && op.Class > summary.Text
}

// step follows the value from where v holds it into one operation.
func (f *flow) step(v visit, user point) {
	op, next := user.op(), visit{user, v.handed, v.state}
	isFirst := op.Arg(0) == v.at.ref
	switch op.Code {
	case summary.Union, summary.Narrow, summary.When, summary.Drop, summary.Assert, summary.Apply, summary.Place, summary.Elem, summary.Box:
		if op.Code == summary.Box && !f.canHold(op) {
			f.enterMethods(next)
		}
		if !f.canHold(op) || op.Code == summary.When && op.Arg(1) != v.at.ref || f.isCell() && op.Has(summary.Fresh) && v.state&inside == 0 {
			return
		}
		if op.Sym == dialerFunction && f.isCell() && !isFirst || op.Sym == proxyFunction && op.Code == summary.Apply {
			return // a client holds its transport and its proxy's address, and is neither
		}
		if (op.Code == summary.Place || op.Code == summary.Apply && op.Sym == nestFunction) && f.isCell() {
			next.state |= inside
		} else if op.Code == summary.Elem || op.Code == summary.Assert {
			next.state &^= inside
		} else if op.Code == summary.Apply && v.state&inside != 0 && destination.Functions[string(op.Sym)].TakesOut {
			f.add(visit{user, v.handed, v.state &^ inside})
		} else if op.Code == summary.Drop && !f.shifted {
			f.shifted, f.changed = true, true
		} else if op.Code == summary.Box {
			f.enterMethods(next)
		}
		f.add(next)
	case summary.Store:
		if op.Arg(1) == v.at.ref {
			f.enterSlot(next)
		}
	case summary.Write:
		if op.Arg(1) == v.at.ref && (!f.isCell() || v.state&inside != 0) {
			f.add(visit{user.arg(0), v.handed, backward | v.state&inside})
		}
		if isFirst && f.isCell() && v.state&inside == 0 && (op.N == 0 || summary.Class(op.N) == f.cell.op().Class || f.cell.op().Has(summary.Writable) && f.cell.op().Class == summary.Anything) {
			f.use(use{at: user, isEntered: v.state&entered != 0})
		}
	case summary.Call, summary.Invoke:
		f.call(v, user)
	case summary.Hand, summary.Fill:
		if isFirst && (op.Code == summary.Fill || !f.isCell()) {
			f.use(use{at: user, handed: v.handed})
		}
	case summary.Send:
		if !f.isCell() {
			f.use(use{at: user, handed: v.handed})
		}
	case summary.Return:
		f.leave(next)
	}
}

// handing returns where the module last gave the value away, once at passes it to a package.
func (f *flow) handing(v visit, at point, to *summary.Package) point {
	switch {
	case f.isCell() || to != nil && to.Module == f.root.Module:
		return point{}
	case at.body.isOwn && at.op().Site != 0:
		return at
	}
	return v.handed
}

func (f *flow) enterSlot(v visit) {
	op, slot := v.at.op(), f.nameAt(v.at)
	path, name := op.Sym.Split()
	if path == f.root.Path && f.root.Name != "main" && token.IsExported(name[strings.LastIndexByte(name, '.')+1:]) {
		f.goAbove()
	}
	if v.handed = f.handing(v, v.at, f.declaring(slot.entry)); op.Has(summary.Embedded) {
		// The struct that embeds it answers to its methods.
		if outer := f.typeOf(f.ownerOf(slot)); outer != nil {
			for _, box := range f.allBoxes(outer) {
				f.add(visit{box, v.handed, 0})
			}
		}
	}
	if f.typ != nil {
		f.noteField(slot)
	}
	// One visit stands for all the stores to a slot.
	if loads := f.mentions(slot, summary.Load); len(loads) > 0 {
		f.add(visit{loads[0], v.handed, v.state&inside | inSlot})
	}
}

func (f *flow) leaveSlot(v visit) {
	for _, load := range f.mentions(f.nameAt(v.at), summary.Load) {
		if f.canHold(load.op()) {
			f.add(visit{load, v.handed, v.state & inside})
		}
	}
}

// enterMethods follows a value to the methods of the named type that holds it.
func (f *flow) enterMethods(v visit) {
	if typ := f.typeAt(v.at); typ != nil {
		for i := range typ.Methods {
			if fn := f.methodOf(typ, i); fn != nil {
				f.add(visit{point{fn.body, fn.param(0)}, v.handed, v.state & inside})
			}
		}
	}
}

// stepBack finds the other holders of a collection to which the value was written.
func (f *flow) stepBack(v visit) {
	op := v.at.op()
	if !f.canHold(op) {
		return
	}
	f.add(visit{v.at, v.handed, v.state & inside})
	back := func(at point) { f.add(visit{at, v.handed, v.state}) }
	switch op.Code {
	case summary.Load:
		f.enterSlot(visit{v.at, v.handed, v.state})
		for _, store := range f.mentions(f.nameAt(v.at), summary.Store) {
			back(store.arg(1))
		}
	case summary.Param:
		fn := v.at.function()
		for _, call := range f.usesOf(fn, summary.Call) {
			back(call.arg(int(op.N)))
		}
		f.watchCallers(fn, func(more callers) {
			for _, u := range more.calls {
				if u.at.op().Code == summary.Invoke && !u.escapes {
					back(u.at.arg(int(op.N)))
				} else {
					f.escape(use{at: u.at, handed: u.handed})
				}
			}
		})
	case summary.Result:
		call := v.at.arg(0)
		f.watch(func(reader *node) {
			for _, t := range f.targets(f.anywhere(call), call.ref, reader).targets {
				for _, r := range t.fn.returns {
					back(point{t.fn.body, r}.arg(0))
				}
			}
		})
	default:
		for i := range op.Args {
			// A new collection is no alias of its elements, but those that it nests are.
			if arg := v.at.arg(i); op.Has(summary.Fresh) && arg.op().Sym == nestFunction && arg.op().Code == summary.Apply {
				back(arg)
			} else if !op.Has(summary.Fresh) && op.Sym != proxyFunction && (op.Sym != dialerFunction || i == 0) {
				back(arg)
			}
		}
	}
}
