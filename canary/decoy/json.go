package decoy

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/internal/dynamic/jsonleaf"
)

// ScanJSON is Scan for JSON: it also finds a value that is spread over several
// strings or numbers, which follow each other or share a key, and a decoy whose
// pieces stand in any order. The input may be a stream of documents or of
// server-sent events, or not be JSON at all.
func (s *Scanner) ScanJSON(data []byte) ([]Match, error) {
	if len(data) > MaxSize {
		return nil, errSize
	}
	run := s.newScan(3 * len(data))
	input := &layer{data: data}
	run.visit(input)
	whole := slices.Clone(run.found)
	for _, joined := range joinLeaves(data) {
		run.visit(&layer{data: joined})
	}
	run.matchShuffled(input)
	// What was found without joining was not split.
	for i, f := range whole {
		switch joined := &run.found[i]; {
		case f.disguise != "":
			*joined = f
		case joined.disguise == namePlain:
			joined.disguise = nameSplit
		case joined.disguise != "" && !strings.HasPrefix(joined.disguise, nameSplit):
			joined.disguise = nameSplit + " → " + joined.disguise
		}
	}
	return run.result()
}

// joinLeaves returns the leaves of data joined in a few ways: all in order, the
// strings in order, and the strings by key.
func joinLeaves(data []byte) [][]byte {
	var all, texts, grouped []byte
	byKey := map[string]*[]byte{}
	leaves := 0
	for leaf := range jsonleaf.All(data) {
		leaves++
		all = append(all, leaf.Text...)
		if leaf.Number {
			continue
		}
		texts = append(texts, leaf.Text...)
		group := byKey[string(leaf.Key)]
		if group == nil {
			group = new([]byte)
			byKey[string(leaf.Key)] = group
		}
		*group = append(*group, leaf.Text...)
	}
	if leaves < 2 {
		return nil
	}
	for _, key := range slices.Sorted(maps.Keys(byKey)) {
		grouped = append(grouped, *byKey[key]...)
	}
	return slices.CompactFunc([][]byte{all, texts, grouped}, slices.Equal)
}

// matchShuffled records the decoys that whole strings spell out in any order.
func (s *scan) matchShuffled(l *layer) {
	// Chance can supply shorter pieces, when there are many strings.
	const minPiece, maxPiece = 5, 4 * randomLen
	texts := map[int][]byte{}
	for i, v := range s.values {
		if v.Decoy && s.wanted(i, l.rank(false)) {
			texts[i] = bytes.ToLower(compact(nil, []byte(v.Text)))
		}
	}
	if len(texts) == 0 {
		return
	}
	covered := make([]uint32, len(s.values))
	var piece []byte
	for leaf := range jsonleaf.All(l.data) {
		if len(leaf.Text) > maxPiece {
			continue
		}
		if piece = lowerInPlace(compact(piece, leaf.Text)); len(piece) < minPiece {
			continue
		}
		for i, text := range texts {
			if at := bytes.Index(text, piece); at >= 0 {
				// Bits count from the end, so that the prefix falls off the top.
				covered[i] |= (uint32(1)<<len(piece) - 1) << (len(text) - at - len(piece))
			}
		}
	}
	for i, run := range covered {
		for range partLen - 1 {
			run &= run >> 1
		}
		if covered[i] == 1<<randomLen-1 {
			s.record(i, l, span{}, []string{nameSplit})
		} else if run != 0 && s.wanted(i, l.rank(true)) {
			s.record(i, l, span{}, []string{nameSplit, namePartial})
		}
	}
}
