package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"
	"golang.org/x/mod/zip"

	"github.com/zerotelemetry/zerotelemetry/internal/static/cache"
	"github.com/zerotelemetry/zerotelemetry/internal/testenv/drivertest"
)

var update = flag.Bool("update", false, "rewrite the transcripts in the scripts")

// TestMain puts the program on the PATH.
func TestMain(m *testing.M) {
	testscript.Main(withCache{m}, map[string]func(){"zerotelemetry": main})
}

// withCache gives the tests one cache of their own.
type withCache struct{ *testing.M }

func (m withCache) Run() int {
	dir, err := os.MkdirTemp("", "zerotelemetry-cache")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	os.Setenv(cache.EnvVar, dir)
	return m.M.Run()
}

func tool(t *testing.T) string {
	path, err := exec.LookPath("zerotelemetry")
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func TestScripts(t *testing.T) {
	out, err := exec.Command("go", "env", "GOCACHE", "GOMODCACHE").Output()
	if err != nil {
		t.Fatal(err)
	}
	goCaches := strings.Split(string(out), "\n")
	env := []string{
		"GOCACHE=" + goCaches[0], "GOMODCACHE=" + goCaches[1], cache.EnvVar + "=" + os.Getenv(cache.EnvVar),
		"GOOS=linux", "CGO_ENABLED=0", "GOPROXY=off", "GOTOOLCHAIN=local", "GOTELEMETRY=off",
		"TOOL=" + tool(t), "CHECKOUT=" + drivertest.Root(t),
	}
	testscript.Run(t, testscript.Params{
		Dir:                 filepath.Join("testdata", "script"),
		UpdateScripts:       *update,
		RequireExplicitExec: true,
		RequireUniqueNames:  true,
		Setup:               func(e *testscript.Env) error { e.Vars = append(e.Vars, env...); return nil },
		Cmds:                map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "write": write, "replace": replace, "publish": publish},
	})
}

// exits CODE PROGRAM ARGS... is exec for one exit code.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	code := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

// write FILE TEXT [COUNT] writes TEXT, which may hold Go's escapes, COUNT times.
func write(ts *testscript.TestScript, _ bool, args []string) {
	text, err := strconv.Unquote(`"` + strings.ReplaceAll(args[1], `"`, `\"`) + `"`)
	ts.Check(err)
	if len(args) > 2 {
		count, err := strconv.Atoi(args[2])
		ts.Check(err)
		text = strings.Repeat(text, count)
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(text), 0o666))
}

// replace FILE OLD NEW edits a file.
func replace(ts *testscript.TestScript, _ bool, args []string) {
	content := ts.ReadFile(args[0])
	if !strings.Contains(content, args[1]) {
		ts.Fatalf("%s does not hold %q", args[0], args[1])
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.ReplaceAll(content, args[1], args[2])), 0o666))
}

// publish DIR VERSION puts the module in DIR into a proxy of files, and points
// the go command at that proxy and at a module cache of the script's own.
func publish(ts *testscript.TestScript, _ bool, args []string) {
	goMod := ts.ReadFile(args[0] + "/go.mod")
	published := module.Version{Path: modfile.ModulePath([]byte(goMod)), Version: args[1]}
	var archive bytes.Buffer
	ts.Check(zip.CreateFromDir(&archive, published, ts.MkAbs(args[0])))

	proxy := filepath.Join(ts.Getenv("WORK"), "proxy")
	folder := filepath.Join(proxy, published.Path, "@v")
	ts.Check(os.MkdirAll(folder, 0o777))
	versions, _ := os.ReadFile(filepath.Join(folder, "list"))
	for name, content := range map[string]string{
		"list":            string(versions) + args[1] + "\n",
		args[1] + ".info": fmt.Sprintf(`{"Version": %q}`, args[1]),
		args[1] + ".mod":  goMod,
		args[1] + ".zip":  archive.String(),
	} {
		ts.Check(os.WriteFile(filepath.Join(folder, name), []byte(content), 0o666))
	}
	ts.Setenv("GOPROXY", "file:///"+strings.TrimPrefix(filepath.ToSlash(proxy), "/"))
	ts.Setenv("GOSUMDB", "off")
	ts.Setenv("GOMODCACHE", filepath.Join(ts.Getenv("WORK"), "modcache"))
	ts.Setenv("GOFLAGS", "-modcacherw")
}

func TestDriversAgree(t *testing.T) {
	drivertest.EachUnlessShort(t, func(t *testing.T, c drivertest.Case) {
		t.Parallel()
		want := c.Multichecker(t, tool(t))
		for _, run := range []string{"", " again"} {
			drivertest.WantSame(t, "check"+run, c.Check(t, tool(t)), want)
			drivertest.WantSame(t, "go vet"+run, c.Vet(t, tool(t)), want)
		}
	})
}

// Whatever check finds, both ways of accepting it all must make it pass.
func TestBaselineAndInitAcceptEveryFinding(t *testing.T) {
	drivertest.Each(t, func(t *testing.T, c drivertest.Case) {
		t.Parallel()
		original := os.DirFS(c.Dir)
		c.Dir = t.TempDir()
		if err := os.CopyFS(c.Dir, original); err != nil {
			t.Fatal(err)
		}
		succeed := func(args ...string) {
			t.Helper()
			stdout, stderr, code := c.Run(t, tool(t), args...)
			drivertest.WantExit(t, code, 0, stdout+stderr)
		}
		succeed("check", "-write-baseline", "baseline.json")
		succeed("check", "-baseline", "baseline.json")

		config := filepath.Join(c.Dir, ".zerotelemetry.yaml")
		if err := os.RemoveAll(config); err != nil {
			t.Fatal(err)
		}
		succeed("init")
		draft, err := os.ReadFile(config)
		if err == nil {
			err = os.WriteFile(config, []byte(strings.ReplaceAll(string(draft), `reason: ""`, "reason: agreed")), 0o666)
		}
		if err != nil {
			t.Fatal(err)
		}
		// No entry can allow a faulty directive.
		left := slices.DeleteFunc(c.Check(t, tool(t)), func(f string) bool { return strings.Contains(f, "has no reason") })
		if len(left) > 0 {
			t.Errorf("%q is left by:\n%s", left, draft)
		}
	})
}

// The program's one send is the module that its user asks it to fetch.
func TestPassesItsOwnCheck(t *testing.T) {
	self := drivertest.Case{Dir: drivertest.Root(t)}
	stdout, stderr, code := self.Run(t, tool(t), "check", "-config", os.DevNull, "./cmd/zerotelemetry")
	drivertest.WantExit(t, code, 0, stdout+stderr)

	stdout, stderr, code = self.Run(t, tool(t), "inventory", "-format", "json", "-config", os.DevNull, "./cmd/zerotelemetry")
	drivertest.WantExit(t, code, 0, stderr)
	var inventory struct {
		Sends []struct{ At struct{ File string } }
	}
	if err := json.Unmarshal([]byte(stdout), &inventory); err != nil || len(inventory.Sends) != 1 || !strings.HasSuffix(inventory.Sends[0].At.File, "source/module.go") {
		t.Errorf("the sends are %+v (%v); want the fetch alone", inventory.Sends, err)
	}

	stdout, stderr, code = self.Run(t, tool(t), "check", "-unasked", "-config", os.DevNull, "./cmd/zerotelemetry")
	drivertest.WantExit(t, code, 0, stdout+stderr)
}
