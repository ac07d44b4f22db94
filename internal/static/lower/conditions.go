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
		if x, y := l.constantOf(e.X), l.constantOf(e.Y); x != nil && y != nil && x.Kind() == constant.String && (e.Op == token.EQL || e.Op == token.NEQ) {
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

// A condition is a test of one value (L3). The zero condition always holds.
type condition struct {
	subject ref
	local   *local // that holds the subject, if any
	test    destination.Test
	operand string
}

func (c condition) not() condition {
	c.test = -c.test
	return c
}

var stringTests = map[string]destination.Test{"HasPrefix": destination.HasPrefix, "HasSuffix": destination.HasSuffix, "Contains": destination.Contains, "EqualFold": destination.Equals}

// condition lowers e, and returns the test that it makes, if it is one.
func (l *lowerer) condition(e ast.Expr) condition {
	test := func(subject ast.Expr, test destination.Test, operand string) condition {
		if r := l.place(subject).value; r != none {
			return condition{r, l.localOf(subject), test, operand}
		}
		return condition{}
	}
	switch e := ast.Unparen(e).(type) {
	case *ast.UnaryExpr:
		if e.Op == token.NOT {
			return l.condition(e.X).not()
		}
	case *ast.BinaryExpr:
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

const maxTested = 32

// isDotted spares the summaries the many comparisons that concern no host.
func isDotted(v constant.Value) bool {
	return strings.Contains(strings.Trim(constant.StringVal(v), "."), ".")
}

// assume narrows the tested variable, and guards what is stored or returned.
func (l *lowerer) assume(c condition) {
	if c.subject == none {
		return
	}
	l.guard = c
	if v := c.local; v != nil && v.pointers == none && v.scope == l.scope && !l.env.dead {
		l.bind(v, l.emit(summary.Op{Code: summary.Narrow, Class: v.class, N: int32(c.test), Sym: summary.Symbol(c.operand), Args: []ref{c.subject}}))
	}
}

func (l *lowerer) when(c condition, r ref) ref {
	if c.subject == none || r == none || max(c.test, -c.test) == destination.Equals || l.ops[r].Code == summary.Narrow || !isWorthGuarding(&l.ops[r]) {
		return r
	}
	return l.emit(summary.Op{Code: summary.When, Class: l.classAt(r), N: int32(c.test), Sym: summary.Symbol(c.operand), Args: []ref{c.subject, r}})
}

// Guards are for defaults, which are texts and addresses.
func isWorthGuarding(op *summary.Op) bool {
	return op.Code != summary.Hole && (op.Class == summary.Text || op.Class == summary.Mutable)
}
