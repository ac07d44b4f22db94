package loader

import (
	"crypto/sha256"
	"maps"
	"slices"
	"strconv"

	"github.com/zerotelemetry/zerotelemetry/internal/static/cache"
	"github.com/zerotelemetry/zerotelemetry/internal/static/egress"
	"github.com/zerotelemetry/zerotelemetry/internal/static/observed"
	"github.com/zerotelemetry/zerotelemetry/internal/static/summary"
	"github.com/zerotelemetry/zerotelemetry/internal/static/wire"
)

// A solution is what is kept of solving one of the module's packages.
//
// Its key covers the facts of direct imports. Of the other dependencies, only
// those that the engine asked for can have mattered. It lists these, and holds
// for as long as their facts are the same.
type solution struct {
	report   []byte
	observed []byte // if the package is reported

	consulted []string // paths
	answers   cache.Key
}

func (s *solution) code(c *wire.Coder) {
	wire.Bytes(c, &s.report)
	wire.Bytes(c, &s.observed)
	wire.List(c, &s.consulted, wire.Text)
	codeSum(c, &s.answers)
}

// solve takes a node's solution from the cache, or else works it out.
func (r *run) solve(n *node) (err error) {
	if n.sumUp(); !n.isOwn || len(n.entry.facts) == 0 {
		return nil
	}
	defer catch(n, &err)
	facts := n.mustHaveFacts()
	if !facts.CanSend {
		return nil
	}
	var s solution
	key := r.solutionKey(n)
	if !r.cache.Recall(key, s.code) || r.answersTo(n, s.consulted) != s.answers {
		if s, err = r.solveAnew(n, facts); err != nil {
			return err
		}
		if n.analysed = true; n.matchesKey {
			r.cache.Store(key, s.code)
		}
	}
	facts.Report, n.entry.observed = summary.DecodeReport(s.report), s.observed
	n.factsSum = sha256.Sum256(slices.Concat(n.factsSum[:], s.report))
	return nil
}

func (r *run) solutionKey(n *node) cache.Key {
	if r.cache == nil {
		return cache.Key{}
	}
	h := cache.NewHash("solution")
	h.Bytes(n.key[:])
	h.Strings(strconv.FormatBool(n.ForTest != ""))
	for _, imported := range n.imports {
		h.Bytes(imported.factsSum[:])
	}
	return h.Sum()
}

func (r *run) solveAnew(n *node, facts *summary.Package) (s solution, err error) {
	seen, err := observed.Decode(n.entry.observed)
	if err != nil {
		return s, internalError(n, err)
	}
	asked := map[string]bool{} // and whether the key does not cover it
	solvePackage(facts, egress.Build{Index: &r.index, IsVariant: n.ForTest != "", Import: func(path string) *summary.Package {
		if _, isAsked := asked[path]; len(asked) < maxConsulted && !isAsked {
			if found := r.graph.find(n, path); found == nil || !found.Standard {
				asked[path] = found == nil || !slices.Contains(n.imports, found)
			}
		}
		return r.graph.dependency(n, path).mustHaveFacts()
	}}, n.spanOf, seen)
	if len(asked) >= maxConsulted {
		asked = map[string]bool{allDependencies: true}
	}
	for _, path := range slices.Sorted(maps.Keys(asked)) {
		if asked[path] {
			s.consulted = append(s.consulted, path)
		}
	}
	if s.report, s.answers = facts.Report.AppendTo(nil), r.answersTo(n, s.consulted); n.reported {
		s.observed = seen.Encode()
	}
	return s, nil
}

// A list of maxConsulted packages is one of allDependencies, which keeps the size
// of the cache from being quadratic.
const (
	maxConsulted    = egress.MaxImported
	allDependencies = "..."
)

// answersTo sums up the facts of some dependencies.
func (r *run) answersTo(from *node, paths []string) cache.Key {
	digest := sha256.New()
	for _, path := range paths {
		var sum cache.Key // if the package is no dependency
		if path == allDependencies {
			sum = from.factsBelow
		} else if n := r.graph.dependency(from, path); n != nil {
			sum = n.factsSum
		}
		digest.Write(sum[:])
	}
	return cache.Key(digest.Sum(nil))
}

// sumUp notes the digests of a node whose dependencies are solved.
func (n *node) sumUp() {
	digest := sha256.New()
	for _, imported := range n.imports {
		if !imported.Standard {
			digest.Write(imported.factsSum[:])
			digest.Write(imported.factsBelow[:])
		}
	}
	n.factsSum, n.factsBelow = n.entry.factsSum, cache.Key(digest.Sum(nil))
}

// relocate brings a package's chains up to date: the lines of its dependencies
// may have moved since it was solved. A package with excerpts has other facts then.
func (g *graph) relocate(n *node, seen *observed.Package) error {
	for _, send := range seen.Sends {
		for i := range send.Chain {
			step := &send.Chain[i]
			if in := g.find(n, step.Package); step.Package != n.path && !in.hasExcerpts() {
				facts, err := in.facts()
				if err != nil {
					return err
				}
				site := facts.Site(step.Site)
				step.Position, step.Directive = site.Position, site.Directive
			}
		}
	}
	return nil
}
