package summary

import (
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/zerotelemetry/zerotelemetry/internal/static/observed"
)

// A Header is what is known of a package without reading its summaries.
type Header struct {
	Path, Name, Module string
	// CanSend is false if neither the package nor a dependency has a sink.
	CanSend bool
	// IsCostly says that solving the package took many steps.
	IsCostly bool
	// IsPartial says that it left such a package to be solved again by main.
	IsPartial bool
}

// A Draft is a package's summaries before they are encoded.
type Draft struct {
	Header
	Bodies []*Body
	Types  []*Type
	Sites  []Site // Sites[0] is unused
}

// A Site is a place in the source.
type Site struct {
	observed.Position
	Directive *observed.Directive // covers its line, or nil
}

// A Package is the summaries of one package, each decoded when first asked
// for. It is safe for concurrent use.
type Package struct {
	Header

	flows, reported, sites []byte // the sections of the encoding

	directory func() *directory
	findings  func() map[Finding]bool
	places    func() []Site
}

// A Finding is one that the package reports itself, and its importers need not.
type Finding struct {
	Site int32  // or 0, for any
	Send uint64 // a digest of the root and the destination
}

// A directory finds the encoded bodies and types of a package.
type directory struct {
	names         []name
	symbols       []atomic.Pointer[Symbol]
	bodies, types []entry
	allowed       []int32 // the sites that a directive covers
}

type name struct {
	path int32 // another name, or 0
	text string
}

type entry struct {
	name    string
	encoded string
	once    sync.Once
	body    *Body
	typ     *Type
}

func find(entries []entry, name string) *entry {
	for low, high := 0, len(entries); low < high; {
		middle := (low + high) / 2
		switch order := strings.Compare(entries[middle].name, name); {
		case order == 0:
			return &entries[middle]
		case order < 0:
			low = middle + 1
		default:
			high = middle
		}
	}
	return nil
}

// Body returns the summary of a function, or nil if it does nothing that matters.
func (p *Package) Body(name string) *Body {
	d := p.directory()
	e := find(d.bodies, name)
	if e == nil {
		return nil
	}
	e.once.Do(func() { e.body = d.decodeBody(e) })
	return e.body
}

// Bodies iterates over the package's summaries, by name.
func (p *Package) Bodies(yield func(*Body) bool) {
	bodies := p.directory().bodies
	for i := 0; i < len(bodies) && yield(p.Body(bodies[i].name)); i++ {
	}
}

// Type returns what is known of a type, or nil.
func (p *Package) Type(name string) *Type {
	d := p.directory()
	e := find(d.types, name)
	if e == nil {
		return nil
	}
	e.once.Do(func() { e.typ = d.decodeType(e) })
	return e.typ
}

// HasDirective reports whether a directive covers a site.
func (p *Package) HasDirective(site int32) bool {
	_, found := slices.BinarySearch(p.directory().allowed, site)
	return found
}

// Reports tells whether the package reports a finding itself.
func (p *Package) Reports(f Finding) bool { return p.findings()[f] }

// Site says where a site is.
func (p *Package) Site(site int32) Site { return p.places()[site] }
