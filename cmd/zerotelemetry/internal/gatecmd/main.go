// Package gatecmd holds the check, inventory, diff, init and explain subcommands
// of zerotelemetry.
package gatecmd

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/internal/base/cli"
	"github.com/zerotelemetry/zerotelemetry/internal/base/display"
)

var errFindings = errors.New("findings were reported")

// A usageError is a mistake on the command line.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// A command declares its flags, and returns the function that runs it.
type command struct {
	help    string
	declare func(*flag.FlagSet, streams) func(operands []string) error
}

type streams struct{ stdout, stderr io.Writer }

var commands = map[string]command{
	"check":     {checkHelp, declareCheck},
	"inventory": {inventoryHelp, declareInventory},
	"diff":      {diffHelp, declareDiff},
	"init":      {initHelp, declareInit},
	"explain":   {explainHelp, declareExplain},
}

// Has reports whether name is one of the subcommands.
func Has(name string) bool { return commands[name].declare != nil }

// Main runs the subcommand args[0], which [Has] must know, and returns its exit
// code.
func Main(args []string, stdout, stderr io.Writer) int {
	name, cmd := args[0], commands[args[0]]
	flags := flag.NewFlagSet(name, flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	run := cmd.declare(flags, streams{stdout, stderr})
	operands, err := parse(flags, args[1:])
	if errors.Is(err, flag.ErrHelp) {
		fmt.Fprint(stdout, cmd.help, "\nFlags:\n")
		flags.SetOutput(stdout)
		flags.PrintDefaults()
		return cli.ExitClean
	}
	if err != nil {
		err = usageError{err}
	} else {
		err = run(operands)
	}

	switch {
	case err == nil:
		return cli.ExitClean
	case errors.Is(err, errFindings):
		return cli.ExitFindings
	}
	fmt.Fprintf(stderr, "zerotelemetry %s: %s\n", name, display.Lines(strings.TrimSpace(err.Error())))
	if errors.As(err, new(usageError)) {
		fmt.Fprintf(stderr, "Run \"zerotelemetry %s -h\" for help.\n", name)
		return cli.ExitUsage
	}
	return cli.ExitUnverified
}

// parse takes flags before, between and after the operands, none of which can
// start with a dash.
func parse(flags *flag.FlagSet, args []string) (operands []string, err error) {
	for {
		if err := flags.Parse(args); err != nil {
			return nil, err
		}
		if flags.NArg() == 0 {
			return operands, nil
		}
		if operand := flags.Arg(0); operand == "" || operand[0] == '-' {
			return nil, fmt.Errorf("%q is not a package", operand)
		}
		operands, args = append(operands, flags.Arg(0)), flags.Args()[1:]
	}
}
