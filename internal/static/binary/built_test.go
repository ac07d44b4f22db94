package binary

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/zerotelemetry/zerotelemetry/internal/testenv/drivertest"
)

// build compiles a program of testdata/programs.txtar, and reads it.
func build(t *testing.T, env []string, args ...string) *Program {
	t.Helper()
	archive, err := txtar.ParseFile("testdata/programs.txtar")
	if err != nil {
		t.Fatal(err)
	}
	source, err := txtar.FS(archive)
	dir := t.TempDir()
	if err == nil {
		err = os.CopyFS(dir, source)
	}
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), "go", append([]string{"build", "-o", "built"}, args...)...)
	cmd.Dir, cmd.Env = dir, slices.Concat(os.Environ(), []string{"GOFLAGS=", "GOWORK=off", "GOPROXY=off", "CGO_ENABLED=0"}, env)
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	programs, err := Read(filepath.Join(dir, "built"))
	if err != nil {
		t.Fatal(err)
	}
	return programs[0]
}

func kinds(p *Program) string {
	var kinds []string
	for _, ability := range p.Abilities {
		kinds = append(kinds, string(ability.Kind))
	}
	return strings.Join(kinds, " ")
}

func TestStrippedPrograms(t *testing.T) {
	for _, target := range []struct{ goos, goarch, format string }{
		{"linux", "amd64", "ELF"}, {"darwin", "amd64", "Mach-O"}, {"windows", "amd64", "PE"},
	} {
		t.Run(target.goos+"-"+target.goarch, func(t *testing.T) {
			if testing.Short() && (target.goos != runtime.GOOS || target.goarch != runtime.GOARCH) {
				t.Skip("compiles the standard library for another system")
			}
			env := []string{"GOOS=" + target.goos, "GOARCH=" + target.goarch}
			for program, want := range map[string]string{"quiet": "", "dials": "dial", "resolves": "dial", "socket": "dial", "starts": "process"} {
				p := build(t, env, "-ldflags=-s -w", "./"+program)
				if kinds(p) != want || len(p.SDKs) > 0 || p.Format != target.format {
					t.Errorf("%s: %s with %v and %v, want %q", program, p.Format, p.Abilities, p.SDKs, want)
				}
			}

			const ldflags = "-s -w -X 'main.note=a b'"
			p := build(t, env, "-tags=pro,extra", "-ldflags="+ldflags, "./sdks")
			if len(p.SDKs) != 1 || p.SDKs[0].Vendor != "Sentry" || p.SDKs[0].Module.Version != "v0.30.0" || p.SDKs[0].Module.Replace.Path != "./sentry" || len(p.Deps) != 3 {
				t.Errorf("SDKs %+v of %v", p.SDKs, p.Deps)
			}
			if p.Package != "app.example/app/sdks" || p.Main.Path != "app.example/app" || p.GOOS != target.goos || p.GOARCH != target.goarch ||
				!slices.Equal(p.Tags, []string{"pro", "extra"}) || p.LDFlags != ldflags || p.LDFlagsHidden || p.Cgo {
				t.Errorf("build %+v", p.Build)
			}
		})
	}
}

func TestOtherWaysToLink(t *testing.T) {
	if testing.Short() || runtime.GOOS != "linux" {
		t.Skip("compiles the standard library several times, with a C compiler for linux")
	}
	drivertest.Need(t, "gcc")
	cgo := []string{"CGO_ENABLED=1"}
	for _, test := range []struct {
		env  []string
		args string
		want string
	}{
		{cgo, "./quiet", ""},
		{cgo, "./dials", "dial"},
		{cgo, "./c", "foreign"},
		{cgo, "-buildmode=pie -ldflags=-linkmode=external ./socket", "dial"},
		{cgo, "-buildmode=c-shared ./small", "foreign"},
	} {
		if p := build(t, test.env, strings.Fields(test.args)...); kinds(p) != test.want {
			t.Errorf("%s: %v, want %q", test.args, p.Abilities, test.want)
		}
	}
	// It has 32 bits and is big-endian.
	if p := build(t, []string{"GOARCH=mips"}, "-trimpath", "-ldflags=-X main.a=b", "./socket"); kinds(p) != "dial" || !p.LDFlagsHidden {
		t.Errorf("mips, with -trimpath: %+v", p)
	}
}
