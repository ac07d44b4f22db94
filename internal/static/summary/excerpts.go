package summary

import (
	"slices"
	"sync"
)

// An Excerpt is a function that is lowered only when something asks for it.
// Programs reach about half of what their dependencies declare.
type Excerpt struct {
	Name   string
	Number int32 // see [Body]
	Traits Traits

	// These find its source again.
	File, Line, Offset, Size int32
	Sum                      uint32
}

// A rest holds what has been made of a package's excerpts. Each part is a
// package of its own, whose excerpts are those that it was made from.
type rest struct {
	lower func([]Excerpt) *Draft

	mu     sync.Mutex
	parts  []*Package
	read   int                 // of parts
	byName map[string]*Package // of an excerpt, or of a type or body that came of it
}

// Supply says how the package's excerpts are lowered, and adds what [Package.Parts]
// returned in an earlier run. Only a package that has excerpts needs it.
func (p *Package) Supply(lower func([]Excerpt) *Draft, parts [][]byte) error {
	p.rest = &rest{lower: lower, byName: map[string]*Package{}}
	for _, encoded := range parts {
		part, err := Decode(encoded)
		if err != nil {
			return err
		}
		p.rest.parts = append(p.rest.parts, part)
	}
	return nil
}

// Parts encodes the excerpts that have been lowered so far.
func (p *Package) Parts() (encoded [][]byte) {
	if p.rest == nil {
		return nil
	}
	p.rest.mu.Lock()
	defer p.rest.mu.Unlock()
	for _, part := range p.rest.parts {
		encoded = append(encoded, part.Encode())
	}
	return encoded
}

// Excerpt reports whether a function is one.
func (p *Package) Excerpt(name string) (Excerpt, bool) {
	d := p.directory()
	if i, found := d.find(d.excerpts, name); found {
		return d.decodeExcerpt(d.excerpts[i]), true
	}
	return Excerpt{}, false
}

// Lacks reports whether [Package.Body] would have to lower a function first.
func (p *Package) Lacks(name string) bool {
	d := p.directory()
	return p.rest != nil && p.partWith(name) == nil && d.has(d.excerpts, name) && !d.has(d.bodies, name)
}

// Lower lowers the functions that the package lacks. Many at once cost less.
func (p *Package) Lower(names ...string) {
	p.rest.mu.Lock()
	defer p.rest.mu.Unlock()
	var wanted []Excerpt
	for _, name := range names {
		if excerpt, ok := p.Excerpt(name); ok && p.rest.lookUp(name) == nil {
			wanted = append(wanted, excerpt)
		}
	}
	if slices.SortFunc(wanted, func(x, y Excerpt) int { return int(x.Number - y.Number) }); len(wanted) > 0 {
		p.rest.parts = append(p.rest.parts, p.rest.lower(wanted).Seal())
	}
}

func (p *Package) partWith(name string) *Package {
	if p.rest == nil {
		return nil
	}
	p.rest.mu.Lock()
	defer p.rest.mu.Unlock()
	return p.rest.lookUp(name)
}

func (r *rest) lookUp(name string) *Package {
	for ; r.read < len(r.parts); r.read++ {
		d := r.parts[r.read].directory()
		for _, list := range [...][]int32{d.excerpts, d.bodies, d.types} {
			for _, offset := range list {
				r.byName[d.nameAt(offset)] = r.parts[r.read]
			}
		}
	}
	return r.byName[name]
}
