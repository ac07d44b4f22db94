// Package runcmd is zerocanary run and zerocanary optout.
package runcmd

import (
	"context"
	"errors"
	"flag"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/canary"
	"github.com/zerotelemetry/zerotelemetry/internal/base/cli"
	"github.com/zerotelemetry/zerotelemetry/internal/dynamic/hostallow"
	"github.com/zerotelemetry/zerotelemetry/internal/dynamic/sandbox"
)

const runHelp = `Run runs a command with the network denied, and fails if it, or any process that
it starts, tries to reach another host.

Usage:
  zerocanary run [flags] -- COMMAND...
  zerocanary run -capture -- ./app sync               show what it sends
  zerocanary run -build ./cmd/app -- sync             and from which line
  zerocanary run -ready http://localhost:8080 -drive ./smoke.sh -- ./app serve
  go test -exec 'zerocanary run --' ./...

Exit codes: 0 pass, 3 fail, 1 error or no isolation, 2 bad usage.
The manual is docs/canary.md and docs/capture.md.

Flags:
`

type runOptions struct {
	options
	config, tools, har string
	secrets            []string
	decoys, capture    bool
}

func (o *runOptions) flags() *flag.FlagSet {
	flags := o.options.flags("run")
	flags.Func("config", "read the allowlist from `file` instead of .zerotelemetry.yaml", word(&o.config, "name a file"))
	flags.Func("tools", "run the command once for each line of `file`, with that line's arguments", word(&o.tools, "name a file"))
	flags.BoolVar(&o.decoys, "decoys", false, "plant decoy credentials, and fail if one is sent to any host")
	flags.BoolVar(&o.capture, "capture", false, "answer in place of every host, and print each request and what it gives away")
	flags.Func("har", "capture, and write the requests to `file` as HAR 1.2", word(&o.har, "name a file"))
	// It is checked later: package flag would print a value given by mistake.
	flags.Func("secret", "fail if the value of your variable `NAME` is sent, and never print it; may be repeated", each(func(name string) error {
		o.secrets = append(o.secrets, strings.TrimPrefix(name, "$"))
		return nil
	}))
	return flags
}

func (o *runOptions) parse(flags *flag.FlagSet, args []string) error {
	if err := o.options.parse(flags, args); err != nil {
		return err
	}
	o.capture = o.capture || o.har != ""
	switch {
	case slices.ContainsFunc(o.secrets, func(name string) bool { return !isVariable(name) }):
		return errors.New("-secret takes the name of a variable, such as API_TOKEN, and not its value")
	case o.har != "" && o.artifact != "" && samePath(o.har, o.artifact):
		return errors.New("-o and -har name the same file; name two")
	}
	if err := o.checkOutput("-o", o.artifact, o.config, o.tools); err != nil {
		return err
	}
	return o.checkOutput("-har", o.har, o.config, o.tools)
}

func samePath(a, b string) bool {
	a, _ = filepath.Abs(a)
	b, _ = filepath.Abs(b)
	first, _ := os.Stat(a)
	second, _ := os.Stat(b)
	return a == b || first != nil && first.Mode().IsRegular() && os.SameFile(first, second)
}

// Main runs zerocanary run with the arguments after the word run, and returns
// its exit code.
func Main(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	var o runOptions
	s, flags := streams{stdout, stderr}, o.flags()
	if err := o.parse(flags, args); err != nil {
		return s.usage(flags, runHelp, err)
	}
	record := output{streams: s, path: o.artifact, what: "the artifact", private: o.capture}
	har := output{streams: s, path: o.har, what: "the HAR file", private: true}
	if !reserve(record, notRun(errUnfinished)) || !reserve(har, harOf(nil)) {
		return cli.ExitUnverified
	}
	artifact := o.run(s, canary.Command{Stdin: stdin, Stdout: stdout, Stderr: stderr, ExtraFiles: sandbox.InheritedFiles()})
	if !o.quiet || artifact.Verdict != canary.Pass {
		s.say(artifact.String())
	} else if len(artifact.Ended) > 0 {
		brief := *artifact
		brief.Requests = nil
		s.say(brief.String())
	}
	savedRecord, savedHAR := save(record, artifact), save(har, harOf(artifact.Requests))
	return exitCode(artifact.Verdict, savedRecord && savedHAR)
}

func exitCode(verdict canary.Verdict, saved bool) int {
	switch {
	case verdict == canary.Fail:
		return cli.ExitFindings
	case verdict == canary.Pass && saved:
		return cli.ExitClean
	}
	return cli.ExitUnverified
}

var errUnfinished = errors.New("the run did not finish")

// notRun returns the artifact of a run that could not begin.
func notRun(cause error) *canary.Artifact {
	artifact := canary.RunSurface(context.Background(), canary.Config{}, nil, nil)
	artifact.FailReason, artifact.Errors = cause.Error(), []string{cause.Error()}
	return artifact
}

func (o *runOptions) run(s streams, cmd canary.Command) *canary.Artifact {
	config := canary.Config{Decoys: o.decoys, Secrets: o.secrets, Capture: o.capture}
	var tools []tool
	var err error
	if config.Allow, err = hostallow.Load(o.config, "."); err == nil && o.tools != "" {
		tools, err = readTools(o.tools)
	}
	if err != nil {
		return notRun(err)
	}
	l, err := o.launcher(s)
	if err != nil {
		return notRun(err)
	}
	artifact := l.run(config, cmd, tools)
	if l.close() && !slices.ContainsFunc(artifact.Errors, func(e string) bool { return strings.Contains(e, errInterrupted.Error()) }) {
		if artifact.Errors = append(artifact.Errors, errInterrupted.Error()); artifact.Verdict == canary.Pass {
			artifact.Verdict, artifact.FailReason = canary.Error, errInterrupted.Error()
		}
	}
	return artifact
}
