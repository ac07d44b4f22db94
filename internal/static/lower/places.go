package lower

import (
	"go/ast"
	"go/constant"
	"go/types"

	"github.com/zerotelemetry/zerotelemetry/internal/static/destination"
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
	whole     *place
	at        destination.Place
	isElement bool
	nested    bool // the part keeps the places of its own elements
	key       ref
	given     ref     // the key, if it is a parameter
	row       *callee // of a field or variable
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
		if whole.slot != "" && is[*types.Array](whole.typ) && l.isList(whole.typ) {
			whole.value = l.addressOf(whole, e) // no one has made a cell for it
		}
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
	p := place{at: l.placeOf(e.Index), typ: elementOf(t), nested: l.isList(elementOf(t)), whole: &whole, isElement: true}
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
	case l.holdsMaps(t):
		return l.apply("inner", l.classOf(t), collection) // its keys stay with its elements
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
	if r == none || nested && l.ops[r].Code == summary.Hole {
		return r
	} else if nested {
		return l.apply("nest", l.classAt(r), r)
	}
	return l.emit(summary.Op{Code: summary.Place, Class: max(l.classAt(r), summary.Mutable), N: int32(at), Args: []ref{r}})
}
