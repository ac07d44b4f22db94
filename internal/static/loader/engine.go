package loader

import (
	"crypto/sha256"
	"go/types"

	"github.com/zerotelemetry/zerotelemetry/internal/static/cache"
	"github.com/zerotelemetry/zerotelemetry/internal/static/egress"
	"github.com/zerotelemetry/zerotelemetry/internal/static/observed"
	"github.com/zerotelemetry/zerotelemetry/internal/static/summary"
)

// This file holds all that the loader knows of the engine.

type (
	facts = summary.Package
	index = egress.Index
)

// maxConsulted keeps the size of the cache from being quadratic.
const maxConsulted = egress.MaxImported

// analyze is replaced by tests.
var analyze = egress.Analyze

// runEngine returns a package's encoded facts, a digest of them that stays the
// same when lines move, and, if the package is reported, its sends.
func (r *run) runEngine(n *node, c checked, read func(path string) *facts) (encoded []byte, sum cache.Key, seen *observed.Package) {
	analysis := analyze(egress.Unit{
		Fset: c.fset, Files: c.files, Pkg: c.pkg, Info: c.info,
		Module: n.module.Path, Reported: n.isOwn, Linked: n.linked, Import: read, Index: &r.index, IsVariant: n.ForTest != "",
	})
	if n.reported {
		seen = analysis.Observed()
	}
	return analysis.Facts().Encode(), sha256.Sum256(analysis.Facts().EncodeWithoutPositions()), seen
}

// relocate brings a package's chains up to date: the lines of its dependencies
// may have moved since it was analysed.
func relocate(g *graph, n *node, seen *observed.Package) error {
	for _, send := range seen.Sends {
		for i := range send.Chain {
			if step := &send.Chain[i]; step.Package != n.path {
				dependency, err := g.find(n, step.Package).facts()
				if err != nil {
					return err
				}
				site := dependency.Site(step.Site)
				step.Position, step.Directive = site.Position, site.Directive
			}
		}
	}
	return nil
}

func decodeFacts(encoded []byte) (*facts, error) { return summary.Decode(encoded) }

func engineInfo() *types.Info { return egress.NewInfo() }

func engineNeedsBodies(path string) bool { return egress.NeedsBodies(path) }
