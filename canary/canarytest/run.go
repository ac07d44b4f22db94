package canarytest

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/zerotelemetry/zerotelemetry/canary"
	"github.com/zerotelemetry/zerotelemetry/internal/base/display"
	"github.com/zerotelemetry/zerotelemetry/internal/dynamic/sandbox"
	"github.com/zerotelemetry/zerotelemetry/internal/dynamic/tail"
)

const (
	timeout   = 2 * time.Minute // for each program
	maxOutput = 64 << 10        // shown of one that fails
)

// Testing is the part of *testing.T that [Run] needs.
type Testing interface {
	Errorf(format string, args ...any)
}

// TestData returns the absolute name of the package's testdata directory.
func TestData() string {
	dir, err := filepath.Abs("testdata")
	if err != nil {
		return "testdata"
	}
	return dir
}

// Run builds the main packages that the patterns match, and runs each with the
// network denied. The packages are those under dir/src or, if dir has a go.mod,
// those of that module.
//
// An attempt belongs to the innermost line under dir that led to it. That line
// must have a comment of this form, with one regular expression for each
// attempt, which reads as "tcp host:443", "udp 192.0.2.1:53" or "dns host":
//
//	// want "regexp" `another`
//
// Run reports an attempt with no such comment, a comment with no attempt, and a
// program that fails or runs for two minutes.
func Run(t Testing, dir string, patterns ...string) {
	if t, ok := t.(interface{ Helper() }); ok {
		t.Helper()
	}
	RunWith(t, Options{}, dir, patterns...)
}

// RunWith is [Run] with arguments, environment and input for each program.
func RunWith(t Testing, options Options, dir string, patterns ...string) {
	if t, ok := t.(interface{ Helper() }); ok {
		t.Helper()
	}
	problems, remarks, err := options.check(dir, patterns)
	if t, ok := t.(interface{ Skipf(string, ...any) }); ok && excused(err) {
		t.Skipf("%v", err)
	}
	if t, ok := t.(interface{ Logf(string, ...any) }); ok {
		for _, remark := range remarks {
			t.Logf("%s", remark)
		}
	}
	for _, problem := range problems {
		t.Errorf("%s", problem)
	}
	if err != nil {
		t.Errorf("canarytest: %s", display.Lines(err.Error()))
	}
}

func (o Options) check(dir string, patterns []string) (problems, said []string, err error) {
	// A build is slow, and of no use without isolation.
	box, err := o.start(sandbox.Outside{})
	if err != nil {
		return nil, nil, err
	}
	box.Close(0)

	corpus, err := load(dir, patterns)
	if err != nil {
		return nil, nil, err
	}
	wants, err := readWants(corpus.files)
	if err != nil {
		return nil, nil, err
	}
	scratch, err := os.MkdirTemp("", "canarytest-")
	if err != nil {
		return nil, nil, err
	}
	defer os.RemoveAll(scratch)
	var attempts []sandbox.Attempt
	for _, program := range corpus.programs {
		exe, err := corpus.Build(context.Background(), program, scratch)
		if err != nil {
			return problems, said, err
		}
		report, err := o.runProgram(exe, program.Dir, corpus.dir)
		if err != nil {
			problems = append(problems, display.Lines(program.ImportPath+": "+err.Error()))
		}
		for _, gap := range report.Gaps {
			problems = append(problems, display.Line(program.ImportPath+": "+gap))
		}
		attempts, said = append(attempts, report.Attempts...), append(said, remarks(report)...)
	}
	return append(problems, compare(attempts, wants)...), said, nil
}

func (o Options) runProgram(exe, dir, root string) (sandbox.Report, error) {
	box, err := o.start(sandbox.Outside{}, root)
	if err != nil {
		return sandbox.Report{}, err
	}
	output := tail.Buffer{Limit: maxOutput}
	process, err := box.Start(sandbox.Command{
		Args: append([]string{exe}, o.Args...), Dir: dir, Env: o.environment(), Stdin: strings.NewReader(o.Stdin), Stdout: &output, Stderr: &output,
	})
	if err == nil {
		timer := time.AfterFunc(timeout, func() { process.Stop(time.Second) })
		if err = process.Wait(); !timer.Stop() {
			err = fmt.Errorf("ran for more than %v", timeout)
		}
	}
	report := box.Close(canary.DefaultLinger)
	if err != nil {
		err = fmt.Errorf("%w\n%s", err, output.Text())
	}
	return report, err
}
