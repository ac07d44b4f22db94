package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/analyzers"
	"github.com/zerotelemetry/zerotelemetry/cmd/zerotelemetry/internal/drivers"
	"github.com/zerotelemetry/zerotelemetry/cmd/zerotelemetry/internal/gatecmd"
	"github.com/zerotelemetry/zerotelemetry/internal/base/cli"
)

const usage = `zerotelemetry reports what Go code can send off the machine.

Usage:
  zerotelemetry check [flags] [packages]      fail on what is not allowed (default ./...)
  zerotelemetry inventory [flags] [packages]  say what is sent, when, and how to stop it
  zerotelemetry diff [flags] OLD NEW          show what a new version sends that the old did not
  zerotelemetry init [flags] [packages]       write a starter .zerotelemetry.yaml
  zerotelemetry explain HOST | FILE:LINE      show a send's routes, triggers and switches
  zerotelemetry explain IMPORT                show the catalogue's entry for an SDK
  zerotelemetry version
  zerotelemetry help [COMMAND | ANALYZER]

In place of packages, check and inventory take PATH@VERSION or -binary FILE.

As a go/analysis driver, on the named packages only:
  zerotelemetry [flags] PACKAGES
  go vet -vettool=$(which zerotelemetry) PACKAGES
`

const closing = `
Accept a finding in .zerotelemetry.yaml, or with //zerotelemetry:allow REASON.
Exit codes: 0 clean, 3 findings, 1 could not verify, 2 bad usage.
`

func printHelp(w io.Writer) {
	fmt.Fprint(w, usage, "\nAnalyzers:\n")
	for _, a := range analyzers.Suite {
		title, _, _ := strings.Cut(a.Doc, "\n")
		fmt.Fprintf(w, "  %-16s %s\n", a.Name, title)
	}
	fmt.Fprint(w, "\nFlags of the driver:\n")
	drivers.NewStandalone().PrintFlags(w)
	fmt.Fprint(w, closing)
}

func help(topics []string, stdout, stderr io.Writer) int {
	if len(topics) == 0 || topics[0] == "help" || topics[0] == "version" {
		printHelp(stdout)
		return cli.ExitClean
	}
	if gatecmd.Has(topics[0]) {
		return gatecmd.Main([]string{topics[0], "-h"}, stdout, stderr)
	}
	for _, a := range analyzers.Suite {
		if a.Name == topics[0] {
			fmt.Fprintf(stdout, "%s: %s\n", a.Name, a.Doc)
			return cli.ExitClean
		}
	}
	fmt.Fprintf(stderr, "zerotelemetry: no command or analyzer is called %q\nRun 'zerotelemetry help' for the list.\n", topics[0])
	return cli.ExitUsage
}
