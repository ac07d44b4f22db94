package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/zerotelemetry/zerotelemetry/internal/testenv/drivertest"
)

// A finding is wanted on the marker's line, or somewhere in its file.
var marker = regexp.MustCompile(`// (want|somewhere) (\w+) "([^"]*)"`)

// Each program in testdata/libraries uses a real library. The loud ones carry
// markers, and the quiet ones must have no finding.
func TestRealLibraries(t *testing.T) {
	if testing.Short() {
		t.Skip("downloads many libraries")
	}
	c := drivertest.Open(t, filepath.Join(drivertest.Root(t), "testdata", "libraries"))
	findings := c.Check(t, tool(t))
	for _, f := range findings {
		if !strings.HasPrefix(f, "loud/") {
			t.Errorf("false alarm: %s", f)
		}
	}
	programs, _ := filepath.Glob(filepath.Join(c.Dir, "loud", "*", "*.go"))
	if len(programs) == 0 {
		t.Fatal("there are no loud programs")
	}
	for _, program := range programs {
		source, err := os.ReadFile(program)
		if err != nil || !marker.Match(source) {
			t.Fatalf("%s has no marker: %v", program, err)
		}
		file, _, _ := strings.Cut(c.Finding(program, "", ""), ":")
		for i, line := range strings.Split(string(source), "\n") {
			for _, m := range marker.FindAllStringSubmatch(line, -1) {
				place := file + ":"
				if m[1] == "want" {
					place += strconv.Itoa(i+1) + ":"
				}
				if !slices.ContainsFunc(findings, func(f string) bool {
					return strings.HasPrefix(f, place) && strings.Contains(f, " "+m[2]+": ") && strings.Contains(f, m[3])
				}) {
					t.Errorf("%s no %s finding names %s", place, m[2], m[3])
				}
			}
		}
	}
	drivertest.WantSame(t, "multichecker", c.Multichecker(t, tool(t)), findings)
}
