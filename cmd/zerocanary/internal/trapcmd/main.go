// Package trapcmd holds the subcommands of zerocanary trap.
package trapcmd

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/internal/base/cli"
	"github.com/zerotelemetry/zerotelemetry/internal/base/display"
)

var errFindings = errors.New("the decoy was found")

// A usageError is a mistake on the command line.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// An invocation is a command's streams, flags and operands.
type invocation struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	operands       []string

	config, decoy, conversation string
	decoyGiven, json, line      bool
}

type command struct {
	name, synopsis, summary string
	// maxOperands is negative if there is no limit.
	maxOperands int
	flags       func(*flag.FlagSet, *invocation)
	run         func(*invocation) error
}

var commands = []command{
	{"status", "[-json | -line]", "show the alert, the locks, the settings and the decoy's last 4 characters", 0, statusFlags, status},
	{"incidents", "[-json]", "list the calls that carried the decoy", 0, jsonFlag, incidents},
	{"reset", "[ID]", "end the alert and the lock of conversation ID, or of all", 1, nil, reset},
	{"rotate", "", "issue a new decoy", 0, nil, rotate},
	{"test", "[-decoy VALUE] [TEXT]", "print the decoy's disguise in TEXT or standard input; exit 3 if it is there", 1, decoyFlag, test},
	{"mcp", "[-conversation ID] -- SERVER...", "run an MCP server behind the trap, on standard input and output", -1, conversationFlag, proxy},
	{"hook", "", "answer a coding agent's hook event from standard input", 0, nil, hook},
}

func jsonFlag(flags *flag.FlagSet, in *invocation) {
	flags.BoolVar(&in.json, "json", false, "print JSON")
}

func statusFlags(flags *flag.FlagSet, in *invocation) {
	jsonFlag(flags, in)
	flags.BoolVar(&in.line, "line", false, "print one short line, for a prompt or a status bar")
}

func decoyFlag(flags *flag.FlagSet, in *invocation) {
	flags.Func("decoy", "look for `value` instead of the trap's decoy", func(value string) error {
		in.decoy, in.decoyGiven = value, true
		return nil
	})
}

func conversationFlag(flags *flag.FlagSet, in *invocation) {
	flags.StringVar(&in.conversation, "conversation", "", "use a fixed `id`, so that a lock outlasts a restart")
}

func printHelp(w io.Writer) {
	fmt.Fprint(w, "Trap shows an agent a decoy credential, and blocks any tool call that carries it.\n\nUsage:\n")
	for _, c := range commands {
		fmt.Fprintf(w, "  %s\n      %s\n", c.usage(), c.summary)
	}
	fmt.Fprint(w, "\nSettings are read from $XDG_CONFIG_HOME/zerocanary/trap.yaml, or from -config FILE.\nThe manual is docs/trap.md.\n")
}

func (c command) usage() string {
	return strings.TrimSpace("zerocanary trap " + c.name + " " + c.synopsis)
}

// Main runs zerocanary trap with the arguments after the word trap, and returns
// its exit code.
func Main(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	if len(args) == 0 {
		printHelp(stderr)
		return cli.ExitUsage
	}
	if slices.Contains([]string{"help", "-h", "-help", "--help"}, args[0]) {
		printHelp(stdout)
		return cli.ExitClean
	}
	name, err := "zerocanary trap", usagef("unknown command %q", args[0])
	if i := slices.IndexFunc(commands, func(c command) bool { return c.name == args[0] }); i >= 0 {
		name += " " + args[0]
		err = commands[i].invoke(&invocation{stdin: stdin, stdout: stdout, stderr: stderr}, args[1:])
	}
	switch {
	case err == nil:
		return cli.ExitClean
	case errors.Is(err, errFindings):
		return cli.ExitFindings
	}
	fmt.Fprintf(stderr, "%s: %s\n", name, display.Lines(err.Error()))
	if errors.As(err, new(usageError)) {
		fmt.Fprintf(stderr, "Run \"%s -h\" for help.\n", name)
		return cli.ExitUsage
	}
	return cli.ExitUnverified
}

func (c command) invoke(in *invocation, args []string) error {
	flags := flag.NewFlagSet(c.name, flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.StringVar(&in.config, "config", "", "read the settings from `file`")
	if c.flags != nil {
		c.flags(flags, in)
	}
	switch err := flags.Parse(args); {
	case errors.Is(err, flag.ErrHelp):
		fmt.Fprintf(in.stdout, "Usage: %s\n\n%s%s.\n\nFlags:\n", c.usage(), strings.ToUpper(c.summary[:1]), c.summary[1:])
		flags.SetOutput(in.stdout)
		flags.PrintDefaults()
		return nil
	case err != nil:
		return usageError{err}
	}
	if in.operands = flags.Args(); c.maxOperands >= 0 && len(in.operands) > c.maxOperands {
		return usagef("too many arguments; the usage is %s", c.usage())
	}
	return c.run(in)
}
