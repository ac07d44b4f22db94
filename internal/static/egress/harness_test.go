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

	"golang.org/x/mod/modfile"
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

// A build analyses the packages of a txtar archive in memory. The archive holds
// modules, and the one at its root is reported. Without any go.mod, each file is
// one package, whose module is the first part of its path, and "app" is reported.
type build struct {
	t        failer
	archive  *txtar.Archive
	reported string
	packages map[string]*source
	analyses []*Analysis // in the order of their imports

	facts    map[string]*summary.Package
	encoded  []byte
	observed []*observed.Package
	sends    []observed.Send
}

type source struct {
	module string
	files  []txtar.File
	types  *types.Package
}

func analyse(t failer, archive string) *build {
	t.Helper()
	b := &build{t: t, archive: txtar.Parse([]byte(archive)), reported: "app", packages: map[string]*source{}, facts: map[string]*summary.Package{}}
	modules := map[string]string{}
	for _, file := range b.archive.Files {
		if path.Base(file.Name) == "go.mod" {
			modules[path.Dir(file.Name)] = modfile.ModulePath(file.Data)
			b.reported = modules["."]
		}
	}
	var order []string
	for _, file := range b.archive.Files {
		name := file.Name
		module, _, _ := strings.Cut(name, "/")
		if len(modules) > 0 && path.Ext(name) != ".go" {
			continue
		} else if len(modules) > 0 {
			root := path.Dir(name)
			for modules[root] == "" {
				root = path.Dir(root)
			}
			module, name = modules[root], path.Join(modules[root], path.Dir(strings.TrimPrefix(name, root+"/")))
		}
		if b.packages[name] == nil {
			b.packages[name], order = &source{module: module}, append(order, name)
		}
		b.packages[name].files = append(b.packages[name].files, file)
	}
	for _, name := range order {
		if _, err := b.Import(name); err != nil {
			t.Fatalf("%v\n%s", err, archive)
		}
	}
	b.solveWith(defaultLimits)
	return b
}

func (b *build) Import(name string) (_ *types.Package, err error) {
	pkg := b.packages[name]
	if pkg == nil {
		return standardLibrary.Import(name)
	} else if pkg.types != nil {
		return pkg.types, nil
	}
	unit := Unit{Fset: token.NewFileSet(), Info: NewInfo(), Module: pkg.module, Reported: pkg.module == b.reported}
	unit.Import = func(path string) *summary.Package { return b.facts[path] }
	for _, file := range pkg.files {
		var syntax *ast.File
		if syntax, err = parser.ParseFile(unit.Fset, file.Name, file.Data, parser.ParseComments); err != nil {
			return nil, err
		}
		unit.Files = append(unit.Files, syntax)
	}
	config := types.Config{Importer: b, Error: func(e error) {
		if typeErr, _ := e.(types.Error); err == nil && !strings.HasSuffix(typeErr.Msg, "imported and not used") {
			err = e
		}
	}}
	unit.Pkg, _ = config.Check(name, unit.Fset, unit.Files, unit.Info)
	pkg.types, b.analyses = unit.Pkg, append(b.analyses, Analyze(unit))
	return unit.Pkg, err
}

// solveWith runs the engine on each package, and passes the facts on as drivers do.
func (b *build) solveWith(l limits) {
	b.encoded, b.observed, b.sends = nil, nil, nil
	for i, earlier := range b.analyses {
		analysis := &Analysis{unit: earlier.unit, limits: l}
		encoded := analysis.Facts().Encode()
		decoded, err := summary.Decode(encoded)
		if err != nil || !bytes.Equal(decoded.Encode(), encoded) {
			b.t.Fatalf("the facts of %s change when decoded and encoded again: %v", earlier.unit.Pkg.Path(), err)
		}
		b.analyses[i], b.facts[decoded.Path], b.encoded = analysis, decoded, append(b.encoded, encoded...)
		if analysis.unit.Reported {
			b.observed, b.sends = append(b.observed, analysis.Observed()), append(b.sends, analysis.Observed().Sends...)
		}
	}
}

func (b *build) messages() string {
	var out strings.Builder
	for _, s := range b.sends {
		out.WriteString(path.Base(s.Start.File) + ": " + s.Message + "\n")
	}
	return out.String()
}
