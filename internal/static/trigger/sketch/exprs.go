package sketch

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"

	"github.com/zerotelemetry/zerotelemetry/internal/static/trigger/framework"
)

// maxText is the longest constant that is kept: a key, a pattern or a usage line.
const maxText = 200

func (d *drawer) text(kind Kind, text string) Ref {
	if len(text) > maxText {
		text = text[:maxText]
	}
	return d.emit(Expr{Op: OpConst, Kind: kind, Text: text})
}

func (d *drawer) constant(value constant.Value) Ref {
	switch value.Kind() {
	case constant.Bool:
		if constant.BoolVal(value) {
			return True
		}
		return d.text(Bool, "false")
	case constant.String:
		return d.text(Text, constant.StringVal(value))
	case constant.Int:
		return d.text(Number, value.ExactString())
	}
	return Unknown
}

func (d *drawer) zero(typ types.Type) Ref {
	if param, ok := typ.(*types.TypeParam); ok {
		return d.typeArgument(d.fn.Symbol, param)
	}
	facts := d.of(typ)
	if _, isStruct := typ.Underlying().(*types.Struct); isStruct && facts.row.Role == framework.Command {
		return d.emit(Expr{Op: OpCommand, Kind: Holder, Text: facts.symbol, B: d.region})
	}
	if facts.kind == Opaque {
		return Unknown
	}
	return d.text(min(facts.kind, Pointer), facts.kind.Zero())
}

// Zero returns the text of the kind's zero value.
func (k Kind) Zero() string {
	switch k {
	case Bool:
		return "false"
	case Number:
		return "0"
	}
	return ""
}

// op makes an operation that is unknown if all of its operands are.
func (d *drawer) op(op Op, kind Kind, a, b Ref) Ref {
	if a == Unknown && b == Unknown {
		return Unknown
	}
	return d.emit(Expr{Op: op, Kind: kind, A: a, B: b})
}

func (d *drawer) not(a Ref) Ref { return d.op(OpNot, Bool, a, Unknown) }

func (d *drawer) and(a, b Ref) Ref {
	switch True {
	case a:
		return b
	case b:
		return a
	}
	return d.op(OpAnd, Bool, a, b)
}

func (d *drawer) or(a, b Ref) Ref {
	if a == True || b == True {
		return True
	}
	return d.op(OpOr, Bool, a, b)
}

func (d *drawer) compare(op Op, a, b Ref) Ref {
	if a == Unknown || b == Unknown {
		return Unknown
	}
	return d.op(op, Bool, a, b)
}

func (d *drawer) expr(e ast.Expr) Ref {
	if e == nil {
		return Unknown
	}
	tv := d.Info.Types[e]
	switch {
	case tv.Value != nil && tv.Value.Kind() != constant.Bool:
		return d.constant(tv.Value)
	case tv.IsNil():
		return d.text(Pointer, "")
	}
	switch e := e.(type) {
	case *ast.ParenExpr:
		return d.expr(e.X)
	case *ast.StarExpr:
		return d.expr(e.X)
	case *ast.TypeAssertExpr:
		return d.expr(e.X)
	case *ast.Ident:
		return d.name(e)
	case *ast.SelectorExpr:
		return d.selector(e)
	case *ast.CallExpr:
		if tv.Value != nil {
			return d.constant(tv.Value)
		}
		return d.call(e, 0)(0)
	case *ast.FuncLit:
		signature, _ := tv.Type.(*types.Signature)
		return d.emit(Expr{Op: OpClosure, Kind: Function, A: d.body(signature, e, e.Body, True), B: d.region})
	case *ast.CompositeLit:
		return d.literal(e)
	case *ast.UnaryExpr:
		return d.unary(e, d.kind(tv.Type))
	case *ast.BinaryExpr:
		return d.binary(e, d.kind(tv.Type))
	case *ast.IndexListExpr:
		return d.expr(e.X)
	case *ast.IndexExpr:
		if d.Info.Types[e.Index].IsType() {
			return d.expr(e.X)
		}
		return d.op(OpIndex, d.kind(firstOf(tv.Type)), d.expr(e.X), d.expr(e.Index))
	case *ast.SliceExpr:
		list, low := d.expr(e.X), d.expr(e.Low)
		if d.expr(e.High); e.Low == nil {
			low = d.text(Number, "0")
		}
		if list != Unknown {
			return d.op(OpSlice, d.kind(tv.Type), list, low)
		}
	}
	return Unknown
}

// firstOf drops the "ok" of an expression that has one.
func firstOf(typ types.Type) types.Type {
	if tuple, ok := typ.(*types.Tuple); ok && tuple.Len() > 0 {
		return tuple.At(0).Type()
	}
	return typ
}

func (d *drawer) name(e *ast.Ident) Ref {
	switch object := d.Info.ObjectOf(e).(type) {
	case *types.Var:
		return d.variable(object, e.Pos())
	case *types.Func:
		return d.emit(Expr{Op: OpFunc, Kind: Function, Text: d.symbol(object), B: d.region, Pos: d.pos(e.Pos())})
	case *types.Const:
		// A build tag may decide it.
		value := d.constant(object.Val())
		if object.Pkg() == nil || object.Parent() != object.Pkg().Scope() {
			return value
		}
		return d.emit(Expr{Op: OpGlobal, Kind: Bool, Text: d.symbol(object), A: value})
	}
	return Unknown
}

func (d *drawer) variable(v *types.Var, pos token.Pos) Ref {
	kind := d.kind(v.Type())
	switch {
	case kind == Opaque || v.Name() == "_":
		return d.errorIn(v)
	case v.Pkg() != nil && v.Parent() == v.Pkg().Scope():
		global := Expr{Op: OpGlobal, Kind: kind, Text: d.symbol(v)}
		if types.Unalias(v.Type()) == types.Typ[types.String] {
			global.B = 1
		}
		return d.emit(global)
	}
	return d.emit(Expr{Op: OpLocal, Kind: kind, A: d.local(v), B: d.region, Pos: d.pos(pos)})
}

func (d *drawer) selector(e *ast.SelectorExpr) Ref {
	selection := d.Info.Selections[e]
	switch {
	case selection == nil || selection.Kind() == types.MethodExpr:
		return d.name(e.Sel)
	case selection.Kind() == types.FieldVal:
		value, _ := d.fields(e.X, selection.Index())
		return value
	}
	receiver, typ := d.receiver(e, selection)
	if d.of(typ).row.Role == framework.Carrier { // the value does not keep its receiver
		d.addCall(Call{Symbol: d.symbol(selection.Obj()), Args: []Ref{receiver}}, e)
	}
	if !types.IsInterface(typ) {
		return d.name(e.Sel)
	}
	// An interface's method, as a value, is a function that calls it.
	outer := d.place
	body := d.openBody(e, True)
	call := d.addCall(Call{Mode: Virtual, Symbol: d.symbol(selection.Obj()), Args: []Ref{d.as(receiver, typ)}}, e)
	results := selection.Obj().(*types.Func).Signature().Results()
	for i := range results.Len() {
		typ := results.At(i).Type()
		d.fn.Bodies[body].Results = append(d.fn.Bodies[body].Results, d.newLocal(typ))
		d.give(d.fn.Bodies[body].Results[i], typ, d.result(call, i, typ), e.End(), Returns)
	}
	d.place = outer
	return d.emit(Expr{Op: OpClosure, Kind: Function, A: body, B: d.region})
}

// receiver returns the value whose method is selected, past any embedding.
func (d *drawer) receiver(e *ast.SelectorExpr, selection *types.Selection) (Ref, types.Type) {
	return d.fields(e.X, selection.Index()[:len(selection.Index())-1])
}

func (d *drawer) fields(base ast.Expr, path []int) (Ref, types.Type) {
	value, typ := Unknown, d.Info.TypeOf(base)
	// Fields are told apart by their type alone, but for those of a library and of a command's wrapper.
	if _, isName := base.(*ast.Ident); !isName || len(path) == 0 || !d.isOwn(d.of(typ)) || d.of(typ).wrapsCommand {
		value = d.expr(base)
	}
	for _, index := range path {
		s, ok := pointee(typ).Underlying().(*types.Struct)
		if !ok {
			return Unknown, typ
		}
		// An object stands for the structs that it embeds.
		field := s.Field(index)
		if !field.Embedded() || d.kind(field.Type()) != Opaque {
			value = d.field(d.of(typ), field, value)
		}
		typ = field.Type()
	}
	return value, typ
}

func (d *drawer) isOwn(facts *typeFacts) bool {
	path, _ := Split(facts.symbol)
	return path == d.Pkg.Path()
}

func (d *drawer) field(owner *typeFacts, field *types.Var, base Ref) Ref {
	kind := d.kind(field.Type())
	if kind == Opaque || owner.symbol == "" {
		return Unknown
	}
	if owner.row.Role == framework.Carrier && kind.HoldsCode() {
		return d.emit(Expr{Op: OpIndex, Kind: kind, A: base, Text: owner.symbol})
	}
	if d.isWrapped(field) {
		return d.emit(Expr{Op: OpField, Kind: kind, Text: d.fieldSymbol(owner, field), B: base})
	}
	if owner.row.Role != framework.Command {
		base = Unknown
	}
	return d.emit(Expr{Op: OpField, Kind: kind, Text: d.fieldSymbol(owner, field), A: base})
}

func (d *drawer) fieldSymbol(owner *typeFacts, field *types.Var) string {
	// Types that are defined from one another share their fields' objects.
	symbol, ok := d.symbols[field]
	if !ok || Owner(symbol) != owner.symbol {
		symbol = owner.symbol + "." + field.Name()
		d.symbols[field] = symbol
	}
	return symbol
}

func (d *drawer) unary(e *ast.UnaryExpr, kind Kind) Ref {
	operand := d.expr(e.X)
	switch e.Op {
	case token.NOT:
		return d.not(operand)
	case token.ARROW:
		return d.op(OpReceive, d.kind(firstOf(d.Info.TypeOf(e))), operand, Unknown)
	case token.AND:
		if op := d.fn.Exprs[operand].Op; op >= OpLocal && op <= OpField {
			return d.op(OpAddress, kind, operand, Unknown)
		}
		return d.emit(Expr{Op: OpNew, Kind: kind, A: operand})
	}
	return Unknown
}

func (d *drawer) binary(e *ast.BinaryExpr, kind Kind) Ref {
	x := d.expr(e.X)
	if e.Op == token.LAND || e.Op == token.LOR {
		defer func(outer place) { d.place = outer }(d.place)
		if e.Op == token.LAND {
			d.open(x, e.Pos(), e.Y.Pos(), e.Y.End(), 0)
			return d.and(x, d.expr(e.Y))
		}
		d.open(d.not(x), e.Pos(), e.Y.Pos(), e.Y.End(), 0)
		return d.or(x, d.expr(e.Y))
	}
	y := d.expr(e.Y)
	switch e.Op {
	case token.EQL:
		return d.compare(OpEqual, x, y)
	case token.NEQ:
		return d.not(d.compare(OpEqual, x, y))
	case token.LSS:
		return d.compare(OpLess, x, y)
	case token.GTR:
		return d.compare(OpLess, y, x)
	case token.GEQ:
		return d.not(d.compare(OpLess, x, y))
	case token.LEQ:
		return d.not(d.compare(OpLess, y, x))
	case token.ADD:
		if kind == Text {
			return d.op(OpConcat, Text, x, y)
		}
	}
	return Unknown
}

// convert evaluates an expression for a place of the given type.
func (d *drawer) convert(e ast.Expr, to types.Type) Ref {
	return d.assignable(d.expr(e), d.Info.TypeOf(e), to)
}

func (d *drawer) assignable(value Ref, from, to types.Type) Ref {
	kind := d.kind(to)
	if (kind == Interface || kind == Any) && from != nil && !types.IsInterface(from) {
		if symbol := d.of(from).symbol; symbol != "" {
			value = d.emit(Expr{Op: OpBox, Kind: kind, Text: symbol, A: value, B: d.region})
		}
	}
	if held := d.fn.Exprs[value].Kind; d.listing.Op != OpUnknown && (held == Function || held == Interface && d.listing.Kind == Interface) {
		listed := d.listing
		listed.A, listed.Kind = value, held
		return d.emit(listed)
	}
	return value
}

// as notes which methods the receiver of an interface value can call.
func (d *drawer) as(value Ref, typ types.Type) Ref {
	if facts := d.of(typ); facts.row.Role == framework.Carrier && value != Unknown {
		return d.emit(Expr{Op: OpAs, Kind: Holder, A: value, Text: Carried})
	}
	if d.kind(typ) != Interface && d.kind(typ) != Any || !d.fn.Exprs[value].Kind.HoldsCode() {
		return value
	}
	return d.emit(Expr{Op: OpAs, Kind: d.kind(typ), A: value, Text: d.methods(typ)})
}
