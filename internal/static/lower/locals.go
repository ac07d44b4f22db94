package lower

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/zerotelemetry/zerotelemetry/internal/static/summary"
)

// A local is a tracked variable of a function.
type local struct {
	variable *types.Var
	index    int
	scope    uint16
	typ      types.Type
	class    summary.Class

	captures []ref // its value in closures, which see later assignments too
	assigned ref   // what closures assign to it
	pointers ref   // the cells that taking its address made
	isShared bool  // something else may hold the cell that it holds
}

// An env holds the locals' values at one point of a function.
type env struct {
	values []ref
	dead   bool // the point cannot be reached
	pruned bool // but it can on another system
}

var deadEnv = env{dead: true}

func (e env) clone() env {
	e.values = slices.Clone(e.values)
	return e
}

func (e env) at(i int) ref {
	if i < len(e.values) {
		return e.values[i]
	}
	return none
}

// merge joins two paths, and may reuse either.
func (l *lowerer) merge(e, other env) env {
	if e.dead || len(other.values) > len(e.values) && !other.dead {
		e, other = other, e
	}
	if !other.dead {
		for i, r := range other.values {
			e.values[i] = l.union(e.values[i], r)
		}
	}
	return e
}

// reopen gives every local a union to which paths that loop back can add.
func (l *lowerer) reopen() env {
	for i, r := range l.env.values {
		if r != none {
			l.env.values[i] = l.openUnion(l.order[i].class, r)
		}
	}
	return l.env.clone()
}

func (l *lowerer) loopBack(head env) {
	for i, r := range head.values {
		if r != none && !l.env.dead {
			l.add(r, l.env.at(i))
			l.add(r, l.order[i].assigned)
		}
	}
}

// capture returns the env in which a closure starts.
func (l *lowerer) capture() env {
	inner := env{values: make([]ref, len(l.env.values))}
	for i, r := range l.env.values {
		if v := l.order[i]; r != none {
			inner.values[i] = l.openUnion(v.class, l.valueOf(v))
			l.ops[inner.values[i]].Scope = v.scope
			v.captures = append(v.captures, inner.values[i])
		}
	}
	return inner
}

// forget drops the locals of a block that has ended.
func (l *lowerer) forget(count int) { l.env.values = l.env.values[:min(count, len(l.env.values))] }

func (l *lowerer) declareLocal(obj types.Object) *local {
	variable, ok := obj.(*types.Var)
	if !ok || variable == nil {
		return nil
	}
	class := l.classOf(variable.Type())
	if !l.tracks(class) {
		return nil
	}
	v := &local{index: len(l.order), scope: l.scope, typ: variable.Type(), class: class, variable: variable}
	l.locals[variable], l.order = v, append(l.order, v)
	return v
}

func (p *packageLowerer) tracks(class summary.Class) bool {
	return class > summary.Number || class == summary.Number && p.tracksNumbers
}

func (l *lowerer) localOf(e ast.Expr) *local {
	if ident, ok := ast.Unparen(e).(*ast.Ident); ok {
		if variable, ok := l.Info.ObjectOf(ident).(*types.Var); ok {
			return l.locals[variable]
		}
	}
	return nil
}

func (l *lowerer) valueOf(v *local) ref { return l.orUnknown(l.union(l.env.at(v.index), v.assigned)) }

func (l *lowerer) bind(v *local, r ref) {
	for len(l.env.values) <= v.index {
		l.env.values = append(l.env.values, none)
	}
	l.env.values[v.index] = r
}

// rebind gives a variable a new value, which the closures around it see too.
func (l *lowerer) rebind(v *local, r ref) {
	if v == nil {
		return
	}
	r = l.orUnknown(r)
	l.bind(v, r)
	if l.scopes[l.scope].Is(summary.Pruned) && v.scope != l.scope {
		return
	}
	for _, capture := range v.captures {
		l.add(capture, r)
	}
	if v.scope != l.scope {
		if v.assigned == none {
			v.assigned = l.openUnion(v.class, none)
			l.ops[v.assigned].Scope = v.scope
		}
		l.add(v.assigned, r)
	}
}

func (l *lowerer) body(body *ast.BlockStmt) {
	sig := l.signature
	l.declareParam(sig.Recv(), 0)
	for i := range sig.Params().Len() {
		l.declareParam(sig.Params().At(i), i+1)
	}
	for result := range sig.Results().Variables() {
		if v := l.declareLocal(result); v != nil && result.Name() != "" {
			l.rebind(v, l.zero(result.Type()))
		}
	}
	l.statements(body.List)
}

func (l *lowerer) declareParam(param *types.Var, index int) {
	if v := l.declareLocal(param); v != nil {
		v.isShared = true
		l.rebind(v, l.copied(v, l.param(index, param.Type())))
	}
}

// isEdited reports whether a statement sets a field of the variable.
func (l *lowerer) isEdited(v *local) bool {
	if l.unsearched != nil {
		ast.Inspect(l.unsearched, func(n ast.Node) bool {
			if assign, ok := n.(*ast.AssignStmt); ok {
				for _, target := range assign.Lhs {
					if field, ok := target.(*ast.SelectorExpr); ok && isIdent(field.X) {
						l.edited[l.variableNamed(field.X)] = true
					}
				}
			}
			return true
		})
		l.unsearched = nil
	}
	return l.edited[v.variable]
}

// copied gives a struct variable a struct of its own, if it sets a field (L8).
func (l *lowerer) copied(v *local, r ref) ref {
	if r == none || v.class != summary.Object || !is[*types.Struct](v.typ) || l.ops[r].Code == summary.Alloc || !l.isEdited(v) {
		return r
	}
	return l.emit(summary.Op{Code: summary.Alloc, Class: summary.Object, Sym: l.typeSymbol(v.typ), Args: []ref{r}})
}

func (l *lowerer) param(index int, t types.Type) ref {
	op := summary.Op{Code: summary.Param, Class: l.classOf(t), N: int32(index)}
	if op.Class == summary.Untracked {
		return none
	} else if isNamed(deref(t), "net/http", "Request") {
		op.Flags = summary.Incoming
	} else if isTypeParam(innermost(t)) {
		op.Flags = summary.Writable
	}
	return l.emit(op)
}
