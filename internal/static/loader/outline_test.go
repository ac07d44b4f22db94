package loader

import (
	"go/types"
	"os/exec"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"

	"github.com/zerotelemetry/zerotelemetry/internal/static/egress"
	"github.com/zerotelemetry/zerotelemetry/internal/static/loader/typetest"
)

func TestOutline(t *testing.T) {
	for _, c := range []struct{ src, want string }{
		{"func f() { if x { y() } }", "func f() {}"},
		{"func f() { _ = \"}\\\"}\"; _ = '}'; _ = '\\''; _ = `}\\` /* } */ // }\n}\nvar x int", "func f() {}\nvar x int"},
		{"func f() struct{ a interface {\n M() } } { return }", "func f() struct{ a interface {\n M() } } {}"},
		{"func f() mystruct { return }", "func f() mystruct {}"},
		{"var m = map[string]struct{}{\"a\": {}}", "var m = map[string]struct{}{}"},
		{"var a, b = [...]T{{1}, {2}}, []T{{3}}", "var a, b = [...]T{{1}, {2}}, []T{}"},
		{"var a = [...]struct{ n int }{{1}}", "var a = [...]struct{ n int }{{1}}"},
		{"var a = [...]byte{" + strings.Repeat("0x1, ", 100) + "}\nvar b int", "var a = [...]byte{99:0}\nvar b int"},
		{"const c = 4 / 2 // {\nconst s = \"// {\"", "const c = 4 / 2  \nconst s = \"// {\""},
		{"var a/* { */int /*\n*/var b int", "var a int \nvar b int"},
		{"type T struct { a int `x:\"{\"` }", "type T struct { a int `x:\"{\"` }"},
		{"func f() {", "func f() {"},
		{"const s = \"\\", "const s = \"\\"},
	} {
		if got := string(outline([]byte(c.src))); got != c.want {
			t.Errorf("outline(%q) = %q, want %q", c.src, got, c.want)
		}
	}
}

// The standard library is outlined, checked, encoded and decoded on its way to
// the engine, and must arrive as go/packages reads it from whole files.
func TestStandardLibraryArrivesIntact(t *testing.T) {
	if testing.Short() {
		t.Skip("type-checks all of the standard library")
	}
	t.Setenv("CGO_ENABLED", "0")
	out, err := exec.Command("go", "list", "-f", "{{if .GoFiles}}{{.ImportPath}}{{end}}", "std").Output()
	if err != nil {
		t.Fatal(err)
	}
	src := "package all\n"
	for path := range strings.FieldsSeq(string(out)) {
		if !strings.Contains(path, "internal") && !strings.HasPrefix(path, "vendor/") && path != "unsafe" {
			src += "import _ \"" + path + "\"\n"
		}
	}
	m := newModule(t, "-- all.go --\n"+src)
	var imported []*types.Package
	replaceEngine(t, func(unit egress.Unit) { imported = unit.Pkg.Imports() })
	m.load(t, noCache)

	roots, err := packages.Load(&packages.Config{Dir: m.dir, Mode: packages.LoadAllSyntax}, ".")
	if err != nil || packages.PrintErrors(roots) > 0 {
		t.Fatal("go/packages failed: ", err)
	}
	if len(imported) < 150 {
		t.Fatalf("only %d packages arrived", len(imported))
	}
	for _, pkg := range imported {
		typetest.CompareAPI(t, pkg, roots[0].Imports[pkg.Path()].Types)
	}
}
