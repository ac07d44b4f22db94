package jsonleaf

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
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
		if i = closingQuote(data, start-1); i-start >= minLong && i < len(data) {
			if !validInside(data[start:i]) {
				return false
			}
			rest, done = append(rest, data[done:start]...), i
		}
	}
	if done > 0 {
		data = append(rest, data[done:]...)
	}
	return json.Valid(data)
}

const shortEscapes, shortEscaped = `nt"\/rbf`, "\n\t\"\\/\r\b\f"

// validInside reports whether raw, which ends at a closing quote, may stand in a string.
func validInside(raw []byte) bool {
	if hasControl(raw) {
		return false
	}
	for {
		i := bytes.IndexByte(raw, '\\')
		if i < 0 {
			return true
		}
		if c := raw[i+1]; c != 'n' && strings.IndexByte(shortEscapes, c) < 0 && codeUnit(raw[i:]) < 0 {
			return false
		}
		raw = raw[i+2:]
	}
}

func hasControl(raw []byte) bool {
	const each = 0x0101010101010101
	var below uint64
	for ; len(raw) >= 8; raw = raw[8:] {
		w := binary.LittleEndian.Uint64(raw)
		below |= (w - ' '*each) &^ w
	}
	return below&(0x80*each) != 0 || slices.ContainsFunc(raw, func(c byte) bool { return c < ' ' })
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
	text := make([]byte, 0, len(raw))
	for {
		i := bytes.IndexByte(raw, '\\')
		if i < 0 {
			return append(text, raw...), true
		}
		text, raw = append(text, raw[:i]...), raw[i:]
		if short := strings.IndexByte(shortEscapes, raw[1]); short >= 0 {
			text, raw = append(text, shortEscaped[short]), raw[2:]
			continue
		}
		r, size := codeUnit(raw), len(`\u0000`)
		if utf16.IsSurrogate(r) {
			r, size = utf16.DecodeRune(r, codeUnit(raw[size:])), 2*size
		}
		if r < 0 || r == utf8.RuneError {
			return nil, false
		}
		text, raw = utf8.AppendRune(text, r), raw[size:]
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
