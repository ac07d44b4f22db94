package loader

import (
	"bytes"
	"regexp"
	"strconv"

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

// minTable is well above the length of an IP address, the one list of numbers
// that the engine reads.
const minTable = 64

var tableType = regexp.MustCompile(`= ?(\[[\w.]*\])+(byte|rune|u?int(8|16|32|64)?|float(32|64))$`)

// shortenTable returns a literal of the same length and shape as the table of
// numbers that opens at src[open], if one does. Bytes before from are spent.
func shortenTable(src []byte, from, open int) (end int, short []byte) {
	before := src[max(from, open-40):open]
	if bracket := bytes.LastIndexByte(before, ']'); bracket < len(before)-len("]float64") || !tableType.Match(before) {
		return 0, nil
	}
	end, count, last, isNested := readTable(src, open)
	if count < minTable {
		return 0, nil
	}
	short = strconv.AppendInt([]byte("{"), last, 10)
	if isNested {
		short = append(short, ":{},"...)
	} else {
		short = append(short, ":0,"...)
	}
	table := src[open:end]
	lines, width := bytes.Count(table, []byte("\n")), len(table)-bytes.LastIndexByte(table, '\n')-2
	if lines == 0 {
		width -= len(short)
	}
	return end, append(append(append(short, bytes.Repeat([]byte("\n"), lines)...), bytes.Repeat([]byte(" "), width)...), '}')
}

// readTable returns the end of a table, its count of elements and their highest
// index. The count is 0 if an element is more than a number or a name.
func readTable(src []byte, open int) (end, count int, last int64, isNested bool) {
	var word []byte
	index := int64(0)
	for i, depth := open+1, 1; i < len(src); i++ {
		switch c := src[i]; {
		case isWordByte(c):
			start := i
			for i+1 < len(src) && isWordByte(src[i+1]) {
				i++
			}
			word = src[start : i+1]
		case c == ' ' || c == '\t' || c == '\n' || c == '\r' || c == '-' || c == '.' && len(word) > 0 && word[0] <= '9':
		case c == '\'' || c == '/' && skipText(src, i) > i+1:
			if i = skipText(src, i) - 1; c == '\'' {
				word = src[i : i+1]
			}
		case c == ':' && depth == 1:
			var err error
			if index, err = strconv.ParseInt(string(word), 0, 32); err != nil {
				return 0, 0, 0, false
			}
		case c == '{':
			depth, isNested = depth+1, true
		case c == '}' && depth > 1:
			depth, word = depth-1, src[i:i+1]
		case (c == ',' || c == '}') && depth == 1:
			if word != nil {
				count, last, index, word = count+1, max(last, index), index+1, nil
			}
			if c == '}' {
				return i + 1, count, last, isNested
			}
		case c != ',' && c != ':':
			return 0, 0, 0, false
		}
	}
	return 0, 0, 0, false
}
