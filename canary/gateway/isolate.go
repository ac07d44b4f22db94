package gateway

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/zerotelemetry/zerotelemetry/internal/dynamic/sandbox"
)

// stopGrace is how long a gateway has to flush its logs and its telemetry.
const stopGrace = 3 * time.Second

// runIsolated is run, with the gateway and the faults' commands in a sandbox.
func (r *runner) runIsolated(ctx context.Context) error {
	out, err := tapOutput(r.options.Log)
	if err != nil {
		return err
	}
	box, err := sandbox.Start(sandbox.Config{Watch: r.watch.values, Hurry: ctx.Done()})
	if err != nil {
		out.close()
		return fmt.Errorf("cannot isolate the gateway: %w", err)
	}
	r.report.Isolated = true
	err = r.runInside(ctx, box, out.pipe)
	seen := box.Close(r.settings.Timeouts.Linger)
	out.close()
	r.judgeEgress(seen)
	r.judgeOutput(out)
	return err
}

func (r *runner) runInside(ctx context.Context, box sandbox.Sandbox, output *os.File) error {
	l, err := box.Listen("tcp", onLoopback(cmp.Or(r.options.Listen, DefaultAddress)))
	if err != nil {
		return fmt.Errorf("cannot start the capture: %w", err)
	}
	r.capture, r.dial = serveCapture(l, "", box.DialContext), box.DialContext
	defer r.capture.Close()
	start := func(args ...string) (sandbox.Process, error) {
		return box.Start(sandbox.Command{Args: args, Stdout: output, Stderr: output})
	}
	r.shell = func(ctx context.Context, command string) error {
		// The sandbox shares the terminal, whose Ctrl-C must not stop a mending.
		shell, err := start("/bin/sh", "-c", "trap '' INT; "+command)
		if err != nil {
			return err
		}
		defer context.AfterFunc(ctx, func() { shell.Stop(0) })()
		return shell.Wait()
	}

	gateway, err := start(r.options.Command...)
	if err != nil {
		return fmt.Errorf("cannot start the gateway: %w", err)
	}
	r.exited = make(chan error, 1)
	go func() {
		// A launcher that succeeds may have left the gateway running.
		if err := gateway.Wait(); err != nil {
			r.exited <- err
		}
	}()
	r.stopGateway = func() {
		if len(r.exited) > 0 {
			r.note("the gateway's command ended during the run: %v", <-r.exited)
		}
		gateway.Stop(stopGrace)
	}
	return r.run(ctx)
}

// judgeEgress reports what went to hosts other than the upstream.
func (r *runner) judgeEgress(seen sandbox.Report) {
	for _, l := range seen.Leaks {
		s, host := sighting{r.watch.named(l.Name), l.Disguise}, r.censor.excerpt(l.Host)
		switch {
		case s.trial == nil:
		case s.weak() && len(seen.Leaks) == 1 && s.disguise != plainly:
			// What was sent is not kept, so the digits cannot be seen in their place.
			r.fail(fmt.Errorf("the digits of %s were sent to %s, perhaps by chance; run again with another seed", s.canary, host))
		default:
			r.found(s.trial, s.finding(SideChannel, host+", "+r.censor.excerpt(l.Place), "was sent to "+host))
		}
	}
	for _, u := range seen.Unread {
		r.fail(fmt.Errorf("what the gateway sent to %s could not be read: %s", u.Host, u.Reason))
	}
	for _, gap := range seen.Gaps {
		r.fail(fmt.Errorf("the gateway was not fully observed: %s", gap))
	}
	for _, note := range seen.Notes {
		r.note("%s", note)
	}
	var others []string
	for _, a := range seen.Attempts {
		others = append(others, a.Address)
	}
	if slices.Sort(others); len(others) > 0 {
		r.note("the gateway also tried to reach %s", r.censor.excerpt(strings.Join(slices.Compact(others), ", ")))
	}
}

func (r *runner) judgeOutput(out *outputTap) {
	if out.dropped {
		r.fail(fmt.Errorf("the gateway wrote more than %d MiB of output, and the rest was not read; lower its log level", maxOutput>>20))
	}
	for _, s := range r.scan(out.data, nil) {
		where := "the gateway's output"
		if before, _, ok := bytes.Cut(out.data, []byte(s.value)); ok {
			where += fmt.Sprint(", line ", 1+bytes.Count(before, []byte("\n")))
		}
		r.found(s.trial, s.finding(Logged, where, "was written to the gateway's output"))
	}
}

const maxOutput = 32 << 20

// An outputTap keeps what is written to its pipe, and passes it on to a log.
// The pipe outlives the gateway's first process, whose children may write too.
type outputTap struct {
	pipe    *os.File
	log     io.Writer
	done    chan struct{}
	data    []byte
	dropped bool
}

func tapOutput(log io.Writer) (*outputTap, error) {
	reader, writer, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	t := &outputTap{pipe: writer, log: log, done: make(chan struct{})}
	go func() {
		defer close(t.done)
		defer reader.Close()
		_, _ = io.Copy(t, reader) // neither end fails
	}()
	return t, nil
}

func (t *outputTap) Write(p []byte) (int, error) {
	kept := p[:min(len(p), maxOutput-len(t.data))]
	t.data, t.dropped = append(t.data, kept...), t.dropped || len(kept) < len(p)
	_, _ = t.log.Write(p) // a broken log must not blind the test
	return len(p), nil
}

// close waits for the rest of the output of processes that have ended.
func (t *outputTap) close() {
	t.pipe.Close()
	<-t.done
}
