package egress

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/zerotelemetry/zerotelemetry/internal/static/destination"
	"github.com/zerotelemetry/zerotelemetry/internal/static/stubs"
)

// An argument is one operand of a call. The receiver is the first.
type argument struct {
	place
	syntax ast.Expr
	from   types.Type
	to     types.Type // as the callee declares it
}

// call lowers a call, and returns a node for each result.
func (l *lowerer) call(call *ast.CallExpr) []*node {
	tv := l.Info.Types[call.Fun]
	switch {
	case tv.IsType() && len(call.Args) == 1:
		return []*node{l.conversion(call, tv.Type)}
	case tv.IsBuiltin():
		return []*node{l.builtin(call)}
	}
	s := l.newSite(call)
	receiver, obj := l.resolve(call, s)
	sig := signatureOf(tv.Type)
	if sig == nil { // a function of C that cgo has not yet declared
		s.args = []*node{nil}
		for _, e := range call.Args {
			s.args = append(s.args, l.expr(e))
		}
		l.addSite(s)
		return nil
	}
	declared := sig
	if obj != nil {
		declared = obj.Origin().Signature()
	}
	if s.callee == nil {
		s.shape = shapeOf(s.methods, sig)
	}
	args := l.arguments(call, s, receiver, sig, declared)
	for i, arg := range args {
		if arg.syntax != nil {
			l.pass(s, i, arg, obj)
		}
	}
	if c := s.callee; c == nil || c.own != nil || c.summary != nil || len(s.passed) > 0 || c.row != nil && len(c.row.Sends) > 0 {
		l.addSite(s)
	}
	if s.callee != nil && s.callee.own != nil {
		s.callee.own.callers = append(s.callee.own.callers, s)
	}
	results := l.results(call, s, sig, declared)
	if s.callee != nil && s.callee.row != nil {
		l.noteListening(s, results)
	}
	return results
}

// noteListening drops the lookup of an address that is then listened on, as
// net.Listen makes the same one.
func (l *lowerer) noteListening(s *site, results []*node) {
	row := s.callee.row
	if len(row.Sends) == 1 && len(results) > 0 && results[0] != nil && (row.Sends[0].Kind == stubs.Resolve || row.Sends[0].Kind == stubs.ResolveAddress) {
		l.lookups[results[0]] = s
	}
	for _, i := range row.Listens {
		if lookup := l.lookups[s.args[i]]; lookup != nil {
			lookup.in.sites = slices.DeleteFunc(lookup.in.sites, func(other *site) bool { return other == lookup })
		}
	}
}

// signatureOf also sees through a type parameter to its one function type.
func signatureOf(t types.Type) *types.Signature {
	if t == nil {
		return nil
	}
	switch t := t.Underlying().(type) {
	case *types.Signature:
		return t
	case *types.Interface:
		for embedded := range t.EmbeddedTypes() {
			if terms, ok := embedded.(*types.Union); ok {
				embedded = terms.Term(0).Type()
			}
			if sig := signatureOf(embedded); sig != nil {
				return sig
			}
		}
	}
	return nil
}

// resolve notes in s what is called.
func (l *lowerer) resolve(call *ast.CallExpr, s *site) (receiver argument, obj *types.Func) {
	fun := l.withoutTypeArguments(call.Fun)
	obj, sel := l.functionNamed(fun)
	selector, _ := fun.(*ast.SelectorExpr)
	if lit, ok := fun.(*ast.FuncLit); ok {
		s.callee = l.calleeNamed(l.closure(lit).key)
	} else if selector != nil && l.isPackageC(selector.X) {
		s.callee = l.calleeNamed("C " + selector.Sel.Name)
	} else if obj == nil || sel != nil && sel.Kind() == types.MethodExpr {
		s.on, s.name = l.calledExpr(fun, s), " "+types.ExprString(fun)
		return argument{}, nil
	} else {
		s.callee = l.calleeOf(obj)
	}
	if sel == nil {
		return argument{}, obj
	}
	p := l.receiver(selector, sel)
	if isAbstract(obj) && s.callee.row == nil {
		s.callee, s.on, s.methods, s.name = nil, p.value, obj.Name(), s.callee.key
	}
	return argument{p, selector.X, p.typ, obj.Signature().Recv().Type()}, obj
}

func (l *lowerer) isPackageC(e ast.Expr) bool {
	ident, ok := e.(*ast.Ident)
	if !ok || ident.Name != "C" {
		return false
	}
	name, ok := l.Info.Uses[ident].(*types.PkgName)
	return l.Info.Uses[ident] == nil || ok && name.Imported().Path() == "C"
}

// calledExpr lowers a function value that s calls, which is no leak of it.
func (l *lowerer) calledExpr(e ast.Expr, s *site) *node {
	if v := l.localOf(e); v != nil {
		v.calls = append(v.calls, s)
		return l.valueOf(v)
	}
	return l.expr(e)
}

// arguments lowers the operands into s.args, with variadic ones as one list,
// and returns them one by one.
func (l *lowerer) arguments(call *ast.CallExpr, s *site, receiver argument, sig, declared *types.Signature) []argument {
	args := append(make([]argument, 0, len(call.Args)+1), receiver)
	// Most calls are of functions that do nothing with their strings.
	ignoresText := s.callee != nil && s.callee.own == nil && s.callee.summary == nil && s.callee.row == nil
	for _, e := range call.Args {
		t := l.Info.TypeOf(e)
		if tuple, ok := t.(*types.Tuple); ok && tuple.Len() > 1 {
			nodes, from := l.tuple(e, tuple.Len())
			for i, n := range nodes {
				args = append(args, argument{place: place{value: n}, syntax: e, from: from[i]})
			}
		} else if _, isLiteral := e.(*ast.BasicLit); isLiteral && ignoresText {
			args = append(args, argument{})
		} else {
			args = append(args, argument{place: l.place(e), syntax: e, from: t})
		}
	}

	count := sig.Params().Len()
	packs := sig.Variadic() && !call.Ellipsis.IsValid()
	s.args = make([]*node, count+1)
	s.args[0] = receiver.value
	if packs {
		s.args[count] = &node{}
	}
	for i := 1; i < len(args); i++ {
		arg, index := &args[i], min(i, count)
		if arg.syntax == nil || index == 0 {
			continue
		}
		arg.to = sig.Params().At(index - 1).Type()
		generic := declared.Params().At(index - 1).Type()
		isPacked := packs && index == count
		if isPacked {
			arg.to, generic = elementOf(arg.to), elementOf(generic)
		}
		if isTypeParam(generic) && !types.IsInterface(arg.to) {
			arg.to = generic
		}
		if ignoresText && l.classOf(arg.to) != code && !is[*types.Signature](arg.from) {
			continue
		}
		n := l.convert(arg.syntax, arg.value, arg.from, arg.to)
		if l.classOf(arg.to) == code || isTypeParam(arg.to) {
			l.passCode(s, index, n, arg.to)
		}
		if isPacked {
			s.args[count].add(l.placed(n, destination.PlaceOfIndex(int64(i-count)), l.isList(arg.to)))
		} else {
			s.args[index] = n
		}
	}
	l.keepArguments(call, s, sig)
	return args
}

// passCode notes a function or object that the callee may call out of sight.
func (l *lowerer) passCode(s *site, index int, n *node, t types.Type) {
	c := s.callee
	switch {
	case n == nil || n.final:
	case c == nil || c.summary != nil && c.summary.keeps(index) || c.row != nil && c.row.Passed == stubs.Registered:
		s.passed = append(s.passed, passedCode{n, l.methodsOf(t), true})
	case c.opaque && (c.row == nil || c.row.Passed == stubs.Called):
		s.passed = append(s.passed, passedCode{n, l.methodsOf(t), false})
	}
}

// keepArguments notes the arguments that another package stores.
func (l *lowerer) keepArguments(call *ast.CallExpr, s *site, sig *types.Signature) {
	if s.callee == nil || s.callee.summary == nil {
		return
	}
	for i, n := range s.args {
		if n != nil && s.callee.summary.keeps(i) {
			class := text
			if i > 0 {
				class = l.classOf(sig.Params().At(i - 1).Type())
			}
			kept := l.slotNamed(paramSlotKey(s.callee.key, i), class, true)
			kept.writes = append(kept.writes, write{l.fn, s.pos, call.End(), n})
		}
	}
}

func (l *lowerer) results(call *ast.CallExpr, s *site, sig, declared *types.Signature) []*node {
	var nodes []*node
	for i := range sig.Results().Len() {
		var n *node
		t := sig.Results().At(i).Type()
		switch class := l.classOf(t); {
		case class == number && (s.callee == nil || s.callee.row == nil || s.callee.row.Results[i] == nil):
			n = numberNode
		case class == text && l.isFluent(s, declared, t):
			n = s.args[0]
		case class != untracked:
			n = l.result(s, i)
			if c := s.callee; c != nil && c.summary != nil && c.module != l.Module {
				l.obtain(call, n, t)
			}
		case s.callee != nil && !s.callee.opaque && makesItsOwn(declared, i):
			l.fill(t, call, func() string { return "what " + shortName(s.callee.key) + " decodes" })
		}
		nodes = append(nodes, n)
	}
	return nodes
}

// isFluent reports whether a modelled method hands its receiver's address on.
func (l *lowerer) isFluent(s *site, declared *types.Signature, result types.Type) bool {
	recv := declared.Recv()
	return recv != nil && s.args[0] != nil && s.callee != nil && s.callee.row == nil && l.table(recv.Pkg()).Modelled &&
		l.isAddress(recv.Type()) && l.isAddress(result) && deref(result).(*types.Named).Obj().Pkg() == recv.Pkg()
}

// makesItsOwn reports whether a generic function returns a T without being
// given one, which it can only do by decoding.
func makesItsOwn(sig *types.Signature, result int) bool {
	if sig.TypeParams().Len() == 0 || !mentionsTypeParam(sig.Results().At(result).Type()) {
		return false
	}
	for param := range sig.Params().Variables() {
		if _, isBasic := param.Type().Underlying().(*types.Basic); !isBasic && !types.IsInterface(param.Type()) && !is[*types.Basic](elementOf(param.Type())) || mentionsTypeParam(param.Type()) {
			return false
		}
	}
	return true
}
