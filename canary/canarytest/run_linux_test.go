package canarytest_test

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/zerotelemetry/zerotelemetry/canary/canarytest"
	"github.com/zerotelemetry/zerotelemetry/internal/testenv/nstest"
)

func TestMain(m *testing.M) { nstest.Main(m) }

func TestRun(t *testing.T) {
	nstest.Require(t)
	canarytest.Run(t, canarytest.TestData(), "direct", "web/...", "./children")
}

func TestRunInModule(t *testing.T) {
	nstest.Require(t)
	canarytest.Run(t, "testdata/module", "./...")
}

func TestRunWithCgo(t *testing.T) {
	nstest.Require(t)
	if testing.Short() {
		t.Skip("compiles C")
	}
	nstest.RequireProgram(t, "gcc")
	t.Setenv("CGO_ENABLED", "1")
	canarytest.Run(t, "testdata", "cgo")
}

type recorder []string

func (r *recorder) Errorf(format string, args ...any) { *r = append(*r, fmt.Sprintf(format, args...)) }

func TestRunReportsDifferences(t *testing.T) {
	nstest.Require(t)
	var got recorder
	canarytest.Run(&got, "testdata", "wrong")
	want := recorder{
		"wrong: exit status 7\nit went wrong",
		"testdata/src/wrong/main.go:10: unexpected attempt: tcp unexpected.vendor.test:80",
		"testdata/src/wrong/main.go:11: no attempt matched `localhost`",
		"testdata/src/wrong/main.go:12: unexpected attempt: tcp other.vendor.test:80",
		"testdata/src/wrong/main.go:12: no attempt matched `expected.vendor.test`",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func TestRunNeverPassesOnNothing(t *testing.T) {
	nstest.Require(t)
	for _, c := range []struct {
		dir      string
		patterns []string
		want     string
	}{
		{"testdata", nil, "name the programs"},
		{"testdata", []string{"web/lib"}, "matches no main package"},
		{"testdata", []string{"nothing/..."}, "matches no main package"},
		{"testdata", []string{"absent"}, "cannot find package"},
		{"testdata", []string{"broken"}, "undefined: missing"},
		{"nowhere", []string{"direct"}, "neither a src directory nor a go.mod"},
	} {
		var got recorder
		if canarytest.Run(&got, c.dir, c.patterns...); len(got) != 1 || !strings.Contains(got[0], c.want) {
			t.Errorf("Run(%s, %v) reported %q, want %q", c.dir, c.patterns, got, c.want)
		}
	}
}

func TestRunWith(t *testing.T) {
	nstest.Require(t)
	address, port, reached := listen(t, "127.0.0.1")
	number, _ := strconv.Atoi(port)
	options := canarytest.Options{Args: []string{"arg", address}, Env: []string{"REGION=env"}, Stdin: "stdin.test:1", Forward: []int{number}}
	if canarytest.RunWith(t, options, "testdata", "options"); !reached() {
		t.Error("the forwarded port was not reached")
	}
}
