package summary

import (
	"encoding/binary"
	"errors"
	"sync"
	"sync/atomic"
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
	r := readerOf(data)
	header := Header{Path: r.string(), Name: r.string(), Module: r.string(), CanSend: r.uint() != 0, IsCostly: r.uint() != 0, IsPartial: r.uint() != 0}
	section := func() []byte {
		n := len(r.string())
		return data[len(data)-len(r)-n : len(data)-len(r)]
	}
	return newPackage(header, section(), section(), section()), nil
}

func newPackage(header Header, flows, reported, sites []byte) *Package {
	return &Package{
		Header: header, flows: flows, reported: reported, sites: sites,
		directory: sync.OnceValue(func() *directory { return decodeDirectory(readerOf(flows)) }),
		findings:  sync.OnceValue(func() map[Finding]bool { return decodeFindings(readerOf(reported)) }),
		places:    sync.OnceValue(func() []Site { return decodeSites(readerOf(sites)) }),
	}
}

func decodeDirectory(r reader) *directory {
	d := &directory{names: make([]name, r.count()+1)}
	d.symbols = make([]atomic.Pointer[Symbol], len(d.names))
	for i := 1; i < len(d.names); i++ {
		d.names[i] = name{int32(r.uint()), r.string()}
	}
	for _, entries := range []*[]entry{&d.bodies, &d.types} {
		*entries = make([]entry, r.count())
		for i := range *entries {
			(*entries)[i].name, (*entries)[i].encoded = r.string(), r.string()
		}
	}
	for r != "" {
		d.allowed = append(d.allowed, int32(r.uint()))
	}
	return d
}

func (d *directory) symbol(r *reader) Symbol {
	i := r.uint()
	if s := d.symbols[i].Load(); s != nil {
		return *s
	}
	var s Symbol
	if n := d.names[i]; n.path != 0 {
		s = Named(d.names[n.path].text, n.text)
	} else {
		s = Symbol(n.text)
	}
	d.symbols[i].Store(&s)
	return s
}

func (d *directory) decodeBody(e *entry) *Body {
	r := reader(e.encoded)
	b := &Body{Name: e.name, Symbol: r.string()}
	if b.Symbol == "" {
		b.Symbol = b.Name
	}
	b.Scopes = make([]Scope, r.count())
	for i := range b.Scopes {
		b.Scopes[i] = Scope{uint16(r.uint()), Traits(r.uint())}
	}
	b.Ops = make([]Op, r.count())
	var args []Ref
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
		if len(args) < count {
			args = make([]Ref, count+(len(b.Ops)-i)*3/2)
		}
		op.Args, args = args[:count:count], args[count:]
		for j := range op.Args {
			op.Args[j] = Ref(i - r.int())
		}
		b.Ops[i] = op
	}
	return b
}

func (d *directory) decodeType(e *entry) *Type {
	r := reader(e.encoded)
	t := &Type{Name: e.name}
	for range r.count() {
		t.Methods = append(t.Methods, string(d.symbol(&r)))
	}
	for _, fields := range []*[]Field{&t.Embedded, &t.Fields} {
		for range r.count() {
			*fields = append(*fields, Field{d.symbol(&r), d.symbol(&r), r.string(), r.string(), r.string()})
		}
	}
	return t
}

func decodeFindings(r reader) map[Finding]bool {
	findings := map[Finding]bool{}
	for r != "" {
		findings[Finding{int32(r.uint()), binary.LittleEndian.Uint64([]byte(r.next(8)))}] = true
	}
	return findings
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
