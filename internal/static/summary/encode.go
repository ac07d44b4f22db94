package summary

import (
	"cmp"
	"encoding/binary"
	"slices"
	"strings"
)

// The encoding is a header and three sections, each after its length: the
// summaries, the package's own findings, and the positions of its sites.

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

// Encode returns the whole package.
func (p *Package) Encode() []byte {
	w := writer(p.EncodeWithoutPositions())
	w.bytes(p.sites)
	return w
}

// EncodeWithoutPositions returns all that an importer's findings depend on,
// other than their positions. It is a prefix of what Encode returns.
func (p *Package) EncodeWithoutPositions() []byte {
	w := make(writer, 0, len(p.flows)+len(p.reported)+len(p.sites)+len(p.Path)+len(p.Module)+64)
	w.string(p.Path)
	w.string(p.Name)
	w.string(p.Module)
	w.bool(p.CanSend)
	w.bool(p.IsCostly)
	w.bool(p.IsPartial)
	w.bytes(p.flows)
	w.bytes(p.reported)
	return w
}

// Seal encodes the draft.
func (d *Draft) Seal() *Package { return newPackage(d.Header, d.encodeFlows(), nil, d.encodeSites()) }

// Reporting returns the package with a list of its own findings, and their cost.
func (p *Package) Reporting(findings []Finding, isCostly, isPartial bool) *Package {
	findings = slices.SortedFunc(slices.Values(findings), func(x, y Finding) int { return cmp.Or(cmp.Compare(x.Site, y.Site), cmp.Compare(x.Send, y.Send)) })
	var w writer
	for _, f := range slices.Compact(findings) {
		w.uint(int(f.Site))
		w = binary.LittleEndian.AppendUint64(w, f.Send)
	}
	header := p.Header
	header.IsCostly, header.IsPartial = isCostly, isPartial
	return newPackage(header, p.flows, w, p.sites)
}

// A nameTable numbers symbols from 1, and writes each package's path once.
type nameTable struct {
	numbers map[Symbol]int
	encoded writer
}

func (t *nameTable) number(s Symbol) int {
	n, ok := t.numbers[s]
	if ok || s == "" {
		return n
	}
	text, path := string(s), 0
	if before, after, found := strings.Cut(text, " "); found && before != "" {
		text, path = after, t.number(Symbol(before))
	}
	t.encoded.uint(path)
	t.encoded.string(text)
	t.numbers[s] = len(t.numbers) + 1
	return len(t.numbers)
}

func (d *Draft) encodeFlows() []byte {
	slices.SortFunc(d.Bodies, func(x, y *Body) int { return cmp.Compare(x.Name, y.Name) })
	slices.SortFunc(d.Types, func(x, y *Type) int { return cmp.Compare(x.Name, y.Name) })
	names := nameTable{numbers: map[Symbol]int{}}
	var entries, one writer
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
	for i, site := range d.Sites {
		if site.Directive != nil {
			entries.uint(i)
		}
	}
	var w writer
	w.uint(len(names.numbers))
	return slices.Concat(w, names.encoded, entries)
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
	w.uint(len(b.Scopes))
	for _, scope := range b.Scopes {
		w.uint(int(scope.Parent))
		w.uint(int(scope.Traits))
	}
	w.uint(len(b.Ops))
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
	w.uint(len(t.Methods))
	for _, method := range t.Methods {
		w.uint(names.number(Symbol(method)))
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

func (d *Draft) encodeSites() []byte {
	var w writer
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
