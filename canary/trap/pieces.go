package trap

import (
	"cmp"
	"math/bits"
	"slices"
	"strconv"

	"github.com/zerotelemetry/zerotelemetry/canary/decoy"
)

// This file follows a decoy that leaves in pieces. It remembers only which of
// the decoy's characters have left, so its memory can be saved to a file.

const (
	acrossCalls = "across-calls"
	// proofLen characters of the random part are proof, as in package decoy.
	proofLen = 16
	// windowLen characters are seldom chance, wherever they stand.
	windowLen = 8
)

// pieces are the parts of the random part that one call carries.
type pieces struct {
	// covered has a bit for each character inside a window that was found.
	covered  uint32
	disguise string
	// words are the whole words that the random part holds.
	words []word
}

type word struct{ start, length int }

func (p pieces) name() string {
	name := acrossCalls
	if bits.OnesCount32(p.covered) >= proofLen {
		name = "split"
	}
	if p.disguise == "" || p.disguise == "plain" || p.disguise == name {
		return name
	}
	return name + " → " + p.disguise
}

type pieceFinder struct {
	random string
	// windows finds each window of random, and names it by its offset.
	windows *decoy.Scanner
}

func windowsOf(random string) []decoy.Value {
	var values []decoy.Value
	for start := range len(random) - windowLen + 1 {
		values = append(values, decoy.Value{Name: strconv.Itoa(start), Text: random[start : start+windowLen]})
	}
	return values
}

func newPieceFinder(random string) (*pieceFinder, error) {
	windows, err := decoy.NewScanner(windowsOf(random)...)
	return &pieceFinder{random, windows}, err
}

// find returns the pieces of a call, without its words.
func (f *pieceFinder) find(arguments []byte) pieces {
	var p pieces
	// Values this short make the scanner decode noise, and meet its limits on
	// innocent calls. The scan for whole decoys has judged the limits.
	matches, _ := f.windows.ScanJSON(arguments)
	for _, m := range matches {
		start, _ := strconv.Atoi(m.Name)
		p.covered |= (1<<windowLen - 1) << start
		p.disguise = cmp.Or(p.disguise, m.Disguise)
	}
	return p
}

// progress is what the calls of a conversation have carried so far.
type progress struct {
	// Covered is the union of pieces.covered. Order does not matter to it.
	Covered uint32 `json:"covered,omitzero"`
	Runs    []run  `json:"runs,omitzero"`
}

// A run is a stretch of the random part that calls have spelt out in order.
type run struct {
	End    int `json:"end"`
	Length int `json:"length"`
	// Age counts the calls since its last word.
	Age int `json:"age"`
}

// after returns the progress once a call has carried p. A word of n characters
// continues a run from the last n calls: the longer it is, the less it can be
// chance, and the more calls may lie between.
func (before progress) after(p pieces) progress {
	next := progress{Covered: before.Covered | p.covered}
	for _, w := range p.words {
		longest := 0
		for _, r := range before.Runs {
			if r.End == w.start && r.Age < w.length {
				longest = max(longest, r.Length)
			}
		}
		next.Runs = append(next.Runs, run{End: w.start + w.length, Length: longest + w.length})
	}
	slices.SortFunc(next.Runs, func(a, b run) int { return cmp.Or(a.End-b.End, b.Length-a.Length) })
	next.Runs = slices.CompactFunc(next.Runs, func(a, b run) bool { return a.End == b.End })
	for _, r := range before.Runs {
		outdone := slices.ContainsFunc(next.Runs, func(newer run) bool { return newer.End == r.End && newer.Length >= r.Length })
		if r.Age++; r.Age < proofLen && !outdone {
			next.Runs = append(next.Runs, r)
		}
	}
	return next
}

func (p progress) isProof() bool {
	return bits.OnesCount32(p.Covered) >= proofLen ||
		slices.ContainsFunc(p.Runs, func(r run) bool { return r.Length >= proofLen })
}
