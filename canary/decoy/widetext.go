package decoy

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"unicode/utf8"
)

// findWideText visits the stretches of UTF-8 in l that the lanes do not read.
// It returns the longest stretch of any text.
func (s *scan) findWideText(l *layer) (longest span) {
	data, reach := l.data, s.shortest-8
	// No stretch that is still to be found starts before from.
	for from, done := 0, 0; from+reach+8 <= len(data); {
		i := from + reach
		if faults := faultsOfUTF8(binary.LittleEndian.Uint64(data[i:])); faults != 0 {
			from = i + bits.Len64(faults)/8
			continue
		}
		at := textAround(data, i+3, done)
		from = max(from+1, at.hi)
		if at.hi-at.lo < s.shortest {
			continue
		}
		if bytes.ContainsFunc(data[at.lo:at.hi], escapesLanes) && s.mayHoldValue(data[at.lo:at.hi]) {
			s.descendText(l, data, at, func(at span) (span, []string) { return at, nil })
		}
		if at.hi-at.lo > longest.hi-longest.lo {
			longest = at
		}
		done = at.hi
	}
	return longest
}

// escapesLanes reports whether r is beyond ASCII, or is one of the characters
// whose base64 can hold punctuation, which the lanes drop.
func escapesLanes(r rune) bool { return r >= '~' || r == '>' || r == '?' }

// faultsOfUTF8 sets the top bit of some of the 8 bytes of w that cannot be part of
// text in UTF-8: control bytes, a lead byte that nothing continues, and a
// continuation of ASCII.
func faultsOfUTF8(w uint64) uint64 {
	const each, top = 0x0101010101010101, 0x8080808080808080
	low := w &^ top
	// The bytes from 1 to 8, and from 14 to 31.
	control := ((low+0x7f*each)&^(low+0x77*each) | (low+0x72*each)&^(low+0x60*each)) &^ w
	lead, cont := w&(w<<1), w&^(w<<1)
	return (control | lead&(^cont>>8) | cont&(^w<<8)) & top
}

// textAround returns the stretch of valid UTF-8 text around data[i] that starts
// no earlier than floor.
func textAround(data []byte, i, floor int) span {
	for back := 0; back < 3 && i > floor && !utf8.RuneStart(data[i]); back++ {
		i--
	}
	at := span{i, i}
	for at.lo > floor {
		r, size := utf8.DecodeLastRune(data[floor:at.lo])
		if size == 1 && !isText(byte(r)) {
			break
		}
		at.lo -= size
	}
	for at.hi < len(data) {
		if at.hi = textEnd(data, at.hi); at.hi == len(data) {
			break
		}
		_, size := utf8.DecodeRune(data[at.hi:])
		if size == 1 {
			break
		}
		at.hi += size
	}
	return at
}
