package decoy

import "bytes"

// This file joins pieces of text that were put in base64 one by one. Padding
// shifts the alignment after each piece, so no lane reads two of them.

const (
	groupLen = 4
	// widestSeam is the most punctuation that may stand between two pieces.
	widestSeam = 8
)

// decodePadded visits the text of each row of groups with padding inside it.
func (s *scan) decodePadded(l *layer) {
	data := l.data
	var text []byte
	for from, done := 0, 0; s.work >= 0; {
		i := bytes.IndexByte(data[from:], '=')
		if i < 0 {
			return
		}
		from += i + 1
		padsSymbol := i > 0 && blobChars[data[from-2]] == 1
		if from < len(data) && data[from] == '=' {
			from++
		}
		if !padsSymbol || from-groupLen < done {
			continue
		}
		if _, n := readGroup(data[from-groupLen:]); n == 0 {
			continue
		}
		row := span{rowStart(data, from-groupLen, done), from}
		text = text[:0]
		for at := row.lo; ; at = skipSeam(data, row.hi, 1) {
			group, n := readGroup(data[at:])
			if n == 0 {
				break
			}
			text, row.hi = append(text, group[:n]...), at+groupLen
		}
		if row.hi > from && len(text) >= s.shortest {
			s.descendText(l, text, span{0, len(text)}, func(span) (span, []string) { return row, []string{nameSplit, nameBase64} })
		}
		done = max(row.hi, from)
		from = done
	}
}

// rowStart goes back from the group at data[at] over those before it, to floor.
func rowStart(data []byte, at, floor int) int {
	for {
		before := skipSeam(data, at-1, -1) + 1 - groupLen
		if before < floor {
			return at
		}
		if _, n := readGroup(data[before:]); n == 0 {
			return at
		}
		at = before
	}
}

// skipSeam returns the first place from i on, by step, that is no separator.
func skipSeam(data []byte, i, step int) int {
	for range widestSeam {
		if i < 0 || i >= len(data) || radix64.members[data[i]] == 1 {
			break
		}
		i += step
	}
	return i
}

// readGroup decodes the group at the start of data. n is 0 unless it is text.
func readGroup(data []byte) (text [3]byte, n int) {
	if len(data) < groupLen {
		return text, 0
	}
	symbols := bytes.TrimRight(data[:groupLen], "=")
	var bits uint32
	for i, c := range symbols {
		value := min(radix64.values[0][c], radix64URL.values[0][c])
		if value == notSymbol {
			return text, 0
		}
		bits |= uint32(value) << (18 - 6*i)
	}
	text, n = [3]byte{byte(bits >> 16), byte(bits >> 8), byte(bits)}, max(len(symbols)-1, 0)
	if textEnd(text[:n], 0) < n {
		return text, 0
	}
	return text, n
}
