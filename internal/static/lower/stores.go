package lower

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/zerotelemetry/zerotelemetry/internal/static/destination"
	"github.com/zerotelemetry/zerotelemetry/internal/static/stubs"
	"github.com/zerotelemetry/zerotelemetry/internal/static/summary"
)

// This file stores to places (L4).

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
		// An element may be a pointer or a collection that others hold too.
		if l.storePart(p, at, r); (how == change || how == grow) && !p.nested || how == extend && p.isElement && isNilable(p.typ) {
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
	if p.isElement || !p.nested {
		r = l.keyBy(l.placed(r, p.at, p.nested), summary.Place, p.given)
	}
	if r = l.union(r, l.placed(p.key, destination.MapKey, false)); r != none {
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
		isNew := l.ops[r].Has(summary.Fresh) && !l.held[r]
		if v.isShared = v.isShared || !isNew && !l.isZero(r); isNew {
			l.held[r] = true
		}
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
