package canary

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"reflect"
	"slices"
	"syscall"
	"time"

	"github.com/zerotelemetry/zerotelemetry/internal/dynamic/lockedwriter"
	"github.com/zerotelemetry/zerotelemetry/internal/dynamic/ready"
	"github.com/zerotelemetry/zerotelemetry/internal/dynamic/sandbox"
)

// The phases of a server.
const (
	phaseStartup  = "startup"
	phaseDrive    = "drive"
	phaseShutdown = "shutdown"
)

// readyTimeout holds if the run has no timeout of its own.
const readyTimeout = 30 * time.Second

// serve starts a server, waits until it answers, drives it, and stops it. Only
// the server's own exit is returned as an error with an exit code.
func (s *session) serve(ctx context.Context, c Command) error {
	probe, err := ready.Parse(c.Ready)
	if err == nil && slices.Contains(s.config.Forward, probe.Port) {
		err = fmt.Errorf("port %d is forwarded, so the answer would not be the program's", probe.Port)
	}
	if err != nil {
		return startError{fmt.Errorf("cannot wait for %s: %w", c.Ready, err)}
	}
	c.Stdout, c.Stderr = shared(c.Stdout, c.Stderr)
	s.served.Store(true)
	s.box.SetPhase(phaseStartup)
	server, err := s.start(c)
	if err != nil {
		return err
	}
	running, stopped := context.WithCancel(context.Background())
	go func() {
		defer stopped()
		_ = wait(context.Background(), server, c.Signals)
	}()

	err = s.awaitReady(ctx, probe, server, running)
	if err == nil && len(c.Drive) > 0 {
		s.box.SetPhase(phaseDrive)
		if err = s.runCommand(ctx, Command{Args: c.Drive, Dir: c.Dir, Env: c.Env, Stdout: c.Stdout, Stderr: c.Stderr}); err != nil {
			err = fmt.Errorf("the driver failed: %v", err)
		}
	}
	s.box.SetPhase(phaseShutdown)
	endedEarly := running.Err() != nil
	killed := server.Stop(s.config.Grace)
	exit, failed := errors.AsType[*sandbox.ExitError](server.Wait())
	switch {
	case ctx.Err() != nil && err == nil:
		return context.Cause(ctx)
	case err != nil:
		return err
	case killed:
		return errors.New(s.unseenShutdown("it"))
	case failed && endedEarly:
		return fmt.Errorf("it ended before it was asked to: %w", exit)
	case failed && exit.Signal != syscall.SIGTERM && exit.Code != 128+int(syscall.SIGTERM):
		return fmt.Errorf("its shutdown failed: %w", exit)
	}
	return nil
}

func (s *session) awaitReady(ctx context.Context, probe *ready.Probe, server sandbox.Process, running context.Context) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	if _, limited := ctx.Deadline(); !limited {
		timer := time.AfterFunc(readyTimeout, func() { cancel(fmt.Errorf("%v passed; -timeout sets another limit", readyTimeout)) })
		defer timer.Stop()
	}
	defer context.AfterFunc(running, func() {
		if err := server.Wait(); err != nil {
			cancel(fmt.Errorf("it ended with %v", err))
			return
		}
		// A launcher that succeeds may have left the server running.
		select {
		case <-s.box.Idle():
			cancel(errors.New("it ended"))
		case <-ctx.Done():
		}
	})()
	return probe.Wait(ctx, s.box.DialContext)
}

func (s *session) unseenShutdown(who string) string {
	return fmt.Sprintf("%s was killed %v after SIGTERM, so the rest of its shutdown was not seen; -grace waits longer", who, s.config.Grace)
}

// shared lets the server and its driver write at the same time.
func shared(stdout, stderr io.Writer) (io.Writer, io.Writer) {
	lock := func(w io.Writer) io.Writer {
		if _, isFile := w.(*os.File); isFile || w == nil {
			return w
		}
		return lockedwriter.New(w)
	}
	if stdout != nil && reflect.ValueOf(stdout).Comparable() && stdout == stderr {
		stdout = lock(stdout)
		return stdout, stdout
	}
	return lock(stdout), lock(stderr)
}
