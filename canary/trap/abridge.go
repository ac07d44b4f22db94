package trap

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/zerotelemetry/zerotelemetry/canary/decoy"
	"github.com/zerotelemetry/zerotelemetry/internal/dynamic/jsonleaf"
)

// This file clears a large call quickly. A full scan reads a file's text about
// eight times: escaped, unescaped and joined with the other strings in several
// ways, for whole decoys and again for pieces. Those readings differ only near
// the text's ends. So the text is read once, for both, and the call is read in
// full with the middle of the text left out. A call in which that finds
// anything gets the full scan, which alone gives verdicts.

const (
	minLong = 32 << 10
	// keptEnd bytes of a long string stay at each end, at least.
	keptEnd = 2 << 10
	// calmLen bytes on each side of a cut have no escape.
	calmLen = 32
)

// An abridgement is a call's arguments with the middles of long strings left out.
type abridgement struct {
	whole []byte
	// short stands for whole[:done].
	short []byte
	done  int

	scanner *decoy.Scanner
	random  string
	scans   sync.WaitGroup
	suspect atomic.Bool
}

func endsToken(r rune) bool { return folded[byte(r)] == 0 && !strings.ContainsRune("_+/-", r) }

// findCut returns the nearest space from i on, by step, that stands among
// ordinary words, or -1. Compressed data is read from its start, which may be in
// another string, so a cut must not fall inside any encoding of it.
func findCut(text []byte, i, step int) int {
	const maxTries, minWords, maxWord = 1000, 4, 16
	for tries := 0; calmLen <= i && i < len(text)-calmLen && tries < maxTries; i += step {
		if text[i] != ' ' || text[i-1] == ' ' {
			continue
		}
		tries++
		near := text[i-calmLen : i+calmLen]
		if bytes.ContainsFunc(near, func(r rune) bool { return r == '%' || r == '\\' || r == '&' || r > '~' }) {
			continue
		}
		// Encoded data comes in long words, or in words of one length.
		var lengths []int
		for word := range bytes.FieldsFuncSeq(near, endsToken) {
			lengths = append(lengths, len(word))
		}
		slices.Sort(lengths)
		if lengths = slices.Compact(lengths); len(lengths) > minWords && lengths[len(lengths)-1] <= maxWord {
			return i
		}
	}
	return -1
}

// parts cuts a long text into a few that overlap, to be scanned side by side.
func parts(text []byte) (list [][]byte) {
	const most, leastLen = 4, 128 << 10
	for size := max(len(text)/most, leastLen); len(text) > size+size/2; {
		end, next := findCut(text, size+keptEnd, 1), findCut(text, size-keptEnd, -1)
		if end < 0 || next < size/2 {
			break
		}
		list, text = append(list, text[:end]), text[next:]
	}
	return append(list, text)
}

// add starts to scan a leaf if it is long, and leaves out its middle.
func (a *abridgement) add(leaf jsonleaf.Leaf) {
	text := leaf.Text
	if len(text) < minLong || leaf.End == 0 {
		return
	}
	head, tail := findCut(text, keptEnd, 1), findCut(text, len(text)-keptEnd, -1)
	if head < 0 || head >= tail {
		return
	}
	quoted, _ := json.Marshal(string(slices.Concat(text[:head], text[tail:]))) // a string always encodes
	a.short = append(append(a.short, a.whole[a.done:leaf.Start]...), quoted...)
	a.done = leaf.End
	a.scans.Go(func() {
		if spellsWindow(a.whole[leaf.Start:leaf.End], a.random) {
			a.suspect.Store(true)
		}
	})
	for _, part := range parts(text) {
		a.scans.Go(func() { a.note(a.scanner.Scan(part)) })
	}
}

// spellsWindow reports whether the letters and digits of quoted hold a window of
// random, perhaps reversed or in rot13. The full scan counts those of escapes
// too, such as the n of a line break.
func spellsWindow(quoted []byte, random string) bool {
	rot13 := func(r rune) rune {
		if r < 'a' {
			return r
		}
		return 'a' + (r-'a'+13)%26
	}
	const hashBits, step = 15, 4
	hash := func(letters uint32) uint32 { return letters * 0x9e3779b1 >> (32 - hashBits) }
	var windows []uint64
	// before marks the last 4 letters of a window that lacks up to a step more.
	var before [1 << hashBits]bool
	for _, text := range []string{random, strings.Map(rot13, random)} {
		for rest := []byte(text); len(rest) >= windowLen; rest = rest[1:] {
			for _, w := range []uint64{binary.BigEndian.Uint64(rest), binary.LittleEndian.Uint64(rest)} {
				windows = append(windows, w)
				for lacks := 1; lacks <= step; lacks++ {
					before[hash(uint32(w>>(8*lacks)))] = true
				}
			}
		}
	}
	// A separator shifts nothing.
	var scale, letter [256]uint64
	for c := range folded {
		if scale[c], letter[c] = 1, uint64(folded[c]); letter[c] != 0 {
			scale[c] = 1 << 8
		}
	}
	after := func(last uint64, c byte) uint64 { return last*scale[c] + letter[c] }
	for last := uint64(0); len(quoted) > 0; {
		if len(quoted) >= step && !before[hash(uint32(last))] {
			a, b, c, d := quoted[0], quoted[1], quoted[2], quoted[3]
			last = last*(scale[a]*scale[b]*scale[c]*scale[d]) + after(after(after(letter[a], b), c), d)
			quoted = quoted[step:]
		} else if last, quoted = after(last, quoted[0]), quoted[1:]; before[hash(uint32(last>>8))] && slices.Contains(windows, last) {
			return true
		}
	}
	return false
}

func (a *abridgement) note(matches []decoy.Match, err error) {
	if matches != nil || err != nil {
		a.suspect.Store(true)
	}
}

// isClean reports whether there were long strings, and nothing was found.
func (a *abridgement) isClean() bool {
	if a.done > 0 {
		a.note(a.scanner.ScanJSON(append(a.short, a.whole[a.done:]...)))
	}
	a.scans.Wait()
	return a.done > 0 && !a.suspect.Load()
}
