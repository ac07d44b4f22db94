package loader

import (
	"flag"
	"fmt"
	"go/ast"
	"go/types"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"

	"github.com/zerotelemetry/zerotelemetry/internal/static/egress"
	"github.com/zerotelemetry/zerotelemetry/internal/static/observed"
	"github.com/zerotelemetry/zerotelemetry/internal/static/summary"
	"github.com/zerotelemetry/zerotelemetry/internal/static/trigger/sketch"
)

var otherModule = flag.String("module", "", "the folder of a module to compare with the stock loader")

// The loader's shortcuts must not show: on real libraries, every function's summary
// and sketch, and all findings, are those that come of loading as multichecker does.
func TestSameAsTheStockLoader(t *testing.T) {
	if testing.Short() {
		t.Skip("downloads and analyses real libraries")
	}
	m := fixture{filepath.Join("..", "..", "..", "testdata", "bench", "cli")}
	named := []string{"./...", "github.com/redis/go-redis/v9", "github.com/go-git/go-git/v5"}
	if *otherModule != "" {
		m.dir, named = *otherModule, named[:1]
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
	facts, excerpts := map[string]*summary.Package{}, 0
	for p := range packages.Postorder(roots) {
		if p.Module == nil || len(p.Syntax) == 0 {
			continue
		}
		analysis := egress.Analyze(egress.Unit{Fset: p.Fset, Files: p.Syntax, Pkg: p.Types, Info: p.TypesInfo, Module: p.Module.Path, Reported: gotSeen[p.PkgPath] != nil,
			Import: func(path string) *summary.Package { return facts[path] }})
		if facts[p.PkgPath], err = summary.Decode(analysis.Facts().Encode()); err != nil {
			t.Fatal(err)
		}
		n := program.run.graph.byID[p.PkgPath]
		compareFacts(t, n.mustHaveFacts(), facts[p.PkgPath], p)
		if n.isCut() {
			excerpts += compareSketches(t, program.run, n, p)
		}
		if seen := gotSeen[p.PkgPath]; seen != nil && !reflect.DeepEqual(portable(t, seen), portable(t, analysis.Observed())) {
			t.Errorf("%s:\n got %v\nwant %v", p.PkgPath, seen, analysis.Observed())
		}
	}
	if excerpts < 1000 {
		t.Errorf("only %d functions were cut", excerpts)
	}
}

func compareFacts(t *testing.T, got, want *summary.Package, p *packages.Package) {
	t.Helper()
	if got.Header != want.Header || got.IsCostly != want.IsCostly {
		t.Errorf("got the header %v, want %v", got.Header, want.Header)
	}
	var names []string
	for _, file := range p.Syntax {
		for _, decl := range file.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok && fn.Name.Name != "_" {
				name := fn.Name.Name
				if recv := p.TypesInfo.Defs[fn.Name].(*types.Func).Signature().Recv(); recv != nil {
					name = namedOf(recv.Type()).Obj().Name() + "." + name
				}
				names = append(names, name)
			}
		}
	}
	if lacking := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !got.Lacks(name) }); len(lacking) > 0 {
		got.Lower(lacking...)
	}
	for b := range want.Bodies {
		if b.Symbol != "_" {
			names = append(names, b.Name)
		}
		for _, op := range b.Ops {
			if path, name := op.Sym.Split(); path == want.Path && !reflect.DeepEqual(got.Type(name), want.Type(name)) {
				t.Errorf("%s: got the type %v, want %v", want.Path, got.Type(name), want.Type(name))
			}
		}
	}
	for _, name := range names {
		if got, want := spelledOut(got.Body(name)), spelledOut(want.Body(name)); got != want {
			t.Errorf("%s.%s:\n got %s\nwant %s", p.PkgPath, name, got, want)
		}
	}
}

func namedOf(t types.Type) *types.Named {
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		t = pointer.Elem()
	}
	return types.Unalias(t).(*types.Named)
}

// spelledOut has positions in place of sites, whose numbers depend on what else was lowered.
func spelledOut(b *summary.Body) string {
	if b == nil {
		return "nothing"
	}
	var out strings.Builder
	fmt.Fprintln(&out, b.Symbol, b.Number, b.Scopes)
	for _, op := range b.Ops {
		if op.Site != 0 {
			fmt.Fprint(&out, b.Site(op.Site).Position)
		}
		op.Site = 0
		fmt.Fprintln(&out, op)
	}
	return out.String()
}

// compareSketches draws the functions that were cut, and counts them.
func compareSketches(t *testing.T, r *run, n *node, p *packages.Package) (count int) {
	t.Helper()
	whole := map[string]sketch.Func{}
	for _, fn := range r.draw(n, checked{fset: p.Fset, files: p.Syntax, pkg: p.Types, info: p.TypesInfo}).Funcs {
		whole[fn.Symbol] = fn
	}
	book := &sketchbook{run: r, cut: map[string]*cutSketch{}}
	book.cut[n.path] = book.sketchOf(n, true)
	for _, got := range mustDecodeSketch(n, book.cut[n.path].encoded).Funcs {
		if !got.IsCut() || sketch.Last(got.Symbol) == "_" {
			continue
		}
		drawn := book.drawExcerpt(got.Symbol).Funcs[0]
		drawn.Role = got.Role
		if count++; fmt.Sprint(drawn) != fmt.Sprint(whole[got.Symbol]) {
			t.Errorf("the sketch of %s:\n got %v\nwant %v", got.Symbol, drawn, whole[got.Symbol])
		}
	}
	return count
}

// portable leaves out what depends on the file set, on what else was lowered, or on nil against empty.
func portable(t *testing.T, pkg *observed.Package) *observed.Package {
	t.Helper()
	pkg, err := observed.Decode(pkg.Encode())
	if err != nil {
		t.Fatal(err)
	}
	for _, send := range pkg.Sends {
		for i := range send.Chain {
			send.Chain[i].Site = 0
		}
	}
	return pkg
}
