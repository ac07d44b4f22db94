package runcmd

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/zerotelemetry/zerotelemetry/canary"
)

const help = `Run runs a command with the network denied, and fails if it, or any process that
it starts, tries to reach another host.

Usage:
  zerocanary run [flags] -- COMMAND...
  go test -exec 'zerocanary run --' ./...

Exit codes: 0 pass, 3 fail, 1 error or no isolation, 2 bad usage.
The manual is docs/canary.md.

Flags:
`

type options struct {
	command                 []string
	artifact, config, tools string
	timeout, linger         time.Duration
	unset                   []string
	tty, decoys, quiet      bool
}

func (o *options) flags() *flag.FlagSet {
	flags := flag.NewFlagSet("run", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.Func("o", "write the JSON artifact to `file`", fileName(&o.artifact))
	flags.Func("config", "read the allowlist from `file` instead of .zerotelemetry.yaml", fileName(&o.config))
	flags.Func("tools", "run the command once for each line of `file`, with that line's arguments", fileName(&o.tools))
	flags.DurationVar(&o.timeout, "timeout", 0, "stop a command after this `duration`, as an error (default no limit)")
	flags.DurationVar(&o.linger, "linger", canary.DefaultLinger, "wait this `duration` for processes that outlive the command, then end them")
	flags.BoolVar(&o.tty, "tty", false, "run the command on a terminal")
	flags.BoolVar(&o.decoys, "decoys", false, "plant decoy credentials, and fail if one is sent to any host")
	flags.BoolVar(&o.quiet, "q", false, "print no summary after a pass")
	flags.Func("unset", "take the variable `NAME` out of the environment; may be repeated", func(names string) error {
		for name := range strings.SplitSeq(names, ",") {
			if name = strings.TrimSpace(name); name == "" || name[0] == '-' || strings.Contains(name, "=") {
				return errors.New("give the name of a variable, such as CI")
			}
			o.unset = append(o.unset, name)
		}
		return nil
	})
	return flags
}

// fileName refuses what a flag swallows when its value was left out.
func fileName(target *string) func(string) error {
	return func(name string) error {
		if name == "" || name[0] == '-' {
			return errors.New("name a file")
		}
		*target = name
		return nil
	}
}

func (o *options) parse(args []string) error {
	flags := o.flags()
	if err := flags.Parse(args); err != nil {
		return err
	}
	switch o.command = flags.Args(); {
	case len(o.command) == 0 || o.command[0] == "":
		return errors.New("name a command to run, after --")
	case o.timeout < 0 || o.linger < 0:
		return errors.New("a duration cannot be negative")
	}
	return o.checkArtifact()
}

// checkArtifact keeps a slip of the hand from costing the user a file.
func (o *options) checkArtifact() error {
	target, err := os.Stat(o.artifact)
	if err != nil || !target.Mode().IsRegular() {
		return nil
	}
	name := strings.ToLower(target.Name())
	precious := strings.HasSuffix(name, ".go") || strings.HasPrefix(name, ".zerotelemetry.") ||
		target.Mode()&0o100 != 0 && !strings.HasSuffix(name, ".json")
	for _, input := range append([]string{o.config, o.tools}, o.command...) {
		if info, err := os.Stat(input); err == nil && os.SameFile(info, target) {
			precious = true
		}
	}
	if precious {
		return fmt.Errorf("-o would overwrite %s; name another file", o.artifact)
	}
	return nil
}
