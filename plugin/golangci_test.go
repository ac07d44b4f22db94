package plugin

import (
	"encoding/json"
	"fmt"
	"go/token"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/zerotelemetry/zerotelemetry/internal/static/cache"
	"github.com/zerotelemetry/zerotelemetry/internal/testenv/drivertest"
)

// programs are a real golangci-lint with the plugin, and zerotelemetry.
type programs struct {
	golangci, tool string
	settings       string // the project's .golangci.yml
}

func TestGolangciLint(t *testing.T) {
	if testing.Short() {
		t.Skip("builds golangci-lint")
	}
	t.Setenv("GOLANGCI_LINT_CACHE", t.TempDir())
	t.Setenv(cache.EnvVar, t.TempDir())
	p := build(t)
	t.Run("three drivers agree", p.threeDriversAgree)
	t.Run("cases", p.cases)
	t.Run("config edit", p.configEdit)
	t.Run("config setting", p.configSetting)
	t.Run("workspace config edit", p.workspaceConfigEdit)
	t.Run("bad config", p.badConfig)
	t.Run("bad code", p.badCode)
	t.Run("nothing is hidden", p.nothingIsHidden)
}

func build(t *testing.T) programs {
	root, bin := drivertest.Root(t), t.TempDir()
	suffix := map[string]string{"windows": ".exe"}[runtime.GOOS]
	p := programs{filepath.Join(bin, "golangci-lint"+suffix), filepath.Join(bin, "zerotelemetry"+suffix), filepath.Join(root, ".golangci.yml")}
	goBuild := func(dir string, args ...string) {
		_, stderr, code := drivertest.Case{Dir: dir}.Run(t, "go", append([]string{"build", "-buildvcs=false", "-ldflags=-s -w"}, args...)...)
		drivertest.WantExit(t, code, 0, stderr)
	}
	goBuild(root, "-o", p.tool, "./cmd/zerotelemetry")
	// A copy of go.mod follows the root's upgrades without dirtying the checkout.
	source := filepath.Join(root, "testdata", "golangci")
	for _, name := range []string{"go.mod", "go.sum"} {
		write(t, drivertest.Case{Dir: bin}, name, string(read(t, filepath.Join(source, name))))
	}
	goBuild(source, "-mod=mod", "-modfile="+filepath.Join(bin, "go.mod"), "-o", p.golangci, ".")
	return p
}

func (p programs) run(t *testing.T, c drivertest.Case, patterns ...string) (stdout, stderr string, code int) {
	return c.Run(t, p.golangci, append([]string{"run", "--config", p.settings, "--allow-parallel-runners",
		"--path-mode=abs", "--output.json.path=stdout", "--show-stats=false"}, patterns...)...)
}

// lint returns golangci-lint's sorted findings.
func (p programs) lint(t *testing.T, c drivertest.Case, patterns ...string) []string {
	t.Helper()
	stdout, stderr, code := p.run(t, c, patterns...)
	var report struct {
		Issues []struct {
			Text string
			Pos  token.Position
		}
	}
	if err := json.Unmarshal([]byte(stdout), &report); err != nil {
		t.Fatalf("%v\n%s", err, stderr)
	}
	var findings []string
	for _, issue := range report.Issues {
		analyzer, message, _ := strings.Cut(issue.Text, ": ")
		findings = append(findings, c.Finding(issue.Pos.String(), analyzer, message))
	}
	drivertest.WantExit(t, code, min(len(findings), 1), stderr)
	slices.Sort(findings)
	return findings
}

func (p programs) wantCount(t *testing.T, want int, c drivertest.Case, patterns ...string) {
	t.Helper()
	if got := p.lint(t, c, patterns...); len(got) != want {
		t.Fatalf("want %d findings, got %q", want, got)
	}
}

func (p programs) threeDriversAgree(t *testing.T) {
	c := drivertest.Open(t, filepath.Join(drivertest.Root(t), "testdata", "src", "directives"))
	want := c.Multichecker(t, p.tool)
	for _, analyzer := range []string{"telemetryimport", "outbounddial", "rawsocket"} {
		if !strings.Contains(fmt.Sprint(want), ": "+analyzer+": ") {
			t.Errorf("%s found nothing", analyzer)
		}
	}
	for _, run := range []string{"", " again"} {
		drivertest.WantSame(t, "go vet"+run, c.Vet(t, p.tool), want)
		drivertest.WantSame(t, "golangci-lint"+run, p.lint(t, c), want)
	}
}

func (p programs) cases(t *testing.T) {
	drivertest.Each(t, func(t *testing.T, c drivertest.Case) {
		drivertest.WantSame(t, "golangci-lint", p.lint(t, c), c.Check(t, p.tool))
	})
}

const (
	sender = "package app\n\nimport \"net/http\"\n\nfunc F() { http.Get(\"https://api.vendor.test\") }\n"
	allow  = "allow:\n  - host: api.vendor.test\n    reason: agreed\n"
)

func newModule(t *testing.T, source string) drivertest.Case {
	c := drivertest.Open(t, t.TempDir())
	write(t, c, "go.mod", "module app.example/app\n\ngo 1.24\n")
	write(t, c, "app.go", source)
	return c
}

func write(t *testing.T, c drivertest.Case, name, content string) {
	t.Helper()
	path := filepath.Join(c.Dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
}

// golangci-lint's cache knows nothing of the config, and would replay a pass.
func (p programs) configEdit(t *testing.T) {
	p.wantEditsToCount(t, newModule(t, sender), ".zerotelemetry.yaml")
}

func (p programs) configSetting(t *testing.T) {
	c := newModule(t, sender)
	write(t, c, "settings.yml", strings.NewReplacer("# settings:", "settings:", "#   config:", "  config:").Replace(string(read(t, p.settings))))
	p.settings = filepath.Join(c.Dir, "settings.yml")
	p.wantEditsToCount(t, c, "ci/allowlist.yaml")
}

func (p programs) workspaceConfigEdit(t *testing.T) {
	c := newModule(t, "package app\n")
	c.Env = append(c.Env, "GOWORK=")
	write(t, c, "go.work", "go 1.24\n\nuse .\nuse ./sibling\n")
	write(t, c, "sibling/go.mod", "module app.example/sibling\n\ngo 1.24\n")
	write(t, c, "sibling/app.go", sender)
	p.wantEditsToCount(t, c, "sibling/.zerotelemetry.yaml", "./sibling/...")
}

func (p programs) wantEditsToCount(t *testing.T, c drivertest.Case, config string, patterns ...string) {
	t.Helper()
	write(t, c, config, allow)
	p.wantCount(t, 0, c, patterns...)
	write(t, c, config, strings.Replace(allow, "api.", "other.", 1))
	p.wantCount(t, 1, c, patterns...)
	write(t, c, config, "\ufeffALLOW:\r\n  - Host: HTTPS://API.Vendor.test/v1\r\n    Reason: agreed\r\n")
	p.wantCount(t, 0, c, patterns...)
	write(t, c, config, "")
	p.wantCount(t, 1, c, patterns...)
}

func (p programs) badConfig(t *testing.T) {
	c := newModule(t, "package app\n")
	p.wantCount(t, 0, c)
	for config, want := range map[string]string{
		"allow:\n  - hots: a.test\n":                     ".zerotelemetry.yaml:2: unknown key",
		"allow:\n  - host: a.test\n":                     ".zerotelemetry.yaml:2: ",
		"allow:\n  - reason: x\n    host: 10.0.0.0/33\n": ".zerotelemetry.yaml:3: ",
		strings.Repeat("# padding\n", 110_000):           ".zerotelemetry.yaml:1: the file is over 1 MB",
	} {
		write(t, c, ".zerotelemetry.yaml", config)
		p.wantFailure(t, c, want)
	}
}

func (p programs) badCode(t *testing.T) {
	p.wantFailure(t, newModule(t, "package app\n\nvar _ = missing\n"), "undefined: missing")

	c := newModule(t, "package app\n\nimport _ \"lib.example/kit\"\n")
	write(t, c, "go.mod", "module app.example/app\n\ngo 1.24\n\nrequire lib.example/kit v1.0.0\n\nreplace lib.example/kit => ./kit\n")
	write(t, c, "kit/go.mod", "module lib.example/kit\n")
	write(t, c, "kit/kit.go", "package kit\n\nfunc F() { missing() }\n")
	p.wantFailure(t, c, "undefined: missing")
}

func (p programs) wantFailure(t *testing.T, c drivertest.Case, want string) {
	t.Helper()
	for range 2 {
		if stdout, stderr, code := p.run(t, c); code == 0 || !strings.Contains(stdout+stderr, want) {
			t.Errorf("want a failure with %q, got exit code %d\n%s%s", want, code, stdout, stderr)
		}
	}
}

// Each of golangci-lint's default filters would hide some of these findings.
func (p programs) nothingIsHidden(t *testing.T) {
	const lines = 30
	c := newModule(t, "// Code generated by sdkgen. DO NOT EDIT.\n\npackage app\n\nimport \"net/http\"\n\nfunc F() {\n"+
		strings.Repeat("http.Get(\"https://a.vendor.test\"); http.Get(\"https://b.vendor.test\")\n", lines)+"}\n")
	p.wantCount(t, 2*lines, c)
}
