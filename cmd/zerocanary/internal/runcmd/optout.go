package runcmd

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/canary"
	"github.com/zerotelemetry/zerotelemetry/internal/base/cli"
	"github.com/zerotelemetry/zerotelemetry/internal/base/display"
	"github.com/zerotelemetry/zerotelemetry/internal/dynamic/home"
	"github.com/zerotelemetry/zerotelemetry/internal/dynamic/tail"
)

const optOutHelp = `Optout proves that an opt-out works. It runs a command with the network denied,
with the opt-out and without it (the control), each time with a fresh home, and
prints a row for each host.

Usage:
  zerocanary optout -- ./app sync                     tries DO_NOT_TRACK=1
  zerocanary optout -set APP_TELEMETRY=off -- ./app sync
  zerocanary optout -arg --no-telemetry -host usage.vendor.test -- ./app sync

Exit codes: 0 the control tried a host and the opt-out stopped it, 3 the opt-out
was ignored, 1 nothing is proved, 2 bad usage.
The manual is docs/optout.md.

Flags:
`

const (
	maxRepeat      = 100
	maxShownOutput = 2000 // bytes, of a run that fails
)

type optOutOptions struct {
	options
	settings, args, hosts []string
	repeat                int
	verbose               bool
}

func (o *optOutOptions) flags() *flag.FlagSet {
	flags := o.options.flags("optout")
	flags.Func("set", "opt out with the variable `NAME=VALUE`; may be repeated", func(setting string) error {
		switch name, _, ok := strings.Cut(setting, "="); {
		case !ok || !isVariable(name):
			return errors.New("give a variable and its value, such as DO_NOT_TRACK=1")
		case home.Sets(name):
			return errors.New("each run has a home of its own; -home says what is in it")
		}
		o.settings = append(o.settings, setting)
		return nil
	})
	flags.Func("arg", "opt out with this `argument`, appended to the command; may be repeated", func(arg string) error {
		if arg == "--" {
			return errors.New("give the argument, such as --no-telemetry")
		}
		o.args = append(o.args, arg)
		return nil
	})
	flags.Func("host", "claim only that this `host` is stopped, as written in an allowlist; may be repeated", each(func(host string) error {
		if host == "" || host[0] == '-' || strings.Contains(host, "://") || strings.ContainsAny(host, " \t") {
			return errors.New("give a host with no scheme, such as usage.vendor.test or *.vendor.test")
		}
		o.hosts = append(o.hosts, host)
		return nil
	}))
	flags.IntVar(&o.repeat, "repeat", 2, "make this `number` of runs with the opt-out, and as many without")
	flags.BoolVar(&o.verbose, "v", false, "pass the command's output on to standard error")
	return flags
}

func (o *optOutOptions) parse(flags *flag.FlagSet, args []string) error {
	if err := o.options.parse(flags, args); err != nil {
		return err
	}
	if o.repeat < 1 || o.repeat > maxRepeat {
		return fmt.Errorf("-repeat must be from 1 to %d", maxRepeat)
	}
	if len(o.settings)+len(o.args) == 0 {
		o.settings = []string{"DO_NOT_TRACK=1"}
	}
	// The control lacks those variables anyway.
	o.unset = slices.DeleteFunc(o.unset, func(name string) bool { return slices.Contains(o.variables(), name) })
	return o.checkOutput("-o", o.artifact)
}

func (o *optOutOptions) variables() (names []string) {
	for _, setting := range o.settings {
		name, _, _ := strings.Cut(setting, "=")
		names = append(names, name)
	}
	return names
}

// OptOut runs zerocanary optout with the arguments after that word, and returns
// its exit code.
func OptOut(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	var o optOutOptions
	s, flags := streams{stdout, stderr}, o.flags()
	if err := o.parse(flags, args); err != nil {
		return s.usage(flags, optOutHelp, err)
	}
	record := output{streams: s, path: o.artifact, what: "the artifact"}
	p := newProof(o.settings, o.args, o.hosts)
	if p.judge(errUnfinished); !reserve(record, p) {
		return cli.ExitUnverified
	}
	p.judge(o.runAll(s, stdin, p))
	if record.stream() == stdout {
		stdout = stderr
	}
	if !o.quiet || p.Verdict != canary.Pass || p.endedAny() {
		fmt.Fprintln(stdout, p)
	}
	return exitCode(p.Verdict, save(record, p))
}

// runAll opts out first. Were the control first, a program that sends once and
// notes that outside its home would seem to obey.
func (o *optOutOptions) runAll(s streams, stdin io.Reader, p *proof) (err error) {
	empty, err := home.New("")
	if err != nil {
		return err
	}
	defer empty.Remove()
	l, err := o.launcher(s)
	if err != nil {
		return err
	}
	defer func() {
		if l.close() {
			err = errInterrupted
		}
	}()
	input := newReplay(stdin)
	for i := 0; i < 2*o.repeat && l.relay.end() == nil; i++ {
		last := tail.Buffer{Limit: maxShownOutput}
		cmd, config := canary.Command{Stdin: input.reader(), Stdout: &last, Stderr: &last}, canary.Config{Home: empty.Path}
		if o.verbose {
			cmd.Stdout, cmd.Stderr = s.err, s.err
		}
		optedOut := i%2 == 0
		if optedOut {
			cmd.Args, cmd.Env = o.args, append(os.Environ(), o.settings...)
		} else {
			config.Unset = o.variables()
		}
		artifact := l.run(config, cmd, nil)
		if optedOut && len(artifact.Errors) > 0 && p.firstError(true) == "" && last.Text() != "" {
			fmt.Fprintln(s.err, display.Lines(last.Text()))
		}
		if p.Runs = append(p.Runs, proofRun{optedOut, artifact}); len(artifact.CoveredTools) == 0 {
			return errors.New(artifact.FailReason)
		}
	}
	return input.err()
}
