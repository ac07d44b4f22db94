// Package jsontext reads and writes the text inside JSON documents.
package jsontext

import (
	"bytes"
	"encoding/json"
	"strconv"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/internal/dynamic/jsonleaf"
)

// Quote returns s as a JSON string. Like the real APIs, and unlike
// [json.Marshal], it leaves < and > alone.
func Quote(s string) string {
	var b bytes.Buffer
	enc := json.NewEncoder(&b)
	enc.SetEscapeHTML(false)
	_ = enc.Encode(s) // a string always encodes
	return strings.TrimSuffix(b.String(), "\n")
}

// Escape is [Quote] without the quotes.
func Escape(s string) string {
	q := Quote(s)
	return q[1 : len(q)-1]
}

// IsDocument reports whether s is a JSON object or array.
func IsDocument(s string) bool { return jsonleaf.IsDocument([]byte(s)) }

// A Leaf is a scalar in a document.
type Leaf struct {
	Path string // as in messages[0].content
	Text string
}

// Paths deeper than this are cut short, so that nesting costs linear memory.
const maxPath = 200

// Leaves returns the scalars of doc in order, those under repeated keys too,
// and false if doc is not a JSON object or array.
func Leaves(doc string) ([]Leaf, bool) {
	if !IsDocument(doc) {
		return nil, false
	}
	dec := json.NewDecoder(strings.NewReader(doc))
	dec.UseNumber()
	return appendLeaves(nil, dec, ""), true
}

// appendLeaves ignores the decoder's errors because the document is valid.
func appendLeaves(leaves []Leaf, dec *json.Decoder, path string) []Leaf {
	token, _ := dec.Token()
	switch t := token.(type) {
	case string:
		return append(leaves, Leaf{path, t})
	case json.Number:
		return append(leaves, Leaf{path, t.String()})
	case bool:
		return append(leaves, Leaf{path, strconv.FormatBool(t)})
	case json.Delim:
		for i := 0; dec.More(); i++ {
			step := "[" + strconv.Itoa(i) + "]"
			if t == '{' {
				key, _ := dec.Token()
				step, _ = key.(string)
				if path != "" {
					step = "." + step
				}
			}
			if len(path) > maxPath {
				step = ""
			}
			leaves = appendLeaves(leaves, dec, path+step[:min(len(step), maxPath)])
		}
		_, _ = dec.Token()
		return leaves
	}
	return append(leaves, Leaf{path, "null"})
}
