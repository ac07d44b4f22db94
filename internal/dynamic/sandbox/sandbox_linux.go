package sandbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/zerotelemetry/zerotelemetry/internal/dynamic/sandbox/machine"
	"github.com/zerotelemetry/zerotelemetry/internal/dynamic/sandbox/namespace"
	"github.com/zerotelemetry/zerotelemetry/internal/dynamic/sandbox/resolver"
	"github.com/zerotelemetry/zerotelemetry/internal/dynamic/sandbox/seccomp"
	"github.com/zerotelemetry/zerotelemetry/internal/dynamic/sandbox/sink"
)

type box struct {
	config   Config
	ns       *namespace.Namespace
	listener *seccomp.Listener
	observed chan struct{} // closed when the observer has ended
	proven   atomic.Bool   // the control attempt is over
	ledger   ledger
	resolver *resolver.Resolver
	threads  threadHandles
	askers   askers
	servers  servers
	local    localChecks
	sink     *sink.Sink // nil unless the Config asks for it
	redacted sync.Map   // a name that holds one → what may be shown of it
	phase    atomic.Value

	emptied     context.Context // ends with the last process
	markEmptied func()

	mu       sync.Mutex
	cleanups []func()
}

// Start makes a sandbox, and proves with a control attempt that its observer
// sees. Unless the Config is unusable, an error is an *IsolationError.
func Start(config Config) (Sandbox, error) {
	if !seccomp.Supported() {
		return nil, &IsolationError{"the observer does not know the system calls of " + runtime.GOARCH, "Run it on amd64 or arm64"}
	}
	hostname, _ := os.Hostname()
	b := &box{config: config, observed: make(chan struct{}), resolver: resolver.New(hostname, isLocal)}
	err := b.startSink()
	if err != nil {
		return nil, err
	}
	if b.ns, b.listener, err = namespace.Start(); err != nil {
		return nil, diagnose(err)
	}
	b.emptied, b.markEmptied = context.WithCancel(context.Background())
	go b.observe()
	if err := b.control(); err != nil {
		b.Close(0)
		return nil, diagnose(fmt.Errorf("%w: %w", machine.ErrControl, err))
	}
	for _, note := range b.ns.Notes {
		b.ledger.note("%s", note)
	}
	for _, port := range config.Forward {
		if err := b.forward(port); err != nil {
			b.Close(0)
			return nil, err
		}
	}
	return b, nil
}

func diagnose(err error) *IsolationError {
	cause, cure := machine.Diagnose(err)
	return &IsolationError{cause, cure}
}

// control makes one attempt that must be recorded, and one lookup that must
// cross eth0 and be answered.
func (b *box) control() error {
	if err := b.serveNames(endpoint{namespace.Far, "udp", nameserver}); err != nil {
		return err
	}
	if err := b.ns.Control(); err != nil {
		return err
	}
	if err := b.controlLookup(); err != nil {
		return err
	}
	seen := b.ledger.read()
	if len(seen.Gaps) > 0 {
		return errors.New(seen.Gaps[0])
	}
	if len(seen.Attempts) != 1 || seen.Attempts[0].Address != controlAddress.String() || seen.Attempts[0].Network != "udp" {
		return errors.New("it was not recorded")
	}
	b.ledger.forget()
	b.proven.Store(true)
	return nil
}

// Nested reports whether the calling process runs inside a sandbox.
func Nested() bool { return machine.Nested() }

// HardwareAddress returns the MAC address that commands see.
func HardwareAddress() net.HardwareAddr { return slices.Clone(namespace.HardwareAddress[:]) }

// Relayed returns the signals to pass to Process.Relay.
func Relayed() []os.Signal { return namespace.Relayed() }

func (b *box) atClose(cleanup func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.cleanups = append(b.cleanups, cleanup)
}

func (b *box) SetPhase(phase string) { b.phase.Store(phase) }

func (b *box) currentPhase() string {
	phase, _ := b.phase.Load().(string)
	return phase
}

func (b *box) Attempts() []Attempt { return b.ledger.read().Attempts }

func (b *box) Idle() <-chan struct{} {
	idle, err := b.ns.Idle()
	if err == nil {
		return idle
	}
	b.ledger.gap("the sandbox ended early: %v", err)
	gone := make(chan struct{})
	close(gone)
	return gone
}

func (b *box) Close(linger time.Duration) Report {
	ended, killed := b.endProcesses(linger)
	b.ns.Close()
	b.markEmptied()
	b.listener.Stop()
	<-b.observed
	b.listener.Close()
	b.servers.finish()
	for _, cleanup := range b.cleanups {
		cleanup()
	}
	report := b.ledger.read()
	report.Ended, report.Killed = ended, killed
	return report
}

// endProcesses asks before the kill: many programs send only on their way out.
func (b *box) endProcesses(linger time.Duration) (ended, killed []Program) {
	idle := b.Idle()
	select {
	case <-idle:
		return nil, nil
	case <-time.After(linger):
	case <-b.config.Hurry:
	}
	ended = descendants(b.ns.PID())
	if err := b.ns.Terminate(); err != nil {
		b.ledger.gap("the sandbox ended early: %v", err)
	}
	select {
	case <-idle:
		return ended, nil
	case <-time.After(cmp.Or(b.config.Grace, DefaultGrace)):
	}
	killed = descendants(b.ns.PID())
	for _, p := range killed {
		if !slices.ContainsFunc(ended, func(e Program) bool { return e.PID == p.PID }) {
			ended = append(ended, p)
		}
	}
	return ended, killed
}
