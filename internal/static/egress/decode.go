package egress

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"sync"

	"github.com/zerotelemetry/zerotelemetry/internal/static/destination"
	"github.com/zerotelemetry/zerotelemetry/internal/static/observed"
	"github.com/zerotelemetry/zerotelemetry/internal/static/stubs"
)

// Decode is the inverse of Encode. It keeps data, and reads most of it only
// when that is needed.
func Decode(data []byte) (*Facts, error) {
	if len(data) <= crc32.Size || binary.LittleEndian.Uint32(data) != crc32.ChecksumIEEE(data[crc32.Size:]) {
		return nil, errors.New("the facts are damaged")
	}
	var sections [3][]byte
	data = data[crc32.Size:]
	for i := range sections {
		size, read := binary.Uvarint(data)
		if read <= 0 || size > uint64(len(data)-read) {
			return nil, errors.New("the facts are cut short")
		}
		sections[i], data = data[read:][:size], data[read:][size:]
	}
	header := &decoder{data: sections[0]}
	return &Facts{
		Path: header.string(), Module: header.string(), traits: traits(header.int()), Imports: decodeList(header, header.string),
		api:   sync.OnceValue(func() api { return (&decoder{data: sections[1]}).api() }),
		joins: sync.OnceValue(func() joins { return (&decoder{data: sections[2]}).joins() }),
	}, nil
}

// A decoder trusts its data, which the checksum has vouched for.
type decoder struct {
	data    []byte
	strings []string
	steps   []*observed.Step
	links   []*link
}

func (d *decoder) int64() int64 {
	i, read := binary.Varint(d.data)
	d.data = d.data[read:]
	return i
}

func (d *decoder) int() int { return int(d.int64()) }

func (d *decoder) flags(flags ...*bool) {
	bits := d.int()
	for i, flag := range flags {
		*flag = bits&(1<<i) != 0
	}
}

func resolve[T any](d *decoder, seen *[]T, read func() T) (item T) {
	switch reference := d.int(); reference {
	case noReference:
		return item
	case newReference:
		index := len(*seen)
		*seen = append(*seen, item)
		item = read()
		(*seen)[index] = item
		return item
	default:
		return (*seen)[reference-firstReference]
	}
}

func (d *decoder) string() string {
	return resolve(d, &d.strings, func() string {
		size := d.int()
		s := string(d.data[:size])
		d.data = d.data[size:]
		return s
	})
}

func decodeList[T any](d *decoder, read func() T) []T {
	count := d.int()
	if count == 0 {
		return nil
	}
	list := make([]T, count)
	for i := range list {
		list[i] = read()
	}
	return list
}

func decodeMap[K comparable, V any](d *decoder, key func() K, read func() V) map[K]V {
	count := d.int()
	if count == 0 {
		return nil
	}
	m := make(map[K]V, count)
	for range count {
		k := key()
		m[k] = read()
	}
	return m
}

func (d *decoder) api() api {
	return api{functions: decodeMap(d, d.string, d.summary), slots: decodeMap(d, d.string, d.value), imports: decodeMap(d, d.string, d.step)}
}

func (d *decoder) joins() joins {
	stores := decodeMap(d, d.string, func() []store {
		return decodeList(d, func() store { return store{value: d.value(), step: d.step()} })
	})
	return joins{stores, decodeList(d, d.send), decodeList(d, d.string)}
}

func (d *decoder) summary() *summary {
	s := &summary{depth: d.int()}
	d.flags(&s.relays)
	s.kept = uint64(d.int64())
	s.results = decodeList(d, d.value)
	s.mutations = decodeMap(d, d.int, d.value)
	s.sends = decodeList(d, d.send)
	return s
}

func (d *decoder) value() value {
	return decodeList(d, func() destination.Term {
		return destination.Term{Text: destination.Text(d.string()), Guard: d.string(), At: destination.Place(d.int())}
	})
}

func (d *decoder) send() send {
	s := send{kind: stubs.Kind(d.int())}
	s.verdict.State = destination.State(d.int())
	d.flags(&s.verdict.Vague, &s.backed, &s.maybe)
	s.verdict.Host, s.verdict.Port, s.verdict.Origin = d.string(), d.string(), d.string()
	s.verdict.Hole, _ = destination.Text(d.string()).Lone()
	s.program, s.methods, s.settled, s.sink, s.guard = d.string(), d.string(), d.string(), d.string(), d.string()
	s.to, s.via, s.args, s.chain = d.value(), d.value(), decodeList(d, d.value), d.link()
	return s
}

func (d *decoder) link() *link {
	return resolve(d, &d.links, func() *link {
		l := &link{step: d.step()}
		d.flags(&l.elided)
		l.next = d.link()
		l.length = l.next.len() + 1
		return l
	})
}

func (d *decoder) step() *observed.Step {
	return resolve(d, &d.steps, func() *observed.Step {
		s := &observed.Step{Position: d.position(), Module: d.string(), Package: d.string(), Symbol: d.string(), Name: d.string()}
		var covered bool
		if d.flags(&covered); covered {
			s.Directive = &observed.Directive{Span: observed.Span{Start: d.position(), End: d.position()}, Reason: d.string()}
		}
		return s
	})
}

func (d *decoder) position() observed.Position {
	return observed.Position{File: d.string(), Line: d.int(), Column: d.int()}
}
