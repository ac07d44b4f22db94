package egress

import (
	"fmt"
	"hash/fnv"
	"slices"

	"github.com/zerotelemetry/zerotelemetry/internal/static/destination"
	"github.com/zerotelemetry/zerotelemetry/internal/static/observed"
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
	for _, s := range graph.sends {
		p.walkUp(s)
	}
	return p.placement
}

type placer struct {
	labeller
	placement
}

// An arrival is a route that has reached an operation.
type arrival struct {
	edge
	rest *route
	// refines says that a package below reports the same root as unproven, and
	// this one only knows of another origin. One finding is enough for that.
	refines bool
}

func (p *placer) walkUp(s *send) {
	digest, unproven := s.digest(), s.unprovenDigest()
	reported := map[point]*finding{}
	var visited []*vertex
	var level []arrival
	for _, h := range s.hits {
		level = append(level, arrival{edge: h.edge})
	}
	for len(level) > 0 {
		level = slices.DeleteFunc(level, func(a arrival) bool {
			if a.namedOnly && s.verdict.State != destination.Known {
				return true
			} else if a.from.isRoot && !(a.refines && len(reported) > 0) {
				p.report(reported, s, a)
			}
			return a.from.isRoot
		})
		var next []arrival
		for _, a := range level {
			at := a.at()
			if a.from.routes.covers(a.rest) || at.body.isRoot && reported[at] != nil || isReportedBelow(at, digest) {
				continue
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
}

func isReportedBelow(at point, digest uint64) bool {
	return at.body.isOwn && !at.body.isRoot && at.body.pkg.Reports(summary.Finding{Site: at.op().Site, Send: digest})
}

func (p *placer) report(reported map[point]*finding, s *send, a arrival) {
	at := a.at()
	if at.isPruned() {
		p.pruned = append(p.pruned, at)
		return
	}
	if reported[at] == nil {
		reported[at] = &finding{at: at, send: s}
		p.findings = append(p.findings, reported[at])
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
