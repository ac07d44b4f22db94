package stubs

import (
	"go/ast"
	"go/types"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
)

// waysOut are the declarations of package syscall through which a program
// opens a socket, sends, looks a name up or starts another program.
var waysOut = map[string]string{
	"linux":   "socket connect sendto sendmsg forkExec Exec",
	"darwin":  "socket connect sendto sendmsg forkExec Exec",
	"windows": "procsocket procconnect connectExFunc procWSASendTo procGetAddrInfoW procgethostbyname procDnsQuery_W procNetUserGetInfo procCreateProcessW procCreateProcessAsUserW",
}

// Every exported function from which the standard library's own code leads to
// a way out has a row, or a reason in testdata/reasons.txt.
func TestEveryWayOutHasARowOrAReason(t *testing.T) {
	if testing.Short() {
		t.Skip("type-checks the standard library")
	}
	reasons, used := readReasons(t), map[string]bool{}
	for _, goos := range slices.Sorted(maps.Keys(waysOut)) {
		patterns := []string{"std"}
		if goos != "linux" {
			patterns = []string{"net", "os/exec", "os/user", "log/syslog"} // where the platforms differ
		}
		reaching := exportedWaysOut(t, goos, patterns)
		for _, known := range []string{"net Dial", "net LookupHost", "os/exec Cmd.Run"} {
			if reaching[known] == "" {
				t.Fatalf("%s: the walk did not find %s", goos, known)
			}
		}
		for _, key := range slices.Sorted(maps.Keys(reaching)) {
			path, name, _ := strings.Cut(key, " ")
			if row := Of(path).Rows[name]; row != nil && len(row.Sends) > 0 {
				continue
			}
			if !reasons[key] && !used[key] {
				t.Errorf("%s (%s) leads to %s; give it a row that sends in std.txt, or a reason in testdata/reasons.txt", key, goos, reaching[key])
			}
			used[key] = true
		}
	}
	for _, key := range slices.Sorted(maps.Keys(reasons)) {
		if !used[key] {
			t.Errorf("%s needs no reason: remove it from testdata/reasons.txt", key)
		}
	}
}

// readReasons returns the functions that have one, as "path Type.Method".
func readReasons(t *testing.T) map[string]bool {
	content, err := os.ReadFile("testdata/reasons.txt")
	if err != nil {
		t.Fatal(err)
	}
	reasons, isExplained := map[string]bool{}, false
	for line := range strings.Lines(string(content)) {
		switch fields := strings.Fields(line); {
		case len(fields) == 0:
			isExplained = false
		case fields[0] == "#":
			isExplained = true
		case !isExplained:
			t.Fatalf("no reason stands above %q", line)
		default:
			for _, name := range fields[1:] {
				reasons[fields[0]+" "+name] = true
			}
		}
	}
	return reasons
}

// exportedWaysOut follows each mention of a function or variable back from the
// ways out. It maps the exported functions that it meets to their next step.
func exportedWaysOut(t *testing.T, goos string, patterns []string) map[string]string {
	loaded, err := packages.Load(&packages.Config{Mode: packages.LoadAllSyntax, Env: append(os.Environ(), "GOOS="+goos, "GOARCH=amd64", "CGO_ENABLED=0")}, patterns...)
	if err != nil || packages.PrintErrors(loaded) > 0 {
		t.Fatalf("loading %s: %v", patterns, err)
	}
	var queue []types.Object
	mentionedBy := map[types.Object][]types.Object{}
	for p := range packages.Postorder(loaded) {
		addMentions(p, mentionedBy)
		if p.PkgPath != "syscall" {
			continue
		}
		for name := range strings.FieldsSeq(waysOut[goos]) {
			if queue = append(queue, p.Types.Scope().Lookup(name)); queue[len(queue)-1] == nil {
				t.Fatalf("%s: package syscall has no %s", goos, name)
			}
		}
	}
	next := map[types.Object]types.Object{}
	for _, way := range queue {
		next[way] = way
	}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, user := range mentionedBy[queue[0]] {
			if next[user] == nil {
				next[user], queue = queue[0], append(queue, user)
			}
		}
	}
	reaching := map[string]string{}
	for p := range packages.Postorder(loaded) {
		if segments := strings.Split(p.PkgPath, "/"); slices.Contains(segments, "internal") || segments[0] == "vendor" {
			continue
		}
		for name, object := range members(p.Types) {
			if _, isFunc := object.(*types.Func); isFunc && next[object] != nil && object.Exported() && ast.IsExported(name) {
				reaching[p.PkgPath+" "+name] = next[object].Pkg().Name() + "." + next[object].Name()
			}
		}
	}
	return reaching
}

func addMentions(p *packages.Package, mentionedBy map[types.Object][]types.Object) {
	add := func(name *ast.Ident, body ast.Node) {
		for node := range ast.Preorder(body) {
			id, _ := node.(*ast.Ident)
			switch used := p.TypesInfo.Uses[id].(type) {
			case *types.Func:
				mentionedBy[used.Origin()] = append(mentionedBy[used.Origin()], p.TypesInfo.Defs[name])
			case *types.Var:
				if used.Kind() == types.PackageVar {
					mentionedBy[used] = append(mentionedBy[used], p.TypesInfo.Defs[name])
				}
			}
		}
	}
	for _, file := range p.Syntax {
		for _, decl := range file.Decls {
			switch decl := decl.(type) {
			case *ast.FuncDecl:
				add(decl.Name, decl)
			case *ast.GenDecl:
				for _, spec := range decl.Specs {
					if spec, ok := spec.(*ast.ValueSpec); ok {
						for _, name := range spec.Names {
							add(name, spec)
						}
					}
				}
			}
		}
	}
}
