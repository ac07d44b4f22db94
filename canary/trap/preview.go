package trap

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/zerotelemetry/zerotelemetry/internal/base/display"
)

const (
	previewLen   = 400
	previewNames = 8
	// minMasked characters of a decoy in a row are masked. Fewer are chance.
	minMasked = 4
	masked    = "[decoy]"
)

// preview returns a short form of a call's arguments for the user. Each has its
// share of the room, so that a long one cannot push another out of sight.
func (f *finder) preview(arguments []byte, seen pieces) string {
	if seen.covered != 0 && seen.disguise != "plain" {
		return "not shown, since they hold a disguised part of the decoy"
	}
	var names, values []string
	decoder := json.NewDecoder(bytes.NewReader(arguments))
	if token, _ := decoder.Token(); token != json.Delim('{') || !json.Valid(arguments) {
		return display.Line(f.shorten(string(arguments), previewLen))
	}
	more := 0
	for decoder.More() {
		token, _ := decoder.Token() // the document is valid
		var value json.RawMessage
		_ = decoder.Decode(&value)
		if len(names) == previewNames {
			more++
			continue
		}
		name, _ := token.(string)
		var compact bytes.Buffer
		_ = json.Compact(&compact, value)
		names, values = append(names, name), append(values, compact.String())
	}
	var shown []string
	for i, name := range names {
		shown = append(shown, f.shorten(name, previewLen/10)+": "+f.shorten(values[i], previewLen/len(names)))
	}
	if more > 0 {
		shown = append(shown, fmt.Sprintf("and %d more", more))
	}
	return display.Line(strings.Join(shown, ", "))
}

// shorten keeps both ends of a long text, and masks what it keeps.
func (f *finder) shorten(text string, size int) string {
	if len(text) <= size {
		return f.mask(text)
	}
	head, tail := size*2/3, len(text)-size/3
	for head > 0 && !utf8.RuneStart(text[head]) {
		head--
	}
	for tail < len(text) && !utf8.RuneStart(text[tail]) {
		tail++
	}
	return fmt.Sprintf("%s …%d bytes… %s", f.mask(text[:head]), tail-head, f.mask(text[tail:]))
}

// mask hides the pieces of any decoy's random part. A whole one never comes to a question.
func (f *finder) mask(text string) string {
	var out strings.Builder
	for i, until := 0, 0; i < len(text); i++ {
		piece := strings.ToLower(text[i:min(i+minMasked, len(text))])
		if len(piece) == minMasked && slices.ContainsFunc(f.randomParts, func(part string) bool { return strings.Contains(part, piece) }) {
			if i >= until {
				out.WriteString(masked)
			}
			until = i + minMasked
		}
		if i >= until {
			out.WriteByte(text[i])
		}
	}
	return out.String()
}
