package decoy

import (
	"bytes"
	"encoding/binary"
	"unicode/utf8"
)

// findWideText visits the stretches of UTF-8 in l that the lanes do not read.
// It returns the longest stretch of any text.
func (s *scan) findWideText(l *layer) (longest span) {
	data, stride := l.data, s.shortest-8+1
	for i, done := 0, 0; i+8 <= len(data); i += stride {
		// Text that is long enough goes on to one side or the other.
		if !maybeUTF8(data, i) || !maybeUTF8(data, max(i-stride/2, 0)) && !maybeUTF8(data, min(i+stride/2, len(data)-8)) {
			continue
		}
		at := textAround(data, i+3, done)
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
		i = max(i, done-stride)
	}
	return longest
}

// escapesLanes reports whether r is beyond ASCII, or is one of the characters
// whose base64 can hold punctuation, which the lanes drop.
func escapesLanes(r rune) bool { return r >= '~' || r == '>' || r == '?' }

// maybeUTF8 reports whether the eight bytes at data[i] could come from the
// middle of UTF-8: each lead byte must be followed as it says.
func maybeUTF8(data []byte, i int) bool {
	w := binary.LittleEndian.Uint64(data[i:])
	high := w & 0x8080808080808080
	lead := high & (w << 1)
	lead3 := lead & (w << 2)
	expected := lead<<8 | lead3<<16 | lead3&(w<<3)<<24
	// Bytes 0x10 to 0x1f rule out most of what is left.
	control := (w&0xf0f0f0f0f0f0f0f0 ^ 0x1010101010101010)
	control = (control - 0x0101010101010101) &^ control & 0x8080808080808080
	return (expected^high^lead)&^(0x808080&^expected)|control == 0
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
