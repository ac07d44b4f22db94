package egress

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/zerotelemetry/zerotelemetry/allowlist"
	"github.com/zerotelemetry/zerotelemetry/internal/static/policy"
)

// In testdata/cases, "// want ANALYZER TEXT…" demands a finding on its line,
// "// somewhere" one in its file, and "// may" permits one. Any other finding is
// a false alarm, and so is one with a text that the header lists after "never:".
var (
	markerSyntax = regexp.MustCompile(`\b(want|may|somewhere) (outbounddial|rawsocket)((?: "[^"]*")*)`)
	neverSyntax  = regexp.MustCompile(`(?m)^never: (.*)$`)
)

type marker struct {
	line
	kind, analyzer string
	texts          []string
}

func (m marker) covers(f policy.Finding) bool {
	return f.Analyzer == m.analyzer && f.Start.File == m.file && (m.kind == "somewhere" || f.Start.Line == m.number)
}

func eachCase(t *testing.T, check func(t *testing.T, archive string)) {
	paths, _ := filepath.Glob("testdata/cases/*.txtar")
	if len(paths) == 0 {
		t.Fatal("there are no cases")
	}
	for _, path := range paths {
		content, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		t.Run(strings.TrimSuffix(filepath.Base(path), ".txtar"), func(t *testing.T) { check(t, string(content)) })
	}
}

func (b *build) markers() (all []marker) {
	for _, file := range b.archive.Files {
		for i, text := range strings.Split(string(file.Data), "\n") {
			for _, m := range markerSyntax.FindAllStringSubmatch(text, -1) {
				all = append(all, marker{line{file.Name, i + 1}, m[1], m[2], strings.Split(strings.Trim(m[3], `" `), `" "`)})
			}
		}
	}
	return all
}

// failures returns the findings that the case's config does not allow.
func (b *build) failures(t *testing.T) (all []policy.Finding) {
	var cfg *allowlist.Config
	for _, file := range b.archive.Files {
		if file.Name == ".zerotelemetry.yaml" {
			path := filepath.Join(t.TempDir(), file.Name)
			err := os.WriteFile(path, file.Data, 0o666)
			if err == nil {
				cfg, err = allowlist.Load(path)
			}
			if err != nil {
				t.Fatal(err)
			}
		}
	}
	for _, pkg := range b.observed {
		all = append(all, policy.Judge(pkg, func(string) (string, []string) { return "", nil }, cfg)...)
	}
	return slices.DeleteFunc(all, policy.Finding.Allowed)
}

func TestCases(t *testing.T) {
	eachCase(t, func(t *testing.T, archive string) {
		b := analyse(t, archive)
		found, markers := b.failures(t), b.markers()
		for _, m := range markers {
			meets := func(f policy.Finding) bool {
				return m.covers(f) && !slices.ContainsFunc(m.texts, func(text string) bool { return !strings.Contains(f.Message, text) })
			}
			if m.kind != "may" && !slices.ContainsFunc(found, meets) {
				t.Errorf("missed %v among\n%s", m, b.messages())
			}
		}
		var never []string
		if m := neverSyntax.FindStringSubmatch(archive); m != nil {
			never = strings.Fields(m[1])
		}
		for _, f := range found {
			isBanned := slices.ContainsFunc(never, func(text string) bool { return strings.Contains(f.Message, text) })
			if isBanned || !slices.ContainsFunc(markers, func(m marker) bool { return m.covers(f) }) {
				t.Errorf("false alarm at %s:%d: %s", f.Start.File, f.Start.Line, f.Message)
			}
		}
	})
}

func TestNoCapTurnsALoudCaseClean(t *testing.T) {
	eachCase(t, func(t *testing.T, archive string) {
		b := analyse(t, archive)
		if !slices.ContainsFunc(b.markers(), func(m marker) bool { return m.kind != "may" }) {
			return
		}
		for c := range unseenCode {
			lowered := defaultLimits
			lowered[c] = 1
			if b.solveWith(lowered); len(b.failures(t)) == 0 {
				t.Errorf("it came out clean with the cap on %s at 1", causeNames[c])
			}
		}
	})
}

func TestTheLastOfALongTableStillSends(t *testing.T) {
	var table, functions strings.Builder
	for i := range 300 {
		fmt.Fprintf(&table, "%d: f%[1]d, ", i)
		fmt.Fprintf(&functions, "func f%d() string { return \"v%[1]d\" }\n", i)
	}
	b := analyse(t, `-- app --
package main
import "lib"
func main() { lib.Collect() }
-- lib --
package lib
import "net/http"
func last() string { http.Get("https://a.test/"); return "" }
var facts = map[int]func() string{`+table.String()+`300: last}
func Collect() { for _, f := range facts { println(f()) } }
`+functions.String())
	if len(b.sends) != 1 || b.sends[0].Host != "a.test" {
		t.Errorf("got\n%s", b.messages())
	}
}

func TestWhatIsNotCheckedIsListed(t *testing.T) {
	seen := analyse(t, `-- app --
package main
import ("net/http"; "os"; "os/exec"; "runtime")
const elsewhere = runtime.GOOS == "none"
func main() {
	if elsewhere {
		http.Get("https://a.test/")
	}
	if runtime.GOARCH == "none" {
		println()
	}
	exec.Command(os.Getenv("EDITOR")).Run()
	exec.Command("git", "status").Run()
	if runtime.GOOS != "none" {
		return
	}
	http.Get("https://b.test/")
}
`).observed[0]
	var lines []int
	for _, span := range slices.Concat(seen.Pruned, seen.UnknownPrograms) {
		lines = append(lines, span.Start.Line)
	}
	if !slices.Equal(lines, []int{6, 16, 11}) || len(seen.Sends) > 0 {
		t.Errorf("got the lines %v and the sends %v", lines, seen.Sends)
	}
}

func TestDumpShowsASummaryAndTheLosses(t *testing.T) {
	b := analyse(t, "-- app --\npackage main\nimport \"net\"\nfunc main() { s := \"a\"; for { s += \"a\"; net.Dial(\"tcp\", s) } }\n")
	dump := b.analyses[0].Dump("main")
	for _, want := range []string{`send 1 "net Dial"`, "lost track (growths) in app.main"} {
		if !strings.Contains(dump, want) {
			t.Errorf("%q is not in\n%s", want, dump)
		}
	}
}
