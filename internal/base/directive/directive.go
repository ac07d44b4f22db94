// Package directive reads the //zerotelemetry:allow comment. It stands apart
// from the config, on which the engine's results must never depend.
package directive

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/zerotelemetry/zerotelemetry/internal/base/display"
)

const prefix = "zerotelemetry:allow"

// Parse is allowlist.ParseDirective.
func Parse(comment string) (reason string, isDirective bool) {
	text, ok := strings.CutPrefix(comment, "//")
	if !ok {
		if text, ok = strings.CutPrefix(comment, "/*"); !ok {
			return "", false
		}
		text = strings.TrimSuffix(text, "*/")
	}
	text = strings.TrimLeft(text, " \t")
	if len(text) < len(prefix) || !strings.EqualFold(text[:len(prefix)], prefix) {
		return "", false
	}
	rest := text[len(prefix):]
	if next, _ := utf8.DecodeRuneInString(rest); rest != "" && next != ':' && !unicode.IsSpace(next) {
		return "", false
	}
	reason = display.Folded(strings.TrimPrefix(rest, ":"))
	// What follows a second // is addressed to another tool, as in //nolint:gosec.
	if strings.HasPrefix(reason, "//") || !display.HasWords(reason) {
		return "", true
	}
	return reason, true
}

// MayBeIn is false of a file that has no directive.
func MayBeIn(src []byte) bool {
	colon := strings.IndexByte(prefix, ':')
	for _, mark := range [...]string{"y:", "Y:"} {
		for rest := src; ; {
			_, after, found := bytes.Cut(rest, []byte(mark))
			if rest = after; !found {
				break
			} else if start := len(src) - len(rest) - 1 - colon; start >= 0 && bytes.EqualFold(src[start:min(start+len(prefix), len(src))], []byte(prefix)) {
				return true
			}
		}
	}
	return false
}
