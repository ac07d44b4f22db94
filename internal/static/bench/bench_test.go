package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// This checks that the benchmark works, and nothing about speed.
func TestRun(t *testing.T) {
	if testing.Short() {
		t.Skip("builds and runs the tools")
	}
	dir := t.TempDir()
	if err := generate(dir, 3); err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	if err := run(t.Context(), options{runs: 1, scale: 2, modules: []string{dir}}, &out); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"| first run ÷ stock floor, CPU | ≤ 0.6 | ", "| " + string(leafEdit) + " | ", "| 2 generated | 20 generated |"} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("%q is not in\n%s", want, &out)
		}
	}
	if leaf, _ := os.ReadFile(filepath.Join(dir, "internal", "p0", "p.go")); !strings.HasPrefix(string(leaf), "package p0") {
		t.Error("the module itself was edited")
	}
}

func TestFailedRunIsNotMeasured(t *testing.T) {
	b := &bench{ctx: t.Context()}
	if _, err := b.measure("", command{args: []string{"go", "no-such-command"}, findings: 3}); err == nil || !strings.Contains(err.Error(), "unknown command") {
		t.Errorf("got %v", err)
	}
}

func TestRatiosCompareOneRound(t *testing.T) {
	// The host halves its speed between the two steps of the second round.
	of, over := []cost{{cpu: 3}, {cpu: 6}, {cpu: 6}}, []cost{{cpu: 6}, {cpu: 6}, {cpu: 12}}
	if got := medianRatio(of, over, cpu); got != 0.5 {
		t.Errorf("got %v, want 0.5", got)
	}
}

func TestFigures(t *testing.T) {
	if got := median([]cost{{1, 9, 5}, {7, 2, 4}, {3, 3, 6}}); got != (cost{3, 3, 5}) {
		t.Errorf("median: %v", got)
	}
	if got := judged(1.5, 1.5) + ", " + judged(1.55, 1.5) + ", " + judged(medianRatio([]cost{{}}, []cost{{}}, memory), 1); got != "1.50, 1.55 (missed), unknown" {
		t.Error(got)
	}
}
