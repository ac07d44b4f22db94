package egress

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/zerotelemetry/zerotelemetry/internal/static/destination"
)

// A local is a tracked variable of a function.
type local struct {
	index int
	owner *function
	typ   types.Type
	param int // or -1

	cell     *node   // all that it ever holds, for maps, channels and numbers
	captures []*node // its value in closures, which see later assignments too
	shared   *node   // what closures assign to it
	aliases  []place // what it may point to

	// Functions assigned to it are as good as declared, unless it leaks.
	functions []*function
	calls     []*site
	leaks     bool
}

func (v *local) linkFunctions() {
	for _, fn := range v.functions {
		fn.callers = append(fn.callers, v.calls...)
		fn.isValue = fn.isValue || v.leaks
	}
}

// An env holds the locals' values at one point of a function.
type env struct {
	values []*node
	dead   bool // the point cannot be reached
}

var deadEnv = env{dead: true}

func (e env) clone() env { return env{slices.Clone(e.values), e.dead} }

func (e env) at(i int) *node {
	if i < len(e.values) {
		return e.values[i]
	}
	return nil
}

// merge joins two paths, and may reuse either.
func (e env) merge(other env) env {
	if e.dead || len(other.values) > len(e.values) && !other.dead {
		e, other = other, e
	}
	if !other.dead {
		for i, n := range other.values {
			e.values[i] = union(e.values[i], n)
		}
	}
	return e
}

// reopen gives every local a node to which paths that loop back can add.
func (l *lowerer) reopen() env {
	for i, n := range l.env.values {
		if n != nil {
			l.env.values[i] = &node{inputs: []*node{n}}
		}
	}
	return l.env.clone()
}

func (l *lowerer) loopBack(head env) {
	if l.env.dead {
		return
	}
	for i, n := range head.values {
		if n != nil {
			n.add(l.env.at(i))
			n.add(l.order[i].shared)
		}
	}
}

// capture returns the env in which a closure starts.
func (l *lowerer) capture() env {
	inner := env{values: make([]*node, len(l.env.values))}
	for i, n := range l.env.values {
		if v := l.order[i]; n != nil {
			inner.values[i] = &node{inputs: []*node{l.valueOf(v)}}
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
	if class == untracked || class == number && !l.tracksNumbers {
		return nil
	}
	v := &local{index: len(l.order), owner: l.fn, typ: variable.Type(), param: -1}
	if class == number || is[*types.Map](v.typ) || is[*types.Chan](v.typ) {
		v.cell = &node{}
	}
	l.locals[variable], l.order = v, append(l.order, v)
	return v
}

func (l *lowerer) localOf(e ast.Expr) *local {
	if ident, ok := ast.Unparen(e).(*ast.Ident); ok {
		if variable, ok := l.Info.ObjectOf(ident).(*types.Var); ok {
			return l.locals[variable]
		}
	}
	return nil
}

func (l *lowerer) valueOf(v *local) *node {
	if v.cell != nil {
		return v.cell
	}
	if n := union(l.env.at(v.index), v.shared); n != nil {
		return n
	}
	return emptyNode // in code that cannot be reached
}

func (l *lowerer) rebind(v *local, n *node) {
	if v == nil {
		return
	}
	if n == nil {
		n = unknown(func() string { return "a computed value" })
	}
	outside := l.seenFrom(v.owner, n)
	if v.cell != nil {
		v.cell.add(outside)
		return
	}
	for len(l.env.values) <= v.index {
		l.env.values = append(l.env.values, nil)
	}
	l.env.values[v.index] = n
	for _, capture := range v.captures {
		capture.add(outside)
	}
	if v.owner != l.fn {
		if v.shared == nil {
			v.shared = &node{}
		}
		v.shared.add(outside)
	}
}

// seenFrom returns n, a value in the current function, as an enclosing
// function sees it: without the parameters of the closures in between.
func (l *lowerer) seenFrom(outer *function, n *node) *node {
	a, inner := l.Analysis, l.fn
	if inner == outer || n.final {
		return n
	}
	return computed(func(self *node) value {
		return a.read(n, self).Fill(destination.Param, func(key string) (value, bool) {
			depth, index := paramOf(key)
			return a.flatten(inner, paramValue(depth, index), self), depth > outer.depth
		})
	})
}
