package decoy

import (
	"slices"
	"strings"
)

// A span is a range of bytes.
type span struct{ lo, hi int }

// A layer is the input, or what a part of another layer decodes to.
type layer struct {
	data   []byte
	parent *layer
	depth  int
	// viewed says that the layer lies under escapes that were turned or cut up.
	viewed bool
	// explain maps a span of data to the span of the parent that it came from,
	// and names the disguises between them. It runs only for a match.
	explain func(span) (span, []string)
}

// A finding is the best sighting of one value.
type finding struct {
	rank     int
	disguise string
}

// rank orders sightings: under fewer layers is better, then whole before partial.
func (l *layer) rank(partial bool) int {
	rank := 0
	for ; l.parent != nil; l = l.parent {
		rank += 2
	}
	if partial {
		rank++
	}
	return rank
}

// A scan is the state of one call to Scan: a depth-first walk over layers.
type scan struct {
	*Scanner
	found    []finding
	err      error
	work     int
	inflater inflater
	// scratch holds the buffers of the one layer that is open at each depth.
	scratch  [maxDepth + 1]struct{ compact, decoded, symbols, packed []byte }
	readings [maxDepth + 1]*blobReading
}

func (s *Scanner) newScan(size int) *scan {
	return &scan{Scanner: s, found: make([]finding, len(s.values)), work: workFloor + workFactor*size}
}

// visit looks for the values in l, then in all that parts of l decode to.
// Where two decoders read the same bytes, the earlier one names the disguise.
func (s *scan) visit(l *layer) {
	scratch := &s.scratch[l.depth]
	scratch.compact = compact(scratch.compact, l.data)
	s.matchIndex(l, scratch.compact)
	s.matchWords(l)
	s.decodeEscapes(l)
	s.decodeText(l, scratch.compact)
	s.decodePadded(l)
	s.decodeBlobs(l)
	s.decodeBinary(l)
}

// decodeBinary runs the decoders whose input is not text.
func (s *scan) decodeBinary(l *layer) {
	s.decodeUTF16(l)
	s.inflate(l)
}

// descend visits data, which was decoded from parent.
func (s *scan) descend(parent *layer, data []byte, explain func(span) (span, []string)) {
	if parent.depth >= maxDepth {
		s.fail(errDepth)
	} else if s.spend(len(data)) {
		s.visit(&layer{data: data, parent: parent, depth: parent.depth + 1, viewed: parent.viewed, explain: explain})
	}
}

// spend reports whether the scan may still do n bytes of work.
func (s *scan) spend(n int) bool {
	s.work -= n
	if s.work < 0 {
		s.fail(errWork)
	}
	return s.work >= 0
}

func (s *scan) fail(err error) {
	if s.err == nil {
		s.err = err
	}
}

// wanted reports whether a sighting of value would be its best so far.
func (s *scan) wanted(value, rank int) bool {
	return s.found[value].disguise == "" || rank < s.found[value].rank
}

// record notes that value lies at a span of l, under the disguises in names.
func (s *scan) record(value int, l *layer, at span, names []string) {
	rank := l.rank(slices.Contains(names, namePartial))
	for ; l != nil && l.explain != nil; l = l.parent {
		var outer []string
		at, outer = l.explain(at)
		names = slices.Concat(outer, names)
	}
	if len(names) == 0 {
		names = []string{namePlain}
	}
	s.found[value] = finding{rank, strings.Join(names, " → ")}
}

func (s *scan) result() ([]Match, error) {
	var matches []Match
	for i, f := range s.found {
		if f.disguise != "" {
			matches = append(matches, Match{Name: s.values[i].Name, Disguise: f.disguise})
		}
	}
	return matches, s.err
}
