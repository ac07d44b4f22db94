package gateway

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/zerotelemetry/zerotelemetry/internal/dynamic/subshell"
)

// playFault plays the trials of one fault between its two commands.
func (r *runner) playFault(ctx context.Context, trials []*trial) error {
	fault := trials[0].fault
	trials = slices.DeleteFunc(slices.Clone(trials), func(t *trial) bool { return !r.ready(t) })
	if len(trials) == 0 || ctx.Err() != nil {
		return ctx.Err()
	}
	// A command that fails, or is cut short, may have done half of its work.
	defer func() {
		if afterErr := r.command(context.WithoutCancel(ctx), fault.Name, "after", fault.After); afterErr != nil {
			r.fail(fmt.Errorf("the fault %s may still be in place: %w", fault.Name, afterErr))
		}
		sleep(ctx, fault.Settle)
	}()
	if err := r.command(ctx, fault.Name, "before", fault.Before); err != nil {
		for _, t := range trials {
			t.unverified(&problem{causeNoFault, err.Error()})
		}
		return ctx.Err()
	}
	sleep(ctx, fault.Settle)
	for _, t := range trials {
		if err := r.play(ctx, t); err != nil {
			return err
		}
	}
	return nil
}

// command runs one of a fault's commands. Its error repeats neither the command
// nor its output.
func (r *runner) command(ctx context.Context, fault, key, command string) error {
	if command == "" {
		return nil
	}
	fmt.Fprintf(r.options.Log, "fault %s: running its %s command\n", fault, key)
	ctx, cancel := context.WithTimeout(ctx, r.settings.Timeouts.Command)
	defer cancel()
	switch err := r.shell(ctx, command); {
	case err == nil:
		return nil
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return fmt.Errorf("its %s command took longer than %v; raise timeouts.command, or end a server's command with &", key, r.settings.Timeouts.Command)
	default:
		return fmt.Errorf("its %s command failed: %s", key, r.censor.excerpt(err.Error()))
	}
}

// hostShell runs a command on this machine. The output goes through a file: a
// server that the command leaves running would die of a closed pipe.
func (r *runner) hostShell(ctx context.Context, command string) error {
	output, err := os.CreateTemp("", "zerocanary-fault-")
	if err != nil {
		return err
	}
	defer os.Remove(output.Name())
	defer output.Close()
	cmd := subshell.Command(ctx, command)
	cmd.Stdout, cmd.Stderr = output, output
	err = cmd.Run()
	_, _ = io.Copy(r.options.Log, io.NewSectionReader(output, 0, maxOutput)) // the log is a courtesy
	return err
}
