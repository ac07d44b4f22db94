package sketch

import (
	"go/ast"
	"go/constant"
	"go/types"
	"slices"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/internal/static/trigger/framework"
)

// maxList is the longest list of plain values that is kept.
const maxList = 16

func (d *drawer) literal(e *ast.CompositeLit) Ref {
	typ := d.Info.TypeOf(e)
	if typ == nil {
		return Unknown
	}
	defer func(outer Expr) { d.listing = outer }(d.listing)
	switch shape := pointee(typ).Underlying().(type) {
	case *types.Struct:
		return d.structLiteral(e, d.of(typ), shape)
	case *types.Map:
		return d.mapLiteral(e, d.kind(typ), shape)
	case interface{ Elem() types.Type }:
		return d.list(e.Elts, d.kind(typ), shape.Elem())
	}
	return Unknown
}

func (d *drawer) list(elements []ast.Expr, kind Kind, element types.Type) Ref {
	var values []Ref
	isKept := kind.HoldsCode() || d.kind(element) == Text && len(elements) <= maxList
	for _, e := range elements {
		if pair, ok := e.(*ast.KeyValueExpr); ok {
			e = pair.Value
		}
		if isKept {
			values = append(values, d.convert(e, element))
		} else if _, isPlain := e.(*ast.BasicLit); !isPlain {
			d.expr(e)
		}
	}
	if !isKept {
		return Unknown
	}
	return d.join(kind, values)
}

// join makes a container of values. Halving keeps long lists shallow.
func (d *drawer) join(kind Kind, values []Ref) Ref {
	var both func(values []Ref) Ref
	both = func(values []Ref) Ref {
		if len(values) == 1 {
			return values[0]
		}
		return d.emit(Expr{Op: OpBoth, Kind: kind, A: both(values[:len(values)/2]), B: both(values[len(values)/2:])})
	}
	if len(values) == 0 {
		return Unknown
	}
	return d.emit(Expr{Op: OpNew, Kind: kind, A: both(values), B: int32(len(values))})
}

func (d *drawer) mapLiteral(e *ast.CompositeLit, kind Kind, shape *types.Map) Ref {
	var values []Ref
	for _, element := range e.Elts {
		pair := element.(*ast.KeyValueExpr)
		if _, isPlain := pair.Value.(*ast.BasicLit); isPlain && !kind.HoldsCode() {
			continue
		}
		d.listUnder(pair.Key, d.expr(pair.Key), Interface)
		value := d.convert(pair.Value, shape.Elem())
		if key := d.Info.Types[pair.Key].Value; key != nil && key.Kind() == constant.String && d.kind(shape.Elem()) == Any {
			value = d.emit(Expr{Op: OpEntry, Kind: Any, A: value, Text: constant.StringVal(key)})
		}
		if kind.HoldsCode() {
			values = append(values, value)
		}
	}
	return d.join(kind, values)
}

// listUnder notes that the code named from here on is listed under a key: the
// functions, and if upTo is Interface, the objects too.
func (d *drawer) listUnder(key ast.Expr, value Ref, upTo Kind) {
	if typ := d.Info.TypeOf(key); d.isKey(typ) {
		d.listing = Expr{Op: OpBound, Text: keyName(key)}
	} else if d.kind(typ) == Text && value != Unknown {
		d.listing = Expr{Op: OpKeyed, Kind: upTo, B: value}
	}
}

type member struct {
	field *types.Var
	value ast.Expr
}

func (d *drawer) members(e *ast.CompositeLit, shape *types.Struct) []member {
	members := make([]member, 0, len(e.Elts))
	for i, element := range e.Elts {
		if pair, ok := element.(*ast.KeyValueExpr); !ok {
			members = append(members, member{shape.Field(i), element})
		} else if field, ok := d.Info.Uses[pair.Key.(*ast.Ident)].(*types.Var); ok {
			members = append(members, member{field, pair.Value})
		}
	}
	return members
}

func (d *drawer) structLiteral(e *ast.CompositeLit, owner *typeFacts, shape *types.Struct) Ref {
	members := d.members(e, shape)
	if len(owner.row.Fields) > 0 {
		return d.literalAsCall(e, owner, members)
	}
	if owner.row.Role == framework.Carrier {
		return d.carrierLiteral(members)
	}
	object := Unknown
	if owner.row.Role == framework.Command {
		object, d.listing = d.emit(Expr{Op: OpCommand, Kind: Holder, Text: owner.symbol, B: d.region}), Expr{}
	} else {
		d.listByMember(members)
	}
	path, _ := Split(owner.symbol)
	isForeign := d.IsStandard(path)
	switch {
	case isForeign:
	case len(members) > 0:
		d.fn.Literals = append(d.fn.Literals, owner.symbol)
	case !d.isUnused:
		d.fn.Literals = append(d.fn.Literals, owner.symbol+Empty)
	}
	for _, m := range members {
		value := d.as(d.convert(m.value, m.field.Type()), m.field.Type())
		if !isForeign || d.fn.Exprs[value].Kind.HoldsCode() {
			d.store(d.field(owner, m.field, object), value, m.value.End(), Defines)
		}
		if d.isWrapped(m.field) {
			object = value
		}
	}
	if _, isPointer := d.Info.TypeOf(e).Underlying().(*types.Pointer); isPointer {
		return d.emit(Expr{Op: OpNew, Kind: owner.kind, A: object})
	}
	return object
}

// carrierLiteral is a container of the code in its fields.
func (d *drawer) carrierLiteral(members []member) Ref {
	var held []Ref
	for _, m := range members {
		if value := d.as(d.convert(m.value, m.field.Type()), m.field.Type()); d.fn.Exprs[value].Kind.HoldsCode() {
			held = append(held, value)
			d.fn.Stores = append(d.fn.Stores, Store{Unknown, value, d.region, d.pos(m.value.End()), Fits})
		}
	}
	if len(held) == 0 {
		return d.emit(Expr{Op: OpNew, Kind: Holder})
	}
	return d.join(Holder, held)
}

// listByMember lists a literal's functions under its key press or, if they are
// not in a table already, under its first text.
func (d *drawer) listByMember(members []member) {
	if !slices.ContainsFunc(members, func(m member) bool { return d.kind(m.field.Type()) == Function }) {
		return
	}
	if i := slices.IndexFunc(members, func(m member) bool { return d.isKey(m.field.Type()) }); i >= 0 {
		d.listing = Expr{Op: OpBound, Text: keyName(members[i].value)}
		return
	}
	i := slices.IndexFunc(members, func(m member) bool { return d.kind(m.field.Type()) == Text })
	if d.listing.Op != OpUnknown {
		return
	}
	if i >= 0 {
		if _, isName := members[i].value.(*ast.Ident); isName || d.Info.Types[members[i].value].Value != nil {
			d.listUnder(members[i].value, d.expr(members[i].value), Function)
			return
		}
	}
	for _, m := range members {
		if symbol := d.mayBeKey(m.field.Type()); symbol != "" {
			d.listing = Expr{Op: OpBound, Text: keyName(m.value), B: d.text(Text, symbol)}
			return
		}
	}
}

// literalAsCall makes the fields that a row numbers the arguments of a call.
func (d *drawer) literalAsCall(e *ast.CompositeLit, owner *typeFacts, members []member) Ref {
	args := make([]Ref, 1+len(owner.row.Fields))
	for i := range args[1:] {
		args[i+1] = NotGiven
	}
	for _, m := range members {
		value := d.convert(m.value, m.field.Type())
		if i := slices.IndexFunc(owner.row.Fields, func(names string) bool { return slices.Contains(strings.Split(names, "|"), m.field.Name()) }); i >= 0 {
			args[i+1] = value
		} else if d.kind(m.field.Type()) == Function {
			args = append(args, value)
		}
	}
	if owner.row.Role == framework.Literal {
		if args[1] == NotGiven {
			return d.text(Text, "")
		}
		return args[1]
	}
	d.addCall(Call{Symbol: owner.symbol, Args: args}, e)
	return Unknown
}
