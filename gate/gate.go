// Package gate gives the verdict of "zerotelemetry check" on a whole module. It
// runs the same analysis and policy as go vet -vettool does, and suits a Go
// test:
//
//	result, err := gate.Run(t.Context(), gate.Config{Dir: moduleRoot})
//	if err != nil {
//		t.Fatal(err)
//	}
//	for _, finding := range result.Findings {
//		t.Error(finding)
//	}
//
// The go command must be on the PATH.
package gate

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"golang.org/x/mod/modfile"

	"github.com/zerotelemetry/zerotelemetry/gate/internal/baseline"
)

// Config says what to check. The zero Config checks ./... in the working
// directory, for the build that the environment selects. Where that holds a
// go.work and no go.mod, it checks all the modules that the workspace uses.
type Config struct {
	Dir      string   // where patterns and file names start from
	Patterns []string // as for go build; the packages of their modules that they import are checked too
	Tags     []string // build tags
	Env      []string // added to the environment, such as "CGO_ENABLED=0"

	// LDFlags is the value of go build's -ldflags, and takes the place of the
	// one in GOFLAGS. The variables that its -X flags set count as constants.
	LDFlags string

	// Platforms, such as "windows/amd64", are checked in turn and merged.
	Platforms []string

	// ConfigFile takes the place of each module's .zerotelemetry.yaml.
	ConfigFile string

	// Baseline names a file from [Result.WriteBaseline]. Its findings pass.
	Baseline string

	// Unasked passes everything but the lines that lead, unasked, to a
	// destination that the user does not choose, and the imports that the
	// config denies.
	Unasked bool

	// IgnoreDirectives is for vetting the code of others: its
	// //zerotelemetry:allow comments then count for nothing.
	IgnoreDirectives bool

	// Progress, if set, is called as packages are analysed, never
	// concurrently. It starts again for each platform.
	Progress func(done, total int)
}

// Run checks the packages. Findings are not an error: an error means that
// nothing was verified, and the Result then does not pass.
func Run(ctx context.Context, config Config) (Result, error) {
	config, err := config.resolve()
	if err != nil {
		return Result{}, err
	}
	var accepted []baseline.Entry
	if config.Baseline != "" {
		if accepted, err = baseline.Read(config.Baseline); err != nil {
			return Result{}, err
		}
	}
	builds, err := platformEnvironments(ctx, config)
	if err != nil {
		return Result{}, err
	}
	s := newSurvey(config)
	for _, build := range builds {
		if err := s.addBuild(ctx, build); err != nil {
			if build.name != "" {
				err = fmt.Errorf("%s: %w", build.name, err)
			}
			return Result{}, err
		}
	}
	return config.narrow(s.result(accepted)), nil
}

// resolve fills in the defaults and makes every path absolute.
func (c Config) resolve() (Config, error) {
	dir, err := filepath.Abs(c.Dir)
	if err != nil {
		return c, err
	}
	if info, err := os.Stat(dir); err != nil {
		return c, fmt.Errorf("cannot enter the directory: %w", err)
	} else if !info.IsDir() {
		return c, fmt.Errorf("%s is not a directory", dir)
	}
	c.Dir = dir
	for _, path := range []*string{&c.ConfigFile, &c.Baseline} {
		if *path != "" && !filepath.IsAbs(*path) {
			*path = filepath.Join(dir, *path)
		}
	}
	if len(c.Patterns) == 0 {
		c.Patterns = defaultPatterns(dir)
	}
	return c, nil
}

// defaultPatterns returns ./..., except in the root of a workspace that is no
// module itself, where the go command refuses that pattern.
func defaultPatterns(dir string) []string {
	everything := []string{"./..."}
	if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
		return everything
	}
	// The go command will say what is wrong with a file that cannot be read.
	content, _ := os.ReadFile(filepath.Join(dir, "go.work"))
	work, err := modfile.ParseWork("go.work", content, nil)
	if err != nil || len(work.Use) == 0 {
		return everything
	}
	var patterns []string
	for _, use := range work.Use {
		pattern := filepath.Join(use.Path, "...")
		if !filepath.IsAbs(pattern) {
			pattern = filepath.Join(dir, pattern)
		}
		patterns = append(patterns, pattern)
	}
	return patterns
}
