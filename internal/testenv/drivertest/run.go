package drivertest

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// Run runs a program in the case's folder, and returns its output and exit code.
func (c Case) Run(t *testing.T, program string, args ...string) (stdout, stderr string, code int) {
	t.Helper()
	var out, errOut bytes.Buffer
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = c.Dir, &out, &errOut
	cmd.Env = slices.Concat(os.Environ(), c.Env, []string{"PWD=" + c.Dir})
	if err := cmd.Run(); err != nil && !errors.As(err, new(*exec.ExitError)) {
		t.Fatal(err)
	}
	return out.String(), errOut.String(), cmd.ProcessState.ExitCode()
}

// Finding spells a finding the same way for every driver.
func (c Case) Finding(position, analyzer, message string) string {
	position = strings.TrimPrefix(position, c.Dir+string(filepath.Separator))
	return fmt.Sprintf("%s: %s: %s", filepath.ToSlash(position), analyzer, message)
}

// Multichecker returns the sorted findings of "tool ./...".
func (c Case) Multichecker(t *testing.T, tool string) []string {
	t.Helper()
	stdout, stderr, code := c.Run(t, tool, "-json", "./...")
	findings := c.readTrees(t, stdout)
	WantExit(t, code, min(len(findings), 1)*3, stderr)
	return findings
}

// Vet returns the sorted findings of "go vet -vettool=tool ./...".
func (c Case) Vet(t *testing.T, tool string) []string {
	t.Helper()
	stdout, stderr, code := c.Run(t, "go", "vet", "-vettool="+tool, "-json", "./...")
	WantExit(t, code, 0, stderr)
	return c.readTrees(t, stdout)
}

// Check returns the sorted findings of "tool check".
func (c Case) Check(t *testing.T, tool string) []string {
	t.Helper()
	stdout, stderr, code := c.Run(t, tool, "check", "-format", "json")
	var report struct {
		Findings []struct {
			Kind, File, Reason string
			Line, Column       int
		}
	}
	if err := json.Unmarshal([]byte(stdout), &report); err != nil {
		t.Fatalf("%v\n%s", err, stderr)
	}
	var findings []string
	for _, f := range report.Findings {
		findings = append(findings, c.Finding(fmt.Sprintf("%s:%d:%d", f.File, f.Line, f.Column), strings.ReplaceAll(f.Kind, "-", ""), f.Reason))
	}
	WantExit(t, code, min(len(findings), 1)*3, stderr)
	slices.Sort(findings)
	return findings
}

// readTrees reads go/analysis JSON: diagnostics by package, then by analyzer.
func (c Case) readTrees(t *testing.T, output string) []string {
	t.Helper()
	var findings []string
	for decoder := json.NewDecoder(strings.NewReader(output)); ; {
		var tree map[string]map[string][]struct{ Posn, Message string }
		if err := decoder.Decode(&tree); err == io.EOF {
			slices.Sort(findings)
			return findings
		} else if err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
		for _, analyzers := range tree {
			for analyzer, diagnostics := range analyzers {
				for _, d := range diagnostics {
					findings = append(findings, c.Finding(d.Posn, analyzer, d.Message))
				}
			}
		}
	}
}

// WantExit ends the test if a program's exit code is wrong.
func WantExit(t *testing.T, got, want int, output string) {
	t.Helper()
	if got != want {
		t.Fatalf("exit code %d, want %d\n%s", got, want, output)
	}
}

// WantSame fails the test if a driver's findings differ from another's.
func WantSame(t *testing.T, driver string, got, want []string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s found:\n\t%s\nwant:\n\t%s", driver, strings.Join(got, "\n\t"), strings.Join(want, "\n\t"))
	}
}
