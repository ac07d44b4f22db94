package decoy

import (
	"encoding/binary"
	"math/bits"
)

// This file rules out most readings of a blob without decoding them. Names in
// source code look like blobs to a scanner of short values, and each has up to
// 32 readings. A word of packed bits is tested at every bit at once: bit p of a
// mask says something of the byte that starts at bit p.

const (
	// screenStep bytes of a word are judged; the others are the bytes after them.
	screenStep = 5
	stepBits   = 8 * screenStep
	// maxScreened bytes of noise pass in every reading.
	maxScreened = 512
	everySkip   = 0xff
)

// screen returns the readings of packed, the result of pack, that may hold a
// value: bit 7-skip stands for shiftBits with that skip. Such a reading has
// more than gramLen bytes of UTF-8, UTF-16, or a header of compressed data.
func (s *scan) screen(packed []byte) uint8 {
	size := len(packed) - 8
	if !s.onlyASCII || size > maxScreened {
		return everySkip
	}
	var found, good1, good2, good4, before2, before3, before4, units2 uint64
	// Each test looks at a byte and at the two after it.
	for i := 0; i+2 < size; i += screenStep {
		w := binary.BigEndian.Uint64(packed[i:])
		b00, b01, b10, b11 := ^w&^(w<<1), ^w&(w<<1), w&^(w<<1), w&(w<<1)
		zeros, ones := b00&(b00<<2), b11&(b11<<2) // four in a row

		// Of the bytes below 20, text has only 00 and some from 08 to 0f.
		text := b01 | b00&(w<<2|^(w<<3)&(w<<4|zeros<<4))
		// These begin a character of at least 2, 3 and 4 bytes.
		lead2 := b11 &^ (ones & (w << 4))
		lead3, lead4 := lead2&(w<<2), lead2&ones
		expected := lead2>>8 | before2<<(stepBits-8) | lead3>>16 | before3<<(stepBits-16) | lead4>>24 | before4<<(stepBits-24)
		before2, before3, before4 = lead2, lead3, lead4
		starts, cont := text|lead2, b10&expected
		good := text&(starts<<8) | cont&((starts|cont)<<8) | (cont<<8)&(lead2&(starts<<16)&^lead3|lead3&(cont<<16))

		// UTF-16 has the high bytes 00 and ff, and 20 and fe in what is invisible.
		high := zeros&(zeros<<4) | ones&(ones<<4)
		unit := high | ones&(b11<<4)&(w<<6) | b00&(b10<<2)&(zeros<<4)
		units := unit & (unit << 16)
		// 1f 8_ 0_ of gzip, 50 4_ 0_ of zip, and 78 and a flag byte of zlib.
		marks := (b00&(b01<<2)&(ones<<4)&(b10<<8) | b01&(b01<<2)&(zeros<<4)&(b01<<8)) & (b00 << 10) & (zeros << 16)
		marks |= b01 & (b11 << 2) & (b10 << 4) & (b00 << 6) &^ (w << 10) &^ (w<<11 ^ w<<12) &^ (w<<9 ^ w<<14) & (w<<11 ^ w<<15)
		// Four units in a row.
		marks |= units & (units>>32 | units2>>(64-stepBits)<<32)
		units2 = units

		inside := ^uint64(0) << (64 - 8*min(screenStep, size-2-i))
		good, marks = good&inside>>(64-stepBits), marks&inside>>(64-stepBits)
		// Seven good bytes in a row, by doubling, make nine of UTF-8.
		const step = 1<<stepBits - 1
		next2 := good & (good>>8 | good1<<(stepBits-8)&step)
		next4 := next2 & (next2>>16 | good2<<(stepBits-16)&step)
		found |= marks | next4&(next4>>24|good4<<(stepBits-24)&step)
		good1, good2, good4 = good, next2, next4
	}
	found |= found >> 32
	found |= found >> 16
	skips := uint8(found | found>>8)
	// zlib with a small window counts only at the start.
	w := binary.BigEndian.Uint32(packed)
	for starts := uint8(w << 4 &^ (w | w<<5 | w<<6 | w<<7 | w<<10) >> 24); starts != 0; starts &= starts - 1 {
		if w<<(7-bits.TrailingZeros8(starts))>>16%31 == 0 {
			skips |= starts & -starts
		}
	}
	return skips
}
