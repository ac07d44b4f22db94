package trapcmd

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"sync"
	"syscall"
	"time"

	"github.com/zerotelemetry/zerotelemetry/canary/trap"
	"github.com/zerotelemetry/zerotelemetry/canary/trap/mcptrap"
	"github.com/zerotelemetry/zerotelemetry/internal/dynamic/lockedwriter"
)

// serverGrace is how long the server may take to exit after a signal, and how
// long its output is still relayed after it has exited.
const serverGrace = 3 * time.Second

func proxy(in *invocation) error {
	if len(in.operands) == 0 {
		return usagef("name the server: zerocanary trap mcp -- SERVER [ARG...]")
	}
	stderr := lockedwriter.New(in.stderr)
	var (
		s        setup
		commands sync.WaitGroup
	)
	defer commands.Wait()
	s, err := in.open(trap.Config{Server: filepath.Base(in.operands[0]), OnIncident: func(i trap.Incident) {
		fmt.Fprintln(stderr, alertText(i))
		commands.Go(func() { s.onIncident.run(i, stderr) })
	}})
	if err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()

	cmd := exec.CommandContext(ctx, in.operands[0], in.operands[1:]...)
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	cmd.WaitDelay = serverGrace
	cmd.Stderr = stderr
	input, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	// Unlike StdoutPipe, this ends even if a child of the server keeps its output.
	output, outputEnd := io.Pipe()
	cmd.Stdout = outputEnd
	if err := cmd.Start(); err != nil {
		return fmt.Errorf("starting the server: %w", err)
	}
	exited := make(chan error, 1)
	go func() {
		exited <- cmd.Wait()
		outputEnd.Close()
	}()

	err = mcptrap.Proxy(s.Guard, in.conversation,
		mcptrap.Peer{From: in.stdin, To: nopCloser{in.stdout}}, mcptrap.Peer{From: output, To: input})
	signalled := ctx.Err() != nil
	output.Close()
	stop()
	if exit := <-exited; err == nil && exit != nil && !signalled && !errors.Is(exit, exec.ErrWaitDelay) {
		return fmt.Errorf("the server failed: %w", exit)
	}
	return err
}

type nopCloser struct{ io.Writer }

func (nopCloser) Close() error { return nil }
