package lower

import (
	"go/ast"
	"go/types"

	"github.com/zerotelemetry/zerotelemetry/internal/static/summary"
)

func (l *lowerer) closure(lit *ast.FuncLit) int32 {
	sig, ok := l.Info.TypeOf(lit).(*types.Signature)
	if !ok {
		sig = noSignature
	}
	return l.nested(0, sig, func() { l.body(lit.Body) })
}

// functionValue lowers a function or method that is not called on the spot.
func (l *lowerer) functionValue(e ast.Expr) ref {
	sig := signatureOf(l.Info.TypeOf(e))
	e = l.withoutTypeArguments(e)
	op := summary.Op{Code: summary.Func, Class: summary.Callable}
	if lit, ok := e.(*ast.FuncLit); ok {
		op.N = l.closure(lit)
		return l.emitAt(&ast.FuncType{Func: lit.Pos(), Params: lit.Type.Params}, op)
	}
	obj, sel := l.functionNamed(e)
	if obj == nil {
		return l.unknown()
	}
	c := l.calleeOf(obj)
	if sel == nil && !c.outOfSight {
		op.Sym = c.symbol
	} else if c.row != nil && c.row.Results[0] != nil && sig.Results().Len() == 1 && l.classOf(sig.Results().At(0).Type()) == summary.Untracked {
		return l.evaluate(c.row.Results[0], summary.Text, nil) // it is itself an option
	} else {
		op.N = l.forwarder(e, c, sig, sel)
	}
	r := l.emitAt(e, op)
	l.obtain(e, r, sig, c.pkg)
	return r
}

// forwarder returns a closure that calls a method, or code that has no summary.
func (l *lowerer) forwarder(e ast.Expr, c *callee, sig *types.Signature, sel *types.Selection) int32 {
	var receiver operand
	if sel != nil && sel.Kind() == types.MethodVal {
		receiver = l.receiver(l.place(e.(*ast.SelectorExpr).X), e, sel)
		receiver.place, receiver.isPointee = place{value: l.pass(receiver), typ: receiver.typ}, false
	}
	return l.nested(summary.Synthetic, sig, func() {
		forwarded := call{at: e, signature: sig, callee: c, spread: true, operands: l.paramOperands(e, sig)}
		if forwarded.operands[0] = receiver; sel != nil && sel.Kind() == types.MethodExpr {
			forwarded.operands, forwarded.signature = forwarded.operands[1:], sel.Obj().(*types.Func).Signature()
			forwarded.operands[0] = l.receiver(forwarded.operands[0].place, e, sel)
		}
		l.forward(forwarded)
	})
}

func (l *lowerer) paramOperands(at ast.Node, sig *types.Signature) []operand {
	operands := make([]operand, 1)
	for i := range sig.Params().Len() {
		t := sig.Params().At(i).Type()
		operands = append(operands, operand{place: place{value: l.param(i+1, t), typ: t}, syntax: at, from: t})
	}
	return operands
}

func (l *lowerer) forward(c call) {
	for i, r := range l.perform(c) {
		if l.classOf(c.signature.Results().At(i).Type()) > summary.Number {
			l.emit(summary.Op{Code: summary.Return, N: int32(i), Args: []ref{l.orUnknown(r)}})
		}
	}
}

func (l *lowerer) functionNamed(e ast.Expr) (*types.Func, *types.Selection) {
	switch e := e.(type) {
	case *ast.Ident:
		obj, _ := l.Info.Uses[e].(*types.Func)
		return obj, nil
	case *ast.SelectorExpr:
		if obj, ok := l.Info.Uses[e.Sel].(*types.Func); ok {
			return obj, l.Info.Selections[e]
		}
	}
	return nil, nil
}

// convert returns r, of type from, as a value of type to.
func (l *lowerer) convert(at ast.Node, r ref, from, to types.Type) ref {
	switch {
	case from == nil || to == nil || from == to || isTypeParam(to) || !types.IsInterface(to):
	case isTypeParam(innermost(from)):
		r = l.boxTypeParam(r, innermost(from))
	case !types.IsInterface(from):
		r = l.box(at, r, from, to)
	}
	isFollowed := l.classOf(to) > summary.Number
	if to != nil && from != to && types.IsInterface(to) && (!isFollowed || l.classOf(to) == summary.Anything && isError(from)) {
		l.hand(at, r, summary.AnyMethod+",Error,Unwrap,Is,As,Value,Done", none) // L6
		if !isFollowed {
			return none
		}
	}
	if isFollowed {
		return l.orUnknown(r)
	}
	return r
}

// box puts a value of a concrete type in an interface. One that has no methods
// and no fields for a decoder needs no box.
func (l *lowerer) box(at ast.Node, r ref, from, to types.Type) ref {
	op := summary.Op{Code: summary.Box, Class: max(l.classOf(to), summary.Callable), Args: []ref{l.orUnknown(r)}}
	if l.classOf(from) == summary.Object && l.classOf(to) == summary.Anything && (isPointer(from) && !is[*types.Struct](deref(from)) || is[*types.Map](from)) {
		l.write(r, from, l.unknown(), extend) // whoever gets it may put structs in it
	}
	if isNilable(from) && l.hasKeys(innermost(from)) {
		op.Flags = summary.Writable
	}
	switch t := deref(from); {
	case l.hasSummarisedMethods(t):
		op.Sym = l.typeSymbol(t)
	case op.Flags != 0 || l.classOf(to) == summary.Anything && l.isDescribed(innermost(from)):
		op.Sym = l.typeSymbol(innermost(from))
	default:
		if op.Sym, op.Flags = l.wrappedType(at, t, to), summary.Opaque; op.Sym == "" {
			return r
		}
	}
	r = l.emitAt(at, op)
	if named, ok := deref(from).(*types.Named); ok && l.methodsOf(to) != "" {
		l.obtain(at, r, to, named.Obj().Pkg())
	}
	if fields, ok := coreOf(deref(from)).(*types.Struct); ok && !op.Has(summary.Opaque) {
		// What it embeds from out of sight answers for itself.
		for field := range fields.Fields() {
			if inner := deref(field.Type()); field.Embedded() && !types.IsInterface(inner) && !l.hasSummarisedMethods(inner) {
				if wrapped := l.wrappedType(at, inner, to); wrapped != "" {
					contents := l.field(place{value: op.Args[0]}, deref(from), field).value
					r = l.union(r, l.emitAt(at, summary.Op{Code: summary.Box, Class: op.Class, Flags: summary.Opaque, Sym: wrapped, Args: []ref{l.orUnknown(contents)}}))
				}
			}
		}
	}
	return r
}

// assert returns what an interface value holds, if that is a t.
func (l *lowerer) assert(r ref, t types.Type) ref {
	class := l.classOf(t)
	if class <= summary.Number || r == none {
		return l.opaque(t)
	} else if types.IsInterface(t) && !isTypeParam(t) {
		return r
	}
	op := summary.Op{Code: summary.Assert, Class: class, Args: []ref{r}}
	if l.hasSummarisedMethods(deref(t)) {
		op.Sym = l.typeSymbol(deref(t))
	} else if inner := innermost(t); is[*types.Struct](inner) && !l.isAddress(inner) || l.hasSummarisedMethods(inner) {
		op.Sym = l.typeSymbol(inner)
	}
	return l.emit(op)
}
