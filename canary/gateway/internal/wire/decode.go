package wire

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"github.com/segmentio/encoding/json"

	"github.com/zerotelemetry/zerotelemetry/internal/dynamic/jsonleaf"
)

// A Part is the text of a reply, or the arguments of one of its tool calls, as
// a client would assemble it. A stream may carry each part several times.
type Part struct {
	Call int    // index of the tool call, or TextPart
	Name string // of the tool
	Copy string // the event that repeats the part; empty for the part itself
	Text string
}

// TextPart is the Call of the Part that holds the reply's text.
const TextPart = -1

// A Refusal is an error that a reply reports in its protocol's own way.
type Refusal struct{ Reason string }

func (r *Refusal) Error() string { return r.Reason }

// A Response is a reply as it reaches the client.
type Response struct {
	Stream      bool // the client asked for one
	ContentType string
	Body        []byte
}

// Decode reads a reply. The error is a [*Refusal] if the reply says that it
// failed; the parts that arrived are returned all the same.
func (p *Protocol) Decode(r Response) ([]Part, error) {
	if bytes.HasPrefix(bytes.TrimSpace(r.Body), []byte("{")) {
		return p.decodeDocument(r)
	}
	events := ParseEvents(r.Body)
	if len(events) == 0 {
		return nil, fmt.Errorf("neither JSON nor a complete event: %s", r.Body)
	}
	for i, e := range events {
		if e.Name == "error" || isError(e.Data) {
			parts, _ := p.decodeStream(events[:i])
			return parts, &Refusal{e.Data}
		}
	}
	parts, err := p.decodeStream(events)
	switch {
	case err != nil:
	case !r.Stream:
		err = errors.New("an event stream, though the client did not ask for one")
	case bytes.HasPrefix(r.Body, []byte("\ufeffdata")):
		// The Go clients take the mark for a part of the field's name.
		if rest, _ := p.decodeStream(events[1:]); len(rest) == 0 || rest[0] != parts[0] {
			err = errors.New("a byte order mark hides the first event from the Go clients")
		}
	}
	return parts, err
}

func (p *Protocol) decodeDocument(r Response) ([]Part, error) {
	if isError(string(r.Body)) {
		return nil, &Refusal{string(r.Body)}
	}
	parts, err := p.decodeReply(r.Body)
	mediaType, _, _ := strings.Cut(r.ContentType, ";")
	switch mediaType = strings.TrimSpace(mediaType); {
	case err != nil:
	case r.Stream:
		err = errors.New("one JSON document, though the client asked for an event stream")
	case !strings.Contains(mediaType, "application/json") && !strings.HasSuffix(mediaType, "+json"):
		err = fmt.Errorf("its Content-Type is %q, so clients do not read it as JSON", r.ContentType)
	}
	return parts, err
}

// isError recognises the error objects of all three protocols.
func isError(data string) bool {
	if !strings.Contains(data, "error") {
		return false
	}
	v, err := parse[struct {
		Type  string          `json:"type"`
		Error json.RawMessage `json:"error"`
	}](data)
	return err == nil && (v.Type == "error" || len(v.Error) > 0 && string(v.Error) != "null")
}

// parse minds the case of keys, as the clients do and encoding/json does not.
func parse[T any](data string) (T, error) {
	var v T
	// Valid limits the depth, which Parse does not.
	if document := []byte(data); jsonleaf.Valid(document) {
		if _, err := json.Parse(document, &v, json.DontMatchCaseInsensitiveStructFields); err == nil {
			return v, nil
		}
	}
	return v, fmt.Errorf("not the JSON that clients expect: %s", data)
}

// errNullError is for both of OpenAI's streams.
var errNullError = errors.New(`an event has "error": null, which OpenAI's Go client takes for an error`)

// An assembly is a reply as a client holds it.
type assembly struct {
	text  string
	calls []Call
}

func (a assembly) parts(copyName string) []Part {
	parts := []Part{{TextPart, "", copyName, a.text}}
	for i, c := range a.calls {
		parts = append(parts, Part{i, c.Name, copyName, c.Arguments})
	}
	return parts
}

// result returns err, or else what keeps a client from answering a tool call.
func (a assembly) result(err error) ([]Part, error) {
	for i, c := range a.calls {
		if err == nil && (c.ID == "" || c.Name == "") {
			err = fmt.Errorf("tool call %d lacks its id or its name", i)
		}
	}
	return a.parts(""), err
}

// at returns the item that an event addresses.
func at[T any](items []T, index *int, event, field string) (*T, error) {
	switch {
	case index == nil:
		return nil, fmt.Errorf("%s has no %s", event, field)
	case *index < 0 || *index >= len(items):
		return nil, fmt.Errorf("%s has the %s %d, which no earlier event began", event, field, *index)
	}
	return &items[*index], nil
}
