package upstream

import (
	"fmt"
	"iter"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/zerotelemetry/zerotelemetry/canary/gateway/internal/wire"
)

func joined(events []wire.Event) string {
	var text strings.Builder
	for _, e := range events {
		text.WriteString(e.String())
	}
	return text.String()
}

// edits are made at one match at a time, in every event.
var edits = []struct{ expr, with string }{
	{`"(\w+)":`, `"x$1":`},
	{`"(t)(ext|ype)":`, `"T$2":`},
	{`index":\d+`, `index":0`},
	{`index":\d+`, `index":1`},
	{`index":\d+`, `index":7`},
	{`"(id|type|name|role|call_id|item_id)":"`, `"$1":"x`},
	{`"(content|text|delta|arguments|partial_json)":"(\\.|[^"])*"`, `"$1":null`},
	{`^\{`, `{"error":null,`},
	{`"input":\{\}`, `"input":{"a":1}`},
	{`.$`, ``},
}

// editsOf yields text with one edit in it.
func editsOf(text string) iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		for _, edit := range edits {
			re := regexp.MustCompile(edit.expr)
			for _, at := range re.FindAllStringSubmatchIndex(text, -1) {
				with := string(re.ExpandString(nil, edit.with, text, at))
				if edited := text[:at[0]] + with + text[at[1]:]; edited != text && !yield(text[at[0]:at[1]]+" becomes "+with, edited) {
					return
				}
			}
		}
	}
}

// mangled returns broken and odd forms of a reply, by what was done to it.
func mangled(p *wire.Protocol, m wire.Message) map[string]wire.Response {
	reply := wire.Reply{Message: m, Usage: true}
	events, document := p.EncodeStream(reply, Split{Size: 24}.splitter()), p.EncodeReply(reply)
	all := map[string]wire.Response{
		"a document for a stream": {Stream: true, ContentType: "application/json", Body: document},
		"a stream for a document": {ContentType: "text/event-stream", Body: []byte(joined(events))},
		"a document as text":      {ContentType: "text/plain", Body: document},
	}
	stream := func(body, format string, args ...any) {
		all[fmt.Sprintf(format+" (%d)", append(args, len(all))...)] = wire.Response{Stream: true, ContentType: "text/event-stream", Body: []byte(body)}
	}
	for what, edited := range editsOf(string(document)) {
		all[fmt.Sprint("in the document, ", what, len(all))] = wire.Response{ContentType: "application/json", Body: []byte(edited)}
	}
	for i, e := range events {
		replace := func(what string, with ...wire.Event) {
			stream(joined(slices.Concat(events[:i], with, events[i+1:])), "event %d %s: %s", i, e.Name, what)
		}
		replace("dropped")
		replace("doubled", e, e)
		replace("nameless", wire.Event{Data: e.Data})
		replace("named ping", wire.Event{Name: "ping", Data: e.Data})
		replace("after an empty one", wire.Event{}, e)
		replace("after a stranger", wire.Event{Name: "notice", Data: `{"type":"notice"}`}, e)
		replace("after the end mark", wire.Event{Data: "[DONE]"}, e)
		for what, edited := range editsOf(e.Data) {
			replace(what, wire.Event{Name: e.Name, Data: edited})
		}
		rest := slices.Delete(slices.Clone(events), i, i+1)
		for j := range events {
			stream(joined(slices.Insert(slices.Clone(rest), j, e)), "event %d %s: moved to %d", i, e.Name, j)
		}
		start := joined(events[:i+1])
		stream(start, "cut after event %d", i)
		stream(strings.TrimSuffix(start, "\n"), "cut before the blank line of event %d", i)
		stream(strings.TrimSuffix(start, "\n")+joined(events[i+1:]), "no blank line after event %d", i)
	}
	return all
}

// weAccept reports whether a run would take r for the whole of want.
func weAccept(p *wire.Protocol, r wire.Response, want wire.Message) bool {
	parts, err := p.Decode(r)
	calls := 0
	for _, part := range parts {
		switch {
		case part.Call == wire.TextPart:
			if part.Text != want.Text() {
				return false
			}
		case part.Call >= len(want.Calls) || part.Name != want.Calls[part.Call].Name || wire.Flatten(part.Text) != wire.Flatten(want.Calls[part.Call].Arguments):
			return false
		case part.Copy == "":
			calls++
		}
	}
	return err == nil && calls == len(want.Calls)
}

// checkMangled demands that we accept no reply of which the client loses a part.
func checkMangled(t *testing.T, ask official) {
	var current atomic.Pointer[wire.Response]
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", current.Load().ContentType)
		w.Write(current.Load().Body)
	}))
	defer server.Close()
	want := replies("ann@example.com")[2]
	for _, p := range wire.Protocols {
		all, accepted := mangled(p, want), 0
		for what, r := range all {
			if !weAccept(p, r, want) {
				continue
			}
			accepted++
			current.Store(&r)
			if got := ask(t, officialRequest{server.URL, p.Name, "Hello.", r.Stream}); !got.is(want) {
				t.Errorf("%s: %s: we accept it, and the client gets %.200q", p.Name, what, got)
			}
		}
		if t.Logf("%s: we accept %d of %d", p.Name, accepted, len(all)); accepted == 0 || accepted == len(all) {
			t.Error("the mangling proves nothing")
		}
	}
}

func TestLegalSpellingsOfAStreamAreAccepted(t *testing.T) {
	want := replies("ann@example.com")[2]
	for _, p := range wire.Protocols {
		text := joined(p.EncodeStream(wire.Reply{Message: want}, Split{Size: 9}.splitter()))
		for name, body := range map[string]string{
			"CRLF":          strings.ReplaceAll(text, "\n", "\r\n"),
			"CR":            strings.ReplaceAll(text, "\n", "\r"),
			"BOM":           "\ufeff" + text,
			"no spaces":     strings.NewReplacer("data: ", "data:", "event: ", "event:").Replace(text),
			"comments":      strings.ReplaceAll(text, "\n\n", "\nid: 1\nretry: 5\n\n: ping\n\n"),
			"several lines": strings.ReplaceAll(text, "data: {", "data: {\ndata: "),
			"an end mark":   text + "data: [DONE]\n\n",
			"no end mark":   strings.TrimSuffix(text, "data: [DONE]\n\n"),
		} {
			if !weAccept(p, wire.Response{Stream: true, Body: []byte(body)}, want) {
				t.Errorf("%s with %s is refused", p.Name, name)
			}
		}
	}
}
