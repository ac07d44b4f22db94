// Package align finds what stands in the slots of a text after someone else
// has filled them, and perhaps changed the words around them too.
//
// It assumes nothing about a placeholder's form. It computes the cheapest edit
// from the pattern to the text, word by word, in which a slot takes any run of
// words for next to nothing.
package align

import (
	"errors"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Break separates pieces of text. No slot reaches across it.
const Break = "\x1e"

// Slots are runes of a private-use plane, so that they survive JSON encoding.
const (
	firstSlot = 0xF0000
	lastSlot  = 0xFFFFD
)

// Slot returns the mark of slot i in a pattern.
func Slot(i int) string { return string(rune(firstSlot + i)) }

// IsSlot reports whether r marks a slot.
func IsSlot(r rune) bool { return firstSlot <= r && r <= lastSlot }

// Fill replaces each slot of pattern with value(slot).
func Fill(pattern string, value func(slot int) string) string {
	var out strings.Builder
	for _, r := range pattern {
		if IsSlot(r) {
			out.WriteString(value(int(r - firstSlot)))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// A Filling is what stands at one occurrence of a slot.
type Filling struct {
	Slot int    `json:"slot"`
	Text string `json:"text"`

	// Before and After are the pattern's words next to the slot that are gone:
	// Text may stand for them too.
	Before string `json:"before"`
	After  string `json:"after"`
}

// Exact reports whether the filling stands for the slot and nothing else.
func (f Filling) Exact() bool { return f.Before == "" && f.After == "" }

// A Result compares a text with a pattern.
type Result struct {
	Fillings []Filling // in order; a slot that is gone or empty has none
	Edited   bool      // the text differs outside the slots
	Kept     float64   // the share of the pattern's words that are still there
}

// ErrTooLong means that the two texts are too long to compare.
var ErrTooLong = errors.New("the text is too long to compare with its template")

const (
	maxCells = 64 << 20
	maxWords = 100_000 // of a pattern, so that costs fit their type
)

// Costs of the edit. Added text costs the same at any length, so that a
// gateway's own instructions do not pull the slots towards them.
const (
	costSlotWord    = 1
	costSlotNewline = 6000
	costInsertion   = 4000
	costMidLine     = 400 // for each end of added text that is not a line's end
	costDeletion    = 5000
	nearSlot        = 20 // words this near to a slot are a little cheaper to lose
	impossible      = math.MaxInt32 / 2
)

// How a cell of the table was reached.
const (
	byMatch = iota
	byDeletion
	bySlot      // the slot takes one more word
	byInsertion // a run of added words ends here
	wayMask     = 3
	runGoesOn   = 4 // the run of added words began before the last word
	slotGoesOn  = 8 // the slot began before the last word
)

// Match aligns text with pattern.
func Match(pattern, text string) (Result, error) {
	want, got := words(pattern), words(text)
	if len(want) > maxWords || (len(want)+1)*(len(got)+1) > maxCells {
		return Result{}, ErrTooLong
	}
	return trace(want, got, table(want, got)), nil
}

// words splits s into runs of letters and digits, and single other runes.
func words(s string) []string {
	var out []string
	for s != "" {
		n := strings.IndexFunc(s, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
		switch n {
		case -1:
			n = len(s)
		case 0:
			_, n = utf8.DecodeRuneInString(s)
		}
		out, s = append(out, s[:n]), s[n:]
	}
	return out
}

func slotOf(word string) (int, bool) {
	r, _ := utf8.DecodeRuneInString(word)
	return int(r - firstSlot), IsSlot(r)
}

func isSlot(want []string, i int) bool {
	if i < 0 || i >= len(want) {
		return false
	}
	_, ok := slotOf(want[i])
	return ok
}

func endsLine(word string) bool { return word == "\n" || word == Break }

// table returns, for every pair of prefixes, the last step of the cheapest edit.
func table(want, got []string) []byte {
	width := len(got) + 1
	ways := make([]byte, (len(want)+1)*width)
	above, row := make([]int32, width), make([]int32, width)
	for i := 0; i <= len(want); i++ {
		inSlot, beforeSlot := isSlot(want, i-1), isSlot(want, i)
		deletion := deletionCost(want, i-1)
		run, filled := int32(impossible), int32(impossible)
		for j := range width {
			best, way := int32(impossible), byte(byDeletion)
			switch {
			case i == 0 && j == 0:
				best = 0
			case inSlot:
				if j > 0 {
					filled = min(impossible, min(filled, above[j-1])+slotCost(got[j-1]))
				}
				best = above[j] + deletion
				if filled <= best {
					best, way = filled, bySlot
				}
			case i > 0:
				best = above[j] + deletion
				if j > 0 && above[j-1] <= best && want[i-1] == got[j-1] {
					best, way = above[j-1], byMatch
				}
			}
			// Added text touches a slot only at a line's end; otherwise it
			// is part of the placeholder.
			var flag byte
			if j > 0 {
				if begun := row[j-1] + costInsertion + edgeCost(got, j-1); begun < run && (!inSlot || endsLine(got[j-1])) {
					run = begun
				} else {
					flag = runGoesOn
				}
				if ended := run + edgeCost(got, j); ended < best && (!beforeSlot || endsLine(got[j-1])) {
					best, way = ended, byInsertion
				}
			}
			if inSlot && j > 0 && filled < above[j-1]+slotCost(got[j-1]) {
				flag |= slotGoesOn
			}
			row[j], ways[i*width+j] = min(best, impossible), way|flag
		}
		above, row = row, above
	}
	return ways
}

// deletionCost breaks ties in favour of losing the words next to a slot, which
// is what happens when a gateway masks a value together with its label.
func deletionCost(want []string, i int) int32 {
	distance := 0
	for distance < nearSlot && !isSlot(want, i-distance) && !isSlot(want, i+distance) {
		distance++
	}
	return costDeletion + int32(distance)
}

// edgeCost is the cost of added text that begins or ends before word j.
func edgeCost(got []string, j int) int32 {
	if j == 0 || j == len(got) || endsLine(got[j-1]) || endsLine(got[j]) {
		return 0
	}
	return costMidLine
}

func slotCost(word string) int32 {
	switch word {
	case Break:
		return impossible - costDeletion
	case "\n":
		return costSlotNewline
	}
	return costSlotWord
}

// trace walks the table back from its last cell.
func trace(want, got []string, ways []byte) Result {
	var result Result
	width := len(got) + 1
	kept := make([]bool, len(want))
	filled := make([]string, len(want))
	for i, j := len(want), len(got); i > 0 || j > 0; {
		way := ways[i*width+j] & wayMask
		if i == 0 {
			way = byInsertion
		}
		// runBack returns where the run of words that ends at j began.
		runBack := func(goesOn byte) int {
			k := j
			for k > 1 && ways[i*width+k]&goesOn != 0 {
				k--
			}
			return k - 1
		}
		switch way {
		case byMatch:
			i, j = i-1, j-1
			kept[i] = true
		case byDeletion:
			i--
			result.Edited = true
		case bySlot:
			start := runBack(slotGoesOn)
			filled[i-1] = strings.Join(got[start:j], "")
			i, j = i-1, start
		case byInsertion:
			j = runBack(runGoesOn)
			result.Edited = true
		}
	}
	literal, found := 0, 0
	for i, word := range want {
		slot, ok := slotOf(word)
		if !ok {
			literal++
			if kept[i] {
				found++
			}
			continue
		}
		start, end := i, i+1
		for start > 0 && !kept[start-1] {
			start--
		}
		for end < len(want) && !kept[end] {
			end++
		}
		f := Filling{slot, filled[i], strings.Join(want[start:i], ""), strings.Join(want[i+1:end], "")}
		// With another slot or a break among the lost words, nobody can say
		// what the text stands for.
		if lost := f.Before + f.After; f.Text != "" && !strings.ContainsFunc(lost, IsSlot) && !slices.Contains(want[start:end], Break) {
			result.Fillings = append(result.Fillings, f)
		}
	}
	result.Kept = float64(found) / float64(max(literal, 1))
	return result
}
