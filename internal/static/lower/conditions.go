package lower

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/internal/static/destination"
	"github.com/zerotelemetry/zerotelemetry/internal/static/summary"
)

// findConstants notes the variables that the linker sets and nothing changes (L2).
func (p *packageLowerer) findConstants() {
	if len(p.Linked) == 0 {
		return
	}
	p.constants = map[*types.Var]string{}
	for _, name := range p.Pkg.Scope().Names() {
		variable, ok := p.Pkg.Scope().Lookup(name).(*types.Var)
		if value, isSet := p.Linked[p.Pkg.Path()+"."+name]; ok && isSet && (!variable.Exported() || p.Pkg.Name() == "main") {
			p.constants[variable] = value
		}
	}
	for _, file := range p.Files {
		ast.Inspect(file, func(n ast.Node) bool {
			var changed []ast.Expr
			if assign, ok := n.(*ast.AssignStmt); ok {
				changed = assign.Lhs
			} else if loop, ok := n.(*ast.RangeStmt); ok {
				changed = []ast.Expr{loop.Key, loop.Value}
			} else if unary, ok := n.(*ast.UnaryExpr); ok && unary.Op == token.AND {
				changed = []ast.Expr{unary.X}
			}
			for _, e := range changed {
				delete(p.constants, p.variableNamed(e))
			}
			return true
		})
	}
}

func (p *packageLowerer) variableNamed(e ast.Expr) *types.Var {
	ident, _ := ast.Unparen(e).(*ast.Ident)
	variable, _ := p.Info.Uses[ident].(*types.Var)
	return variable
}

func (l *lowerer) constantOf(e ast.Expr) constant.Value {
	if v := l.Info.Types[e].Value; v != nil || len(l.constants) == 0 {
		return v
	} else if value, ok := l.constants[l.variableNamed(e)]; ok {
		return constant.MakeString(value)
	}
	return nil
}

// truth returns a condition's value, if it is constant.
func (l *lowerer) truth(e ast.Expr) (value, known bool) {
	if v := l.constantOf(e); v != nil && v.Kind() == constant.Bool {
		return constant.BoolVal(v), true
	}
	switch e := ast.Unparen(e).(type) {
	case *ast.UnaryExpr:
		value, known = l.truth(e.X)
		return !value, known && e.Op == token.NOT
	case *ast.BinaryExpr:
		if e.Op == token.LAND || e.Op == token.LOR {
			decides := e.Op == token.LOR
			x, knowsX := l.truth(e.X)
			y, knowsY := l.truth(e.Y)
			if knowsX && x == decides || knowsY && y == decides {
				return decides, true
			}
			return !decides, knowsX && knowsY
		}
		if x, y := l.constantOf(e.X), l.constantOf(e.Y); x != nil && y != nil && x.Kind() == y.Kind() && (e.Op == token.EQL || e.Op == token.NEQ) {
			return constant.Compare(x, e.Op, y), true
		}
	}
	return false, false
}

// asksSystem reports whether a condition mentions runtime.GOOS or GOARCH, or a
// constant of the package that is made from them.
func (l *lowerer) asksSystem(e ast.Node) (asks bool) {
	ast.Inspect(e, func(n ast.Node) bool {
		ident, _ := n.(*ast.Ident)
		if c, ok := l.Info.Uses[ident].(*types.Const); ok && c.Pkg() != nil && !asks {
			asks = c.Pkg().Path() == "runtime" && (c.Name() == "GOOS" || c.Name() == "GOARCH") || c.Pkg() == l.Pkg && l.isMadeFromSystem(c)
		}
		return !asks
	})
	return asks
}

func (l *lowerer) isMadeFromSystem(c *types.Const) (is bool) {
	for _, file := range l.Files {
		ast.Inspect(file, func(n ast.Node) bool {
			if n == nil || c.Pos() < n.Pos() || c.Pos() >= n.End() {
				return false
			} else if spec, ok := n.(*ast.ValueSpec); ok {
				for _, value := range spec.Values {
					is = is || l.asksSystem(value)
				}
			}
			return true
		})
	}
	return is
}

// exits reports whether e is a call that ends the program.
func (l *lowerer) exits(e ast.Expr) bool {
	if call, ok := e.(*ast.CallExpr); ok {
		fn, _ := l.functionNamed(call.Fun)
		return fn != nil && l.calleeOf(fn).row != nil && l.calleeOf(fn).row.Exits
	}
	return false
}

// Longer switches are tables, whose cases test nothing that matters.
const maxConditions = 12

// asConditions rewrites a switch as a chain of if statements, if its tag is
// missing, a constant or a text in a variable.
func (l *lowerer) asConditions(s *ast.SwitchStmt) (chain ast.Stmt, ok bool) {
	if v := l.localOf(s.Tag); len(s.Body.List) > maxConditions || s.Tag != nil && l.constantOf(s.Tag) == nil && (v == nil || v.class != summary.Text) {
		return nil, false
	}
	last := &chain
	var otherwise ast.Stmt
	for _, stmt := range s.Body.List {
		clause := stmt.(*ast.CaseClause)
		body := &ast.BlockStmt{List: clause.Body}
		if n := len(body.List); n > 0 {
			if branch, ok := body.List[n-1].(*ast.BranchStmt); ok && branch.Tok == token.FALLTHROUGH {
				return nil, false
			}
		}
		var test ast.Expr
		for _, e := range clause.List {
			if s.Tag != nil {
				e = &ast.BinaryExpr{X: s.Tag, Op: token.EQL, Y: e}
			}
			if test != nil {
				e = &ast.BinaryExpr{X: test, Op: token.LOR, Y: e}
			}
			test = e
		}
		if test == nil {
			otherwise = body
			continue
		}
		next := &ast.IfStmt{Cond: test, Body: body}
		*last, last = next, &next.Else
	}
	*last = otherwise
	return chain, true
}

// A condition is a test of one value, or two conditions joined (L3). The zero
// condition may go either way.
type condition struct {
	subject ref
	local   *local // that holds the subject, if any
	test    destination.Test
	operand string

	parts  *[2]condition
	isBoth bool // and otherwise either
}

func (c condition) isKnown() bool { return c.subject != none || c.parts != nil }

func (c condition) not() condition {
	if c.test = -c.test; c.parts != nil {
		c.parts, c.isBoth = &[2]condition{c.parts[0].not(), c.parts[1].not()}, !c.isBoth
	}
	return c
}

var stringTests = map[string]destination.Test{"HasPrefix": destination.HasPrefix, "HasSuffix": destination.HasSuffix, "Contains": destination.Contains, "EqualFold": destination.Equals}

// condition lowers e, and returns the test that it makes, if it is one.
func (l *lowerer) condition(e ast.Expr) condition {
	test := func(subject ast.Expr, test destination.Test, operand string) condition {
		if r := l.place(subject).value; r != none {
			return condition{subject: r, local: l.localOf(subject), test: test, operand: operand}
		}
		return condition{}
	}
	switch e := ast.Unparen(e).(type) {
	case *ast.UnaryExpr:
		if e.Op == token.NOT {
			return l.condition(e.X).not()
		}
	case *ast.BinaryExpr:
		if _, known := l.truth(e.X); !known && (e.Op == token.LAND || e.Op == token.LOR) {
			x := l.condition(e.X)
			l.depth++
			y := l.condition(e.Y)
			if l.depth--; !x.isKnown() && !y.isKnown() {
				return condition{}
			}
			return condition{parts: &[2]condition{x, y}, isBoth: e.Op == token.LAND}
		}
		if measured := l.measured(e.X); measured != nil && l.Info.Types[e.Y].Value != nil && l.Info.Types[e.Y].Value.ExactString() == "0" {
			if sign := map[token.Token]destination.Test{token.EQL: 1, token.NEQ: -1, token.GTR: -1}[e.Op]; sign != 0 {
				if l.classOf(l.Info.TypeOf(measured)) == summary.Mutable {
					return test(measured, sign*destination.HasNone, "")
				}
				return test(measured, sign*destination.IsEmpty, "")
			}
		}
		sign, isComparison := map[token.Token]destination.Test{token.EQL: 1, token.NEQ: -1}[e.Op]
		if right := l.Info.Types[e.Y]; isComparison && right.IsNil() && elementOf(l.Info.TypeOf(e.X)) == nil {
			return test(e.X, sign*destination.IsNil, "")
		} else if isComparison && right.Value != nil && right.Value.ExactString() == `""` && l.classOf(l.Info.TypeOf(e.X)) == summary.Text {
			return test(e.X, sign*destination.IsEmpty, "")
		} else if isComparison && right.Value != nil && right.Value.Kind() == constant.String && l.localOf(e.X) != nil && isDotted(right.Value) {
			return test(e.X, sign*destination.Equals, constant.StringVal(right.Value))
		}
	case *ast.CallExpr:
		if fn, _ := l.functionNamed(e.Fun); fn != nil && fn.Pkg() != nil && fn.Pkg().Path() == "strings" && stringTests[fn.Name()] != 0 && len(e.Args) == 2 {
			if operand := l.Info.Types[e.Args[1]].Value; operand != nil && len(constant.StringVal(operand)) <= maxTested && (stringTests[fn.Name()] != destination.Equals || isDotted(operand)) {
				return test(e.Args[0], stringTests[fn.Name()], constant.StringVal(operand))
			}
		}
	}
	l.discard(e)
	return condition{}
}

// measured returns s, if e is len(s) and s is a string or a slice of strings.
func (l *lowerer) measured(e ast.Expr) ast.Expr {
	if call, ok := e.(*ast.CallExpr); ok && l.Info.Types[call.Fun].IsBuiltin() && types.ExprString(call.Fun) == "len" {
		if t := l.Info.TypeOf(call.Args[0]); is[*types.Basic](t) || l.isTextList(t) {
			return call.Args[0]
		}
	}
	return nil
}

const maxTested = 32

// isDotted spares the summaries the many comparisons that concern no host.
func isDotted(v constant.Value) bool {
	return strings.Contains(strings.Trim(constant.StringVal(v), "."), ".")
}

// assume narrows the tested variable, and guards what is stored or returned.
func (l *lowerer) assume(c condition) {
	if !c.isKnown() {
		return
	} else if c.isBoth {
		l.assume(c.parts[0])
		l.assume(c.parts[1])
	}
	l.guard = c
	if v := c.local; v != nil && v.pointers == none && v.scope == l.scope && !l.env.dead {
		l.bind(v, l.emit(summary.Op{Code: summary.Narrow, Class: v.class, N: int32(c.test), Sym: summary.Symbol(c.operand), Args: []ref{c.subject}}))
	}
}

func (l *lowerer) when(c condition, r ref) ref {
	if c.isBoth {
		return l.when(c.parts[0], l.when(c.parts[1], r))
	} else if c.parts != nil {
		if x, y := l.when(c.parts[0], r), l.when(c.parts[1], r); x != r && y != r {
			return l.union(x, y)
		}
	}
	if c.subject == none || r == none || max(c.test, -c.test) == destination.Equals || l.ops[r].Code == summary.Narrow || !c.isWorthGuarding(&l.ops[r]) {
		return r
	}
	return l.emit(summary.Op{Code: summary.When, Class: l.classAt(r), N: int32(c.test), Sym: summary.Symbol(c.operand), Args: []ref{c.subject, r}})
}

// Guards are for defaults, which are texts and addresses, and for the fields that replace a default transport.
func (c condition) isWorthGuarding(op *summary.Op) bool {
	isOptional := c.test == -destination.IsNil && op.Code == summary.Load && op.Class == summary.Callable
	return isOptional || op.Code != summary.Hole && (op.Class == summary.Text || op.Class == summary.Mutable)
}
