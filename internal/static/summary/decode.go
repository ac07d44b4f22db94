package summary

import (
	"errors"
	"slices"
	"sync"
	"unsafe"

	"github.com/zerotelemetry/zerotelemetry/internal/static/observed"
)

// ErrDamaged reports an encoding that Encode did not make. The parts that are
// decoded on demand panic with it.
var ErrDamaged = errors.New("the summaries are damaged; clear the cache and try again")

// A reader reads a string, so that names can be cut from it with no copying.
type reader string

// readerOf relies on encodings never being modified.
func readerOf(b []byte) reader { return reader(unsafe.String(unsafe.SliceData(b), len(b))) }

func (r *reader) byte() byte {
	if *r == "" {
		panic(ErrDamaged)
	}
	b := (*r)[0]
	*r = (*r)[1:]
	return b
}

func (r *reader) uint() (n int) {
	for shift := 0; ; shift += 7 {
		b := r.byte()
		if n |= int(b&0x7f) << shift; b < 0x80 {
			return n
		}
	}
}

func (r *reader) int() int {
	n := r.uint()
	return n>>1 ^ -(n & 1)
}

// count reads the length of a list whose elements take a byte or more.
func (r *reader) count() int {
	n := r.uint()
	if n < 0 || n > len(*r)+1 {
		panic(ErrDamaged)
	}
	return n
}

func (r *reader) next(n int) string {
	if n < 0 || n > len(*r) {
		panic(ErrDamaged)
	}
	s := (*r)[:n]
	*r = (*r)[n:]
	return string(s)
}

func (r *reader) string() string { return r.next(r.uint()) }

// Decode reads what [Package.Encode] wrote, and keeps data.
func Decode(data []byte) (p *Package, err error) {
	defer func() {
		if recover() != nil {
			p, err = nil, ErrDamaged
		}
	}()
	return decode(data), nil
}

func decode(data []byte) *Package {
	r := readerOf(data)
	p := &Package{Header: Header{Path: r.string(), Name: r.string(), Module: r.string(), CanSend: r.uint() != 0}}
	flows := reader(r.string())
	p.flows = len(data) - len(r)
	sites := reader(r.string())
	p.encoded, p.Report = data[:len(data)-len(r)], DecodeReport(data[len(data)-len(r):])
	p.places = sync.OnceValue(func() []Site { return decodeSites(sites) })
	p.directory = sync.OnceValue(func() *directory { return decodeDirectory(flows, p.places) })
	return p
}

// decode fills b, and reuses its room and that of args.
func (f Function) decode(b *Body, args []Ref) *Body {
	d := f.directory
	name, r := d.entryAt(d.bodies[f.index])
	b.Name, b.Symbol, b.Number, b.sites = name, r.string(), int32(r.uint()), d.sites
	if b.Symbol == "" {
		b.Symbol = b.Name
	}
	b.Scopes = resized(b.Scopes, r.count())
	for i := range b.Scopes {
		b.Scopes[i] = Scope{uint16(r.uint()), Traits(r.uint())}
	}
	b.Ops = resized(b.Ops, r.count())
	args = resized(args, r.count())
	site := int32(0)
	for i := 1; i < len(b.Ops); i++ {
		kind, present := r.byte(), r.byte()
		op := Op{Code: Code(kind >> 3), Class: Class(kind & 7), Scope: b.Ops[i-1].Scope, Depth: b.Ops[i-1].Depth}
		if present&hasFlags != 0 {
			op.Flags = Flags(r.uint())
		}
		if present&hasPlace != 0 {
			op.Scope, op.Depth = uint16(r.uint()), uint8(r.uint())
		}
		if present&hasN != 0 {
			op.N = int32(r.int())
		}
		if present&hasSite != 0 {
			site += int32(r.int())
			op.Site = site
		}
		if present&hasSym != 0 {
			op.Sym = d.symbol(&r)
		}
		count := int(present >> argShift)
		if count == manyArgs {
			count = r.count()
		}
		op.Args, args = args[:count:count], args[count:]
		for j := range op.Args {
			op.Args[j] = Ref(i - r.int())
		}
		b.Ops[i] = op
	}
	return b
}

func resized[T any](list []T, size int) []T { return slices.Grow(list[:0], size)[:size] }

func (d *directory) decodeType(offset int32) *Type {
	name, r := d.entryAt(offset)
	t := &Type{Name: name}
	for _, methods := range []*[]string{&t.Methods, &t.Getters} {
		*methods = make([]string, r.count())
		for i := range *methods {
			(*methods)[i] = string(d.symbol(&r))
		}
	}
	for _, fields := range []*[]Field{&t.Embedded, &t.Fields} {
		*fields = make([]Field, r.count())
		for i := range *fields {
			(*fields)[i] = Field{d.symbol(&r), d.symbol(&r), r.string(), r.string(), r.string()}
		}
	}
	return t
}

func (d *directory) decodeExcerpt(offset int32) Excerpt {
	name, r := d.entryAt(offset)
	next := func() int32 { return int32(r.int()) }
	return Excerpt{name, next(), Traits(next()), next(), next(), next(), next(), uint32(next())}
}

func decodeSites(r reader) (sites []Site) {
	var site Site
	for r != "" {
		if site.Column = r.uint(); site.Column == 0 {
			site.File, site.Column = r.string(), r.uint()
		}
		site.Line += r.int()
		if site.Directive = nil; r.uint() != 0 {
			position := func() observed.Position { return observed.Position{File: site.File, Line: r.uint(), Column: r.uint()} }
			site.Directive = &observed.Directive{Span: observed.Span{Start: position(), End: position()}, Reason: r.string()}
		}
		sites = append(sites, site)
	}
	return sites
}
