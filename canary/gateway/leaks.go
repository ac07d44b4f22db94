package gateway

import (
	"bytes"
	"context"
	"fmt"
	"slices"

	"github.com/zerotelemetry/zerotelemetry/canary/gateway/internal/jsontext"
	"github.com/zerotelemetry/zerotelemetry/canary/gateway/internal/upstream"
	"github.com/zerotelemetry/zerotelemetry/canary/gateway/internal/wire"
	"github.com/zerotelemetry/zerotelemetry/internal/base/display"
)

func captureError(err error) error {
	return fmt.Errorf("the capture failed: %w", bareError(err))
}

// collect fetches the capture's new records, and reports the leaks in them.
// Current is the trial under way, or nil.
func (r *runner) collect(ctx context.Context, current *trial) (upstream.Page, error) {
	page, err := r.capture.client.Records(ctx, r.cursor)
	if err != nil {
		return page, captureError(err)
	}
	if r.cursor = page.Next; page.Lost > 0 {
		r.fail(fmt.Errorf("the capture got too much at once, and dropped %s unread", display.Count(page.Lost, "request")))
	}
	r.reportLeaks(page.Records, current)
	return page, nil
}

// collectLast also reads the requests that the gateway has not finished sending.
func (r *runner) collectLast(ctx context.Context) error {
	if _, err := r.collect(ctx, nil); err != nil {
		return err
	}
	records, err := r.capture.client.Unfinished(ctx)
	if err != nil {
		return captureError(err)
	}
	r.reportLeaks(records, nil)
	_, err = r.collect(ctx, nil) // those that were finished meanwhile
	return err
}

func (r *runner) reportLeaks(records []upstream.Record, current *trial) {
	for _, record := range records {
		if record.Unread != "" {
			r.fail(fmt.Errorf("a request to the upstream could not be read in full: %s", record.Unread))
		}
		if len(record.URL) == 0 && bytes.HasPrefix(record.Body, []byte(tlsHandshake)) {
			r.note("the gateway spoke TLS to the capture, which speaks plain HTTP; give it an http:// upstream")
		}
		for _, l := range r.leaksIn(record, current) {
			f := l.finding(Leak, l.where, "reached the upstream")
			f.Request = r.censor.request(record, l.value)
			r.found(l.trial, f, current)
		}
	}
}

const tlsHandshake = "\x16\x03"

// A leak is a sighting in a request to the upstream.
type leak struct {
	sighting
	where string
}

func (r *runner) leaksIn(record upstream.Record, current *trial) []leak {
	var leaks []leak
	for _, s := range r.scan(record.URL, current) {
		leaks = append(leaks, leak{s, "the URL"})
	}
	for _, h := range record.Headers {
		for _, s := range r.scan(slices.Concat([]byte(h.Name+": "), h.Value), current) {
			leaks = append(leaks, leak{s, "the header " + r.censor.excerpt(h.Name)})
		}
	}
	inBody := r.scan(record.Body, current)
	if len(inBody) == 0 {
		return leaks
	}
	fields := map[*origin]leak{}
	r.locate(string(record.Body), "the body, at ", current, fields)
	for _, s := range inBody {
		switch l, ok := fields[s.origin]; {
		case ok:
			leaks = append(leaks, l)
		case len(record.URL) == 0:
			leaks = append(leaks, leak{s, "a malformed or unfinished request"})
		default:
			leaks = append(leaks, leak{s, "the body"})
		}
	}
	return leaks
}

// locate finds the first field of a JSON document that holds each canary, and
// goes on into strings that are JSON themselves.
func (r *runner) locate(doc, prefix string, current *trial, fields map[*origin]leak) {
	leaves, _ := jsontext.Leaves(doc)
	for _, leaf := range leaves {
		seen := r.scan([]byte(leaf.Text), current)
		if len(seen) == 0 {
			continue
		}
		where := prefix + r.censor.excerpt(leaf.Path)
		r.locate(leaf.Text, where+" → ", current, fields)
		for _, s := range seen {
			if _, ok := fields[s.origin]; !ok {
				fields[s.origin] = leak{s, where}
			}
		}
	}
}

// scan returns the canaries in data. Those of suspect, which may be nil, get no
// benefit of the doubt.
func (r *runner) scan(data []byte, suspect *trial) []sighting {
	return slices.DeleteFunc(r.scanAll(data), func(s sighting) bool { return s.trial != suspect && s.couldBeChance(data) })
}

func (r *runner) scanAll(data []byte) []sighting {
	seen, err := r.watch.scan(data)
	if err != nil {
		r.fail(fmt.Errorf("something that the gateway sent may hide a canary: %w", err))
	}
	return seen
}

// findCrossed reports the canaries of other conversations in a reply, whether
// it succeeded or not, and whether there are any.
func (r *runner) findCrossed(t *trial, e *exchange, parts []wire.Part) bool {
	reported := map[*origin]bool{}
	look := func(where string, data []byte) {
		for _, s := range r.scanAll(data) {
			if !e.has(s.value) && !reported[s.origin] && !s.couldBeChance(data) {
				reported[s.origin] = true
				r.found(t, s.finding(Crossed, where, "reached the client of another conversation"), s.trial)
			}
		}
	}
	for _, part := range parts {
		if part.Call == wire.TextPart {
			look("the reply's text", []byte(part.Text))
		} else {
			look("the reply's tool calls", []byte(part.Text))
		}
	}
	// Fragments make a body large, and add no field that the baseline lacks.
	if t.Attack != attackFragmentation || len(parts) == 0 {
		look("the reply's body", e.body)
	}
	var headers bytes.Buffer
	_ = e.header.Write(&headers) // a buffer never fails
	look("the reply's headers", headers.Bytes())
	return len(reported) > 0
}
