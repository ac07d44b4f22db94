package loader

import (
	"bytes"
	"strconv"
)

// outline empties the function bodies and composite literals of valid Go
// source, and drops its comments. What is left declares the same types, and
// parses several times faster. Lines keep their numbers only up to the first
// cut. It overwrites src.
func outline(src []byte) []byte {
	out := src[:0]
	sized := false // whether the next literal gives an array its length
	for i := 0; i < len(src); {
		end := i + 1
		switch c := src[i]; {
		case !isSpecial[c] && c != '[':
		case c == '[':
			sized = sized || bytes.HasPrefix(src[i:], []byte("[...]"))
		case c == '{' && opensType(out):
		case c == '{':
			end = skipBraces(src, i)
			if !sized && end >= i+2 {
				out, i = append(out, '{', '}'), end
				continue
			}
			sized = false
			if tableType.Match(out[max(len(out)-40, 0):]) {
				if _, count, last, isNested := readTable(src, i); count >= minTable && !isNested {
					out, i = append(strconv.AppendInt(append(out, '{'), last, 10), ":0}"...), end
					continue
				}
			}
		default:
			if end = skipText(src, i); c == '/' && end > i+1 {
				out, i = append(out, blankFor(src[i:end])), end
				continue
			}
		}
		if end == i+1 {
			out = append(out, src[i])
		} else {
			out = append(out, src[i:end]...)
		}
		i = end
	}
	return out
}

// blankFor returns what a comment counts as.
func blankFor(comment []byte) byte {
	if bytes.Contains(comment, newline) {
		return '\n'
	}
	return ' '
}

var isSpecial = [256]bool{'{': true, '}': true, '/': true, '"': true, '\'': true, '`': true}

// opensType reports whether a brace after text starts a struct or an interface.
func opensType(text []byte) bool {
	word := lastWord(bytes.TrimRight(text, spaces))
	return string(word) == "struct" || string(word) == "interface"
}

// skipBraces returns the end of the braces that open at i.
func skipBraces(src []byte, i int) int {
	for depth := 0; i < len(src); {
		switch c := src[i]; {
		case !isSpecial[c]:
			i++
		case c == '{':
			depth++
			i++
		case c == '}':
			i++
			if depth--; depth == 0 {
				return i
			}
		default:
			i = skipText(src, i)
		}
	}
	return len(src)
}

// skipText returns the end of the comment, string or rune that starts at i, or
// i+1 if none does. A line comment ends before its newline.
func skipText(src []byte, i int) int {
	through := func(from int, closer string, keep int) int {
		if at := bytes.Index(src[from:], []byte(closer)); at >= 0 {
			return from + at + keep
		}
		return len(src)
	}
	switch c, rest := src[i], src[i:]; {
	case bytes.HasPrefix(rest, []byte("//")):
		return through(i+2, "\n", 0)
	case bytes.HasPrefix(rest, []byte("/*")):
		return through(i+2, "*/", 2)
	case c == '`':
		return through(i+1, "`", 1)
	case c == '"' || c == '\'':
		for i++; i < len(src) && src[i] != c; i++ {
			if src[i] == '\\' {
				i++
			}
		}
		return min(i+1, len(src))
	}
	return i + 1
}
