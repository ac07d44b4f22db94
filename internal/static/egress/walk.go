package egress

import (
	"slices"

	"github.com/zerotelemetry/zerotelemetry/internal/static/destination"
	"github.com/zerotelemetry/zerotelemetry/internal/static/observed"
	"github.com/zerotelemetry/zerotelemetry/internal/static/stubs"
	"github.com/zerotelemetry/zerotelemetry/internal/static/summary"
)

// A walk goes up from a send's hits to the operations that report it (R11).
type walk struct {
	*placer
	send    *send
	callers uint64 // the digest of its send to them

	findings []*finding
	reported map[point]*finding
	// fallbacks are the best arrivals that refine, for want of an exact one.
	fallbacks [2]*arrival // by [arrival.need]
	commands  []arrival   // that refine, and whose routes the finding must answer for
	isExact   bool        // a package below reports the send on one of its routes
	// below holds what the walk asked of other own packages, which may differ
	// for another send.
	below map[spot]reporting
}

// A spot is a site of a package, or with site 0 the whole package.
type spot struct {
	pkg  *summary.Package
	site int32
}

var theCallers = destination.Verdict{State: destination.Unproven, Origin: observed.Origin{Kind: observed.Caller}}

func (p *placer) walkUp(s *send) *walk {
	w := &walk{placer: p, send: s, callers: s.digestOf(theCallers), reported: map[point]*finding{}, below: map[spot]reporting{}}
	p.isHurried = p.exceeds(tooManyClimbs, p.climbs+1, s.root.body)
	level, next := p.levels[0][:0], p.levels[1][:0]
	for _, h := range s.hits {
		isLost := s.kind == stubs.Run && (s.program == "" || h.from.isMerged())
		level = append(level, departure{arrival{isMerged: isLost, isVague: isLost}, []edge{h.edge}, h.from.isRoot})
	}
	for ; len(level) > 0; level, next = next, level[:0] {
		for i := range level {
			w.endAll(&level[i])
		}
		for i := range level {
			next = w.climbAll(&level[i], next)
		}
	}
	p.levels = [...][]departure{level, next}
	for _, a := range w.fallbacks {
		if a != nil && !w.isAnswered(*a) {
			w.report(*a)
		}
	}
	for _, a := range w.commands {
		if f := w.reported[a.at()]; f != nil {
			f.routes.add(a.rest, w.ledger)
		} else if len(w.findings) > 0 {
			w.findings[0].routes.share(a.rest)
		}
	}
	for _, v := range w.visited {
		v.routes, v.soleLabel, v.isRefined = nil, 0, [2]bool{}
	}
	for _, f := range w.crossed {
		f.routes, f.isRefined = [arrivalStates]routeSet{}, [arrivalStates]bool{}
	}
	for _, f := range w.findings {
		for i, r := range f.routes {
			f.routes[i] = r.kept()
		}
	}
	p.spareRoutes.reuse()
	p.visited, p.crossed = p.visited[:0], p.crossed[:0]
	w.commands, w.reported, w.fallbacks = nil, nil, [2]*arrival{}
	return w
}

// endAll ends a departure at the operations that are the package's.
func (w *walk) endAll(d *departure) {
	for i := 0; d.mayEnd && i < len(d.to); i++ {
		if d.edge = d.to[i]; d.from.isRoot && !w.isMoot(d.arrival) {
			w.end(d.arrival)
		}
	}
}

// climbAll appends where a departure goes from the other operations.
func (w *walk) climbAll(d *departure, next []departure) []departure {
	a, need := d.arrival, d.need()
	if w.isMootEverywhere(a) {
		return next
	}
	needsOneRoute, label := w.needsOneRoute(a), a.rest.soleLabel()
	for _, e := range d.to {
		// Most frames have been climbed already.
		if v := e.from; v.isRoot || needsOneRoute && v.isRefined[need] || label != 0 && label == v.soleLabel || v.routes.covers(a.rest) {
			continue
		} else if a.edge = e; w.isMoot(a) {
			continue
		}
		if up, goesOn := w.climb(a); goesOn {
			next = append(next, departure{up, e.from.callers, e.from.isUnderRoot})
			for _, f := range e.from.fansIn {
				if beyond, goesOn := w.cross(f, up); goesOn {
					next = append(next, departure{beyond, f.callers, f.isUnderRoot})
				}
			}
		}
	}
	return next
}

// isMoot reports whether an arrival can add nothing to what is reported.
func (w *walk) isMoot(a arrival) bool {
	v := &w.send.verdict
	return a.namedOnly && v.State != destination.Known && !isOwnChoice(v.Origin) || w.isMootEverywhere(a)
}

// isMootEverywhere reports whether an arrival is moot whichever operation it reaches.
func (w *walk) isMootEverywhere(a arrival) bool {
	best := w.fallbacks[a.need()]
	return w.needsOneRoute(a) && (w.isAnswered(a) || best != nil && !best.isAtImport())
}

// needsOneRoute reports whether the first route of an arrival that refines is enough.
// No finding below stands for a command's, so an allowance must match them all (R13).
func (w *walk) needsOneRoute(a arrival) bool {
	return a.refines() && (a.isShown || w.send.kind != stubs.Run)
}

// isAnswered reports whether an arrival that refines needs no finding. One that is
// shown may have met its destination only in a frame that serves other callers too.
func (w *walk) isAnswered(a arrival) bool { return len(w.findings) > 0 || a.isShown && w.isExact }

// end reports an arrival that has reached the package.
func (w *walk) end(a arrival) {
	if !a.refines() || a.at().isPruned() {
		w.report(a)
		return
	}
	if best := &w.fallbacks[a.need()]; *best == nil || (*best).isAtImport() && !a.isAtImport() {
		*best = &a
	}
	if !w.needsOneRoute(a) {
		w.commands = append(w.commands, a)
	}
}

// climb returns an arrival as it leaves its frame, if it is news there.
func (w *walk) climb(a arrival) (up arrival, goesOn bool) {
	at := a.at()
	if at.body.isRoot && w.reported[at] != nil {
		return a, false
	} else if at.body.isOwn && !at.body.isRoot && !w.passesBelow(&a) {
		return a, false
	}
	if w.climbs++; a.from.routes == nil && a.from.isRefined == [2]bool{} {
		w.visited = append(w.visited, a.from)
	}
	if w.needsOneRoute(a) {
		a.rest, _ = w.extend(a.edge, a.rest, nil)
		goesOn, a.from.isRefined[a.need()] = !a.from.isRefined[a.need()], true
	} else if a.rest, goesOn = w.extend(a.edge, a.rest, a.from.routes); goesOn {
		if a.from.routes == nil {
			a.from.routes = a.from.oneRoute[:0]
		}
		a.rest, goesOn = a.from.routes.add(a.rest, w.ledger)
		a.from.soleLabel = a.from.routes[0].soleLabel()
	}
	return a, goesOn
}

// cross returns an arrival as it leaves a fan, if it is news there.
func (w *walk) cross(f *fan, a arrival) (beyond arrival, goesOn bool) {
	if state := a.state(); w.needsOneRoute(a) {
		goesOn, f.isRefined[state] = !f.isRefined[state], true
	} else {
		a.rest, goesOn = f.routes[state].add(a.rest, w.ledger)
	}
	if goesOn {
		w.crossed = append(w.crossed, f)
	}
	return a, goesOn
}

// passesBelow reports whether an arrival gets past another package of the module.
func (w *walk) passesBelow(a *arrival) bool {
	pkg, v := a.from.body.pkg, w.send.verdict
	isComputed := v.State == destination.Unproven && v.Origin.Kind == observed.Computed
	anywhere := w.ask(spot{pkg, 0})
	var here reporting
	// What a package does not report, none of its sites does.
	if (anywhere.exactly || anywhere.asUnproven) && a.at().op().Site != 0 {
		here = w.ask(spot{pkg, a.at().op().Site})
	}
	if here.exactly || isComputed && here.asUnproven {
		w.isExact = true
		return false
	} else if here.asUnproven {
		a.isVague, a.isShown, a.isOpen = true, true, a.isOpen || here.asCallers
	}
	a.isOld, a.isMerged = a.isOld || anywhere.exactly || isComputed && anywhere.asUnproven, a.isMerged || !a.from.isOneCall
	if pkg.IsCostly && !a.from.isOneCall { // R15
		a.isVague = true
		return !a.isOld
	}
	return true
}

// A reporting says how a spot reports a walk's send.
type reporting struct{ exactly, asUnproven, asCallers bool }

func (w *walk) ask(at spot) reporting {
	r, ok := w.below[at]
	if !ok {
		r = reporting{exactly: at.reports(w.send.digest), asUnproven: w.send.verdict.State == destination.Unproven && at.reports(w.send.asUnproven)}
		r.asCallers = r.asUnproven && at.reports(w.callers)
		w.below[at] = r
	}
	return r
}

func (at spot) reports(digest uint64) bool {
	return at.pkg.Reports(summary.Finding{Site: at.site, Send: digest})
}

func (w *walk) report(a arrival) {
	// The origins of one root stay together.
	if root := w.send.root; a.refines() && w.send.verdict.State == destination.Unproven && !a.at().isPruned() {
		if _, ok := w.refined[root]; !ok {
			a.rest = a.rest.kept()
			w.refined[root] = a
		}
		a = w.refined[root]
	}
	at := a.at()
	if at.isPruned() {
		w.pruned = append(w.pruned, at)
		return
	}
	if w.reported[at] == nil {
		w.reported[at] = &finding{at: at}
		w.findings = append(w.findings, w.reported[at])
	}
	w.reported[at].routes.add(a.rest, w.ledger)
}

// walkKey holds what a walk depends on, but for the hits and the packages below.
type walkKey struct {
	root                point
	kind                stubs.Kind
	program             string
	state               destination.State
	isUsers, isComputed bool
	hits                int
}

// isOwnChoice reports whether an origin is surely not the address that a library was given.
func isOwnChoice(o observed.Origin) bool { return o.IsUsers() || o.Kind == observed.File }

func walkKeyOf(s *send) walkKey {
	return walkKey{s.root, s.kind, s.program, s.verdict.State, isOwnChoice(s.verdict.Origin), s.verdict.Origin.Kind == observed.Computed, len(s.hits)}
}

// serves reports whether the walk would go the same way for another send of its key.
func (w *walk) serves(s *send) bool {
	if !slices.EqualFunc(w.send.hits, s.hits, func(x, y *hit) bool { return x.edge == y.edge }) {
		return false
	}
	for at, r := range w.below {
		if at.reports(s.digest) != r.exactly {
			return false
		}
	}
	return true
}
