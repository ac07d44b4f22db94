package loader

import (
	"bytes"
	"regexp"
	"strconv"

	"github.com/zerotelemetry/zerotelemetry/internal/static/lower"
)

// This file shortens the tables of numbers in a dependency's source.

const minTable = lower.MinTable

var rowsType = regexp.MustCompile(`[=:] *\[(\w*|\.\.\.)\]([\w.]+)$`)

var tableType = regexp.MustCompile(`[=:] *(\[[\w.]*\])+(byte|rune|u?int(8|16|32|64)?|float(32|64))$`)

// shortenTable returns a literal of the same length and shape as the table of
// numbers that opens at src[open], if one does. Bytes before from are spent.
func shortenTable(src []byte, from, open int) (end int, short []byte) {
	before := src[max(from, open-40):open]
	name := before[bytes.LastIndexByte(before, ']')+1:]
	if len(name) == len(before) || len(name) == 0 || bytes.ContainsAny(name, " )") {
		return 0, nil
	}
	end, count, last, isNested := readTable(src, open)
	if count < minTable || !tableType.Match(before) {
		if end, count = readRows(src, open, name); count >= minTable && !rowsType.Match(before) {
			return 0, nil
		}
		last, isNested = int64(count-1), true
	}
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
// index. The count is 0 if an element is more than numbers, names and operators.
func readTable(src []byte, open int) (end, count int, last int64, isNested bool) {
	var word []byte
	index, item := int64(0), open+1
	for i, depth := open+1, 1; i < len(src); i++ {
		switch c := src[i]; {
		case isWordByte(c):
			word = firstWord(src[i:])
			i += len(word) - 1
		case c == ' ' || c == '\t' || c == '\n' || c == '\r' || c == '-' || c == '<' || c == '|' || c == '.' && len(word) > 0 && word[0] <= '9':
		case c == '\'' || c == '/' && skipText(src, i) > i+1:
			if i = skipText(src, i) - 1; c == '\'' {
				word = src[i : i+1]
			} else if word == nil {
				item = i + 1
			}
		case c == ':' && depth == 1:
			var ok bool
			if index, ok = indexIn(src[item:i]); !ok {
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
			if item = i + 1; c == '}' {
				return i + 1, count, last, isNested
			}
		case c != ',' && c != ':':
			return 0, 0, 0, false
		}
	}
	return 0, 0, 0, false
}

// indexIn reads a key such as "7" or "0x4E00 - 19968".
func indexIn(key []byte) (int64, bool) {
	first, second, isDifference := bytes.Cut(key, []byte("-"))
	index, err := strconv.ParseInt(string(bytes.TrimSpace(first)), 0, 32)
	if err != nil || !isDifference {
		return index, err == nil
	}
	less, err := strconv.ParseInt(string(bytes.TrimSpace(second)), 0, 32)
	return index - less, err == nil
}

var numbersType = regexp.MustCompile(`^\[\d*\](byte|rune|u?int(8|16|32|64)?)\{`)

// readRows returns the end of a table of rows of a type, and their count. That is 0
// unless each row is a literal with nothing but numbers, and none may be an IP address.
func readRows(src []byte, open int, rowType []byte) (end, count int) {
	items, isInItem := make([]int, 1, 4), false // in each open literal
	for i := open + 1; i < len(src); i++ {
		inner := len(items) - 1
		switch c := src[i]; {
		case c == ' ' || c == '\t' || c == '\n' || c == '\r':
		case c == '/' && skipText(src, i) > i+1:
			i = skipText(src, i) - 1
		case c == '{':
			items[inner]++
			items, isInItem = append(items, 0), false
		case c == '}' && inner == 0:
			return i + 1, items[0]
		case c == '}' && !lower.MayBeAddress(items[inner]):
			items = items[:inner]
		case c == ',':
			isInItem = false
		case inner == 0:
			if !bytes.HasPrefix(src[i:], rowType) || !bytes.HasPrefix(src[i+len(rowType):], []byte("{")) {
				return 0, 0
			}
			i += len(rowType) - 1
		case c == '[' && numbersType.Match(src[i:min(i+24, len(src))]):
			i += bytes.IndexByte(src[i:], '{') - 1
		case isInItem:
			return 0, 0
		case isWordByte(c):
			i += len(firstWord(src[i:])) - 1
			if bytes.HasPrefix(src[i+1:], []byte(":")) { // a field's name
				i++
			} else if items[inner], isInItem = items[inner]+1, true; c > '9' {
				return 0, 0
			}
		default:
			return 0, 0
		}
	}
	return 0, 0
}
