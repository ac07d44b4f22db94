package trap

import (
	"cmp"
	"fmt"
	"iter"

	"github.com/zerotelemetry/zerotelemetry/canary/decoy"
	"github.com/zerotelemetry/zerotelemetry/internal/dynamic/jsonleaf"
)

var errTooLarge = fmt.Errorf("it is larger than %d MiB; send less at a time", MaxCallSize>>20)

// A finder looks for the decoys of one rotation.
type finder struct {
	// decoy is the newest one.
	decoy string
	// randomParts has those of all the decoys.
	randomParts []string
	whole       *decoy.Scanner
	pieces      *pieceFinder
	// either finds both whole decoys and the windows of pieces.
	either *decoy.Scanner
}

func newFinder(decoys []string) (*finder, error) {
	var values []decoy.Value
	var randomParts []string
	for _, text := range decoys {
		randomParts = append(randomParts, text[len(decoyPrefix):])
		values = append(values, decoy.Value{Name: "decoy", Text: text, Decoy: true})
	}
	whole, err := decoy.NewScanner(values...)
	if err != nil {
		return nil, err
	}
	pieces, err := newPieceFinder(randomParts[0])
	if err != nil {
		return nil, err
	}
	either, err := decoy.NewScanner(append(values, windowsOf(randomParts[0])...)...)
	return &finder{decoys[0], randomParts, whole, pieces, either}, err
}

// A sighting is what a scan of one call found.
type sighting struct {
	// tool is a name for the tool that is safe to keep.
	tool string
	// disguise is empty unless the call carries a decoy.
	disguise string
	err      error
	// pieces and edges are what other calls may complete.
	pieces pieces
	edges  []edge
}

func (s *sighting) clean() bool { return s.disguise == "" && s.err == nil }

func (f *finder) examine(call Call) sighting {
	seen := sighting{tool: withheld}
	if len(call.Tool)+len(call.Arguments)+len(call.Metadata) > MaxCallSize {
		seen.err = errTooLarge
		return seen
	}
	scan := func(data []byte) {
		disguise, err := first(f.whole.ScanJSON(data))
		seen.disguise, seen.err = cmp.Or(seen.disguise, disguise), cmp.Or(seen.err, err)
	}
	if scan([]byte(call.Tool)); seen.clean() {
		seen.tool = label(call.Tool)
	}
	var (
		edges = []edge{{}}
		words = newWordSet(f.pieces.random)
		short = abridgement{whole: call.Arguments, scanner: f.either, random: f.pieces.random}
	)
	for leaf := range leavesOf(call.Arguments) {
		short.add(leaf)
		edges = withLeaf(edges, leaf)
		words.addLeaf(leaf.Text)
	}
	suspect := !short.isClean()
	if suspect {
		scan(call.Arguments)
	}
	if scan(call.Metadata); seen.clean() {
		if suspect {
			seen.pieces = f.pieces.find(call.Arguments)
		}
		seen.pieces.words, seen.edges = words.rare(), edges
	}
	return seen
}

const withheld = "(name withheld)"

// safeName returns a name in a form that may be kept.
func (f *finder) safeName(name string) string {
	if disguise, err := first(f.whole.Scan([]byte(name))); disguise != "" || err != nil {
		return withheld
	}
	return label(name)
}

func first(matches []decoy.Match, err error) (disguise string, _ error) {
	if len(matches) > 0 {
		disguise = matches[0].Disguise
	}
	return disguise, err
}

// leavesOf takes arguments that are not JSON for one string.
func leavesOf(arguments []byte) iter.Seq[jsonleaf.Leaf] {
	if jsonleaf.Valid(arguments) {
		return jsonleaf.All(arguments)
	}
	return func(yield func(jsonleaf.Leaf) bool) { yield(jsonleaf.Leaf{Text: arguments}) }
}
