package egress

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"

	"github.com/zerotelemetry/zerotelemetry/internal/static/destination"
	"github.com/zerotelemetry/zerotelemetry/internal/static/stubs"
)

// A place is an expression's value, and where a store to the expression goes.
type place struct {
	value *node
	typ   types.Type // set for variables and fields

	local *local
	slot  *slot

	// A part of a collection or of an address is stored by changing the whole.
	whole  *place
	at     destination.Place
	nested bool // the part is itself a list
	key    *node
	field  *callee // the row of a field

	isField bool // what has no slot or row is out of sight
}

// An update says what a store does to the value that was there.
type update uint8

const (
	replace update = iota // x = v
	change                // x.f = v, which aliases and callers see
	extend                // x may also hold v
)

// place lowers e once, for reading and for writing. &x and *x are x.
func (l *lowerer) place(e ast.Expr) place {
	switch e := e.(type) {
	case *ast.ParenExpr:
		return l.place(e.X)
	case *ast.Ident:
		if variable, ok := l.Info.ObjectOf(e).(*types.Var); ok {
			return l.variable(e, variable)
		}
	case *ast.SelectorExpr:
		if sel := l.Info.Selections[e]; sel != nil && sel.Kind() == types.FieldVal {
			p, _ := l.selectFields(l.place(e.X), sel.Recv(), sel.Index())
			return p
		} else if variable, ok := l.Info.Uses[e.Sel].(*types.Var); ok && sel == nil {
			return l.variable(e, variable)
		}
	case *ast.IndexExpr:
		if t := l.Info.TypeOf(e.X); !is[*types.Signature](t) {
			return l.indexed(e, t)
		}
	case *ast.SliceExpr:
		whole := l.place(e.X)
		p := place{value: l.slice(e, whole.value)}
		if t := l.Info.TypeOf(e.X); whole.value != nil && elementOf(t) != nil {
			p.whole, p.nested = &whole, l.isList(elementOf(t))
		}
		return p
	case *ast.StarExpr:
		whole := l.place(e.X)
		if whole.value == nil {
			return place{value: l.opaque(e)}
		}
		return place{value: whole.value, whole: &whole, nested: true}
	case *ast.UnaryExpr:
		if e.Op == token.AND {
			return l.place(e.X)
		}
	}
	return place{value: l.expr(e)}
}

func (l *lowerer) variable(e ast.Expr, variable *types.Var) place {
	p := place{typ: variable.Type()}
	if p.local = l.locals[variable]; p.local != nil {
		p.value, p.local.leaks = l.valueOf(p.local), true
		return p
	}
	class := l.classOf(p.typ)
	if class == number {
		p.value = numberNode
	}
	if class == number || variable.Pkg() == nil || variable.Parent() != variable.Pkg().Scope() {
		return p
	}
	if class != text {
		// Whoever uses the variable may call what its initialiser put there.
		if c := l.calleeNamed(keyOf(variable.Pkg(), variable.Name())); c.own != nil && c.own != l.fn || c.summary != nil {
			s := l.newSite(e)
			s.callee, s.only = c, maybeSends
			l.addSite(s)
		}
	}
	if class == untracked {
		return p
	}
	if row := l.table(variable.Pkg()).Rows[variable.Name()]; row != nil {
		p.value, p.isField = l.evaluated(row.Results[0], &site{in: l.fn}), true
		return p
	}
	p.slot = l.variableSlot(variable)
	p.value = p.slot.load
	if p.slot.foreign && class == code && l.isOtherModule(variable.Pkg()) {
		l.obtain(e, p.value, p.typ)
	}
	return p
}

func (a *Analysis) isOtherModule(pkg *types.Package) bool {
	facts := a.Import(pkg.Path())
	return facts == nil || facts.Module != a.Module
}

// selectFields follows a path of fields from base, a value of type t.
func (l *lowerer) selectFields(base place, t types.Type, path []int) (place, types.Type) {
	for _, index := range path {
		owner := deref(t)
		fields, ok := owner.Underlying().(*types.Struct)
		if !ok {
			return place{}, t
		}
		base, t = l.field(base, owner, fields.Field(index)), fields.Field(index).Type()
	}
	return base, t
}

func (l *lowerer) field(base place, owner types.Type, field *types.Var) place {
	p := place{typ: field.Type(), isField: true}
	class := l.classOf(p.typ)
	if class == untracked {
		return p
	}
	if named, ok := owner.(*types.Named); ok && len(l.table(named.Obj().Pkg()).Rows) > 0 {
		c := l.calleeNamed(keyOf(named.Obj().Pkg(), named.Obj().Name()+"."+field.Name()))
		if c.row != nil {
			whole := base
			p.whole, p.field = &whole, c
			p.value = l.evaluated(c.row.Results[0], &site{in: l.fn, args: []*node{base.value}})
		}
		if p.value == nil && class != number && (c.row != nil || l.isAddress(owner)) {
			p.value = unknown(func() string { return describeSlot(c.key) })
		}
	}
	switch {
	case p.value != nil:
	case class == number:
		p.value = numberNode
	case l.classOf(field.Origin().Type()) == anything && !mentionsTypeParam(field.Origin().Type()):
		p.value = unknown(func() string { return "the field " + field.Name() })
	default:
		p.slot = l.fieldSlot(owner, field)
		p.value = p.slot.load
		if declared := field.Origin().Type(); isTypeParam(declared) && class == code {
			p.typ = declared
		}
	}
	return p
}

func mentionsTypeParam(t types.Type) bool {
	for range 4 {
		if t == nil || isTypeParam(deref(t)) {
			return t != nil
		}
		t = elementOf(t)
	}
	return false
}

func (l *lowerer) indexed(e *ast.IndexExpr, t types.Type) place {
	whole := l.place(e.X)
	p := place{at: l.placeOf(e.Index), typ: elementOf(t), nested: l.isList(elementOf(t))}
	if is[*types.Map](t) && l.classOf(t) == text {
		p.key = l.expr(e.Index)
	} else {
		l.discard(e.Index)
	}
	if p.value = l.element(whole.value, t, p.at); whole.value != nil {
		stable := whole
		p.whole = &stable
	}
	return p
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
func (l *lowerer) element(collection *node, t types.Type, at destination.Place) *node {
	describe := func() string { return "an element of a list or map" }
	switch class := l.classOf(elementOf(t)); {
	case isTypeParam(t):
	case class == untracked:
		return nil
	case class == number:
		return numberNode
	}
	if collection == nil {
		return unknown(describe)
	}
	nested := l.isList(elementOf(t))
	n := l.mapped(collection, func(v value) value {
		if nested {
			return v.Filter(func(t destination.Term) bool { return t.At != destination.MapKey })
		}
		return v.Element(at)
	})
	n.starved = describe
	return n
}

func (l *lowerer) placed(n *node, at destination.Place, nested bool) *node {
	if nested {
		return n
	}
	return l.mapped(n, func(v value) value { return v.Placed(at) })
}

func (l *lowerer) store(p place, at ast.Node, n *node, how update) {
	switch {
	case p.local != nil:
		l.storeLocal(p.local, at, n, how)
	case p.slot != nil && n != nil:
		p.slot.writes = append(p.slot.writes, write{l.fn, at.Pos(), at.End(), n})
		if how == change {
			p.slot.changes = append(p.slot.changes, p.slot.writes[len(p.slot.writes)-1])
		}
		if p.slot.foreign {
			l.handOver(at, n, p.typ)
		}
	case p.field != nil:
		l.storeField(p, at, n, how)
	case p.whole != nil:
		if l.classOf(p.typ) == number {
			if n = nil; l.isAddress(p.whole.typ) {
				n = unknown(func() string { return "an address changed byte by byte" })
			}
		}
		if n = union(l.placed(n, p.at, p.nested), l.placed(p.key, destination.MapKey, false)); n != nil {
			l.store(*p.whole, at, n, extend)
		}
	case p.isField:
		l.handOver(at, n, p.typ)
	}
}

func (l *lowerer) storeLocal(v *local, at ast.Node, n *node, how update) {
	if how == extend {
		l.rebind(v, union(l.valueOf(v), n))
	} else {
		l.rebind(v, n)
	}
	if how == replace || n == nil {
		return
	}
	if v.param >= 0 && l.isMutable(v.typ) {
		if v.owner.mutations == nil {
			v.owner.mutations = map[int]*node{}
		}
		v.owner.mutations[v.param] = union(v.owner.mutations[v.param], l.seenFrom(v.owner, n))
	}
	aliases := v.aliases
	v.aliases = nil // they may lead back here
	for _, alias := range aliases {
		l.store(alias, at, n, extend)
	}
	v.aliases = aliases
}

func (l *lowerer) storeField(p place, at ast.Node, n *node, how update) *node {
	s := l.newSite(at)
	s.callee, s.args = p.field, []*node{p.whole.value, n}
	if len(p.field.row.Sends) > 0 {
		l.addSite(s)
	}
	l.handOver(at, n, p.typ)
	changed := l.evaluated(p.field.row.Sets[0], s)
	if changed != nil {
		l.store(*p.whole, at, changed, max(how, change))
	}
	return changed
}

// evaluated returns the node of a row's expression for one call.
func (a *Analysis) evaluated(e *stubs.Expr, s *site) *node {
	if e == nil {
		return nil
	}
	n := computed(func(self *node) value { return e.Eval(rowCall{a, s.in, self, a.argumentsAt(s, self)}) })
	n.widens = true
	return n
}

// escape notes that code out of sight can write to p.
func (l *lowerer) escape(p place, at ast.Node, origin func() string) {
	if p.value != nil && (p.local != nil || p.slot != nil || p.whole != nil) {
		l.store(p, at, computed(func(*node) value { return destination.OfHole(destination.Input, origin()) }), extend)
	}
}

// fill notes that a decoder writes to the exported fields that t leads to.
func (l *lowerer) fill(t types.Type, at ast.Node, origin func() string) {
	if t = deref(t); t == nil || l.filled[t] || l.isAddress(t) {
		return
	}
	l.filled[t] = true
	fields, ok := t.Underlying().(*types.Struct)
	if !ok {
		l.fill(elementOf(t), at, origin)
		return
	}
	marked := false
	for field := range fields.Fields() {
		if !field.Exported() && !field.Embedded() || field.Pkg() != l.Pkg && l.Import(field.Pkg().Path()) == nil {
			continue
		}
		if l.classOf(field.Type()) == text && !marked {
			marked = true
			name, pkg, visible := l.describeOwner(t, field)
			decoded := l.slotNamed(keyOf(pkg, name+"."+allFields), text, visible)
			l.escape(place{value: zeroNode, slot: decoded}, at, origin)
		}
		l.fill(field.Type(), at, origin)
	}
}
