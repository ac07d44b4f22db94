package egress

import (
	"go/ast"
	"go/token"
	"go/types"
)

func (l *lowerer) valueSpec(spec *ast.ValueSpec) {
	names := make([]ast.Expr, len(spec.Names))
	for i, name := range spec.Names {
		names[i] = name
		if len(spec.Values) == 0 {
			l.assign(name, zeroNode, nil)
		}
	}
	if len(spec.Values) > 0 {
		l.assignAll(names, spec.Values)
	}
}

func (l *lowerer) assignment(s *ast.AssignStmt) {
	if s.Tok == token.ASSIGN || s.Tok == token.DEFINE {
		l.assignAll(s.Lhs, s.Rhs)
		return
	}
	p, operand := l.place(s.Lhs[0]), l.expr(s.Rhs[0])
	switch l.classOf(l.Info.TypeOf(s.Lhs[0])) {
	case number:
		l.store(p, s, numberNode, replace)
	case text, anything:
		l.store(p, s, l.concat([]*node{p.value, operand}), replace)
	}
}

func (l *lowerer) assignAll(targets, values []ast.Expr) {
	if len(targets) != len(values) {
		nodes, from := l.tuple(values[0], len(targets))
		for i, target := range targets {
			l.assign(target, nodes[i], from[i])
		}
		return
	}
	if len(targets) == 1 {
		l.assignOne(targets[0], values[0])
		return
	}
	nodes := make([]*node, len(values))
	for i, e := range values {
		nodes[i] = l.expr(e)
	}
	for i, target := range targets {
		l.assign(target, nodes[i], l.Info.TypeOf(values[i]))
	}
}

// assignOne also notes what a local variable names or points to.
func (l *lowerer) assignOne(target, source ast.Expr) {
	t := l.Info.TypeOf(source)
	ident, isName := target.(*ast.Ident)
	switch {
	case isName && ident.Name == "_":
		l.discard(source)
	case isName && l.isLocalName(ident) && is[*types.Signature](t) && is[*types.Signature](l.Info.TypeOf(target)):
		n, fn := l.functionValue(source)
		if l.assign(target, n, t); fn != nil && l.localOf(target) != nil {
			l.localOf(target).functions = append(l.localOf(target).functions, fn)
		}
	case isName && l.isLocalName(ident) && l.isReference(t):
		from := l.place(source)
		l.lendAsWriter(from, source, t, l.Info.TypeOf(target))
		if l.assign(target, from.value, t); l.localOf(target) != nil && from.local != l.localOf(target) {
			l.localOf(target).aliases = append(l.localOf(target).aliases, from)
		}
	default:
		l.noteAlias(source, l.assign(target, l.expr(source), t))
	}
}

func (l *lowerer) isReference(t types.Type) bool {
	return l.isMutable(t) || isPointer(t) && l.classOf(t) == text
}

// noteAlias lets changes pass between a local pointer and the place that holds it.
func (l *lowerer) noteAlias(source ast.Expr, holder place) {
	if unary, ok := source.(*ast.UnaryExpr); ok && unary.Op == token.AND {
		source = unary.X
	} else if !isIdent(source) || !l.isReference(holder.typ) {
		return
	}
	if v := l.localOf(source); v != nil && v.cell == nil && (holder.slot != nil || holder.whole != nil) {
		v.aliases = append(v.aliases, holder)
		if holder.slot != nil && l.isAddress(holder.typ) {
			l.rebind(v, union(l.valueOf(v), l.written(&holder.slot.changes)))
		}
	}
}

func (l *lowerer) isLocalName(ident *ast.Ident) bool {
	obj := l.Info.ObjectOf(ident)
	return obj != nil && obj.Pkg() != nil && obj.Parent() != obj.Pkg().Scope()
}

// assign stores n, of type from, in target. A nil type needs no conversion.
func (l *lowerer) assign(target ast.Expr, n *node, from types.Type) place {
	var p place
	ident, isName := target.(*ast.Ident)
	switch {
	case isName && ident.Name == "_":
		return p
	case isName && l.isLocalName(ident):
		if p.local = l.localOf(ident); p.local == nil {
			p.local = l.declareLocal(l.Info.Defs[ident])
		}
		if p.local == nil {
			return p
		}
		p.typ = p.local.typ
	default:
		p = l.place(target)
	}
	if p.typ == nil {
		p.typ = l.Info.TypeOf(target)
	}
	if from != nil {
		n = l.convert(target, n, from, p.typ)
	} else if n == nil && l.classOf(p.typ) > number {
		n = l.opaque(target)
	}
	l.store(p, target, n, replace)
	return p
}

// tuple lowers an expression of several values, and returns their types too.
func (l *lowerer) tuple(e ast.Expr, count int) ([]*node, []types.Type) {
	nodes, from := make([]*node, count), make([]types.Type, count)
	if results, ok := l.Info.TypeOf(e).(*types.Tuple); ok {
		for i := range min(count, results.Len()) {
			from[i] = results.At(i).Type()
		}
	} else {
		from[0] = l.Info.TypeOf(e)
	}
	if call, ok := ast.Unparen(e).(*ast.CallExpr); ok {
		copy(nodes, l.call(call))
	} else {
		nodes[0] = l.expr(e)
	}
	return nodes, from
}
