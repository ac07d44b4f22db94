package jsonleaf

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"math/bits"
	"slices"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"
)

// This file gives the results of encoding/json, which takes longer over a large
// string than a scan of it does.

// minLong is the length from which a string is checked here.
const minLong = 1 << 10

// Valid is [json.Valid].
func Valid(data []byte) bool {
	// rest is data[:done] with the long strings emptied.
	var rest []byte
	done := 0
	for i := 0; len(data)-i > minLong; i++ {
		n := bytes.IndexByte(data[i:], '"')
		if n < 0 {
			break
		}
		start := i + n + 1
		if i = validEnd(data, start); i < 0 {
			return false
		}
		if i-start >= minLong {
			rest, done = append(rest, data[done:start]...), i
		}
	}
	if done > 0 {
		data = append(rest, data[done:]...)
	}
	return json.Valid(data)
}

// escaped maps the letter after a backslash to what it stands for, or to 0.
var escaped = [256]byte{'n': '\n', 't': '\t', '"': '"', '\\': '\\', '/': '/', 'r': '\r', 'b': '\b', 'f': '\f'}

const each, top = 0x0101010101010101, 0x8080808080808080

// equal sets the top bit of each byte of w that is c.
func equal(w uint64, c byte) uint64 {
	w ^= uint64(c) * each
	return ^(w&^top + 0x7f*each | w) & top
}

// validEnd returns the closing quote of the string that goes on at data[i], or
// -1 if the string is not valid.
func validEnd(data []byte, i int) int {
	for i < len(data) {
		// Line breaks are most of the escapes, and need no closer look.
		for ; i+9 <= len(data); i += 8 {
			c := data[i : i+9]
			w := binary.LittleEndian.Uint64(c)
			stops := equal(w, '\\')&^equal(binary.LittleEndian.Uint64(c[1:]), 'n') | equal(w, '"') | (w-' '*each)&^w&top
			if stops != 0 {
				i += bits.TrailingZeros64(stops) / 8
				break
			}
		}
		switch c := data[i]; {
		case c == '"':
			return i
		case c < ' ':
			return -1
		case c != '\\':
			i++
		case i+1 < len(data) && escaped[data[i+1]] != 0 || codeUnit(data[i:]) >= 0:
			i += 2
		default:
			return -1
		}
	}
	return -1
}

func hasControl(raw []byte) bool {
	var below uint64
	for ; len(raw) >= 8; raw = raw[8:] {
		w := binary.LittleEndian.Uint64(raw)
		below |= (w - ' '*each) &^ w
	}
	return below&top != 0 || slices.ContainsFunc(raw, func(c byte) bool { return c < ' ' })
}

// closingQuote returns the end of the string that opens at data[start], or len(data).
func closingQuote(data []byte, start int) int {
	for i := start + 1; ; i++ {
		n := bytes.IndexByte(data[i:], '"')
		if n < 0 {
			return len(data)
		}
		i += n
		slashes := 0
		for data[i-1-slashes] == '\\' {
			slashes++
		}
		if slashes%2 == 0 {
			return i
		}
	}
}

// readString returns the string whose opening quote is data[start], and its end.
// A string that is not valid JSON is returned as it stands.
func readString(data []byte, start int) ([]byte, int) {
	end := closingQuote(data, start)
	raw := data[start+1 : end]
	if end == len(data) {
		return raw, end
	}
	if bytes.IndexByte(raw, '\\') < 0 {
		return raw, end + 1
	}
	if text, ok := unescape(raw); ok {
		return text, end + 1
	}
	var text string
	if json.Unmarshal(data[start:end+1], &text) == nil {
		return []byte(text), end + 1
	}
	return raw, end + 1
}

// unescape decodes the inside of a string, unless anything in it is amiss.
func unescape(raw []byte) ([]byte, bool) {
	if hasControl(raw) || !utf8.Valid(raw) {
		return nil, false
	}
	text := make([]byte, len(raw))
	for n := 0; ; {
		// The text is never ahead of raw, so a whole word may be copied.
		for len(raw) >= 8 {
			w := binary.LittleEndian.Uint64(raw)
			binary.LittleEndian.PutUint64(text[n:n+8], w)
			if slashes := equal(w, '\\'); slashes != 0 {
				plain := bits.TrailingZeros64(slashes) / 8
				n, raw = n+plain, raw[plain:]
				break
			}
			n, raw = n+8, raw[8:]
		}
		switch {
		case len(raw) == 0:
			return text[:n], true
		case raw[0] != '\\':
			text[n], n, raw = raw[0], n+1, raw[1:]
			continue
		case escaped[raw[1]] != 0:
			text[n], n, raw = escaped[raw[1]], n+1, raw[2:]
			continue
		}
		r, size := codeUnit(raw), len(`\u0000`)
		if utf16.IsSurrogate(r) {
			r, size = utf16.DecodeRune(r, codeUnit(raw[size:])), 2*size
		}
		if r < 0 || r == utf8.RuneError {
			return nil, false
		}
		n, raw = n+utf8.EncodeRune(text[n:], r), raw[size:]
	}
}

// codeUnit reads the \u0061 at the start of raw, or returns -1.
func codeUnit(raw []byte) rune {
	if len(raw) >= 6 && raw[0] == '\\' && raw[1] == 'u' {
		if unit, err := strconv.ParseUint(string(raw[2:6]), 16, 16); err == nil {
			return rune(unit)
		}
	}
	return -1
}
