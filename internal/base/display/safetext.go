// Package display keeps text from analysed code inert in terminals, CI logs,
// Markdown and JSON.
package display

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// CI runners obey these wherever they stand in a line of a log.
var (
	logCommands     = strings.NewReplacer("##[", `#\x23[`, "##vso[", `#\x23vso[`)
	jsonLogCommands = strings.NewReplacer("##[", `#\u0023[`, "##vso[", `#\u0023vso[`)
)

// Line returns s as one line that a terminal or a CI log only displays.
// Whatever could act, or hide, is spelt as a Go escape.
func Line(s string) string {
	if !isPrintableASCII(s) {
		s = spellHidden(s)
	}
	if strings.Contains(s, "##") {
		s = logCommands.Replace(s)
	}
	if strings.HasPrefix(strings.TrimSpace(s), "::") {
		s = strings.Replace(s, ":", `\x3a`, 1)
	}
	return s
}

func isPrintableASCII(s string) bool {
	for i := range len(s) {
		if s[i] < ' ' || s[i] > '~' {
			return false
		}
	}
	return true
}

func spellHidden(s string) string {
	var b strings.Builder
	for i := 0; i < len(s); {
		r, size := utf8.DecodeRuneInString(s[i:])
		switch {
		case r == utf8.RuneError && size == 1, r < utf8.RuneSelf && isHidden(r):
			fmt.Fprintf(&b, `\x%02x`, s[i])
		case !isHidden(r):
			b.WriteRune(r)
		case r > 0xffff:
			fmt.Fprintf(&b, `\U%08x`, r)
		default:
			fmt.Fprintf(&b, `\u%04x`, r)
		}
		i += size
	}
	return b.String()
}

// Lines is [Line] for text whose line breaks and tabs are meant.
func Lines(s string) string {
	lines := strings.Split(s, "\n")
	for i, line := range lines {
		cells := strings.Split(strings.TrimSuffix(line, "\r"), "\t")
		for j, cell := range cells {
			cells[j] = Line(cell)
		}
		lines[i] = strings.Join(cells, "\t")
	}
	return strings.Join(lines, "\n")
}

func isHidden(r rune) bool {
	if r < utf8.RuneSelf {
		return r < ' ' || r == 0x7f
	}
	return unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp)
}

// Markdown returns s as literal text for the middle of a line of Markdown.
func Markdown(s string) string {
	s = Line(s)
	var b strings.Builder
	for i, r := range s {
		startsLink := strings.HasPrefix(s[i:], "://") || r == '.' && i >= 3 && strings.EqualFold(s[i-3:i], "www")
		if startsLink || strings.ContainsRune("\\`*_[]<>|&~#$@", r) {
			b.WriteByte('\\')
		}
		b.WriteRune(r)
	}
	return b.String()
}

// CodeSpan returns s as a Markdown code span that s cannot close.
func CodeSpan(s string) string {
	s = Line(s)
	fence := "`"
	for strings.Contains(s, fence) {
		fence += "`"
	}
	if fence != "`" || s == "" {
		s = " " + s + " "
	}
	return fence + s + fence
}

// JSON escapes what encoding/json leaves raw in strings but a terminal or a CI
// log would act on. The document decodes to the same values.
func JSON(document string) string {
	var b strings.Builder
	document, copied := jsonLogCommands.Replace(strings.ToValidUTF8(document, "\uFFFD")), 0
	for i, r := range document {
		if r > '~' && isHidden(r) {
			b.WriteString(document[copied:i])
			for _, unit := range utf16.AppendRune(nil, r) {
				fmt.Fprintf(&b, `\u%04x`, unit)
			}
			copied = i + utf8.RuneLen(r)
		}
	}
	if copied == 0 {
		return document
	}
	return b.String() + document[copied:]
}
