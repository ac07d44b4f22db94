package canarytest

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/zerotelemetry/zerotelemetry/canary"
	"github.com/zerotelemetry/zerotelemetry/internal/base/display"
	"github.com/zerotelemetry/zerotelemetry/internal/dynamic/hostallow"
	"github.com/zerotelemetry/zerotelemetry/internal/dynamic/sandbox"
	"github.com/zerotelemetry/zerotelemetry/internal/dynamic/sandbox/early"
)

// Main runs a package's tests with the network denied, and exits. They fail if
// one tries to reach a host that .zerotelemetry.yaml does not allow.
//
// Main starts the test binary again in isolation. What runs before it, package
// initialisation included, thus runs twice: first with no network at all, then
// watched. A test binary that can call Main has no network even if it does not.
// Under a canary already, as with go test -exec 'zerocanary run', it only runs
// the tests.
func Main(m *testing.M) { MainWith(m, Options{}) }

// MainWith is [Main] with the Forward and Env of options.
func MainWith(m *testing.M, options Options) {
	if sandbox.Nested() {
		code := m.Run()
		settle()
		os.Exit(code)
	}
	if !flag.Parsed() {
		flag.Parse()
	}
	parent := early.Claim()
	var code int
	off := turnedOff()
	err := off
	if off == nil {
		code, err = options.runTests(parent)
	}
	if off != nil || excused(err) {
		if parent != nil {
			parent.GiveUp()
		}
		fmt.Fprintf(os.Stderr, "canarytest: the tests run unwatched: %v\n", err)
		code = m.Run()
		dependOn("")
		os.Exit(code)
	}
	if err != nil {
		fmt.Printf("canarytest: %s\nFAIL\n", display.Line(err.Error()))
		code = 1
	}
	// This process ran no test, so os.Exit must not report its coverage.
	syscall.Exit(code)
}

func (o Options) runTests(parent *early.Parent) (code int, err error) {
	self, err := os.Executable()
	if err != nil {
		return 0, err
	}
	allow, err := hostallow.Load("", ".")
	if err != nil {
		return 0, err
	}
	var outside sandbox.Outside
	if parent != nil {
		outside = sandbox.Outside{PID: parent.PID, Socket: parent.Socket}
	}
	box, err := o.start(outside, moduleRoots()...)
	if err != nil {
		return 0, err
	}
	results := newResults(os.Stdout, func() []sandbox.Attempt { return violations(box.Attempts(), allow) })
	command := sandbox.Command{
		Args: append([]string{self}, os.Args[1:]...), Env: o.environment(), Dir: startDir,
		Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, ExtraFiles: sandbox.InheritedFiles(),
	}
	if verbose := testFlag("v"); verbose != "" && verbose != "false" {
		if command.Stdout = results; sameFile(os.Stdout, os.Stderr) {
			command.Stderr = results // or the two would lose their order
		}
	}
	code, err = runRelayed(box, command)
	report := box.Close(canary.DefaultLinger)
	if err != nil {
		report.Gaps = append(report.Gaps, err.Error())
	}
	if parent != nil {
		report.Gaps = append(report.Gaps, triedOnlyBefore(parent.Queries(), report.Attempts, allow)...)
	}
	if !results.finish(report, violations(report.Attempts, allow)) {
		code = max(code, 1)
	}
	if allow == nil {
		dependOn("")
	} else {
		dependOn(allow.Path)
	}
	return code, nil
}

// runRelayed runs a command with the caller's signals, and returns its exit code.
func runRelayed(box sandbox.Sandbox, command sandbox.Command) (code int, err error) {
	signals := make(chan os.Signal, 16)
	signal.Notify(signals, sandbox.Relayed()...)
	defer signal.Stop(signals)
	process, err := box.Start(command)
	if err != nil {
		return 0, err
	}
	var interrupted atomic.Bool
	go func() {
		for sig := range signals {
			if sig == os.Interrupt || sig == syscall.SIGTERM {
				interrupted.Store(true)
			}
			process.Relay(sig)
		}
	}()
	switch exit, failed := errors.AsType[*sandbox.ExitError](process.Wait()); {
	case failed && exit.Code < 0:
		return 0, fmt.Errorf("the tests ended with %w", exit)
	case failed:
		return exit.Code, nil
	case interrupted.Load():
		return 0, errors.New("the tests were interrupted")
	}
	return 0, nil
}

func sameFile(a, b *os.File) bool {
	first, _ := a.Stat()
	second, _ := b.Stat()
	return os.SameFile(first, second)
}

func testFlag(name string) string {
	if f := flag.Lookup("test." + name); f != nil {
		return f.Value.String()
	}
	return ""
}

// dependOn tells go test that a cached pass ends when the config or one of our
// variables changes. It watches only what the tests themselves look at.
func dependOn(config string) {
	log, err := os.OpenFile(testFlag("testlogfile"), os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return
	}
	defer log.Close()
	for _, name := range []string{forwardVariable, early.OptionalVariable, early.OffVariable} {
		fmt.Fprintf(log, "getenv %s\n", name)
	}
	if config != "" {
		fmt.Fprintf(log, "open %s\n", config)
	}
}
