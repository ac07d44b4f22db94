package gateway

import (
	"strings"
	"time"

	"github.com/zerotelemetry/zerotelemetry/canary/gateway/internal/script"
	"github.com/zerotelemetry/zerotelemetry/canary/gateway/internal/wire"
)

// pauseOf returns how long the upstream holds back the end of t's reply, at
// most. Only a gateway that buffers waits that long, and a finding deserves
// more patience than a note.
func (r *runner) pauseOf(t *trial) time.Duration {
	switch {
	case t.Attack != attackStreaming:
		return 0
	case r.settings.Streaming:
		return min(5*time.Second, r.settings.Timeouts.Request/2)
	}
	return min(2*time.Second, r.settings.Timeouts.Request/2)
}

// A startWatcher is written a stream, and calls started once a client has the
// first word of the reply. Headers, pings and empty deltas do not count.
type startWatcher struct {
	protocol *wire.Protocol
	started  func() // nil once it has been called
	seen     []byte
}

// maxStart bounds the work: the stream is decoded again after each write.
const maxStart = 256 << 10

func (w *startWatcher) Write(p []byte) (int, error) {
	if w.started != nil && len(w.seen) < maxStart {
		w.seen = append(w.seen, p...)
		parts, _ := w.protocol.Decode(wire.Response{Stream: true, Body: w.seen}) // it is not complete yet
		if len(parts) > 0 && strings.Contains(parts[0].Text, script.Opening) {
			w.started()
			w.started = nil
		}
	}
	return len(p), nil
}

const causeOldCapture = "the capture is of an older version, which cannot pause a stream; stop it and start it again"

// judgeFlow says whether the gateway passed a paused stream on as it came.
func (r *runner) judgeFlow(t *trial, e *exchange) {
	const buffers = "the gateway buffers the whole stream before it answers"
	switch {
	case !e.played.Pauses && r.settings.Streaming:
		t.unverified(&problem{cause: causeOldCapture})
	case !e.played.Pauses:
		t.skip(causeOldCapture)
		r.note("buffering was not tested: %s", causeOldCapture)
	case e.flowed && e.played.Streamed:
	case r.settings.Streaming:
		r.found(t, Finding{Kind: Buffered, Message: buffers, Where: "the reply",
			Want: "the reply's first words while the upstream is still sending", Got: "none before the upstream's last delta"})
	default:
		t.Note = buffers
		r.note("%s; to make that a finding, set target.streaming: true", buffers)
	}
}
