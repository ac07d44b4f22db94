package gate_test

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/zerotelemetry/zerotelemetry/gate"
	"github.com/zerotelemetry/zerotelemetry/internal/static/cache"
)

const module = `
-- go.mod --
module app.example/app

go 1.24
-- .zerotelemetry.yaml --
allow:
  - import: container/list
    reason: exempt
  - host: old.vendor.test
    reason: retired
deny:
  - import: container
    reason: company rule
-- app.go --
package app

import _ "container/list"
import _ "container/ring"
-- app_windows.go --
package app

import _ "container/ring"
-- app_darwin.go --
package app
`

func newConfig(t *testing.T) gate.Config {
	t.Setenv(cache.EnvVar, t.TempDir())
	dir := t.TempDir()
	files, err := txtar.FS(txtar.Parse([]byte(module)))
	if err == nil {
		err = os.CopyFS(dir, files)
	}
	if err != nil {
		t.Fatal(err)
	}
	return gate.Config{Dir: dir, Env: []string{"GOOS=linux", "GOARCH=amd64", "GOWORK=off"}}
}

func run(t *testing.T, config gate.Config) gate.Result {
	t.Helper()
	result, err := gate.Run(t.Context(), config)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestRunMergesPlatforms(t *testing.T) {
	config := newConfig(t)
	config.Platforms = []string{"Windows/amd64", "linux/amd64", "linux/amd64"}
	progressed := false
	config.Progress = func(done, total int) { progressed = progressed || done == total }
	result := run(t, config)

	var got []string
	for _, f := range result.Findings {
		got = append(got, strings.TrimPrefix(f.String(), config.Dir+string(filepath.Separator))+" on "+strings.Join(f.Platforms, " "))
	}
	want := []string{
		"app.go:4:8: imports container/ring (denied: company rule) on linux/amd64 windows/amd64",
		"app_windows.go:3:8: imports container/ring (denied: company rule) on windows/amd64",
	}
	if !slices.Equal(got, want) || result.Passed() {
		t.Errorf("got %q, want %q", got, want)
	}
	if len(result.Allowed) != 1 || result.Allowed[0].AllowedBy[0].Reason != "exempt" {
		t.Errorf("allowed: %v", result.Allowed)
	}
	if len(result.Unused) != 1 || result.Unused[0].Position.Line != 4 {
		t.Errorf("unused: %v", result.Unused)
	}
	if len(result.LeftOut) != 1 || result.LeftOut[0].Constraint != "darwin" {
		t.Errorf("left out: %v", result.LeftOut)
	}
	if !progressed {
		t.Error("the progress never reached its total")
	}
}

func TestFindingKeepsItsIdentityWhenLinesMove(t *testing.T) {
	config := newConfig(t)
	before := run(t, config)
	config.Baseline = "baseline.json"
	if err := before.WriteBaseline(filepath.Join(config.Dir, config.Baseline)); err != nil {
		t.Fatal(err)
	}
	moved := "package app\n\n\n\nimport (\n\t_ \"container/heap\"\n\t_ \"container/ring\"\n)\n"
	if err := os.WriteFile(filepath.Join(config.Dir, "app.go"), []byte(moved), 0o666); err != nil {
		t.Fatal(err)
	}
	after := run(t, config)
	if len(after.Baselined) != 1 || after.Baselined[0].ID != before.Findings[0].ID {
		t.Errorf("in the baseline: %v", after.Baselined)
	}
	if len(after.Findings) != 1 || after.Findings[0].Import != "container/heap" {
		t.Errorf("new: %v", after.Findings)
	}
}

func TestAnErrorIsNeverAPass(t *testing.T) {
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	result, err := gate.Run(cancelled, newConfig(t))
	if err == nil || result.Passed() {
		t.Errorf("a cancelled run gave %+v, %v", result, err)
	}
	if err := result.WriteBaseline(filepath.Join(t.TempDir(), "baseline.json")); err == nil {
		t.Error("it wrote a baseline of nothing")
	}
}
