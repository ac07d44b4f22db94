package canarytest_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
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

func TestMainNamesTestAndLine(t *testing.T) {
	nstest.Require(t)
	binary := filepath.Join(t.TempDir(), "own.test")
	if out, err := exec.Command("go", "test", "-c", "-vet=off", "-o", binary, "./testdata/own").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	run := func(t *testing.T, dir string, wantCode int, command []string, wants ...string) {
		t.Helper()
		cmd := exec.Command(command[0], command[1:]...)
		cmd.Dir = dir
		out, _ := cmd.CombinedOutput()
		if cmd.ProcessState.ExitCode() != wantCode {
			t.Errorf("exit code %d, want %d:\n%s", cmd.ProcessState.ExitCode(), wantCode, out)
		}
		for _, want := range wants {
			if !strings.Contains(string(out), want) {
				t.Errorf("no %q in:\n%s", want, out)
			}
		}
	}
	only := func(tests string, more ...string) []string {
		return append([]string{binary, "-test.run=" + tests}, more...)
	}
	const own = "testdata/own"

	t.Run("loopback passes", func(t *testing.T) { run(t, own, 0, only("Local", "-test.v"), "--- PASS: TestLocal") })
	t.Run("a failure is kept", func(t *testing.T) { run(t, own, 1, only("Broken"), "--- FAIL: TestBroken") })
	t.Run("attempts fail", func(t *testing.T) {
		run(t, own, 1, only("Local|Get|Library|Dial"),
			"--- FAIL: TestGet (0.00s)\n    own_test.go:25: tried to leave the machine: tcp get.vendor.test:443\n",
			"--- FAIL: TestThroughLibrary (0.00s)\n    client/client.go:8: tried to leave the machine: tcp ping.vendor.test:443\n",
			"--- FAIL: TestDial (0.00s)\n    own_test.go:36: tried to leave the machine: udp 192.0.2.1:8125\n")
	})
	t.Run("json", func(t *testing.T) {
		run(t, own, 1, append([]string{"go", "tool", "test2json"}, only("Get", "-test.v=test2json")...), `"Action":"fail","Test":"TestGet"`)
	})
	t.Run("allowlist", func(t *testing.T) {
		dir := t.TempDir()
		config, log := filepath.Join(dir, ".zerotelemetry.yaml"), filepath.Join(dir, "log")
		os.WriteFile(config, []byte("allow:\n  - host: get.vendor.test\n    reason: under test\n"), 0o600)
		run(t, dir, 0, only("Get", "-test.testlogfile="+log), "PASS")
		if opened, _ := os.ReadFile(log); !strings.HasSuffix(string(opened), "open "+config+"\n") {
			t.Errorf("go test would cache a pass across an edit of the config; it was told:\n%s", opened)
		}
		run(t, dir, 1, only("Dial"), "--- FAIL: TestDial")
		os.WriteFile(config, []byte("allow:\n  - host: get.vendor.test\n"), 0o600)
		run(t, dir, 1, only("Local"), ".zerotelemetry.yaml:2")
	})
	t.Run("no isolation", func(t *testing.T) {
		run(t, own, 1, nstest.WithoutNamespaces(t, only("Local")...), "no isolation", "max_user_namespaces")
		t.Setenv("CANARYTEST_OPTIONAL", "1")
		run(t, own, 0, nstest.WithoutNamespaces(t, only("Local")...), "the tests run unwatched", "PASS")
	})
}
