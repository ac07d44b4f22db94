package loader

import (
	"bytes"
	"hash/crc32"

	"github.com/zerotelemetry/zerotelemetry/internal/base/directive"
	"github.com/zerotelemetry/zerotelemetry/internal/static/summary"
)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// cutBodies takes out of a file the bodies that can be checked later, and says where
// its functions were. All else keeps its line and column. It overwrites src.
func cutBodies(src []byte) (rest []byte, functions []summary.Excerpt) {
	isWhole := directive.MayBeIn(src) // which covers lines, wherever they are
	rest, kept := src[:0], 0
	line, counted := 1, 0
	for start, open, end := nextFunction(src, 0); start >= 0; start, open, end = nextFunction(src, end) {
		line += bytes.Count(src[counted:start], newline)
		functions = append(functions, summary.Excerpt{Line: int32(line), Offset: int32(start), Size: int32(end - start), Sum: crc32.Checksum(src[start:end], castagnoli)})
		lines := bytes.Count(src[open:end], newline)
		line, counted = line+bytes.Count(src[start:open], newline)+lines, end
		if !isWhole && canBeCheckedAlone(src[start:end]) {
			rest, kept = append(rest, src[kept:open]...), end
			for range lines {
				rest = append(rest, '\n')
			}
		}
	}
	return append(rest, src[kept:]...), functions
}

var newline = []byte("\n")

// nextFunction finds the first declaration of a function from i on, which is outside
// any other. It passes over those that share a line with another, and initialisers.
func nextFunction(src []byte, i int) (start, open, end int) {
	start = -1
	depth, last := 0, byte(';') // the last byte of code
	for i < len(src) {
		c, next := src[i], i+1
		switch {
		case c == '\n' && depth == 0 && start >= 0 && endsStatement(last), c == '=' && depth == 0, c == ';' && depth == 0:
			start = -1 // it has no body
		case c == 'f' && depth == 0 && (i == 0 || src[i-1] == '\n') && endsStatement(last) && startsFunction(src[i:]):
			start = i
		case c == '(' || c == '[':
			depth++
		case c == ')' || c == ']':
			depth--
		case c == '{':
			next = skipBraces(src, i)
			if start >= 0 && depth == 0 && !opensType(src[start:i]) {
				if endsLine(src[next:]) {
					return start, i, next
				}
				start = -1
			}
			c = '}'
		case isSpecial[c]:
			if next = skipText(src, i); c == '/' && next > i+1 {
				if c = last; depth == 0 {
					start = -1 // the comment may hide the end of the signature
				}
			}
		}
		if c > ' ' {
			last = c
		}
		i = next
	}
	return -1, 0, 0
}

func endsStatement(last byte) bool {
	return isWordByte(last) || bytes.IndexByte([]byte(";)]}\"'`"), last) >= 0
}

func startsFunction(text []byte) bool {
	name, ok := bytes.CutPrefix(text, []byte("func "))
	if rest, isInit := bytes.CutPrefix(name, []byte("init")); !ok || len(rest) == 0 || isInit && !isWordByte(rest[0]) {
		return false
	}
	return name[0] == '(' || isWordByte(name[0])
}

func endsLine(text []byte) bool {
	text = bytes.TrimLeft(text, " \t\r")
	return len(text) == 0 || text[0] == '\n' || bytes.HasPrefix(text, []byte("//"))
}

// canBeCheckedAlone is false of a function that may declare a type (rule L10 of
// package lower), or that says itself where its lines come from.
func canBeCheckedAlone(text []byte) bool {
	return !occurs(text, "struct", func(_, after []byte) bool {
		after = bytes.TrimLeft(after, spaces)
		return after[0] == '/' || after[0] == '{' && after[1] != '}'
	}) && !occurs(text, "type", func(before, after []byte) bool {
		before = bytes.TrimRight(before, " \t")
		return !isWordByte(after[0]) && bytes.IndexByte([]byte("\n{;:/"), before[len(before)-1]) >= 0 && !bytes.HasSuffix(before, []byte("//"))
	}) && !occurs(text, "line ", func(before, _ []byte) bool {
		return bytes.HasSuffix(before, []byte("//")) || bytes.HasSuffix(before, []byte("/*"))
	})
}

// occurs reports whether a word stands between texts that count. A function
// neither starts nor ends with one that is asked for.
func occurs(text []byte, word string, counts func(before, after []byte) bool) bool {
	for from := 0; ; from += len(word) {
		at := bytes.Index(text[from:], []byte(word))
		if from += at; at < 0 || counts(text[:from], text[from+len(word):]) {
			return at >= 0
		}
	}
}
