package zerotelemetry_test

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/mod/modfile"

	"github.com/zerotelemetry/zerotelemetry/internal/base/importpath"
)

const module = "github.com/zerotelemetry/zerotelemetry"

// A path stands for the packages beneath it too, and "./" for this module.
type paths []string

var (
	everything = paths{"./"}
	base       = paths{"./internal/base"}
	static     = paths{"./internal/static", "./analyzers", "./gate", "./plugin", "./cmd/zerotelemetry"}
	dynamic    = paths{"./internal/dynamic", "./canary", "./cmd/zerocanary"}
	engine     = paths{"./internal/static/loader", "./internal/static/factpass", "./internal/static/observed"} // with all that they import
	policy     = paths{"./internal/static/policy", "./internal/static/policypass"}
	reports    = paths{"./internal/static/report", "./cmd"}
	programs   = paths{"./cmd", "./plugin"}
)

// A rule bans imports. Tests are free of them all.
type rule struct {
	why         string
	from, never paths
	except      paths // of never
	direct      bool  // what an import imports does not count
}

var rules = []rule{
	{why: "base is beneath everything", from: base, never: everything, except: base},
	{why: "the catalogue stands on base alone", from: paths{"./denylist"}, never: everything, except: paths{"./internal/base", "./denylist"}},
	{why: "both sides read the config", from: paths{"./allowlist"}, never: everything, except: paths{"./internal/base", "./denylist", "./allowlist"}},
	{why: "the two sides stay apart", from: static, never: dynamic},
	{why: "the two sides stay apart", from: dynamic, never: static},

	{why: "facts are cached, so they must not depend on the config", from: engine, never: paths{"./allowlist"}},
	{why: "summaries flow to the policy", from: engine, never: slices.Concat(policy, paths{"./gate"}, reports)},
	{why: "findings flow to sends", from: policy, never: slices.Concat(paths{"./gate"}, reports)},
	{why: "sends flow to the report", from: paths{"./gate"}, never: reports},
	{why: "every driver shares the policy", from: paths{"./internal/static/policy"}, never: paths{"./internal/static/loader", "./internal/static/factpass"}},

	{why: "the checker has no client to send with", from: paths{"./cmd/zerotelemetry", "./plugin"}, never: paths{"net/http"}},
	{why: "programs that cannot dial use it", from: paths{"./internal/base/localhost"}, never: paths{"net"}, except: paths{"net/netip"}},
	{why: "programs link no test code", from: programs, never: paths{"testing", "./internal/testenv"}},
	{why: "SSA triples the cost of analysis", from: everything, never: paths{"golang.org/x/tools/go/ssa", "golang.org/x/tools/go/analysis/passes/buildssa"}, direct: true},
	{why: "its API is unstable, so our use of it stays small", from: everything, never: paths{"honnef.co/go/tools"}, except: paths{"honnef.co/go/tools/knowledge", "honnef.co/go/tools/analysis/code"}, direct: true},
}

func (p paths) hold(pkg string) bool {
	return slices.ContainsFunc(p, func(root string) bool {
		if rest, ok := strings.CutPrefix(root, "./"); ok {
			root = strings.TrimSuffix(module+"/"+rest, "/")
		}
		return importpath.Within(pkg, root)
	})
}

// dependOnSource lists every folder. go test does not see what the go command
// reads, and would otherwise replay a pass after an edit.
func dependOnSource(t *testing.T) {
	err := filepath.WalkDir(".", func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && (entry.Name() == ".git" || entry.Name() == "testdata") {
			return fs.SkipDir
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

// A graph holds each package's imports.
type graph map[string][]string

// importGraph merges the imports on every supported system.
func importGraph(t *testing.T) graph {
	dependOnSource(t)
	g := graph{}
	for _, system := range []string{"linux", "darwin", "windows"} {
		cmd := exec.CommandContext(t.Context(), "go", "list", "-deps", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...")
		cmd.Env, cmd.Stderr = append(os.Environ(), "GOOS="+system, "CGO_ENABLED=0"), t.Output()
		out, err := cmd.Output()
		if err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(string(out)) {
			fields := strings.Fields(line)
			g[fields[0]] = append(g[fields[0]], fields[1:]...)
		}
	}
	return g
}

// breach returns a shortest chain of imports by which pkg breaks the rule.
func (g graph) breach(r rule, pkg string) []string {
	seen := map[string]bool{}
	for queue := [][]string{{pkg}}; len(queue) > 0; queue = queue[1:] {
		chain := queue[0]
		for _, next := range g[chain[len(chain)-1]] {
			if r.never.hold(next) && !r.except.hold(next) {
				return append(chain, next)
			}
			if !seen[next] && !r.direct {
				seen[next] = true
				queue = append(queue, append(slices.Clip(chain), next))
			}
		}
	}
	return nil
}

func TestImportRules(t *testing.T) {
	g := importGraph(t)
	var own []string
	for pkg := range g {
		if everything.hold(pkg) {
			own = append(own, pkg)
		}
	}
	slices.Sort(own)
	for _, r := range rules {
		for _, path := range slices.Concat(r.from, r.never) {
			if strings.HasPrefix(path, "./") && !slices.ContainsFunc(own, paths{path}.hold) {
				t.Errorf("%s: the rule names %s, which is gone", r.why, path)
			}
		}
		for _, pkg := range own {
			if !r.from.hold(pkg) {
				continue
			}
			if chain := g.breach(r, pkg); chain != nil {
				t.Errorf("%s: %s", r.why, strings.ReplaceAll(strings.Join(chain, " → "), module+"/", ""))
			}
		}
	}

	placed := slices.Concat(base, static, dynamic, paths{"./allowlist", "./denylist", "./examples", "./internal/testenv"})
	for _, pkg := range own {
		if pkg != module && !placed.hold(pkg) {
			t.Errorf("%s belongs to neither side nor to their base, so no rule covers it", pkg)
		}
	}
}

// The plugin is compiled into golangci-lint, with one x/tools for both.
func TestToolsVersionIsGolangciLints(t *testing.T) {
	versionIn := func(path string) string {
		content, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		file, err := modfile.Parse(path, content, nil)
		if err != nil {
			t.Fatal(err)
		}
		for _, required := range file.Require {
			if required.Mod.Path == "golang.org/x/tools" {
				return required.Mod.Version
			}
		}
		t.Fatalf("%s does not require x/tools", path)
		return ""
	}
	if ours, theirs := versionIn("go.mod"), versionIn("testdata/golangci/go.mod"); ours != theirs {
		t.Errorf("x/tools is %s here, and %s in the tested golangci-lint", ours, theirs)
	}
}
