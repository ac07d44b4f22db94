package loader

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"github.com/zerotelemetry/zerotelemetry/internal/static/egress"
)

// app sends through a library, to a host that a third package holds.
const app = withLibrary + `
-- cmd/app/main.go --
package main

import (
	"app.test/app/config"
	"lib.test/lib"
)

func main() { lib.Ping(config.Address()) }
-- config/config.go --
package config

func Address() string { return "first.test:443" }
-- config/never.go --
//go:build never

package config
-- unused/unused.go --
package unused
-- _lib/lib.go --
package lib

import "lib.test/lib/wire"

func Ping(address string) { wire.Open(address) }
-- _lib/wire/wire.go --
package wire

import "net"

func Open(address string) { net.Dial("tcp", address) }
`

func TestReportsNamedPackagesAndWhatTheyImportOfTheirModule(t *testing.T) {
	m := newModule(t, app)
	wantList(t, reported(m.load(t)), "app.test/app/cmd/app", "app.test/app/config", "app.test/app/unused")
	wantList(t, reported(m.load(t, patterns("lib.test/lib"))), "lib.test/lib", "lib.test/lib/wire")

	program := m.load(t, patterns("./cmd/app"), env("GOOS=linux", "GOARCH=arm64"))
	wantList(t, reported(program), "app.test/app/cmd/app", "app.test/app/config")
	if program.GOOS != "linux" || program.GOARCH != "arm64" || program.CgoEnabled {
		t.Errorf("the build is %s/%s, cgo %v", program.GOOS, program.GOARCH, program.CgoEnabled)
	}
	config := program.Packages[1]
	wantList(t, []string{config.Dir, config.ModuleDir}, filepath.Join(m.dir, "config"), m.dir)
	wantList(t, config.IgnoredFiles, filepath.Join(m.dir, "config", "never.go"))

	for path, want := range map[string][]string{
		"app.test/app/cmd/app": {"app.test/app", "app.test/app/config", "lib.test/lib"},
		"lib.test/lib/wire":    {"lib.test/lib", "net"},
		"net":                  {""},
	} {
		module, imports := program.Graph(path)
		wantList(t, append([]string{module}, imports...), want...)
	}
}

func TestProgressCountsEveryPackage(t *testing.T) {
	var counts, totals []int
	newModule(t, app).load(t, func(c *Config) {
		c.Progress = func(done, total int) { counts, totals = append(counts, done), append(totals, total) }
	})
	for i, done := range counts {
		if done != i+1 || totals[i] != len(counts) {
			t.Fatalf("call %d of %d says %d of %d", i+1, len(counts), done, totals[i])
		}
	}
	if len(counts) < 5 {
		t.Errorf("%d calls", len(counts))
	}
}

func TestTheEngineGetsFactsOfDependenciesOnly(t *testing.T) {
	var mu sync.Mutex
	var offered []string
	replaceEngine(t, func(unit egress.Unit) {
		mu.Lock()
		defer mu.Unlock()
		for _, path := range []string{"net", "app.test/app/config", "lib.test/lib", "lib.test/lib/wire", "gone.test/x"} {
			if unit.Import(path) != nil {
				offered = append(offered, unit.Pkg.Name()+": "+path)
			}
		}
	})
	newModule(t, app).load(t, noCache)
	slices.Sort(offered)
	wantList(t, offered, "lib: lib.test/lib/wire", "main: app.test/app/config", "main: lib.test/lib", "main: lib.test/lib/wire")
}

func TestFilesAsPatterns(t *testing.T) {
	m := newModule(t, app)
	program := m.load(t, patterns("cmd/app/main.go"))
	wantList(t, reported(program), "app.test/app/config", adHoc)
	wantList(t, []string{program.Packages[1].Observed.Module, program.Packages[1].ModuleDir}, "app.test/app", m.dir)
}

func TestFolderBehindALink(t *testing.T) {
	link := fixture{filepath.Join(t.TempDir(), "link")}
	if err := os.Symlink(newModule(t, app).dir, link.dir); err != nil {
		t.Skip(err)
	}
	wantList(t, []string{link.load(t).Packages[0].ModuleDir}, link.dir)
}

func TestMainPackageWithAProfile(t *testing.T) {
	m := newModule(t, app+"-- cmd/app/default.pgo --\n-- cmd/other/main.go --\npackage main\nfunc main() {}\n")
	wantList(t, reported(m.load(t, patterns("./cmd/..."))), "app.test/app/cmd/app", "app.test/app/cmd/other", "app.test/app/config")
}

func TestFolderWithOnlyTests(t *testing.T) {
	m := newModule(t, "-- e2e/e2e_test.go --\npackage e2e_test\n")
	wantList(t, reported(m.load(t)), "app.test/app/e2e")
	wantList(t, reported(m.load(t, withTests)), "app.test/app/e2e", "app.test/app/e2e_test")
}

func TestPackageNamedLikeATestBinary(t *testing.T) {
	m := newModule(t, "-- go.mod --\nmodule app.test\ngo 1.26\n-- main.go --\npackage main\nfunc main() {}\n")
	wantList(t, reported(m.load(t, withTests)), "app.test")
}

func TestNothingIsCompiled(t *testing.T) {
	goCache := t.TempDir()
	newModule(t, app).load(t, noCache, env("GOCACHE="+goCache))
	entries, _ := filepath.Glob(filepath.Join(goCache, "*", "*-d"))
	for _, name := range entries {
		if content, _ := os.ReadFile(name); slices.Equal(content[:min(7, len(content))], []byte("!<arch>")) {
			t.Fatal("the build cache holds a compiled package")
		}
	}
}

func (m fixture) goCommand(t *testing.T, args ...string) {
	t.Helper()
	cmd := exec.Command("go", args...)
	cmd.Dir = m.dir
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("go %s: %v\n%s", args, err, out)
	}
}

func TestVendorFolder(t *testing.T) {
	m := newModule(t, app)
	m.goCommand(t, "mod", "vendor")
	wantList(t, reported(m.load(t)), "app.test/app/cmd/app", "app.test/app/config", "app.test/app/unused")
	m.replace(t, "vendor/lib.test/lib/wire/wire.go", "net.Dial", "net.Patched")
	m.wantError(t, "vendor/lib.test/lib/wire/wire.go:5:33: undefined: net.Patched")
	m.load(t, env("GOFLAGS=-mod=mod"))
}
