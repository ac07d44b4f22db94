package lower

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/zerotelemetry/zerotelemetry/internal/static/destination"
	"github.com/zerotelemetry/zerotelemetry/internal/static/summary"
)

func (l *lowerer) valueSpec(spec *ast.ValueSpec) {
	names := make([]ast.Expr, len(spec.Names))
	for i, name := range spec.Names {
		names[i] = name
		obj := l.Info.Defs[name]
		if obj == nil {
			continue
		}
		if linked, ok := l.Linked[l.Pkg.Path()+"."+name.Name]; ok && !l.isLocalName(name) && l.classOf(obj.Type()) == summary.Text &&
			(len(spec.Values) == 0 || len(spec.Values) == len(names) && l.Info.Types[spec.Values[i]].Value != nil) {
			l.assign(name, l.text(linked), nil)
			l.ops[len(l.ops)-1].Flags |= summary.Linked
			names[i] = ast.NewIdent("_")
		} else if len(spec.Values) == 0 && l.tracks(l.classOf(obj.Type())) {
			l.assign(name, l.zero(obj.Type()), nil)
		}
	}
	if len(spec.Values) > 0 {
		l.assignAll(names, spec.Values)
	}
}

// zero returns the zero value of a type.
func (l *lowerer) zero(t types.Type) ref {
	switch class := l.classOf(t); {
	case class == summary.Untracked:
		return none
	case class == summary.Number:
		return l.text("0")
	case isTypeParam(t):
		return l.text("")
	case isNilable(t):
		return l.hole(destination.Nil)
	case class == summary.Text:
		return l.text("")
	case class == summary.Object && is[*types.Struct](t):
		return l.alloc(t)
	default:
		return l.cell(class, summary.Fresh|summary.Writable, l.text(""))
	}
}

func (l *lowerer) alloc(t types.Type) ref {
	return l.emit(summary.Op{Code: summary.Alloc, Class: summary.Object, Sym: l.typeSymbol(t)})
}

func (l *lowerer) assignment(s *ast.AssignStmt) {
	if s.Tok == token.ASSIGN || s.Tok == token.DEFINE {
		l.assignAll(s.Lhs, s.Rhs)
		return
	}
	p, operand := l.place(s.Lhs[0]), l.expr(s.Rhs[0])
	switch l.classOf(l.Info.TypeOf(s.Lhs[0])) {
	case summary.Number:
		l.store(p, s, l.hole(destination.Number), replace)
	case summary.Text, summary.Anything:
		l.store(p, s, l.apply("concat", summary.Text, p.value, operand), replace)
	}
}

func (l *lowerer) assignAll(targets, values []ast.Expr) {
	var sources []place
	if len(targets) != len(values) {
		sources = l.tuple(values[0], len(targets))
	} else {
		for i, e := range values {
			to := l.Info.TypeOf(targets[i])
			if name, ok := targets[i].(*ast.Ident); ok && name.Name == "_" {
				to = nil // it only asserts that a type has some methods
			}
			sources = append(sources, place{value: l.exprAs(e, to), typ: to})
		}
	}
	for i, target := range targets {
		l.assign(target, sources[i].value, sources[i].typ)
	}
}

func (l *lowerer) isLocalName(ident *ast.Ident) bool {
	obj := l.Info.ObjectOf(ident)
	return obj != nil && obj.Pkg() != nil && obj.Parent() != obj.Pkg().Scope()
}

// assign stores r, of type from, in target. A nil type needs no conversion.
func (l *lowerer) assign(target ast.Expr, r ref, from types.Type) {
	var p place
	switch ident, isName := target.(*ast.Ident); {
	case isName && ident.Name == "_":
		return
	case isName && l.isLocalName(ident):
		if p.local = l.localOf(ident); p.local == nil {
			p.local = l.declareLocal(l.Info.Defs[ident])
		}
		p.typ = l.Info.ObjectOf(ident).Type()
	default:
		if p = l.place(target); p.typ == nil {
			p.typ = l.Info.TypeOf(target)
		}
	}
	l.store(p, target, l.convert(target, r, from, p.typ), replace)
}

// tuple lowers an expression of several values, and returns their types too.
func (l *lowerer) tuple(e ast.Expr, count int) []place {
	values := make([]place, count)
	if results, ok := l.Info.TypeOf(e).(*types.Tuple); ok {
		for i := range min(count, results.Len()) {
			values[i].typ = results.At(i).Type()
		}
	} else {
		values[0].typ = l.Info.TypeOf(e)
	}
	call, isCall := ast.Unparen(e).(*ast.CallExpr)
	if !isCall {
		if values[0].value = l.expr(e); l.ops[values[0].value].Code == summary.Assert {
			l.ops[values[0].value].Flags |= summary.Nilable
		}
		return values
	}
	for i, r := range l.call(call) {
		if i < count {
			values[i].value = r
		}
	}
	return values
}
