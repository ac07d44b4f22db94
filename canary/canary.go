package canary

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/zerotelemetry/zerotelemetry/allowlist"
	"github.com/zerotelemetry/zerotelemetry/denylist"
	"github.com/zerotelemetry/zerotelemetry/internal/base/display"
	"github.com/zerotelemetry/zerotelemetry/internal/dynamic/hostallow"
)

// A Config says how to run. The zero Config allows no host.
type Config struct {
	// Isolator is Namespaces{} if nil.
	Isolator Isolator

	// Attempts to a host that an entry of Allow names are no violation. They
	// still reach nothing.
	Allow *allowlist.Config

	// Timeout limits each tool. Zero means no limit.
	Timeout time.Duration

	// Unset names variables to take out of each command's environment.
	Unset []string

	// Decoys plants decoy credentials in the environment and in a temporary
	// home. Other hosts then seem to answer, and sending them one fails the run.
	Decoys bool

	// Secrets names variables of the caller's whose values are treated as
	// decoys are. They are kept out of the artifact.
	Secrets []string

	// Home is a directory of which the commands get a throwaway copy as HOME.
	Home string

	// Capture makes other hosts seem to answer, and fills Artifact.Requests.
	Capture bool

	// Replies names a file that scripts those answers; docs/capture.md has its form.
	Replies string

	// Forward lists TCP ports of the machine's loopback that commands may reach.
	Forward []int
}

// A Driver exercises one tool, by calling run for each command that it takes.
// A tool for which it runs none was not driven. If a command is meant to fail,
// the driver does not return that error.
type Driver func(ctx context.Context, tool string, run RunFunc) error

// Run runs one command, as a tool named after its program.
func Run(ctx context.Context, config Config, cmd Command) *Artifact {
	var surface []string
	if len(cmd.Args) > 0 {
		surface = []string{filepath.Base(cmd.Args[0])}
	}
	return RunSurface(ctx, config, surface, func(ctx context.Context, _ string, run RunFunc) error { return run(ctx, cmd) })
}

// RunSurface drives each tool of a surface in turn, in an isolation of its own.
// Derive the surface from the program's own registry of commands: a new command
// then fails the run until the driver knows it.
func RunSurface(ctx context.Context, config Config, surface []string, drive Driver) *Artifact {
	start := time.Now()
	r := &run{Config: config, Artifact: newArtifact(), drive: drive}
	if r.Isolator == nil {
		r.Isolator = Namespaces{}
	}
	if err := r.driveAll(ctx, surface); err != nil {
		r.Errors = append(r.Errors, err.Error())
	}
	for _, tool := range surface {
		if !slices.Contains(r.CoveredTools, tool) && !slices.Contains(r.UncoveredTools, tool) {
			r.UncoveredTools = append(r.UncoveredTools, tool)
		}
	}
	if len(r.CoveredTools) > 0 {
		r.noteProps()
	}
	r.Verdict, r.FailReason = r.judge()
	r.hideSecrets()
	r.DurationMS = time.Since(start).Milliseconds()
	return r.Artifact
}

type run struct {
	Config
	*Artifact
	props
	drive       Driver
	skipped     []string // tools that the driver passed over
	noIsolation error
}

func (r *run) driveAll(ctx context.Context, surface []string) (err error) {
	if len(surface) == 0 {
		return errors.New("there is nothing to run: name a command or a tool")
	}
	defer func() {
		if r.home != nil {
			r.home.Remove()
		}
	}()
	if ctx, err = r.prepare(ctx); err != nil {
		return err
	}
	for i, tool := range surface {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if slices.Contains(surface[:i], tool) {
			continue
		}
		seen, err := r.Isolator.Isolate(ctx, r.watch, func(run RunFunc) { r.driveOne(ctx, tool, run) })
		if err != nil {
			r.noIsolation = err
			return err
		}
		r.record(tool, seen)
		if ctx.Err() != nil && len(seen.Ended) > 0 {
			return fmt.Errorf("%s: %w while its processes lingered", tool, context.Cause(ctx))
		}
	}
	return nil
}

func (r *run) driveOne(ctx context.Context, tool string, run RunFunc) {
	if r.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, r.Timeout, fmt.Errorf("ran past the timeout of %v", r.Timeout))
		defer cancel()
	}
	var commands atomic.Int64
	err := r.drive(ctx, tool, func(own context.Context, cmd Command) error {
		// The timeout holds whichever context the driver passes.
		own, cancel := context.WithCancelCause(own)
		defer cancel(nil)
		defer context.AfterFunc(ctx, func() { cancel(context.Cause(ctx)) })()
		cmd.Env = r.environment(cmd)
		if r.recorder != nil {
			r.recorder.Command(cmd.Dir, cmd.Args, cmd.Env)
		}
		commands.Add(1) // first, for a server that the driver leaves running
		err := run(own, cmd)
		if errors.As(err, new(startError)) {
			commands.Add(-1)
		}
		return err
	})
	if ctx.Err() != nil && (err == nil || !strings.Contains(err.Error(), context.Cause(ctx).Error())) {
		err = context.Cause(ctx)
	}
	switch {
	case commands.Load() > 0:
		r.CoveredTools = append(r.CoveredTools, tool)
	case err == nil:
		r.skipped = append(r.skipped, tool)
	}
	if err != nil {
		r.Errors = append(r.Errors, tool+": "+err.Error())
	}
}

func (r *run) note(notes ...string) {
	for _, note := range notes {
		if note != "" && !slices.Contains(r.Notes, note) {
			r.Notes = append(r.Notes, note)
		}
	}
}

func (r *run) record(tool string, seen Observation) {
	r.Isolation = seen.Isolation
	for _, a := range seen.Attempts {
		entry, allowed := hostallow.Match(r.Allow, a.Network, a.Host, a.Port)
		sdk, _ := denylist.LookupHost(a.Host)
		a.Tool, a.Allowed, a.Reason, a.Vendor = tool, allowed, entry.Reason, sdk.Vendor
		r.DialAttempts = append(r.DialAttempts, a)
		if !allowed {
			r.Violations = append(r.Violations, a)
		}
	}
	for _, l := range seen.Leaks {
		l.Tool = tool
		r.Leaks = append(r.Leaks, l)
	}
	for _, u := range seen.Unread {
		u.Tool = tool
		r.Unread = append(r.Unread, u)
	}
	for _, gap := range seen.Gaps {
		r.Errors = append(r.Errors, tool+": "+gap)
	}
	if r.recorder != nil {
		for _, request := range r.recorder.Take() {
			r.Requests = append(r.Requests, requestOf(tool, request))
		}
	}
	r.note(seen.Notes...)
	r.Ended = append(r.Ended, seen.Ended...)
}

// judge lets a finding outrank whatever else went wrong.
func (r *run) judge() (Verdict, string) {
	var findings []string
	if n := len(r.Leaks); n > 0 {
		findings = append(findings, fmt.Sprintf("%s (%s to %s%s)", display.Count(n, "leak"), r.Leaks[0].Decoy, r.Leaks[0].Host, ellipsis(n)))
	}
	if n := len(r.Violations); n > 0 {
		findings = append(findings, fmt.Sprintf("%s (%s%s)", display.Count(n, "violation"), r.Violations[0].Address, ellipsis(n)))
	}
	if n := len(r.skipped); n > 0 {
		findings = append(findings, fmt.Sprintf("%s not driven (%s)", display.Count(n, "tool"), strings.Join(r.skipped, ", ")))
	}
	switch {
	case len(findings) > 0:
		return Fail, strings.Join(findings, "; ")
	case r.noIsolation != nil:
		return NoIsolation, r.noIsolation.Error()
	case len(r.Errors) > 0:
		return Error, r.Errors[0]
	case len(r.UncoveredTools) > 0:
		return Error, "the isolator did not call the driver for " + r.UncoveredTools[0]
	case len(r.Unread) > 0 && r.Capture && len(r.watch) == 0:
		return Error, "what was sent to " + r.Unread[0].Host + " could not be read"
	case len(r.Unread) > 0:
		return Error, "what was sent to " + r.Unread[0].Host + " could not be scanned for decoys"
	}
	return Pass, ""
}

func ellipsis(n int) string {
	if n > 1 {
		return ", …"
	}
	return ""
}
