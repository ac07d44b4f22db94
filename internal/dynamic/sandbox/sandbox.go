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
	"errors"
	"io"
	"net"
	"net/url"
	"os"
	"syscall"
	"time"

	"github.com/zerotelemetry/zerotelemetry/canary/decoy"
	"github.com/zerotelemetry/zerotelemetry/internal/dynamic/sandbox/sink"
)

// A Config says what a sandbox looks for, beyond attempts.
type Config struct {
	// Watch lists values to look for. If there are any, connections to other
	// hosts are not refused: a sink inside the sandbox answers HTTP and TLS,
	// and scans all that it receives. Commands are told to trust its CA.
	Watch []decoy.Value

	// Script chooses the sink's answers, and Capture is given all that it
	// receives, with the phase. Either turns it on, and is called concurrently.
	Script  func(method string, u *url.URL) (sink.Reply, bool)
	Capture func(phase string, r sink.Request)

	// Forward lists TCP ports of the sandbox's loopback that lead to the same
	// port of the machine's. ForwardHint tells the user how to add the port %d.
	Forward     []uint16
	ForwardHint string

	// Outside is for a caller that is not on the machine's own network.
	Outside Outside

	// Grace is how long Sandbox.Close watches the processes that it has sent
	// SIGTERM. Zero means DefaultGrace.
	Grace time.Duration

	// Closing Hurry cuts short the linger in Sandbox.Close.
	Hurry <-chan struct{}

	// Locate finds the source line of an attempt, while its call is held.
	Locate func(Sandbox, Caller) Site
}

// DefaultGrace lets a program send what it sends on its way out.
const DefaultGrace = 5 * time.Second

// Outside is a process on the machine's own network.
type Outside struct {
	PID    int
	Socket func(family int) (fd int, err error) // opens a non-blocking TCP socket there
}

// CheckForward says why a port cannot be forwarded, or returns nil.
func CheckForward(port int) error {
	switch {
	case port < 1 || port > 65535:
		return errors.New("give a TCP port from 1 to 65535, such as 5432")
	case port == dnsPort:
		return errors.New("port 53 cannot be forwarded: lookups would leave unseen")
	}
	return nil
}

const dnsPort = 53

// A Sandbox is a set of namespaces and their observer. Its methods are safe for
// concurrent use.
type Sandbox interface {
	// Start starts a command inside.
	Start(Command) (Process, error)

	// Listen and DialContext are those of package net, on the sandbox's
	// loopback. They take TCP and Unix addresses, and no name but localhost.
	Listen(network, address string) (net.Listener, error)
	DialContext(ctx context.Context, network, address string) (net.Conn, error)

	// SetPhase names the attempts that follow.
	SetPhase(phase string)

	// Attempts returns those made so far.
	Attempts() []Attempt

	// Idle returns a channel that is closed once no process is left.
	Idle() <-chan struct{}

	// Close waits up to linger for the processes inside to end, sends SIGTERM
	// to those that are left, watches them for the grace, kills them, and
	// reports what it saw. It must be called, once.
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

	// Stop sends SIGTERM, then SIGKILL after grace, and waits. It reports
	// whether SIGKILL was needed.
	Stop(grace time.Duration) (killed bool)

	// Relay passes on a signal that the caller received, unless it went to
	// the whole process group and so has reached the command already.
	Relay(os.Signal)
}

// An ExitError is the end of a command that did not succeed.
type ExitError struct {
	Code   int            // -1 after a signal
	Signal syscall.Signal // 0 without one
	text   string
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

	// Package is set if the place is in the initialisation of a dependency.
	Package string
}
