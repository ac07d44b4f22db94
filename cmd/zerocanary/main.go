// Zerocanary watches what a running program tries to send off the machine.
//
//	zerocanary run -o canary.json -- ./app build
//	go test -exec 'zerocanary run --' ./...
//
// Run "zerocanary help" for its commands.
package main

import (
	"fmt"
	"io"
	"os"
	"runtime"

	"github.com/zerotelemetry/zerotelemetry/cmd/zerocanary/internal/gatewaycmd"
	"github.com/zerotelemetry/zerotelemetry/cmd/zerocanary/internal/runcmd"
	"github.com/zerotelemetry/zerotelemetry/cmd/zerocanary/internal/trapcmd"
	"github.com/zerotelemetry/zerotelemetry/internal/base/cli"
)

const usage = `zerocanary watches what a running program tries to send off the machine.

Usage:
  zerocanary run [flags] -- COMMAND...     run a command with the network denied; fail on any attempt
  zerocanary optout [flags] -- COMMAND...  prove that an opt-out stops what the command sends
  zerocanary trap COMMAND                  block an agent's tool calls that carry a decoy credential
  zerocanary gateway COMMAND               test that a PII gateway lets no personal data through
  zerocanary version
  zerocanary help [COMMAND]

Exit codes: 0 clean, 3 findings, 1 could not verify, 2 bad usage.
`

var commands = map[string]func(args []string, stdin io.Reader, stdout, stderr io.Writer) int{
	"run":     runcmd.Main,
	"optout":  runcmd.OptOut,
	"trap":    trapcmd.Main,
	"gateway": gatewaycmd.Main,
}

func main() {
	os.Exit(run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

func run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	if len(args) == 0 {
		fmt.Fprint(stderr, usage)
		return cli.ExitUsage
	}
	name, args := args[0], args[1:]
	switch name {
	case "version", "-version", "--version", "-V":
		fmt.Fprintf(stdout, "zerocanary %s %s %s/%s\n", cli.Version(), runtime.Version(), runtime.GOOS, runtime.GOARCH)
		return cli.ExitClean
	case "help", "-h", "-help", "--help":
		if len(args) == 0 || args[0] == "help" || args[0] == "version" {
			fmt.Fprint(stdout, usage)
			return cli.ExitClean
		}
		name, args = args[0], append(args[1:], "-h")
		if name == "run" || name == "optout" {
			args = []string{"-h"} // any other word would be a command to run
		}
	}
	if command := commands[name]; command != nil {
		return command(args, stdin, stdout, stderr)
	}
	fmt.Fprintf(stderr, "zerocanary: unknown command %q\nRun 'zerocanary help' for the list.\n", name)
	return cli.ExitUsage
}
