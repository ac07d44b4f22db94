package lower

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/zerotelemetry/zerotelemetry/internal/static/destination"
	"github.com/zerotelemetry/zerotelemetry/internal/static/summary"
)

// An operand is one argument of a call, as it was written.
type operand struct {
	place
	syntax ast.Node
	from   types.Type
	// The place is what the argument points to. Its address is taken only if
	// the callee is not known to set it there and then.
	isPointee bool
}

func (l *lowerer) operand(e ast.Expr) operand {
	o := operand{syntax: e, from: l.Info.TypeOf(e)}
	if pointee, ok := isAddressOf(e); ok {
		o.place, o.isPointee = l.place(pointee), true
	} else {
		o.place = l.place(e)
	}
	return o
}

// pass returns an operand's value for a callee that may keep it.
func (l *lowerer) pass(o operand) ref {
	if o.isPointee {
		return l.addressOf(o.place, o.syntax)
	}
	return l.read(o.place)
}

// A call is one call, however it was written.
type call struct {
	at        ast.Node
	signature *types.Signature
	operands  []operand // the receiver first
	spread    bool      // a variadic function is given a list

	// One of these says what is called.
	callee  *callee
	closure int32
	target  ref // a function value
}

// call lowers a call, and returns each of its results.
func (l *lowerer) call(e *ast.CallExpr) []ref {
	tv := l.Info.Types[e.Fun]
	switch {
	case tv.IsType() && len(e.Args) == 1:
		return []ref{l.conversion(e, tv.Type)}
	case tv.IsBuiltin():
		return []ref{l.builtin(e)}
	}
	outer, end := len(l.pendingOperands), len(l.pendingOperands)+len(e.Args)+1
	l.pendingOperands = slices.Grow(l.pendingOperands, len(e.Args)+1)[:end]
	defer func() { l.pendingOperands = slices.Delete(l.pendingOperands, outer, end) }() // which lets go of their syntax
	c := call{at: e, signature: signatureOf(tv.Type), spread: e.Ellipsis.IsValid(), operands: append(l.pendingOperands[outer:outer:end], operand{})}
	l.resolve(&c, l.withoutTypeArguments(e.Fun))
	for _, arg := range e.Args {
		if tuple, ok := l.Info.TypeOf(arg).(*types.Tuple); ok && tuple.Len() > 1 {
			for _, p := range l.tuple(arg, tuple.Len()) {
				c.operands = append(c.operands, operand{place: p, syntax: arg, from: p.typ})
			}
		} else {
			c.operands = append(c.operands, l.operand(arg))
		}
	}
	if c.signature != nil {
		return l.perform(c)
	} else if c.callee != nil && c.callee.row != nil { // a function of C that cgo has not yet declared
		var args []ref
		for _, o := range c.operands {
			args = append(args, o.value)
		}
		l.effects(e, c.callee, args)
	}
	return nil
}

// resolve notes in c what fun is, and its receiver.
func (l *lowerer) resolve(c *call, fun ast.Expr) {
	obj, sel := l.functionNamed(fun)
	selector, _ := fun.(*ast.SelectorExpr)
	if lit, ok := fun.(*ast.FuncLit); ok {
		c.closure = l.closure(lit)
	} else if selector != nil && l.isPackageC(selector.X) {
		c.callee = l.calleeInC(selector.Sel.Name)
	} else if obj == nil || sel != nil && sel.Kind() == types.MethodExpr {
		c.target = l.orUnknown(l.expr(fun))
	} else if c.callee = l.calleeOf(obj); sel != nil {
		c.operands[0] = l.receiver(l.place(selector.X), selector, sel)
	}
}

// receiver returns the receiver of a method, through any embedded fields.
func (l *lowerer) receiver(base place, at ast.Node, sel *types.Selection) operand {
	if base.typ == nil {
		base.typ = sel.Recv()
	}
	p := l.selectFields(base, sel.Recv(), sel.Index()[:len(sel.Index())-1])
	declared := sel.Obj().(*types.Func).Signature().Recv().Type()
	if isTypeParam(deref(p.typ)) {
		p = place{value: l.boxTypeParam(p.value, deref(p.typ)), typ: p.typ}
	}
	return operand{place: p, syntax: at, from: p.typ, isPointee: isPointer(declared) && !isPointer(p.typ)}
}

func (l *lowerer) isPackageC(e ast.Expr) bool {
	ident, ok := e.(*ast.Ident)
	if !ok || ident.Name != "C" {
		return false
	}
	name, ok := l.Info.Uses[ident].(*types.PkgName)
	return l.Info.Uses[ident] == nil || ok && name.Imported().Path() == "C"
}

func (l *lowerer) perform(c call) []ref {
	if c.callee != nil && c.callee.outOfSight {
		return l.performOutOfSight(c)
	}
	op := summary.Op{Code: summary.Call, N: c.closure}
	op.Args = l.arguments(c, func(_ int, o operand, to types.Type) ref {
		if l.lendsWriter(o.from, to) {
			l.lendAsWriter(o)
		}
		if l.classOf(to) == summary.Number && !l.tracksNumbers && !isSystemConstant(o.syntax) {
			return none
		}
		return l.convert(o.syntax, l.pass(o), o.from, to)
	})
	switch {
	case c.target != none:
		op.Code, op.Args[0], op.N = summary.Invoke, c.target, int32(shapeOf(c.signature))
	case c.callee != nil && c.callee.abstract != "":
		op.Code, op.Args[0], op.N = summary.Invoke, l.orUnknown(op.Args[0]), int32(shapeOf(c.signature))
		op.Sym = summary.Symbol(c.callee.abstract)
	case c.callee != nil:
		op.Sym = c.callee.symbol
	}
	called := l.emitAt(c.at, op)
	results := make([]ref, c.signature.Results().Len())
	for i := range results {
		t := c.signature.Results().At(i).Type()
		if class := l.classOf(t); class <= summary.Number {
			results[i] = l.opaque(t)
		} else if results[i] = l.emit(summary.Op{Code: summary.Result, Class: class, N: int32(i), Args: []ref{called}}); op.Code == summary.Call && c.callee != nil {
			l.obtain(c.at, results[i], t, c.callee.pkg)
		}
	}
	return results
}

func isSystemConstant(n ast.Node) bool {
	e, ok := n.(ast.Expr)
	return ok && systemConstant(e) != ""
}

// arguments returns a value for each parameter, with the variadic operands as
// one list. lower is given each operand, its parameter's index and its type.
func (l *lowerer) arguments(c call, lower func(index int, o operand, to types.Type) ref) []ref {
	params := c.signature.Params()
	args := make([]ref, params.Len()+1)
	if receiver := c.operands[0]; receiver.from != nil {
		args[0] = lower(0, receiver, receiver.from)
	}
	var packed []ref
	packs := c.signature.Variadic() && !c.spread
	for i, o := range c.operands[1:] {
		index := min(i+1, params.Len())
		if index == 0 {
			break
		}
		to := params.At(index - 1).Type()
		if !packs || index < params.Len() {
			args[index] = lower(index, o, to)
		} else if r := lower(index, o, elementOf(to)); l.classOf(to) > summary.Number {
			packed = append(packed, l.placed(l.orUnknown(r), destination.PlaceOfIndex(int64(len(packed))), l.isList(elementOf(to))))
		}
	}
	if packs && len(packed) == 0 {
		args[params.Len()] = l.hole(destination.Nil)
	} else if packs {
		args[params.Len()] = l.emit(summary.Op{Code: summary.Union, Class: l.classOf(params.At(params.Len() - 1).Type()), Flags: summary.Fresh, Args: packed})
	}
	return args
}

// obtain notes that r, of type t, comes from pkg. If that is another module's
// and nothing calls r, this is where it is reported.
func (l *lowerer) obtain(at ast.Node, r ref, t types.Type, pkg *types.Package) {
	if !l.Reported || l.classOf(t) != summary.Callable || pkg == l.Pkg || pkg == nil {
		return
	}
	if imported := l.Import(pkg.Path()); imported != nil && imported.Module != l.Module {
		l.emitAt(at, summary.Op{Code: summary.Hand, Flags: summary.Obtained, Sym: summary.Symbol(l.methodsOf(t)), Args: []ref{r}})
	}
}
