package decoy

import (
	"bytes"
	"encoding/binary"
	"slices"
	"strings"
	"unicode"
)

const (
	gramLen    = 8
	filterBits = 16
	// caseBit makes a letter lower case, and digits have it already.
	caseBit  = 0x20
	caseBits = 0x2020202020202020
)

// A byteSet is 1 at its members, so that loops can count without branching.
type byteSet [256]uint8

func setOf(members string) *byteSet {
	var set byteSet
	for i := range len(members) {
		set[members[i]] = 1
	}
	return &set
}

var alnum = setOf(alphabet + strings.ToUpper(alphabet))

// compact returns the ASCII letters and digits of data, in buf if it has room.
// Matching on these alone sees through every kind of separator.
func compact(buf, data []byte) []byte { return alnum.keep(buf, data) }

// keep returns the members of set in data, in buf if it has room. It leaves
// room to read past the end, and for the padding of decodeShortText.
func (set *byteSet) keep(buf, data []byte) []byte {
	buf = slices.Grow(buf[:0], len(data)+3*block)[:len(data)]
	n := 0
	for ; len(data) >= 8; data = data[8:] {
		in, out := (*[8]byte)(data), (*[8]byte)(buf[n:n+8])
		k := uint(0)
		put := func(c byte) {
			out[k&7] = c
			k += uint(set[c])
		}
		put(in[0])
		put(in[1])
		put(in[2])
		put(in[3])
		put(in[4])
		put(in[5])
		put(in[6])
		put(in[7])
		n += int(k)
	}
	for _, c := range data {
		buf[n] = c
		n += int(set[c])
	}
	return buf[:n]
}

// locate maps a span of what keep returned to a span of data.
func (set *byteSet) locate(data []byte, at span) span {
	var in span
	n := 0
	for i, c := range data {
		if set[c] == 0 {
			continue
		}
		if n == at.lo {
			in.lo = i
		}
		in.hi = i + 1
		if n++; n >= at.hi {
			break
		}
	}
	return in
}

// A needle is a compacted value in lower case, under one turn.
type needle struct {
	value int
	turn  turn
	text  []byte
	// need is how many consecutive characters make a match.
	need int
}

type gramPlace struct{ needle, offset int }

// An index finds needles by their runs of width characters. A match holds such a
// run at every offset, so it is enough to probe the text at every stride.
type index struct {
	needles []needle
	grams   map[uint64][]gramPlace
	filter  [1 << filterBits / 64]uint64
	width   int
	stride  int
}

func (x *index) add(value int, text []byte, need int) {
	for t := range turn(turns) {
		turned := t.apply(bytes.ToLower(text))
		// rot13 leaves a number as it is.
		if t&rotated == 0 || bytes.ContainsFunc(text, unicode.IsLetter) {
			x.needles = append(x.needles, needle{value, t, turned, need})
		}
	}
}

func (x *index) build() {
	x.grams = map[uint64][]gramPlace{}
	need := partLen
	for _, n := range x.needles {
		need = min(need, n.need)
	}
	// Shorter runs match by chance a little more often, and save most of the probes.
	const leastStride = 4
	x.width = min(gramLen, need-leastStride+1)
	x.stride = need - x.width + 1
	for i, n := range x.needles {
		padded := append(slices.Clip(n.text), make([]byte, gramLen)...)
		for offset := range len(n.text) - n.need + min(n.need, partLen) - x.width + 1 {
			gram := binary.LittleEndian.Uint64(padded[offset:]) & x.mask()
			x.grams[gram] = append(x.grams[gram], gramPlace{i, offset})
			h := hashGram(gram)
			x.filter[h/64] |= 1 << (h % 64)
		}
	}
}

func (x *index) mask() uint64 { return ^uint64(0) >> (8 * (gramLen - x.width)) }

func hashGram(gram uint64) uint64 { return gram * 0x9e3779b97f4a7c15 >> (64 - filterBits) }

// probe returns the first place from i on, by strides, that passes the filter,
// or one that is too near the end.
func (x *index) probe(text []byte, i int) int {
	for mask, stride := x.mask(), x.stride; i+gramLen <= len(text); i += stride {
		if h := hashGram((binary.LittleEndian.Uint64(text[i:i+gramLen]) | caseBits) & mask); x.filter[h/64]>>(h%64)&1 != 0 {
			break
		}
	}
	return i
}

// matchIndex records the needles in text, which is l compacted.
func (s *scan) matchIndex(l *layer, text []byte) {
	x := &s.index
	padded := text[:len(text)+gramLen-x.width]
	for i := x.probe(padded, 0); i+x.width <= len(text); i = x.probe(padded, i+x.stride) {
		gram := (binary.LittleEndian.Uint64(padded[i:]) | caseBits) & x.mask()
		for _, place := range x.grams[gram] {
			n := &x.needles[place.needle]
			if !s.wanted(n.value, l.rank(false)) {
				continue
			}
			at := n.extend(text, i, place.offset)
			if matched := at.hi - at.lo; matched >= n.need && s.wanted(n.value, l.rank(matched < len(n.text))) {
				raw := alnum.locate(l.data, at)
				s.record(n.value, l, raw, n.names(s.values[n.value], l.data[raw.lo:raw.hi], matched))
			}
		}
	}
}

// extend returns how far text agrees with n, when text[i] is n.text[offset].
func (n *needle) extend(text []byte, i, offset int) span {
	shift := offset - i
	at := span{i, i}
	for at.lo > 0 && at.lo+shift > 0 && text[at.lo-1]|caseBit == n.text[at.lo-1+shift] {
		at.lo--
	}
	for at.hi < len(text) && at.hi+shift < len(n.text) && text[at.hi]|caseBit == n.text[at.hi+shift] {
		at.hi++
	}
	return at
}

// names says how raw, which holds matched characters of n, differs from v.
func (n *needle) names(v Value, raw []byte, matched int) []string {
	var names []string
	if !bytes.Contains(bytes.ToLower(n.turn.apply([]byte(v.Text))), bytes.ToLower(raw)) {
		names = separatorNames(raw, func(r rune) bool {
			return unicode.IsLetter(r) || unicode.IsDigit(r) || !v.Decoy && strings.ContainsRune(v.Text, r)
		})
		switch {
		case len(names) > 0:
		case len(raw) == matched:
			names = []string{nameJoined}
		case bytes.ContainsRune(raw, ' '):
			names = []string{nameSpaced}
		default:
			names = []string{nameSplit}
		}
	}
	names = append(names, n.turn.names()...)
	if matched < len(n.text) {
		names = append(names, namePartial)
	}
	return names
}
