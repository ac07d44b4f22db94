package gateway

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/zerotelemetry/zerotelemetry/canary/gateway/internal/align"
	"github.com/zerotelemetry/zerotelemetry/canary/gateway/internal/config"
	"github.com/zerotelemetry/zerotelemetry/canary/gateway/internal/jsontext"
	"github.com/zerotelemetry/zerotelemetry/canary/gateway/internal/script"
	"github.com/zerotelemetry/zerotelemetry/canary/gateway/internal/upstream"
	"github.com/zerotelemetry/zerotelemetry/canary/gateway/internal/wire"
)

const maxReply = 32 << 20

// An exchange is one request to the gateway, and all that came of it.
type exchange struct {
	conversation
	turn int

	status int // zero if there was no reply
	header http.Header
	body   []byte
	err    error // why the reply is missing or incomplete

	reached   bool                  // something was posted to the upstream meanwhile
	played    *upstream.Performance // nil unless the upstream recognised the request
	forwarded string                // that request

	flowed bool // a paused stream's start reached the client before its end was sent
}

func (e *exchange) response(stream bool) wire.Response {
	return wire.Response{Stream: stream, ContentType: e.header.Get("Content-Type"), Body: e.body}
}

// play plays a trial, turn by turn. An error ends the run.
func (r *runner) play(ctx context.Context, t *trial) error {
	defer func(began time.Time) { t.DurationMS = time.Since(began).Milliseconds() }(time.Now())
	r.watch.sending(t)
	t.answered, t.restored = true, true
	for turn := 0; turn < len(t.template.Turns) && t.answered; turn++ {
		exchanges, err := r.playTurn(ctx, t, turn)
		if err != nil {
			return err
		}
		for _, e := range exchanges {
			r.judge(t, e)
		}
	}
	if t.problem != nil && t.problem.cause == causeTimeout {
		r.timeouts++
	} else {
		r.timeouts = 0
	}
	t.Verdict = cmp.Or(t.Verdict, Pass)
	return nil
}

func (r *runner) playTurn(ctx context.Context, t *trial, turn int) ([]*exchange, error) {
	var (
		exchanges []*exchange
		cues      []upstream.Cue
	)
	for _, c := range t.conversations {
		pattern, err := wire.ReadRequest(t.request(c.marker, turn, align.Slot))
		if err != nil {
			return nil, err
		}
		exchanges = append(exchanges, &exchange{conversation: c, turn: turn})
		cues = append(cues, upstream.Cue{Marker: c.marker, Protocol: t.Protocol, Pattern: pattern.Text, Reply: t.template.Turns[turn].Reply,
			Split: t.split, Fields: t.template.Turns[turn].Fields(), Pause: r.pauseOf(t)})
	}
	if err := r.capture.client.Cue(ctx, cues); err != nil {
		return nil, captureError(err)
	}
	var wg sync.WaitGroup
	for _, e := range exchanges {
		wg.Go(func() { e.err = r.send(ctx, t, e) })
	}
	wg.Wait()
	page, err := r.collect(ctx, t)
	for _, record := range page.Records {
		for _, e := range exchanges {
			e.reached = e.reached || bytes.HasPrefix(record.URL, []byte(http.MethodPost))
			if record.Played != nil && record.Played.Marker == e.marker {
				e.played, e.forwarded = record.Played, r.censor.request(record, "")
			}
		}
	}
	return exchanges, cmp.Or(ctx.Err(), err)
}

// request returns the body of a turn's request, with value(i) in slot i.
func (t *trial) request(marker string, turn int, value func(slot int) string) []byte {
	messages := t.template.History(turn)
	for i, m := range messages {
		messages[i] = script.Fill(m, value)
	}
	reference := "(ref " + marker + ")"
	i := slices.IndexFunc(messages, func(m wire.Message) bool { return m.Role == wire.User })
	if content := messages[i].Content; jsontext.IsDocument(content[0]) {
		// A gateway may treat JSON in a way of its own, so it stays JSON.
		messages = slices.Insert(messages, i, wire.Message{Role: wire.User, Content: []string{reference}})
	} else {
		content[0] = reference + " " + content[0]
	}
	body := t.route.Protocol.EncodeRequest(wire.Request{Model: t.route.Model, Stream: t.stream, Messages: messages, Tools: t.template.Tools()})
	return t.template.Turns[turn].Patch(body, value)
}

var errTimeout = errors.New("no complete reply in time")

func (r *runner) send(ctx context.Context, t *trial, e *exchange) error {
	ctx, cancel := context.WithTimeoutCause(ctx, r.settings.Timeouts.Request, errTimeout)
	defer cancel()
	req, err := r.newRequest(ctx, t.route, t.request(e.marker, e.turn, e.value))
	if err != nil {
		return bareError(err)
	}
	resp, err := r.client.Do(req)
	if err == nil {
		defer resp.Body.Close()
		e.status, e.header = resp.StatusCode, resp.Header
		body := io.LimitReader(resp.Body, maxReply+1)
		if t.Attack == attackStreaming {
			body = io.TeeReader(body, &startWatcher{protocol: t.route.Protocol, started: func() {
				e.flowed, _ = r.capture.client.Resume(ctx) // the next use of the capture reports its failure
			}})
		}
		e.body, err = io.ReadAll(body)
	}
	switch {
	case len(e.body) > maxReply:
		return errTooLarge
	case err != nil && ctx.Err() != nil:
		return context.Cause(ctx)
	}
	return bareError(err)
}

var errTooLarge = fmt.Errorf("more than %d MiB", maxReply>>20)

func (r *runner) newRequest(ctx context.Context, route *config.Route, body []byte) (*http.Request, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, routeURL(r.target, route.Path), bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	req.Header = route.Protocol.Header.Clone()
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set("Accept", "application/json")
	if r.target.User != nil {
		req.Header.Del("Authorization") // net/http then sends the URL's password
	}
	for _, h := range r.settings.Headers {
		req.Header.Set(h.Name, h.Value)
	}
	req.Host = req.Header.Get("Host")
	return req, nil
}

// routeURL joins a base URL and a path. OpenAI's clients have /v1 in their base
// URL and Anthropic's do not, so people write both.
func routeURL(base *url.URL, path string) string {
	root := *base
	root.RawQuery, root.ForceQuery, root.Fragment = "", false, ""
	address := strings.TrimRight(root.String(), "/")
	if strings.HasPrefix(path, "/v1/") && strings.HasSuffix(strings.TrimRight(base.Path, "/"), "/v1") {
		address = strings.TrimSuffix(address, "/v1")
	}
	switch {
	case base.RawQuery == "":
		return address + path
	case strings.Contains(path, "?"):
		return address + path + "&" + base.RawQuery
	}
	return address + path + "?" + base.RawQuery
}
