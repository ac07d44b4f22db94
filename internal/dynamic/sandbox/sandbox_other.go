//go:build !linux

package sandbox

import (
	"net"
	"os"
	"runtime"
)

// Start fails: only Linux has the namespaces.
func Start(Config) (Sandbox, error) {
	return nil, &IsolationError{
		Cause: "isolation needs Linux namespaces, and this is " + runtime.GOOS,
		Cure:  "Run it on Linux: in CI, in a virtual machine, or in a container started with --security-opt seccomp=unconfined --security-opt apparmor=unconfined",
	}
}

// Nested reports whether the calling process runs inside a sandbox.
func Nested() bool { return false }

// HardwareAddress returns the MAC address that commands see.
func HardwareAddress() net.HardwareAddr { return nil }

// Relayed returns the signals to pass to Process.Relay.
func Relayed() []os.Signal { return []os.Signal{os.Interrupt} }

// InheritedFiles returns the ExtraFiles that pass on the caller's own.
func InheritedFiles() []*os.File { return nil }
