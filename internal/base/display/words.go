package display

import (
	"strings"
	"unicode"
)

// Folded makes text safe for a one-line message: each run of white space,
// control characters and direction overrides becomes one space.
func Folded(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)
	}), " ")
}

// HasWords reports whether text holds a letter or a digit.
func HasWords(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) })
}
