package sketch

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/zerotelemetry/zerotelemetry/internal/static/trigger/framework"
)

func (d *drawer) forStatement(s *ast.ForStmt) outcome {
	defer func(outer place) { d.place = outer }(d.place)
	d.statement(s.Init)
	from := receivedFrom(s.Post)
	ticks := from != nil && isClock(d.Info.TypeOf(from))
	if ticks = ticks || d.isPause(s.Cond); s.Cond == nil || (s.Post == nil || ticks) && d.isStopSignal(s.Cond, s.Body) {
		if (ticks || d.waitsOnClock(s.Body, 1)) && !d.endsWithItsWork(s.Body) {
			d.marks |= Repeats
		}
	}
	d.inLoop = true
	d.open(True, s.Pos(), s.For, s.End(), Loop)
	cond := True
	if s.Cond != nil {
		cond = d.expr(s.Cond)
	}
	d.branch(d.and(cond, Unknown), s.Pos(), s.Body, s.Body.List, 0)
	d.statement(s.Post)
	return goesOn
}

func (d *drawer) rangeStatement(s *ast.RangeStmt) outcome {
	defer func(outer place) { d.place = outer }(d.place)
	typ := d.Info.TypeOf(s.X)
	list, element := d.expr(s.X), s.Value
	if isClock(typ) && !d.endsWithItsWork(s.Body) {
		d.marks |= Repeats
	}
	op, awaits := OpIndex, Unknown
	switch typ.Underlying().(type) {
	case *types.Chan:
		if op, element = OpReceive, s.Key; !isClock(typ) {
			awaits = list
		}
	case *types.Signature:
		d.addCall(Call{Mode: Dynamic, Fun: list, Args: []Ref{Unknown}}, s.X)
		list = Unknown
	}
	d.inLoop = true
	d.open(Unknown, s.Pos(), s.Body.Pos(), s.End(), Loop)
	d.fn.Regions[d.region].Awaits = awaits
	if element != s.Key {
		d.assignTo(s.Key, s.Body.Pos(), func(types.Type) Ref { return Unknown })
	}
	d.assignTo(element, s.Body.Pos(), func(to types.Type) Ref { return d.op(op, d.kind(to), list, Unknown) })
	body := d.block(s.Body.List, s.End())

	// A search through a list of names goes on only if it does for each.
	if name, ok := s.Value.(*ast.Ident); ok && body.passes > True && body.exits&(byBreak|byContinue) == 0 {
		if v, ok := d.Info.Defs[name].(*types.Var); ok && d.kind(v.Type()) == Text {
			return outcome{passes: d.emit(Expr{Op: OpEach, Kind: Bool, A: body.passes, B: d.local(v)}), exits: body.exits, tested: s.Pos()}
		}
	}
	return goesOn
}

func (d *drawer) selectStatement(s *ast.SelectStmt) outcome {
	all := goesOn
	for _, clause := range s.Body.List {
		clause := clause.(*ast.CommClause)
		outer, from := d.place, receivedFrom(clause.Comm)
		d.statement(clause.Comm)
		awaits := Unknown
		if from != nil && !isClock(d.Info.TypeOf(from)) {
			d.marks &^= Repeats // this case runs when there is work, and not by the clock
			if _, isUsed := clause.Comm.(*ast.AssignStmt); isUsed && d.inLoop {
				if _, isCall := from.(*ast.CallExpr); !isCall {
					awaits = d.expr(from)
				}
			}
		}
		d.open(Unknown, clause.Pos(), clause.Colon, clause.End(), 0)
		d.fn.Regions[d.region].Awaits = awaits
		all.exits |= d.block(clause.Body, clause.End()).exits
		d.place = outer
	}
	return all
}

func receivedFrom(s ast.Stmt) ast.Expr {
	var e ast.Expr
	switch s := s.(type) {
	case *ast.ExprStmt:
		e = s.X
	case *ast.AssignStmt:
		e = s.Rhs[0]
	}
	if receive, ok := ast.Unparen(e).(*ast.UnaryExpr); ok && receive.Op == token.ARROW {
		return receive.X
	}
	return nil
}

// waitsOnClock looks for a sleep or a tick, also in the package's own helpers,
// to the given depth. The wait of an inner loop, such as a retry, is that loop's.
func (d *drawer) waitsOnClock(body *ast.BlockStmt, depth int) (waits bool) {
	ast.Inspect(body, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.FuncLit, *ast.GoStmt, *ast.ForStmt, *ast.RangeStmt:
			return false
		case *ast.IfStmt:
			// So is the pause after a failure.
			if d.isFailureTest(n.Cond) {
				return false
			}
		case *ast.UnaryExpr:
			waits = waits || n.Op == token.ARROW && isClock(d.Info.TypeOf(n.X))
		case *ast.CallExpr:
			waits = waits || d.rowOf(n).Role == framework.Sleep
			if depth > 0 && !waits {
				helper := d.declarationOf(typeutil.StaticCallee(d.Info, n))
				waits = helper != nil && d.waitsOnClock(helper.Body, depth-1)
			}
		}
		return !waits
	})
	return waits
}

// endsWithItsWork tells a poll or a retry from an endless loop, which is left
// only on a failure or when it is told to stop.
func (d *drawer) endsWithItsWork(body *ast.BlockStmt) (ends bool) {
	inner := map[string]bool{} // labels
	var visit func(node ast.Node, breaks bool)
	visit = func(node ast.Node, breaks bool) {
		ast.Inspect(node, func(n ast.Node) bool {
			switch n := n.(type) {
			case *ast.FuncLit:
				return false
			case *ast.LabeledStmt:
				inner[n.Label.Name] = true
			case *ast.ReturnStmt:
				ends = true
			case *ast.BranchStmt:
				ends = ends || n.Tok == token.BREAK && (n.Label == nil && breaks || n.Label != nil && !inner[n.Label.Name])
			case *ast.IfStmt:
				if d.isFailureTest(n.Cond) || d.isStopSignal(n.Cond, body) {
					if n.Else != nil {
						visit(n.Else, breaks)
					}
					return false
				}
			case *ast.CommClause:
				if from := receivedFrom(n.Comm); from != nil && !isClock(d.Info.TypeOf(from)) && !d.receivesResult(n.Comm) {
					return false
				}
			case *ast.ForStmt, *ast.RangeStmt, *ast.SwitchStmt, *ast.TypeSwitchStmt, *ast.SelectStmt:
				if n != node {
					visit(n, false)
					return false
				}
			}
			return !ends
		})
	}
	visit(body, true)
	return ends
}

// receivesResult tells the outcome of some work from a signal to stop, a failure
// and a channel that is read until it is closed.
func (d *drawer) receivesResult(comm ast.Stmt) bool {
	assign, ok := comm.(*ast.AssignStmt)
	if !ok || len(assign.Lhs) > 1 {
		return false
	}
	typ := d.Info.TypeOf(assign.Rhs[0])
	return !isError(typ) && !isNamed(typ, "os", "Signal")
}

func (d *drawer) isFailureTest(cond ast.Expr) bool {
	test, ok := ast.Unparen(cond).(*ast.BinaryExpr)
	if ok && test.Op == token.LAND {
		return d.isFailureTest(test.X) || d.isFailureTest(test.Y)
	}
	return ok && test.Op == token.NEQ && isError(d.Info.TypeOf(test.X)) && d.Info.Types[test.Y].IsNil()
}

// isStopSignal reports whether a condition asks a context, or reads only what
// others than the loop set.
func (d *drawer) isStopSignal(cond ast.Expr, loop *ast.BlockStmt) bool {
	if d.isPause(cond) {
		return true
	}
	isOthers := true
	for n := range ast.Preorder(cond) {
		switch n := n.(type) {
		case *ast.CallExpr:
			callee := typeutil.Callee(d.Info, n)
			isOthers = isOthers && callee != nil && callee.Pkg() != nil && (callee.Pkg().Path() == "sync/atomic" || d.isGetter(callee))
		case *ast.Ident:
			object := d.Info.Uses[n]
			if object != nil && object.Pkg() != nil && object.Pkg().Path() == "context" {
				return true
			}
			if v, ok := object.(*types.Var); ok && d.isSetIn(v, loop) {
				isOthers = false
			}
		}
	}
	return isOthers
}

// isPause reports whether a condition is the outcome of a helper that only waits
// on the clock, or until it is told to stop.
func (d *drawer) isPause(cond ast.Expr) bool {
	if not, ok := cond.(*ast.UnaryExpr); ok {
		cond = not.X
	}
	call, ok := cond.(*ast.CallExpr)
	if !ok {
		return false
	}
	helper := d.declarationOf(typeutil.StaticCallee(d.Info, call))
	if helper == nil || !d.waitsOnClock(helper.Body, 0) {
		return false
	}
	for n := range ast.Preorder(helper.Body) {
		if call, ok := n.(*ast.CallExpr); ok {
			if callee := typeutil.Callee(d.Info, call); callee == nil || callee.Pkg() == nil || callee.Pkg().Path() != "time" && callee.Pkg().Path() != "context" {
				return false
			}
		}
	}
	return true
}

// isGetter reports whether a function of the package calls nothing but locks and atomics.
func (d *drawer) isGetter(object types.Object) bool {
	function, _ := object.(*types.Func)
	if function == nil || function.Signature().Params().Len() > 0 {
		return false
	}
	decl := d.declarationOf(function)
	if decl == nil {
		return false
	}
	for n := range ast.Preorder(decl.Body) {
		if call, ok := n.(*ast.CallExpr); ok {
			callee := typeutil.Callee(d.Info, call)
			if callee == nil || callee.Pkg() == nil || !slices.Contains([]string{"sync", "sync/atomic", "context"}, callee.Pkg().Path()) {
				return false
			}
		}
	}
	return true
}

func (d *drawer) isSetIn(v *types.Var, loop *ast.BlockStmt) bool {
	if v.Pkg() == d.Pkg && v.Pos() >= loop.Pos() && v.Pos() < loop.End() {
		return true
	}
	is := func(target ast.Expr) bool {
		if selector, ok := target.(*ast.SelectorExpr); ok {
			target = selector.Sel
		}
		name, ok := target.(*ast.Ident)
		return ok && d.Info.Uses[name] == v
	}
	for n := range ast.Preorder(loop) {
		switch n := n.(type) {
		case *ast.AssignStmt:
			if slices.ContainsFunc(n.Lhs, is) {
				return true
			}
		case *ast.IncDecStmt:
			if is(n.X) {
				return true
			}
		}
	}
	return false
}
