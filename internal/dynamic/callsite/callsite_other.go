//go:build !linux

package callsite

import "github.com/zerotelemetry/zerotelemetry/internal/dynamic/sandbox"

// Env returns env: there is no sandbox to run in.
func Env(env []string) []string { return env }

// Locator returns nil: there is no sandbox to call it.
func Locator(func(file string) bool) func(sandbox.Sandbox, sandbox.Caller) sandbox.Site { return nil }
