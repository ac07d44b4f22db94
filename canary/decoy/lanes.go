package decoy

import (
	"bytes"
	"math/bits"
	"sync"
	"unicode"
)

// This file finds ASCII text in base64, base32 and hex, however it is cut up.
//
// With its separators dropped, any prose is valid base64, and there are 56 ways
// to read it: three encodings, forwards or backwards, with or without rot13, at
// each alignment. Each is a lane: one bit of a word. A table gives the lanes in
// which a character could be part of encoded text, so one AND a character
// follows them all. Only a lane that survives for long is decoded.

// period is the number of characters after which every alignment repeats.
const period = 8

type lane struct {
	radix *radix
	turn  turn
	// phase is the place in its group of the character at index 0.
	phase int
}

// offset returns how many bits into a byte the character at index i starts.
func (l lane) offset(i int) int {
	if l.turn&reversed != 0 {
		i = -i
	}
	return (l.phase + i) * l.radix.bits & 7
}

type laneTable struct {
	lanes []lane
	// open gives the lanes that allow a character, by its index modulo period.
	open [period][256]uint64
}

// isText reports whether c is ASCII that text holds. NUL is, for UTF-16.
func isText(c byte) bool { return ' ' <= c && c < 0x7f || '\t' <= c && c <= '\r' || c == 0 }

var textBytes = func() (set [256]bool) {
	for c := range set {
		set[c] = isText(byte(c))
	}
	return set
}()

// textEnd returns the end of the ASCII text that starts at data[i].
func textEnd(data []byte, i int) int {
	for i < len(data) && textBytes[data[i]] {
		i++
	}
	return i
}

// textBits gives, by offset and n, the values of n bits, offset bits into a text byte.
var textBits = sync.OnceValue(func() *[8][9][256]bool {
	occurs := new([8][9][256]bool)
	for c := range byte(0x80) {
		for offset := range 8 {
			for n := 0; offset+n <= 8 && isText(c); n++ {
				occurs[offset][n][c<<offset>>(8-n)] = true
			}
		}
	}
	return occurs
})

var lanes = sync.OnceValue(func() *laneTable {
	table, occurs := new(laneTable), textBits()
	for _, r := range []*radix{radix16, radix32, radix64} {
		for t := range turn(turns) {
			for phase := range 8 >> bits.TrailingZeros(uint(r.bits)) {
				table.lanes = append(table.lanes, lane{r, t, phase})
			}
		}
	}
	for bit, l := range table.lanes {
		for i := range period {
			offset := l.offset(i)
			first := min(l.radix.bits, 8-offset)
			rest := l.radix.bits - first
			for _, c := range []byte(base64Common) {
				if value := l.radix.valuesUnder(l.turn)[c]; value != notSymbol && occurs[offset][first][value>>rest] && occurs[0][rest][value&(1<<rest-1)] {
					table.open[i][c] |= 1 << bit
				}
			}
		}
	}
	return table
})

// block is the number of characters that a lane is followed over in one step.
const block = 4

// decodeText visits the ASCII text that is encoded in text, which is l compacted.
func (s *scan) decodeText(l *layer, text []byte) {
	table := lanes()
	// The shortest value fills this many whole blocks; older ones do not count.
	blocks := (radix64.symbolsIn(s.shortest) - block + 1) / block
	if blocks == 1 && s.onlyASCII {
		s.decodeShortText(l, text)
		return
	}
	var ignore [4]uint64
	for age := blocks; age < len(ignore); age++ {
		ignore[age] = ^uint64(0)
	}
	var age1, age2, age3, before uint64
	for i := 0; i+block <= len(text); i += block {
		open, c := table.open[i&block:][:block], text[i:i+block]
		age0 := open[0][c[0]] & open[1][c[1]] & open[2][c[2]] & open[3][c[3]]
		alive := age0 & (age1 | ignore[1]) & (age2 | ignore[2]) & (age3 | ignore[3])
		for fresh := alive &^ before; fresh != 0; fresh &= fresh - 1 {
			bit := bits.TrailingZeros64(fresh)
			s.decodeLane(l, text, table.runAround(text, span{i - (blocks-1)*block, i + block}, bit), &table.lanes[bit])
		}
		age1, age2, age3, before = age0, age1, age2, alive
	}
}

// runAround returns the stretch of text around run in which a lane is open.
func (t *laneTable) runAround(text []byte, run span, bit int) span {
	mask := uint64(1) << (bit & 63)
	for run.lo > 0 && t.open[(run.lo-1)&(period-1)][text[run.lo-1]]&mask != 0 {
		run.lo--
	}
	for run.hi < len(text) && t.open[run.hi&(period-1)][text[run.hi]]&mask != 0 {
		run.hi++
	}
	return run
}

// decodeLane decodes a run of text in which a lane is open.
func (s *scan) decodeLane(l *layer, text []byte, run span, ln *lane) {
	// This is symbolsIn, without its division.
	if (run.hi-run.lo+2)*ln.radix.bits <= s.shortest*8+1 || s.work < 0 {
		return
	}
	inner := run
	// The characters at the ends may share their bits with bytes that are not text.
	run = span{max(run.lo-1, 0), min(run.hi+1, len(text))}
	first := run.lo
	if ln.turn&reversed != 0 {
		first = run.hi - 1
	}
	skip := -ln.offset(first) & 7
	if s.onlyASCII && ln.lacksLetters(text, run, skip, s.shortest) {
		return
	}
	// rot13 leaves digits as they are, and another lane has read them.
	if ln.turn&rotated != 0 && !bytes.ContainsFunc(text[inner.lo:inner.hi], unicode.IsLetter) {
		return
	}
	scratch := &s.scratch[l.depth]
	scratch.packed = ln.radix.pack(scratch.packed, text[run.lo:run.hi], ln.turn)
	scratch.decoded = shiftBits(scratch.decoded, scratch.packed, skip)
	decoded := scratch.decoded
	for lo := 0; lo+s.shortest <= len(decoded); {
		hi := textEnd(decoded, lo)
		if hi-lo >= s.shortest && s.mayHoldValue(decoded[lo:hi]) {
			s.descendText(l, decoded, span{lo, hi}, reading{ln.radix, ln.turn, skip, run, alnum, l.data}.explain)
		}
		lo = hi + 1
	}
}

// lacksLetters reports whether a run of text is short, and decodes to fewer than
// need letters and digits from skip bits on. Most runs are noise, and end here.
func (l *lane) lacksLetters(text []byte, run span, skip, need int) bool {
	const most = 20
	n, width := run.hi-run.lo, uint(l.radix.bits)&7
	if n > most || run.hi < most || run.lo+most > len(text) {
		return false
	}
	// Two words hold the run and what follows it, with no branch on its length.
	values := l.radix.valuesUnder(l.turn)
	mask, scale := uint64(1)<<width-1, uint64(1)<<width
	var first, second uint64
	if l.turn&reversed == 0 {
		c := (*[most]byte)(text[run.lo:])
		for i := range most / 2 {
			first, second = first*scale+uint64(values[c[i]])&mask, second*scale+uint64(values[c[i+most/2]])&mask
		}
	} else {
		c := (*[most]byte)(text[run.hi-most:])
		for i := range most / 2 {
			first, second = first*scale+uint64(values[c[most-1-i]])&mask, second*scale+uint64(values[c[most/2-1-i]])&mask
		}
	}
	half, size := most/2*width, uint(n)*width
	first, second = first<<(64-half), second<<(64-half)
	high, low := first|second>>half, second<<(64-half)
	high, low = high&^(^uint64(0)>>size), low&^(^uint64(0)>>(max(size, 64)-64))
	high, low = high<<uint(skip)|low>>(64-uint(skip)), low<<uint(skip)
	count := func(w uint64) uint8 {
		return alnum[byte(w>>56)] + alnum[byte(w>>48)] + alnum[byte(w>>40)] + alnum[byte(w>>32)] +
			alnum[byte(w>>24)] + alnum[byte(w>>16)] + alnum[byte(w>>8)] + alnum[byte(w)]
	}
	return int(count(high)+count(low)) < need
}

// mayHoldValue is false for text with too few letters and digits. No decoder
// makes more of them than it reads, short of inflating binary data.
func (s *scan) mayHoldValue(text []byte) bool {
	count := 0
	for _, c := range text {
		if count += int(readable[c]); count >= s.shortest {
			return true
		}
	}
	return !s.onlyASCII
}

// readable has the letters and digits, and the first bytes of their full-width and tag forms.
var readable = setOf(base64Common + "\xef\xf3")
