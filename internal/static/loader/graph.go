package loader

import (
	"errors"
	"fmt"
	"go/types"
	"math/big"
	"slices"
	"strings"
	"sync"

	"github.com/zerotelemetry/zerotelemetry/internal/static/cache"
	"github.com/zerotelemetry/zerotelemetry/internal/static/egress"
	"github.com/zerotelemetry/zerotelemetry/internal/static/factpass"
	"github.com/zerotelemetry/zerotelemetry/internal/static/summary"
)

// adHoc is the path of the package that a list of .go files makes.
const adHoc = "command-line-arguments"

// A node is one package of the build. A package that is compiled again for
// another's tests has a node for each time.
type node struct {
	*listing
	path     string // the import path, without the test's name
	module   module
	index    int
	imports  []*node
	reach    big.Int // has the bit of each dependency outside the standard library
	reported bool
	isOwn    bool              // it, or another variant of its package, is reported
	linked   map[string]string // its variables that the linker sets, by "path.name"

	isLikelyOnChain bool

	// These are set once the node is resolved, before any importer starts.
	key         cache.Key
	matchesKey  bool // no file changed between being hashed and being read
	entry       entry
	awaitEntry  func() error // if that was put off; it sets entry, matchesKey and analysed
	analysed    bool
	sketch      []byte    // of a dependency that is likely on a chain, if it was analysed
	typesDigest cache.Key // covers the types of the packages that it mentions too
	types       func() (*types.Package, error)
	facts       func() (*summary.Package, error)

	// These are set once it is solved.
	factsSum   cache.Key // covers its report too
	factsBelow cache.Key // covers the facts of all its dependencies

	typesLock sync.RWMutex // see [node.lockTypes]
	isUnsaved bool         // the cache lacks some of its entry
}

func (n *node) usesCgo() bool { return len(n.CgoFiles)+len(n.SwigFiles)+len(n.SwigCXXFiles) > 0 }

// needsBodies is false where the engine has a model in place of the code.
func (n *node) needsBodies() bool { return n.reported || !n.Standard && egress.NeedsBodies(n.path) }

func (n *node) importPaths() []string {
	var paths []string
	for _, imported := range n.imports {
		paths = append(paths, imported.path)
	}
	slices.Sort(paths)
	return paths
}

type graph struct {
	nodes []*node // each after those that it imports
	byID  map[string]*node
}

func newGraph(config Config, listed []*listing) (*graph, error) {
	var failures []error
	byID := make(map[string]*listing, len(listed))
	for _, l := range listed {
		byID[l.ImportPath] = l
		if l.Error != nil {
			failures = append(failures, l.Error)
		}
	}
	if len(failures) > 0 {
		return nil, joinErrors(failures)
	}

	g := &graph{byID: make(map[string]*node, len(listed))}
	modules := map[string]bool{}
	for _, l := range listed {
		if l.DepOnly || l.Standard || isTestMain(l) {
			continue
		}
		n, err := g.add(l.ImportPath, byID)
		if err != nil {
			return nil, err
		}
		modules[n.module.Path] = true
	}
	if len(g.nodes) == 0 {
		patterns := strings.Join(config.Patterns, " ")
		if len(listed) > 0 {
			return nil, errors.New("no package matches " + patterns + " outside the standard library, which is not checked")
		}
		return nil, errors.New("no package matches " + patterns)
	}
	g.markReported(modules)
	g.markLikelyOnChains()
	return g, nil
}

// isTestMain recognises the main package that go test generates.
func isTestMain(l *listing) bool {
	return strings.HasSuffix(l.ImportPath, ".test") && slices.ContainsFunc(l.Imports, func(id string) bool {
		return strings.HasPrefix(id, "testing/internal/testdeps")
	})
}

// add adds a package after its dependencies. The go command has ruled out cycles.
func (g *graph) add(id string, listed map[string]*listing) (*node, error) {
	if n := g.byID[id]; n != nil {
		return n, nil
	}
	l := listed[id]
	if l == nil {
		return nil, fmt.Errorf("go list left out the package %s", id)
	}
	n := &node{listing: l}
	n.path, _, _ = strings.Cut(id, " ")
	n.module = moduleOf(n)
	for _, id := range slices.Concat(l.Imports, n.generatedImports(listed)) {
		if id == "C" {
			continue
		}
		imported, err := g.add(id, listed)
		if err != nil {
			return nil, err
		}
		if slices.Contains(n.imports, imported) {
			continue
		}
		n.imports = append(n.imports, imported)
		if !imported.Standard {
			n.reach.Or(&n.reach, &imported.reach).SetBit(&n.reach, imported.index, 1)
		}
	}
	n.index = len(g.nodes)
	g.nodes = append(g.nodes, n)
	g.byID[id] = n
	return n, nil
}

// generatedImports are those of the files that cgo and SWIG write.
func (n *node) generatedImports(listed map[string]*listing) []string {
	if n.Standard || !n.usesCgo() {
		return nil
	}
	ids := []string{"unsafe", "runtime/cgo", "syscall"}
	if len(n.SwigFiles)+len(n.SwigCXXFiles) > 0 {
		ids = append(ids, "sync")
	}
	return slices.DeleteFunc(ids, func(id string) bool { return listed[id] == nil })
}

// moduleOf follows the analyzers where the go command names no module.
func moduleOf(n *node) module {
	if n.Module != nil {
		return *n.Module
	}
	path := strings.TrimSuffix(n.path, "_test")
	if path == adHoc {
		if dir, enclosing := factpass.EnclosingModule(n.Dir); enclosing != "" {
			return module{Path: enclosing, Dir: dir}
		}
	}
	return module{Path: path}
}

// markReported chooses one node for each package of the modules: the one with
// the package's own tests, or else the plain one.
func (g *graph) markReported(modules map[string]bool) {
	rank := func(n *node) int {
		switch n.ForTest {
		case n.path:
			return 2
		case "":
			return 1
		}
		return 0
	}
	chosen := map[string]*node{}
	for _, n := range g.nodes {
		if n.isOwn = !n.Standard && modules[n.module.Path]; n.isOwn && (chosen[n.path] == nil || rank(n) > rank(chosen[n.path])) {
			chosen[n.path] = n
		}
	}
	for _, n := range chosen {
		n.reported = true
	}
}

// find returns the node that a package path means to from, or nil.
func (g *graph) find(from *node, path string) *node {
	if test := from.ImportPath[len(from.path):]; test != "" {
		if n := g.byID[path+test]; n != nil {
			return n
		}
	}
	return g.byID[path]
}

// dependency is find for the packages that have facts for from to read.
func (g *graph) dependency(from *node, path string) *node {
	if n := g.find(from, path); n != nil && from.reach.Bit(n.index) == 1 {
		return n
	}
	return nil
}
