package oracle

import (
	"bytes"
	"go/format"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/zerotelemetry/zerotelemetry/canary"
	"github.com/zerotelemetry/zerotelemetry/gate"
)

var (
	generatedHost    = regexp.MustCompile(`^h(\d+)\.vendor\.test$`)
	generatedPackage = regexp.MustCompile(`^app\.example/app/p(\d+)`)
)

// run runs the programs under the canary, and requires that each tries its
// own host, and that nothing else is tried.
func run(t *testing.T, programs []program) {
	t.Helper()
	dir := t.TempDir()
	write(t, dir, []txtar.File{{Name: "go.mod", Data: []byte("module runner\n\ngo 1.26.0\n")}, {Name: "main.go", Data: runner(programs)}})
	build := exec.CommandContext(t.Context(), "go", "build", "-trimpath", "-gcflags=-N -l", "-ldflags=-s -w", "-o", "runner")
	build.Dir, build.Env = dir, append(os.Environ(), environment...)
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("build the programs: %v\n%s", err, out)
	}
	var output bytes.Buffer
	artifact := canary.Run(t.Context(), canary.Config{}, canary.Command{Args: []string{filepath.Join(dir, "runner")}, Stderr: &output})
	if artifact.Verdict != canary.Fail || len(artifact.Errors) > 0 {
		t.Fatalf("run the programs: %s %q\n%s", artifact.Verdict, artifact.Errors, &output)
	}
	tried := map[string]bool{}
	for _, attempt := range artifact.DialAttempts {
		if tried[attempt.Host] = true; !generatedHost.MatchString(attempt.Host) {
			t.Fatalf("an attempt belongs to no program: %+v", attempt)
		}
	}
	for id, p := range programs {
		if !tried[hostOf(id)] {
			t.Fatalf("the generator is wrong: this program does not send: %s\n%s", p, p.archive())
		}
	}
}

var environment = []string{"CGO_ENABLED=0", "GOWORK=off", "GOFLAGS=", "GOPROXY=off"}

// verdict is what gate says of one program, with its own host left out.
type verdict struct {
	named, unproven bool
	invented        string // a host that is no program's
	allowed         bool   // some finding is allowed
}

func (v verdict) predicts() bool { return v.named || v.unproven }

func analyse(t *testing.T, programs []program) []verdict {
	t.Helper()
	files := txtar.Parse([]byte(modules)).Files
	for id, p := range programs {
		files = append(files, p.files(id)...)
	}
	dir := t.TempDir()
	defer os.RemoveAll(dir)
	write(t, dir, files)
	result, err := gate.Run(t.Context(), gate.Config{Dir: dir, Env: environment})
	if err != nil {
		t.Fatal(err)
	}
	verdicts := make([]verdict, len(programs))
	owner := func(f gate.Finding) (*verdict, string) {
		id, _ := strconv.Atoi(generatedPackage.FindStringSubmatch(f.Package)[1])
		return &verdicts[id], hostOf(id)
	}
	for _, f := range result.Allowed {
		v, _ := owner(f)
		v.allowed = true
	}
	for _, f := range result.Findings {
		v, host := owner(f)
		switch end, isPartial := strings.CutPrefix(f.Host, "*"); {
		case f.Kind != gate.OutboundDial || f.BadDirective:
			t.Fatalf("unexpected finding: %s", f)
		case f.Host == "":
			v.unproven = true
		case f.Host == host || isPartial && strings.HasSuffix(host, end):
			v.named = true
		case f.Host != "daemon": // the URL of a local client is an address too
			v.invented = f.Host
		}
	}
	return verdicts
}

func write(t *testing.T, dir string, files []txtar.File) {
	t.Helper()
	for _, f := range files {
		path := filepath.Join(dir, f.Name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, f.Data, 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

// fault is a way in which a verdict is wrong. It is "" if there is none.
type fault string

const (
	missed         fault = "a send was missed"
	inventedHost   fault = "a host was invented"
	namesDecide    fault = "renaming changed the verdict"
	hiddenByAllow  fault = "allowing one route hid another"
	hiddenByClient fault = "a local client hid a send"
)

// outcome is what was found of a program and of its variant.
type outcome struct {
	plain, varied verdict
	fault         fault
}

// check analyses each program as it is, and in its variant.
func check(t *testing.T, programs []program) []outcome {
	t.Helper()
	all := slices.Clone(programs)
	variantAt := make([]int, len(programs))
	for i, p := range programs {
		all[i].variant, variantAt[i] = plain, i
		if p.variant != plain {
			variantAt[i], all = len(all), append(all, p)
		}
	}
	verdicts := analyse(t, all)
	outcomes := make([]outcome, len(programs))
	for i, p := range programs {
		outcomes[i] = judge(p.variant, verdicts[i], verdicts[variantAt[i]])
	}
	return outcomes
}

func judge(v variant, plain, varied verdict) outcome {
	o := outcome{plain: plain, varied: varied}
	switch {
	case !plain.predicts():
		o.fault = missed
	case plain.invented != "":
		o.fault = inventedHost
	case v == renamed && varied != plain:
		o.fault = namesDecide
	case v == withAllowedRoutes && !varied.predicts():
		o.fault = hiddenByAllow
	case v == withLocalClients && !varied.predicts():
		o.fault = hiddenByClient
	}
	return o
}

// archive returns the program as a module of its own.
func (p program) archive() string {
	a := txtar.Parse([]byte(modules))
	for _, f := range p.files(0) {
		if formatted, err := format.Source(f.Data); err == nil {
			f.Data = formatted
		}
		a.Files = append(a.Files, f)
	}
	return string(txtar.Format(a))
}
