package decoy

import (
	"bytes"
	"math/bits"
	"strings"
)

// This file finds what the lanes cannot: compressed data and text beyond ASCII
// in base64, base32 and hex. That takes decoding every reading in full, so it
// is done only for blobs: long tokens, and rows of tokens of one length.

var (
	blobChars  = setOf(base64Common + "+/-_")
	lowerCase  = setOf(strings.ToLower(upperCase))
	upperChars = setOf(upperCase)
)

// A blob is a span that may be encoded, with the token before it and the token
// after it, which may be its ends.
type blob struct {
	span
	// mixed says that it may be base64, and numeric that it may be base32 or hex.
	mixed, numeric bool
}

// decodeBlobs decodes each blob of l.
func (s *scan) decodeBlobs(l *layer) {
	need := radix64.symbolsIn(s.shortest)
	var b blob
	var last span
	rowStart, rowChars, judged := 0, 0, 0
	var edges [edgeBatch]int
	for from := 0; from < len(l.data); {
		var tokens []int
		tokens, from = tokenEdges(&edges, l.data, from)
		for ; len(tokens) > 1; tokens = tokens[2:] {
			token := span{tokens[0], tokens[1]}
			if rowChars >= need {
				b.hi = token.hi
			}
			size := token.hi - token.lo
			if size != last.hi-last.lo {
				rowStart, rowChars, judged = last.lo, 0, token.lo
			}
			if rowChars += size; rowChars >= need {
				if rowStart > b.hi {
					s.decodeBlob(l, b)
					b = blob{span: span{lo: rowStart}}
				}
				b.hi = token.hi
				if rowChars%need < size {
					b.judge(l.data, span{judged, token.hi}, need)
					judged = token.hi
				}
			}
			last = token
		}
	}
	s.decodeBlob(l, b)
}

// judge notes which encodings any window of text could be in. One lower-case
// letter follows another in most of a name or a path, and in a sixth of base64.
func (b *blob) judge(data []byte, at span, window int) {
	for end := at.lo; end < at.hi && !(b.mixed && b.numeric); {
		start := end
		if end += window; at.hi-end < window/2 {
			end = at.hi
		}
		// A window has at most 32 characters, and they are read 16 at a time.
		var chars, lower, others uint64
		for i := start; i < end; i += 16 {
			var last [16]byte
			c := &last
			if i+16 <= len(data) {
				c = (*[16]byte)(data[i:])
			} else {
				copy(last[:], data[i:])
			}
			const eachKind = 0x0101010101
			inside := uint64(1)<<(min(end-i, 16)&31) - 1
			first, second := kindsOf((*[8]byte)(c[:]))&(inside&0xff*eachKind), kindsOf((*[8]byte)(c[8:]))&(inside>>8*eachKind)
			chars |= (first>>kindAlnum&0xff | second>>kindAlnum&0xff<<8) << ((i - start) & 63)
			lower |= (first>>kindLower&0xff | second>>kindLower&0xff<<8) << ((i - start) & 63)
			others |= first | second
		}
		// The carry takes a letter's bit over separators.
		pairs := (lower<<1 + ^chars) & lower
		b.mixed = b.mixed || 2*bits.OnesCount64(pairs) < bits.OnesCount64(chars) && others>>kindBeyondHex&0xff != 0
		b.numeric = b.numeric || others>>kindDigit&0xff != 0
	}
}

const edgeBatch = 256

// tokenEdges fills edges with the starts and ends of some tokens of data, and
// returns where to go on. It reads 64 bytes into a word, and has no branch for
// each token.
func tokenEdges(edges *[edgeBatch]int, data []byte, from int) ([]int, int) {
	var n uint8
	var inside uint64
	for ; from < len(data) && n < edgeBatch-64-8; from += 64 {
		var last [64]byte
		c := &last
		if from+64 <= len(data) {
			c = (*[64]byte)(data[from:])
		} else {
			copy(last[:], data[from:])
		}
		var members uint64
		for i := 56; i >= 0; i -= 8 {
			members = members<<8 | kindsOf((*[8]byte)(c[i:]))&0xff
		}
		changes := members ^ (members<<1 | inside)
		inside = members >> 63
		at := n
		n += uint8(bits.OnesCount64(changes))
		for ; changes != 0; at += 4 {
			for k := range uint8(4) {
				edges[at+k] = from + bits.TrailingZeros64(changes)
				changes &= changes - 1
			}
		}
	}
	if inside == 1 {
		for from < len(data) && blobChars[data[from]] == 1 {
			from++
		}
		edges[n] = from
		n++
	}
	return edges[:n], from
}

func (s *scan) decodeBlob(l *layer, b blob) {
	if b.mixed {
		s.decodeBase64(l, b.span)
	}
	if b.numeric {
		s.decodeRuns(l, b.span, radix32)
		s.decodeRuns(l, b.span, radix16)
	}
}

// decodeBase64 tries both alphabets, since the punctuation of one may be the
// separator of the other, but spares a long blob the one that it cannot be in.
func (s *scan) decodeBase64(l *layer, blob span) {
	const long = 4096
	source := l.data[blob.lo:blob.hi]
	if len(source) < long || holdsEither(source, '+', '/') || bytes.IndexByte(source, '_') < 0 {
		s.decodeRuns(l, blob, radix64)
	}
	if !holdsEither(source, '-', '_') {
		return
	}
	for part := range bytes.SplitSeq(source, []byte("+")) {
		if holdsEither(part, '-', '_') {
			s.decodeRuns(l, span{blob.lo, blob.lo + len(part)}, radix64URL)
		}
		blob.lo += len(part) + 1
	}
}

func holdsEither(data []byte, a, b byte) bool {
	return bytes.IndexByte(data, a) >= 0 || bytes.IndexByte(data, b) >= 0
}

// decodeRuns decodes each stretch of a blob that is valid in r, in every reading.
func (s *scan) decodeRuns(l *layer, blob span, r *radix) {
	scratch := &s.scratch[l.depth]
	source := l.data[blob.lo:blob.hi]
	scratch.symbols = r.members.keep(scratch.symbols, source)
	symbols, need := scratch.symbols, r.symbolsIn(s.shortest)
	for _, rotation := range []turn{0, rotated} {
		for run := r.nextRun(symbols, rotation, 0, need); run.hi > 0 && s.work >= 0; run = r.nextRun(symbols, rotation, run.hi, need) {
			if r == radix32 && isChanceBase32(symbols[run.lo:run.hi]) {
				continue
			}
			for _, t := range []turn{rotation, rotation | reversed} {
				scratch.packed = r.pack(scratch.packed, symbols[run.lo:run.hi], t)
				skips := s.screen(scratch.packed)
				for skip := 0; skip < 8; skip += 1 << bits.TrailingZeros(uint(r.bits)) {
					if skips&(0x80>>skip) != 0 && s.decodeReading(l, blob, reading{r, t, skip, run, r.members, source}) {
						return
					}
				}
			}
		}
	}
}

// A blobReading holds decoded bytes that are no layer to visit, but the parent of
// their text. Most hold none, so each depth reuses one.
type blobReading struct {
	layer layer
	start int
	how   reading
}

func (b *blobReading) explain(at span) (span, []string) {
	at, names := b.how.explain(at)
	return span{b.start + at.lo, b.start + at.hi}, names
}

// decodeReading decodes the run that has just been packed, and reports whether
// that settled the whole blob.
func (s *scan) decodeReading(l *layer, blob span, how reading) bool {
	scratch := &s.scratch[l.depth]
	scratch.decoded = shiftBits(scratch.decoded, scratch.packed, how.skip)
	if s.readings[l.depth] == nil {
		s.readings[l.depth] = new(blobReading)
		s.readings[l.depth].layer.explain = s.readings[l.depth].explain
	}
	open := s.readings[l.depth]
	open.start, open.how = blob.lo, how
	open.layer = layer{data: scratch.decoded, parent: l, depth: l.depth, viewed: l.viewed, explain: open.layer.explain}
	decoded := &open.layer
	text := s.findWideText(decoded)
	s.decodeBinary(decoded)
	settled := how.radix.bits == radix64.bits && text.hi-text.lo > max(settledLen, len(decoded.data)/2)
	if settled {
		s.decodeAround(l, blob, how, text)
	}
	return settled
}

// settledLen bytes of text show which reading of base64 is the right one.
const settledLen = 4096

// decodeAround tries the other readings only on what lies beside text. Since
// text is most of the blob, time stays linear.
func (s *scan) decodeAround(l *layer, blob span, how reading, text span) {
	// The ends of the text may be chance, and belong to their neighbours.
	const overlap = 64
	at := how.locate(span{text.lo + overlap, text.hi - overlap})
	s.decodeRuns(l, span{blob.lo, blob.lo + at.lo}, how.radix)
	s.decodeRuns(l, span{blob.lo + at.hi, blob.hi}, how.radix)
}

// nextRun returns the first run of at least need symbols that have values, or
// the zero span. It tests each window from its end, to skip most of the rest.
func (r *radix) nextRun(symbols []byte, t turn, from, need int) span {
	// Every member of base64 has a value.
	if r.bits == radix64.bits && from+need <= len(symbols) {
		return span{from, len(symbols)}
	}
	values := r.valuesUnder(t)
	for known := from; from+need <= len(symbols); {
		i := from + need
		for i > known && values[symbols[i-1]] != notSymbol {
			i--
		}
		if i > known {
			from, known = i, from+need
			continue
		}
		end := from + need
		for end < len(symbols) && values[symbols[end]] != notSymbol {
			end++
		}
		return span{from, end}
	}
	return span{}
}

// isChanceBase32 reports whether run is short and keeps changing its case, as
// the stretches of base64 do that happen to lack the digits 0, 1, 8 and 9.
func isChanceBase32(run []byte) bool {
	if len(run) >= 80 {
		return false
	}
	changes := 0
	for i := 1; i < len(run); i++ {
		changes += int(lowerCase[run[i-1]]&upperChars[run[i]] | upperChars[run[i-1]]&lowerCase[run[i]])
	}
	return changes*5 > len(run)
}
