package lower

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/internal/static/summary"
)

// This file has rule L7.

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

// findInstances lists the names of generic types that are given arguments.
func (p *packageLowerer) findInstances() {
	var uses []*ast.Ident
	for ident := range p.Info.Instances {
		if _, isType := p.Info.Uses[ident].(*types.TypeName); isType {
			uses = append(uses, ident)
		}
	}
	slices.SortFunc(uses, func(x, y *ast.Ident) int { return cmp.Compare(x.Pos(), y.Pos()) })
	from := func(pos token.Pos) int {
		i, _ := slices.BinarySearchFunc(uses, pos, func(use *ast.Ident, pos token.Pos) int { return cmp.Compare(use.Pos(), pos) })
		return i
	}
	p.instances = map[*ast.BlockStmt][]*ast.Ident{}
	for _, file := range p.Files {
		next := from(file.FileStart)
		for _, decl := range file.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok && fn.Body != nil {
				if first, end := from(fn.Body.Pos()), from(fn.Body.End()); first < end {
					p.instances[nil], p.instances[fn.Body], next = append(p.instances[nil], uses[next:first]...), uses[first:end], end
				}
			}
		}
		p.instances[nil] = append(p.instances[nil], uses[next:from(file.FileEnd)]...)
	}
}

// instantiateTypes gives their arguments to the generic types that a function's
// body names, or for nil to all others. Functions get theirs where they are named.
func (l *lowerer) instantiateTypes(in *ast.BlockStmt) {
	var seen map[types.Type]bool
	for _, ident := range l.instances[in] {
		if named, ok := types.Unalias(l.Info.Instances[ident].Type).(*types.Named); ok && !seen[named] {
			if seen == nil {
				seen = map[types.Type]bool{}
			}
			seen[named] = true
			l.instantiate(ident, named.Obj(), named.TypeArgs())
		}
	}
}
