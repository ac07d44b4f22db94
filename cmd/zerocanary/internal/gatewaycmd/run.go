package gatewaycmd

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"strconv"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/canary/gateway"
	"github.com/zerotelemetry/zerotelemetry/internal/base/cli"
	"github.com/zerotelemetry/zerotelemetry/internal/base/display"
)

type run struct {
	options              gateway.Options
	config, capture, out string
}

func (r *run) declare(flags *flag.FlagSet) string {
	flags.StringVar(&r.options.Target, "target", "", "the gateway's base `URL` (default: target.base_url of the config)")
	flags.StringVar(&r.config, "config", "", "read the config from `file`")
	declareAddress(flags, &r.capture, "capture", captureUsage+";\nwith a command, where it is to listen (default "+gateway.DefaultAddress+")")
	flags.Func("seed", "make the canaries from `number` (default: the config's, or random)", func(text string) error {
		seed, err := strconv.ParseUint(text, 10, 64)
		if err != nil {
			return errors.New("give a whole number that is not negative")
		}
		r.options.Seed = &seed
		return nil
	})
	flags.Func("only", "run only the cases whose `id` is or begins with this, such as fragmentation\nor '*/openai-chat'; may be repeated", func(id string) error {
		r.options.Only = append(r.options.Only, id)
		return nil
	})
	flags.Func("watch", "after the run, scan what was written to this file or folder; may be repeated.\nA `path` adds to the working directory, which is scanned when there is a command", func(path string) error {
		if path == "" {
			return errors.New("give a file or a folder")
		}
		r.options.Watch = append(r.options.Watch, path)
		return nil
	})
	flags.StringVar(&r.out, "out", "", "write the reports into `dir` (default: report.dir of the config, or out)")
	return `Usage: zerocanary gateway run [flags] [-- GATEWAY-COMMAND...]

Send conversations with canary values through the gateway, and check that none
reaches the capture and that each comes back restored.

With a command, the capture and the gateway are started inside a namespace that
nothing leaves (Linux only). A canary that is sent to any other host, or written
to the gateway's output or working directory, is then found too.
`
}

func (r *run) run(ctx context.Context, in invocation) error {
	if err := r.prepare(ctx, in); err != nil {
		return err
	}
	report, err := gateway.Run(ctx, r.options)
	if err != nil {
		return usageError{err}
	}
	paths, err := report.WriteFiles(r.out)
	fmt.Fprintln(in.stdout, report)
	if len(paths) > 0 {
		fmt.Fprintln(in.stdout, "reports:", display.Line(strings.Join(paths, ", ")))
	}
	switch {
	case report.Verdict == gateway.Fail:
		if err != nil {
			fmt.Fprintln(in.stderr, "zerocanary gateway run:", display.Lines(err.Error()))
		}
		return exitCode(cli.ExitFindings)
	case err == nil && report.Verdict != gateway.Pass:
		return exitCode(cli.ExitUnverified)
	}
	return err
}

func (r *run) prepare(ctx context.Context, in invocation) (err error) {
	switch {
	case in.program != nil && len(in.program) == 0:
		return usageError{errors.New("give the gateway's command after --")}
	case r.options.Target == "" && r.config == "":
		return usageError{errors.New("give the gateway's address with --target, or a --config that has target.base_url")}
	}
	r.options.Log = in.stderr
	if r.config != "" {
		if r.options.Config, err = gateway.LoadConfig(r.config); err != nil {
			return err
		}
	}
	if in.program != nil {
		r.options.Command, r.options.Listen = in.program, r.capture
		return nil
	}
	capture, err := findCapture(ctx, r.capture)
	if errors.Is(err, errNoCapture) {
		return fmt.Errorf("%w; start one with \"zerocanary gateway serve --detach\"", err)
	}
	r.options.Capture = capture.Capture
	return err
}
