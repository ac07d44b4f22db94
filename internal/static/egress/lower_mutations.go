package egress

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/internal/static/stubs"
)

// pass notes what the callee stores through argument i.
func (l *lowerer) pass(s *site, i int, arg argument, obj *types.Func) {
	c, name := s.callee, s.name
	if c != nil {
		name = c.key
	}
	origin := func() string { return "what " + shortName(name) + " stores" }
	index := min(i, len(s.args)-1)
	var row stubs.Row
	if c != nil && c.row != nil {
		row = *c.row
	}
	isStandard := c != nil && c.opaque
	takesAny := i > 0 && (l.classOf(arg.to) == anything || mentionsTypeParam(arg.to)) && (isPointer(arg.from) || is[*types.Map](arg.from))
	switch {
	case row.Sets[index] != nil:
		if l.classOf(arg.from) == text {
			// In flag.StringVar(&v, name, v, usage) the default adds nothing.
			for later := index + 1; later < len(s.args) && arg.slot != nil; later++ {
				if s.args[later] == arg.value {
					s.args[later] = emptyNode
				}
			}
			l.store(arg.place, arg.syntax, l.evaluated(row.Sets[index], s), change)
		}
	case slices.Contains(row.Fills, index), takesAny && !isStandard && (obj == nil || !onlyReads(obj.Name())):
		if isPointer(arg.from) {
			l.fill(arg.from, arg.syntax, origin)
		}
		if class := l.classOf(arg.from); class == text && !is[*types.Basic](arg.from) || class == anything && arg.local != nil && arg.local.param < 0 {
			l.escape(arg.place, arg.syntax, origin)
		}
	case l.classOf(arg.from) != text, l.lendAsWriter(arg.place, arg.syntax, arg.from, arg.to):
	case l.isMutable(arg.from) || l.isAddress(arg.from):
		if l.isMutable(arg.to) && (c == nil || c.own != nil || c.summary != nil && c.summary.mutations[index] != nil) {
			l.store(arg.place, arg.syntax, l.mutation(s, index), extend)
		}
	case i == 0:
		if c != nil && c.row == nil && isPointer(arg.to) && !(isStandard && obj.Signature().Params().Len() < 2) {
			l.escape(arg.place, arg.syntax, origin)
		}
	case isPointer(arg.from) && (isAddressOf(arg.syntax) || arg.local != nil):
		l.escape(arg.place, arg.syntax, origin)
	}
}

func isAddressOf(e ast.Expr) bool {
	unary, ok := ast.Unparen(e).(*ast.UnaryExpr)
	return ok && unary.Op == token.AND
}

// lendAsWriter notes that whoever gets p, of type from, as an interface of type
// to may write to it. It reports whether that is so.
func (l *lowerer) lendAsWriter(p place, at ast.Node, from, to types.Type) bool {
	if to == nil || !isPointer(from) || !l.isAddress(from) || !strings.Contains(l.methodsOf(to), "Write") {
		return false
	}
	obj := deref(from).(*types.Named).Obj()
	row := l.table(obj.Pkg()).Rows[obj.Name()+".Write"]
	if row == nil || row.Sets[0] == nil {
		return false
	}
	l.store(p, at, l.evaluated(row.Sets[0], &site{in: l.fn, args: []*node{p.value}}), change)
	return true
}
