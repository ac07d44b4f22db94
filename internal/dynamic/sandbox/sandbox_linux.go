package sandbox

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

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
	sink     *sink.Sink // nil unless values are watched
	redacted sync.Map   // a name that holds one → what may be shown of it

	mu       sync.Mutex
	cleanups []func()
}

// Start makes a sandbox, and proves with a control attempt that its observer
// sees. Unless a watched value is unusable, an error is an *IsolationError.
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
		return nil, diagnose(err, readMachine())
	}
	go b.observe()
	if err := b.control(); err != nil {
		b.Close(0)
		return nil, diagnose(fmt.Errorf("%w: %w", errControl, err), readMachine())
	}
	for _, note := range b.ns.Notes {
		b.ledger.note("%s", note)
	}
	return b, nil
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
	seen := b.ledger.close()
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
func Nested() bool { return namespace.Nested() }

// Relayed returns the signals to pass to Process.Relay.
func Relayed() []os.Signal { return namespace.Relayed() }

func (b *box) atClose(cleanup func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.cleanups = append(b.cleanups, cleanup)
}

func (b *box) Close(linger time.Duration) Report {
	var ended []Program
	if idle, err := b.ns.Idle(); err != nil {
		b.ledger.gap("the sandbox ended early: %v", err)
	} else {
		select {
		case <-idle:
		case <-time.After(linger):
			ended = descendants(b.ns.PID())
		case <-b.config.Hurry:
			ended = descendants(b.ns.PID())
		}
	}
	b.ns.Close()
	b.listener.Stop()
	<-b.observed
	b.listener.Close()
	b.servers.finish()
	for _, cleanup := range b.cleanups {
		cleanup()
	}
	report := b.ledger.close()
	report.Ended = ended
	return report
}
