package loader

import (
	"go/ast"
	"go/parser"
	"go/token"
	"strings"
	"testing"
)

func TestEmptyTables(t *testing.T) {
	for _, c := range []struct {
		typ, element string
		emptied      bool
	}{
		{"[]byte", "0x1f", true},
		{"[64]rune", "'a'", true},
		{"[...]float64", "-1.5", true},
		{"[][2]uint16", "{1, 2}", true},
		{"[99]int", "7: 1", true},
		{"[...]int", "7: 1", false},
		{"[]int", "port()", false},
		{"[]int", "unix.AF_INET", false},
		{"[]string", `"host"`, false},
		{"[]any", "1", false},
		{"[]net.IP", "{192, 0, 2, 1}", false},
		{"map[int]int", "1: 1", false},
	} {
		for count, want := range map[int]bool{minTable: c.emptied, 16: false} {
			src := "package p; var v = " + c.typ + "{" + strings.Repeat(c.element+",", count) + "}"
			file, err := parser.ParseFile(token.NewFileSet(), "", src, 0)
			if err != nil {
				t.Fatal(err)
			}
			emptyTables(file)
			literal := file.Decls[0].(*ast.GenDecl).Specs[0].(*ast.ValueSpec).Values[0].(*ast.CompositeLit)
			if emptied := len(literal.Elts) == 0; emptied != want {
				t.Errorf("%s with %d of %s: emptied is %v", c.typ, count, c.element, emptied)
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
