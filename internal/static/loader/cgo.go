package loader

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// generated is what cgo made of one package.
type generated struct {
	ImportPath      string
	CompiledGoFiles []string
	Error           *listError
}

// runCgo has the go command preprocess every package that needs it. Going
// through it, rather than calling cgo, keeps its checks on #cgo flags. Test
// files cannot use cgo, so one result serves all the nodes of a package.
func (t *toolchain) runCgo(ctx context.Context, g *graph) (map[string]*generated, error) {
	var paths []string
	adHocUsesCgo := false
	for _, n := range g.nodes {
		switch {
		case n.Standard || !n.usesCgo():
		case n.path == adHoc:
			adHocUsesCgo = true
		default:
			paths = append(paths, n.path)
		}
	}
	batches := [][]string{paths}
	if adHocUsesCgo {
		batches = append(batches, t.config.Patterns)
	}
	byPath := map[string]*generated{}
	for _, patterns := range batches {
		if len(patterns) == 0 {
			continue
		}
		out, _, err := t.list(ctx, []string{"-e", "-compiled", "-json=" + strings.Join(fieldNames[generated](), ",")}, patterns)
		if err != nil {
			return nil, cgoError(strings.Join(patterns, ", "), err)
		}
		all, err := decodeAll[generated](out)
		if err != nil {
			return nil, err
		}
		for _, one := range all {
			byPath[one.ImportPath] = one
		}
	}
	return byPath, nil
}

// readGenerated returns the files that take the place of a node's CgoFiles.
func (r *run) readGenerated(n *node) (*sources, error) {
	all, err := r.generated()
	if err != nil {
		return nil, err
	}
	var names []string
	if made := all[n.path]; made != nil {
		if made.Error != nil {
			return nil, cgoError(n.path, errors.New(strings.TrimSpace(made.Error.Err)))
		}
		names = slices.DeleteFunc(slices.Clone(made.CompiledGoFiles), func(name string) bool { return !filepath.IsAbs(name) })
	}
	if len(names) == 0 {
		return nil, cgoError(n.path, errors.New("the go command produced no files"))
	}
	return r.read(n, names)
}

func cgoError(what string, cause error) error {
	return fmt.Errorf("running cgo on %s: %w\ninstall the C compiler and headers that go build needs, or set CGO_ENABLED=0 to check the build without cgo", what, cause)
}
