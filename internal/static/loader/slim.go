package loader

import (
	"bytes"

	"github.com/zerotelemetry/zerotelemetry/internal/base/directive"
)

// slim drops what the engine never reads from a dependency's file: its line
// comments, and the elements of long tables of numbers. They are half of the
// bytes of common libraries. All else keeps its line and column. It overwrites src.
func slim(src []byte) []byte {
	out, kept := src[:0], 0
	cut := func(from, to int, with []byte) {
		out, kept = append(append(out, src[kept:from]...), with...), to
	}
	for i := 0; i < len(src); {
		switch c := src[i]; {
		case !isSpecial[c] || c == '}':
			i++
		case c == '{':
			if end, short := shortenTable(src, kept, i); short != nil {
				cut(i, end, short)
				i = end
			} else {
				i++
			}
		default:
			end := skipText(src, i)
			if isProse(src[i:end]) {
				cut(i, end, nil)
			}
			i = end
		}
	}
	return append(out, src[kept:]...)
}

// isProse reports whether text is a line comment, and no directive of the compiler's or ours.
func isProse(text []byte) bool {
	if !bytes.HasPrefix(text, []byte("// ")) {
		return false
	}
	words := bytes.TrimLeft(text[2:], " \t")
	if len(words) == 0 || words[0]|0x20 != 'z' {
		return true
	}
	_, isDirective := directive.Parse(string(text))
	return !isDirective
}
