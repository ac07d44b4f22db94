package loader

import (
	"bufio"
	"bytes"
	"encoding/hex"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/zerotelemetry/zerotelemetry/internal/static/cache"
	"github.com/zerotelemetry/zerotelemetry/internal/static/egress"
	"github.com/zerotelemetry/zerotelemetry/internal/static/observed"
	"github.com/zerotelemetry/zerotelemetry/internal/static/summary"
	"github.com/zerotelemetry/zerotelemetry/internal/static/trigger"
)

var appPackages = []string{"app.test/app/cmd/app", "app.test/app/config", "app.test/app/unused", "lib.test/lib", "lib.test/lib/wire"}

func entriesIn(dir string) []string {
	names, _ := filepath.Glob(filepath.Join(dir, "*", "?", "*"))
	return names
}

func wantSame(t testing.TB, got, want string) {
	t.Helper()
	if got != want {
		t.Fatalf("got\n%s\nwant, as without the cache,\n%s", got, want)
	}
}

func TestRerunAnalysesNothing(t *testing.T) {
	m := newModule(t, app)
	first, second := m.load(t), m.load(t)
	wantList(t, analysed(first), appPackages...)
	wantList(t, second.analysed)
	wantSame(t, dump(second), dump(first))
	wantList(t, analysed(m.load(t, noCache)), appPackages...)
}

func TestAnEditStopsWhereItChangesNothing(t *testing.T) {
	m := newModule(t, app)
	m.load(t)

	m.write(t, "_lib/wire/more.go", "package wire\n\n// A remark.\n")
	wantList(t, analysed(m.load(t)), "lib.test/lib/wire")

	// The types of lib do not mention wire, so they stay as they were.
	m.write(t, "_lib/wire/more.go", "package wire\n\nconst Added = 1\n")
	wantList(t, analysed(m.load(t)), "lib.test/lib", "lib.test/lib/wire")

	m.write(t, "_lib/wire/more.go", "package wire\n\n// A remark.\n")
	wantList(t, analysed(m.load(t)))
}

func TestContentCountsAndTimesDoNot(t *testing.T) {
	m := newModule(t, app)
	m.load(t)
	name := filepath.Join(m.dir, "config", "config.go")
	then := time.Now().Add(-time.Hour)
	setTime := func() {
		if err := os.Chtimes(name, then, then); err != nil {
			t.Fatal(err)
		}
	}
	setTime()
	wantList(t, analysed(m.load(t)))

	m.replace(t, "config/config.go", "return", "retvrn")
	setTime()
	m.wantError(t, "config/config.go:3")
}

func TestBuildSettingsAreInTheKey(t *testing.T) {
	m := newModule(t, `
-- a.go --
package a
func f() { for range 3 {} }
var _ int = 1 << 40
-- tagged.go --
//go:build broken

package a
var _ = undefined
`)
	m.load(t, env("GOOS=linux", "GOARCH=amd64"))
	m.wantError(t, "overflows", env("GOOS=linux", "GOARCH=386"))
	m.wantError(t, "tagged.go:4", tags("other", "broken"))
	m.wantError(t, "tagged.go:4", env("GOFLAGS=-tags=broken"))
	m.replace(t, "go.mod", "go 1.26", "go 1.21")
	m.wantError(t, "requires go1.22", env("GOOS=linux", "GOARCH=amd64"))
}

func TestTheStandardLibraryIsFetchedAsItIsNeeded(t *testing.T) {
	m := newModule(t, "-- a.go --\npackage a\nimport \"runtime\"\nconst System = runtime.GOOS\n")
	isFetched := func(program *Program, path string) bool { return len(program.run.graph.byID[path].entry.types) > 0 }
	fresh := cacheIn(t.TempDir())
	first := m.load(t, fresh)
	if !isFetched(first, "internal/goos") || isFetched(first, "internal/bytealg") {
		t.Errorf("of runtime's imports, only those that its declarations name are needed; got %v", first.analysed)
	}
	if rerun := m.load(t, fresh); isFetched(rerun, "runtime") {
		t.Error("a rerun reads types that nothing asks for")
	}

	m.write(t, "broken.txt", "package goos\nconst Broken = undefined\n")
	replaced := first.run.graph.byID["internal/goos"]
	m.write(t, "overlay.json", fmt.Sprintf(`{"Replace": {%q: "broken.txt"}}`, replaced.absolute(replaced.GoFiles)[0]))
	m.wantError(t, "undefined", fresh, env("GOFLAGS=-overlay=overlay.json"))
}

func TestShardsShareEntries(t *testing.T) {
	m := newModule(t, app)
	m.load(t, patterns("./config"))
	m.load(t, patterns("./cmd/..."))
	wantList(t, analysed(m.load(t)), "app.test/app/unused")
}

func TestCacheCanBeCarriedElsewhere(t *testing.T) {
	m, here, there := newModule(t, app), t.TempDir(), t.TempDir()
	want := dump(m.load(t, cacheIn(here)))
	if err := os.CopyFS(there, os.DirFS(here)); err != nil {
		t.Fatal(err)
	}
	program := m.load(t, cacheIn(there), env("GOCACHE="+t.TempDir()))
	wantList(t, program.analysed)
	wantSame(t, dump(program), want)
}

func TestDamagedEntriesAreRecomputed(t *testing.T) {
	m, dir := newModule(t, app), t.TempDir()
	want := dump(m.load(t, cacheIn(dir)))
	random := rand.New(rand.NewPCG(1, 2))
	for _, share := range []float64{0.3, 1} {
		damaged, isDamaged := 0, map[string]bool{}
		for _, name := range entriesIn(dir) {
			if key := digestsKey(); random.Float64() >= share || filepath.Base(name) == hex.EncodeToString(key[:]) {
				continue
			}
			content, err := os.ReadFile(name)
			if err != nil {
				t.Fatal(err)
			}
			switch at := random.IntN(len(content)); damaged % 3 {
			case 0:
				content = content[:at]
			case 1:
				content[at] ^= 0x10
			case 2:
				clear(content)
			}
			if err := os.WriteFile(name, content, 0o666); err != nil {
				t.Fatal(err)
			}
			damaged, isDamaged[filepath.Base(name)] = damaged+1, true
		}
		program := m.load(t, cacheIn(dir))
		wantSame(t, dump(program), want)
		var owners []string
		owned := 0
		for _, n := range program.run.graph.nodes {
			before := owned
			for _, key := range []cache.Key{n.key, program.run.solutionKey(n)} {
				if isDamaged[hex.EncodeToString(key[:])] {
					owned++
				}
			}
			if isUnasked := n.Standard && len(n.entry.types) == 0; owned > before && !isUnasked {
				owners = append(owners, n.ImportPath)
			}
		}
		if damaged == 0 || owned != damaged {
			t.Errorf("%d entries were damaged, and %d of them are the packages'", damaged, owned)
		}
		wantList(t, program.analysed, owners...)
		wantList(t, m.load(t, cacheIn(dir)).analysed)
	}
}

func TestCacheThatCannotBeMade(t *testing.T) {
	m := newModule(t, app)
	wantSame(t, dump(m.load(t, cacheIn(filepath.Join(m.dir, "go.mod", "cache")))), dump(m.load(t)))
}

func TestLoadTrimsTheCache(t *testing.T) {
	m, dir := newModule(t, "-- a.go --\npackage a\n-- b/b.go --\npackage b\n"), t.TempDir()
	m.load(t, cacheIn(dir))
	markers, _ := filepath.Glob(filepath.Join(dir, "*", "trimmed"))
	for _, name := range slices.Concat(markers, entriesIn(dir)) {
		if err := os.Chtimes(name, time.Time{}, time.Now().AddDate(0, -1, 0)); err != nil {
			t.Fatal(err)
		}
	}
	m.load(t, cacheIn(dir), patterns("."))
	wantList(t, analysed(m.load(t, cacheIn(dir))), "app.test/app/b")
}

func TestConcurrentRuns(t *testing.T) {
	m, dir := newModule(t, app), t.TempDir()
	want := dump(m.load(t))
	outputs := map[*exec.Cmd]*bytes.Buffer{}
	for range 4 {
		cmd := m.command(t, dir)
		outputs[cmd] = new(bytes.Buffer)
		cmd.Stdout = outputs[cmd]
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
	}
	for cmd, out := range outputs {
		if err := cmd.Wait(); err != nil {
			t.Error(err)
		}
		wantSame(t, out.String(), want)
	}
	program := m.load(t, cacheIn(dir))
	wantList(t, program.analysed)
	wantSame(t, dump(program), want)
}

func TestKilledRuns(t *testing.T) {
	m, dir := newModule(t, app), t.TempDir()
	want := dump(m.load(t))
	// Each run gets a little further than the one before.
	for packages := 2; packages < 50; packages += 6 {
		cmd := m.command(t, dir)
		progress, err := cmd.StderrPipe()
		if err == nil {
			err = cmd.Start()
		}
		if err != nil {
			t.Fatal(err)
		}
		for lines := bufio.NewScanner(progress); lines.Scan() && lines.Text() != fmt.Sprint(packages); {
		}
		_ = cmd.Process.Kill() // it may have finished
		_ = cmd.Wait()
	}
	if len(entriesIn(dir)) == 0 {
		t.Error("the killed runs stored nothing")
	}
	wantSame(t, dump(m.load(t, cacheIn(dir))), want)
}

// The engine may read the facts of any dependency. Here it reads those of
// packages that it does not import, through one whose own facts never change.
func TestFactsOfIndirectDependenciesCount(t *testing.T) {
	for _, count := range []int{2, maxConsulted + 2} {
		archive := "-- top/top.go --\npackage top\nimport _ \"app.test/app/middle\"\n-- middle/middle.go --\npackage middle\n"
		for i := range count {
			archive += fmt.Sprintf("import _ \"app.test/app/p%d\"\n", i)
		}
		archive += "import \"net\"\nfunc Open() { net.Dial(\"tcp\", \"host.test:1\") }\n"
		for i := range count {
			archive += fmt.Sprintf("-- p%d/p.go --\npackage p\n", i)
		}
		t.Cleanup(func() { solvePackage = egress.Solve })
		solvePackage = func(root *summary.Package, build egress.Build, _ func(int32) observed.Span, _ *observed.Package) {
			for i := 1; i < count && root.Name == "top"; i++ {
				build.Import(fmt.Sprint("app.test/app/p", i))
			}
		}
		m := newModule(t, archive)
		m.load(t)
		wantList(t, analysed(m.load(t)))

		const changedFacts = "package p\nfunc Host() string { return \"host.test\" }\n"
		m.write(t, "p1/p.go", changedFacts)
		wantList(t, analysed(m.load(t)), "app.test/app/middle", "app.test/app/p1", "app.test/app/top")
		if count <= maxConsulted {
			m.write(t, "p0/p.go", changedFacts)
			wantList(t, analysed(m.load(t)), "app.test/app/middle", "app.test/app/p0")
		}
	}
}

func TestTriggersOutlastCommentsAndMoveWithThem(t *testing.T) {
	m := newModule(t, `
-- main.go --
package main

import (
	"net"
	"os"
)

func main() {
	if os.Getenv("QUIET") == "" {
		_ = `+"`\n// in a text`"+`; net.Dial("tcp", "host.test:1")
	}
}
`)
	// find returns the lines of the switch and the send, and the count of the cache's entries.
	dir := t.TempDir()
	find := func() [3]int {
		program := m.load(t, cacheIn(dir))
		before := len(entriesIn(dir))
		at := program.Packages[0].Observed.Sends[0].Start
		answers, err := program.Triggers(t.Context(), []trigger.Send{{Source: trigger.Code, Chains: [][]trigger.Step{{{Package: "app.test/app", Position: at}}}}})
		if err != nil {
			t.Fatal(err)
		}
		found := answers[0].Triggers[0]
		return [3]int{found.Switches[0].Position.Line, found.Route[len(found.Route)-1].Position.Line, len(entriesIn(dir)) - before}
	}
	if got := find(); got != [3]int{9, 11, 1} {
		t.Errorf("got %v at first", got)
	}
	m.replace(t, "main.go", "func main() {", "// A remark.\nfunc main() {\n")
	if got := find(); got != [3]int{11, 13, 0} {
		t.Errorf("got %v after a comment", got)
	}
	m.replace(t, "main.go", "QUIET", "STILL")
	if got := find(); got != [3]int{11, 13, 1} {
		t.Errorf("got %v after a change to the code", got)
	}
}
