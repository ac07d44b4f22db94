package loader

import (
	"bytes"
	"hash/crc32"
	"iter"
)

// A wordFilter has all the words that were added to it, and a few others.
type wordFilter struct {
	bits   [512]uint64
	hasAll bool
}

func (f *wordFilter) placeOf(word []byte) (in *uint64, bit uint64) {
	hash := crc32.Checksum(word, castagnoli)
	return &f.bits[int(hash/64)%len(f.bits)], 1 << (hash % 64)
}

func (f *wordFilter) add(word []byte) {
	in, bit := f.placeOf(word)
	*in |= bit
}

// mayUse reports whether the text whose qualifiers were added may need the import of a name.
func (f *wordFilter) mayUse(name []byte) bool {
	in, bit := f.placeOf(name)
	return string(name) == "." || string(name) != "_" && (f.hasAll || *in&bit != 0)
}

// addQualifiers adds the words that stand before a dot.
func (f *wordFilter) addQualifiers(text []byte) {
	for before := range bytes.SplitSeq(text, []byte(".")) {
		before = bytes.TrimRight(before, " \t\r")
		f.add(lastWord(before))
		f.hasAll = f.hasAll || bytes.HasSuffix(before, []byte("*/"))
	}
}

func wordsOf(text []byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for i := 0; i < len(text); i++ {
			word := firstWord(text[i:])
			if i += len(word); len(word) > 0 && !yield(word) {
				return
			}
		}
	}
}

const spaces = " \t\r\n"

// cutWord returns the word that a text starts with, if any, and the rest, without spaces before either.
func cutWord(text []byte) (word, rest []byte) {
	text = bytes.TrimLeft(text, spaces)
	word = firstWord(text)
	return word, bytes.TrimLeft(text[len(word):], spaces)
}

func firstWord(text []byte) []byte {
	end := 0
	for end < len(text) && isWordByte(text[end]) {
		end++
	}
	return text[:end]
}

func lastWord(text []byte) []byte {
	start := len(text)
	for start > 0 && isWordByte(text[start-1]) {
		start--
	}
	return text[start:]
}

func isWordByte(c byte) bool {
	return c == '_' || c >= 0x80 || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}
