package egress

import (
	"fmt"
	"hash/fnv"
	"slices"

	"github.com/zerotelemetry/zerotelemetry/internal/static/destination"
	"github.com/zerotelemetry/zerotelemetry/internal/static/observed"
	"github.com/zerotelemetry/zerotelemetry/internal/static/stubs"
	"github.com/zerotelemetry/zerotelemetry/internal/static/summary"
)

// A finding is a send that one operation of the package answers for.
type finding struct {
	at     point
	send   *send
	routes routeSet
}

// A placement lists the package's findings.
type placement struct {
	findings        []*finding
	pruned          []point // operations for another system that lead to a send
	unknownPrograms []point
}

// place decides where each send is reported (R11). It walks up from the send,
// and stops at the first operation that reports it: one in a root frame of
// this package, or one that a package below has reported.
func place(graph callGraph, l *ledger) placement {
	p := placer{labeller: labeller{l, map[labelKey]int32{}}, placement: placement{unknownPrograms: graph.unknownPrograms}}
	// Many sends differ only in their host or origin, and one walk does for all.
	walks := map[walkKey][]*walk{}
	for _, s := range graph.sends {
		key := walkKeyOf(s)
		i := slices.IndexFunc(walks[key], func(w *walk) bool { return w.serves(s) })
		if i < 0 {
			i, walks[key] = len(walks[key]), append(walks[key], p.walkUp(s))
		}
		for _, f := range walks[key][i].findings {
			p.findings = append(p.findings, &finding{f.at, s, f.routes})
		}
	}
	return p.placement
}

type placer struct {
	labeller
	placement
}

// A walk is the outcome of going up from some hits.
type walk struct {
	hits     []*hit
	below    map[point]bool // the places of other own packages on the way, and whether each reports the send
	findings []*finding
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

func walkKeyOf(s *send) walkKey {
	return walkKey{s.root, s.kind, s.program, s.verdict.State, s.verdict.Origin.IsUsers(), s.verdict.Origin.Kind == observed.Computed, len(s.hits)}
}

func (w *walk) serves(s *send) bool {
	if !slices.EqualFunc(w.hits, s.hits, func(x, y *hit) bool { return x.edge == y.edge }) {
		return false
	}
	digest := s.digest()
	for at, reports := range w.below {
		if isReportedBelow(at, digest) != reports {
			return false
		}
	}
	return true
}

// An arrival is a route that has reached an operation.
type arrival struct {
	edge
	rest *route
	// refines says that a package below reports the same root as unproven, and
	// this one only knows of another origin. One finding is enough for that,
	// and for a command line that was lost, or merged with all others.
	refines bool
}

func (p *placer) walkUp(s *send) *walk {
	w := &walk{hits: s.hits, below: map[point]bool{}}
	digest, unproven := s.digest(), s.unprovenDigest()
	reported := map[point]*finding{}
	var visited []*vertex
	var level []arrival
	for _, h := range s.hits {
		level = append(level, arrival{edge: h.edge, refines: s.kind == stubs.Run && (s.program == "" || h.from.isMerged())})
	}
	for len(level) > 0 {
		level = slices.DeleteFunc(level, func(a arrival) bool {
			if a.namedOnly && s.verdict.State != destination.Known && !s.verdict.Origin.IsUsers() {
				return true
			} else if a.from.isRoot && !(a.refines && len(reported) > 0) {
				p.report(w, reported, a)
			}
			return a.from.isRoot
		})
		var next []arrival
		for _, a := range level {
			at := a.at()
			if a.from.routes.covers(a.rest) || at.body.isRoot && reported[at] != nil {
				continue
			} else if at.body.isOwn && !at.body.isRoot {
				if w.below[at] = isReportedBelow(at, digest); w.below[at] {
					continue
				}
			}
			if s.verdict.State == destination.Unproven && isReportedBelow(at, unproven) {
				if a.refines = true; s.verdict.Origin.Kind == observed.Computed {
					continue
				}
			}
			visited = append(visited, a.from)
			if r, isNew := a.from.routes.add(p.extend(at, a.rest), p.ledger); isNew {
				for _, caller := range a.from.callers {
					next = append(next, arrival{caller, r, a.refines})
				}
			}
		}
		level = next
	}
	for _, v := range visited {
		v.routes = nil
	}
	return w
}

func isReportedBelow(at point, digest uint64) bool {
	return at.body.isOwn && !at.body.isRoot && at.body.pkg.Reports(summary.Finding{Site: at.op().Site, Send: digest})
}

func (p *placer) report(w *walk, reported map[point]*finding, a arrival) {
	at := a.at()
	if at.isPruned() {
		p.pruned = append(p.pruned, at)
		return
	}
	if reported[at] == nil {
		reported[at] = &finding{at: at}
		w.findings = append(w.findings, reported[at])
	}
	reported[at].routes.add(a.rest, p.ledger)
}

// digest names a send alike in the analysis of every package.
func (s *send) digest() uint64 {
	h := fnv.New64a()
	fmt.Fprint(h, s.root.body.pkg.Path, s.root.op().Site, s.kind, s.program, s.verdict)
	return h.Sum64()
}

// unprovenDigest names all the unproven sends of a root.
func (s *send) unprovenDigest() uint64 {
	return (&send{sendKey: sendKey{root: s.root, kind: s.kind, program: s.program}}).digest()
}

func (p placement) digests() (list []summary.Finding) {
	for _, f := range p.findings {
		list = append(list, summary.Finding{Site: f.at.op().Site, Send: f.send.digest()})
		if f.send.verdict.State == destination.Unproven {
			list = append(list, summary.Finding{Site: f.at.op().Site, Send: f.send.unprovenDigest()})
		}
	}
	return list
}
