package egress

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"

	"github.com/zerotelemetry/zerotelemetry/internal/static/observed"
	"github.com/zerotelemetry/zerotelemetry/internal/static/summary"
)

func TestDeepChains(t *testing.T) {
	const depth = 3_000
	for name, link := range map[string]string{
		"calls":     "func f%d(to string) { f%d(to) }",
		"recursion": "func f%d(to string) { f%d(to + \"/a\"); f0(to) }",
		"results":   "func f%d(to string) string { return f%d(to) }",
		"variables": "var v%[1]d string\nfunc f%[1]d(to string) { v%[1]d = to; f%[2]d(v%[1]d) }",
	} {
		t.Run(name, func(t *testing.T) {
			var source strings.Builder
			source.WriteString("-- app --\npackage main\nimport \"net/http\"\nfunc main() { f0(\"https://a.test/\") }\n")
			for i := range depth {
				fmt.Fprintf(&source, link+"\n", i, i+1)
			}
			fmt.Fprintf(&source, "func f%d(to string) string { http.Get(to); return to }\n", depth)
			b := analyse(t, source.String())
			if len(b.sends) != 1 || b.sends[0].Host != "a.test" || len(b.sends[0].Message) > maxMessage {
				t.Errorf("got\n%s", b.messages())
			}
		})
	}
}

func TestAHostAmongTooManyIsNotLost(t *testing.T) {
	var local []string
	for port := range 500 {
		local = append(local, fmt.Sprintf("%q", fmt.Sprint("localhost:", port)))
	}
	for name, body := range map[string]string{
		"list":     "for _, to := range []string{" + strings.Join(local, ",") + `, "a.test:1"} { net.Dial("tcp", to) }`,
		"variable": "v = " + strings.Join(local, "; v = ") + `; v = "a.test:1"; net.Dial("tcp", v)`,
		"calls":    "set(" + strings.Join(local, "); set(") + `); set("a.test:1"); net.Dial("tcp", v)`,
	} {
		if b := analyse(t, "-- app --\npackage main\nimport \"net\"\nvar v string\nfunc set(s string) { v = s }\nfunc main() {"+body+"}"); len(b.sends) == 0 {
			t.Errorf("%s: came out clean", name)
		}
	}
}

// No driver analyses the standard library, but it holds every kind of Go code.
func TestStandardLibrary(t *testing.T) {
	if testing.Short() {
		t.Skip("type-checks the standard library")
	}
	loaded, err := packages.Load(&packages.Config{Mode: packages.LoadAllSyntax, Env: append(os.Environ(), "CGO_ENABLED=0")}, "std")
	if err != nil || packages.PrintErrors(loaded) > 0 {
		t.Fatal("loading:", err)
	}
	facts, sends := map[string]*summary.Package{}, map[string][]observed.Send{}
	for p := range packages.Postorder(loaded) {
		analysis := Analyze(Unit{Fset: p.Fset, Files: p.Syntax, Pkg: p.Types, Info: p.TypesInfo, Module: "std", Reported: p.PkgPath == "net/smtp" || p.PkgPath == "encoding/json", Import: func(path string) *summary.Package { return facts[path] }})
		if facts[p.PkgPath], err = summary.Decode(analysis.Facts().Encode()); err != nil {
			t.Fatal(err)
		}
		if analysis.unit.Reported {
			sends[p.PkgPath] = analysis.Observed().Sends
		}
	}
	if !slices.ContainsFunc(sends["net/smtp"], func(s observed.Send) bool { return s.Sink == "net.Dial" }) || len(sends["encoding/json"]) > 0 {
		t.Errorf("net/smtp sends %v, and encoding/json %v", sends["net/smtp"], sends["encoding/json"])
	}
}

// Past the caps on frames, a helper that one caller gives a host lends it to no other.
func TestAHelperKeepsItsCallersApartPastTheCaps(t *testing.T) {
	b := analyse(t, `-- app --
package main
import ("app/internal/api"; "app/internal/update"; "os")
func main() {
	api.Save(os.Getenv("SERVER"))
	update.Check()
}
-- app/internal/api --
package api
import "lib"
func Save(to string) { lib.Get(to) }
-- app/internal/update --
package update
import "lib"
func Check() { lib.Get("https://a.test/") }
-- lib --
package lib
import "net/http"
func Get(to string) { http.Get(to) }
`)
	few := defaultLimits
	few[tooManyFrames] = 1
	b.solveWith(few)
	if got := b.messages(); strings.Count(got, "a.test") != 1 || !strings.Contains(got, "update: connects to a.test") || !strings.Contains(got, "$SERVER") {
		t.Errorf("got\n%s", got)
	}
}

// Each call of an interpreter may reach each of its functions.
func TestCallsThatAllReachManyFunctions(t *testing.T) {
	const size = 300
	var source strings.Builder
	source.WriteString("-- app --\npackage main\nimport \"lib\"\nfunc main() {\n lib.Run0()\n lib.Run1()\n}\n-- lib --\npackage lib\nimport \"net/http\"\nvar table []func(int)\n")
	for i := range size {
		fmt.Fprintf(&source, "func init() { table = append(table, func(n int) { Run%d() }) }\nfunc Run%[1]d() { table[0](%[1]d) }\n", i)
	}
	source.WriteString("func init() { table = append(table, func(int) { http.Get(\"https://a.test/\") }) }\n")
	if b := analyse(t, source.String()); strings.Count(b.messages(), "connects to a.test:443 through lib.Run") != 2 {
		t.Errorf("got\n%s", b.messages())
	}
}

func TestACommandInAMergedFrameKeepsEachRoute(t *testing.T) {
	b := analyse(t, `-- app --
package main
import "lib"
func main() { lib.Fork("https://a.test/") }
-- lib --
package lib
import ("lib/asked"; "lib/run")
func Fork(to string) { asked.Fetch(to); unasked(to) }
func unasked(to string) { further(to) }
func further(to string) { run.Curl(to, 3) }
-- lib/asked --
package asked
import "lib/run"
func Fetch(to string) { run.Curl(to, 3) }
-- lib/run --
package run
import "os/exec"
func Curl(to string, n int) { if n > 0 { Curl(to+"", n-1) }; exec.Command("curl", to).Run() }
`)
	few := defaultLimits
	few[tooManyFrames], few[tooManyShared] = 0, 0
	b.solveWith(few)
	if !b.escapesAllowing("lib/asked") {
		t.Errorf("allowing lib/asked would allow all of\n%s", b.messages())
	}
}

func TestAPatternAnswersForTheRoutesOfTheHostsItStandsFor(t *testing.T) {
	b := analyse(t, `-- app --
package main
import "lib"
func main() { lib.Both() }
-- lib --
package lib
import ("lib/asked"; "lib/get")
func Both() {
	asked.Fetch()
	for _, host := range []string{"r1.a.test", "r2.a.test", "r3.a.test", "r4.a.test", "r5.a.test", "r6.a.test", "r7.a.test", "r8.a.test", "r9.a.test"} { get.From(host) }
}
-- lib/asked --
package asked
import ("lib/get"; "os")
func Fetch() { get.From(os.Getenv("REGION") + ".a.test") }
-- lib/get --
package get
import "net/http"
func From(host string) { http.Get("https://" + host + "/") }
`)
	if slices.ContainsFunc(b.sends, func(s observed.Send) bool { return s.Host != "*.a.test" }) || !b.escapesAllowing("lib/asked") {
		t.Errorf("got\n%s", b.messages())
	}
}

// escapesAllowing reports whether a finding is left once a package is allowed.
func (b *build) escapesAllowing(path string) bool {
	return slices.ContainsFunc(b.sends, func(s observed.Send) bool {
		return !slices.ContainsFunc(s.Chain, func(step observed.Step) bool { return step.Package == path && !step.Avoidable })
	})
}
