package summary

import (
	"slices"

	"github.com/zerotelemetry/zerotelemetry/internal/static/observed"
)

// A Header is what is known of a package without reading its summaries.
type Header struct {
	Path, Name, Module string
	// CanSend is false if neither the package nor a dependency has a sink. Any
	// package that is not reported is taken to have one.
	CanSend bool
}

// A Draft is a package's summaries before they are encoded.
type Draft struct {
	Header
	Bodies   []*Body
	Types    []*Type
	Excerpts []Excerpt
	Sites    []Site // Sites[0] is unused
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

	Report // set once the package is solved, before any importer is

	encoded []byte
	flows   int // where the positions start in it

	directory func() *directory
	places    func() []Site
	rest      *rest
}

// Function finds the summary of a function. It has none if it does nothing that matters.
func (p *Package) Function(name string) (Function, bool) {
	d := p.directory()
	if i, found := d.find(d.bodies, name); found || p.rest == nil {
		return Function{d, i}, found
	}
	part := p.partWith(name)
	if part == nil && d.has(d.excerpts, name) {
		p.Lower(name)
		part = p.partWith(name)
	}
	if part == nil {
		return Function{}, false
	}
	return part.Function(name)
}

// Body returns the summary of a function, or nil.
func (p *Package) Body(name string) *Body {
	if f, ok := p.Function(name); ok {
		return f.Body()
	}
	return nil
}

// Bodies iterates over the package's summaries, by name, but for its excerpts.
func (p *Package) Bodies(yield func(*Body) bool) {
	d := p.directory()
	for i := 0; i < len(d.bodies) && yield(Function{d, i}.Body()); i++ {
	}
}

// Type returns what is known of a type, or nil.
func (p *Package) Type(name string) *Type {
	d := p.directory()
	if i, found := d.find(d.types, name); found {
		return once(&d.decodedTypes[i], func() *Type { return d.decodeType(d.types[i]) })
	} else if part := p.partWith(name); part != nil {
		return part.Type(name)
	}
	return nil
}

// HasDirective reports whether a directive covers a site.
func (p *Package) HasDirective(site int32) bool {
	_, found := slices.BinarySearch(p.directory().allowed, site)
	return found
}

// Site says where a site is, unless that is in an excerpt.
func (p *Package) Site(site int32) Site { return p.places()[site] }
