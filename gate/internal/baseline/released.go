package baseline

import (
	"net"
	"slices"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/internal/static/observed"
	"github.com/zerotelemetry/zerotelemetry/internal/static/origin"
)

// A stored entry is one from the file, with its To filled in.
type stored struct {
	Entry
	used bool

	released bool   // the first release wrote it, with only a Target
	host     string // of a released entry
	vague    bool   // a released entry's wording could stand for any origin
}

func newStored(entry Entry) *stored {
	s := &stored{Entry: entry, released: entry.To == ""}
	if !s.released {
		return s
	}
	var to Destination
	_, origins, unproven := strings.Cut(entry.Target, " taken from ")
	switch {
	case strings.HasPrefix(entry.Target, "//zerotelemetry:allow"):
		to.Directive = true
	case entry.Kind == "telemetry-import":
		to.SDK = entry.Target
	case entry.Kind == "raw-socket":
		to.Socket = entry.Target
	case unproven:
		to.Origins, s.vague = origin.Released(origins)
	default:
		// With no port, the release left the brackets around an IPv6 address.
		to.Host = strings.Trim(entry.Target, "[]")
		if host, _, err := net.SplitHostPort(entry.Target); err == nil {
			to.Host = host
		}
		s.host = to.Host
	}
	s.To = to.Key()
	return s
}

// migrate pairs what is left of the released entries. Today's analysis words
// and places findings differently from the one that wrote them, so in turn:
//
//  1. a vague entry accepts an unproven finding of its function;
//  2. an entry follows its host or its named origins to any place;
//  3. a vague entry follows a chain that passes through its function;
//  4. a finding that was split, or is now shown at each caller, stays whole;
//  5. a host that the release had invented may now be unproven, and one that
//     it had lost may now be named, in the same function;
//  6. a vague entry accepts a finding anywhere else that goes through the same
//     dependency, unless the release would have named its origin.
//
// No rule accepts an SDK that the baseline lacks, nor a host that the call
// spells out.
func (m *matcher) migrate() {
	if !slices.ContainsFunc(m.accepted, func(e *stored) bool { return e.released }) {
		return
	}
	reworded := func(e *stored, f *Finding) bool { return e.vague && len(f.Origins) > 0 && e.Via == f.Via }
	modelled := func(e *stored, f *Finding) bool {
		return e.vague && len(f.Origins) > 0 && (e.Via == "" || f.Via == "")
	}
	unnamed := func(f *Finding) bool {
		return len(f.Origins) > 0 && !slices.ContainsFunc(f.Origins, origin.AlwaysNamed)
	}

	m.pair(inFunction, reworded)
	m.pair(inFunction, modelled)
	m.pair(anywhere, func(e *stored, f *Finding) bool {
		return e.released && f.SDK == "" && !f.Directive && (e.To == f.To && e.Via == f.Via || hasFewerOrigins(e, f))
	})
	m.pair(anywhere, func(e *stored, f *Finding) bool {
		return (reworded(e, f) || modelled(e, f)) && slices.Contains(f.Through, e.Package+"."+e.Function)
	})
	m.spread()
	m.pair(inFunction, func(e *stored, f *Finding) bool {
		return e.host != "" && unnamed(f) || e.vague && f.Host != "" && e.Via == f.Dependency && !f.SpellsHost()
	})
	for _, scope := range []scope{inPackage, anywhere} {
		m.pair(scope, func(e *stored, f *Finding) bool { return reworded(e, f) && unnamed(f) })
	}
	m.spread()
}

// spread accepts the other parts of the findings that released entries accept.
func (m *matcher) spread() {
	atPlace, ofSend := map[string][]*stored{}, map[string]*stored{}
	vagueAt, seen := map[string]*stored{}, map[observed.Origin]bool{}
	for i, entry := range m.by {
		if f := &m.found[i]; entry != nil && entry.released && f.Send != "" {
			atPlace[f.Place], ofSend[f.Send] = append(atPlace[f.Place], entry), entry
			if entry.vague && len(f.Origins) > 0 {
				vagueAt[f.Sender] = entry
			}
			for _, o := range f.Origins {
				seen[o] = true
			}
		}
	}
	for i := range m.found {
		f := &m.found[i]
		if m.by[i] == nil {
			m.by[i] = ofSend[f.Send]
		}
		isNews := func(o observed.Origin) bool { return origin.AlwaysNamed(o) && !seen[o] }
		if m.by[i] == nil && f.Sender != "" && len(f.Origins) > 0 && !slices.ContainsFunc(f.Origins, isNews) {
			m.by[i] = vagueAt[f.Sender]
		}
		for _, entry := range atPlace[f.Place] {
			if m.by[i] == nil && (entry.To == f.To || len(f.Origins) > 0 && (entry.vague || !slices.ContainsFunc(f.Origins, entry.lacks))) {
				m.by[i] = entry
			}
		}
	}
}
