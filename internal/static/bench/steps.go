package main

import (
	"cmp"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/internal/base/cli"
	"github.com/zerotelemetry/zerotelemetry/internal/static/cache"
)

// A step is a row of the table.
type step string

const (
	goList     step = "`go list -deps`"
	floor      step = "stock floor"
	firstRun   step = "`check`, first run"
	emptyCache step = "`check`, first run, empty `GOCACHE`"
	rerun      step = "`check`, rerun"
	leafEdit   step = "`check`, after an edit to a leaf"
	topEdit    step = "`check`, after an edit to the top package"

	vettoolFirst     step = "`go vet -vettool`, first run"
	vettoolRerun     step = "`go vet -vettool`, rerun"
	vetFirst         step = "`go vet`, first run"
	vetRerun         step = "`go vet`, rerun"
	staticcheckFirst step = "staticcheck, first run"
	staticcheckRerun step = "staticcheck, rerun"
	depguardFirst    step = "golangci-lint with depguard, first run"
	depguardRerun    step = "golangci-lint with depguard, rerun"
)

// A result is all that was measured on one module.
type result struct {
	name     string
	packages int
	steps    []step
	costs    map[step][]cost
}

// A subject is a copy of a module. After an error, its methods do nothing.
type subject struct {
	*bench
	result
	dir       string
	leaf, top string // the files to edit
	err       error
}

func (s *subject) take(name step, c command) {
	if s.err != nil {
		return
	}
	var measured cost
	if measured, s.err = s.measure(s.dir, c); s.err != nil {
		return
	}
	if s.costs[name] == nil {
		s.steps = append(s.steps, name)
	}
	s.costs[name] = append(s.costs[name], measured)
	log.Printf("%s: %s: %.2f s of CPU, %.0f MB", s.name, name, measured.cpu, measured.memory)
}

// edit moves every line of a file and adds a function to it.
func (s *subject) edit(name string) {
	if s.err != nil {
		return
	}
	var content []byte
	if content, s.err = os.ReadFile(name); s.err == nil {
		s.err = os.WriteFile(name, fmt.Appendf(nil, "// Edited.\n\n%s\nfunc _() string { return %q }\n", content, s.nonce()), 0o666)
	}
}

// open also warms the module cache and the go command's index of it.
func (b *bench) open(name, dir string) (*subject, error) {
	listing, err := b.goOutput(dir, "list", "-deps", "-f", `{{if and .GoFiles (not .DepOnly)}}{{len .Deps}} {{.Dir}}/{{index .GoFiles 0}}{{else}}-{{end}}`, "./...")
	if err != nil {
		return nil, err
	}
	type candidate struct {
		dependencies int
		file         string
	}
	var own []candidate
	for line := range strings.Lines(listing) {
		var c candidate
		if _, err := fmt.Sscan(line, &c.dependencies); err == nil {
			_, c.file, _ = strings.Cut(strings.TrimSpace(line), " ")
			own = append(own, c)
		}
	}
	if len(own) == 0 {
		return nil, errors.New(name + " has no packages")
	}
	byDependencies := func(a, b candidate) int { return cmp.Compare(a.dependencies, b.dependencies) }
	return &subject{
		bench:  b,
		result: result{name: name, packages: strings.Count(listing, "\n"), costs: map[step][]cost{}},
		dir:    dir,
		leaf:   slices.MinFunc(own, byDependencies).file,
		top:    slices.MaxFunc(own, byDependencies).file,
	}, nil
}

func (b *bench) measureModule(source string) (*result, error) {
	dir := b.unused()
	source, err := filepath.Abs(source)
	if err == nil {
		err = os.CopyFS(dir, os.DirFS(source))
	}
	if err != nil {
		return nil, fmt.Errorf("copying %s: %w", source, err)
	}
	s, err := b.open(filepath.Base(source), dir)
	if err != nil {
		return nil, err
	}
	// Taking turns spreads a change in the machine's load over all the steps.
	for range b.runs {
		s.take(goList, command{args: []string{"go", "list", "-deps", "./..."}})
		s.take(floor, command{args: []string{b.tool("floor"), "-test=false", "./..."}})
		s.take(emptyCache, s.check("GOCACHE="+b.unused()))
		s.checkAndRepeat()
	}
	if b.rivals {
		s.measureRivals()
	}
	return &s.result, s.err
}

// check starts with an empty cache of ours.
func (s *subject) check(env ...string) command {
	return command{[]string{s.tool("zerotelemetry"), "check", "./..."}, append(env, cache.EnvVar+"="+s.unused()), cli.ExitFindings}
}

func (s *subject) checkAndRepeat() {
	check := s.check()
	s.take(firstRun, check)
	s.take(rerun, check)
	s.edit(s.leaf)
	s.take(leafEdit, check)
	s.edit(s.top)
	s.take(topEdit, check)
}

const depguardConfig = `version: "2"
linters:
  default: none
  enable: [depguard]
  settings:
    depguard:
      rules:
        telemetry:
          deny:
            - pkg: github.com/getsentry/sentry-go
`

// measureRivals takes each first run once, as they are long, and with every
// package compiled already.
func (s *subject) measureRivals() {
	// go vet keeps its results among the compiled packages. A flag with a new
	// value is the only way to make it forget just those.
	ours, golangci := s.unused()+".yaml", s.unused()+".yaml"
	if s.err == nil {
		log.Printf("%s: compiling", s.name)
		_, err := s.goOutput(s.dir, "list", "-export", "-test", "./...")
		s.err = errors.Join(err, os.WriteFile(ours, []byte("tests: false\n"), 0o666), os.WriteFile(golangci, []byte(depguardConfig), 0o666))
	}
	for _, rival := range []struct {
		first, again step
		command      command
	}{
		// With -json, go vet exits with 0 on findings, and not on errors.
		{vettoolFirst, vettoolRerun, command{args: []string{"go", "vet", "-vettool=" + s.tool("zerotelemetry"), "-json", "-config=" + ours, "./..."}, env: []string{cache.EnvVar + "=" + s.unused()}}},
		{vetFirst, vetRerun, command{args: []string{"go", "vet", "-json", "-printf.funcs=" + s.nonce(), "./..."}}},
		{staticcheckFirst, staticcheckRerun, command{args: []string{s.tool("staticcheck"), "-fail=", "-tests=false", "./..."}, env: []string{"STATICCHECK_CACHE=" + s.unused()}}},
		{depguardFirst, depguardRerun, command{args: []string{s.tool("golangci-lint"), "run", "--config=" + golangci, "--tests=false", "--issues-exit-code=0", "--allow-parallel-runners", "./..."}, env: []string{"GOLANGCI_LINT_CACHE=" + s.unused()}}},
	} {
		s.take(rival.first, rival.command)
		for range s.runs {
			s.take(rival.again, rival.command)
		}
	}
}

func (b *bench) measureScaling() (small, large *result, err error) {
	var subjects []*subject
	for _, size := range []int{b.scale, 10 * b.scale} {
		dir := b.unused()
		if err := generate(dir, size); err != nil {
			return nil, nil, err
		}
		s, err := b.open(fmt.Sprintf("%d generated", size), dir)
		if err != nil {
			return nil, nil, err
		}
		subjects = append(subjects, s)
	}
	for range b.runs {
		for _, s := range subjects {
			s.take(goList, command{args: []string{"go", "list", "-deps", "./..."}})
			if s.checkAndRepeat(); s.err != nil {
				return nil, nil, s.err
			}
		}
	}
	return &subjects[0].result, &subjects[1].result, nil
}
