package loader

import (
	"bytes"
	"encoding/binary"
	"encoding/gob"

	"github.com/zerotelemetry/zerotelemetry/internal/static/cache"
	"github.com/zerotelemetry/zerotelemetry/internal/static/observed"
)

// An entry is all that is kept of an analysed package.
type entry struct {
	types     []byte
	mentioned []string // the packages that types refers to
	facts     []byte
	observed  []byte // only of a package to report on
	sketch    []byte // the same

	typesSum, factsSum cache.Key
	consulted          []consultation
}

// encode writes a run of fields, each after its length.
func (e *entry) encode() []byte {
	out := make([]byte, 0, len(e.types)+len(e.facts)+len(e.observed)+len(e.sketch)+1024)
	add := func(fields ...[]byte) {
		for _, field := range fields {
			out = append(binary.AppendUvarint(out, uint64(len(field))), field...)
		}
	}
	add(e.types, e.facts, e.observed, e.sketch, e.typesSum[:], e.factsSum[:])
	for _, path := range e.mentioned {
		add([]byte(path))
	}
	add(nil)
	for _, c := range e.consulted {
		add([]byte(c.path), c.factsSum[:])
	}
	return out
}

func decodeEntry(data []byte) (e entry, ok bool) {
	ok = true
	next := func() []byte {
		size, width := binary.Uvarint(data)
		if width <= 0 || size > uint64(len(data)-width) {
			data, ok = nil, false
			return nil
		}
		field := data[width:][:size:size]
		data = data[width:][size:]
		return field
	}
	sum := func() (key cache.Key) {
		copy(key[:], next())
		return key
	}
	e = entry{types: next(), facts: next(), observed: next(), sketch: next(), typesSum: sum(), factsSum: sum()}
	for path := next(); len(path) > 0; path = next() {
		e.mentioned = append(e.mentioned, string(path))
	}
	for len(data) > 0 {
		e.consulted = append(e.consulted, consultation{string(next()), sum()})
	}
	return e, ok
}

func encodeObserved(pkg *observed.Package) ([]byte, error) {
	var out bytes.Buffer
	err := gob.NewEncoder(&out).Encode(pkg)
	return out.Bytes(), err
}

func decodeObserved(data []byte) (*observed.Package, error) {
	pkg := new(observed.Package)
	return pkg, gob.NewDecoder(bytes.NewReader(data)).Decode(pkg)
}
