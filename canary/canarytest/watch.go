package canarytest

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/zerotelemetry/zerotelemetry/canary"
	"github.com/zerotelemetry/zerotelemetry/internal/base/display"
	"github.com/zerotelemetry/zerotelemetry/internal/dynamic/hostallow"
	"github.com/zerotelemetry/zerotelemetry/internal/dynamic/sandbox"
	"github.com/zerotelemetry/zerotelemetry/internal/dynamic/tail"
)

const (
	// watchVariable tells a copy of the test binary which call of Watch it is for.
	watchVariable = "ZEROCANARY_WATCH"

	// The copy connects to watchSocket when the function begins, and again when
	// it returns. The connection ends once that has been taken in.
	watchSocket = "@canarytest-watch"
	watching    = "watching"
)

// Watch runs f with the network denied, and fails the test if f tries to reach
// a host that .zerotelemetry.yaml does not allow. Other tests keep their network.
//
// It runs this one test again in a copy of the test binary, in isolation, as far
// as the end of f. So f runs only there: it must check its own results, since
// what it assigns is not seen after Watch. What comes before Watch runs in both
// processes, and is not judged.
//
// Under [Main], or another canary, it only calls f: that canary sees the attempts.
func Watch(t *testing.T, f func()) {
	t.Helper()
	WatchWith(t, Options{}, f)
}

// WatchWith is [Watch] with the Forward and Env of options.
func WatchWith(t *testing.T, options Options, f func()) {
	t.Helper()
	call := nextCall(t)
	if sandbox.Nested() {
		if os.Getenv(watchVariable) != call {
			f()
			return
		}
		checkIn(t)
		f()
		checkIn(t)
		t.SkipNow() // the rest is for the process that started this one
	}
	off := turnedOff()
	if off != nil {
		t.Logf("canarytest: the function runs unwatched: %v", off)
		f()
		return
	}
	problems, checkIns, err := options.watch(t, call)
	if excused(err) {
		t.Logf("canarytest: the function runs unwatched: %v", err)
		f()
		return
	}
	for _, problem := range problems {
		t.Error(problem)
	}
	switch {
	case err != nil:
		t.Fatalf("canarytest: %s", display.Lines(err.Error()))
	case checkIns == 1:
		t.Skip("canarytest: the function skipped the test, or exited")
	}
}

var calls struct {
	sync.Mutex
	made map[*testing.T]int
}

// nextCall names a call of Watch, in the same way in each process.
func nextCall(t *testing.T) string {
	calls.Lock()
	defer calls.Unlock()
	if calls.made == nil {
		calls.made = map[*testing.T]int{}
	}
	calls.made[t]++
	return fmt.Sprint(calls.made[t], " ", t.Name())
}

func checkIn(t *testing.T) {
	settle() // so that an attempt falls on the side where it was started
	conn, err := net.Dial("unix", watchSocket)
	if err != nil {
		t.Fatalf("canarytest: %v", err)
	}
	defer conn.Close()
	_, _ = io.Copy(io.Discard, conn)
}

func (o Options) watch(t *testing.T, call string) (problems []string, checkIns int, err error) {
	t.Helper()
	self, err := os.Executable()
	if err != nil {
		return nil, 0, err
	}
	allow, err := hostallow.Load("", startDir)
	if err != nil {
		return nil, 0, err
	}
	box, err := o.start(sandbox.Outside{}, moduleRoots()...)
	if err != nil {
		return nil, 0, err
	}
	log, output := filepath.Join(t.TempDir(), "log"), tail.Buffer{Limit: maxOutput}
	checkIns, err = runCopy(box, sandbox.Command{
		Args: slices.Concat([]string{self, "-test.testlogfile=" + log}, onlyThis(t), otherFlags(os.Args[1:])),
		Dir:  startDir, Env: append(o.environment(), watchVariable+"="+call), Stdout: &output, Stderr: &output,
	})
	report := box.Close(canary.DefaultLinger)
	lookAgain(log)
	for _, remark := range remarks(report) {
		t.Log(remark)
	}
	for _, gap := range report.Gaps {
		problems = append(problems, "canarytest: "+display.Line(gap))
	}
	for _, a := range violations(report.Attempts, allow) {
		if a.Phase == watching {
			problems = append(problems, complaint(a))
		}
	}
	if err == nil && checkIns == 0 {
		err = errors.New("it did not reach this call of Watch; give subtests the same names in every run")
	}
	if err != nil {
		err = fmt.Errorf("in isolation, the test failed: %w\n%s", err, output.Text())
	}
	return problems, checkIns, err
}

func runCopy(box sandbox.Sandbox, command sandbox.Command) (checkIns int, err error) {
	listener, err := box.Listen("unix", watchSocket)
	if err != nil {
		return 0, err
	}
	var counting sync.WaitGroup
	counting.Go(func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			box.SetPhase(watching)
			checkIns++
			conn.Close()
		}
	})
	defer counting.Wait()
	defer listener.Close()
	process, err := box.Start(command)
	if err == nil {
		err = process.Wait()
	}
	return
}

// onlyThis returns the flags that run t alone. The copy times out first, so
// that its stacks are the ones shown.
func onlyThis(t *testing.T) []string {
	flags := []string{"-test.run=^" + strings.ReplaceAll(regexp.QuoteMeta(t.Name()), "/", "$/^") + "$", "-test.paniconexit0"}
	if deadline, ok := t.Deadline(); ok {
		flags = append(flags, "-test.timeout="+max(time.Until(deadline)*9/10, time.Millisecond).String())
	}
	return flags
}

// otherFlags returns args without the flags that say which tests run, and where
// their results go.
func otherFlags(args []string) (kept []string) {
	for i := 0; i < len(args); i++ {
		name, _, hasValue := strings.Cut(strings.TrimLeft(args[i], "-"), "=")
		f := flag.Lookup(name)
		if f == nil || args[i][0] != '-' || !strings.HasPrefix(name, "test.") || name == "test.short" || name == "test.gocoverdir" {
			kept = append(kept, args[i])
		} else if _, isBool := f.Value.(interface{ IsBoolFlag() bool }); !isBool && !hasValue {
			i++
		}
	}
	return kept
}

// lookAgain looks at the files and variables that the copy did, so that go test
// ends a cached pass when one changes.
func lookAgain(log string) {
	entries, _ := os.ReadFile(log)
	dir := startDir
	for entry := range strings.Lines(string(entries)) {
		action, name, _ := strings.Cut(strings.TrimSuffix(entry, "\n"), " ")
		if action != "getenv" && !filepath.IsAbs(name) {
			name = filepath.Join(dir, name)
		}
		switch action {
		case "getenv":
			os.Getenv(name)
		case "chdir":
			dir = name
		case "stat", "open":
			_, _ = os.Stat(name)
		}
	}
}
