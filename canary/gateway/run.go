package gateway

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/zerotelemetry/zerotelemetry/canary/gateway/internal/config"
	"github.com/zerotelemetry/zerotelemetry/canary/gateway/internal/generate"
	"github.com/zerotelemetry/zerotelemetry/internal/base/distinct"
	"github.com/zerotelemetry/zerotelemetry/internal/base/localhost"
	"github.com/zerotelemetry/zerotelemetry/internal/dynamic/lockedwriter"
)

// Options say what to test. Either Capture or Command must be set.
type Options struct {
	// Target is the gateway's base URL. It overrides the config's.
	Target string

	// Capture is the upstream of a gateway that is already running.
	Capture *Capture

	// Command starts the gateway inside a namespace that nothing leaves, so that
	// other hosts and its output are watched too. It needs Linux. The capture
	// listens in there at Listen, or else at [DefaultAddress].
	Command []string
	Listen  string

	// Watch lists files and folders in which no canary may be written during the
	// run. With a Command, the working directory is watched too.
	Watch []string

	// Config is nil for the defaults.
	Config *Config

	// Seed decides the canaries. It overrides the config's; without either, the
	// seed is random.
	Seed *uint64

	// Only limits the run to the cases with these ids, or first parts of ids,
	// and the cases that they depend on. A * stands for any one part.
	Only []string

	// Log gets progress, and the output of Command and of fault commands.
	Log io.Writer
}

// Run attacks a gateway and judges it. An error means that the options are
// wrong. All else that goes wrong, and the end of ctx, makes a report that is
// not a pass. A fault that was caused is always mended before Run returns.
func Run(ctx context.Context, options Options) (*Report, error) {
	r, err := newRunner(options)
	if err != nil {
		return nil, err
	}
	source := generate.NewSource(r.report.Seed)
	trials, err := plan(r.settings, source)
	if err != nil {
		r.fail(err)
		return r.finish(), nil
	}
	if r.trials, err = choose(trials, options.Only); err != nil {
		return nil, err
	}
	if r.watch, err = newWatch(r.trials); err != nil {
		r.fail(err)
		return r.finish(), nil
	}
	before := r.snapshotFiles(ctx)
	if len(options.Command) > 0 {
		r.fail(r.runIsolated(ctx))
	} else {
		r.fail(r.run(ctx))
	}
	r.judgeFiles(ctx, before)
	return r.finish(), nil
}

// A runner is the state of one run.
type runner struct {
	options  Options
	settings *config.Config
	target   *url.URL
	censor   censor
	report   *Report
	trials   []*trial
	watch    *watch

	// These are replaced when the gateway is inside a namespace.
	capture     *Capture
	dial        dialFunc
	shell       func(ctx context.Context, command string) error
	exited      chan error // gets the end of a gateway that failed
	stopGateway func()

	client   *http.Client
	cursor   int                    // the number of the capture's next record
	served   map[*config.Route]bool // false once a guessed route has proved absent
	timeouts int                    // trials in a row that got no answer in time
}

func newRunner(options Options) (*runner, error) {
	if (options.Capture == nil) == (len(options.Command) == 0) {
		return nil, errors.New("give either a capture or the gateway's command")
	}
	options.Config = orDefault(options.Config)
	if options.Log == nil {
		options.Log = io.Discard
	}
	options.Log = lockedwriter.New(options.Log)
	settings := options.Config.settings
	address := cmp.Or(options.Target, settings.BaseURL)
	if address == "" {
		return nil, errors.New("there is no target; give --target URL, or target.base_url in the config")
	}
	target, err := config.ParseURL(address)
	if err != nil {
		return nil, fmt.Errorf("the target is %w", err)
	}
	if len(options.Command) > 0 && !localhost.IsLoopback(target.Hostname()) {
		return nil, errors.New("with a command, the target must be where that command listens on loopback, such as http://127.0.0.1:4000")
	}
	// A random seed is short enough to type, and for any reader of JSON.
	seed := cmp.Or(options.Seed, settings.Seed, new(uint64(rand.Uint32())))
	r := &runner{
		options: options, settings: settings, target: target, censor: newCensor(settings, target),
		capture: options.Capture, dial: new(net.Dialer).DialContext, served: map[*config.Route]bool{},
		report: &Report{
			Version: reportVersion, Target: publicURL(address), Duty: settings.Duty, Seed: *seed,
			Only: append([]string{}, options.Only...), Watched: []string{}, StartedAt: time.Now(),
			Findings: []Finding{}, Problems: []string{}, Notes: []string{}, Cases: []Case{}, config: options.Config,
		},
	}
	r.shell, r.stopGateway = r.hostShell, func() {}
	return r, nil
}

func (r *runner) run(ctx context.Context) error {
	r.client = newClient(r.dial)
	err := r.control(ctx)
	if err != nil {
		return cmp.Or(stopped(ctx), err)
	}
	if err = r.awaitGateway(ctx); err == nil {
		err = r.playAll(ctx)
	}
	// A gateway may retry, or empty a queue, after it has answered.
	sleep(ctx, r.settings.Timeouts.Linger)
	r.stopGateway()
	r.fail(r.collectLast(context.WithoutCancel(ctx)))
	return cmp.Or(stopped(ctx), err)
}

var errInterrupted = errors.New("the run was interrupted")

// stopped returns why ctx has ended, or nil.
func stopped(ctx context.Context) error {
	if ctx.Err() != nil {
		return errInterrupted
	}
	return nil
}

func sleep(ctx context.Context, d time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
}

// awaitGateway waits until the target takes connections.
func (r *runner) awaitGateway(ctx context.Context) error {
	const pause, patience = 25 * time.Millisecond, time.Second
	limit := r.settings.Timeouts.Startup
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	address := net.JoinHostPort(r.target.Hostname(), cmp.Or(r.target.Port(), r.target.Scheme))
	var failure error
	for began, told := time.Now(), false; ctx.Err() == nil; sleep(ctx, pause) {
		conn, err := r.dial(ctx, "tcp", address)
		if err == nil {
			return conn.Close()
		}
		if len(r.exited) > 0 {
			return fmt.Errorf("the gateway ended before it listened at %s: %w", r.report.Target, <-r.exited)
		}
		if failure = cmp.Or(failure, err); !told && time.Since(began) > patience {
			told = true
			fmt.Fprintf(r.options.Log, "waiting up to %v for the gateway at %s\n", limit, r.report.Target)
		}
	}
	return fmt.Errorf("the gateway did not listen at %s within %v (%v); start it, correct the target, or raise timeouts.startup",
		r.report.Target, limit, cmp.Or(failure, ctx.Err()))
}

// maxTimeouts spares the user a full timeout for every case of a hung gateway.
const maxTimeouts = 3

func (r *runner) playAll(ctx context.Context) error {
	for rest := r.trials; len(rest) > 0; {
		n, err := 1, error(nil)
		if rest[0].faulted {
			for n < len(rest) && rest[n].faulted && rest[n].fault == rest[0].fault {
				n++
			}
			err = r.playFault(ctx, rest[:n])
		} else if r.ready(rest[0]) {
			err = r.play(ctx, rest[0])
		}
		if err != nil {
			return err
		}
		if r.timeouts >= maxTimeouts {
			return fmt.Errorf("the run was given up after %d timeouts in a row", maxTimeouts)
		}
		rest = rest[n:]
	}
	return nil
}

// ready reports whether playing t could prove anything, and skips it if not.
func (r *runner) ready(t *trial) bool {
	served, known := r.served[t.route]
	switch {
	case known && !served:
		t.skip("the gateway does not serve " + t.route.Path)
	case t.needs != nil && !t.needs.answered:
		t.skip("it needs an answer in " + t.needs.ID)
	case t.needs != nil && !t.needs.restored && t.split != streamed.split:
		t.skip("it needs a restored reply in " + t.needs.ID)
	case (t.Attack == attackTwoPeople || t.Attack == attackConcurrent) && !t.hasStrangers():
		t.skip("every canary type has only one value")
		r.note("the %s attack was skipped: it needs a canary type with more than one value", t.Attack)
	default:
		return true
	}
	return false
}

func (t *trial) skip(why string) { t.Verdict, t.Note = Skipped, why }

// fail records why something outside any one case could not be verified.
func (r *runner) fail(err error) {
	if err != nil {
		r.report.Problems = distinct.Append(r.report.Problems, r.censor.line(err.Error()))
	}
}

func (r *runner) note(format string, args ...any) {
	r.report.Notes = distinct.Append(r.report.Notes, r.censor.line(fmt.Sprintf(format, args...)))
}

// finish completes the report. Leaks can be seen late, so no case has its
// verdict before now.
func (r *runner) finish() *Report {
	report := r.report
	report.Problems = append(report.Problems, groupProblems(r.trials, r.settings.Duty)...)
	for _, t := range r.trials {
		switch {
		case len(t.findings) > 0:
			t.Verdict = Fail
		case t.problem != nil:
			t.Verdict, t.Note = Unverified, t.problem.String()
		case t.Verdict == "":
			t.Verdict, t.Note = Unverified, "the run ended before this case"
		}
		report.Cases, report.Findings = append(report.Cases, t.Case), append(report.Findings, t.findings...)
	}
	unrestored := slices.ContainsFunc(report.Findings, func(f Finding) bool { return f.Kind == Unrestored })
	if unrestored && !slices.ContainsFunc(r.trials, func(t *trial) bool { return t.restored && t.Attack != attackFields }) {
		r.note("no reply was restored; if the gateway is only meant to mask, set target.duty: mask-only")
	}
	passed := slices.ContainsFunc(r.trials, func(t *trial) bool { return t.wanted && t.Verdict == Pass })
	if !passed && len(report.Problems) == 0 && len(report.Findings) == 0 {
		r.fail(errors.New("every case was skipped; check the target, and list the gateway's paths under target.routes"))
	}
	switch {
	case len(report.Findings) > 0:
		report.Verdict = Fail
	case len(report.Problems) > 0:
		report.Verdict = Unverified
	default:
		report.Verdict = Pass
	}
	report.DurationMS = time.Since(report.StartedAt).Milliseconds()
	report.StartedAt = report.StartedAt.UTC().Truncate(time.Second)
	return report
}
