package egress

import (
	"slices"

	"github.com/zerotelemetry/zerotelemetry/internal/static/destination"
	"github.com/zerotelemetry/zerotelemetry/internal/static/summary"
)

// An evaluator works out the value of an operation in a frame, backwards and
// on demand. It finds callers and writes by following values forwards.
type evaluator struct {
	*program
	solver

	frames                       map[frameKey]*frame
	origins                      map[frameKey]*origin
	merges                       int // calls that were given a frame for all calls, for want of room
	things                       []numberedThing
	open                         map[string]point // the parameter of each Param hole
	constants                    map[symbol]value
	memos                        map[memoKey]*node
	flows                        map[flowKey]*flow
	hubs                         map[hub]bool
	spareTracks, spareLongTracks spareTracks
	holders                      map[*dynamicType][]holder

	computeOperation func(self *node) value
}

// A thing is a struct, function or interface value: what one operation makes in one frame.
type thing struct {
	frame *frame
	ref   ref
}

func (t thing) at() point { return point{t.frame.fn.body, t.ref} }

// A numberedThing keeps at hand what is asked of it most.
type numberedThing struct {
	thing
	named          int32 // see [outline]
	code           summary.Code
	isOpaque       bool
	hasConfinement bool
	confinement    []holding // nil if it is not confined
	initials       *initialValue
}

// A memoKey names a node that belongs to no operation.
type memoKey struct {
	slot     *name
	base     *node
	typ      *dynamicType
	question question
}

type question int32

const (
	askEveryInitial question = iota
	askEmbedded
	askDecoded
)

func newEvaluator(p *program, l *ledger) *evaluator {
	e := &evaluator{
		program: p, solver: solver{ledger: l},
		frames: map[frameKey]*frame{}, origins: map[frameKey]*origin{}, things: make([]numberedThing, 1),
		open: map[string]point{}, constants: map[symbol]value{}, memos: map[memoKey]*node{}, flows: map[flowKey]*flow{}, hubs: map[hub]bool{},
	}
	e.computeOperation = func(self *node) value { return e.compute(self.frame, self.ref, self) }
	return e
}

func (e *evaluator) memo(key memoKey, in *body, compute func(self *node) value) *node {
	n := e.memos[key]
	if n == nil {
		n = e.spareNodes.take()
		n.in, n.compute, e.memos[key] = in, compute, n
	}
	return n
}

// value returns what an operation of f's body holds so far.
func (e *evaluator) value(f *frame, r ref, reader *node) value {
	op := &f.fn.body.Ops[r]
	switch op.Code {
	case 0:
		return computedValue
	case summary.Hole:
		return destination.OfHole(destination.Kind(op.N))
	case summary.Const:
		v := e.constants[op.Sym]
		if v == nil {
			v = destination.Of(destination.Text(op.Sym))
			e.constants[op.Sym] = v
		}
		return v
	}
	return e.read(e.node(f, r), reader)
}

func (e *evaluator) valueAnywhere(at point, reader *node) value {
	return e.value(e.anywhere(at), at.ref, reader)
}

const (
	appendFunction symbol = "append"
	concatFunction symbol = "concat"
	dialerFunction symbol = "dialer"
	innerFunction  symbol = "inner"
	nestFunction   symbol = "nest"
	proxyFunction  symbol = "proxy"

	variablesFunction symbol = "variables"
)

func (e *evaluator) node(f *frame, r ref) *node {
	op := &f.fn.body.Ops[r]
	if op.Scope != f.fn.scope {
		f = e.around(f, op.Scope)
	}
	n := f.nodes.at(r)
	if n != nil {
		return n
	}
	n = e.spareNodes.take()
	n.in, n.compute, n.frame, n.ref = f.fn.body, e.computeOperation, f, r
	if op.Code == summary.Apply && op.Sym == appendFunction {
		n.widen = value.Loosened
	} else if op.Code == summary.Apply && destination.Functions[string(op.Sym)].Builds {
		n.widen = value.Widened
	}
	f.nodes.add(n)
	return n
}

func (e *evaluator) compute(f *frame, r ref, self *node) (v value) {
	op := &f.fn.body.Ops[r]
	arg := func(i int) value { return e.value(f, op.Arg(i), self) }
	switch op.Code {
	case summary.Param:
		return e.param(f, r, self)
	case summary.Union:
		all, hasGaps := e.newUnion(), false
		for i := range op.Args {
			more := arg(i)
			all.add(more)
			hasGaps = hasGaps || len(more) == 0
		}
		if hasGaps && op.Has(summary.Fresh) && !e.hasSettled(self) {
			return nil // a list is no shorter for want of an element's value
		}
		if op.Has(summary.Cell) {
			all.Add(e.written(f, point{f.fn.body, r}, all.Value(), self))
		}
		return all.Value()
	case summary.Apply:
		return e.apply(f, op, self)
	case summary.Elem:
		if v = orMissing(arg(0).Element(placeOf(f, op)), op); op.N == 0 && f.mode == allCalls {
			return v.Doubted()
		}
		return v
	case summary.Place:
		return arg(0).Placed(placeOf(f, op))
	case summary.Drop:
		return arg(0).Drop(destination.Place(op.N))
	case summary.Narrow:
		return arg(0).Passing(destination.Test(op.N), string(op.Sym))
	case summary.When:
		if tested := arg(0); tested.MayPass(destination.Test(op.N), string(op.Sym)) || len(tested) == 0 && e.hasSettled(self) {
			return arg(1)
		}
		return destination.RuledOut(destination.Test(op.N))
	case summary.Printed:
		return e.printed(f, r, arg(0), self)
	case summary.Written:
		return e.writtenByFunctions(arg(0), self)
	case summary.Alloc, summary.Func, summary.Box:
		return destination.OfThing(e.thingOf(self))
	case summary.Assert:
		return orMissing(e.asserted(arg(0), op, self), op)
	case summary.Load:
		return e.load(f, r, self)
	case summary.Result:
		return e.result(f, op, self)
	}
	return e.value(f, r, self) // a constant, as the receiver of a call
}

func orMissing(v value, op *summary.Op) value {
	if op.Has(summary.Nilable) {
		return v.OrMissing(op.Class == summary.Text)
	}
	return v
}

// placeOf returns where an Elem or a Place stands. A parameter that is its key
// decides, if the frame's call gives it a constant.
func placeOf(f *frame, op *summary.Op) destination.Place {
	for key := &f.fn.body.Ops[op.Arg(1)]; key.Code == summary.Param && key.Scope == f.fn.scope && f.mode == oneCall; f = f.caller {
		call := point{f.caller.fn.body, f.call}
		if key = call.arg(int(key.N)).op(); call.op().Code != summary.Call {
			break
		} else if key.Code == summary.Const && destination.Text(key.Sym).IsLiteral() {
			return destination.PlaceOfKey(string(key.Sym))
		}
	}
	return destination.Place(op.N)
}

func (e *evaluator) apply(f *frame, op *summary.Op, self *node) value {
	if op.Sym == concatFunction {
		return e.concat(f, op.Args, self)
	} else if op.Sym == nestFunction || op.Sym == innerFunction {
		return e.value(f, op.Arg(0), self) // its elements stay in their interfaces
	}
	function, args := destination.Functions[string(op.Sym)], make([]value, len(op.Args))
	waits := function.Waits
	for i := range args {
		if i > 0 && function.Ignores != nil && function.Ignores(args[0]) {
			continue
		}
		args[i] = e.unwrapped(e.value(f, op.Args[i], self), self)
		waits = waits || len(args[i]) == 0 && function.Builds
	}
	if waits && !e.hasSettled(self) {
		return nil
	}
	return function.Apply(args)
}

// concat works out no more of its parts than can hold a host.
func (e *evaluator) concat(f *frame, parts []ref, self *node) value {
	last := -1
	for i, r := range parts {
		if op := &f.fn.body.Ops[r]; op.Code == summary.Const && destination.SeparatesWords(string(op.Sym)) {
			last = i
		}
	}
	sum := e.unwrapped(e.value(f, parts[0], self), self)
	for i := 1; i < len(parts) && len(sum) > 0; i++ {
		if i > last && sum.IsComplete() {
			return destination.Concat(sum, destination.Path)
		}
		sum = destination.Product(sum, e.unwrapped(e.value(f, parts[i], self), self), e.limits[tooManyTerms]+1)
	}
	return sum
}

// thingOf numbers what the operation of a node makes.
func (e *evaluator) thingOf(n *node) int32 {
	if n.thing == 0 {
		op := &n.in.Ops[n.ref]
		made := numberedThing{thing: thing{n.frame, n.ref}, named: n.in.named[n.ref], code: op.Code, isOpaque: op.Code == summary.Box && op.Has(summary.Opaque)}
		n.thing, e.things = int32(len(e.things)), append(e.things, made)
	}
	return n.thing
}

// boxOf returns the interface value that a term is, if it is one.
func (e *evaluator) boxOf(t destination.Term) (box thing, op *summary.Op) {
	if made := &e.things[t.Thing()]; made.code == summary.Box {
		return made.thing, made.at().op()
	}
	return thing{}, nil
}

func (e *evaluator) contentsOf(box thing, at destination.Place, reader *node) value {
	v := e.value(box.frame, box.at().op().Arg(0), reader)
	if at != destination.Anywhere {
		return v.Placed(at)
	}
	return v
}

// unwrapped takes the values that the tables stand in for out of their interfaces.
func (e *evaluator) unwrapped(v value, reader *node) value {
	isWrapped := func(t destination.Term) bool { return e.things[t.Thing()].isOpaque }
	if !slices.ContainsFunc(v, isWrapped) {
		return v
	}
	var out destination.Sum
	for _, t := range v {
		if isWrapped(t) {
			out.Add(e.contentsOf(e.things[t.Thing()].thing, t.At, reader))
		} else {
			out.Put(t)
		}
	}
	return out.Value()
}

func (e *evaluator) asserted(v value, op *summary.Op, reader *node) value {
	var out destination.Sum
	for _, t := range v {
		switch box, boxOp := e.boxOf(t); {
		case boxOp == nil && t.Thing() != 0 && holdsText(op), op.Class == summary.Object && t.Text().IsLiteral(), op.Class == summary.Text && t.At == destination.MapKey:
		case boxOp == nil, op.Class >= summary.Callable && boxOp.Sym != op.Sym:
			out.Put(t) // or it is an element of the list that was asserted
		case boxOp.Sym == op.Sym || boxOp.Has(summary.Opaque):
			out.Add(e.contentsOf(box, t.At, reader))
		}
	}
	if out.Len() == 0 && len(v) > 0 {
		return nilValue
	}
	return out.Value()
}

func (e *evaluator) printed(f *frame, r ref, v value, reader *node) value {
	var out destination.Sum
	for i, t := range v {
		more := v[i : i+1]
		if box, op := e.boxOf(t); op != nil {
			more = e.contentsOf(box, t.At, reader)
			for _, method := range []string{"String", "Error"} {
				if found := e.dispatch(v[i:i+1], method, reader); len(found.targets) > 0 {
					more = e.returned(e.enter(f, r, found.targets[0]), 0, reader).Placed(t.At)
				}
			}
		}
		out.Add(more)
	}
	return out.Value()
}

func (e *evaluator) result(f *frame, op *summary.Op, reader *node) (v value) {
	call := op.Arg(0)
	found := e.targets(f, call, reader)
	if op.Class >= summary.Object && e.exceeds(tooManyTargets, len(found.targets), f.fn.body) {
		return lostValue
	}
	all := e.newUnion()
	for _, t := range found.targets {
		if param := t.fn.returnedParam(op.N); param != nil && t.receiver == nil {
			all.add(reader.news(e.argument(f, call, t.fn, param, reader))) // a chain of setters needs no frames
		} else {
			all.add(reader.news(e.returned(e.enter(f, call, t), op.N, reader)))
		}
	}
	if v = all.Value(); summary.Shape(f.fn.body.Ops[call].N) != summary.Plain && f.fn.body.Ops[call].Code == summary.Invoke {
		return v.Union(replyValue)
	}
	if v = v.Union(found.unknown); len(v) == 0 && len(found.targets) == 0 && e.hasSettled(reader) {
		return nilValue // it is never called
	}
	return v
}

func (e *evaluator) returned(f *frame, index int32, reader *node) (v value) {
	all, mayFail := e.newUnion(), false
	for _, r := range f.fn.returns {
		if op := &f.fn.body.Ops[r]; op.N == index && op.Has(summary.Nilable) {
			mayFail = true
		} else if op.N == index {
			all.add(e.value(f, op.Arg(0), reader))
		}
	}
	if v = all.Value(); mayFail {
		v = v.OrMissing(true)
	}
	if len(v) == 0 && e.hasSettled(reader) {
		return nilValue
	}
	return v
}
