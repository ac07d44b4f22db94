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
	send                      *send
	digest, unproven, callers uint64

	findings []*finding
	reported map[point]*finding
	visited  []*vertex
	crossed  []*fan
	// fallbacks are the best arrivals that refine, for want of an exact one.
	fallbacks [2]*arrival // by [arrival.need]
	commands  []arrival   // that refine, and whose routes the finding must answer for
	isExact   bool        // a package below reports the send on one of its routes
	// below holds what the walk asked of other own packages, which may differ
	// for another send.
	below map[spot]bool
}

// A spot is a site of a package, or with site 0 the whole package.
type spot struct {
	pkg  *summary.Package
	site int32
}

var theCallers = destination.Verdict{State: destination.Unproven, Origin: observed.Origin{Kind: observed.Caller}}

func (p *placer) walkUp(s *send) *walk {
	w := &walk{placer: p, send: s, digest: s.digestOf(s.verdict), unproven: s.digestOf(destination.Verdict{}), callers: s.digestOf(theCallers), reported: map[point]*finding{}, below: map[spot]bool{}}
	p.isHurried = p.exceeds(tooManyClimbs, p.climbs+1, s.root.body)
	level, next := p.levels[0][:0], p.levels[1][:0]
	for _, h := range s.hits {
		isLost := s.kind == stubs.Run && (s.program == "" || h.from.isMerged())
		level = append(level, departure{arrival{isMerged: isLost, isVague: isLost}, []edge{h.edge}})
	}
	for ; len(level) > 0; level, next = next, level[:0] {
		for a := range arrivals(level) {
			if a.from.isRoot && !w.isMoot(a) {
				w.end(a)
			}
		}
		for a := range arrivals(level) {
			if a.from.isRoot || w.isMoot(a) {
				continue
			} else if up, goesOn := w.climb(a); goesOn {
				next = append(next, departure{up, a.from.callers})
				for _, f := range a.from.fansIn {
					if beyond, goesOn := w.cross(f, up); goesOn {
						next = append(next, departure{beyond, f.callers})
					}
				}
			}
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
		v.routes, v.isRefined = nil, [2]bool{}
	}
	for _, f := range w.crossed {
		f.routes, f.isRefined = [arrivalStates]routeSet{}, [arrivalStates]bool{}
	}
	w.visited, w.crossed, w.commands, w.reported = nil, nil, nil, nil
	return w
}

// isMoot reports whether an arrival can add nothing to what is reported.
func (w *walk) isMoot(a arrival) bool {
	v, best := &w.send.verdict, w.fallbacks[a.need()]
	return a.namedOnly && v.State != destination.Known && !isOwnChoice(v.Origin) || w.needsOneRoute(a) && (w.isAnswered(a) || best != nil && !best.isAtImport())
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
	if w.needsOneRoute(a) && a.from.isRefined[a.need()] || a.from.routes.covers(a.rest) || at.body.isRoot && w.reported[at] != nil {
		return a, false
	} else if at.body.isOwn && !at.body.isRoot && !w.passesBelow(&a) {
		return a, false
	}
	w.visited, w.climbs = append(w.visited, a.from), w.climbs+1
	if a.rest = w.extend(at, a.rest); w.needsOneRoute(a) {
		goesOn, a.from.isRefined[a.need()] = !a.from.isRefined[a.need()], true
	} else {
		a.rest, goesOn = a.from.routes.add(a.rest, w.ledger)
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
	pkg, v := a.from.fn.body.pkg, w.send.verdict
	isComputed := v.State == destination.Unproven && v.Origin.Kind == observed.Computed
	reports := func(site int32) bool {
		at := spot{pkg, site}
		w.below[at] = at.reports(w.digest)
		return w.below[at] || isComputed && at.reports(w.unproven)
	}
	if site := a.at().op().Site; site != 0 && reports(site) {
		w.isExact = true
		return false
	} else if site != 0 && v.State == destination.Unproven && (spot{pkg, site}).reports(w.unproven) {
		a.isVague, a.isShown, a.isOpen = true, true, a.isOpen || (spot{pkg, site}).reports(w.callers)
	}
	a.isOld, a.isMerged = a.isOld || reports(0), a.isMerged || a.from.mode != oneCall
	if pkg.IsCostly && a.from.mode != oneCall { // R15
		a.isVague = true
		return !a.isOld
	}
	return true
}

func (at spot) reports(digest uint64) bool {
	return at.pkg.Reports(summary.Finding{Site: at.site, Send: digest})
}

func (w *walk) report(a arrival) {
	// The origins of one root stay together.
	if root := w.send.root; a.refines() && w.send.verdict.State == destination.Unproven && !a.at().isPruned() {
		if _, ok := w.refined[root]; !ok {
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
	digest := s.digestOf(s.verdict)
	for at, reports := range w.below {
		if at.reports(digest) != reports {
			return false
		}
	}
	return true
}
