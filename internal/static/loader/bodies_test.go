package loader

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"strings"
	"testing"

	"github.com/zerotelemetry/zerotelemetry/internal/static/egress"
)

func TestDetachedBodiesUseTheOriginalVariables(t *testing.T) {
	var src strings.Builder
	src.WriteString("package p\ntype T struct{ s string }\ntype G[E any] struct{ e E }\nfunc (g G[E]) get() E { return g.e }\nfunc id[E any](e E) E { return e }\nfunc init() {}\n")
	for i := range manyFunctions {
		fmt.Fprintf(&src, "func (t *T) f%d(a string, rest ...int) (r string) { r = t.f%d(a+t.s, rest...); return id(r) }\n", i, (i+1)%manyFunctions)
	}
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "p.go", src.String(), 0)
	if err != nil {
		t.Fatal(err)
	}
	files, reattach := detachBodies([]*ast.File{file})
	if len(files[0].Decls) != len(file.Decls)+manyFunctions {
		t.Fatalf("%d declarations became %d", len(file.Decls), len(files[0].Decls))
	}
	info := egress.NewInfo()
	if _, err := new(types.Config).Check("p", fset, files, info); err != nil {
		t.Fatal(err)
	}
	reattach(info)
	for _, decl := range file.Decls[len(file.Decls)-manyFunctions:] {
		fn := decl.(*ast.FuncDecl)
		own := map[string]types.Object{}
		for _, v := range variablesOf(info.Defs[fn.Name]) {
			own[v.Name()] = v
		}
		ast.Inspect(fn, func(n ast.Node) bool {
			if ident, ok := n.(*ast.Ident); ok && own[ident.Name] != nil && info.ObjectOf(ident) != own[ident.Name] {
				t.Fatalf("%s: %s is another variable", fset.Position(ident.Pos()), ident.Name)
			}
			return true
		})
	}
}
