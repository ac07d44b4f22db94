package egress

import (
	"fmt"
	"hash/fnv"
	"slices"

	"github.com/zerotelemetry/zerotelemetry/internal/static/destination"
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
	p := placer{refined: map[point]arrival{}, labeller: labeller{ledger: l, numbers: map[labelKey]int32{}}, placement: placement{unknownPrograms: graph.unknownPrograms}}
	graph.markUnderRoots()
	// Many sends differ only in their host or origin, and one walk does for all.
	walks := map[walkKey][]*walk{}
	for _, s := range graph.sends {
		s.digest, s.asUnproven = s.digestOf(s.verdict), s.digestOf(destination.Verdict{})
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

// markUnderRoots spares walks a look at most callers, for whether they end there.
func (g callGraph) markUnderRoots() {
	for _, root := range g.rootFrames {
		for _, v := range root.callees {
			v.isUnderRoot = true
		}
		for _, f := range root.fansOut {
			f.isUnderRoot = true
		}
	}
}

type placer struct {
	labeller
	placement
	refined map[point]arrival // by root
	climbs  int

	// These are of the walk in hand, and the next reuses them.
	levels  [2][]departure
	visited []*vertex
	crossed []*fan
}

// digestOf names the root's send to one destination alike in the analysis of
// every package. The zero verdict stands for all that are unproven.
func (s *send) digestOf(v destination.Verdict) uint64 {
	h := fnv.New64a()
	fmt.Fprint(h, s.root.body.pkg.Path, s.root.body.Name, s.root.ref, s.kind, s.program, v)
	return h.Sum64()
}

func (p placement) digests() (list []summary.Finding) {
	for _, f := range p.findings {
		digests := []uint64{f.send.digest}
		if f.send.verdict.State == destination.Unproven {
			digests = append(digests, f.send.asUnproven)
		}
		for _, digest := range digests {
			list = append(list, summary.Finding{Site: f.at.op().Site, Send: digest}, summary.Finding{Send: digest})
		}
	}
	return list
}
