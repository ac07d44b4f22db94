package loader

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/zerotelemetry/zerotelemetry/internal/static/cache"
	"github.com/zerotelemetry/zerotelemetry/internal/static/egress"
	"github.com/zerotelemetry/zerotelemetry/internal/static/lower"
)

// childVar makes the test binary load the working directory and print the result.
const childVar = "LOADER_TEST_CHILD"

func TestMain(m *testing.M) {
	if os.Getenv(childVar) != "" {
		os.Exit(child())
	}
	// One cache spares each test the standard library.
	dir, err := os.MkdirTemp("", "loader")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	for name, value := range map[string]string{cache.EnvVar: dir, "CGO_ENABLED": "0", "GOFLAGS": "", "GOWORK": ""} {
		os.Setenv(name, value)
	}
	m.Run()
}

func child() int {
	program, err := Load(context.Background(), Config{Patterns: []string{"./..."}, Progress: func(done, _ int) { fmt.Fprintln(os.Stderr, done) }})
	if err != nil {
		fmt.Println(err)
		return 1
	}
	fmt.Print(dump(program))
	return 0
}

// A fixture is a folder of source files.
type fixture struct{ dir string }

// newModule unpacks a txtar archive. Unless it has a go.mod or a go.work, it is
// the module app.test/app.
func newModule(t testing.TB, archive string) fixture {
	t.Helper()
	m := fixture{t.TempDir()}
	if !strings.Contains(archive, "-- go.") {
		m.write(t, "go.mod", "module app.test/app\n\ngo 1.26\n")
	}
	for _, file := range txtar.Parse([]byte(archive)).Files {
		m.write(t, file.Name, string(file.Data))
	}
	return m
}

func (m fixture) write(t testing.TB, name, content string) {
	t.Helper()
	name = filepath.Join(m.dir, name)
	err := os.MkdirAll(filepath.Dir(name), 0o777)
	if err == nil {
		err = os.WriteFile(name, []byte(content), 0o666)
	}
	if err != nil {
		t.Fatal(err)
	}
}

func (m fixture) replace(t testing.TB, name, old, replacement string) {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(m.dir, name))
	if err != nil || !strings.Contains(string(content), old) {
		t.Fatalf("%s does not hold %q (%v)", name, old, err)
	}
	m.write(t, name, strings.Replace(string(content), old, replacement, 1))
}

type option func(*Config)

func env(settings ...string) option  { return func(c *Config) { c.Env = append(c.Env, settings...) } }
func patterns(list ...string) option { return func(c *Config) { c.Patterns = list } }
func tags(list ...string) option     { return func(c *Config) { c.Tags = list } }
func cacheIn(dir string) option      { return env(cache.EnvVar + "=" + dir) }
func withTests(c *Config)            { c.Tests = true }

var noCache = cacheIn("off")

func (m fixture) config(options ...option) Config {
	config := Config{Dir: m.dir, Patterns: []string{"./..."}}
	for _, apply := range options {
		apply(&config)
	}
	return config
}

func (m fixture) load(t testing.TB, options ...option) *Program {
	t.Helper()
	program, err := Load(t.Context(), m.config(options...))
	if err != nil {
		t.Fatal(err)
	}
	return program
}

// wantError loads twice, since a failure must not be remembered as a success.
func (m fixture) wantError(t *testing.T, want string, options ...option) {
	t.Helper()
	for range 2 {
		program, err := Load(t.Context(), m.config(options...))
		if program != nil || err == nil || !strings.Contains(filepath.ToSlash(err.Error()), want) {
			t.Fatalf("got the error %v, want one with %q", err, want)
		}
	}
}

// command loads the module in a process of its own.
func (m fixture) command(t *testing.T, cacheDir string) *exec.Cmd {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), self)
	cmd.Dir = m.dir
	cmd.Env = append(cmd.Environ(), childVar+"=1", cache.EnvVar+"="+cacheDir)
	return cmd
}

// replaceEngine has before called ahead of the engine, for the rest of the test.
func replaceEngine(t *testing.T, before func(egress.Unit)) {
	t.Cleanup(func() { lowerPackage = lower.Package })
	lowerPackage = func(unit lower.Unit) lower.Result {
		before(unit)
		return lower.Package(unit)
	}
}

// dump shows everything that a caller can see of a program.
func dump(program *Program) string {
	out, err := json.MarshalIndent(program, "", " ")
	if err != nil {
		panic(err)
	}
	return fmt.Sprintln(string(out), program.graph)
}

func reported(program *Program) []string {
	var paths []string
	for _, pkg := range program.Packages {
		paths = append(paths, pkg.Observed.Path)
	}
	return paths
}

// analysed lists the packages outside the standard library that missed the cache.
func analysed(program *Program) []string {
	return slices.Sorted(slices.Values(slices.DeleteFunc(slices.Clone(program.analysed), func(id string) bool {
		path, _, _ := strings.Cut(id, " ")
		module, _ := program.Graph(path)
		return module == ""
	})))
}

func wantList(t testing.TB, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
