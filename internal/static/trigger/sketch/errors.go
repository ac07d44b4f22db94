package sketch

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/zerotelemetry/zerotelemetry/internal/static/trigger/framework"
)

// Errors are many, so they have no locals: only the call that last set a variable is known.
type givenError struct {
	value    Ref
	region   int32
	isShared bool // a function literal sets it, who knows when
}

func (d *drawer) setError(v *types.Var, value Ref) {
	body := d.fn.Regions[d.fn.Bodies[d.fn.Regions[d.region].Body].Region]
	isOuter := v.Parent() == v.Pkg().Scope() || d.pos(v.Pos()) < body.Start
	d.errors[v] = givenError{value, d.region, isOuter || d.errors[v].isShared}
}

// errorIn returns what an error variable holds, if it was set on every way here.
func (d *drawer) errorIn(v *types.Var) Ref {
	given, region := d.errors[v], d.region
	for region > given.region && d.fn.Regions[region].Marks&Loop == 0 {
		region = d.fn.Regions[region].Parent
	}
	if region != given.region || given.isShared || d.fn.Exprs[given.value].Op != OpResult {
		return Unknown
	}
	return given.value
}

// passesErrorOn reports whether a branch only hands a callee's error to the caller.
// Most tests do, and none of them is worth a region.
func (d *drawer) passesErrorOn(s *ast.IfStmt, cond Ref) bool {
	test := d.fn.Exprs[cond]
	if test.Op != OpNot || d.fn.Exprs[test.A].Op != OpEqual || !d.isFailureTest(s.Cond) {
		return false
	}
	if result := d.fn.Exprs[d.fn.Exprs[test.A].A]; result.Op != OpResult || framework.Of(d.fn.Calls[result.A].Symbol).Role != "" {
		return false
	}
	if n := len(s.Body.List); n > 0 {
		if leave, ok := s.Body.List[n-1].(*ast.ReturnStmt); ok && len(leave.Results) > 0 {
			last := leave.Results[len(leave.Results)-1]
			return isError(d.Info.TypeOf(last)) && !d.Info.Types[last].IsNil()
		}
	}
	return d.endsFatally(s.Body.List)
}

// isOwnError reports whether a failure is a package's variable, or is made from no other error.
func (d *drawer) isOwnError(e ast.Expr) bool {
	switch e := ast.Unparen(e).(type) {
	case *ast.SelectorExpr:
		return d.isOwnError(e.Sel)
	case *ast.Ident:
		v, ok := d.Info.Uses[e].(*types.Var)
		return ok && v.Pkg() != nil && v.Parent() == v.Pkg().Scope()
	case *ast.CallExpr:
		return d.rowOf(e).Role == framework.NewError && !slices.ContainsFunc(e.Args, func(arg ast.Expr) bool { return isError(d.Info.TypeOf(arg)) && !d.isOwnError(arg) })
	}
	return false
}

// isFailure tells an error that is made or passed on from the outcome of some
// other work, as in "return runOffline()".
func (d *drawer) isFailure(e ast.Expr, results int) bool {
	call, ok := ast.Unparen(e).(*ast.CallExpr)
	if !ok {
		return !d.Info.Types[e].IsNil()
	}
	if typ := d.Info.TypeOf(call); typ != nil && !types.IsInterface(typ) {
		return true // it is never nil as an error
	}
	for _, arg := range call.Args {
		if isError(d.Info.TypeOf(arg)) || d.Info.Types[arg].Value != nil && d.kind(d.Info.TypeOf(arg)) == Text {
			return true
		}
	}
	return results > 1
}
