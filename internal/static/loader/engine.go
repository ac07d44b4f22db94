package loader

import (
	"crypto/sha256"
	"encoding/binary"
	"go/token"
	"go/types"

	"github.com/zerotelemetry/zerotelemetry/internal/static/egress"
	"github.com/zerotelemetry/zerotelemetry/internal/static/lower"
	"github.com/zerotelemetry/zerotelemetry/internal/static/observed"
	"github.com/zerotelemetry/zerotelemetry/internal/static/summary"
)

// This file has packages and their excerpts lowered.

// Tests replace these.
var (
	lowerPackage = lower.Package
	solvePackage = egress.Solve
)

func (r *run) unitOf(n *node, c checked) lower.Unit {
	return lower.Unit{
		Fset: c.fset, Files: c.files, Pkg: c.pkg, Info: c.info, Module: n.module.Path, Reported: n.isOwn, Linked: n.linked, Excerpts: c.excerpts,
		Import: func(path string) *summary.Package { return r.graph.dependency(n, path).mustHaveFacts() },
	}
}

// summarise adds a package's facts to its entry.
func (r *run) summarise(n *node, c checked, e *entry) {
	lowered := lowerPackage(r.unitOf(n, c))
	facts := lowered.Draft.Seal()
	e.facts, e.factsSum, e.headers = facts.Encode(), sha256.Sum256(facts.EncodeWithoutPositions()), c.headers
	if n.isCut() { // its excerpts depend on all that the key covers
		e.factsSum = sha256.Sum256(append(e.factsSum[:], n.key[:]...))
	}
	if n.isOwn {
		e.observed = (&observed.Package{Path: n.path, Module: n.module.Path, Imports: lowered.Imports, Directives: lowered.Directives}).Encode()
		e.ends = make([]byte, 0, endSize*len(lowered.Spans))
		for _, span := range lowered.Spans {
			e.ends = binary.LittleEndian.AppendUint64(e.ends, uint64(span.End.Line)<<32|uint64(span.End.Column))
		}
	}
}

const endSize = 8

func (n *node) spanOf(site int32) observed.Span {
	start, end := n.mustHaveFacts().Site(site).Position, binary.LittleEndian.Uint64(n.entry.ends[site*endSize:])
	return observed.Span{Start: start, End: observed.Position{File: start.File, Line: int(end >> 32), Column: int(uint32(end))}}
}

func (r *run) decodeFacts(n *node) (*summary.Package, error) {
	facts, err := summary.Decode(n.entry.facts)
	if err == nil && n.hasExcerpts() {
		err = facts.Supply(func(excerpts []summary.Excerpt) *summary.Draft { return r.lowerExcerpts(n, excerpts) }, n.entry.parts)
	}
	return facts, err
}

// mustHaveFacts is for the engine, which has no errors. A nil node has no facts.
func (n *node) mustHaveFacts() *summary.Package {
	if n == nil {
		return nil
	}
	facts, err := n.facts()
	if err != nil {
		panic(failure{internalError(n, err)})
	}
	return facts
}

// The type checker's maps for this much source stay in the processor's cache.
const batchSize = 24 << 10

func (r *run) lowerExcerpts(n *node, excerpts []summary.Excerpt) *summary.Draft {
	opened := n.reopen()
	n.isUnsaved = true
	var imports []*types.Package
	for _, imported := range n.imports {
		imports = append(imports, imported.mustHaveTypes())
	}
	return lower.Excerpts(r.unitOf(n, opened), imports, func(yield func(lower.Batch) bool) {
		for goesOn := true; goesOn && len(excerpts) > 0; {
			count := 0
			for size := int32(0); count < len(excerpts) && size < batchSize; count++ {
				size += excerpts[count].Size
			}
			c := opened
			c.fset = token.NewFileSet()
			decls := r.mustCheckExcerpts(n, &c, excerpts[:count])
			goesOn, excerpts = yield(lower.Batch{Fset: c.fset, Files: c.files, Info: c.info, Excerpts: excerpts[:count], Decls: decls}), excerpts[count:]
			c.release()
		}
	})
}
