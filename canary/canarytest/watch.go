package canarytest

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/internal/base/display"
	"github.com/zerotelemetry/zerotelemetry/internal/dynamic/callsite"
	"github.com/zerotelemetry/zerotelemetry/internal/dynamic/sandbox"
)

const optionalVariable = "CANARYTEST_OPTIONAL"

// start makes a sandbox that places attempts in files beneath the roots.
func start(roots ...string) (sandbox.Sandbox, error) {
	return sandbox.Start(sandbox.Config{Locate: callsite.Locator(func(file string) bool {
		for _, root := range roots {
			if rest, ok := strings.CutPrefix(file, strings.TrimSuffix(filepath.ToSlash(root), "/")+"/"); ok {
				return !strings.HasPrefix(rest, "vendor/") && !strings.Contains(rest, "@v") // a module cache
			}
		}
		return false
	})})
}

// excused reports whether err is a lack of isolation that the user accepts.
func excused(err error) bool {
	return errors.As(err, new(*sandbox.IsolationError)) && os.Getenv(optionalVariable) == "1"
}

// describe returns the text that a want comment is matched against.
func describe(a sandbox.Attempt) string {
	text := a.Network + " " + a.Address
	if a.Detail != "" {
		text += ", " + a.Detail
	}
	return display.Line(text)
}

// shown returns a file's name from the working directory, if it lies beneath it.
func shown(file string) string {
	dir, _ := os.Getwd()
	if rel, err := filepath.Rel(dir, file); err == nil && filepath.IsLocal(rel) {
		file = rel
	}
	return display.Line(file)
}
