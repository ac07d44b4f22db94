// Package runcmd is zerocanary run.
package runcmd

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/canary"
	"github.com/zerotelemetry/zerotelemetry/internal/base/cli"
	"github.com/zerotelemetry/zerotelemetry/internal/base/display"
	"github.com/zerotelemetry/zerotelemetry/internal/base/files"
	"github.com/zerotelemetry/zerotelemetry/internal/dynamic/hostallow"
	"github.com/zerotelemetry/zerotelemetry/internal/dynamic/sandbox"
)

// Main runs zerocanary run with the arguments after the word run, and returns
// its exit code.
func Main(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	var o options
	switch err := o.parse(args); {
	case errors.Is(err, flag.ErrHelp):
		fmt.Fprint(stdout, help)
		flags := o.flags()
		flags.SetOutput(stdout)
		flags.PrintDefaults()
		return cli.ExitClean
	case err != nil:
		fmt.Fprintf(stderr, "zerocanary run: %s\nRun \"zerocanary run -h\" for help.\n", display.Line(err.Error()))
		return cli.ExitUsage
	}
	say := func(text string) {
		for line := range strings.SplitSeq(text, "\n") {
			fmt.Fprintln(stderr, "zerocanary:", line)
		}
	}

	// An earlier run's pass must not outlive a run that is killed.
	stream := map[string]io.Writer{"/dev/stdout": stdout, "/dev/stderr": stderr}[o.artifact]
	if info, err := os.Stat(o.artifact); stream == nil && (err != nil || info.Mode().IsRegular() || info.IsDir()) {
		if err := o.save(notRun(errors.New("the run did not finish")), nil); err != nil {
			say(display.Line(err.Error()))
			return cli.ExitUnverified
		}
	}
	artifact := o.run(canary.Command{Stdin: stdin, Stdout: stdout, Stderr: stderr, ExtraFiles: sandbox.InheritedFiles(), TTY: o.tty})
	if !o.quiet || artifact.Verdict != canary.Pass {
		say(artifact.String())
	}
	err := o.save(artifact, stream)
	if err != nil {
		say(display.Line(err.Error()))
	}
	switch {
	case artifact.Verdict == canary.Fail:
		return cli.ExitFindings
	case artifact.Verdict == canary.Pass && err == nil:
		return cli.ExitClean
	}
	return cli.ExitUnverified
}

// notRun returns the artifact of a run that could not begin.
func notRun(cause error) *canary.Artifact {
	artifact := canary.RunSurface(context.Background(), canary.Config{}, nil, nil)
	artifact.FailReason, artifact.Errors = cause.Error(), []string{cause.Error()}
	return artifact
}

func (o *options) run(cmd canary.Command) *canary.Artifact {
	allow, err := hostallow.Load(o.config, ".")
	if err != nil {
		return notRun(err)
	}
	tools := []tool{{name: filepath.Base(o.command[0])}}
	if o.tools != "" {
		if tools, err = readTools(o.tools); err != nil {
			return notRun(err)
		}
	}
	var surface []string
	arguments := map[string][]string{}
	for _, t := range tools {
		surface, arguments[t.name] = append(surface, t.name), t.args
	}
	isolator := canary.Namespaces{Linger: o.linger}
	if o.linger == 0 {
		isolator.Linger = -1
	}
	config := canary.Config{Isolator: isolator, Allow: allow, Timeout: o.timeout, Unset: o.unset, Decoys: o.decoys}

	ctx, relay := relaySignals()
	defer relay.stop()
	return canary.RunSurface(ctx, config, surface, func(ctx context.Context, name string, run canary.RunFunc) error {
		if err := relay.begin(); err != nil {
			return err
		}
		defer relay.end()
		cmd.Args, cmd.Signals = slices.Concat(o.command, arguments[name]), relay.toCommand
		return run(ctx, cmd)
	})
}

// save writes the artifact to its file, or to stream if that stands for it.
func (o *options) save(artifact *canary.Artifact, stream io.Writer) error {
	if o.artifact == "" {
		return nil
	}
	document, err := json.MarshalIndent(artifact, "", "  ")
	document = []byte(display.JSON(string(document)) + "\n")
	if err == nil && stream != nil {
		_, err = stream.Write(document)
	} else if err == nil {
		err = files.Write(o.artifact, document)
	}
	if err != nil {
		return fmt.Errorf("cannot write the artifact: %w", err)
	}
	return nil
}
