package lower

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"net/netip"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/internal/static/destination"
	"github.com/zerotelemetry/zerotelemetry/internal/static/summary"
)

// discard lowers e only for what it does.
func (l *lowerer) discard(e ast.Expr) {
	switch e := e.(type) {
	case nil, *ast.BasicLit, *ast.Ident:
	case *ast.BinaryExpr:
		l.discard(e.X)
		if e.Op != token.LAND && e.Op != token.LOR {
			l.discard(e.Y)
		} else if value, known := l.truth(e.X); !known || value == (e.Op == token.LAND) {
			l.depth++
			l.discard(e.Y)
			l.depth--
		}
	case *ast.SelectorExpr:
		l.discard(e.X)
	default:
		l.expr(e)
	}
}

func (l *lowerer) exprAs(e ast.Expr, to types.Type) ref {
	from := l.Info.TypeOf(e)
	if !l.lendsWriter(from, to) {
		return l.convert(e, l.expr(e), from, to)
	}
	o := l.operand(e)
	l.lendAsWriter(o)
	return l.convert(e, l.read(o.place), from, to)
}

func (l *lowerer) expr(e ast.Expr) ref {
	tv := l.Info.Types[e]
	switch {
	case tv.Value != nil:
		return l.constant(e, tv.Value)
	case tv.IsType():
		return none
	case tv.IsNil():
		return l.hole(destination.Nil)
	}
	switch e := e.(type) {
	case *ast.ParenExpr:
		return l.expr(e.X)
	case *ast.CallExpr:
		if results := l.call(e); len(results) > 0 {
			return results[0]
		}
		return none
	case *ast.CompositeLit:
		return l.composite(e, tv.Type)
	case *ast.TypeAssertExpr:
		return l.assert(l.expr(e.X), l.Info.TypeOf(e.Type))
	case *ast.BinaryExpr:
		if e.Op == token.ADD && l.classOf(tv.Type) > summary.Number {
			return l.apply("concat", summary.Text, l.summands(e, nil)...)
		}
		l.discard(e)
	case *ast.UnaryExpr:
		return l.unary(e)
	case *ast.StarExpr:
		if p := l.place(e); l.isAddress(tv.Type) && is[*types.Struct](tv.Type) {
			return l.cell(summary.Mutable, summary.Fresh|summary.Writable, p.value) // a copy
		} else {
			return l.read(p)
		}
	case *ast.SliceExpr:
		return l.read(l.place(e))
	case *ast.Ident, *ast.SelectorExpr, *ast.IndexExpr, *ast.IndexListExpr, *ast.FuncLit:
		if l.isPlace(e) {
			return l.read(l.place(e))
		} else if name := systemConstant(e); name != "" {
			return l.text(name)
		} else if is[*types.Signature](l.Info.TypeOf(e)) {
			return l.functionValue(e)
		}
	}
	return l.opaque(l.Info.TypeOf(e))
}

func (l *lowerer) isPlace(e ast.Expr) bool {
	var obj types.Object
	switch e := e.(type) {
	case *ast.Ident:
		obj = l.Info.Uses[e]
	case *ast.SelectorExpr:
		obj = l.Info.Uses[e.Sel]
	case *ast.IndexExpr:
		return !is[*types.Signature](l.Info.TypeOf(e.X))
	}
	_, ok := obj.(*types.Var)
	return ok
}

// opaque returns a value of type t that is not followed.
func (l *lowerer) opaque(t types.Type) ref {
	switch l.classOf(t) {
	case summary.Untracked:
		return none
	case summary.Number:
		return l.hole(destination.Number)
	}
	return l.unknown()
}

func (l *lowerer) constant(e ast.Expr, v constant.Value) ref {
	switch v.Kind() {
	case constant.String:
		return l.text(constant.StringVal(v))
	case constant.Int:
		if name := systemConstant(e); name != "" {
			return l.text(name)
		}
		return l.text(v.ExactString())
	}
	return none
}

// systemConstant returns the name of an address family or of the system call
// socket, whose numbers differ between systems.
func systemConstant(e ast.Expr) string {
	switch e := ast.Unparen(e).(type) {
	case *ast.CallExpr:
		if len(e.Args) == 1 {
			return systemConstant(e.Args[0])
		}
	case *ast.SelectorExpr:
		return systemConstant(e.Sel)
	case *ast.Ident:
		name := strings.TrimPrefix(e.Name, "_Ciconst_")
		if strings.HasPrefix(name, "AF_") || strings.HasPrefix(name, "PF_") || name == destination.SocketCall {
			return name
		}
	}
	return ""
}

func (l *lowerer) summands(e ast.Expr, list []ref) []ref {
	if sum, ok := e.(*ast.BinaryExpr); ok && l.Info.Types[e].Value == nil {
		return append(l.summands(sum.X, list), l.expr(sum.Y))
	}
	return append(list, l.expr(e))
}

func (l *lowerer) unary(e *ast.UnaryExpr) ref {
	switch e.Op {
	case token.ARROW:
		return l.element(l.place(e.X).value, l.Info.TypeOf(e.X), destination.Anywhere)
	case token.AND:
		if operand, isVariable := isAddressOf(e); isVariable {
			return l.addressOf(l.place(operand), e)
		}
		return l.expr(e.X)
	}
	l.discard(e.X)
	return l.opaque(l.Info.TypeOf(e))
}

func (l *lowerer) slice(e *ast.SliceExpr, whole ref) ref {
	for _, bound := range []ast.Expr{e.Low, e.High, e.Max} {
		l.discard(bound)
	}
	t := l.Info.TypeOf(e.X)
	switch first := l.placeOf(e.Low); {
	case whole != none && e.Low == nil && e.High != nil && l.isTextList(t):
		return l.union(whole, l.hole(destination.Nil))
	case whole == none || e.Low == nil && (e.High == nil || l.isList(t)):
		return whole
	case !l.isList(t) && e.High == nil && l.Info.Types[e.Low].Value != nil:
		return l.apply("skip", summary.Text, whole, l.expr(e.Low))
	case !l.isList(t) && e.Low == nil:
		return l.apply("prefix", summary.Text, whole)
	case !l.isList(t):
		return l.derived(whole)
	case l.isList(elementOf(t)):
		return whole
	case first == destination.Anywhere:
		return l.placed(whole, destination.Anywhere, false)
	default:
		return l.emit(summary.Op{Code: summary.Drop, Class: l.classOf(t), N: int32(first - 1), Args: []ref{whole}})
	}
}

// Tables of thousands of strings would overflow any value. Only their URLs are kept.
const maxLiteralElements = 64

func (l *lowerer) composite(lit *ast.CompositeLit, t types.Type) ref {
	if t = deref(t); t == nil {
		return none
	}
	if fields, ok := coreOf(t).(*types.Struct); ok {
		return l.structLiteral(lit, t, fields)
	}
	if ip := l.ipLiteral(lit, t); ip != none {
		return l.cell(summary.Mutable, summary.Fresh, ip)
	}
	elem, class := elementOf(t), l.classOf(t)
	m, _ := coreOf(t).(*types.Map)
	var terms []ref
	add := func(i int, e ast.Expr, to types.Type, at destination.Place) {
		if basic, ok := e.(*ast.BasicLit); ok && i >= maxLiteralElements && !strings.Contains(basic.Value, "://") {
			terms = append(terms, l.unknown())
		} else {
			terms = append(terms, l.placed(l.exprAs(e, to), at, l.isList(to)))
		}
	}
	elements := lit.Elts
	if isTableOfNumbers(lit) {
		if elements = nil; l.classOf(elem) > summary.Number {
			terms = []ref{l.placed(l.composite(new(ast.CompositeLit), elem), destination.Anywhere, l.isList(elem))}
		}
	}
	for i, e := range elements {
		at := destination.PlaceOfIndex(int64(i))
		if pair, ok := e.(*ast.KeyValueExpr); ok {
			if at, e = l.placeOf(pair.Key), pair.Value; m != nil && l.tracksKeys(m) {
				add(i, pair.Key, m.Key(), destination.MapKey)
			} else {
				l.discard(pair.Key)
			}
		}
		if l.classOf(elem) > summary.Number || types.IsInterface(elem) {
			add(i, e, elem, at)
		} else {
			l.discard(e)
		}
	}
	if class <= summary.Text || l.isAddress(t) {
		return l.opaque(t)
	}
	if len(terms) == 0 && l.isTextList(t) {
		terms = append(terms, l.hole(destination.Nil))
	}
	all := l.cell(class, summary.Fresh|writable(t), none)
	for _, term := range terms {
		l.add(all, term)
	}
	return all
}

// ipLiteral reads net.IP{192, 0, 2, 1} and [4]byte{192, 0, 2, 1}.
func (l *lowerer) ipLiteral(lit *ast.CompositeLit, t types.Type) ref {
	if len(lit.Elts) != 4 && len(lit.Elts) != 16 || !types.Identical(elementOf(t), types.Typ[types.Byte]) {
		return none
	}
	var octets []byte
	for _, e := range lit.Elts {
		v := l.Info.Types[e].Value
		if v == nil {
			return none
		}
		octet, _ := constant.Uint64Val(constant.ToInt(v))
		octets = append(octets, byte(octet))
	}
	addr, _ := netip.AddrFromSlice(octets)
	return l.text(addr.String())
}

func (l *lowerer) structLiteral(lit *ast.CompositeLit, t types.Type, fields *types.Struct) ref {
	var whole place
	isAddress := l.isAddress(t)
	if isAddress {
		whole.value = l.openUnion(summary.Text, l.text("")) // no other literal's
	} else if l.classOf(t) != summary.Untracked {
		whole.value = l.alloc(t)
	}
	guard := l.guard
	l.guard = condition{} // the fields of a new struct hold what they are given
	for i, e := range lit.Elts {
		at := e
		var field *types.Var
		if pair, ok := e.(*ast.KeyValueExpr); ok {
			name, _ := pair.Key.(*ast.Ident)
			field, _ = l.Info.Uses[name].(*types.Var)
			e = pair.Value
		} else if i < fields.NumFields() {
			field = fields.Field(i)
		}
		if field == nil {
			l.discard(e)
			continue
		}
		r := l.exprAs(e, field.Type())
		if p := l.field(whole, t, field); p.row == nil {
			l.store(p, at, r, replace)
		} else {
			p.whole.typ = nil // nothing holds the struct yet
			if changed := l.storeRow(p, at, r, replace); changed != none && isAddress {
				whole.value = changed
			}
		}
	}
	if l.guard = guard; isAddress {
		return l.cell(l.classOf(t), summary.Fresh|summary.Writable, whole.value)
	}
	return whole.value
}
