package trap

import (
	"bytes"
	"maps"
	"slices"
	"strings"
	"unicode"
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
	// uncounted holds the texts whose words are not in short.
	uncounted [][]byte
	// found holds the words that random has.
	found map[string]bool
}

func newWordSet(random string) *wordSet {
	w := &wordSet{random: random, found: map[string]bool{}}
	for i, c := range []byte(random) {
		w.places[c] |= 1 << i
		w.places[unicode.ToUpper(rune(c))] |= 1 << i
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
	joined, packed := make([]byte, 0, proofLen), uint64(0)
	for i := 0; i < len(text) && len(joined) < proofLen; i++ {
		if c := folded[text[i]]; c != 0 {
			joined, packed = append(joined, c), packed<<8|uint64(c)
		}
	}
	if len(joined) > 0 {
		w.add(joined, packed)
	}
	// A long text soon has too many words of up to 3 characters. Longer ones are
	// so seldom in random that they are counted only then.
	for len(text) > 0 && !(w.crowded[1] && w.crowded[2] && w.crowded[3] && len(text) > wordBatch) {
		text = w.addSome(text)
	}
	if len(text) > 0 {
		w.uncounted = append(w.uncounted, text)
		w.findLong(text)
	}
}

// wordBatch bytes are read between two looks at the counts.
const wordBatch = 1 << 10

// addSome adds the first words of text, and returns the rest.
func (w *wordSet) addSome(text []byte) []byte {
	i := 0
	for ; i < min(len(text), wordBatch); i++ {
		start, packed := i, uint64(0)
		for ; i < len(text) && folded[text[i]] != 0; i++ {
			packed = packed<<8 | uint64(folded[text[i]])
		}
		if i > start {
			w.add(text[start:i], packed)
		}
	}
	return text[min(i, len(text)):]
}

// findLong notes the words of text that random has, if they are longer than 3
// characters. Each of those holds a pair that starts at a multiple of 3.
func (w *wordSet) findLong(text []byte) {
	for i := 1; i < len(text); i += 3 {
		if w.places[text[i-1]]<<1&w.places[text[i]] == 0 {
			continue
		}
		// Follow random to both sides. It must reach the ends of the word.
		lo, hi := i-1, i+1
		places := w.places[text[i-1]] << 1 & w.places[text[i]]
		for ; places != 0 && hi < len(text) && folded[text[hi]] != 0; hi++ {
			places = places << 1 & w.places[text[hi]]
		}
		for ; places != 0 && lo > 0 && folded[text[lo-1]] != 0; lo-- {
			places &= w.places[text[lo-1]] << (hi - lo)
		}
		if places != 0 && 3 < hi-lo && hi-lo < proofLen {
			w.found[strings.ToLower(string(text[lo:hi]))] = true
		}
	}
}

// add takes a word, and its last 8 characters in lower case as a number.
func (w *wordSet) add(text []byte, packed uint64) {
	n := len(text)
	if n >= proofLen || w.crowded[n] {
		return
	}
	if n < windowLen {
		if w.short[n] = append(w.short[n], packed); len(w.short[n]) > 2<<(2*n) {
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
	for _, text := range slices.Collect(maps.Keys(w.found)) {
		for n := len(text); n < windowLen && !w.crowded[n] && len(w.uncounted) > 0; {
			if w.uncounted[0] = w.addSome(w.uncounted[0]); len(w.uncounted[0]) == 0 {
				w.uncounted = w.uncounted[1:]
			}
		}
		w.count(len(text))
		for start := range w.random {
			if !w.crowded[len(text)] && strings.HasPrefix(w.random[start:], text) {
				words = append(words, word{start, len(text)})
			}
		}
	}
	return words
}
