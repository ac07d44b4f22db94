package runcmd

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/internal/base/display"
	"github.com/zerotelemetry/zerotelemetry/internal/dynamic/callsite"
	"github.com/zerotelemetry/zerotelemetry/internal/dynamic/sandbox"
)

// A program is one that -build made.
type program struct {
	exe, scratch string
	root         string // of its module
}

// build runs outside the sandbox, since it may have to download modules. The
// compiler's own words go to standard error.
func build(ctx context.Context, pattern string, s streams) (*program, error) {
	p, err := buildPackage(ctx, pattern)
	if err == nil {
		return p, nil
	}
	cause, details, _ := strings.Cut(err.Error(), "\n")
	if details != "" {
		fmt.Fprintln(s.err, display.Lines(details))
	}
	return nil, fmt.Errorf("cannot build %s: %s", pattern, cause)
}

func buildPackage(ctx context.Context, pattern string) (*program, error) {
	var file string
	if info, err := os.Stat(pattern); err == nil && !info.IsDir() {
		pattern, file = filepath.Dir(pattern), info.Name()
	}
	var w callsite.Workspace
	if info, err := os.Stat(pattern); err == nil && info.IsDir() {
		w.Dir, pattern = pattern, "." // it may lie in another module
	}
	listed, err := w.List(ctx, "--", pattern)
	if err != nil {
		return nil, err
	}
	var mains []callsite.Package
	for _, p := range listed {
		if p.Name == "main" {
			mains = append(mains, p)
		}
	}
	switch {
	case len(mains) == 0:
		return nil, errors.New("it is not a main package; name one, such as ./cmd/app")
	case len(mains) > 1:
		return nil, fmt.Errorf("it matches %d main packages; name one, such as %s", len(mains), mains[0].ImportPath)
	case file != "" && !slices.Contains(mains[0].GoFiles, file) && !slices.Contains(mains[0].CgoFiles, file):
		return nil, errors.New("it is not a source file of the package beside it; name a main package, such as ./cmd/app")
	case mains[0].Module == nil || !mains[0].Module.Main:
		return nil, errors.New("it is not part of this module; run -build in a checkout of its own")
	}
	p := &program{root: mains[0].Module.Dir}
	if p.scratch, err = os.MkdirTemp("", "zerocanary-build-"); err != nil {
		return nil, err
	}
	if p.exe, err = w.Build(ctx, mains[0], p.scratch); err != nil {
		os.RemoveAll(p.scratch)
		return nil, err
	}
	return p, nil
}

// locator names files as the analyzers do, from the module's root.
func (p *program) locator() func(sandbox.Sandbox, sandbox.Caller) sandbox.Site {
	locate := callsite.Locator(callsite.Beneath(p.root))
	return func(box sandbox.Sandbox, c sandbox.Caller) sandbox.Site {
		site := locate(box, c)
		site.File = strings.TrimPrefix(site.File, filepath.ToSlash(p.root)+"/")
		return site
	}
}
