package upstream

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/zerotelemetry/zerotelemetry/canary/gateway/internal/wire"
)

// A pause holds the end of a stream back until the client has seen its start.
// That shows a gateway that buffers by the order of events, not by their timing.
type pause struct {
	once sync.Once
	over chan struct{}
}

// end reports whether it is what ended the pause.
func (p *pause) end() (first bool) {
	p.once.Do(func() {
		first = true
		close(p.over)
	})
	return first
}

func (p *pause) wait(ctx context.Context, limit time.Duration) {
	if limit <= 0 {
		return
	}
	select {
	case <-p.over:
	case <-ctx.Done():
	case <-time.After(limit):
		p.end()
	}
}

func lastDelta(events []wire.Event) int {
	for i, e := range slices.Backward(events) {
		if e.Delta {
			return i
		}
	}
	return 0
}
