package canarytest

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"regexp"
	"slices"

	"github.com/zerotelemetry/zerotelemetry/internal/base/display"
	"github.com/zerotelemetry/zerotelemetry/internal/dynamic/sandbox"
)

// marker begins the lines that go test -json must read.
const marker = "\x16"

// maxLine is how much of a line is held back while its end is awaited.
const maxLine = 4 << 10

// results passes the output of verbose tests on, and turns the result of one
// that made an attempt into a failure. Each test thus has one result.
type results struct {
	out        io.Writer
	violations func() []sandbox.Attempt
	result     *regexp.Regexp
	mark       string // marker, or "" if the output is not for go test -json

	line     []byte
	finished map[string]bool // tests that have their result
	told     map[string]bool // complaints
	failed   bool            // the last line said so
}

func newResults(out io.Writer, violations func() []sandbox.Attempt) *results {
	r := &results{out: out, violations: violations, finished: map[string]bool{}, told: map[string]bool{}}
	if testFlag("v") == "test2json" {
		r.mark = marker
	}
	// Not anchored: the test's own output may lack a final line break.
	r.result = regexp.MustCompile(r.mark + `--- (PASS|FAIL|SKIP): ([^/\s]+) \([\d.]+s\)\n$`)
	return r
}

func (r *results) Write(p []byte) (int, error) {
	var out []byte
	for piece := range bytes.Lines(p) {
		r.line = append(r.line, piece...)
		if piece[len(piece)-1] == '\n' {
			out, r.line = r.appendLine(out, r.line), r.line[:0]
		} else if early := len(r.line) - maxLine; early > 0 {
			out, r.line = append(out, r.line[:early]...), r.line[early:]
		}
	}
	_, err := r.out.Write(out)
	return len(p), err
}

func (r *results) appendLine(out, line []byte) []byte {
	if r.failed = string(line) == r.mark+"FAIL\n" || string(line) == r.mark+"PASS\n" && len(r.told) > 0; r.failed {
		return append(out, r.mark+"FAIL\n"...)
	}
	at := r.result.FindSubmatchIndex(line)
	if at == nil {
		return append(out, line...)
	}
	test, verdict := string(line[at[4]:at[5]]), len(out)+at[2]
	r.finished[test], out = true, append(out, line...)
	for _, a := range r.violations() {
		if a.Site.Test == test {
			copy(out[verdict:], "FAIL")
			r.told[test+complaint(a)], out = true, append(out, "    "+complaint(a)+"\n"...)
		}
	}
	return out
}

// finish writes the failures that are left as go test does, and reports whether
// there were none at all.
func (r *results) finish(report sandbox.Report, violations []sandbox.Attempt) (clean bool) {
	out := bytes.NewBuffer(r.line)
	for _, remark := range remarks(report) {
		fmt.Fprintln(out, remark)
	}
	for _, gap := range report.Gaps {
		fmt.Fprintln(out, "canarytest:", display.Line(gap))
	}
	slices.SortStableFunc(violations, func(a, b sandbox.Attempt) int { return cmp.Compare(a.Site.Test, b.Site.Test) })
	for i, a := range violations {
		switch test := a.Site.Test; {
		case r.told[test+complaint(a)]:
		case test == "":
			fmt.Fprintln(out, "canarytest:", complaint(a))
		case r.finished[test]:
			fmt.Fprintf(out, "canarytest: %s, after %s had ended\n", complaint(a), test)
		default:
			if i == 0 || test != violations[i-1].Site.Test {
				fmt.Fprintf(out, "%s--- FAIL: %s (0.00s)\n", r.mark, test)
			}
			fmt.Fprintln(out, "   ", complaint(a))
		}
	}
	clean = len(violations)+len(report.Gaps) == 0
	if !clean && (!r.failed || out.Len() > 0) {
		fmt.Fprintln(out, r.mark+"FAIL")
	}
	_, _ = out.WriteTo(r.out)
	return clean
}
