package sketch

import (
	"go/ast"
	"go/token"
	"go/types"
)

func (d *drawer) declare(spec *ast.ValueSpec) {
	targets := make([]ast.Expr, len(spec.Names))
	for i, name := range spec.Names {
		targets[i] = name
		if object := d.Info.Defs[name]; len(spec.Values) == 0 && object != nil {
			d.store(d.name(name), d.zero(object.Type()), spec.End(), Defines)
		}
	}
	if len(spec.Values) > 0 {
		d.assign(targets, spec.Values, spec.End())
	}
}

func (d *drawer) assignment(s *ast.AssignStmt) {
	if s.Tok == token.ASSIGN || s.Tok == token.DEFINE {
		d.assign(s.Lhs, s.Rhs, s.End())
		return
	}
	d.expr(s.Rhs[0])
	d.store(d.placeOf(s.Lhs[0]), Unknown, s.End(), Changes)
}

func (d *drawer) assign(targets, sources []ast.Expr, end token.Pos) {
	if len(targets) == len(sources) {
		for i, target := range targets {
			d.assignTo(target, end, func(to types.Type) Ref { return d.convert(sources[i], to) })
		}
		return
	}
	values := d.values(sources[0])
	tuple, _ := d.Info.TypeOf(sources[0]).(*types.Tuple)
	for i, target := range targets {
		d.assignTo(target, end, func(to types.Type) Ref {
			if tuple == nil {
				return values(i)
			}
			return d.assignable(values(i), tuple.At(i).Type(), to)
		})
	}
}

func (d *drawer) assignTo(target ast.Expr, end token.Pos, source func(to types.Type) Ref) {
	if target == nil {
		return
	}
	typ := d.Info.TypeOf(target)
	switch target := ast.Unparen(target).(type) {
	case *ast.Ident:
		d.isUnused = target.Name == "_"
		value, how := source(typ), Assigns
		d.isUnused = false
		if d.Info.Defs[target] != nil {
			how = Defines
		}
		if v, ok := d.Info.ObjectOf(target).(*types.Var); ok && isError(typ) {
			d.setError(v, value)
		} else if d.kind(typ) != Opaque {
			d.store(d.name(target), value, end, how)
		}
	case *ast.IndexExpr:
		defer func(outer Expr) { d.listing = outer }(d.listing)
		d.listUnder(target.Index, d.expr(target.Index), Interface)
		d.store(d.placeOf(target.X), source(typ), end, Changes)
	default:
		value := source(typ)
		if typ != nil {
			value = d.as(value, typ)
		}
		place, how := d.expr(target), Assigns
		if e := d.fn.Exprs[place]; e.Op == OpIndex && e.Text != "" {
			if how = Equips; d.holderOf(place) == Unknown {
				d.fn.Stores = append(d.fn.Stores, Store{Unknown, value, d.region, d.pos(end), how})
			}
		}
		d.store(d.holderOf(place), value, end, how)
	}
}

// placeOf returns the local, variable or field that holds an expression, if any does.
func (d *drawer) placeOf(e ast.Expr) Ref { return d.holderOf(d.expr(e)) }

func (d *drawer) holderOf(place Ref) Ref {
	for ; ; place = d.fn.Exprs[place].A {
		switch d.fn.Exprs[place].Op {
		case OpLocal, OpGlobal, OpField:
			return place
		case OpIndex, OpSlice, OpAddress:
		default:
			return Unknown
		}
	}
}

// leave draws a return statement, and reports whether it returns an error.
func (d *drawer) leave(s *ast.ReturnStmt) (fails bool) {
	declared := d.signature.Results()
	how := Returns
	if n := declared.Len(); n > 0 && len(s.Results) == n && isError(declared.At(n-1).Type()) && d.isFailure(s.Results[n-1], n) {
		if how = Fails; d.isOwnError(s.Results[n-1]) && !d.errors[declared.At(n-1)].isShared {
			body := &d.fn.Bodies[d.fn.Regions[d.region].Body]
			body.Refusals = append(body.Refusals, d.region)
		}
	}
	d.isUnused = declared.Len() > 1
	defer func() { d.isUnused = false }()
	var values results
	var tuple *types.Tuple
	if len(s.Results) == 1 && declared.Len() > 1 {
		values = d.values(s.Results[0])
		tuple, _ = d.Info.TypeOf(s.Results[0]).(*types.Tuple)
	}
	for i := range declared.Len() {
		var value Ref
		switch typ := declared.At(i).Type(); {
		case len(s.Results) == 0:
			value = d.variable(declared.At(i), s.Pos())
		case values == nil:
			value = d.convert(s.Results[i], typ)
		case tuple != nil:
			value = d.assignable(values(i), tuple.At(i).Type(), typ)
		}
		d.give(d.fn.Bodies[d.fn.Regions[d.region].Body].Results[i], declared.At(i).Type(), value, s.End(), how)
	}
	return how == Fails
}

func (d *drawer) give(result int32, typ types.Type, value Ref, end token.Pos, how How) {
	if result != NoLocal {
		d.store(d.emit(Expr{Op: OpLocal, Kind: d.kind(typ), A: result, B: d.region}), value, end, how)
	}
}
