package loader

import (
	"go/types"

	"github.com/zerotelemetry/zerotelemetry/internal/static/egress"
	"github.com/zerotelemetry/zerotelemetry/internal/static/observed"
)

// This file holds all that the loader knows of the engine.

type facts = egress.Facts

// analyze is replaced by tests.
var analyze = egress.Analyze

// runEngine returns a package's encoded facts and, if it is reported, its sends.
func runEngine(n *node, c checked, read func(path string) *facts) (encoded []byte, seen *observed.Package) {
	analysis := analyze(egress.Unit{
		Fset: c.fset, Files: c.files, Pkg: c.pkg, Info: c.info,
		Module: n.module.Path, Linked: n.linked, Import: read,
	})
	encoded = analysis.Facts().Encode()
	if n.reported {
		seen = analysis.Observed()
	}
	return encoded, seen
}

func decodeFacts(encoded []byte) (*facts, error) { return egress.Decode(encoded) }

func engineInfo() *types.Info { return egress.NewInfo() }

func engineNeedsBodies(path string) bool { return egress.NeedsBodies(path) }
