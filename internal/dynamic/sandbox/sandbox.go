// Package sandbox runs commands where nothing reaches the wire, and records
// what they try to reach. It is the engine behind package canary.
//
// The caller stays outside. To talk to a command, or to serve it, it opens
// sockets on the sandbox's loopback with Listen and DialContext; that traffic
// is local, so it is neither recorded nor scanned. To find values in whatever
// goes to any other host, it sets Config.Watch:
//
//	box, err := sandbox.Start(sandbox.Config{Watch: values}) // an *IsolationError if it cannot
//	upstream, err := box.Listen("tcp", "127.0.0.1:8765")
//	go http.Serve(upstream, handler)
//	proc, err := box.Start(sandbox.Command{Args: args, Stdout: out, Stderr: out})
//	client := &http.Client{Transport: &http.Transport{DialContext: box.DialContext}}
//	…
//	proc.Stop(time.Second)
//	report := box.Close(linger) // Attempts, Leaks, and Unread and Gaps, which are never "clean"
//
// Nothing is needed in main or TestMain: importing the package is enough for
// the program to serve as the sandbox's first process. Tests should run in an
// outer namespace of their own, which package nstest provides.
package sandbox

import (
	"context"
	"io"
	"net"
	"os"
	"time"

	"github.com/zerotelemetry/zerotelemetry/canary/decoy"
)

// A Config says what a sandbox looks for, beyond attempts.
type Config struct {
	// Watch lists values to look for. If there are any, connections to other
	// hosts are not refused: a sink inside the sandbox answers HTTP and TLS,
	// and scans all that it receives. Commands are told to trust its CA.
	Watch []decoy.Value

	// Closing Hurry cuts short the wait in Sandbox.Close.
	Hurry <-chan struct{}

	// Locate finds the source line of an attempt, while its call is held.
	Locate func(Sandbox, Caller) Site
}

// A Sandbox is a set of namespaces and their observer. Its methods are safe for
// concurrent use.
type Sandbox interface {
	// Start starts a command inside.
	Start(Command) (Process, error)

	// Listen and DialContext are those of package net, on the sandbox's
	// loopback. They take TCP and Unix addresses, and no name but localhost.
	Listen(network, address string) (net.Listener, error)
	DialContext(ctx context.Context, network, address string) (net.Conn, error)

	// Close waits up to linger for the processes inside to end, ends those
	// that are left, and reports what it saw. It must be called, once.
	Close(linger time.Duration) Report
}

// A Command is a program to run. Its fields mean what those of exec.Cmd do.
type Command struct {
	Args []string
	Dir  string

	// Env loses its proxy settings, so that attempts name the real host.
	Env []string

	// A writer that is not an *os.File gets what is written until the command
	// exits. What its children write later is dropped.
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	ExtraFiles     []*os.File

	// TTY puts the three streams on a new terminal, whose output goes to Stdout.
	TTY bool
}

// A Process is a command that was started.
type Process interface {
	// Wait waits for the command to end. Unless it exited with 0, the error
	// is an *ExitError. It may be called more than once.
	Wait() error

	// Stop sends SIGTERM, then SIGKILL after grace, and waits.
	Stop(grace time.Duration)

	// Relay passes on a signal that the caller received, unless it went to
	// the whole process group and so has reached the command already.
	Relay(os.Signal)
}

// An ExitError is the end of a command that did not succeed.
type ExitError struct {
	Code int // -1 after a signal
	text string
}

func (e *ExitError) Error() string { return e.text }

// ExitCode is that of exec.ExitError.
func (e *ExitError) ExitCode() int { return e.Code }

// An IsolationError says why there can be no sandbox on this machine.
type IsolationError struct{ Cause, Cure string }

func (e *IsolationError) Error() string { return e.Cause + ". " + e.Cure }

// A Caller is a thread that is held in a system call.
type Caller struct {
	Thread int      // as seen from outside the sandbox
	Number int      // of the system call
	Socket int      // its first argument; -1 if it is socket(2) itself
	Family []Member // its process, then that one's ancestors
	Read   Memory   // of its process
}

// A Member is the ids of a process, inside the sandbox and outside.
type Member struct{ Inside, Outside int }

// Memory fills b from an address of another process.
type Memory func(address uint64, b []byte) error

// A Site is a place in the source.
type Site struct {
	File string
	Line int
	Test string // the test that was running there
}
