package wire

import (
	"bytes"
	"strings"
)

// An Event is a server-sent event.
type Event struct {
	Name  string
	Data  string
	Delta bool // it carries a piece of text or of arguments
}

// String returns the event as it goes on the wire.
func (e Event) String() string {
	if e.Name == "" {
		return "data: " + e.Data + "\n\n"
	}
	return "event: " + e.Name + "\ndata: " + e.Data + "\n\n"
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// ParseEvents reads a stream as the WHATWG HTML standard does. An event needs a
// data line, and counts only once a blank line has ended it.
func ParseEvents(body []byte) []Event {
	var (
		events []Event
		name   string
		data   []string
	)
	for line := range strings.Lines(lineEnds.Replace(strings.TrimPrefix(string(body), "\ufeff"))) {
		field, value, _ := strings.Cut(strings.TrimSuffix(line, "\n"), ":")
		value = strings.TrimPrefix(value, " ")
		switch {
		case line == "\n":
			if data != nil {
				events = append(events, Event{Name: name, Data: strings.Join(data, "\n")})
			}
			name, data = "", nil
		case field == "event":
			name = value
		case field == "data":
			data = append(data, value)
		}
	}
	return events
}

// HasBareCR reports whether a stream ends a line with a carriage return alone.
// The standard allows that, and the official Go clients cannot read it.
func HasBareCR(body []byte) bool {
	return bytes.Count(body, []byte("\r")) > bytes.Count(body, []byte("\r\n"))
}

// endOfStream closes an openai-chat stream. Some gateways add it to the others.
const endOfStream = "[DONE]"

func (e Event) ends() bool { return strings.HasPrefix(e.Data, endOfStream) }

// typed returns an event whose data repeats its name, followed by fields.
func typed(name, fields string) Event {
	return Event{Name: name, Data: `{"type":"` + name + `"` + fields + `}`, Delta: strings.HasSuffix(name, ".delta") || name == "content_block_delta"}
}
