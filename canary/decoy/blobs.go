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
	digits     = setOf("0123456789")
	beyondHex  = setOf("ghijklmnopqrstuvwxyzGHIJKLMNOPQRSTUVWXYZ")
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
					b.judge(l.data[judged:token.hi], need)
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
func (b *blob) judge(text []byte, window int) {
	for end := 0; end < len(text) && !(b.mixed && b.numeric); {
		start := end
		if end += window; len(text)-end < window/2 {
			end = len(text)
		}
		var chars, pairs int
		var before, digit, letter uint8
		for _, c := range text[start:end] {
			chars += int(alnum[c])
			pairs += int(before & lowerCase[c])
			before = lowerCase[c] | before&^alnum[c]
			digit |= digits[c]
			letter |= beyondHex[c]
		}
		b.mixed = b.mixed || letter == 1 && 2*pairs < chars
		b.numeric = b.numeric || digit == 1
	}
}

const edgeBatch = 256

// tokenEdges fills edges with the starts and ends of some tokens of data, and
// returns where to go on. Its main loop has no branch for words to upset.
func tokenEdges(edges *[edgeBatch]int, data []byte, from int) ([]int, int) {
	end := min(len(data), from+len(edges)-2)
	var n, inside uint8
	set := blobChars
	for i, c := range data[from:end] {
		member := set[c]
		edges[n] = from + i
		n += inside ^ member
		inside = member
	}
	if inside == 1 {
		for end < len(data) && blobChars[data[end]] == 1 {
			end++
		}
		edges[n] = end
		n++
	}
	return edges[:n], end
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
		values := r.valuesUnder(rotation)
		for run := nextRun(symbols, values, 0, need); run.hi > 0 && s.work >= 0; run = nextRun(symbols, values, run.hi, need) {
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

// decodeReading decodes the run that has just been packed, and reports whether
// that settled the whole blob.
func (s *scan) decodeReading(l *layer, blob span, how reading) bool {
	scratch := &s.scratch[l.depth]
	scratch.decoded = shiftBits(scratch.decoded, scratch.packed, how.skip)
	// The decoded bytes are no layer to visit, but the parent of their text.
	decoded := &layer{data: scratch.decoded, parent: l, depth: l.depth, viewed: l.viewed, explain: func(at span) (span, []string) {
		at, names := how.explain(at)
		return span{blob.lo + at.lo, blob.lo + at.hi}, names
	}}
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
func nextRun(symbols []byte, values *[256]byte, from, need int) span {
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
