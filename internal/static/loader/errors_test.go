package loader

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/zerotelemetry/zerotelemetry/internal/static/egress"
)

const withLibrary = `
-- go.mod --
module app.test/app
go 1.26
require lib.test/lib v0.0.0
replace lib.test/lib => ./_lib
-- _lib/go.mod --
module lib.test/lib
go 1.26
`

func TestBrokenCodeIsNeverClean(t *testing.T) {
	const good = "-- good/good.go --\npackage good\n"
	for name, c := range map[string]struct {
		archive, want string
		options       []option
	}{
		"syntax":             {"-- a.go --\npackage a\nfunc f( {\n", "a.go:2:9: expected", nil},
		"empty file":         {"-- a.go --\n", "a.go:1:1: expected 'package'", nil},
		"not text":           {"-- a.go --\npackage a\nvar _ = 1\x00\n", "a.go", nil},
		"type":               {"-- a/a.go --\npackage a\nfunc f() { g() }\n", "a/a.go:2:12: undefined: g", nil},
		"unused import":      {"-- a.go --\npackage a\nimport \"unsafe\"\n", "imported and not used", nil},
		"missing import":     {"-- a.go --\npackage a\nimport _ \"app.test/app/gone\"\n", "app.test/app/gone", []option{env("GOPROXY=off")}},
		"missing module":     {"-- a.go --\npackage a\nimport _ \"gone.test/x\"\n", "go get gone.test/x", []option{env("GOPROXY=off")}},
		"cycle":              {"-- a/a.go --\npackage a\nimport _ \"app.test/app/b\"\n-- b/b.go --\npackage b\nimport _ \"app.test/app/a\"\n", "import cycle", nil},
		"two names":          {"-- a.go --\npackage a\n-- b.go --\npackage b\n", "found packages a (a.go) and b (b.go)", nil},
		"bad go.mod":         {"-- go.mod --\nmodul x\n", "go.mod:1", nil},
		"older language":     {"-- go.mod --\nmodule a.test/a\ngo 1.21\n-- a.go --\npackage a\nfunc f() { for range 3 {} }\n", "requires go1.22", nil},
		"dependency's body":  {withLibrary + "-- a.go --\npackage a\nimport _ \"lib.test/lib\"\n-- _lib/l.go --\npackage lib\nfunc f() { g() }\n", "l.go:2:12: undefined: g", nil},
		"test file":          {"-- good/x_test.go --\npackage good\nvar _ int = \"\"\n", "x_test.go:2:13", []option{withTests}},
		"other platform":     {"-- a_windows.go --\npackage a\nvar _ int = \"\"\n", "a_windows.go:2:13", []option{env("GOOS=windows")}},
		"word size":          {"-- a.go --\npackage a\nvar _ int = 1 << 40\n", "overflows", []option{env("GOOS=linux", "GOARCH=386")}},
		"no match":           {"-- docs/x.txt --\n", "no package matches ./docs/...", []option{patterns("./docs/...")}},
		"one bad pattern":    {"", "no package matches app.test/app/typo/...", []option{patterns("./good", "app.test/app/typo/...")}},
		"no folder":          {"", "typo", []option{patterns("./good", "./typo")}},
		"all files excluded": {"-- a/a.go --\n//go:build never\n\npackage a\n", "build constraints exclude all Go files", []option{patterns("./a")}},
		"flag as a pattern":  {"", `"-f=x"`, []option{patterns("-f=x")}},
		"no module":          {"-- go.txt --\n", "there is no go.mod in this folder", nil},
		"only std":           {"", "outside the standard library", []option{patterns("errors")}},
	} {
		t.Run(name, func(t *testing.T) { newModule(t, c.archive+good).wantError(t, c.want, c.options...) })
	}
}

func TestErrorsAreFewAndInOrder(t *testing.T) {
	archive := "-- top/top.go --\npackage top\nimport \"app.test/app/p00\"\nvar _ = p00.Follows\n"
	var want []string
	for i := range maxErrors + 3 {
		archive += fmt.Sprintf("-- p%02d/p.go --\npackage p%02[1]d\nvar _ = x\n-- p%02[1]d/p_test.go --\npackage p%02[1]d\n", i)
		want = append(want, fmt.Sprintf("p%02d/p.go:2:9: undefined: x", i))
	}
	newModule(t, archive).wantError(t, strings.Join(want[:maxErrors], "\n")+"\nand 3 more", withTests)
}

func TestBreakingADependencyBreaksItsCachedImporter(t *testing.T) {
	m := newModule(t, `
-- top/top.go --
package top
import "app.test/app/middle"
var _ int = middle.V.Field
-- middle/middle.go --
package middle
import "app.test/app/bottom"
var V bottom.T
-- bottom/bottom.go --
package bottom
type T struct{ Field int }
`)
	m.load(t)
	m.replace(t, "bottom/bottom.go", "int", "bool")
	m.wantError(t, "top/top.go:3:13: cannot use")
}

func TestEnginePanicIsAnError(t *testing.T) {
	replaceEngine(t, func(egress.Unit) { panic("boom") })
	newModule(t, "-- a.go --\npackage a\n").wantError(t, "could not analyse app.test/app: boom")
}

func TestNoGoCommand(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	newModule(t, "-- a.go --\npackage a\n").wantError(t, "the go command is not on the PATH")
}

func TestCancel(t *testing.T) {
	m := newModule(t, "-- a.go --\npackage a\nimport _ \"fmt\"\n")
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	config := m.config()
	config.Progress = func(int, int) { cancel() }
	for _, when := range []string{"during the walk", "before go list"} {
		if program, err := Load(ctx, config); program != nil || !errors.Is(err, context.Canceled) {
			t.Errorf("cancelled %s: %v", when, err)
		}
	}
}

func TestNewerLanguageIsNamedAsTheCause(t *testing.T) {
	r := &run{toolchain: &toolchain{}}
	cause := errors.New("syntax error")
	for goVersion, hinted := range map[string]bool{"1.99": true, "1.21": false, "": false} {
		err := r.explain(&node{listing: &listing{}, module: module{GoVersion: goVersion}}, cause)
		if !errors.Is(err, cause) || strings.Contains(err.Error(), "install it again with the newer Go") != hinted {
			t.Errorf("go %q: %v", goVersion, err)
		}
	}
}
