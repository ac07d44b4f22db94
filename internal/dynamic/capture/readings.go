package capture

import (
	"encoding/base64"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// The decoy scanner does not serve for facts. It ignores punctuation and takes
// nothing shorter than four bytes, which suits random tokens but not "/root",
// or a host named "db".

const (
	maxLayers   = 2 // of encodings inside each other
	maxReadings = 4 * maxDecoded
)

// readings are the ways to read some texts, in lower case, a line or more each.
type readings struct{ strings.Builder }

// add takes text as it is, without its escapes, and what its words of base64
// stand for. Binary data is left out, since any short word is in it by chance,
// but not the text between its bytes.
func (r *readings) add(text string, layers int) {
	write := func(reading string) {
		r.WriteString(strings.ToLower(reading))
		r.WriteByte('\n')
	}
	text = withoutBinary(text)
	write(text)
	if plain := unescape(text); plain != text {
		text = plain
		write(text)
	}
	if strings.Contains(text, "=") && strings.Contains(text, "+") { // a form
		write(strings.ReplaceAll(text, "+", " "))
	}
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !isBase64(r) }) {
		if layers == 0 || r.Len() > maxReadings {
			return
		}
		encoding := base64.RawStdEncoding
		if strings.ContainsAny(word, "-_") {
			encoding = base64.RawURLEncoding
		}
		if data, err := encoding.DecodeString(word); err == nil && len(word) >= 8 {
			if data, _ = decode(data, nil); utf8.Valid(data) {
				r.add(string(data), layers-1)
			}
		}
	}
}

func isBase64(r rune) bool {
	return r < utf8.RuneSelf && (isWordByte(byte(r)) || r == '+' || r == '/' || r == '-')
}

func isWordByte(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || c == '_'
}

// withoutBinary keeps the runs of text in data that is not text, as strings(1) does.
func withoutBinary(data string) string {
	const shortest = 4
	if utf8.ValidString(data) {
		return data
	}
	var b strings.Builder
	for run := range strings.FieldsFuncSeq(data, func(r rune) bool { return r == utf8.RuneError || unicode.IsControl(r) }) {
		if len(run) >= shortest {
			b.WriteString(run + "\n")
		}
	}
	return b.String()
}

// unescape undoes the escapes of URLs and of JSON, wherever they stand.
func unescape(text string) string {
	if !strings.ContainsAny(text, `%\`) {
		return text
	}
	number := func(digits string, n int) (uint64, bool) {
		if len(digits) < n {
			return 0, false
		}
		value, err := strconv.ParseUint(digits[:n], 16, 16)
		return value, err == nil
	}
	var b strings.Builder
	for i := 0; i < len(text); i++ {
		c, rest := text[i], text[i+1:]
		switch {
		case c == '%':
			if value, ok := number(rest, 2); ok {
				c, i = byte(value), i+2
			}
		case c != '\\' || rest == "":
		case rest[0] == 'u':
			if value, ok := number(rest[1:], 4); ok {
				b.WriteRune(rune(value))
				i += 5
				continue
			}
		case strings.IndexByte(`"/\`, rest[0]) >= 0:
			c, i = rest[0], i+1
		case strings.IndexByte("nrt", rest[0]) >= 0:
			c, i = '\n', i+1
		}
		b.WriteByte(c)
	}
	return b.String()
}

// holdsWord reports whether word stands in text by itself: not inside a longer
// word or a run of encoded data, and not as the name of a field.
func holdsWord(text, word string) bool {
	for from := 0; ; from++ {
		i := strings.Index(text[from:], word)
		if i < 0 {
			return false
		}
		from += i
		before, after := text[:from], text[from+len(word):]
		joined := before != "" && isWordByte(before[len(before)-1]) || after != "" && isWordByte(after[0])
		if !joined && (len(word) >= distinctive || !isKey(word, after) && !inEncodedRun(before, after)) {
			return true
		}
	}
}

// distinctive is the length from which a word is not met by chance.
const distinctive = 12

func isKey(word, after string) bool {
	return isWordByte(word[0]) && (strings.HasPrefix(after, `":`) || strings.HasPrefix(after, "="))
}

// inEncodedRun recognises base64 around a word: its few separators lie far
// apart, unlike those of a path.
func inEncodedRun(before, after string) bool {
	const reach, unbroken = 64, 24
	before, after = before[max(len(before)-reach, 0):], after[:min(len(after), reach)]
	run := before[len(strings.TrimRightFunc(before, isBase64)):] + "/" + after[:len(after)-len(strings.TrimLeftFunc(after, isBase64))]
	for part := range strings.FieldsFuncSeq(run, func(r rune) bool { return strings.ContainsRune("+/-_", r) }) {
		if len(part) >= unbroken && strings.Trim(part, "0123456789abcdef") != "" {
			return true
		}
	}
	return false
}
