// Package egress works out what a package can send, and to where.
//
// One pass lowers each function to a graph of nodes (lower*.go). The nodes are
// solved on demand to sets of partly known strings and of functions (node.go).
// A function's summary says what it returns and sends in terms of its
// parameters, and each call fills those in (calls.go). A field or package
// variable is one slot that holds all that is stored there (slots.go); what
// other packages store is joined to the sends last (join.go).
package egress

import (
	"go/ast"
	"go/token"
	"go/types"
	"sync"

	"github.com/zerotelemetry/zerotelemetry/internal/static/destination"
	"github.com/zerotelemetry/zerotelemetry/internal/static/observed"
	"github.com/zerotelemetry/zerotelemetry/internal/static/stubs"
)

// Unit is one type-checked package.
type Unit struct {
	Fset   *token.FileSet
	Files  []*ast.File // parsed with comments
	Pkg    *types.Package
	Info   *types.Info // with at least the maps of NewInfo
	Module string
	// Linked holds the package's variables that -ldflags sets, by "import/path.name".
	Linked map[string]string
	// Import returns the facts of a direct or indirect dependency, and nil
	// for the standard library, which a table models.
	Import func(path string) *Facts
}

// NewInfo returns the type information that Analyze needs, and no more.
func NewInfo() *types.Info {
	return &types.Info{
		Types:      map[ast.Expr]types.TypeAndValue{},
		Defs:       map[*ast.Ident]types.Object{},
		Uses:       map[*ast.Ident]types.Object{},
		Implicits:  map[ast.Node]types.Object{},
		Selections: map[*ast.SelectorExpr]*types.Selection{},
	}
}

// NeedsBodies reports whether the facts of a package depend on its function
// bodies. Observed always needs them.
func NeedsBodies(path string) bool { return !stubs.Of(path).Opaque }

// Analysis is the flow of one package. Its methods are safe for concurrent use.
type Analysis struct {
	Unit
	solver
	source
	typeCache

	mu       sync.Mutex
	facts    *Facts
	isSolved bool

	functions []*function
	imports   []importSite
	callees   map[string]*callee
	objects   map[*types.Func]*callee
	codes     map[destination.Text]codeRef
	boxes     map[[2]types.Type]*node
	literals  map[string]*node
	slots     map[string]*slot
	slotOrder []*slot
	fields    map[fieldKey]*slot
	filled    map[types.Type]bool
	kept      map[keptArgument]*node

	stores map[string][]store        // to other packages' slots
	used   map[destination.Text]bool // functions that the package calls or hands over
}

// Analyze prepares the analysis of one package.
func Analyze(unit Unit) *Analysis {
	return &Analysis{
		Unit:      unit,
		source:    source{fset: unit.Fset, files: unit.Files},
		typeCache: newTypeCache(unit.Pkg),
		callees:   map[string]*callee{},
		objects:   map[*types.Func]*callee{},
		codes:     map[destination.Text]codeRef{},
		boxes:     map[[2]types.Type]*node{},
		literals:  map[string]*node{},
		slots:     map[string]*slot{},
		fields:    map[fieldKey]*slot{},
		filled:    map[types.Type]bool{},
		kept:      map[keptArgument]*node{},
		used:      map[destination.Text]bool{},
	}
}

// Facts summarises the package for its importers.
func (a *Analysis) Facts() *Facts {
	a.mu.Lock()
	defer a.mu.Unlock()
	if !NeedsBodies(a.Pkg.Path()) {
		return a.newFacts(api{}, joins{})
	}
	a.solvePackage()
	return a.facts
}

// Observed lists what the package itself is answerable for.
func (a *Analysis) Observed() *observed.Package {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.solvePackage()
	return a.observe()
}

// solvePackage always takes the facts first: caps make the answers depend on
// the order of the questions.
func (a *Analysis) solvePackage() {
	if !a.isSolved {
		a.lowerPackage()
		a.facts, a.isSolved = a.summarise(), true
	}
}
