package loader

import (
	"bytes"
	"encoding/json"
	"path/filepath"
	"regexp"
	"sync"
	"testing"

	"golang.org/x/tools/go/packages"

	"github.com/zerotelemetry/zerotelemetry/internal/static/egress"
	"github.com/zerotelemetry/zerotelemetry/internal/static/observed"
	"github.com/zerotelemetry/zerotelemetry/internal/static/summary"
)

// The loader's shortcuts must not show: on real libraries, every package's
// facts and findings are those that come of loading as multichecker does.
func TestSameAsTheStockLoader(t *testing.T) {
	if testing.Short() {
		t.Skip("downloads and analyses real libraries")
	}
	m := fixture{filepath.Join("..", "..", "..", "testdata", "bench", "cli")}
	named := []string{"./...", "github.com/redis/go-redis/v9", "github.com/go-git/go-git/v5"}

	var gotFacts sync.Map
	t.Cleanup(func() { analyze = egress.Analyze })
	analyze = func(unit egress.Unit) *egress.Analysis {
		analysis := egress.Analyze(unit)
		gotFacts.Store(unit.Pkg.Path(), analysis.Facts().Encode())
		return analysis
	}
	gotSeen := map[string]*observed.Package{}
	program := m.load(t, patterns(named...), noCache)
	for _, pkg := range program.Packages {
		gotSeen[pkg.Observed.Path] = pkg.Observed
	}
	if len(sends(program)) == 0 {
		t.Fatal("there is nothing to compare")
	}

	roots, err := packages.Load(&packages.Config{Dir: m.dir, Mode: packages.LoadAllSyntax | packages.NeedModule}, named...)
	if err != nil || packages.PrintErrors(roots) > 0 {
		t.Fatal("go/packages failed: ", err)
	}
	facts := map[string]*summary.Package{}
	for p := range packages.Postorder(roots) {
		if p.Module == nil {
			continue
		}
		analysis := egress.Analyze(egress.Unit{Fset: p.Fset, Files: p.Syntax, Pkg: p.Types, Info: p.TypesInfo, Module: p.Module.Path, Reported: gotSeen[p.PkgPath] != nil,
			Import: func(path string) *summary.Package { return facts[path] }})
		want := analysis.Facts().Encode()
		if facts[p.PkgPath], err = summary.Decode(want); err != nil {
			t.Fatal(err)
		}
		if got, ok := gotFacts.Load(p.PkgPath); !ok || !bytes.Equal(got.([]byte), want) {
			t.Errorf("the facts of %s differ", p.PkgPath)
		}
		if seen := gotSeen[p.PkgPath]; seen != nil {
			if got, want := portable(t, seen), portable(t, analysis.Observed()); !bytes.Equal(got, want) {
				t.Errorf("%s:\n got %s\nwant %s", p.PkgPath, got, want)
			}
		}
	}
}

var filesetPosition = regexp.MustCompile(`"(End)?Pos":\d+`)

// portable leaves out what depends on the file set, or on nil against empty.
func portable(t *testing.T, pkg *observed.Package) []byte {
	t.Helper()
	data, err := encodeObserved(pkg)
	if err == nil {
		pkg, err = decodeObserved(data)
	}
	if err == nil {
		data, err = json.Marshal(pkg)
	}
	if err != nil {
		t.Fatal(err)
	}
	return filesetPosition.ReplaceAll(data, nil)
}
