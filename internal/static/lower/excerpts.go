package lower

import (
	"go/ast"
	"go/token"
	"go/types"
	"iter"

	"github.com/zerotelemetry/zerotelemetry/internal/static/summary"
)

// A Batch is some functions that were cut from their package, checked.
type Batch struct {
	Fset     *token.FileSet
	Files    []*ast.File // hold nothing else; their //line comments say where each was
	Info     *types.Info
	Excerpts []summary.Excerpt
	Decls    []*ast.FuncDecl // of each
}

// describeUnnamed describes the struct types that the declarations spell out,
// so that no excerpt has to.
func (p *packageLowerer) describeUnnamed() {
	var visit func(ast.Node) bool
	visit = func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.BlockStmt:
			return false
		case *ast.CompositeLit:
			if n.Type != nil {
				ast.Inspect(n.Type, visit)
			}
			return false
		case *ast.TypeSpec:
			if named, ok := n.Type.(*ast.StructType); ok && !n.Assign.IsValid() {
				ast.Inspect(named.Fields, visit)
				return false
			}
		case *ast.StructType:
			p.typeSymbol(p.Info.TypeOf(n))
		}
		return true
	}
	for _, file := range p.Files {
		for _, decl := range file.Decls {
			ast.Inspect(decl, visit)
		}
	}
}

// Excerpts lowers batches of a unit's functions (L10), and keeps none past its turn.
// The imports are those of the whole package.
func Excerpts(unit Unit, imports []*types.Package, batches iter.Seq[Batch]) *summary.Draft {
	l := newLowerer(unit, imports)
	defer l.buffers.release()
	l.isComplete = true
	for batch := range batches {
		l.Fset, l.Files, l.Info, l.source = batch.Fset, batch.Files, batch.Info, readSource(batch.Fset, batch.Files)
		for _, file := range l.Files {
			l.source.isMapped[l.Fset.File(file.Package)] = true
		}
		l.findInstances()
		for i, excerpt := range batch.Excerpts {
			l.number = excerpt.Number
			l.funcBody(batch.Decls[i], excerpt.Name, excerpt.Name, excerpt.Traits)
			l.Draft.Excerpts = append(l.Draft.Excerpts, summary.Excerpt{Name: excerpt.Name})
		}
	}
	l.Draft.Types = l.described
	return l.Draft
}
