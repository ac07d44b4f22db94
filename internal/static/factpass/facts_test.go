package factpass

import (
	"bytes"
	"encoding/gob"
	"os"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/checker"
	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/txtar"

	"github.com/zerotelemetry/zerotelemetry/internal/static/egress"
)

const chain = `
-- go.mod --
module app.example/app

go 1.24
-- a/a.go --
package a

import _ "app.example/app/b"
-- b/b.go --
package b

import _ "app.example/app/c"
-- c/c.go --
package c

import _ "unicode/utf16"
`

// top returns the analyzer's action on the package that imports the others.
func top(t *testing.T) *checker.Action {
	dir := t.TempDir()
	files, err := txtar.FS(txtar.Parse([]byte(chain)))
	if err == nil {
		err = os.CopyFS(dir, files)
	}
	if err != nil {
		t.Fatal(err)
	}
	roots, err := packages.Load(&packages.Config{Dir: dir, Mode: packages.LoadAllSyntax | packages.NeedModule}, "./a")
	if err != nil {
		t.Fatal(err)
	}
	graph, err := checker.Analyze([]*analysis.Analyzer{Analyzer}, roots, &checker.Options{Sequential: true})
	if err != nil {
		t.Fatal(err)
	}
	for action := range graph.All() {
		if action.Err != nil {
			t.Fatalf("go vet would forget this error: %v", action.Err)
		}
	}
	return graph.Roots[0]
}

func TestFailureInADependencyReachesItsImporters(t *testing.T) {
	t.Cleanup(func() { analyze = egress.Analyze })
	analyze = func(unit egress.Unit) *egress.Analysis {
		if unit.Pkg.Name() == "c" {
			panic("out of range")
		}
		return egress.Analyze(unit)
	}
	_, err := top(t).Result.(*Package).Observe(false)
	if err == nil || !strings.Contains(err.Error(), "could not analyse app.example/app/c: out of range") {
		t.Errorf("got the error %v", err)
	}
}

func TestStoredFactHoldsIndirectDependencies(t *testing.T) {
	action := top(t)
	var fact, restored closure
	if !action.PackageFact(action.Package.Types, &fact) {
		t.Fatal("no fact")
	}
	var stored bytes.Buffer
	if err := gob.NewEncoder(&stored).Encode(&fact); err != nil {
		t.Fatal(err)
	}
	if err := gob.NewDecoder(&stored).Decode(&restored); err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, s := range restored.summaries {
		got = append(got, s.Path+" imports "+strings.Join(s.Imports, " "))
	}
	want := []string{"app.example/app/a imports app.example/app/b", "app.example/app/b imports app.example/app/c", "app.example/app/c imports unicode/utf16"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
