// Package cli holds what every command says of itself.
package cli

import "runtime/debug"

// The exit codes.
const (
	ExitClean      = 0
	ExitUnverified = 1
	ExitUsage      = 2
	ExitFindings   = 3
)

// Version returns the version that the go command stamped into the program.
func Version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
