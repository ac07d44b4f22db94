// Package drivertest runs the modules in testdata/src through the drivers, for
// tests.
package drivertest

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

// A Case is a module whose "// want" comments hold the right answers.
type Case struct {
	Dir string
	Env []string // the build settings: linux without cgo, then the module's file "env"
}

// Root returns the root of the checkout.
func Root(t *testing.T) string {
	t.Helper()
	out, err := exec.Command("go", "env", "GOMOD").Output()
	if err != nil {
		t.Fatal(err)
	}
	return filepath.Dir(strings.TrimSpace(string(out)))
}

// Each runs test as a subtest for every case.
func Each(t *testing.T, test func(*testing.T, Case)) {
	modules, _ := filepath.Glob(filepath.Join(Root(t), "testdata", "src", "*", "go.mod"))
	if len(modules) == 0 {
		t.Fatal("testdata/src holds no modules")
	}
	for _, module := range modules {
		dir := filepath.Dir(module)
		t.Run(filepath.Base(dir), func(t *testing.T) { test(t, Open(t, dir)) })
	}
}

// EachUnlessShort is [Each] for a driver that type-checks the standard library
// again for every case. Under -short it takes one case.
func EachUnlessShort(t *testing.T, test func(*testing.T, Case)) {
	if !testing.Short() {
		Each(t, test)
		return
	}
	const sample = "dependencies"
	t.Run(sample, func(t *testing.T) { test(t, Open(t, filepath.Join(Root(t), "testdata", "src", sample))) })
}

// Open returns the case in dir, and skips the test if it cannot be built here.
func Open(t *testing.T, dir string) Case {
	t.Helper()
	settings, err := os.ReadFile(filepath.Join(dir, "env"))
	if err != nil && !os.IsNotExist(err) {
		t.Fatal(err)
	}
	c := Case{dir, append([]string{"GOOS=linux", "CGO_ENABLED=0", "GOFLAGS=", "GOWORK=off"}, strings.Fields(string(settings))...)}
	if slices.Contains(c.Env, "CGO_ENABLED=1") {
		if runtime.GOOS != "linux" {
			t.Skip("needs a C compiler for linux")
		}
		Need(t, "gcc")
	}
	return c
}

// Need skips the test if a program is missing, except in CI.
func Need(t *testing.T, program string) {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil {
		if os.Getenv("CI") != "" {
			t.Fatal(err)
		}
		t.Skip(err)
	}
}
