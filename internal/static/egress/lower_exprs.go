package egress

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"net/netip"
	"slices"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/internal/static/destination"
)

// discard lowers e only for what it does.
func (l *lowerer) discard(e ast.Expr) {
	switch e := e.(type) {
	case nil, *ast.BasicLit:
	case *ast.Ident:
		if _, ok := l.Info.Uses[e].(*types.Var); ok && l.localOf(e) == nil {
			l.expr(e)
		}
	case *ast.BinaryExpr:
		l.discard(e.X)
		if value, known := l.truth(e.X); !known || e.Op != token.LAND && e.Op != token.LOR || value == (e.Op == token.LAND) {
			l.discard(e.Y)
		}
	default:
		l.expr(e)
	}
}

func (l *lowerer) exprAs(e ast.Expr, to types.Type) *node {
	from := l.Info.TypeOf(e)
	if !isPointer(from) || !l.isAddress(from) {
		return l.convert(e, l.expr(e), from, to)
	}
	p := l.place(e)
	l.lendAsWriter(p, e, from, to)
	return l.convert(e, p.value, from, to)
}

func (l *lowerer) expr(e ast.Expr) *node {
	tv := l.Info.Types[e]
	switch {
	case tv.Value != nil:
		return l.constant(e, tv.Value)
	case tv.IsType():
		return nil
	case tv.IsNil():
		return zeroNode
	}
	switch e := e.(type) {
	case *ast.ParenExpr:
		return l.expr(e.X)
	case *ast.CallExpr:
		if results := l.call(e); len(results) > 0 {
			return results[0]
		}
		return nil
	case *ast.CompositeLit:
		return l.composite(e, tv.Type)
	case *ast.TypeAssertExpr:
		return l.expr(e.X)
	case *ast.BinaryExpr:
		if e.Op == token.ADD && l.classOf(tv.Type) > number {
			return l.concat(l.operands(e, nil))
		}
		l.discard(e)
	case *ast.UnaryExpr:
		return l.unary(e)
	case *ast.SliceExpr, *ast.StarExpr:
		return l.place(e).value
	case *ast.Ident, *ast.SelectorExpr, *ast.IndexExpr, *ast.IndexListExpr, *ast.FuncLit:
		if l.isPlace(e) {
			return l.place(e).value
		} else if name := l.systemConstant(e); name != "" {
			return l.literal(name)
		} else if is[*types.Signature](l.Info.TypeOf(e)) {
			n, fn := l.functionValue(e)
			if fn != nil {
				fn.isValue = true
			}
			return n
		}
	}
	return l.opaque(e)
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

// opaque returns the node of an expression that is not followed.
func (l *lowerer) opaque(e ast.Expr) *node {
	switch l.classOf(l.Info.TypeOf(e)) {
	case untracked:
		return nil
	case number:
		return numberNode
	}
	return unknown(func() string { return "a computed value" })
}

func (l *lowerer) constant(e ast.Expr, v constant.Value) *node {
	switch v.Kind() {
	case constant.String:
		return l.literal(constant.StringVal(v))
	case constant.Int:
		if name := l.systemConstant(e); name != "" {
			return l.literal(name)
		}
		return l.literal(v.ExactString())
	}
	return nil
}

// systemConstant returns the name of an address family or a system call, whose
// numbers differ between systems.
func (l *lowerer) systemConstant(e ast.Expr) string {
	switch e := ast.Unparen(e).(type) {
	case *ast.CallExpr:
		if len(e.Args) == 1 {
			return l.systemConstant(e.Args[0])
		}
	case *ast.SelectorExpr:
		return l.systemConstant(e.Sel)
	case *ast.Ident:
		name := strings.TrimPrefix(e.Name, "_Ciconst_")
		if strings.HasPrefix(name, "AF_") || strings.HasPrefix(name, "PF_") || name == socketCall {
			return name
		}
	}
	return ""
}

func (a *Analysis) literal(s string) *node {
	if s == "" {
		return zeroNode
	}
	n := a.literals[s]
	if n == nil {
		n = fixed(destination.Of(destination.Literal(s)))
		a.literals[s] = n
	}
	return n
}

func (l *lowerer) operands(e ast.Expr, list []*node) []*node {
	if sum, ok := e.(*ast.BinaryExpr); ok && l.Info.Types[e].Value == nil {
		return append(l.operands(sum.X, list), l.expr(sum.Y))
	}
	return append(list, l.expr(e))
}

func (a *Analysis) concat(parts []*node) *node {
	n := computed(func(self *node) value {
		values := make([]value, len(parts))
		for i, part := range parts {
			if values[i] = a.read(part, self); part == nil {
				values[i] = destination.Unknown("a computed value")
			}
		}
		return destination.Concat(values...)
	})
	n.widens = true
	return n
}

func (l *lowerer) unary(e *ast.UnaryExpr) *node {
	switch e.Op {
	case token.ARROW:
		return l.element(l.expr(e.X), l.Info.TypeOf(e.X), destination.Anywhere)
	case token.AND:
		p := l.place(e.X)
		if t := l.Info.TypeOf(e.X); l.classOf(t) == text && !l.isAddress(t) {
			l.escape(p, e, func() string { return "a pointer to " + types.ExprString(e.X) })
		}
		return p.value
	}
	l.discard(e.X)
	return l.opaque(e)
}

func (l *lowerer) slice(e *ast.SliceExpr, whole *node) *node {
	for _, bound := range []ast.Expr{e.Low, e.High, e.Max} {
		l.discard(bound)
	}
	switch {
	case whole == nil || e.Low == nil && (e.High == nil || elementOf(l.Info.TypeOf(e.X)) != nil):
		return whole
	case !l.isList(l.Info.TypeOf(e.X)):
		return unknown(func() string { return "a part of a string" })
	}
	first := l.placeOf(e.Low)
	return l.mapped(whole, func(v value) value {
		if first == destination.Anywhere {
			return v.Element(destination.Anywhere)
		}
		return v.Drop(first - 1)
	})
}

func (l *lowerer) composite(lit *ast.CompositeLit, t types.Type) *node {
	if t = deref(t); t == nil {
		return nil
	}
	if fields, ok := t.Underlying().(*types.Struct); ok {
		return l.structLiteral(lit, t, fields)
	}
	if ip := l.ipLiteral(lit, t); ip != nil {
		return ip
	}
	elem, isMap, class := elementOf(t), is[*types.Map](t), l.classOf(t)
	var all *node
	if class != untracked {
		all = &node{}
	}
	for i, e := range lit.Elts {
		at := destination.PlaceOfIndex(int64(i))
		if pair, ok := e.(*ast.KeyValueExpr); ok {
			if at, e = l.placeOf(pair.Key), pair.Value; isMap && class == text && i < maxLiteralElements {
				all.add(l.placed(l.expr(pair.Key), destination.MapKey, false))
			} else {
				l.discard(pair.Key)
			}
		}
		if _, isBasic := e.(*ast.BasicLit); l.classOf(elem) <= number || isBasic && i >= maxLiteralElements && !l.isURL(e) {
			l.discard(e)
		} else {
			all.add(l.placed(l.exprAs(e, elem), at, l.isList(elem)))
		}
	}
	switch {
	case len(lit.Elts) > maxLiteralElements && class == text:
		all.add(unknown(func() string { return "a list too long to follow" }))
	case l.isAddress(t):
		return l.opaque(lit)
	}
	return all
}

// Tables of thousands of strings would overflow any value.
const maxLiteralElements = 64

func (l *lowerer) isURL(e ast.Expr) bool {
	lit, ok := e.(*ast.BasicLit)
	return ok && strings.Contains(lit.Value, "://")
}

// ipLiteral reads net.IP{192, 0, 2, 1} and [4]byte{192, 0, 2, 1}.
func (l *lowerer) ipLiteral(lit *ast.CompositeLit, t types.Type) *node {
	if len(lit.Elts) != 4 && len(lit.Elts) != 16 || !types.Identical(elementOf(t), types.Typ[types.Byte]) {
		return nil
	}
	var octets []byte
	for _, e := range lit.Elts {
		v := l.Info.Types[e].Value
		if v == nil {
			return nil
		}
		octet, _ := constant.Uint64Val(constant.ToInt(v))
		octets = append(octets, byte(octet))
	}
	addr, _ := netip.AddrFromSlice(octets)
	return l.literal(fmt.Sprint(addr))
}

func (l *lowerer) structLiteral(lit *ast.CompositeLit, t types.Type, fields *types.Struct) *node {
	var whole place
	if l.isAddress(t) {
		whole.value = zeroNode
	}
	for i, e := range lit.Elts {
		at := e
		if pair, ok := e.(*ast.KeyValueExpr); ok {
			name, _ := pair.Key.(*ast.Ident)
			i, e = slices.IndexFunc(slices.Collect(fields.Fields()), func(f *types.Var) bool { return name != nil && f.Name() == name.Name }), pair.Value
		}
		if i < 0 || i >= fields.NumFields() {
			l.discard(e)
			continue
		}
		p := l.field(whole, t, fields.Field(i))
		if p.value == nil {
			l.discard(e)
			continue
		}
		n := l.exprAs(e, p.typ)
		if p.field == nil {
			l.store(p, at, n, replace)
			l.noteAlias(e, p)
		} else if changed := l.storeField(p, at, n, replace); changed != nil {
			whole.value = changed
		}
	}
	return whole.value
}
