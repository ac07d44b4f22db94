package loader

import (
	"github.com/zerotelemetry/zerotelemetry/internal/static/cache"
	"github.com/zerotelemetry/zerotelemetry/internal/static/wire"
)

// An entry is all that is kept of a package's source.
type entry struct {
	types     []byte
	mentioned []string // the packages that types refers to
	facts     []byte

	// These are of a package whose bodies are cut.
	headers [][]byte // by file
	parts   [][]byte // the facts of the functions that some run has reached

	// These are of the module's packages.
	observed []byte // all but the sends
	ends     []byte // of the sites
	sketch   []byte
	lineGaps [][]byte // by file; see [codeLines]

	typesSum, factsSum, sketchSum cache.Key
}

func (e *entry) code(c *wire.Coder) {
	for _, field := range [...]*[]byte{&e.types, &e.facts, &e.observed, &e.ends, &e.sketch} {
		wire.Bytes(c, field)
	}
	wire.List(c, &e.mentioned, wire.Text)
	for _, list := range [...]*[][]byte{&e.headers, &e.parts, &e.lineGaps} {
		wire.List(c, list, wire.Bytes)
	}
	for _, sum := range [...]*cache.Key{&e.typesSum, &e.factsSum, &e.sketchSum} {
		codeSum(c, sum)
	}
}

func codeSum(c *wire.Coder, sum *cache.Key) {
	field := sum[:]
	wire.Bytes(c, &field)
	copy(sum[:], field)
}
