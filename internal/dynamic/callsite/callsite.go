// Package callsite finds the line of Go source behind a held system call.
//
// net/http dials on a goroutine of its own, so the stack of the dialling
// goroutine is not enough. A program that runs with Env and contains package
// agent also shows where each goroutine's ancestors stood when they started it.
// Workspace.Build adds the agent to a program that does not import it.
package callsite

import (
	_ "embed"
	"path/filepath"
	"strings"
)

//go:embed agent/agent_linux.go
var agentSource []byte

// Beneath returns a function for Locator that accepts the files beneath the
// roots, apart from copies of other modules.
func Beneath(roots ...string) func(file string) bool {
	return func(file string) bool {
		for _, root := range roots {
			if rest, ok := strings.CutPrefix(file, strings.TrimSuffix(filepath.ToSlash(root), "/")+"/"); ok {
				return !strings.HasPrefix(rest, "vendor/") && !strings.Contains(rest, "@v") // a module cache
			}
		}
		return false
	}
}
