package sketch

import (
	"go/ast"
	"go/constant"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/zerotelemetry/zerotelemetry/internal/static/trigger/framework"
)

// results gives each result of a call.
type results func(i int) Ref

func only(value Ref) results {
	return func(i int) Ref {
		if i > 0 {
			return Unknown
		}
		return value
	}
}

// call draws a call. The marks are for the call itself, and not its arguments.
func (d *drawer) call(e *ast.CallExpr, marks Marks) results {
	fun := d.Info.Types[e.Fun]
	if fun.IsType() {
		return only(d.convert(e.Args[0], fun.Type))
	}
	if fun.IsBuiltin() {
		return only(d.builtin(e))
	}
	var signature *types.Signature
	if fun.Type != nil {
		signature, _ = fun.Type.Underlying().(*types.Signature)
	}
	call, callee := d.callee(e)
	row := framework.Of(call.Symbol)
	if row.Role == framework.Printf {
		if text, ok := d.formatted(e); ok {
			return only(text)
		}
	}
	if row.Role == framework.Printf || row.Role == framework.NewError {
		row = noFacts.row
	}
	if callee != nil && callee.Origin().Signature().TypeParams().Len() > 0 {
		d.instantiate(callee.Origin(), signature, e)
		signature = callee.Origin().Signature() // arguments become interfaces there
	}
	if signature != nil {
		d.arguments(&call, e, signature, row)
	}
	if row.Role == framework.Assign {
		d.store(call.Args[0], call.Args[1], e.End(), Assigns)
		return only(Unknown)
	}
	if row.Role == framework.Change {
		d.store(call.Args[0], Unknown, e.End(), Changes)
		return only(Unknown)
	}
	if row.Role == framework.Decode && row.Into == 0 {
		call.Args[0] = d.assignable(Unknown, firstOf(d.Info.TypeOf(e)), types.Universe.Lookup("any").Type())
	}

	if marks != 0 {
		defer func(outer place) { d.place = outer }(d.place)
		d.open(True, e.Pos(), e.Pos(), e.Lparen, marks)
	}
	if path, _ := Split(call.Symbol); call.Mode == Static && row.Role == "" && d.IsStandard(path) && d.kind(firstOf(d.Info.TypeOf(e))) != Any &&
		!slices.ContainsFunc(call.Args, func(arg Ref) bool { return d.fn.Exprs[arg].Kind.HoldsCode() }) {
		return only(Unknown)
	}
	index := d.addCall(call, e)
	return func(i int) Ref {
		typ := d.Info.TypeOf(e)
		if tuple, ok := typ.(*types.Tuple); ok {
			if i >= tuple.Len() {
				return Unknown
			}
			typ = tuple.At(i).Type()
		}
		if (row.Role == framework.Apply || row.Role == "") && isError(typ) || (row.Role == framework.Pass || row.Role == framework.List) && i == 0 && d.kind(typ) == Opaque {
			return d.emit(Expr{Op: OpResult, Kind: Pointer, A: index, B: int32(i)})
		}
		return d.result(index, i, typ)
	}
}

// formatted makes a concatenation of a format that only puts strings in.
func (d *drawer) formatted(e *ast.CallExpr) (Ref, bool) {
	format := d.Info.Types[e.Args[0]].Value
	if format == nil || e.Ellipsis.IsValid() || slices.ContainsFunc(e.Args[1:], func(arg ast.Expr) bool {
		typ, isBasic := d.Info.TypeOf(arg).(*types.Basic)
		return !isBasic || typ.Info()&types.IsString == 0
	}) {
		return Unknown, false
	}
	text := strings.ReplaceAll(constant.StringVal(format), "%v", "%s")
	parts := strings.Split(text, "%s")
	if len(parts) != len(e.Args) || strings.Count(text, "%") != len(parts)-1 || strings.ContainsAny(text, " \n") { // a name has no spaces
		return Unknown, false
	}
	joined := d.text(Text, parts[0])
	for i, arg := range e.Args[1:] {
		joined = d.op(OpConcat, Text, d.op(OpConcat, Text, joined, d.expr(arg)), d.text(Text, parts[i+1]))
	}
	return joined, true
}

// instantiate tells a generic function which struct it is to return, as the zero
// value of its type parameter. It may hand that to a decoder.
func (d *drawer) instantiate(generic *types.Func, actual *types.Signature, call *ast.CallExpr) {
	if actual == nil || actual.Results().Len() == 0 || d.IsStandard(generic.Pkg().Path()) {
		return
	}
	param, isParam := pointee(generic.Signature().Results().At(0).Type()).(*types.TypeParam)
	returned := pointee(actual.Results().At(0).Type())
	if _, isStruct := returned.Underlying().(*types.Struct); isParam && isStruct {
		d.store(d.typeArgument(d.symbol(generic), param), d.assignable(Unknown, returned, param), call.Pos(), Changes)
	}
}

func (d *drawer) typeArgument(function string, param *types.TypeParam) Ref {
	return d.emit(Expr{Op: OpGlobal, Kind: Any, Text: function + "#" + param.Obj().Name()})
}

func (d *drawer) addCall(call Call, e ast.Node) int32 {
	call.Region, call.Start, call.End = d.region, d.pos(e.Pos()), d.pos(e.End())
	d.fn.Calls = append(d.fn.Calls, call)
	return int32(len(d.fn.Calls) - 1)
}

func (d *drawer) result(call int32, i int, typ types.Type) Ref {
	if d.kind(typ) == Opaque {
		return Unknown
	}
	return d.emit(Expr{Op: OpResult, Kind: d.kind(typ), A: call, B: int32(i)})
}

func (d *drawer) callee(e *ast.CallExpr) (Call, *types.Func) {
	call := Call{Args: make([]Ref, 1, 1+len(e.Args))}
	callee, _ := typeutil.Callee(d.Info, e).(*types.Func)
	if callee == nil {
		call.Mode, call.Fun = Dynamic, d.expr(e.Fun)
		return call, nil
	}
	call.Symbol = d.symbol(callee)
	if selector, ok := ast.Unparen(e.Fun).(*ast.SelectorExpr); ok {
		if selection := d.Info.Selections[selector]; selection != nil && selection.Kind() == types.MethodVal {
			receiver, typ := d.receiver(selector, selection)
			if call.Args[0] = receiver; types.IsInterface(typ) {
				call.Mode, call.Args[0] = Virtual, d.as(receiver, typ)
			}
		}
	}
	if params := callee.Signature().Params(); params.Len() == 2 && callee.Signature().Recv() == nil &&
		d.of(params.At(0).Type()).row.Role == framework.Registrar && d.kind(params.At(1).Type()) == Interface {
		call.Mode = Registers
	}
	return call, callee
}

func (d *drawer) arguments(call *Call, e *ast.CallExpr, signature *types.Signature, row *framework.Row) {
	defer func(outer Expr) { d.listing = outer }(d.listing)
	if i := slices.IndexFunc(e.Args, func(arg ast.Expr) bool { return d.isKey(d.Info.TypeOf(arg)) }); i >= 0 {
		d.listUnder(e.Args[i], Unknown, Function)
	}
	params := signature.Params()
	if len(e.Args) == 1 {
		if tuple, ok := d.Info.TypeOf(e.Args[0]).(*types.Tuple); ok {
			values := d.values(e.Args[0])
			for i := range min(tuple.Len(), params.Len()) {
				call.Args = append(call.Args, d.assignable(values(i), tuple.At(i).Type(), params.At(i).Type()))
			}
			return
		}
	}
	for i, arg := range e.Args {
		typ := params.At(min(i, params.Len()-1)).Type()
		if list, ok := typ.(*types.Slice); ok && signature.Variadic() && i >= params.Len()-1 {
			if typ = list.Elem(); e.Ellipsis.IsValid() {
				call.Args = append(call.Args, d.variadic(d.expr(arg), typ))
				break
			} else if row.Role == "" {
				call.Args = append(call.Args, d.variadic(d.list(e.Args[i:], d.kind(list), typ), typ))
				break
			}
		}
		call.Args = append(call.Args, d.as(d.convert(arg, typ), typ))
	}
	if row.Role == "" {
		// The callee may write whatever it likes through a pointer.
		for _, arg := range call.Args[1:] {
			d.forget(arg, e)
		}
	}
}

// variadic gives a list of arguments the kind of its elements.
func (d *drawer) variadic(list Ref, element types.Type) Ref {
	if d.kind(element) == Function && list != Unknown {
		return d.emit(Expr{Op: OpAs, Kind: Function, A: list})
	}
	return d.as(list, element)
}

func (d *drawer) forget(arg Ref, call *ast.CallExpr) {
	switch e := d.fn.Exprs[arg]; e.Op {
	case OpAs, OpBox, OpNew:
		d.forget(e.A, call)
	case OpBoth:
		d.forget(e.A, call)
		d.forget(e.B, call)
	case OpAddress:
		d.store(e.A, Unknown, call.End(), Changes)
	}
}

func (d *drawer) builtin(e *ast.CallExpr) Ref {
	typ := d.Info.TypeOf(e)
	name := ""
	if object := typeutil.Callee(d.Info, e); object != nil {
		name = object.Name()
	}
	switch name {
	case "len":
		return d.op(OpLen, Number, d.expr(e.Args[0]), Unknown)
	case "make":
		if _, ok := typ.Underlying().(*types.Chan); ok {
			return d.emit(Expr{Op: OpChannel, Kind: Holder})
		}
	case "new":
		if d.Info.Types[e.Args[0]].IsType() {
			return d.emit(Expr{Op: OpNew, Kind: d.kind(typ), A: d.zero(pointee(typ))})
		}
		return d.emit(Expr{Op: OpNew, Kind: d.kind(typ), A: d.expr(e.Args[0])})
	case "append":
		if list, ok := typ.Underlying().(*types.Slice); ok && d.kind(typ).HoldsCode() {
			if e.Ellipsis.IsValid() {
				return d.op(OpBoth, Holder, d.expr(e.Args[0]), d.expr(e.Args[1]))
			}
			return d.op(OpBoth, Holder, d.expr(e.Args[0]), d.list(e.Args[1:], Holder, list.Elem()))
		}
	case "copy":
		d.store(d.placeOf(e.Args[0]), d.expr(e.Args[1]), e.End(), Changes)
		return Unknown
	}
	for _, arg := range e.Args {
		if !d.Info.Types[arg].IsType() {
			d.expr(arg)
		}
	}
	return Unknown
}

// values draws an expression that has several.
func (d *drawer) values(e ast.Expr) results {
	if call, ok := ast.Unparen(e).(*ast.CallExpr); ok {
		return d.call(call, 0)
	}
	return only(d.expr(e))
}

func (d *drawer) rowOf(e *ast.CallExpr) *framework.Row {
	if callee, ok := typeutil.Callee(d.Info, e).(*types.Func); ok {
		return framework.Of(d.symbol(callee))
	}
	return noFacts.row
}
