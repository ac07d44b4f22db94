package decoy

import (
	"bytes"
	"math/bits"
	"sync"
)

// This file follows the lanes for values of about gramLen characters. One
// character says too little for those: every tenth place of source code
// starts a run that is open for long enough. Two characters tell a whole byte, or nearly.
//
// A table for each place of the period would not fit a cache. So there is one,
// whose words have a row of 8 bits for each phase, and a word is turned by one
// row for each character. A row has a column for each turn of base32 and of
// base64. Hex, which is seldom open, shares those of base64.

// pairRow is more than the distance from '0' to 'z', so that pairs differ.
const pairRow = 'z' - '0' + 2

// pastEnd stands for the characters after the end of a text.
const pastEnd = 'z' + 1

var padding = bytes.Repeat([]byte{pastEnd}, 3*block)

type pairTable struct {
	// open gives the bits that allow a pair of characters at index 0.
	open [pairRow*255 + 256]uint64
	// lanes gives the lanes that each bit stands for.
	lanes [64]uint64
}

const base64Columns = 0xf0f0f0f0f0f0f0f0

func pairIndex(a, b byte) int { return int(a)*pairRow + int(b) }

var pairs = sync.OnceValue(func() *pairTable {
	table := new(pairTable)
	for bit, l := range lanes().lanes {
		var mask uint64
		for row := range period {
			// A row's lanes started a byte that many characters ago.
			if l.offset(-row) == 0 {
				column := int(l.turn)
				if l.radix != radix32 {
					column += turns
				}
				mask |= 1 << (8*row + column)
				table.lanes[8*row+column] |= 1 << bit
			}
		}
		table.add(l, mask)
	}
	for c := byte('0'); c <= pastEnd; c++ {
		table.open[pairIndex(c, pastEnd)] = ^uint64(0)
	}
	return table
})

// add sets mask for the pairs in whose first character, as l reads them, either
// no byte starts or one that may be text.
func (t *pairTable) add(l lane, mask uint64) {
	first, values, width := 0, l.radix.valuesUnder(l.turn), l.radix.bits
	if l.turn&reversed != 0 {
		first = 1
	}
	// head bits of the character come before the start of a byte.
	head := -l.offset(first) & 7
	free := head >= width
	known := min(8, 2*width-head)
	starts := &textBits()[0][known]
	// As in pack, a stray character has all its bits set. Hex allows none.
	chars := make([]byte, 0, len(base64Common))
	for _, c := range []byte(base64Common) {
		if l.radix != radix16 || values[c] != notSymbol {
			chars = append(chars, c)
		}
	}
	own, fromNext := uint(max(width-head, 0))&7, uint(max(known-width+head, 0))&7
	symbol, unused := byte(1<<width-1), (uint(width)-fromNext)&7
	for _, a := range chars {
		start := values[a] & (1<<own - 1)
		if !free && !textBits()[0][own][start] {
			continue
		}
		row, step := pairIndex(a, 0), pairIndex(0, 1)
		if first == 1 {
			row, step = pairIndex(0, a), pairIndex(1, 0)
		}
		for _, b := range chars {
			if free || starts[start<<fromNext|values[b]&symbol>>unused] {
				t.open[row+int(b)*step] |= mask
			}
		}
	}
}

// decodeShortText is decodeText for short values. Between the bytes before and
// after 8 of text, 11 pairs in a row are open in base64, and 13 in base32 and hex.
// Two whole blocks are among them.
func (s *scan) decodeShortText(l *layer, text []byte) {
	table, single := pairs(), lanes()
	padded := append(text, padding...)
	var done [64]int
	// one and two have the bits that were open in the last one and two blocks.
	// tailN has those of the last N pairs, oneN of N more than a block, and twoN of N more than two.
	const all = ^uint64(0)
	var one, two, one1, one2, one3, two1, two2, two3 uint64
	tail1, tail2, tail3 := all, all, all
	for i := 0; i+block < len(padded); i += block {
		c, by := padded[i:i+block+1], -8*i
		m0 := bits.RotateLeft64(table.open[pairIndex(c[0], c[1])], by)
		m1 := bits.RotateLeft64(table.open[pairIndex(c[1], c[2])], by-8)
		m2 := bits.RotateLeft64(table.open[pairIndex(c[2], c[3])], by-16)
		m3 := bits.RotateLeft64(table.open[pairIndex(c[3], c[4])], by-24)
		head2 := m0 & m1
		head3 := head2 & m2
		whole := head3 & m3
		eleven := two3 | two2&m0 | two1&head2 | two&head3
		thirteen := two3&head2 | two2&head3 | two&whole
		if found := eleven&base64Columns | thirteen; found != 0 && i-block < len(text) {
			s.decodeLanesAt(l, text, i-block, table.lanesOf(found), single, &done)
		}
		two, two1, two2, two3 = one&whole, one1&whole, one2&whole, one3&whole
		one, one1, one2, one3 = whole, tail1&whole, tail2&whole, tail3&whole
		tail1, tail2, tail3 = m3, m2&m3, m1&m2&m3
	}
}

func (t *pairTable) lanesOf(found uint64) (lanes uint64) {
	for ; found != 0; found &= found - 1 {
		lanes |= t.lanes[bits.TrailingZeros64(found)]
	}
	return lanes
}

// decodeLanesAt decodes those of some lanes that are open at text[i]. done has
// the end of the last run of each lane.
func (s *scan) decodeLanesAt(l *layer, text []byte, i int, some uint64, table *laneTable, done *[64]int) {
	for some &= table.open[i%period][text[i]]; some != 0; some &= some - 1 {
		if bit := bits.TrailingZeros64(some); i >= done[bit] {
			run := table.runAround(text, span{i, i + 1}, bit)
			done[bit] = run.hi
			s.decodeLane(l, text, run, &table.lanes[bit])
		}
	}
}
