package runcmd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/zerotelemetry/zerotelemetry/canary"
	"github.com/zerotelemetry/zerotelemetry/internal/dynamic/callsite"
	"github.com/zerotelemetry/zerotelemetry/internal/dynamic/sandbox"
)

// A launcher runs the command as the options say, any number of times.
type launcher struct {
	*options
	ctx   context.Context
	relay *relay
	built *program // nil without -build
}

func (o *options) launcher(s streams) (l *launcher, err error) {
	l = &launcher{options: o}
	l.ctx, l.relay = relaySignals(o.ready != "")
	if o.build != "" {
		if l.built, err = build(l.ctx, o.build, s); err != nil {
			if l.close() {
				err = errInterrupted
			}
			return nil, err
		}
	}
	return l, nil
}

// close reports whether a signal asked for an end.
func (l *launcher) close() (interrupted bool) {
	if l.built != nil {
		os.RemoveAll(l.built.scratch)
	}
	return l.relay.stop()
}

// run adds the options to config and cmd. The arguments of cmd, and then those
// of each tool, are appended to the command.
func (l *launcher) run(config canary.Config, cmd canary.Command, tools []tool) *canary.Artifact {
	// To Namespaces, zero means the default.
	config.Isolator = canary.Namespaces{Linger: cmp.Or(l.linger, -1), Grace: cmp.Or(l.grace, 1)}
	config.Home, config.Unset = cmp.Or(l.home, config.Home), slices.Concat(l.unset, config.Unset)
	config.Timeout, config.Replies, config.Forward = l.timeout, l.replies, l.forward
	cmd.TTY, cmd.Signals, cmd.Ready = l.tty, l.relay.toCommand, l.ready
	if l.drive != "" {
		cmd.Drive = []string{"/bin/sh", "-c", l.drive}
	}
	box, command := sandbox.Config{ForwardHint: "add -forward %d"}, slices.Concat(l.command, cmd.Args)
	if l.built != nil {
		if cmd.Env == nil {
			cmd.Env = os.Environ()
		}
		box.Locate, command, cmd.Env = l.built.locator(), slices.Insert(command, 0, l.built.exe), callsite.Env(cmd.Env)
	}
	if tools == nil {
		tools = []tool{{name: filepath.Base(command[0])}}
	}
	var surface, accepted []string
	arguments := map[string][]string{}
	for _, t := range tools {
		surface, arguments[t.name] = append(surface, t.name), t.args
	}
	artifact := canary.RunSurface(sandbox.WithConfig(l.ctx, box), config, surface, func(ctx context.Context, name string, run canary.RunFunc) error {
		if err := l.relay.begin(); err != nil {
			return err
		}
		cmd.Args = slices.Concat(command, arguments[name])
		err := run(ctx, cmd)
		if exit, ok := errors.AsType[*sandbox.ExitError](err); ok && slices.Contains(l.expectExit, exit.Code) {
			note := fmt.Sprintf("exit status %d was accepted; what the command does after that failure was not seen", exit.Code)
			if err = nil; !slices.Contains(accepted, note) {
				accepted = append(accepted, note)
			}
		}
		return cmp.Or(l.relay.end(), err)
	})
	artifact.Notes = append(artifact.Notes, accepted...)
	return artifact
}
