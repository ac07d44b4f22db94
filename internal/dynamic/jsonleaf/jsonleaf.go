// Package jsonleaf lists the strings and numbers of JSON.
//
// It is lenient on purpose. A receiver may accept what encoding/json refuses or
// drops (duplicate keys, deep nesting, a stream of documents, a cut-off end),
// and a scanner must see all of that.
package jsonleaf

import (
	"bytes"
	"encoding/json"
	"iter"
)

// maxQuoted is how deep JSON inside a JSON string is taken apart. Below that,
// it is one string.
const maxQuoted = 4

// A Leaf is a string or a number. Its slices may alias the input.
type Leaf struct {
	// Key is the last object key before the leaf.
	Key    []byte
	Text   []byte
	Number bool
}

// All yields the leaves of data in order. A string that holds a JSON object or
// array, as the arguments of a tool call often do, yields the leaves of that.
func All(data []byte) iter.Seq[Leaf] {
	return func(yield func(Leaf) bool) { walk(data, 0, yield) }
}

func walk(data []byte, depth int, yield func(Leaf) bool) bool {
	var key []byte
	for i := 0; i < len(data); {
		switch c := data[i]; {
		case c == '"':
			var text []byte
			text, i = readString(data, i)
			if rest := bytes.TrimLeft(data[i:], " \t\r\n"); len(rest) > 0 && rest[0] == ':' {
				key = text
			} else if depth < maxQuoted && IsDocument(text) {
				if !walk(text, depth+1, yield) {
					return false
				}
			} else if !yield(Leaf{Key: key, Text: text}) {
				return false
			}
		case '0' <= c && c <= '9':
			end := len(data) - len(bytes.TrimLeft(data[i:], "0123456789"))
			if !yield(Leaf{Key: key, Text: data[i:end], Number: true}) {
				return false
			}
			i = end
		default:
			i++
		}
	}
	return true
}

// IsDocument reports whether text is a JSON object or array.
func IsDocument(text []byte) bool {
	text = bytes.TrimSpace(text)
	return len(text) > 0 && (text[0] == '{' || text[0] == '[') && json.Valid(text)
}

// readString returns the string whose opening quote is data[start], and its end.
// A string that is not valid JSON is returned as it stands.
func readString(data []byte, start int) ([]byte, int) {
	escaped := false
	for i := start + 1; i < len(data); i++ {
		switch data[i] {
		case '\\':
			escaped = true
			i++
		case '"':
			var text string
			if escaped && json.Unmarshal(data[start:i+1], &text) == nil {
				return []byte(text), i + 1
			}
			return data[start+1 : i], i + 1
		}
	}
	return data[start+1:], len(data)
}
