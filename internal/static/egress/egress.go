package egress

import (
	"go/ast"
	"go/token"
	"go/types"
	"sync"

	"github.com/zerotelemetry/zerotelemetry/internal/static/lower"
	"github.com/zerotelemetry/zerotelemetry/internal/static/observed"
	"github.com/zerotelemetry/zerotelemetry/internal/static/stubs"
	"github.com/zerotelemetry/zerotelemetry/internal/static/summary"
)

// Unit is one type-checked package.
type Unit struct {
	Fset   *token.FileSet
	Files  []*ast.File // parsed with comments
	Pkg    *types.Package
	Info   *types.Info // with at least the maps of NewInfo
	Module string
	// Reported says that the package's findings are shown. Its facts then list
	// them, so that its importers do not show them again.
	Reported bool
	// Linked holds the values that -ldflags -X gives, by "import/path.name".
	Linked map[string]string
	// Import returns the summaries of a direct or indirect dependency, and nil
	// for the standard library, which a table models.
	Import func(path string) *summary.Package
	// Index, if set, is shared with the other packages of the build. Once Import
	// has returned [MaxImported] packages, the index may supply the rest.
	Index *Index
	// IsVariant says that Import may return a package as some test builds it.
	IsVariant bool
}

// MaxImported is the number of packages past which an analysis may depend on any.
const MaxImported = 100

// NewInfo returns the type information that Analyze needs, and no more.
func NewInfo() *types.Info {
	return &types.Info{
		Types:      map[ast.Expr]types.TypeAndValue{},
		Instances:  map[*ast.Ident]types.Instance{},
		Defs:       map[*ast.Ident]types.Object{},
		Uses:       map[*ast.Ident]types.Object{},
		Implicits:  map[ast.Node]types.Object{},
		Selections: map[*ast.SelectorExpr]*types.Selection{},
	}
}

// NeedsBodies reports whether the facts of a package depend on its function
// bodies. Those of a reported package always do.
func NeedsBodies(path string) bool { return !stubs.Of(path).Opaque }

// Analysis is the result for one package. Its methods are safe for concurrent use.
type Analysis struct {
	unit   Unit
	limits limits

	once     sync.Once
	facts    *summary.Package
	observed *observed.Package
	losses   []loss
}

// Analyze prepares the analysis of one package.
func Analyze(unit Unit) *Analysis { return &Analysis{unit: unit, limits: defaultLimits} }

// Facts summarises the package for its importers.
func (a *Analysis) Facts() *summary.Package {
	a.once.Do(a.run)
	return a.facts
}

// Observed lists what the package itself is answerable for.
func (a *Analysis) Observed() *observed.Package { return a.reported().observed }

func (a *Analysis) reported() *Analysis {
	if !a.unit.Reported {
		unit := a.unit
		unit.Reported = true
		a = &Analysis{unit: unit, limits: a.limits}
	}
	a.once.Do(a.run)
	return a
}

func (a *Analysis) run() {
	u := a.unit
	lowered := lower.Package(lower.Unit{Fset: u.Fset, Files: u.Files, Pkg: u.Pkg, Info: u.Info, Module: u.Module, Reported: u.Reported, Linked: u.Linked, Import: u.Import})
	if a.facts = lowered.Draft.Seal(); !a.unit.Reported {
		return
	}
	a.observed = &observed.Package{Path: a.facts.Path, Module: a.facts.Module, Imports: lowered.Imports, Directives: lowered.Directives}
	if a.facts.CanSend {
		a.solve(lowered.Spans)
	}
}

// solve runs the stages that the package doc lists.
func (a *Analysis) solve(spans []observed.Span) {
	budget := newLedger(a.limits)
	linked := link(a.facts, a.unit)
	defer linked.release()
	values := newEvaluator(linked, budget)
	graph := collect(values, findLeads(values))
	placed := place(graph, budget)
	publish(a.observed, placed, spans)
	a.observed.OverBudget, a.losses = budget.isSpent, budget.list()
	a.facts = a.facts.Reporting(placed.digests(), budget.steps > costlySteps || linked.isPartial, linked.isPartial)
}
