package egress

import (
	"bytes"
	"flag"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"path"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/zerotelemetry/zerotelemetry/internal/static/observed"
	"github.com/zerotelemetry/zerotelemetry/internal/static/summary"
)

func TestMain(m *testing.M) {
	flag.Set("rapid.seed", "1")
	flag.Set("rapid.checks", "400")
	m.Run()
}

type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

var standardLibrary = importer.Default()

// A build analyses the packages of a txtar archive in memory. Each file is one
// package, whose module is the first part of its path.
type build struct {
	t       failer
	sources map[string][]byte
	types   map[string]*types.Package
	facts   map[string]*summary.Package
	encoded []byte
	sends   []observed.Send // of the module "app"
}

func analyse(t failer, archive string) *build {
	t.Helper()
	b := &build{t: t, sources: map[string][]byte{}, types: map[string]*types.Package{}, facts: map[string]*summary.Package{}}
	files := txtar.Parse([]byte(archive)).Files
	for _, file := range files {
		b.sources[file.Name] = file.Data
	}
	for _, file := range files {
		if _, err := b.Import(file.Name); err != nil {
			t.Fatalf("%v\n%s", err, archive)
		}
	}
	return b
}

func (b *build) Import(name string) (*types.Package, error) {
	if b.sources[name] == nil {
		return standardLibrary.Import(name)
	} else if pkg := b.types[name]; pkg != nil {
		return pkg, nil
	}
	unit := Unit{Fset: token.NewFileSet(), Info: NewInfo(), Import: func(path string) *summary.Package { return b.facts[path] }}
	unit.Module, _, _ = strings.Cut(name, "/")
	unit.Reported = unit.Module == "app"
	file, err := parser.ParseFile(unit.Fset, name, b.sources[name], parser.ParseComments)
	if err != nil {
		return nil, err
	}
	unit.Files = []*ast.File{file}
	config := types.Config{Importer: b, Error: func(e error) {
		if typeErr, _ := e.(types.Error); err == nil && !strings.HasSuffix(typeErr.Msg, "imported and not used") {
			err = e
		}
	}}
	if unit.Pkg, _ = config.Check(name, unit.Fset, unit.Files, unit.Info); err != nil {
		return nil, err
	}
	analysis := Analyze(unit)
	encoded := analysis.Facts().Encode()
	if b.facts[name], err = summary.Decode(encoded); err != nil {
		return nil, err
	}
	if !bytes.Equal(b.facts[name].Encode(), encoded) {
		b.t.Fatalf("the facts of %s change when decoded and encoded again", name)
	}
	b.types[name], b.encoded = unit.Pkg, append(b.encoded, encoded...)
	if unit.Module == "app" {
		b.sends = append(b.sends, analysis.Observed().Sends...)
	}
	return unit.Pkg, nil
}

func (b *build) messages() string {
	var out strings.Builder
	for _, s := range b.sends {
		out.WriteString(path.Base(s.Start.File) + ": " + s.Message + "\n")
	}
	return out.String()
}
