package loader

import (
	"encoding/binary"
	"sync"

	"github.com/zerotelemetry/zerotelemetry/internal/static/cache"
)

// An entry is all that is kept of a package's source.
type entry struct {
	types     []byte
	mentioned [][]byte // the packages that types refers to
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

func (e *entry) code(f *fields) {
	f.bytes(&e.types, &e.facts, &e.observed, &e.ends, &e.sketch)
	f.lists(&e.mentioned, &e.headers, &e.parts, &e.lineGaps)
	f.sums(&e.typesSum, &e.factsSum, &e.sketchSum)
}

// fields writes a run of fields, each after its length, or reads them with no copying.
type fields struct {
	data                 []byte
	isReading, isDamaged bool
}

var spareFields = sync.Pool{New: func() any { return new(fields) }}

func (r *run) store(key cache.Key, code func(*fields)) {
	if r.cache != nil {
		f := spareFields.Get().(*fields)
		defer spareFields.Put(f)
		f.data = f.data[:0]
		code(f)
		r.cache.Put(key, f.data)
	}
}

func (r *run) recall(key cache.Key, code func(*fields)) bool {
	data, ok := r.cache.Get(key)
	f := fields{data: data, isReading: true}
	if ok {
		code(&f)
	}
	return ok && !f.isDamaged
}

func (f *fields) length(n int) int {
	if !f.isReading {
		f.data = binary.AppendUvarint(f.data, uint64(n))
		return n
	}
	size, width := binary.Uvarint(f.data)
	if width <= 0 || size > uint64(len(f.data)-width) {
		f.data, f.isDamaged = nil, true
		return 0
	}
	f.data = f.data[width:]
	return int(size)
}

func (f *fields) bytes(all ...*[]byte) {
	for _, field := range all {
		if size := f.length(len(*field)); f.isReading {
			*field, f.data = f.data[:size:size], f.data[size:]
		} else {
			f.data = append(f.data, *field...)
		}
	}
}

func (f *fields) lists(all ...*[][]byte) {
	for _, list := range all {
		if count := f.length(len(*list)); f.isReading {
			*list = make([][]byte, count)
		}
		for i := range *list {
			f.bytes(&(*list)[i])
		}
	}
}

func (f *fields) sums(all ...*cache.Key) {
	for _, sum := range all {
		field := sum[:]
		if f.bytes(&field); f.isReading {
			copy(sum[:], field)
		}
	}
}
