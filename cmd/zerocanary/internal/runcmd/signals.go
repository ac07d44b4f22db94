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
	errInterrupted = errors.New("interrupted")
	endingSignals  = []os.Signal{syscall.SIGHUP, syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM}
)

// A relay leaves each signal to the command that is running, which may well
// answer it by exiting with 0. One that asks for an end also keeps any further
// tool from starting, and between commands it ends the run.
type relay struct {
	received, toCommand chan os.Signal
	cancel              context.CancelCauseFunc

	mu                   sync.Mutex
	running, interrupted bool
}

func relaySignals() (context.Context, *relay) {
	ctx, cancel := context.WithCancelCause(context.Background())
	r := &relay{received: make(chan os.Signal, 16), toCommand: make(chan os.Signal, 16), cancel: cancel}
	signal.Notify(r.received, sandbox.Relayed()...)
	go func() {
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
	if r.running {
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

func (r *relay) end() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.running = false
}

func (r *relay) stop() {
	signal.Stop(r.received)
	close(r.received)
	r.cancel(nil)
}
