package canary

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"sync/atomic"
	"time"

	"github.com/zerotelemetry/zerotelemetry/canary/decoy"
	"github.com/zerotelemetry/zerotelemetry/internal/dynamic/sandbox"
)

// A Command is a program to run. Fields that [os/exec.Cmd] has too mean the same.
type Command struct {
	Args       []string // the program, then its arguments
	Dir        string
	Env        []string
	Stdin      io.Reader
	Stdout     io.Writer
	Stderr     io.Writer
	ExtraFiles []*os.File

	// TTY puts the three streams on a new terminal, whose output goes to Stdout.
	TTY bool

	// Signals are passed on to the command while it runs.
	Signals <-chan os.Signal

	// Ready makes the command a server. It is an http, https or tcp URL on
	// loopback. Once that answers, Drive is run beside the server, which is
	// then sent SIGTERM. Each attempt names its phase.
	Ready string
	Drive []string // a program and its arguments; may be empty
}

// A RunFunc runs a command in isolation and waits for it. When ctx ends, the
// command is stopped and the error is ctx's cause. Commands may run at the same
// time; those of one tool share their loopback.
type RunFunc func(ctx context.Context, cmd Command) error

// An Isolator runs commands where nothing reaches the wire. [Namespaces] is the
// real one; a stand-in lets a [Driver] be tested on any system.
type Isolator interface {
	// Isolate calls drive once, and returns what its commands tried and which
	// of the watched values they sent. If it cannot isolate them, it returns
	// the cause and the cure as an error, and does not call drive.
	Isolate(ctx context.Context, watch []decoy.Value, drive func(RunFunc)) (Observation, error)
}

// An Observation is what an [Isolator] saw. It leaves tools and the allowlist
// to its caller.
type Observation struct {
	Isolation string // names the mechanism
	Attempts  []Attempt
	Leaks     []Leak
	Unread    []Unread
	Ended     []Process
	Gaps      []string // what could not be observed; a run with any does not pass
	Notes     []string
}

// DefaultLinger is how long [Namespaces] waits for what a command left running.
const DefaultLinger = 2 * time.Second

// stopGrace lets a command that is cut short send what it sends on its way out.
const stopGrace = 2 * time.Second

// Namespaces isolates with Linux namespaces and observes with seccomp. It needs
// no privileges, and nothing in the caller's main function.
type Namespaces struct {
	// Linger is how long to wait for processes that outlive their command,
	// before sending them SIGTERM. Zero means DefaultLinger; negative, not at all.
	Linger time.Duration

	// Grace is how long to watch them after that, or a server after its own
	// SIGTERM, before killing them. Zero means five seconds.
	Grace time.Duration
}

// Isolate implements [Isolator].
func (n Namespaces) Isolate(ctx context.Context, watch []decoy.Value, drive func(RunFunc)) (_ Observation, err error) {
	s := &session{config: sandbox.ConfigOf(ctx)}
	s.config.Watch, s.config.Hurry, s.config.Grace = watch, ctx.Done(), cmp.Or(n.Grace, sandbox.DefaultGrace)
	if s.box, err = sandbox.Start(s.config); err != nil {
		return Observation{}, err
	}
	var report sandbox.Report
	func() {
		// A driver may panic, or call t.Fatal.
		defer func() { report = s.box.Close(cmp.Or(n.Linger, DefaultLinger)) }()
		drive(s.runCommand)
	}()
	seen := observationOf(report)
	for _, p := range report.Killed {
		// A server's shutdown is part of what its run claims to have watched.
		if text := s.unseenShutdown(Process(p).describe()); s.served.Load() {
			seen.Gaps = append(seen.Gaps, text)
		} else {
			seen.Notes = append(seen.Notes, text)
		}
	}
	return seen, nil
}

// A session is one use of Namespaces.
type session struct {
	config sandbox.Config
	box    sandbox.Sandbox
	served atomic.Bool
}

func (s *session) runCommand(ctx context.Context, c Command) error {
	switch {
	case ctx.Err() != nil:
		return startError{context.Cause(ctx)}
	case c.Ready != "":
		return s.serve(ctx, c)
	case len(c.Drive) > 0:
		return startError{errors.New("a command with a Drive needs a Ready")}
	}
	process, err := s.start(c)
	if err != nil {
		return err
	}
	return wait(ctx, process, c.Signals)
}

func (s *session) start(c Command) (sandbox.Process, error) {
	process, err := s.box.Start(sandbox.Command{
		Args: c.Args, Dir: c.Dir, Env: c.Env, Stdin: c.Stdin, Stdout: c.Stdout, Stderr: c.Stderr, ExtraFiles: c.ExtraFiles, TTY: c.TTY,
	})
	if err != nil {
		return nil, startError{err}
	}
	return process, nil
}

func wait(ctx context.Context, process sandbox.Process, signals <-chan os.Signal) error {
	done := make(chan error, 1)
	go func() { done <- process.Wait() }()
	for {
		select {
		case err := <-done:
			return err
		case signal, open := <-signals:
			if open {
				process.Relay(signal)
			} else {
				signals = nil
			}
		case <-ctx.Done():
			process.Stop(stopGrace)
			return context.Cause(ctx)
		}
	}
}

// A startError is the failure of a command that never ran.
type startError struct{ error }

func (e startError) Unwrap() error { return e.error }

func observationOf(r sandbox.Report) Observation {
	o := Observation{Isolation: "linux-namespaces", Gaps: r.Gaps, Notes: r.Notes}
	for _, a := range r.Attempts {
		o.Attempts = append(o.Attempts, Attempt{
			Network: a.Network, Address: a.Address, Host: a.Host, Port: a.Port, Detail: a.Detail, Process: Process(a.Program), Count: a.Count,
			Phase: a.Phase, File: a.Site.File, Line: a.Site.Line, Package: a.Site.Package,
		})
	}
	for _, l := range r.Leaks {
		o.Leaks = append(o.Leaks, Leak{Decoy: l.Name, Host: l.Host, Place: l.Place, Disguise: l.Disguise})
	}
	for _, u := range r.Unread {
		o.Unread = append(o.Unread, Unread{Host: u.Host, Reason: u.Reason})
	}
	for _, p := range r.Ended {
		o.Ended = append(o.Ended, Process(p))
	}
	return o
}
