package loader

import (
	"context"
	"slices"

	"github.com/zerotelemetry/zerotelemetry/internal/static/egress"
	"github.com/zerotelemetry/zerotelemetry/internal/static/summary"
)

// prefetch lowers, on all cores, the excerpts that the module's changed packages
// reach, or after a change to a dependency all of them.
func (r *run) prefetch(ctx context.Context) (err error) {
	isUpgraded := slices.ContainsFunc(r.graph.nodes, func(n *node) bool { return n.analysed && n.hasExcerpts() })
	var roots []*node
	byPath := map[string]*node{}
	for _, n := range r.graph.nodes {
		if n.reported && (n.analysed || isUpgraded) && len(n.entry.facts) > 0 {
			roots = append(roots, n)
		}
		if !n.Standard && (n.reported || byPath[n.path] == nil) {
			byPath[n.path] = n
		}
	}
	if len(roots) == 0 || !slices.ContainsFunc(r.graph.nodes, (*node).hasExcerpts) {
		return nil
	}
	defer catch(roots[0], &err)
	var facts []*summary.Package
	for _, n := range roots {
		facts = append(facts, n.mustHaveFacts())
	}
	build := egress.Build{Index: &r.index, Import: func(path string) *summary.Package { return byPath[path].mustHaveFacts() }}
	egress.Prefetch(facts, build, func(lacks []egress.Lack) {
		slices.SortFunc(lacks, func(x, y egress.Lack) int { return len(y.Names) - len(x.Names) })
		err := inParallel(ctx, len(lacks), func(i int) (err error) {
			defer catch(byPath[lacks[i].Package.Path], &err)
			lacks[i].Package.Lower(lacks[i].Names...)
			return nil
		})
		if err != nil {
			panic(failure{err})
		}
	})
	return nil
}

// save stores the entries of the packages that have excerpts. They wait for this,
// so that a first run writes each once.
func (r *run) save() {
	unsaved := slices.DeleteFunc(slices.Clone(r.graph.nodes), func(n *node) bool { return !n.isUnsaved || !n.matchesKey })
	_ = inParallel(context.Background(), len(unsaved), func(i int) error {
		n := unsaved[i]
		if facts, err := n.facts(); err == nil {
			n.entry.parts, n.isUnsaved = facts.Parts(), false
			r.cache.Store(n.key, n.entry.code)
		}
		return nil
	})
}
