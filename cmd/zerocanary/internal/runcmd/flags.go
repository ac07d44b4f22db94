package runcmd

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/zerotelemetry/zerotelemetry/canary"
	"github.com/zerotelemetry/zerotelemetry/internal/base/cli"
	"github.com/zerotelemetry/zerotelemetry/internal/base/display"
	"github.com/zerotelemetry/zerotelemetry/internal/dynamic/ready"
	"github.com/zerotelemetry/zerotelemetry/internal/dynamic/sandbox"
)

// options are those that run and optout share.
type options struct {
	command                        []string // with -build, only the arguments
	artifact, home, replies, build string
	ready, drive                   string
	timeout, linger, grace         time.Duration
	unset                          []string
	forward, expectExit            []int
	tty, quiet                     bool
}

func (o *options) flags(name string) *flag.FlagSet {
	flags := flag.NewFlagSet(name, flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.Func("o", "write the JSON artifact to `file`", word(&o.artifact, "name a file"))
	flags.Func("home", "give the command a throwaway copy of `dir` as its HOME", word(&o.home, "name a directory"))
	flags.Func("replies", "answer requests as the YAML or JSON `file` says", word(&o.replies, "name a file"))
	flags.Func("build", "build the Go `package` and run it with the arguments after --, to give each attempt its line", word(&o.build, "name a main package, such as ./cmd/app"))
	flags.Func("ready", "treat the command as a server: wait until `URL` answers, run -drive, then stop it", word(&o.ready, "give a URL, such as http://localhost:8080/health"))
	flags.Func("drive", "run this shell `command` beside the server, once it is ready", word(&o.drive, "give a shell command, in quotes"))
	flags.DurationVar(&o.timeout, "timeout", 0, "stop a command after this `duration`, as an error (default no limit)")
	flags.DurationVar(&o.linger, "linger", canary.DefaultLinger, "wait this `duration` for processes that outlive the command, then send them SIGTERM")
	flags.DurationVar(&o.grace, "grace", sandbox.DefaultGrace, "watch them, or a server, for this `duration` after SIGTERM, then kill them")
	flags.BoolVar(&o.tty, "tty", false, "run the command on a terminal")
	flags.BoolVar(&o.quiet, "q", false, "print no summary after a pass, unless a process had to be ended")
	flags.Func("unset", "take the variable `NAME` out of the environment; may be repeated", each(func(name string) error {
		if !isVariable(name) {
			return errors.New("give the name of a variable, such as CI")
		}
		o.unset = append(o.unset, name)
		return nil
	}))
	flags.Func("forward", "let the command reach this TCP `port` on the machine's own loopback; may be repeated", each(func(text string) error {
		port, _ := strconv.Atoi(text)
		o.forward = append(o.forward, port)
		return sandbox.CheckForward(port)
	}))
	flags.Func("expect-exit", "accept this exit `code` as well as 0; may be repeated", each(func(text string) error {
		code, err := strconv.ParseUint(text, 10, 8)
		if err != nil {
			return errors.New("give an exit code from 0 to 255")
		}
		o.expectExit = append(o.expectExit, int(code))
		return nil
	}))
	return flags
}

func isVariable(name string) bool {
	return name != "" && name[0] != '-' && !strings.ContainsAny(name, "= \t")
}

// word refuses what a flag swallows when its value was left out.
func word(target *string, cure string) func(string) error {
	return func(value string) error {
		if strings.TrimSpace(value) == "" || value[0] == '-' {
			return errors.New(cure)
		}
		*target = value
		return nil
	}
}

// each lets a flag's values be separated by commas.
func each(take func(string) error) func(string) error {
	return func(values string) error {
		for value := range strings.SplitSeq(values, ",") {
			if err := take(strings.TrimSpace(value)); err != nil {
				return err
			}
		}
		return nil
	}
}

func (o *options) parse(flags *flag.FlagSet, args []string) error {
	if err := flags.Parse(args); err != nil {
		return err
	}
	switch o.command = flags.Args(); {
	case o.build == "" && (len(o.command) == 0 || o.command[0] == ""):
		return errors.New("name a command to run, after --")
	case o.timeout < 0 || o.linger < 0 || o.grace < 0:
		return errors.New("a duration cannot be negative")
	case o.ready == "" && o.drive != "":
		return errors.New("-drive needs -ready URL, to know when the server answers")
	case o.ready == "":
		return nil
	}
	probe, err := ready.Parse(o.ready)
	if err != nil {
		return fmt.Errorf("-ready: %w", err)
	}
	if slices.Contains(o.forward, int(probe.Port)) {
		return fmt.Errorf("-ready and -forward both name port %d; -forward is for a server outside, such as a database", probe.Port)
	}
	return nil
}

// checkOutput keeps a slip of the hand from costing the user a file.
func (o *options) checkOutput(flag, path string, inputs ...string) error {
	target, err := os.Stat(path)
	if err != nil || !target.Mode().IsRegular() {
		return nil
	}
	name := strings.ToLower(target.Name())
	precious := filepath.Ext(name) == ".go" || strings.HasPrefix(name, ".zerotelemetry.") ||
		target.Mode()&0o100 != 0 && filepath.Ext(name) != ".json" && filepath.Ext(name) != ".har"
	for _, input := range slices.Concat(inputs, []string{o.replies}, o.command) {
		if info, err := os.Stat(input); err == nil && os.SameFile(info, target) {
			precious = true
		}
	}
	if precious {
		return fmt.Errorf("%s would overwrite %s; name another file", flag, path)
	}
	return nil
}

// usage answers an error from parsing, and returns the exit code.
func (s streams) usage(flags *flag.FlagSet, help string, err error) int {
	if errors.Is(err, flag.ErrHelp) {
		fmt.Fprint(s.out, help)
		flags.SetOutput(s.out)
		flags.PrintDefaults()
		return cli.ExitClean
	}
	fmt.Fprintf(s.err, "zerocanary %s: %s\nRun \"zerocanary %[1]s -h\" for help.\n", flags.Name(), display.Line(err.Error()))
	return cli.ExitUsage
}
