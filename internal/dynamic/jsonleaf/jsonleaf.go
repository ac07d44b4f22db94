// Package jsonleaf lists the strings and numbers of JSON.
//
// It is lenient on purpose. A receiver may accept what encoding/json refuses or
// drops (duplicate keys, deep nesting, a stream of documents, a cut-off end),
// and a scanner must see all of that.
package jsonleaf

import (
	"bytes"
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
	// Start and End are the place of a string in the input, with its quotes.
	// They are zero for a number, and for a leaf of JSON inside a string.
	Start, End int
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
			start := i
			text, i = readString(data, i)
			if rest := bytes.TrimLeft(data[i:], " \t\r\n"); len(rest) > 0 && rest[0] == ':' {
				key = text
			} else if depth < maxQuoted && IsDocument(text) {
				if !walk(text, depth+1, yield) {
					return false
				}
			} else {
				leaf := Leaf{Key: key, Text: text}
				if depth == 0 {
					leaf.Start, leaf.End = start, i
				}
				if !yield(leaf) {
					return false
				}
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
	return len(text) > 0 && (text[0] == '{' || text[0] == '[') && Valid(text)
}

// Member returns the place of the value of the last member of a valid JSON object
// whose key is written as name, or zeros.
func Member(data []byte, name string) (start, end int) {
	var key []byte
	depth, from := 0, 0
	for i := 0; i < len(data); i++ {
		switch c := data[i]; c {
		case '"':
			closing := closingQuote(data, i)
			if depth == 1 && from == 0 {
				key = data[i+1 : closing]
			}
			i = closing
		case '{', '[':
			depth++
		case ':':
			if depth == 1 {
				from = i + 1
			}
		case ',', '}', ']':
			if depth == 1 && from > 0 {
				if string(key) == name {
					start, end = from, i
				}
				from = 0
			}
			if c != ',' {
				depth--
			}
		}
	}
	return start, end
}
