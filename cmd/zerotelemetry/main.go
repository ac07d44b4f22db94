// Zerotelemetry reports what Go code can send off the machine.
//
// Its check command is the gate for CI. Given only packages, it runs the
// analyzers as a multichecker does. It is also a tool for go vet:
//
//	zerotelemetry check
//	zerotelemetry ./...
//	go vet -vettool=$(which zerotelemetry) ./...
//
// Run "zerotelemetry help" for its commands and flags.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"runtime"
	"slices"

	"github.com/zerotelemetry/zerotelemetry/cmd/zerotelemetry/internal/drivers"
	"github.com/zerotelemetry/zerotelemetry/cmd/zerotelemetry/internal/gatecmd"
	"github.com/zerotelemetry/zerotelemetry/internal/base/cli"
	"github.com/zerotelemetry/zerotelemetry/internal/static/loader"
)

func main() {
	loader.OwnHeap()
	os.Exit(run(os.Args[1:], os.Stdout, os.Stderr))
}

func run(args []string, stdout, stderr io.Writer) int {
	if len(args) == 0 {
		printHelp(stderr)
		return cli.ExitUsage
	}
	switch {
	case args[0] == "help":
		return help(args[1:], stdout, stderr)
	case args[0] == "version", args[0] == "-version", args[0] == "--version", args[0] == "-V":
		fmt.Fprintf(stdout, "zerotelemetry %s %s %s/%s\n", cli.Version(), runtime.Version(), runtime.GOOS, runtime.GOARCH)
		return cli.ExitClean
	case gatecmd.Has(args[0]):
		return gatecmd.Main(args, stdout, stderr)
	case drivers.IsVet(args):
		return drivers.Vet(args, stdout, stderr)
	}

	standalone := drivers.NewStandalone()
	err := standalone.Parse(args)
	if i := slices.IndexFunc(standalone.Operands(), gatecmd.Has); i >= 0 && !errors.Is(err, flag.ErrHelp) {
		err = fmt.Errorf("put the command first: zerotelemetry %s [flags]", standalone.Operands()[i])
	}
	switch {
	case errors.Is(err, flag.ErrHelp):
		printHelp(stdout)
		return cli.ExitClean
	case err != nil:
		fmt.Fprintf(stderr, "zerotelemetry: %v\nRun 'zerotelemetry help' for usage.\n", err)
		return cli.ExitUsage
	}
	return standalone.Run(stdout, stderr)
}
