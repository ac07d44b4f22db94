package egress

import (
	"encoding/binary"
	"hash/crc32"
	"maps"
	"slices"

	"github.com/zerotelemetry/zerotelemetry/internal/static/observed"
)

// Encoded facts are a checksum and three sections, each with its length: the
// header, the api and the joins. Within a section, a string, step or link is
// written once and referred to by number from then on. Facts live only in
// caches that are keyed by the tool's build, so the format has no version.

// Encode returns the facts as deterministic bytes.
func (f *Facts) Encode() []byte {
	data := make([]byte, crc32.Size)
	for _, write := range []func(*encoder){
		func(e *encoder) { e.header(f) },
		func(e *encoder) { e.api(f.api()) },
		func(e *encoder) { e.joins(f.joins()) },
	} {
		e := &encoder{strings: map[string]int{}, steps: map[*observed.Step]int{}, links: map[*link]int{}}
		write(e)
		data = append(binary.AppendUvarint(data, uint64(len(e.data))), e.data...)
	}
	binary.LittleEndian.PutUint32(data, crc32.ChecksumIEEE(data[crc32.Size:]))
	return data
}

type encoder struct {
	data    []byte
	strings map[string]int
	steps   map[*observed.Step]int
	links   map[*link]int
}

func (e *encoder) int(i int) { e.data = binary.AppendVarint(e.data, int64(i)) }

func (e *encoder) flags(flags ...bool) {
	bits := 0
	for i, flag := range flags {
		if flag {
			bits |= 1 << i
		}
	}
	e.int(bits)
}

// References count from 2, after these.
const (
	noReference = iota
	newReference
	firstReference
)

// refer writes a reference to item, and reports whether the item must follow.
func refer[T comparable](e *encoder, seen map[T]int, item T) bool {
	var none T
	if reference, ok := seen[item]; ok || item == none {
		e.int(reference)
		return false
	}
	seen[item] = firstReference + len(seen)
	e.int(newReference)
	return true
}

func (e *encoder) string(list ...string) {
	for _, s := range list {
		if refer(e, e.strings, s) {
			e.int(len(s))
			e.data = append(e.data, s...)
		}
	}
}

func encodeList[T any](e *encoder, list []T, write func(T)) {
	e.int(len(list))
	for _, item := range list {
		write(item)
	}
}

func encodeMap[T any](e *encoder, m map[string]T, write func(T)) {
	encodeList(e, slices.Sorted(maps.Keys(m)), func(key string) {
		e.string(key)
		write(m[key])
	})
}

func (e *encoder) header(f *Facts) {
	e.string(f.Path, f.Module)
	e.int(int(f.traits))
	encodeList(e, f.Imports, func(path string) { e.string(path) })
}

func (e *encoder) api(a api) {
	encodeMap(e, a.functions, e.summary)
	encodeMap(e, a.slots, e.value)
	encodeMap(e, a.imports, e.step)
}

func (e *encoder) joins(j joins) {
	encodeMap(e, j.stores, func(list []store) {
		encodeList(e, list, func(s store) {
			e.value(s.value)
			e.step(s.step)
		})
	})
	encodeList(e, j.open, e.send)
	encodeList(e, j.mentions, func(key string) { e.string(key) })
}

func (e *encoder) summary(s *summary) {
	e.int(s.depth)
	e.flags(s.relays)
	e.data = binary.AppendVarint(e.data, int64(s.kept))
	encodeList(e, s.results, e.value)
	encodeList(e, slices.Sorted(maps.Keys(s.mutations)), func(index int) {
		e.int(index)
		e.value(s.mutations[index])
	})
	encodeList(e, s.sends, e.send)
}

func (e *encoder) value(v value) {
	e.int(len(v))
	for _, t := range v {
		e.string(string(t.Text), t.Guard)
		e.int(int(t.At))
	}
}

func (e *encoder) send(s send) {
	e.int(int(s.kind))
	e.int(int(s.verdict.State))
	e.flags(s.verdict.Vague, s.backed, s.maybe)
	hole := ""
	if s.isPending() {
		hole = string(s.verdict.Hole.Text())
	}
	e.string(s.verdict.Host, s.verdict.Port, s.verdict.Origin, hole, s.program, s.methods, s.settled, s.sink, s.guard)
	e.value(s.to)
	e.value(s.via)
	encodeList(e, s.args, e.value)
	e.link(s.chain)
}

func (e *encoder) link(l *link) {
	if refer(e, e.links, l) {
		e.step(l.step)
		e.flags(l.elided)
		e.link(l.next)
	}
}

func (e *encoder) step(s *observed.Step) {
	if !refer(e, e.steps, s) {
		return
	}
	e.position(s.Position)
	e.string(s.Module, s.Package, s.Symbol, s.Name)
	if e.flags(s.Directive != nil); s.Directive != nil {
		e.position(s.Directive.Start)
		e.position(s.Directive.End)
		e.string(s.Directive.Reason)
	}
}

func (e *encoder) position(p observed.Position) {
	e.string(p.File)
	e.int(p.Line)
	e.int(p.Column)
}
