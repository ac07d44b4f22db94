// Package gatewaycmd is the gateway subcommand of zerocanary.
package gatewaycmd

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/zerotelemetry/zerotelemetry/internal/base/cli"
	"github.com/zerotelemetry/zerotelemetry/internal/base/display"
)

const help = `Test a PII gateway from outside: no canary value may reach its upstream, and
each one that a reply echoes must come back restored.

Usage:

  zerocanary gateway serve [--detach]    start the capture, a fake upstream
  zerocanary gateway run --target URL    attack the gateway that points at it
  zerocanary gateway stop                stop the capture

  zerocanary gateway run --target URL -- GATEWAY-COMMAND...
                                         all three, with the gateway isolated

Exit codes: 0 clean, 3 findings, 1 could not verify, 2 bad usage.
Run "zerocanary gateway COMMAND -h" for a command's flags.
`

// An exitCode ends a command that has already said why.
type exitCode int

func (c exitCode) Error() string { return fmt.Sprint("exit status ", int(c)) }

// A usageError is a mistake on the command line.
type usageError struct{ error }

// An invocation is what a command gets besides its flags.
type invocation struct {
	stdout, stderr io.Writer
	program        []string // the words after --; nil without it
}

type command interface {
	// declare declares the flags, and returns the text that precedes them in -h.
	declare(*flag.FlagSet) string
	run(context.Context, invocation) error
}

// Main runs "zerocanary gateway" with the arguments that follow those words,
// and returns the exit code. No command reads its input.
func Main(args []string, _ io.Reader, stdout, stderr io.Writer) int {
	if len(args) == 0 {
		fmt.Fprint(stderr, help)
		return cli.ExitUsage
	}
	if slices.Contains([]string{"help", "-h", "-help", "--help"}, args[0]) {
		if len(args) == 1 {
			fmt.Fprint(stdout, help)
			return cli.ExitClean
		}
		args = []string{args[1], "-h"}
	}
	cmd := map[string]command{"serve": &serve{}, "run": &run{}, "stop": &stop{}}[args[0]]
	if cmd == nil {
		fmt.Fprintf(stderr, "zerocanary gateway: unknown command %q; the commands are serve, run and stop\n", args[0])
		return cli.ExitUsage
	}

	err := execute(cmd, args[1:], invocation{stdout: stdout, stderr: stderr})
	if code, ok := errors.AsType[exitCode](err); ok || err == nil {
		return int(code)
	}
	fmt.Fprintf(stderr, "zerocanary gateway %s: %s\n", args[0], display.Lines(err.Error()))
	if _, ok := errors.AsType[usageError](err); ok {
		fmt.Fprintf(stderr, "Run \"zerocanary gateway %s -h\" for help.\n", args[0])
		return cli.ExitUsage
	}
	return cli.ExitUnverified
}

func execute(cmd command, args []string, in invocation) error {
	if i := slices.Index(args, "--"); i >= 0 {
		if _, ok := cmd.(*run); !ok {
			return usageError{errors.New("only run takes a command after --")}
		}
		args, in.program = args[:i], args[i+1:]
	}
	flags := flag.NewFlagSet("", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	about := cmd.declare(flags)
	switch err := flags.Parse(args); {
	case errors.Is(err, flag.ErrHelp):
		var list strings.Builder
		flags.SetOutput(&list)
		flags.PrintDefaults()
		fmt.Fprint(in.stdout, about, "\nFlags:", strings.ReplaceAll("\n"+list.String(), "\n  -", "\n  --"))
		return nil
	case err != nil:
		return usageError{err}
	case flags.NArg() > 0:
		return usageError{fmt.Errorf("unexpected argument %q; a value needs its flag, and a gateway's command goes after --", flags.Arg(0))}
	}
	// Signals stay caught to the end, so that a second one cannot cut short the
	// mending of a fault.
	ctx, release := signal.NotifyContext(context.Background(), endingSignals()...)
	defer release()
	return cmd.run(ctx, in)
}

func endingSignals() []os.Signal {
	// Catching an ignored signal would undo nohup.
	return append(slices.DeleteFunc([]os.Signal{os.Interrupt, syscall.SIGHUP}, signal.Ignored), syscall.SIGTERM)
}
