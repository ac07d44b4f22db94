package trigger

import (
	"go/token"
	"slices"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/internal/static/trigger/framework"
	"github.com/zerotelemetry/zerotelemetry/internal/static/trigger/sketch"
)

// findRoots applies rules 10 and 11.
func (p *program) findRoots() {
	for _, inst := range p.instances {
		switch inst.Role {
		case sketch.Main:
			p.vertices[inst.base].root = Start
		case sketch.Init, sketch.Imports:
			p.vertices[inst.base].root = Init
		}
	}
	p.callLostFunctions()
	p.spread(reached)
	p.callLostObjects()
	if p.callLostMethods() {
		p.callLostFunctions()
		p.spread(reached)
	}
	// A method of a type that is not exported is called through an exported
	// function's result, unless the package is seen to call it.
	for _, role := range []sketch.Role{sketch.Exported, sketch.Offered} {
		found := false
		for _, own := range p.Own {
			for _, fn := range p.packages[own.Path].functions {
				if fn.Role == role && (fn.pkg.isImportable() || isTest(fn)) && !p.isReached(fn) {
					p.vertices[fn.shared.base].root, found = API, true
				}
			}
		}
		if found {
			p.spread(reached)
		}
	}
}

func isTest(fn *function) bool { return strings.HasSuffix(fn.File, "_test.go") }

func (p *program) isReached(fn *function) bool {
	return slices.ContainsFunc(fn.instances, func(inst *instance) bool { return p.has(inst.base, reached) })
}

func (p *program) callLostFunctions() {
	listed := map[*atom][]*atom{}
	for _, a := range p.listedAtoms {
		if a.listing.Op == sketch.OpBound {
			listed[a.original] = append(listed[a.original], a)
		}
	}
	// Calling one may show that another is called, and may make more.
	for i := 0; i < len(p.funcs); i++ {
		if a := p.funcs[i]; !a.isCalled {
			s := &site{inst: a.inst, vertex: a.maker, pos: a.pos, marks: p.timingOf(a.maker), call: noCall, isOutside: true, isLost: true}
			for _, bound := range listed[a] {
				p.invoke(s, bound)
			}
			if !a.isCalled {
				p.invoke(s, a)
			}
			p.followValues()
		}
	}
}

// callLostObjects looks after objects whose flow was lost on the way. A method
// that nothing is seen to call is called by each call that its type would fit.
func (p *program) callLostObjects() {
	tried := map[*function]bool{}
	for found := true; found; {
		found = false
		for _, own := range p.Own {
			for _, fn := range p.packages[own.Path].functions {
				object := p.types[sketch.Owner(fn.Symbol)]
				if object == nil || tried[fn] || !p.has(object.maker, reached) || p.isReached(fn) {
					continue
				}
				tried[fn] = true
				for _, s := range p.virtual[sketch.Last(fn.Symbol)] {
					if s.inst.pkg.own && !s.hasBodies() && p.implements(object.symbol, s.methods) {
						guess := *s
						guess.call, found = noCall, true
						p.enter(&guess, fn.shared, 0, object)
					}
				}
			}
		}
		if found {
			p.spread(reached)
		}
	}
}

// callLostMethods calls the methods that the standard library looks for and, if
// nothing else uses an object, all that reflection can find.
func (p *program) callLostMethods() (found bool) {
	if len(p.handed) == 0 {
		return false
	}
	methods := map[string][]*function{}
	for _, own := range p.Own {
		for _, fn := range p.packages[own.Path].functions {
			if owner := sketch.Owner(fn.Symbol); p.types[owner] != nil {
				methods[owner] = append(methods[owner], fn)
			}
		}
	}
	for _, h := range p.handed {
		own := methods[h.object.symbol]
		isUnused := h.reflects && !slices.ContainsFunc(own, p.isReached)
		for _, fn := range own {
			name := sketch.Last(fn.Symbol)
			if !p.isReached(fn) && (isUnused && token.IsExported(name) || framework.Of("implicit "+name).Role == framework.Implicit) {
				s := *h.site
				s.isOutside, s.isLost, found = true, true, true
				p.enter(&s, fn.shared, 0, h.object)
			}
		}
	}
	p.followValues()
	return found
}

// followChannels applies rule 9. A loop to which nothing is seen to send keeps
// the triggers of what starts it.
func (p *program) followChannels() {
	var replaced []int32 // the edges from what starts each loop
	for v := range vertexID(len(p.vertices)) {
		region := p.regionOf(v)
		if region == nil || region.Awaits == sketch.Unknown || !p.has(v, reached) {
			continue
		}
		inst, nesting := p.vertices[v].inst, p.vertices[v].firstIn-1
		marks := sketch.Marks(0)
		for e := range p.into(inst.vertex(inst.Bodies[region.Body].Region)) {
			marks |= e.marks & sketch.Background
		}
		if channels := p.nodeOf(inst, region.Awaits); channels != nil {
			for _, channel := range channels.atoms {
				for _, s := range channel.senders {
					p.connect(edge{from: s.vertex, to: v, needs: p.edges[nesting].from, pos: s.pos, marks: s.marks | marks})
					p.edges[nesting].isCut = true
				}
			}
		}
		if p.edges[nesting].isCut {
			replaced = append(replaced, nesting)
		}
	}
	for restored := len(replaced) > 0; restored; {
		p.spread(reached)
		restored = false
		for _, i := range replaced {
			if e := &p.edges[i]; e.isCut && p.has(e.from, reached) && !p.has(e.to, reached) {
				e.isCut, restored = false, true
			}
		}
	}
}

// moveAskedWork applies rule 12, by exchanging what an edge starts from with what
// it needs.
func (p *program) moveAskedWork() {
	for i := range len(p.edges) {
		e := p.edges[i]
		if !p.isOpen(&e, reached) || !p.has(e.from, atStart) || p.has(e.needs, atStart) || p.vertices[e.to].label != nil {
			continue
		}
		p.edges[i].isCut = true
		e.from, e.needs = e.needs, e.from
		if e.marks = e.marks&sketch.Background | p.timingOf(e.from); e.value != nil {
			e.pos = e.value.pos
		} else if region := p.regionOf(e.from); region != nil {
			e.pos, e.marks = region.Start, e.marks|p.edges[i].marks
		}
		p.connect(e)
	}
}
