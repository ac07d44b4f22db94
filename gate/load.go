package gate

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/allowlist"
	"github.com/zerotelemetry/zerotelemetry/internal/static/loader"
)

// configs finds each module's config, and reads each file once.
type configs struct {
	named  string
	byDir  map[string]*allowlist.Config
	byPath map[string]*allowlist.Config
}

func newConfigs(named string) *configs {
	return &configs{named, map[string]*allowlist.Config{}, map[string]*allowlist.Config{"": {}}}
}

// of returns the config for the code in dir, which is empty if there is none.
func (c *configs) of(dir string) (config *allowlist.Config, err error) {
	if config, ok := c.byDir[dir]; ok {
		return config, nil
	}
	path := c.named
	if path == "" {
		if path, err = allowlist.Find(dir); err != nil {
			return nil, err
		}
	}
	if config = c.byPath[path]; config == nil {
		if config, err = allowlist.Load(path); err != nil {
			return nil, err
		}
	}
	c.byDir[dir], c.byPath[path] = config, config
	return config, nil
}

// A unit is a package with all that judging it takes.
type unit struct {
	*loader.Package
	program *loader.Program
	config  *allowlist.Config
}

// load returns the packages of one build, at least one. Whether to load test
// files is each module's choice, and the modules are known only after loading,
// so a workspace whose modules disagree is loaded both ways.
func (s *survey) load(ctx context.Context, b build) ([]unit, error) {
	nearest, err := s.configs.of(s.config.Dir)
	if err != nil {
		return nil, err
	}
	var units []unit
	for _, tests := range []bool{nearest.Tests, !nearest.Tests} {
		program, err := loader.Load(ctx, loader.Config{
			Dir:      s.config.Dir,
			Patterns: s.config.Patterns,
			Tags:     s.config.Tags,
			Env:      slices.Concat(s.config.Env, b.env),
			LDFlags:  s.config.LDFlags,
			Tests:    tests,
			Progress: s.config.Progress,
		})
		if err != nil {
			return nil, err
		}
		agreed := true
		for _, pkg := range program.Packages {
			config, err := s.configs.of(cmp.Or(pkg.ModuleDir, s.config.Dir))
			if err != nil {
				return nil, err
			}
			if config.Tests == tests {
				units = append(units, unit{pkg, program, config})
			} else {
				agreed = false
			}
		}
		if agreed {
			break
		}
	}
	if len(units) == 0 {
		return nil, errors.New("no package matches " + strings.Join(s.config.Patterns, " "))
	}
	return units, nil
}
