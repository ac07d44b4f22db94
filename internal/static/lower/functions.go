package lower

import (
	"go/ast"
	"go/types"
	"slices"
	"strconv"
	"strings"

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

// withoutTypeArguments strips F[T], and gives F its type arguments (L7).
func (l *lowerer) withoutTypeArguments(e ast.Expr) ast.Expr {
	e = ast.Unparen(e)
	generic := e
	switch index := e.(type) {
	case *ast.IndexExpr:
		generic = ast.Unparen(index.X)
	case *ast.IndexListExpr:
		generic = ast.Unparen(index.X)
	}
	obj, _ := l.functionNamed(generic)
	if obj == nil {
		return e
	}
	if obj.Origin().Signature().TypeParams() != nil {
		name, _ := generic.(*ast.Ident)
		if selector, ok := generic.(*ast.SelectorExpr); ok {
			name = selector.Sel
		}
		l.instantiate(name, obj, l.Info.Instances[name].TypeArgs)
	}
	return generic
}

func (l *lowerer) instantiate(name *ast.Ident, generic types.Object, arguments *types.TypeList) {
	for i := range arguments.Len() {
		t := arguments.At(i)
		var r ref
		if isTypeParam(deref(t)) {
			r = l.boxTypeParam(none, deref(t))
		} else if !types.IsInterface(t) && !l.isOutOfSight(generic.Pkg()) {
			r = l.box(name, none, types.NewPointer(deref(t)), anyType)
		}
		if l.classAt(r) >= summary.Callable && !l.isOutOfSight(generic.Pkg()) {
			l.emitAt(name, summary.Op{Code: summary.Store, Sym: typeParamSlot(generic.Pkg(), generic.Name(), i), Args: []ref{none, r}})
		}
	}
}

func typeParamSlot(pkg *types.Package, generic string, index int) summary.Symbol {
	return summary.Named(pkg.Path(), generic+"#"+strconv.Itoa(index+1))
}

// boxTypeParam returns r, whose type is a type parameter, as an interface value.
func (l *lowerer) boxTypeParam(r ref, t types.Type) ref {
	param := types.Unalias(t).(*types.TypeParam)
	slot := typeParamSlot(l.Pkg, l.declarerOf(param), param.Index())
	return l.union(r, l.emit(summary.Op{Code: summary.Load, Class: summary.Anything, Flags: summary.Keyed, Sym: slot}))
}

// declarerOf names the generic function or type that a type parameter belongs to.
func (l *lowerer) declarerOf(param *types.TypeParam) string {
	if generic, ok := l.declarers[param]; ok {
		return generic
	}
	generic, _, _ := strings.Cut(l.name, ".")
	return generic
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

// A wrapper gives a summary to a method that has a row, for calls through an interface.
type wrapper struct {
	name     string
	at       ast.Node
	receiver types.Type
	method   *types.Func
}

// wrappedType returns a type of this package that stands for one out of sight,
// if any method of the interface has a row.
func (l *lowerer) wrappedType(at ast.Node, t, to types.Type) summary.Symbol {
	named, ok := t.(*types.Named)
	iface, _ := to.Underlying().(*types.Interface)
	if !ok || l.isAddress(to) || len(l.table(named.Obj().Pkg()).Rows) == 0 {
		return ""
	}
	name := named.Obj().Pkg().Path() + "." + named.Obj().Name()
	var described *summary.Type
	wanted := iface.Methods()
	if iface.NumMethods() == 0 {
		wanted = named.Methods()
	}
	for required := range wanted {
		obj, _, _ := types.LookupFieldOrMethod(types.NewPointer(t), false, required.Pkg(), required.Name())
		method, ok := obj.(*types.Func)
		if !ok || l.calleeOf(method).row == nil || shapeOf(method.Signature()) != summary.Plain || iface.NumMethods() == 0 && (l.isAddress(t) || l.calleeOf(method).row.Sends == nil) {
			continue
		}
		described = l.ownType(name)
		if i, found := slices.BinarySearch(described.Methods, method.Name()); !found {
			described.Methods = slices.Insert(described.Methods, i, method.Name())
			l.wrappers = append(l.wrappers, wrapper{name + "." + method.Name(), at, types.NewPointer(t), method})
		}
	}
	if described == nil {
		return ""
	}
	return summary.Named(l.Pkg.Path(), name)
}

func (l *lowerer) wrap(w wrapper) {
	sig := w.method.Signature()
	l.declaration(w.name, w.name, summary.Synthetic, sig, func() {
		c := call{at: w.at, signature: sig, callee: l.calleeOf(w.method), spread: true, operands: l.paramOperands(w.at, sig)}
		c.operands[0] = operand{place: place{value: l.param(0, w.receiver), typ: w.receiver}, syntax: w.at, from: w.receiver}
		l.forward(c)
	})
}
