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
// room for the padding of decodeShortText.
func (set *byteSet) keep(buf, data []byte) []byte {
	buf = slices.Grow(buf[:0], len(data)+3*block)[:len(data)]
	n := 0
	for ; len(data) >= 4; data = data[4:] {
		out := buf[n : n+4 : n+4]
		a, b, c, d := data[0], data[1], data[2], data[3]
		i := set[a]
		j := i + set[b]
		k := j + set[c]
		out[0] = a
		out[i&3] = b
		out[j&3] = c
		out[k&3] = d
		n += int(k + set[d])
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

// An index finds needles by their runs of 8 characters. A match holds such a
// run at every offset, so it is enough to probe the text at every stride.
type index struct {
	needles []needle
	grams   map[uint64][]gramPlace
	filter  [1 << filterBits / 64]uint64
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
	x.stride = partLen - gramLen + 1
	for i, n := range x.needles {
		x.stride = min(x.stride, n.need-gramLen+1)
		for offset := range len(n.text) - n.need + min(n.need, partLen) - gramLen + 1 {
			gram := binary.LittleEndian.Uint64(n.text[offset:])
			x.grams[gram] = append(x.grams[gram], gramPlace{i, offset})
			h := hashGram(gram)
			x.filter[h/64] |= 1 << (h % 64)
		}
	}
}

func hashGram(gram uint64) uint64 { return gram * 0x9e3779b97f4a7c15 >> (64 - filterBits) }

// matchIndex records the needles in text, which is l compacted.
func (s *scan) matchIndex(l *layer, text []byte) {
	x := &s.index
	for i := 0; i+gramLen <= len(text); i += x.stride {
		gram := binary.LittleEndian.Uint64(text[i:]) | caseBits
		if h := hashGram(gram); x.filter[h/64]>>(h%64)&1 == 0 {
			continue
		}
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
	at := span{i, i + gramLen}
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
