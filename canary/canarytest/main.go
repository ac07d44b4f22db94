package canarytest

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"runtime/debug"
	"slices"
	"syscall"
	"testing"

	"github.com/zerotelemetry/zerotelemetry/allowlist"
	"github.com/zerotelemetry/zerotelemetry/canary"
	"github.com/zerotelemetry/zerotelemetry/internal/base/display"
	"github.com/zerotelemetry/zerotelemetry/internal/dynamic/callsite"
	"github.com/zerotelemetry/zerotelemetry/internal/dynamic/hostallow"
	"github.com/zerotelemetry/zerotelemetry/internal/dynamic/sandbox"
)

// Main runs a package's tests with the network denied, and exits. They fail if
// one tries to reach a host that .zerotelemetry.yaml does not allow.
//
// Main starts the test binary again in isolation. What runs before it, package
// initialisation included, thus runs twice, and the first time is not isolated.
// Under a canary already, as with go test -exec 'zerocanary run', it only runs
// the tests.
func Main(m *testing.M) {
	if sandbox.Nested() {
		os.Exit(m.Run())
	}
	if !flag.Parsed() {
		flag.Parse()
	}
	code, err := runTests()
	if excused(err) {
		fmt.Fprintf(os.Stderr, "canarytest: the tests run unwatched: %v\n", err)
		os.Exit(m.Run())
	}
	if err != nil {
		fmt.Printf("canarytest: %s\nFAIL\n", display.Line(err.Error()))
		code = 1
	}
	// This process ran no test, so os.Exit must not report its coverage.
	syscall.Exit(code)
}

func runTests() (code int, err error) {
	self, err := os.Executable()
	if err != nil {
		return 0, err
	}
	allow, err := hostallow.Load("", ".")
	if err != nil {
		return 0, err
	}
	box, err := start(moduleRoots()...)
	if err != nil {
		return 0, fmt.Errorf("no isolation: %w", err)
	}
	signals := make(chan os.Signal, 16)
	signal.Notify(signals, sandbox.Relayed()...)
	process, err := box.Start(sandbox.Command{
		Args: append([]string{self}, os.Args[1:]...), Env: callsite.Env(),
		Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, ExtraFiles: sandbox.InheritedFiles(),
	})
	if err != nil {
		box.Close(0)
		return 0, err
	}
	go func() {
		for sig := range signals {
			process.Relay(sig)
		}
	}()
	if exit, failed := process.Wait().(*sandbox.ExitError); failed {
		if code = exit.Code; code < 0 {
			code = 1
			fmt.Printf("canarytest: the tests ended with %v\n", exit)
		}
	}
	signal.Stop(signals)
	if !printReport(box.Close(canary.DefaultLinger), allow) {
		fmt.Println("FAIL")
		code = max(code, 1)
	}
	if allow != nil {
		dependOn(allow.Path)
	}
	return code, nil
}

// moduleRoots returns what the names of the module's files begin with, with and
// without -trimpath.
func moduleRoots() []string {
	cwd, _ := os.Getwd()
	root := cwd
	for dir := cwd; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			root = dir
			break
		}
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Path != "" {
		return []string{root, info.Main.Path}
	}
	return []string{root}
}

// printReport writes failures as go test does, and reports whether there were none.
func printReport(r sandbox.Report, allow *allowlist.Config) (clean bool) {
	for _, note := range r.Notes {
		fmt.Println("canarytest: note:", display.Line(note))
	}
	for _, p := range r.Ended {
		fmt.Printf("canarytest: ended %s, which was still running\n", display.Line(p.Name))
	}
	for _, gap := range r.Gaps {
		fmt.Println("canarytest:", display.Line(gap))
	}
	violations := slices.DeleteFunc(r.Attempts, func(a sandbox.Attempt) bool {
		_, allowed := hostallow.Match(allow, a.Network, a.Host, a.Port)
		return allowed
	})
	slices.SortStableFunc(violations, func(a, b sandbox.Attempt) int { return cmp.Compare(a.Site.Test, b.Site.Test) })
	for i, a := range violations {
		if a.Site.Test != "" && (i == 0 || a.Site.Test != violations[i-1].Site.Test) {
			announceFailure(a.Site.Test)
		}
		where := "process " + display.Line(a.Program.Name)
		if a.Site.File != "" {
			where = fmt.Sprintf("%s:%d", shown(a.Site.File), a.Site.Line)
		}
		indent := "canarytest: "
		if a.Site.Test != "" {
			indent = "    "
		}
		fmt.Printf("%s%s: tried to leave the machine: %s\n", indent, where, describe(a))
	}
	return len(violations)+len(r.Gaps) == 0
}

func announceFailure(test string) {
	if testFlag("v") == "test2json" {
		fmt.Print("\x16") // marks the line as one that go test -json must read
	}
	fmt.Printf("--- FAIL: %s (0.00s)\n", test)
}

func testFlag(name string) string {
	if f := flag.Lookup("test." + name); f != nil {
		return f.Value.String()
	}
	return ""
}

// dependOn tells go test that a cached pass ends when file changes. It watches
// only what the tests themselves open.
func dependOn(file string) {
	if log, err := os.OpenFile(testFlag("testlogfile"), os.O_WRONLY|os.O_APPEND, 0); err == nil {
		fmt.Fprintf(log, "open %s\n", file)
		log.Close()
	}
}
