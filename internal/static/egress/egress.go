package egress

import (
	"go/ast"
	"go/types"
	"sync"

	"github.com/zerotelemetry/zerotelemetry/internal/static/destination"
	"github.com/zerotelemetry/zerotelemetry/internal/static/lower"
	"github.com/zerotelemetry/zerotelemetry/internal/static/observed"
	"github.com/zerotelemetry/zerotelemetry/internal/static/stubs"
	"github.com/zerotelemetry/zerotelemetry/internal/static/summary"
)

// Unit is one type-checked package, with at least the maps of [NewInfo].
type Unit = lower.Unit

// A Build is what a package is solved among.
type Build struct {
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
	lowered := lower.Package(a.unit)
	if a.facts = lowered.Draft.Seal(); !a.unit.Reported {
		return
	}
	a.observed = &observed.Package{Path: a.facts.Path, Module: a.facts.Module, Imports: lowered.Imports, Directives: lowered.Directives}
	if a.facts.CanSend {
		budget := newLedger(a.limits)
		solve(a.facts, Build{Import: a.unit.Import}, func(site int32) observed.Span { return lowered.Spans[site] }, a.observed, budget)
		a.losses = budget.list()
	}
}

// Solve is for a driver that lowers packages itself. It gives root its report, and adds its sends to seen.
func Solve(root *summary.Package, build Build, spanOf func(site int32) observed.Span, seen *observed.Package) {
	solve(root, build, spanOf, seen, newLedger(defaultLimits))
}

// solve runs the stages that the package doc lists.
func solve(root *summary.Package, build Build, spanOf func(site int32) observed.Span, seen *observed.Package, budget *ledger) {
	defer destination.Hold()()
	linked := link(root, build)
	defer linked.release()
	values := newEvaluator(linked, budget)
	graph := collect(values, findLeads(values))
	placed := place(graph, budget)
	publish(seen, placed, spanOf)
	seen.OverBudget = budget.isSpent
	root.Report = summary.NewReport(placed.digests(), budget.steps > costlySteps || linked.isPartial, linked.isPartial)
}
