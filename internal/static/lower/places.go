package lower

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"

	"github.com/zerotelemetry/zerotelemetry/internal/static/destination"
	"github.com/zerotelemetry/zerotelemetry/internal/static/stubs"
	"github.com/zerotelemetry/zerotelemetry/internal/static/summary"
)

// A place is an expression's value, and where a store to the expression goes.
type place struct {
	value ref
	typ   types.Type

	local *local

	slot     summary.Symbol
	base     ref // the struct whose field the slot is
	embedded bool
	outside  *types.Package // whose code reads the slot out of sight

	// A part of a collection or of an address is stored by changing the whole.
	whole  *place
	at     destination.Place
	nested bool // the part keeps the places of its own elements
	key    ref
	given  ref     // the key, if it is a parameter
	row    *callee // of a field or variable
}

// An update says what a store does to the value that was there.
type update uint8

const (
	replace update = iota // x = v
	change                // x.f = v, which aliases see
	grow                  // the same, and v is x with more text at its end
	extend                // x may also hold v
)

// place lowers e once, for reading and for writing.
func (l *lowerer) place(e ast.Expr) place {
	t := l.Info.TypeOf(e)
	switch e := e.(type) {
	case *ast.ParenExpr:
		return l.place(e.X)
	case *ast.Ident:
		if variable, ok := l.Info.ObjectOf(e).(*types.Var); ok {
			return l.variable(e, variable)
		}
	case *ast.SelectorExpr:
		if sel := l.Info.Selections[e]; sel != nil && sel.Kind() == types.FieldVal {
			return l.selectFields(l.place(e.X), sel.Recv(), sel.Index())
		} else if variable, ok := l.Info.Uses[e.Sel].(*types.Var); ok && sel == nil {
			return l.variable(e, variable)
		}
	case *ast.IndexExpr:
		if collection := l.Info.TypeOf(e.X); !is[*types.Signature](collection) {
			return l.indexed(e, collection)
		}
	case *ast.SliceExpr:
		whole := l.place(e.X)
		return place{value: l.slice(e, whole.value), typ: t, whole: &whole, nested: l.isList(elementOf(t))}
	case *ast.TypeAssertExpr:
		if whole := l.place(e.X); whole.row != nil && l.isAddress(l.Info.TypeOf(e.Type)) {
			return place{value: l.assert(whole.value, l.Info.TypeOf(e.Type)), typ: t, whole: &whole, nested: true}
		} else {
			return place{value: l.assert(l.read(whole), l.Info.TypeOf(e.Type)), typ: t}
		}
	case *ast.StarExpr:
		whole := l.place(e.X)
		return place{value: whole.value, typ: t, whole: &whole, nested: true}
	}
	return place{value: l.expr(e), typ: t}
}

// read returns a place's value to someone who may keep it.
func (l *lowerer) read(p place) ref {
	if l.classOf(p.typ) <= summary.Text {
		return p.value
	}
	for holder := &p; holder != nil; holder = holder.whole {
		if holder.local != nil {
			holder.local.isShared = true
		}
	}
	return p.value
}

func (l *lowerer) variable(e ast.Expr, variable *types.Var) place {
	p := place{typ: variable.Type()}
	if p.local = l.locals[variable]; p.local != nil {
		p.value = l.valueOf(p.local)
		return p
	}
	class := l.classOf(p.typ)
	if class == summary.Number {
		p.value = l.hole(destination.Number)
	}
	if class <= summary.Number || variable.Pkg() == nil || variable.Parent() != variable.Pkg().Scope() {
		return p
	}
	if row := l.table(variable.Pkg()).Rows[variable.Name()]; row != nil {
		p.row = &callee{symbol: summary.Named(variable.Pkg().Path(), variable.Name()), pkg: variable.Pkg(), row: row}
		p.value = l.evaluate(row.Results[0], class, nil)
		return p
	}
	p.slot = l.slotOf(nil, variable)
	if l.load(&p, variable, class); class >= summary.Object {
		l.ops[p.value].Site = l.site(e)
	}
	l.obtain(e, p.value, p.typ, variable.Pkg())
	return p
}

func (l *lowerer) load(p *place, variable *types.Var, class summary.Class) {
	op := summary.Op{Code: summary.Load, Class: class, Sym: p.slot, Args: []ref{p.base}}
	if variable.Exported() {
		op.Flags |= summary.Exported
	}
	if isNilable(p.typ) {
		op.Flags |= summary.Nilable
	}
	if l.isOutOfSight(variable.Pkg()) {
		op.Flags |= summary.Foreign
	}
	if op.Has(summary.Foreign) || l.table(variable.Pkg()).Modelled {
		p.outside = variable.Pkg()
	}
	p.value = l.emit(op)
}

// selectFields follows a path of fields from base, a value of type t.
func (l *lowerer) selectFields(base place, t types.Type, path []int) place {
	for _, index := range path {
		owner := deref(t)
		fields, ok := coreOf(owner).(*types.Struct)
		if !ok {
			return place{}
		}
		base, t = l.field(base, owner, fields.Field(index)), fields.Field(index).Type()
	}
	return base
}

func (l *lowerer) field(base place, owner types.Type, field *types.Var) place {
	p := place{typ: field.Type()}
	class := l.classOf(p.typ)
	if named, ok := owner.(*types.Named); ok && class != summary.Untracked && len(l.table(named.Obj().Pkg()).Rows) > 0 {
		pkg, name := named.Obj().Pkg(), named.Obj().Name()+"."+field.Name()
		if row := l.table(pkg).Rows[name]; row != nil {
			whole := base
			p.whole, p.row = &whole, &callee{symbol: summary.Named(pkg.Path(), name), pkg: pkg, row: row}
			if p.value = l.evaluate(row.Results[0], class, []ref{base.value}); p.value != none {
				return p
			}
		}
	}
	switch {
	case class == summary.Untracked:
	case class == summary.Number:
		p.value = l.hole(destination.Number)
	case p.row != nil || l.isAddress(owner):
		p.value, p.outside = l.derived(base.value), field.Pkg()
	default:
		p.slot, p.base, p.embedded = l.slotOf(owner, field), l.orUnknown(base.value), field.Embedded() && types.IsInterface(p.typ)
		l.load(&p, field, class)
	}
	return p
}

func (l *lowerer) indexed(e *ast.IndexExpr, t types.Type) place {
	whole := l.place(e.X)
	p := place{at: l.placeOf(e.Index), typ: elementOf(t), nested: l.isList(elementOf(t)), whole: &whole}
	if isTypeParam(p.typ) {
		p.at = destination.Anywhere
	}
	if m, ok := coreOf(t).(*types.Map); ok && l.tracksKeys(m) {
		p.key = l.exprAs(e.Index, m.Key())
	} else {
		l.discard(e.Index)
	}
	p.value = l.element(whole.value, t, p.at)
	if v := l.localOf(e.Index); v != nil && v.class == summary.Text && l.ops[l.valueOf(v)].Code == summary.Param && !p.nested && !isTypeParam(p.typ) {
		p.given = l.valueOf(v)
		l.keyBy(p.value, summary.Elem, p.given)
	}
	return p
}

// keyBy lets a parameter decide the place of an Elem or a Place.
func (l *lowerer) keyBy(r ref, code summary.Code, key ref) ref {
	if key != none && l.ops[r].Code == code {
		l.ops[r].Args = append(l.ops[r].Args, key)
	}
	return r
}

func (l *lowerer) placeOf(index ast.Expr) destination.Place {
	switch v := l.Info.Types[index].Value; {
	case v == nil:
	case v.Kind() == constant.String:
		return destination.PlaceOfKey(constant.StringVal(v))
	case v.Kind() == constant.Int:
		if i, exact := constant.Int64Val(v); exact {
			return destination.PlaceOfIndex(i)
		}
	}
	return destination.Anywhere
}

// element returns a part of a collection of type t. A collection of lists
// keeps the places of the inner lists.
func (l *lowerer) element(collection ref, t types.Type, at destination.Place) ref {
	elem := elementOf(t)
	switch class := l.classOf(elem); {
	case class == summary.Number, elem == nil && l.classOf(t) <= summary.Text:
		return l.hole(destination.Number)
	case elem == nil:
		return l.derived(collection)
	case class == summary.Untracked:
		return none
	case is[*types.Map](deref(elem)):
		return collection // its keys stay with its elements
	case isTypeParam(elem): // it may be a list, whose places are not known here
		return l.emit(summary.Op{Code: summary.Elem, Class: class, Args: []ref{l.orUnknown(collection)}})
	case l.isList(elem):
		return l.apply("values", class, collection)
	default:
		op := summary.Op{Code: summary.Elem, Class: class, N: int32(at), Args: []ref{l.orUnknown(collection)}}
		if is[*types.Map](t) || is[*types.Chan](t) {
			op.Flags = summary.Nilable
		}
		return l.emit(op)
	}
}

func (l *lowerer) placed(r ref, at destination.Place, nested bool) ref {
	if nested || r == none {
		return r
	}
	return l.emit(summary.Op{Code: summary.Place, Class: max(l.classAt(r), summary.Mutable), N: int32(at), Args: []ref{r}})
}

// addressOf returns a pointer to p (L4). That of a struct is the struct.
func (l *lowerer) addressOf(p place, at ast.Node) ref {
	class := l.classOf(p.typ)
	switch v := p.local; {
	case class <= summary.Number:
		if v != nil {
			l.rebind(v, l.hole(destination.Number))
		}
		return none
	case class == summary.Object && is[*types.Struct](p.typ):
		if v != nil {
			v.pointers = p.value
		}
		return l.read(p)
	case v != nil:
		cell := l.cell(class, summary.Writable, l.read(p))
		if v.isShared = true; !l.isAddress(p.typ) || isPointer(p.typ) {
			v.pointers = l.union(v.pointers, cell)
		}
		l.rebind(v, cell)
		return cell
	case p.slot == "" && p.whole == nil:
		return l.cell(class, summary.Fresh|summary.Writable, p.value)
	}
	written := l.cell(class, summary.Fresh|summary.Writable, none)
	p.outside = nil
	l.store(p, at, written, extend)
	return l.union(l.read(p), written)
}

func (l *lowerer) store(p place, at ast.Node, r ref, how update) {
	if p.outside != nil {
		l.handOver(at, r, p.typ, p.outside)
	}
	if p.whole != nil && isNamed(p.typ, "reflect", "Type") {
		l.hand(at, l.reflected, summary.AnyMethod, none) // L6
	}
	switch class := l.classOf(p.typ); {
	case p.local != nil:
		l.storeLocal(p, r, how)
	case p.row != nil:
		l.storeRow(p, at, r, how)
	case class == summary.Object && is[*types.Struct](p.typ) && p.nested && r != none:
		l.overwrite(p.typ, r)
	case p.whole != nil:
		if l.storePart(p, at, r); (how == change || how == grow) && !p.nested {
			l.write(p.value, p.typ, r, how)
		}
	case r == none || class <= summary.Number:
	case p.slot != "":
		stored := l.additionTo(p, r)
		op := summary.Op{Code: summary.Store, Sym: p.slot, Args: []ref{p.base, l.when(l.guard, stored)}}
		if p.embedded {
			op.Flags = summary.Embedded
		}
		if how != replace && (how != change || isNilable(p.typ)) || stored != r {
			op.Flags |= summary.Grows
		}
		if p.base != none && l.classAt(r) < summary.Callable {
			at = nil // only handing over a function, or setting a variable, can be a finding
		}
		if l.emitAt(at, op); how != replace && isNilable(p.typ) {
			l.write(p.value, p.typ, r, how)
		}
	case how != replace:
		l.write(p.value, p.typ, r, how)
	}
}

// additionTo returns what x.f = append(x.f, v) adds: v, in no fixed place. The
// lists that other values of x's type hold then stay out of it.
func (l *lowerer) additionTo(p place, r ref) ref {
	op := &l.ops[r]
	if op.Has(summary.Cell) && len(op.Args) == 1 {
		op = &l.ops[op.Args[0]]
	}
	if op.Code != summary.Apply || op.Sym != appendSymbol {
		return r
	}
	for i, arg := range op.Args {
		for l.ops[arg].Code == summary.Union && l.ops[arg].Flags == 0 && len(l.ops[arg].Args) == 1 {
			arg = l.ops[arg].Args[0]
		}
		if list := &l.ops[arg]; list.Code == summary.Load && list.Sym == p.slot && list.Arg(0) == p.base {
			return l.cell(l.classAt(r), summary.Fresh, l.placed(op.Args[1-i], destination.Anywhere, l.isList(elementOf(p.typ))))
		}
	}
	return r
}

const appendSymbol summary.Symbol = "append"

func (l *lowerer) overwrite(t types.Type, r ref) {
	l.emit(summary.Op{Code: summary.Store, Sym: summary.Symbol(string(l.typeSymbol(t)) + ".*"), Args: []ref{none, r}})
}

func (l *lowerer) storePart(p place, at ast.Node, r ref) {
	if l.classOf(p.typ) <= summary.Number {
		if r = none; l.isAddress(p.whole.typ) && !p.nested {
			r = l.unknown() // an address changed byte by byte
		}
	}
	if l.classOf(p.whole.typ) <= summary.Text {
		if v := p.whole.local; v != nil && l.ops[p.whole.value].Code == summary.Const {
			l.rebind(v, l.unknown()) // and so is a text
		}
		return
	}
	if r = l.union(l.keyBy(l.placed(r, p.at, p.nested), summary.Place, p.given), l.placed(p.key, destination.MapKey, false)); r != none {
		l.store(*p.whole, at, r, extend)
	}
}

func (l *lowerer) write(pointer ref, t types.Type, r ref, how update) {
	if pointer == none {
		return
	}
	op := summary.Op{Code: summary.Write, Args: []ref{pointer, l.when(l.guard, r)}}
	if t != nil && !isTypeParam(innermost(t)) {
		op.N = int32(max(l.classOf(t), summary.Mutable))
	}
	if how == grow {
		op.Flags, op.Args[1] = summary.Grows, l.derived(r)
	}
	l.emit(op)
}

func (l *lowerer) storeLocal(p place, r ref, how update) {
	v := p.local
	if r = l.orUnknown(r); how == replace {
		v.isShared = v.isShared || !l.ops[r].Has(summary.Fresh) && !l.isZero(r)
		if v.pointers != none && v.class == summary.Object && is[*types.Struct](v.typ) {
			l.overwrite(v.typ, r)
		} else if v.pointers != none {
			l.write(v.pointers, v.typ, r, change)
			r = v.pointers
		} else {
			r = l.copied(v, r)
		}
		l.rebind(v, r)
		return
	}
	old := l.valueOf(v)
	if v.isShared || v.scope != l.scope || len(v.captures) > 0 && how == extend {
		l.write(old, v.typ, r, how)
	}
	if how == extend {
		l.rebind(v, l.union(old, r))
	} else {
		l.rebind(v, l.cell(v.class, writable(v.typ), r))
	}
}

// storeRow sets a field or variable that has a row, and returns what the
// struct then holds.
func (l *lowerer) storeRow(p place, at ast.Node, r ref, how update) ref {
	args := []ref{none, l.orUnknown(r)}
	if p.whole != nil {
		args[0] = p.whole.value
	}
	if how == extend {
		args[1] = l.union(p.value, r)
	}
	if l.effects(at, p.row, args); !p.row.row.Holds {
		l.handOver(at, r, p.typ, p.row.pkg)
	}
	if p.row.row.Reroutes {
		l.reroute(args[0], args[1])
	}
	changed := l.evaluate(p.row.row.Sets[0], summary.Mutable, args)
	if changed != none && p.whole != nil {
		l.store(*p.whole, at, changed, change)
	}
	return changed
}

func isAddressOf(e ast.Expr) (ast.Expr, bool) {
	if unary, ok := ast.Unparen(e).(*ast.UnaryExpr); ok && unary.Op == token.AND {
		_, isLiteral := ast.Unparen(unary.X).(*ast.CompositeLit)
		return unary.X, !isLiteral
	}
	return nil, false
}

// writable returns the flag of a cell that is followed wherever an interface
// takes it. A slice is followed only into calls.
func writable(t types.Type) summary.Flags {
	if is[*types.Slice](t) {
		return 0
	}
	return summary.Writable
}

// updateOf tells the rows that append to an argument from those that set it.
func updateOf(e *stubs.Expr) update {
	if e.Function == "concat" {
		return grow
	}
	return change
}
