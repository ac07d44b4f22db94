package egress

import (
	"go/ast"
	"go/types"

	"github.com/zerotelemetry/zerotelemetry/internal/static/destination"
)

// functionValue lowers an expression of function type. If it names a function
// of this package, the caller must say how that is used.
func (l *lowerer) functionValue(e ast.Expr) (*node, *function) {
	e = l.withoutTypeArguments(e)
	sig, _ := l.Info.TypeOf(e).Underlying().(*types.Signature)
	if lit, ok := e.(*ast.FuncLit); ok {
		fn := l.closure(lit)
		return l.codeNode("", l.calleeNamed(fn.key), fn.signature), fn
	}
	obj, sel := l.functionNamed(e)
	if obj == nil {
		if l.isPlace(e) {
			return l.place(e).value, nil
		} else if _, isSelector := e.(*ast.SelectorExpr); isSelector || isIdent(e) {
			return l.opaque(e), nil
		}
		return l.expr(e), nil
	}
	c, method := l.calleeOf(obj), ""
	var receiver *node
	if sel != nil && sel.Kind() == types.MethodExpr {
		method = receiverFirst
	} else if sel != nil {
		receiver = l.receiver(e.(*ast.SelectorExpr), sel).value
	}
	if isAbstract(obj) && c.row == nil {
		return l.boundMethod(receiver, obj.Name()), nil
	}
	if c.row != nil && c.row.Results[0] != nil && sig.Results().Len() == 1 && l.classOf(sig.Results().At(0).Type()) == untracked {
		return l.evaluated(c.row.Results[0], &site{in: l.fn}), nil // it is itself an option
	}
	n := l.codeNode(method, c, sig)
	if c.own == nil && c.module != l.Module {
		l.obtain(e, n, sig)
	} else if c.own != nil && method == receiverFirst {
		c.own.isValue = true
	}
	return n, c.own
}

// boundMethod returns the method value of an interface as plain functions.
func (a *Analysis) boundMethod(receiver *node, name string) *node {
	if receiver == nil {
		return unknown(func() string { return "the method " + name })
	}
	return a.mapped(receiver, func(v value) value {
		bound := v.Filter(func(t destination.Term) bool { return t.Text.Leading() != destination.Code })
		for _, t := range v {
			if ref, ok := a.codeOf(t.Text); ok && ref.answers(name) {
				bound = bound.Union(codeValue("", ref.callee))
			}
		}
		return bound
	})
}

// withoutTypeArguments strips F[T]. F may make a T of its own and call it.
func (l *lowerer) withoutTypeArguments(e ast.Expr) ast.Expr {
	var generic ast.Expr
	var arguments []ast.Expr
	switch index := ast.Unparen(e).(type) {
	case *ast.IndexExpr:
		generic, arguments = index.X, []ast.Expr{index.Index}
	case *ast.IndexListExpr:
		generic, arguments = index.X, index.Indices
	}
	obj, _ := l.functionNamed(ast.Unparen(generic))
	if obj == nil {
		return ast.Unparen(e)
	}
	params := obj.Signature().TypeParams()
	for i, argument := range arguments[:min(len(arguments), params.Len())] {
		if constraint := params.At(i).Constraint(); l.classOf(constraint) == code {
			l.handOver(e, l.convert(e, nil, l.Info.TypeOf(argument), constraint), constraint)
		}
	}
	return ast.Unparen(generic)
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

func isAbstract(method *types.Func) bool {
	recv := method.Signature().Recv()
	return recv != nil && types.IsInterface(recv.Type())
}

// receiver returns the receiver of a method, through any embedded fields.
func (l *lowerer) receiver(e *ast.SelectorExpr, sel *types.Selection) place {
	p, t := l.selectFields(l.place(e.X), sel.Recv(), sel.Index()[:len(sel.Index())-1])
	if p.typ == nil {
		p.typ = t
	}
	return p
}

// codeNode names c if a call of it can matter. Leaving out the rest keeps the
// values of widely used interfaces small.
func (a *Analysis) codeNode(method string, c *callee, sig *types.Signature) *node {
	return computed(func(self *node) value {
		returnsText, returnsAddress := false, false
		for result := range sig.Results().Variables() {
			returnsText = returnsText || a.classOf(result.Type()) == text
			returnsAddress = returnsAddress || a.isAddress(result.Type())
		}
		isPlain := method == "" || method == receiverFirst
		switch {
		case shapeOf(method, sig) != plainShape, returnsAddress, isPlain && a.isIterator(sig),
			returnsText && (isPlain || containsAny(method, addressWords)), a.matters(c, self):
			return codeValue(method, c)
		case isPlain:
			return inertNode.value
		case returnsText:
			return destination.OfHole(destination.Inert, method)
		}
		return nil
	})
}

func (a *Analysis) isIterator(sig *types.Signature) bool {
	if sig.Params().Len() != 1 || sig.Results().Len() != 0 {
		return false
	}
	yield, ok := sig.Params().At(0).Type().Underlying().(*types.Signature)
	if !ok || yield.Results().Len() != 1 {
		return false
	}
	for param := range yield.Params().Variables() {
		if a.classOf(param.Type()) > number {
			return true
		}
	}
	return false
}

// matters reports whether c sends, redirects a request, or returns a function
// that does.
func (a *Analysis) matters(c *callee, reader *node) bool {
	if c.row != nil {
		return len(c.row.Sends) > 0
	}
	for _, s := range a.sendsOf(c, reader) {
		if depth, _, isParam := s.awaitsParam(); s.kind != invoke || !isParam || depth != c.depth() {
			return true
		}
	}
	if c.summary != nil {
		return c.summary.kept != 0 || len(c.summary.mutations) > 0 || c.summary.returnsCode()
	}
	if c.own == nil {
		return false
	}
	for i, result := range c.own.results {
		if a.classOf(c.own.signature.Results().At(i).Type()) == code && a.read(result, reader).Has(destination.Code) {
			return true
		}
	}
	return len(a.read(c.own.mutations[1], reader)) > 0
}

// convert returns n, of type from, as a value of type to.
func (l *lowerer) convert(at ast.Node, n *node, from, to types.Type) *node {
	class := l.classOf(to)
	switch {
	case from == nil || from == to || n == zeroNode && l.classOf(from) == untracked:
	case class < code || !types.IsInterface(to) || types.IsInterface(from):
	case class == anything && is[*types.Signature](from) && !isTypeParam(to):
		l.handOver(at, n, from) // to reflection, as likely as not
	case n != nil && (l.isAddress(from) || l.classOf(from) <= text) && l.methodsOf(to) == "":
	case l.classOf(from) == untracked:
		return union(l.box(from, to), inertNode)
	default:
		return union(n, l.box(from, to))
	}
	if n == nil && class > number {
		return unknown(func() string { return "a computed value" })
	}
	return n
}

// Small types keep all their methods in an interface, for type assertions.
const maxExtraMethods = 12

// box returns the methods of a concrete type that is put in an interface.
func (l *lowerer) box(concrete, to types.Type) *node {
	if _, named := deref(concrete).(*types.Named); !named && !is[*types.Struct](deref(concrete)) {
		return nil
	}
	key := [2]types.Type{deref(concrete), to}
	if n := l.boxes[key]; n != nil {
		return n
	}
	iface := to.Underlying().(*types.Interface)
	pointer := types.NewPointer(key[0])
	for method := range iface.Methods() {
		if obj, _, _ := types.LookupFieldOrMethod(pointer, false, method.Pkg(), method.Name()); obj != nil && obj.Pkg() == l.Pkg {
			if fn, ok := obj.(*types.Func); ok && l.calleeOf(fn).own != nil {
				l.calleeOf(fn).own.isValue = true
			}
		}
	}
	a := l.Analysis
	n := computed(func(self *node) value {
		if self.inputs == nil {
			self.inputs = append(a.methodNodes(pointer, iface), emptyNode)
		}
		return nil
	})
	l.boxes[key] = n
	return n
}

func (a *Analysis) methodNodes(concrete types.Type, iface *types.Interface) []*node {
	var nodes []*node
	required := map[string]bool{}
	for method := range iface.Methods() {
		required[method.Name()] = true
	}
	methods := types.NewMethodSet(concrete)
	for sel := range methods.Methods() {
		method := sel.Obj().(*types.Func)
		c := a.calleeOf(method)
		switch {
		case !required[method.Name()] && (methods.Len() > maxExtraMethods+len(required) || c.opaque):
		case isAbstract(method) && c.row == nil:
			// It is promoted from an embedded interface.
			embedded, _ := (&lowerer{Analysis: a}).selectFields(place{}, concrete, sel.Index()[:len(sel.Index())-1])
			name := method.Name()
			nodes = append(nodes, a.mapped(embedded.value, func(v value) value {
				return v.Filter(func(t destination.Term) bool {
					ref, isCode := a.codeOf(t.Text)
					return !isCode || ref.answers(name)
				})
			}))
		default:
			nodes = append(nodes, a.codeNode(method.Name(), c, method.Signature()))
		}
	}
	return nodes
}
