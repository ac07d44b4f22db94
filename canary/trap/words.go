package trap

import (
	"bytes"
	"slices"
	"strings"
)

// folded maps a letter or a digit to its lower case, and a separator to 0.
var folded = func() (table [256]byte) {
	for _, c := range []byte("abcdefghijklmnopqrstuvwxyz0123456789") {
		table[c], table[bytes.ToUpper([]byte{c})[0]] = c, c
	}
	return table
}()

// A wordSet gathers the words of a call that could be pieces. Words of n
// characters count only if the call has at most 4ⁿ different ones, so that
// chance supplies a given one at most once in 9ⁿ calls.
type wordSet struct {
	random string
	// places has a bit for each place of a character in random.
	places [256]uint32
	// short holds the words below windowLen by length, packed into numbers. Its
	// lists may repeat a word, since few are ever counted.
	short [windowLen][]uint64
	// crowded marks the lengths that are known to have too many words.
	crowded [proofLen]bool
	// found holds the words that random has.
	found map[string]bool
}

func newWordSet(random string) *wordSet {
	w := &wordSet{random: random, found: map[string]bool{}}
	for i, c := range []byte(random) {
		w.places[c] |= 1 << i
	}
	return w
}

// count drops the repeats among the words of length n, and notes if they are too many.
func (w *wordSet) count(n int) {
	if n < windowLen && !w.crowded[n] {
		slices.Sort(w.short[n])
		w.short[n] = slices.Compact(w.short[n])
		w.crowded[n] = len(w.short[n]) > 1<<(2*n)
	}
}

func (w *wordSet) addLeaf(text []byte) {
	// A short string may be one piece with separators in it.
	joined := make([]byte, 0, 2*proofLen)
	for i := 0; i < len(text); i++ {
		start, packed := i, uint64(0)
		for ; i < len(text) && folded[text[i]] != 0; i++ {
			packed = packed<<8 | uint64(folded[text[i]])
		}
		if i > start {
			w.add(text[start:i], packed)
			if len(joined) < proofLen {
				joined = append(joined, text[start:min(i, start+proofLen)]...)
			}
		}
	}
	if len(joined) > 0 {
		packed := uint64(0)
		for _, c := range joined {
			packed = packed<<8 | uint64(folded[c])
		}
		w.add(joined, packed)
	}
}

// add takes a word, and its last 8 characters in lower case as a number.
func (w *wordSet) add(text []byte, packed uint64) {
	n := len(text)
	if n >= proofLen || w.crowded[n] {
		return
	}
	if n < windowLen {
		if w.short[n] = append(w.short[n], packed); len(w.short[n]) > 16<<(2*n) {
			w.count(n)
		}
	}
	// Most words end in two characters that random does not have in a row.
	if n > 1 && w.places[byte(packed>>8)]<<1&w.places[byte(packed)] == 0 {
		return
	}
	if lower := strings.ToLower(string(text)); strings.Contains(w.random, lower) {
		w.found[lower] = true
	}
}

// rare returns the places in random of the words that count.
func (w *wordSet) rare() (words []word) {
	for text := range w.found {
		w.count(len(text))
		for start := range w.random {
			if !w.crowded[len(text)] && strings.HasPrefix(w.random[start:], text) {
				words = append(words, word{start, len(text)})
			}
		}
	}
	return words
}
