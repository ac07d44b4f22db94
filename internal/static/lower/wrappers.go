package lower

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/zerotelemetry/zerotelemetry/internal/static/summary"
)

// A wrapper gives a summary to a method that has a row, for calls through an interface.
type wrapper struct {
	name, symbol string
	at           ast.Node
	receiver     types.Type
	method       *types.Func
}

// wrappedType returns a type of this package that stands for one out of sight,
// if any method of the interface has a row. Functions share it, so that a send
// through it has one root.
func (l *lowerer) wrappedType(at ast.Node, t, to types.Type) summary.Symbol {
	named, ok := t.(*types.Named)
	if !ok || l.isAddress(to) || len(l.table(named.Obj().Pkg()).Rows) == 0 {
		return ""
	}
	methods := l.methodsToWrap(named, to.Underlying().(*types.Interface))
	if len(methods) == 0 {
		return ""
	}
	symbol := named.Obj().Pkg().Path() + "." + named.Obj().Name()
	name := symbol
	if !l.Reported {
		// Any function may be lowered first (L10), so the type has no place, and its name says all that it has.
		at = new(ast.BadExpr)
		for _, method := range methods {
			name += "|" + method.Name()
		}
	}
	described := l.ownType(name)
	for _, method := range methods {
		if i, found := slices.BinarySearch(described.Methods, method.Name()); !found {
			described.Methods = slices.Insert(described.Methods, i, method.Name())
			l.wrappers = append(l.wrappers, wrapper{name + "." + method.Name(), symbol + "." + method.Name(), at, types.NewPointer(t), method})
		}
	}
	return summary.Named(l.Pkg.Path(), name)
}

func (l *lowerer) methodsToWrap(t *types.Named, iface *types.Interface) (methods []*types.Func) {
	wanted := iface.Methods()
	if iface.NumMethods() == 0 {
		wanted = t.Methods()
	}
	for required := range wanted {
		obj, _, _ := types.LookupFieldOrMethod(types.NewPointer(t), false, required.Pkg(), required.Name())
		method, ok := obj.(*types.Func)
		if !ok || l.calleeOf(method).row == nil || shapeOf(method.Signature()) != summary.Plain || iface.NumMethods() == 0 && (l.isAddress(t) || l.calleeOf(method).row.Sends == nil) {
			continue
		}
		methods = append(methods, method)
	}
	return methods
}

func (l *lowerer) wrap(w wrapper) {
	sig := w.method.Signature()
	l.declaration(w.name, w.symbol, summary.Synthetic, sig, func() {
		c := call{at: w.at, signature: sig, callee: l.calleeOf(w.method), spread: true, operands: l.paramOperands(w.at, sig)}
		c.operands[0] = operand{place: place{value: l.param(0, w.receiver), typ: w.receiver}, syntax: w.at, from: w.receiver}
		l.forward(c)
	})
}

// wrapAll lowers the wrappers of the declaration at hand.
func (l *lowerer) wrapAll() {
	number := l.number
	l.number = 0 // since other declarations share them
	for i := 0; i < len(l.wrappers); i++ {
		l.wrap(l.wrappers[i])
	}
	l.wrappers, l.number = l.wrappers[:0], number
}
