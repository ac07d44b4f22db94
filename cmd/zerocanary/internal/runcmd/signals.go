package runcmd

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"slices"
	"sync"
	"syscall"

	"github.com/zerotelemetry/zerotelemetry/internal/dynamic/sandbox"
)

var (
	errInterrupted = errors.New("interrupted, so the rest of the run was not seen")
	endingSignals  = []os.Signal{syscall.SIGHUP, syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM}
)

// A relay leaves each signal to the command that is running, which may well
// answer it by exiting with 0. One that asks for an end also keeps the run from
// passing and any further tool from starting, and between commands it ends the run.
type relay struct {
	received, toCommand chan os.Signal
	cancel              context.CancelCauseFunc
	drained             chan struct{}
	server              bool // the canary itself stops the command, and its driver

	mu                   sync.Mutex
	running, interrupted bool
}

func relaySignals(server bool) (context.Context, *relay) {
	ctx, cancel := context.WithCancelCause(context.Background())
	r := &relay{received: make(chan os.Signal, 16), toCommand: make(chan os.Signal, 16), cancel: cancel, drained: make(chan struct{}), server: server}
	signal.Notify(r.received, sandbox.Relayed()...)
	go func() {
		defer close(r.drained)
		for sig := range r.received {
			r.handle(sig)
		}
	}()
	return ctx, r
}

func (r *relay) handle(sig os.Signal) {
	r.mu.Lock()
	defer r.mu.Unlock()
	ending := slices.Contains(endingSignals, sig)
	r.interrupted = r.interrupted || ending
	if r.running && !(ending && r.server) {
		select {
		case r.toCommand <- sig:
		default:
		}
	} else if ending {
		r.cancel(errInterrupted)
	}
}

func (r *relay) begin() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.interrupted {
		r.cancel(errInterrupted)
		return errInterrupted
	}
	r.running = true
	return nil
}

// end returns what the command's own result must give way to, if anything.
func (r *relay) end() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.running = false; r.interrupted {
		return errInterrupted
	}
	return nil
}

// stop reports whether the run was interrupted. A signal to the whole process
// group can end the command before it is handled here, so only this is sure.
func (r *relay) stop() (interrupted bool) {
	signal.Stop(r.received)
	close(r.received)
	<-r.drained
	r.cancel(nil)
	return r.interrupted
}
