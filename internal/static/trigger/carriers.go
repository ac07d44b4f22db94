package trigger

import (
	"github.com/zerotelemetry/zerotelemetry/internal/static/trigger/framework"
	"github.com/zerotelemetry/zerotelemetry/internal/static/trigger/sketch"
)

// This file has rule 25.

// request runs what a carrier holds.
func (p *program) request(from *site, carrier sketch.Ref) {
	s := *from
	s.isOutside, s.method = true, sketch.Carried
	p.watch(p.nodeOf(from.inst, carrier), func(a *atom) {
		if a.kind <= objectAtom || a.kind == crowdAtom {
			p.invoke(&s, a)
		}
	})
}

// isCarrier reports whether an argument is one, as itself or as an interface.
func (fn *function) isCarrier(arg sketch.Ref) bool {
	e := fn.expr(arg)
	if e.Op != sketch.OpAs {
		return false
	}
	boxed := fn.expr(e.A)
	return e.Kind == sketch.Holder && e.Text == sketch.Carried || boxed.Op == sketch.OpBox && framework.Of(boxed.Text).Role == framework.Carrier
}

// waitForRequests cuts the calls that stand for putting code in a carrier at start.
// One is put back if no request is seen to run that code, unless an initialiser's
// literal holds it: the flow is then whole, and nothing uses the carrier.
func (p *program) waitForRequests() {
	var cut []*edge
	for i := range p.edges {
		if e := &p.edges[i]; e.site != nil && e.site.stored != nil && p.isOpen(e, atStart) {
			cut = append(cut, e)
		}
	}
	if len(cut) == 0 {
		return
	}
	p.spread(byMain)
	for _, e := range cut {
		e.isCut = true
	}
	for restored := true; restored; {
		p.spread(reached)
		restored = false
		for _, e := range cut {
			isIdle := e.site.stored.How == sketch.Fits && !p.has(e.from, byMain)
			if p.idle[e.to] = !p.has(e.to, reached); e.isCut && p.idle[e.to] && p.has(e.from, reached) && !isIdle {
				e.isCut, restored = false, true
			}
		}
	}
	p.spread(atStart)
}
