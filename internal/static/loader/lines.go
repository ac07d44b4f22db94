package loader

import (
	"bytes"
	"encoding/binary"
	"slices"

	"github.com/zerotelemetry/zerotelemetry/internal/static/observed"
	"github.com/zerotelemetry/zerotelemetry/internal/static/trigger"
	"github.com/zerotelemetry/zerotelemetry/internal/static/trigger/sketch"
)

// The module's sketches count only the lines that may hold code. So an edit to
// comments or empty lines changes no sketch, and the triggers stay as they were.

// codeLines returns where those lines start, and the gaps between their numbers.
// It returns nothing for a file whose //line comments the sketch may believe.
func codeLines(src []byte) (offsets []int, gaps []byte) {
	if bytes.Contains(src, []byte(sketch.CgoMark)) {
		return nil, nil
	}
	offset, gap := 0, uint64(0)
	for line := range bytes.Lines(src) {
		// What looks like a comment may be the end of a text.
		text := bytes.TrimSpace(line)
		if gap++; len(text) > 0 && (!bytes.HasPrefix(text, []byte("//")) || bytes.Contains(text, []byte("*/")) || bytes.ContainsRune(text, '`')) {
			offsets, gaps, gap = append(offsets, offset), binary.AppendUvarint(gaps, gap), 0
		}
		offset += len(line)
	}
	return offsets, gaps
}

// A lineTable turns the lines of the module's files into those of its sketches, and back.
type lineTable struct {
	gaps    map[string][]byte // by file
	numbers map[string][]int
}

func (g *graph) lineTable() lineTable {
	t := lineTable{map[string][]byte{}, map[string][]int{}}
	for _, n := range g.nodes {
		for i, name := range n.absolute(n.GoFiles[:len(n.entry.lineGaps)]) {
			t.gaps[name] = n.entry.lineGaps[i]
		}
	}
	return t
}

// of returns the numbers of a file's lines of code, or nil if its sketch counts all.
func (t lineTable) of(file string) []int {
	if numbers := t.numbers[file]; numbers != nil {
		return numbers
	}
	var numbers []int
	for gaps, line := t.gaps[file], 0; len(gaps) > 0; {
		gap, width := binary.Uvarint(gaps)
		line, gaps = line+int(gap), gaps[width:]
		numbers = append(numbers, line)
	}
	t.numbers[file] = numbers
	return numbers
}

// inSketches returns the sends as the sketches count their lines.
func (t lineTable) inSketches(sends []trigger.Send) []trigger.Send {
	sends = slices.Clone(sends)
	for i := range sends {
		sends[i].Chains = slices.Clone(sends[i].Chains)
		for j, chain := range sends[i].Chains {
			chain = slices.Clone(chain)
			for k := range chain {
				if at := &chain[k].Position; t.of(at.File) != nil {
					index, _ := slices.BinarySearch(t.of(at.File), at.Line)
					at.Line = index + 1
				}
			}
			sends[i].Chains[j] = chain
		}
	}
	return sends
}

// restore gives answers, which must share no route, the lines of the source.
func (t lineTable) restore(answers []trigger.Answer) {
	restore := func(at *observed.Position) {
		if numbers := t.of(at.File); at.Line > 0 && at.Line <= len(numbers) {
			at.Line = numbers[at.Line-1]
		}
	}
	for _, answer := range answers {
		for _, found := range answer.Triggers {
			for i := range found.Route {
				restore(&found.Route[i].Position)
			}
			for i := range found.Switches {
				restore(&found.Switches[i].Position)
			}
		}
	}
}
