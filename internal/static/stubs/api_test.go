package stubs

import (
	"go/types"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"

	"github.com/zerotelemetry/zerotelemetry/internal/testenv/drivertest"
)

// load returns the public packages that the patterns name or import.
func load(t *testing.T, dir, goos string, patterns ...string) []*types.Package {
	t.Helper()
	mode := packages.NeedName | packages.NeedImports | packages.NeedDeps | packages.NeedTypes
	loaded, err := packages.Load(&packages.Config{Mode: mode, Dir: dir, Env: append(os.Environ(), "GOOS="+goos, "CGO_ENABLED=0")}, patterns...)
	if err != nil || packages.PrintErrors(loaded) > 0 {
		t.Fatalf("loading %s: %v", patterns, err)
	}
	var public []*types.Package
	for p := range packages.Postorder(loaded) {
		if segments := strings.Split(p.PkgPath, "/"); !slices.Contains(segments, "internal") && segments[0] != "vendor" {
			public = append(public, p.Types)
		}
	}
	return public
}

// members names a package's objects as rows do.
func members(pkg *types.Package) map[string]types.Object {
	all := map[string]types.Object{}
	for _, name := range pkg.Scope().Names() {
		all[name] = pkg.Scope().Lookup(name)
		named, ok := all[name].Type().(*types.Named)
		if _, isType := all[name].(*types.TypeName); !ok || !isType {
			continue
		}
		for method := range named.Methods() {
			all[name+"."+method.Name()] = method
		}
		switch underlying := named.Underlying().(type) {
		case *types.Struct:
			for field := range underlying.Fields() {
				all[name+"."+field.Name()] = field
			}
		case *types.Interface:
			for method := range underlying.ExplicitMethods() {
				all[name+"."+method.Name()] = method
			}
		}
	}
	return all
}

var soundsLikeAWayOut = regexp.MustCompile(`^([A-Z]\w*\.)?(Dial|Lookup|Resolve)\w*$`)

// The go command's own list of its API covers every platform.
func TestEveryDialLookupAndResolveIsClassified(t *testing.T) {
	goroot, _, _ := drivertest.Case{Dir: "."}.Run(t, "go", "env", "GOROOT")
	lists, _ := filepath.Glob(filepath.Join(strings.TrimSpace(goroot), "api", "go1*.txt"))
	declaration := regexp.MustCompile(`(?m)^pkg ([^ ,]+)[^,]*, (?:func |method \(\*?(\w+)[^)]*\) )(\w+)[(\[]`)
	found := map[string]bool{}
	for _, list := range lists {
		content, err := os.ReadFile(list)
		if err != nil {
			t.Fatal(err)
		}
		for _, m := range declaration.FindAllStringSubmatch(string(content), -1) {
			found[m[1]+" "+strings.TrimPrefix(m[2]+"."+m[3], ".")] = true
		}
	}
	// A toolchain that go.mod downloads comes without that list.
	for _, pkg := range load(t, ".", "linux", "std") {
		for name, object := range members(pkg) {
			if _, isFunc := object.(*types.Func); isFunc {
				found[pkg.Path()+" "+name] = true
			}
		}
	}
	if !found["net Dialer.DialContext"] {
		t.Fatal("the standard library's API was not found")
	}
	for _, key := range slices.Sorted(maps.Keys(found)) {
		if path, name, _ := strings.Cut(key, " "); soundsLikeAWayOut.MatchString(name) && Of(path).Rows[name] == nil {
			t.Errorf("%s.%s is not classified; give it a row in std.txt, quiet if it sends nothing", path, name)
		}
	}
}

// A misspelt row of a modelled package would hide its sends.
func TestRowsFitTheCode(t *testing.T) {
	if testing.Short() {
		t.Skip("loads many libraries")
	}
	// These belong to packages or versions that are not loaded.
	elsewhere := strings.Fields(`
		url.URL.Clone json.UnmarshalDecode json.UnmarshalRead postgres.Config.DSNConfig pgxpool.Connect pgxpool.ConnectConfig mongo.NewClient
		pgx.ConnPoolConfig pgx.ConnPoolConfig.ConnConfig pgx.NewConnPool pgx.ParseConnectionString pgx.ConnConfig.Host pgx.ParseURI pgx.ParseDSN
		yaml.UnmarshalStrict cli.Command.StringArg cli.Context.GlobalString cli.Command.String cli.Command.StringSlice`)
	dir := filepath.Join(drivertest.Root(t), "testdata", "libraries")
	// Several packages may share a table, and a row needs to fit only one.
	code, names := map[*Package][]map[string]types.Object{}, map[*Package]string{}
	for _, pkg := range append(load(t, dir, "linux", "./...", "std"), load(t, dir, "windows", "golang.org/x/sys/windows")...) {
		if table := Of(pkg.Path()); table != unlisted {
			code[table], names[table] = append(code[table], members(pkg)), pkg.Name()
		}
	}
	for table, candidates := range code {
		for _, name := range slices.AppendSeq(slices.Collect(maps.Keys(table.Addresses)), maps.Keys(table.Rows)) {
			i := slices.IndexFunc(candidates, func(all map[string]types.Object) bool { return all[name] != nil })
			if i < 0 {
				if !slices.Contains(elsewhere, names[table]+"."+name) {
					t.Errorf("%s has no %s", names[table], name)
				}
			} else if fn, ok := candidates[i][name].(*types.Func); ok && table.Rows[name].lastArgument() > fn.Signature().Params().Len() {
				t.Errorf("the row of %s reads argument %d", fn, table.Rows[name].lastArgument())
			}
		}
	}
}

func (r *Row) lastArgument() (last int) {
	var visit func(...*Expr)
	visit = func(list ...*Expr) {
		for _, e := range list {
			if e != nil {
				last = max(last, e.Arg)
				visit(e.Operands...)
			}
		}
	}
	for _, send := range r.Sends {
		visit(send.To, send.Via)
	}
	visit(slices.Collect(maps.Values(r.Results))...)
	visit(slices.Collect(maps.Values(r.Sets))...)
	return last
}
