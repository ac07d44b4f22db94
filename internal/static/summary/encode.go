package summary

import (
	"cmp"
	"encoding/binary"
	"slices"
	"sync"
)

// The encoding is a header, the summaries and the positions of their sites, each
// after its length, and then the package's report if it has one.

type writer []byte

func (w *writer) uint(n int)      { *w = binary.AppendUvarint(*w, uint64(n)) }
func (w *writer) int(n int)       { *w = binary.AppendVarint(*w, int64(n)) }
func (w *writer) bytes(b []byte)  { w.uint(len(b)); *w = append(*w, b...) }
func (w *writer) string(s string) { w.uint(len(s)); *w = append(*w, s...) }

func (w *writer) bool(b bool) {
	if b {
		w.uint(1)
	} else {
		w.uint(0)
	}
}

// Encode returns the whole package. The caller must not change it.
func (p *Package) Encode() []byte {
	if p.Report == (Report{}) {
		return p.encoded
	}
	return p.Report.AppendTo(slices.Clip(p.encoded))
}

// EncodeWithoutPositions returns all of the summaries that an importer's findings
// depend on, other than their positions. It is a prefix of what Encode returns.
func (p *Package) EncodeWithoutPositions() []byte { return p.encoded[:p.flows:p.flows] }

// Seal encodes the draft.
func (d *Draft) Seal() *Package {
	e := spareEncoders.Get().(*encoder)
	defer spareEncoders.Put(e)
	w := e.whole[:0]
	w.string(d.Path)
	w.string(d.Name)
	w.string(d.Module)
	w.bool(d.CanSend)
	d.encodeFlows(e, &w)
	e.entries = d.encodeSites(e.entries[:0])
	w.bytes(e.entries)
	e.whole = w
	return decode(slices.Clone(w))
}

// An encoder holds the buffers that the next draft reuses.
type encoder struct {
	names               nameTable
	whole, entries, one writer
}

var spareEncoders = sync.Pool{New: func() any { return new(encoder) }}

// A nameTable numbers symbols from 1.
type nameTable struct {
	numbers map[Symbol]int
	encoded writer
}

func (t *nameTable) number(s Symbol) int {
	n, ok := t.numbers[s]
	if ok || s == "" {
		return n
	}
	t.encoded.string(string(s))
	t.numbers[s] = len(t.numbers) + 1
	return len(t.numbers)
}

func (d *Draft) encodeFlows(e *encoder, w *writer) {
	slices.SortFunc(d.Bodies, func(x, y *Body) int { return cmp.Compare(x.Name, y.Name) })
	slices.SortFunc(d.Types, func(x, y *Type) int { return cmp.Compare(x.Name, y.Name) })
	slices.SortFunc(d.Excerpts, func(x, y Excerpt) int { return cmp.Compare(x.Name, y.Name) })
	names, entries, one := nameTable{make(map[Symbol]int, len(d.Sites)/2), e.names.encoded[:0]}, e.entries[:0], e.one
	entries.uint(len(d.Bodies))
	for _, b := range d.Bodies {
		one = one[:0]
		one.body(b, &names)
		entries.string(b.Name)
		entries.bytes(one)
	}
	entries.uint(len(d.Types))
	for _, t := range d.Types {
		one = one[:0]
		one.typ(t, &names)
		entries.string(t.Name)
		entries.bytes(one)
	}
	entries.uint(len(d.Excerpts))
	for _, x := range d.Excerpts {
		one = one[:0]
		for _, n := range [...]int32{x.Number, int32(x.Traits), x.File, x.Line, x.Offset, x.Size, int32(x.Sum)} {
			one.int(int(n))
		}
		entries.string(x.Name)
		entries.bytes(one)
	}
	for i, site := range d.Sites {
		if site.Directive != nil {
			entries.uint(i)
		}
	}
	one = one[:0]
	one.uint(len(names.numbers))
	w.uint(len(one) + len(names.encoded) + len(entries))
	*w = append(append(append(*w, one...), names.encoded...), entries...)
	e.names.encoded, e.entries, e.one = names.encoded, entries, one
}

// Which of an operation's fields are written; the others are zero, or for the
// scope and depth, as in the operation before.
const (
	hasFlags = 1 << iota
	hasPlace
	hasN
	hasSite
	hasSym
	argShift = iota
	manyArgs = 3
)

func (w *writer) body(b *Body, names *nameTable) {
	if b.Symbol == b.Name {
		w.string("")
	} else {
		w.string(b.Symbol)
	}
	w.uint(int(b.Number))
	w.uint(len(b.Scopes))
	for _, scope := range b.Scopes {
		w.uint(int(scope.Parent))
		w.uint(int(scope.Traits))
	}
	w.uint(len(b.Ops))
	args := 0
	for i := range b.Ops {
		args += len(b.Ops[i].Args)
	}
	w.uint(args)
	site := int32(0)
	for i := 1; i < len(b.Ops); i++ {
		op, before := &b.Ops[i], &b.Ops[i-1]
		present := min(len(op.Args), manyArgs) << argShift
		for bit, isSet := range [...]bool{op.Flags != 0, op.Scope != before.Scope || op.Depth != before.Depth, op.N != 0, op.Site != 0, op.Sym != ""} {
			if isSet {
				present |= 1 << bit
			}
		}
		*w = append(*w, byte(op.Code)<<3|byte(op.Class), byte(present))
		if present&hasFlags != 0 {
			w.uint(int(op.Flags))
		}
		if present&hasPlace != 0 {
			w.uint(int(op.Scope))
			w.uint(int(op.Depth))
		}
		if present&hasN != 0 {
			w.int(int(op.N))
		}
		if present&hasSite != 0 {
			w.int(int(op.Site - site))
			site = op.Site
		}
		if present&hasSym != 0 {
			w.uint(names.number(op.Sym))
		}
		if len(op.Args) >= manyArgs {
			w.uint(len(op.Args))
		}
		for _, arg := range op.Args {
			w.int(i - int(arg))
		}
	}
}

func (w *writer) typ(t *Type, names *nameTable) {
	for _, methods := range [][]string{t.Methods, t.Getters} {
		w.uint(len(methods))
		for _, method := range methods {
			w.uint(names.number(Symbol(method)))
		}
	}
	for _, fields := range [][]Field{t.Embedded, t.Fields} {
		w.uint(len(fields))
		for _, f := range fields {
			w.uint(names.number(f.Slot))
			w.uint(names.number(f.Type))
			w.string(f.Key)
			w.string(f.Default)
			w.string(f.Hidden)
		}
	}
}

func (d *Draft) encodeSites(w writer) writer {
	var before Site
	for _, site := range d.Sites {
		// A column is never 0, which leaves that to say "another file".
		if site.File != before.File || site.Column == 0 {
			w.uint(0)
			w.string(site.File)
		}
		w.uint(max(site.Column, 1))
		w.int(site.Line - before.Line)
		if w.bool(site.Directive != nil); site.Directive != nil {
			for _, n := range []int{site.Directive.Start.Line, site.Directive.Start.Column, site.Directive.End.Line, site.Directive.End.Column} {
				w.uint(n)
			}
			w.string(site.Directive.Reason)
		}
		before = site
	}
	return w
}
