package lower

import (
	"go/ast"
	"go/types"

	"github.com/zerotelemetry/zerotelemetry/internal/static/destination"
	"github.com/zerotelemetry/zerotelemetry/internal/static/summary"
)

func (l *lowerer) conversion(call *ast.CallExpr, to types.Type) ref {
	operand := call.Args[0]
	from := l.Info.TypeOf(operand)
	if types.IsInterface(to) && !isTypeParam(to) {
		return l.exprAs(operand, to)
	}
	r := l.expr(operand)
	source, target := l.classOf(from), l.classOf(to)
	switch {
	case l.Info.Types[operand].IsNil():
		return r
	case target == summary.Object && source == summary.Object:
		return l.convertStruct(r, deref(from), deref(to), isPointer(to))
	case types.Identical(to, types.Typ[types.UnsafePointer]) && source == summary.Mutable && isPointer(from):
		l.emit(summary.Op{Code: summary.Fill, Args: []ref{r, l.unknown()}})
	case target != summary.Untracked && source != summary.Untracked && (source == summary.Number) == (target == summary.Number):
		return r
	}
	return l.opaque(to)
}

// convertStruct returns a struct of one type with the fields of another. A
// converted pointer shares the fields both ways.
func (l *lowerer) convertStruct(r ref, from, to types.Type, shares bool) ref {
	source, isStruct := coreOf(from).(*types.Struct)
	target, _ := coreOf(to).(*types.Struct)
	if !isStruct || target == nil || l.typeSymbol(from) == l.typeSymbol(to) {
		return r
	}
	converted := l.alloc(to)
	for i := range min(source.NumFields(), target.NumFields()) {
		if x, y := l.field(place{value: r}, from, source.Field(i)), l.field(place{value: converted}, to, target.Field(i)); y.slot != "" {
			if l.store(y, nil, x.value, replace); shares && x.slot != "" {
				l.emit(summary.Op{Code: summary.Store, Flags: summary.Grows, Sym: x.slot, Args: []ref{x.base, y.value}})
			}
		}
	}
	return converted
}

func (l *lowerer) builtin(call *ast.CallExpr) ref {
	name := ""
	if ident, ok := ast.Unparen(call.Fun).(*ast.Ident); ok {
		name = ident.Name
	}
	t := l.Info.TypeOf(call)
	class := l.classOf(t)
	switch {
	case name == "append" && class > summary.Text && !l.isAddress(t):
		return l.appended(call, t)
	case name == "append" && class == summary.Text && call.Ellipsis.IsValid():
		return l.apply("concat", class, l.apply("or", class, l.expr(call.Args[0]), l.text("")), l.expr(call.Args[1]))
	case name == "append" && class == summary.Text && len(call.Args) == 2 && l.Info.Types[call.Args[1]].Value != nil:
		return l.apply("concat", class, l.apply("or", class, l.expr(call.Args[0]), l.text("")), l.apply("char", class, l.expr(call.Args[1])))
	case name == "copy" && len(call.Args) == 2:
		if target, source := l.place(call.Args[0]), l.expr(call.Args[1]); target.value != none {
			l.store(target, call, l.orUnknown(source), extend)
		}
		return l.hole(destination.Number)
	case name == "new" && len(call.Args) == 1:
		r := l.expr(call.Args[0])
		if l.Info.Types[call.Args[0]].IsType() {
			r = l.zero(deref(t))
		}
		if class <= summary.Number || l.ops[r].Code == summary.Alloc || l.ops[r].Has(summary.Fresh) {
			return r
		}
		return l.cell(class, summary.Fresh|summary.Writable, r)
	case name == "panic" && len(call.Args) == 1:
		l.hand(call, l.exprAs(call.Args[0], anyType), summary.AnyMethod, none) // to whoever recovers
		l.recovered()
		l.env.dead = true
		return none
	case name == "len" || name == "cap":
		l.discard(call.Args[0])
		return l.hole(destination.Number)
	}
	var args []ref
	for _, e := range call.Args {
		args = append(args, l.expr(e))
	}
	switch {
	case name == "make" && class > summary.Text && !l.isAddress(t):
		return l.cell(class, summary.Fresh|writable(t), l.hole(destination.Nil))
	case (name == "min" || name == "max") && class == summary.Text:
		return l.apply("either", class, args...)
	}
	return l.opaque(t)
}

var anyType = types.Universe.Lookup("any").Type()

// isPartOf reports whether e is a slice of whole.
func (l *lowerer) isPartOf(e, whole ast.Expr) bool {
	sliced, ok := e.(*ast.SliceExpr)
	return ok && types.ExprString(sliced.X) == types.ExprString(whole)
}

func (l *lowerer) appended(call *ast.CallExpr, t types.Type) ref {
	class, elem := l.classOf(t), elementOf(t)
	head, tail := l.place(call.Args[0]), l.openUnion(class, none)
	list := head.value
	nested := l.isList(elem)
	for i, e := range call.Args[1:] {
		if call.Ellipsis.IsValid() {
			l.add(tail, l.place(e).value)
		} else {
			l.add(tail, l.placed(l.exprAs(e, elem), destination.PlaceOfIndex(int64(i)), nested))
		}
	}
	sliced, isCut := ast.Unparen(call.Args[0]).(*ast.SliceExpr)
	if isCut = isCut && sliced.High != nil; isCut && !sliced.Slice3 && !l.isPartOf(call.Args[len(call.Args)-1], sliced.X) {
		l.store(head, call, tail, extend) // it overwrites the rest of the whole
	}
	if nested && l.ops[list].Code != summary.Load {
		return l.cell(class, summary.Fresh, l.union(list, tail))
	} else if !nested && (l.inLoop() || isCut && l.Info.Types[sliced.High].Value != nil || class != summary.Mutable && class != summary.Anything) {
		tail = l.placed(tail, destination.Anywhere, false) // the order is lost, or does not matter
	}
	return l.cell(class, summary.Fresh, l.apply("append", class, list, tail))
}
