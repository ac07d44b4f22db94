// Package loader type-checks a program and runs the egress engine on it.
//
// It asks the go command for the import graph only, and compiles nothing but
// the C of packages that use cgo. It then works in three stages, each on all cores:
//
//	resolve   checks and lowers the packages, but for most bodies of published modules
//	prefetch  does the same for those of these bodies that the module reaches
//	solve     works out what each of the module's packages sends
//
// A package leaves a small entry behind, its types and its facts, and importers
// see nothing else of it: so syntax is freed at once, and a package looks the same
// whether its entry is fresh or comes from the cache.
package loader

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/internal/static/cache"
	"github.com/zerotelemetry/zerotelemetry/internal/static/egress"
	"github.com/zerotelemetry/zerotelemetry/internal/static/observed"
)

// Config says what to load.
type Config struct {
	Dir      string
	Patterns []string
	Tags     []string
	Env      []string // added to the environment, such as "GOOS=windows"
	LDFlags  string   // as for go build; it overrides the one in GOFLAGS
	Tests    bool     // add test files and external test packages
	// Progress, if set, is called after each package, never concurrently.
	Progress func(done, total int)
}

// getenv returns a variable of the environment with Env added.
func (c Config) getenv(name string) string {
	for _, setting := range slices.Backward(c.Env) {
		if value, ok := strings.CutPrefix(setting, name+"="); ok {
			return value
		}
	}
	return os.Getenv(name)
}

// Program is the analysed program for one platform.
type Program struct {
	GOOS, GOARCH string
	CgoEnabled   bool
	// Packages are those to report on, sorted by path: the named ones, and
	// the packages of their modules that they import.
	Packages []*Package

	run      *run
	graph    map[string]vertex
	analysed []string // the packages that the cache did not have
}

type vertex struct {
	module  string
	imports []string
}

// Package is one package to report on.
type Package struct {
	Observed       *observed.Package
	Dir, ModuleDir string
	// These are absolute paths.
	GoFiles      []string
	IgnoredFiles []string // Go files that the build leaves out

	// EmbedPatterns are those of its //go:embed lines. Asked for the files, the
	// go command would refuse a checkout whose assets are not built yet.
	EmbedPatterns []string
}

// Graph returns a package's module and its sorted direct imports, without
// those of its tests. It returns nothing for the standard library.
func (p *Program) Graph(path string) (module string, imports []string) {
	v := p.graph[path]
	return v.module, v.imports
}

// GoFiles returns the files of any package of the build, without its tests'.
func (p *Program) GoFiles(path string) []string {
	if n := p.run.graph.byID[path]; n != nil {
		return n.absolute(slices.Concat(n.GoFiles, n.CgoFiles))
	}
	return nil
}

// Cache returns the one that the program was loaded with, which may be nil.
func (p *Program) Cache() *cache.Cache { return p.run.cache }

// Load analyses the packages that the patterns name. A load or type error,
// or a pattern that matches nothing, is an error.
func Load(ctx context.Context, config Config) (*Program, error) {
	tool, listed, err := list(ctx, config)
	if err != nil {
		return nil, err
	}
	g, err := newGraph(config, listed)
	if err != nil {
		if tool.settings.GOMOD == os.DevNull && tool.settings.GOWORK == "" {
			err = fmt.Errorf("%w\nthere is no go.mod in this folder or above it; run the check inside a module", err)
		}
		return nil, err
	}
	if err := g.link(config, tool.settings.GOFLAGS); err != nil {
		return nil, err
	}
	r := newRun(ctx, tool, g, cache.OpenDir(config.getenv(cache.EnvVar)))
	if err := r.analyseAll(ctx); err != nil {
		return nil, err
	}
	r.digests.save(r.cache)
	r.cache.Trim()
	defer r.freeSummaries()
	return newProgram(r)
}

// freeSummaries spares the search for triggers the weight of what solving has decoded.
func (r *run) freeSummaries() {
	r.index = egress.Index{}
	for _, n := range r.graph.nodes {
		if !n.isOwn { // the module's facts have gained their reports
			r.offerFacts(n)
		}
	}
}

func (r *run) analyseAll(ctx context.Context) error {
	guessSourceSize(r.graph)
	defer spaceOutCollections()()
	defer r.save()
	g, count := r.graph, 0
	// A dependency may import the module in turn.
	waits := make([]bool, len(g.nodes))
	var solved []*node
	for _, n := range g.nodes {
		if waits[n.index] = n.isOwn || slices.ContainsFunc(n.imports, func(imported *node) bool { return waits[imported.index] }); waits[n.index] {
			solved = append(solved, n)
		}
	}
	progress := func(isSolved bool) func(*node) {
		return func(n *node) {
			if r.config.Progress != nil && waits[n.index] == isSolved {
				count++
				r.config.Progress(count, len(g.nodes))
			}
		}
	}
	if err := g.walk(ctx, g.nodes, r.resolve, progress(false)); err != nil {
		return err
	}
	if err := r.prefetch(ctx); err != nil {
		return err
	}
	for _, n := range g.nodes {
		if r.offerTypes(n); !waits[n.index] {
			n.sumUp()
		}
	}
	return g.walk(ctx, solved, r.solve, progress(true))
}

func newProgram(r *run) (*Program, error) {
	settings, g := r.settings, r.graph
	program := &Program{run: r, GOOS: settings.GOOS, GOARCH: settings.GOARCH, CgoEnabled: settings.CGO_ENABLED == "1", graph: map[string]vertex{}}
	for _, n := range g.nodes {
		if n.analysed {
			program.analysed = append(program.analysed, n.ImportPath)
		}
		if n.Standard {
			continue
		}
		if _, ok := program.graph[n.path]; !ok || n.ForTest == "" {
			program.graph[n.path] = vertex{n.module.Path, n.importPaths()}
		}
		if n.reported {
			seen, err := observed.Decode(n.entry.observed)
			if err == nil {
				err = g.relocate(n, seen)
			}
			if err != nil {
				return nil, internalError(n, err)
			}
			program.Packages = append(program.Packages, &Package{
				Observed: seen, Dir: n.Dir, ModuleDir: n.module.Dir,
				GoFiles: n.absolute(slices.Concat(n.GoFiles, n.CgoFiles)), IgnoredFiles: n.absolute(n.IgnoredGoFiles),
				EmbedPatterns: n.EmbedPatterns,
			})
		}
	}
	slices.SortFunc(program.Packages, func(a, b *Package) int { return strings.Compare(a.Observed.Path, b.Observed.Path) })
	return program, nil
}
