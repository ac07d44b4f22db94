package decoy

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"slices"
	"strings"
	"unicode"
)

const notSymbol = 0xff

// A radix is an encoding in which each character stands for a few bits.
type radix struct {
	name string
	bits int
	// members are the characters that are not skipped as separators.
	members *byteSet
	// values maps a character to its bits or to notSymbol: as it stands, and
	// after rot13.
	values [2][256]byte
}

const (
	upperCase    = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	base64Common = upperCase + alphabet
)

var (
	radix64    = newRadix(nameBase64, 6, base64Common+"+/")
	radix64URL = newRadix(nameBase64URL, 6, base64Common+"-_")
	radix32    = newRadix(nameBase32, 5, upperCase+"234567", strings.ToLower(upperCase)+"234567")
	radix16    = newRadix(nameHex, 4, "0123456789abcdef", "0123456789ABCDEF")
)

func newRadix(name string, width int, alphabets ...string) *radix {
	r := &radix{name: name, bits: width, members: setOf(base64Common + alphabets[0])}
	for c := range 256 {
		r.values[0][c], r.values[1][c] = notSymbol, notSymbol
	}
	for _, symbols := range alphabets {
		for value, c := range []byte(symbols) {
			r.values[0][c], r.values[1][rot13[c]] = byte(value), byte(value)
		}
	}
	return r
}

func (r *radix) valuesUnder(t turn) *[256]byte { return &r.values[t/rotated] }

// symbolsIn returns how many characters lie wholly inside n encoded bytes, at
// the worst alignment.
func (r *radix) symbolsIn(n int) int { return (n*8 - r.bits + 1) / r.bits }

// pack returns the bits of symbols, as t reads them, in buf if it has room.
// Eight bytes of zeros follow, for shiftBits. A stray character gives stray bits.
func (r *radix) pack(buf, symbols []byte, t turn) []byte {
	size := (len(symbols)*r.bits + 7) / 8
	buf = slices.Grow(buf[:0], size+16)[:size+16]
	values := r.valuesUnder(t)
	width := uint(r.bits) & 7
	mask := (uint64(1)<<width - 1) * 0x0101010101010101
	for n := 0; len(symbols) > 0; n += r.bits {
		var group [8]byte
		if len(symbols) < len(group) {
			copy(group[int(t&reversed)*(len(group)-len(symbols)):], symbols)
			symbols = nil
		} else if rest := len(symbols) - len(group); t&reversed != 0 {
			group, symbols = [8]byte(symbols[rest:]), symbols[:rest]
		} else {
			group, symbols = [8]byte(symbols), symbols[len(group):]
		}
		w := uint64(values[group[0]])<<56 | uint64(values[group[1]])<<48 | uint64(values[group[2]])<<40 |
			uint64(values[group[3]])<<32 | uint64(values[group[4]])<<24 | uint64(values[group[5]])<<16 |
			uint64(values[group[6]])<<8 | uint64(values[group[7]])
		if t&reversed != 0 {
			w = bits.ReverseBytes64(w)
		}
		// Close the gaps between the values: in pairs, then fours, then all.
		w &= mask
		w = w>>8&0x00ff00ff00ff00ff<<width | w&0x00ff00ff00ff00ff
		w = w>>16&0x0000ffff0000ffff<<(2*width) | w&0x0000ffff0000ffff
		w = w>>32<<(4*width) | w&0xffffffff
		binary.BigEndian.PutUint64(buf[n:], w<<((64-8*width)&63))
	}
	clear(buf[size:])
	return buf[:size+8]
}

// shiftBits returns the bytes that start skip bits into the result of pack.
func shiftBits(buf, packed []byte, skip int) []byte {
	size := len(packed) - 8
	buf = slices.Grow(buf[:0], size+8)[:size+8]
	for i := 0; i < size; i += 8 {
		next := packed[i : i+9]
		binary.BigEndian.PutUint64(buf[i:i+8], binary.BigEndian.Uint64(next)<<(skip&7)|uint64(next[8])<<(skip&7)>>8)
	}
	return buf[:size]
}

// A reading is one way to decode a run of characters.
type reading struct {
	radix *radix
	turn  turn
	// skip is the number of bits before the first whole byte.
	skip int
	// run is the place of the characters among the members of kept in source.
	run    span
	kept   *byteSet
	source []byte
}

// locate maps a span of the decoded bytes to a span of source.
func (r reading) locate(at span) span {
	width, n := r.radix.bits, r.run.hi-r.run.lo
	at = span{min(n, (at.lo*8+r.skip)/width), min(n, (at.hi*8+r.skip+width-1)/width)}
	at = r.turn.undo(at, n)
	return r.kept.locate(r.source, span{r.run.lo + at.lo, r.run.lo + at.hi})
}

// explain is locate, and names the disguises.
func (r reading) explain(at span) (span, []string) {
	at = r.locate(at)
	raw := r.source[at.lo:at.hi]
	// Line breaks are part of these encodings, and so are separators of hex.
	names := separatorNames(raw, func(c rune) bool {
		return c < 0x80 && r.radix.members[c] == 1 || c == '\n' || c == '\r' ||
			r.radix == radix16 && strings.ContainsRune(" :-,", c)
	})
	name := r.radix.name
	if r.radix == radix64URL && !bytes.ContainsAny(raw, "-_") {
		name = nameBase64
	}
	turn := r.turn
	if !bytes.ContainsFunc(raw, unicode.IsLetter) {
		turn &^= rotated // it leaves digits as they are
	}
	return at, slices.Concat(names, turn.names(), []string{name})
}

// longRun is the length by which runs of one byte are shortened. Hex of hex
// holds runs of '3' that halve at each layer, so this keeps their alignment.
const longRun = 1 << maxDepth

// descendText visits the part of decoded at a span, which is text. A long run
// of one byte decodes to another such run in many readings, and holds no value,
// so it is cut short first.
func (s *scan) descendText(l *layer, decoded []byte, at span, explain func(span) (span, []string)) {
	text := decoded[at.lo:at.hi]
	cuts := longRuns(text)
	if len(cuts) > 0 {
		var kept []byte
		from := 0
		for _, cut := range cuts {
			kept = append(kept, text[from:cut.lo]...)
			from = cut.hi
		}
		text = append(kept, text[from:]...)
	}
	s.descend(l, text, func(in span) (span, []string) {
		for _, cut := range cuts {
			if in.lo >= cut.lo {
				in.lo += cut.hi - cut.lo
			}
			if in.hi > cut.lo {
				in.hi += cut.hi - cut.lo
			}
		}
		return explain(span{at.lo + in.lo, at.lo + in.hi})
	})
}

// longRuns returns the spans whose removal leaves each run of one byte in text
// shorter than twice longRun.
func longRuns(text []byte) []span {
	var cuts []span
	for i := 0; i+longRun < len(text); i += longRun {
		if text[i] != text[i+longRun] {
			continue
		}
		end := i
		for end < len(text) && text[end] == text[i] {
			end++
		}
		if extra := (end - i - longRun) / longRun * longRun; extra > 0 {
			cuts = append(cuts, span{i, i + extra})
			i += extra
		}
	}
	return cuts
}
