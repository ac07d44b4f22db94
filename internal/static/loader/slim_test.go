package loader

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"strings"
	"testing"
)

func TestSlimKeepsTypesAndPositions(t *testing.T) {
	// check returns the table's type and count of elements, and where the last name stands.
	check := func(src []byte) (string, int, string) {
		fset := token.NewFileSet()
		file, err := parser.ParseFile(fset, "", src, 0)
		if err != nil {
			t.Fatalf("%v in\n%s", err, src)
		}
		pkg, err := new(types.Config).Check("p", fset, []*ast.File{file}, nil)
		if err != nil {
			t.Fatalf("%v in\n%s", err, src)
		}
		literal := file.Decls[1].(*ast.GenDecl).Specs[0].(*ast.ValueSpec).Values[0].(*ast.CompositeLit)
		return pkg.Scope().Lookup("v").Type().String(), len(literal.Elts), fset.Position(pkg.Scope().Lookup("last").Pos()).String()
	}
	for _, c := range []struct {
		typ, first, element string
		isCut               bool
	}{
		{"[]byte", "", "0x1f,", true},
		{"[64]rune", "", "',',\r\n", true},
		{"[...]float64", "", "-1.5, // a, }\n", true},
		{"[...][2]uint16", "", "{1, k}, /* } */", true},
		{"[...]int", "0x200: 1, 7: 1,", "1,\n", true},
		{"[...]int", "k: 1,", "1,", false},
		{"[...]int", "'a': 1,", "1,", false},
		{"[]int", "", "len(`a`),", false},
		{"[]string", "", `"// host",`, false},
		{"[]any", "", "1,", false},
		{"[]ip", "", "{192, 0, 2, 1},", false},
		{"[...]int", "0x90 - 16: k<<2 | 1,", "1,", true},
		{"[...]int", "9 - 1 - 2: 1,", "1,", false},
		{"[...]row", "// a\n", "row{1, [2]byte{0x1, 2}, 3},\n", true},
		{"[]row", "", "{a: 1},", true},
		{"[]row", "", "{a: k},", false},
		{"[]row", "", "{c: ip{1}},", false},
		{"[]row", "", "{c: [4]byte{192, 0, 2, 1}},", false},
		{"[]any", "", "row{},", false},
	} {
		for count, want := range map[int]bool{minTable: c.isCut, 16: false} {
			src := "package p // a\nconst k = 1\n// b\nvar v = " + c.typ + "{" + c.first + strings.Repeat(c.element, count) + "}; var last int; type ip []byte; type row struct{ a int; b [2]byte; c any }"
			wantType, _, wantAt := check([]byte(src))
			if typ, elements, at := check(slim([]byte(src))); typ != wantType || at != wantAt || elements == 1 != want {
				t.Errorf("%s with %d of %q: got %d of %s and %s, want %s and %s", c.typ, count, c.element, elements, typ, at, wantType, wantAt)
			}
		}
	}
}

func TestTablesKeepTheirLengthAndOwnOnesAreChecked(t *testing.T) {
	elements := strings.Repeat("1,", 100)
	m := newModule(t, withLibrary+`
-- _lib/lib.go --
package lib
var Table = [...]byte{`+elements+`}
-- a.go --
package a
import "lib.test/lib"
var _ [100]byte = lib.Table
var _ = []byte{`+elements+`255}
`)
	m.load(t)
	m.replace(t, "a.go", "255", "256")
	m.wantError(t, "256")
}
