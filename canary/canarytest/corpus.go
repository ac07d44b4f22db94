package canarytest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/internal/dynamic/callsite"
)

// A corpus is the programs to run, and the files that may speak of them.
type corpus struct {
	callsite.Workspace
	dir      string
	programs []callsite.Package
	files    []string
}

func load(dir string, patterns []string) (*corpus, error) {
	if len(patterns) == 0 {
		return nil, errors.New("name the programs to run, such as \"./...\"")
	}
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	c := &corpus{dir: dir, Workspace: callsite.Workspace{Dir: dir, Env: []string{"GO111MODULE=on", "GOWORK=off"}}}
	if _, err := os.Stat(filepath.Join(dir, "go.mod")); err != nil {
		c.Workspace = callsite.Workspace{Dir: filepath.Join(dir, "src"), GOPATH: dir}
	}
	c.Flags = []string{"-ldflags=-w"} // it links faster
	if _, err := os.Stat(c.Dir); err != nil {
		return nil, fmt.Errorf("%s has neither a src directory nor a go.mod", dir)
	}
	listed, err := c.List(context.Background(), append([]string{"-deps", "--"}, patterns...)...)
	if err != nil {
		return nil, err
	}
	for _, p := range listed {
		if p.Name == "main" && !p.DepOnly {
			c.programs = append(c.programs, p)
		}
		if rel, err := filepath.Rel(dir, p.Dir); err == nil && filepath.IsLocal(rel) && !strings.HasPrefix(rel, "vendor/") {
			for _, name := range slices.Concat(p.GoFiles, p.CgoFiles) {
				c.files = append(c.files, filepath.Join(p.Dir, name))
			}
		}
	}
	if len(c.programs) == 0 {
		return nil, fmt.Errorf("%s matches no main package in %s", strings.Join(patterns, " "), dir)
	}
	return c, nil
}
