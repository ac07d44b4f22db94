package egress

import (
	"go/ast"
	"go/types"

	"github.com/zerotelemetry/zerotelemetry/internal/static/destination"
)

func (l *lowerer) conversion(call *ast.CallExpr, to types.Type) *node {
	operand := call.Args[0]
	from := l.Info.TypeOf(operand)
	n := l.expr(operand)
	l.copyFields(call, deref(from), deref(to))
	switch class := l.classOf(to); {
	case types.IsInterface(to):
		return l.convert(call, n, from, to)
	case n == zeroNode || n != nil && class != untracked && (l.classOf(from) == class || isTypeParam(from)):
		return n
	case class == text:
		return unknown(func() string { return "bytes read at run time" })
	}
	return l.opaque(call)
}

// copyFields follows a conversion between two struct types.
func (l *lowerer) copyFields(at ast.Node, from, to types.Type) {
	if from == to || !is[*types.Struct](from) || !is[*types.Struct](to) {
		return
	}
	source, target := from.Underlying().(*types.Struct), to.Underlying().(*types.Struct)
	for i := range min(source.NumFields(), target.NumFields()) {
		x, y := l.field(place{}, from, source.Field(i)), l.field(place{}, to, target.Field(i))
		if x.slot != nil && y.slot != nil && x.slot != y.slot {
			// A converted pointer shares the fields both ways.
			l.store(y, at, x.value, extend)
			l.store(x, at, y.slot.stored, extend)
		}
	}
}

func (l *lowerer) builtin(call *ast.CallExpr) *node {
	name := ""
	if ident, ok := ast.Unparen(call.Fun).(*ast.Ident); ok {
		name = ident.Name
	}
	t := l.Info.TypeOf(call)
	switch {
	case name == "append" && l.classOf(t) != untracked && !l.isAddress(t):
		return l.appended(call, t)
	case name == "copy" && len(call.Args) == 2:
		target, source := l.place(call.Args[0]), l.expr(call.Args[1])
		if target.value != nil {
			l.store(target, call, l.convert(call, source, nil, l.Info.TypeOf(call.Args[0])), extend)
		}
		return numberNode
	case name == "new" && len(call.Args) == 1 && !l.Info.Types[call.Args[0]].IsType():
		return l.expr(call.Args[0])
	}
	for _, e := range call.Args {
		l.discard(e)
	}
	switch {
	case name == "panic":
		l.env.dead = true
	case l.classOf(t) <= number || name == "make" && l.isAddress(t):
	case name == "make":
		return emptyNode
	case name == "new":
		return zeroNode
	}
	return l.opaque(call)
}

func (l *lowerer) appended(call *ast.CallExpr, t types.Type) *node {
	list, tail, elem := l.expr(call.Args[0]), &node{}, elementOf(t)
	nested := l.isList(elem)
	for i, e := range call.Args[1:] {
		if call.Ellipsis.IsValid() {
			tail.add(l.expr(e))
		} else {
			tail.add(l.placed(l.exprAs(e, elem), destination.PlaceOfIndex(int64(i)), nested))
		}
	}
	if nested || l.classOf(t) == code {
		return union(list, tail)
	}
	a := l.Analysis
	return computed(func(self *node) value {
		head, rest := a.read(list, self), a.read(tail, self)
		if self.growths > 1 { // in a loop, the order is lost
			return head.Union(rest).Element(destination.Anywhere)
		}
		return head.Append(rest)
	})
}
