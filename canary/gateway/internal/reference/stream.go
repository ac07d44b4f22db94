package reference

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
)

// A relay restores a stream of server-sent events.
type relay struct {
	bug   Bug
	vault *vault
	out   http.ResponseWriter

	name string // of the event being read
	last *delta // the latest delta, whose form carries what is held back
	held string
}

// A delta is an event with a piece of text or of arguments in fields[key].
type delta struct {
	name   string
	root   map[string]any
	fields map[string]any
	key    string
	at     place
}

func (r *relay) copy(upstream io.Reader) {
	if r.bug == BrokenCharacters || r.bug == BrokenLines {
		// With room for a whole reply, a read ends only where a write did,
		// however far behind a busy machine falls.
		upstream = bufio.NewReaderSize(&naiveReader{upstream: upstream, bug: r.bug}, 1<<20)
	}
	for lines := bufio.NewScanner(upstream); lines.Scan(); {
		switch field, value, _ := strings.Cut(lines.Text(), ": "); field {
		case "event":
			r.name = value
		case "data":
			r.event(value)
		}
	}
}

func (r *relay) event(data string) {
	d := findDelta(r.name, data)
	if d == nil {
		if r.held != "" {
			r.writeDelta(r.last, r.held)
			r.held = ""
		}
		if r.bug != UnrestoredFinalEvents {
			data = string(rewrite([]byte(data), r.vault.restore))
		}
		r.write(r.name, data)
		return
	}
	text := r.held + d.fields[d.key].(string)
	if r.last = d; r.bug != SplitPlaceholder {
		text, r.held = r.vault.holdBack(text)
	}
	r.writeDelta(d, text)
}

func (r *relay) writeDelta(d *delta, text string) {
	d.fields[d.key] = r.vault.restore(text, d.at)
	data, _ := json.Marshal(d.root)
	r.write(d.name, string(data))
}

func (r *relay) write(name, data string) {
	if name != "" && r.bug != DropsEventNames {
		fmt.Fprintf(r.out, "event: %s\n", name)
	}
	fmt.Fprintf(r.out, "data: %s\n\n", data)
	http.NewResponseController(r.out).Flush()
}

// findDelta returns nil for any other event.
func findDelta(name, data string) *delta {
	var root map[string]any
	json.Unmarshal([]byte(data), &root)
	chat := child(child(root, "choices"), "delta")
	for _, d := range []delta{
		{fields: chat, key: "content"},
		{fields: child(child(chat, "tool_calls"), "function"), key: "arguments", at: place{arguments: true}},
		{fields: child(root, "delta"), key: "text"},
		{fields: child(root, "delta"), key: "partial_json", at: place{arguments: true}},
		{fields: root, key: "delta", at: place{arguments: strings.Contains(name, "arguments")}},
	} {
		if text, _ := d.fields[d.key].(string); text != "" {
			d.name, d.root = name, root
			return &d
		}
	}
	return nil
}

// child returns the object under key, or the first of a list there.
func child(parent map[string]any, key string) map[string]any {
	node := parent[key]
	if list, ok := node.([]any); ok && len(list) > 0 {
		node = list[0]
	}
	object, _ := node.(map[string]any)
	return object
}

// A naiveReader takes each read for whole characters, or for whole lines.
type naiveReader struct {
	upstream io.Reader
	bug      Bug
}

func (n *naiveReader) Read(p []byte) (int, error) {
	size, err := n.upstream.Read(p[:len(p)-1])
	if n.bug == BrokenCharacters {
		return copy(p, strings.ToValidUTF8(string(p[:size]), "?")), err
	}
	p[size] = '\n'
	return size + 1, err
}
