// Package factpass runs the egress engine as a go/analysis analyzer.
//
// Drivers cache facts without regard to our config, and go vet forgets an
// analyzer's error, so this analyzer never reads the config and never fails:
// what goes wrong travels inside its fact.
package factpass

import (
	"errors"
	"fmt"
	"go/ast"
	"go/types"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/zerotelemetry/zerotelemetry/internal/static/egress"
	"github.com/zerotelemetry/zerotelemetry/internal/static/observed"
	"github.com/zerotelemetry/zerotelemetry/internal/static/summary"
)

// Analyzer summarises each package for its importers. Its result is a *[Package].
var Analyzer = &analysis.Analyzer{
	Name:       "egress",
	Doc:        "summarise what a package can send, for the analyzers that report it",
	URL:        "https://pkg.go.dev/github.com/zerotelemetry/zerotelemetry/analyzers",
	Run:        run,
	FactTypes:  []analysis.Fact{new(closure)},
	ResultType: reflect.TypeFor[*Package](),
}

// analyze is replaced by tests.
var analyze = egress.Analyze

// A Package is what a reporter can ask about the package in hand.
type Package struct {
	// Dir holds the source files. It is empty if there is nothing to judge:
	// in the standard library, and in the main package that go test generates.
	Dir string

	unit         egress.Unit
	dependencies map[string]*dependency
	solved       *egress.Analysis // of all the files, if it was kept
}

func run(pass *analysis.Pass) (any, error) {
	if len(pass.Files) == 0 || isTestMain(pass.Pkg) {
		return &Package{}, nil
	}
	dir := sourceDir(pass.Fset, pass.Files)
	module := moduleOf(pass, dir)
	if module == standard {
		return &Package{}, nil
	}
	p := &Package{Dir: dir, dependencies: inherit(pass)}
	p.unit = egress.Unit{
		Fset:   pass.Fset,
		Files:  pass.Files,
		Pkg:    pass.Pkg,
		Info:   pass.TypesInfo,
		Module: module,
		// Drivers do not say which packages they report on; dependencies have versions.
		Reported: pass.Module == nil || pass.Module.Version == "",
		Import:   func(path string) *summary.Package { return p.dependencies[path].facts() },
	}
	pass.ExportPackageFact(newClosure(p.summarise(), p.dependencies))
	if !p.unit.Reported {
		// Drivers hold every result to the end, and rarely report on a dependency.
		p.solved = nil
	}
	return p, nil
}

func (p *Package) summarise() *dependency {
	own := &dependency{Path: p.unit.Pkg.Path(), Module: p.unit.Module}
	for _, imported := range p.unit.Pkg.Imports() {
		own.Imports = append(own.Imports, imported.Path())
	}
	slices.Sort(own.Imports)
	err := p.attempt(p.unit.Files, func() {
		p.solved = analyze(p.unit)
		own.Encoded = pack(p.solved.Facts())
	})
	if err != nil {
		own.Failure = err.Error()
	}
	return own
}

// inherit gathers the summaries of all dependencies from the direct imports.
func inherit(pass *analysis.Pass) map[string]*dependency {
	all := map[string]*dependency{}
	for _, imported := range pass.Pkg.Imports() {
		var fact closure
		if pass.ImportPackageFact(imported, &fact) {
			for _, s := range fact.summaries {
				all[s.Path] = s
			}
		} else if path := imported.Path(); !couldBeStandard(path) {
			all[path] = &dependency{Path: path, Failure: "could not analyse " + path + ": the driver gave no facts for it; run zerotelemetry check instead"}
		}
	}
	return all
}

// Observe lists what the package does, with or without its _test.go files. The
// error says why that is unknown.
func (p *Package) Observe(tests bool) (pkg *observed.Package, err error) {
	unit, solved := p.unit, p.solved
	if !tests {
		// What a test stores must not colour the findings in shipped code.
		unit.Files = slices.DeleteFunc(slices.Clone(unit.Files), p.isTest)
	}
	if len(unit.Files) == 0 {
		return &observed.Package{Path: unit.Pkg.Path(), Module: unit.Module}, nil
	}
	err = p.attempt(unit.Files, func() {
		if solved == nil || len(unit.Files) < len(p.unit.Files) {
			solved = analyze(unit)
		}
		pkg = solved.Observed()
	})
	return pkg, err
}

// Dump prints the summary of one of the package's functions, and the losses.
func (p *Package) Dump(function string) (dump string) {
	if err := p.attempt(p.unit.Files, func() { dump = analyze(p.unit).Dump(function) }); err != nil {
		return err.Error() + "\n"
	}
	return dump
}

// attempt runs the engine, unless something that files import has failed.
func (p *Package) attempt(files []*ast.File, engine func()) (err error) {
	for _, file := range files {
		for _, spec := range file.Imports {
			if s := p.dependencies[p.importPath(spec)]; s != nil && s.Failure != "" {
				return errors.New(s.Failure)
			}
		}
	}
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("could not analyse %s: %v; this is a bug in zerotelemetry, please report it", p.unit.Pkg.Path(), cause)
		}
	}()
	engine()
	return nil
}

func (p *Package) importPath(spec *ast.ImportSpec) string {
	if name := p.unit.Info.PkgNameOf(spec); name != nil {
		return name.Imported().Path()
	}
	path, _ := strconv.Unquote(spec.Path.Value)
	return path
}

// Graph returns the module and the direct imports of a dependency, and nothing
// for the standard library.
func (p *Package) Graph(path string) (module string, imports []string) {
	if s := p.dependencies[path]; s != nil {
		return s.Module, s.Imports
	}
	return "", nil
}

// Clause returns the package's name in one of its files, where what concerns
// the whole package is reported. It prefers a file that is always shown:
// drivers can be set to hide what is said of tests and generated code.
func (p *Package) Clause() *ast.Ident {
	rank := func(file *ast.File) int {
		switch {
		case sourceName(p.unit.Fset, file) == "":
			return 3
		case p.isTest(file):
			return 2
		case ast.IsGenerated(file):
			return 1
		}
		return 0
	}
	return slices.MinFunc(p.unit.Files, func(a, b *ast.File) int { return rank(a) - rank(b) }).Name
}

func (p *Package) isTest(file *ast.File) bool {
	return strings.HasSuffix(sourceName(p.unit.Fset, file), "_test.go")
}

func isTestMain(pkg *types.Package) bool {
	return slices.ContainsFunc(pkg.Imports(), func(imported *types.Package) bool {
		return imported.Path() == "testing/internal/testdeps"
	})
}
