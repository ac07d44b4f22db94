package upstream

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/zerotelemetry/zerotelemetry/canary/gateway/internal/align"
	"github.com/zerotelemetry/zerotelemetry/canary/gateway/internal/jsontext"
	"github.com/zerotelemetry/zerotelemetry/canary/gateway/internal/script"
	"github.com/zerotelemetry/zerotelemetry/canary/gateway/internal/wire"
)

// A Cue tells the upstream how to answer one request. It holds no canary, so
// a value in a reply can only have come from the gateway.
type Cue struct {
	Marker   string       `json:"marker"`   // a word in the request's text
	Protocol string       `json:"protocol"` // for a path that names none
	Pattern  string       `json:"pattern"`  // the request's text, with slots
	Reply    wire.Message `json:"reply"`    // with slots
	Split    Split        `json:"split"`

	// Fields are the strings with slots that a template has set in the request.
	Fields []jsontext.Leaf `json:"fields"`

	// Pause, unless zero, is how long a stream waits before its last delta for
	// [Client.Resume].
	Pause time.Duration `json:"pause"`
}

// A Performance says how the upstream answered a cue.
type Performance struct {
	Marker   string          `json:"marker"`
	Fillings []align.Filling `json:"fillings"` // what stood in the request's slots
	Streamed bool            `json:"streamed"`
	Alone    bool            `json:"alone"` // the other cues' requests did not come in time

	// FieldFillings are what stood in the slots of the cue's Fields.
	FieldFillings []align.Filling `json:"field_fillings"`
	Pauses        bool            `json:"pauses"`
}

// Echo returns the filling that the reply repeats for a slot.
func (p *Performance) Echo(slot int) (align.Filling, bool) {
	for _, fillings := range [][]align.Filling{p.Fillings, p.FieldFillings} {
		i := slices.IndexFunc(fillings, func(f align.Filling) bool { return f.Slot == slot && f.Exact() })
		if i < 0 {
			i = slices.IndexFunc(fillings, func(f align.Filling) bool { return f.Slot == slot })
		}
		if i >= 0 {
			return fillings[i], true
		}
	}
	return align.Filling{}, false
}

// A scene is the cues that are set at one time. Their replies wait for one
// another, so that concurrent conversations really overlap in the gateway.
type scene struct {
	cues    []Cue
	waiting map[string]bool // markers not seen yet
	release chan struct{}   // closed when the replies need wait no longer
	pause   pause
}

func newScene(cues []Cue) *scene {
	s := &scene{cues: cues, waiting: map[string]bool{}, release: make(chan struct{}), pause: pause{over: make(chan struct{})}}
	for _, c := range cues {
		s.waiting[c.Marker] = true
	}
	return s
}

const (
	// maxHold is how long replies wait for a gateway that takes turns.
	maxHold = time.Second
	// writePause lets the gateway read one write before the next arrives.
	writePause = 2 * time.Millisecond
	// minKept is the share of a cue's words that make a request its own.
	minKept = 0.5
)

// meet waits until the scene's other requests have come, and reports whether they did.
func (s *Server) meet(ctx context.Context, sc *scene, marker string) bool {
	open := func() {
		select {
		case <-sc.release:
		default:
			close(sc.release)
		}
	}
	s.mu.Lock()
	if delete(sc.waiting, marker); len(sc.waiting) == 0 {
		open()
	}
	s.mu.Unlock()
	select {
	case <-sc.release:
	case <-ctx.Done():
	case <-time.After(maxHold):
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	open()
	return len(sc.waiting) == 0
}

// find returns the cue that a request answers to, and what fills its slots.
func (sc *scene) find(body []byte, text string) (*Cue, []align.Filling) {
	for i, cue := range sc.cues {
		// A lone cue needs no marker: the gateway may have masked it.
		if len(sc.cues) == 1 || bytes.Contains(body, []byte(cue.Marker)) {
			result, err := align.Match(cue.Pattern, text)
			if err == nil && (result.Kept >= minKept || strings.Contains(text, cue.Marker)) {
				return &sc.cues[i], result.Fillings
			}
		}
	}
	return nil, nil
}

// fillingsOfFields returns what stands in the slots of those fields that body still has.
func (c *Cue) fillingsOfFields(body []byte) []align.Filling {
	if len(c.Fields) == 0 {
		return nil
	}
	var fillings []align.Filling
	leaves, _ := jsontext.Leaves(string(body))
	for _, field := range c.Fields {
		if i := slices.IndexFunc(leaves, func(l jsontext.Leaf) bool { return l.Path == field.Path }); i >= 0 {
			result, _ := align.Match(field.Text, leaves[i].Text) // too long a text has none
			fillings = append(fillings, result.Fillings...)
		}
	}
	return fillings
}

// answer records a request and replies to it.
func (s *Server) answer(w http.ResponseWriter, r *http.Request, record Record) {
	s.mu.Lock()
	sc := s.scene
	s.mu.Unlock()

	protocol := wire.ByPath(r.URL.Path)
	received, err := wire.ReadRequest(record.Body)
	reply := wire.Reply{Model: received.Model, Usage: received.Usage,
		Message: wire.Message{Role: wire.Assistant, Content: []string{"This is zerocanary's fake upstream."}}}
	var (
		split        Split
		placeholders []string
		pause        time.Duration
	)
	if cue, fillings := sc.find(record.Body, received.Text); cue != nil {
		played := &Performance{Marker: cue.Marker, Fillings: fillings, Streamed: received.Stream,
			FieldFillings: cue.fillingsOfFields(record.Body), Pauses: cue.Pause > 0}
		played.Alone = !s.meet(r.Context(), sc, cue.Marker)
		reply.Message = script.Fill(cue.Reply, func(slot int) string {
			f, _ := played.Echo(slot)
			placeholders = append(placeholders, jsontext.Escape(f.Text))
			return f.Text
		})
		record.Played, split, pause = played, cue.Split, cue.Pause
		if protocol == nil {
			protocol = wire.ByName(cue.Protocol)
		}
	}
	// Before the reply, so that whoever gets the reply finds the record.
	s.log.add(record)

	w.Header().Set("Content-Type", "application/json")
	switch {
	case r.Method != http.MethodPost:
		// Gateways ask for models and for health before they forward.
		io.WriteString(w, `{"object":"list","data":[],"has_more":false}`)
	case protocol == nil:
		fail(w, http.StatusNotFound, "zerocanary's fake upstream serves /chat/completions, /messages and /responses")
	case record.Unread != "":
		fail(w, http.StatusRequestEntityTooLarge, record.Unread)
	case err != nil:
		fail(w, http.StatusBadRequest, err.Error())
	case received.Stream:
		events := protocol.EncodeStream(reply, split.splitter())
		last := lastDelta(events)
		stream(w, events[:last], split, placeholders)
		sc.pause.wait(r.Context(), pause)
		stream(w, events[last:], split, placeholders)
	default:
		w.Write(protocol.EncodeReply(reply))
	}
}

func fail(w http.ResponseWriter, status int, message string) {
	w.WriteHeader(status)
	fmt.Fprintf(w, `{"type":"error","error":{"type":"invalid_request_error","message":%s}}`, jsontext.Quote(message))
}

func stream(w http.ResponseWriter, events []wire.Event, split Split, placeholders []string) {
	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("Cache-Control", "no-cache")
	flusher := http.NewResponseController(w)
	for _, e := range events {
		text, from := e.String(), 0
		for _, at := range split.cuts(e, placeholders) {
			io.WriteString(w, text[from:at])
			if flusher.Flush() != nil {
				return
			}
			time.Sleep(writePause)
			from = at
		}
		io.WriteString(w, text[from:])
		if flusher.Flush() != nil {
			return
		}
	}
}
