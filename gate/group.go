package gate

import (
	"cmp"
	"net"
	"slices"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/gate/internal/baseline"
	"github.com/zerotelemetry/zerotelemetry/internal/base/distinct"
	"github.com/zerotelemetry/zerotelemetry/internal/static/observed"
)

// Findings with one key belong to one send.
type sendKey struct {
	kind        Kind
	at          Position
	destination string
}

// A computed value is one destination, whichever functions compute it.
var (
	computed   = observed.Origin{}.String()
	computedIn = strings.TrimSuffix(observed.Origin{Name: "f"}.String(), "f")
)

func (f *Finding) isSend() bool {
	return f.Kind != TelemetryImport && !f.BadDirective && len(f.Chain) > 0
}

func (f *Finding) sendKey() sendKey {
	destination := f.Origin
	if f.Host != "" {
		destination = net.JoinHostPort(strings.ToLower(f.Host), f.Port)
	} else if strings.HasPrefix(f.Origin, computedIn) {
		destination = computed
	}
	return sendKey{f.Kind, f.Chain[len(f.Chain)-1].Position, destination}
}

// groupSends gathers the result's findings into sends, sorted by destination.
func groupSends(result Result, triggers triggerTable) []Send {
	var sends []Send
	index := map[sendKey]int{}
	add := func(findings []Finding, passes bool) {
		for _, f := range findings {
			if !f.isSend() {
				continue
			}
			at, ok := index[f.sendKey()]
			if !ok {
				at, index[f.sendKey()] = len(sends), len(sends)
				sends = append(sends, newSend(f))
			}
			f.userChosen = f.userChosen && !(f.fromCaller && triggers.escapes[f.callSite()])
			sends[at].add(f, passes)
		}
	}
	add(result.Findings, false)
	add(result.Baselined, true)
	add(result.Allowed, true)

	slices.SortFunc(sends, compareSends)
	occurrences := map[baseline.Entry]int{}
	for i := range sends {
		s := &sends[i]
		slices.SortFunc(s.Findings, func(a, b Finding) int { return compareFindings(&a, &b) })
		slices.Sort(s.Origins)
		slices.Sort(s.Platforms)
		s.Triggers = triggers.of(*s)
		identity := baseline.Entry{Kind: "send " + string(s.Kind), Package: s.At.Package, Function: s.At.Name, Target: s.Findings[0].sendKey().destination}
		s.ID = identity.ID(occurrences[identity])
		occurrences[identity]++
	}
	return sends
}

func newSend(f Finding) Send {
	return Send{
		Kind: f.Kind, Host: f.Host, Port: f.Port, Origin: f.Origin,
		At: f.Chain[len(f.Chain)-1], Symbol: f.Symbol,
		UserChosen: true, Allowed: true, Passed: true,
	}
}

func (s *Send) add(f Finding, passes bool) {
	s.Findings = append(s.Findings, f)
	if s.Host == "" && s.Origin != f.Origin {
		s.Origin = computed
	}
	s.Origins = distinct.Append(s.Origins, f.Origins...)
	s.Platforms = distinct.Append(s.Platforms, f.Platforms...)
	s.SDK = cmp.Or(s.SDK, f.SDK)
	s.UserChosen = s.UserChosen && f.userChosen
	s.Allowed = s.Allowed && len(f.AllowedBy) > 0
	s.Passed = s.Passed && passes
}

func compareSends(a, b Send) int {
	return cmp.Or(
		cmp.Compare(a.Kind, b.Kind),
		cmp.Compare(min(len(b.Host), 1), min(len(a.Host), 1)), // known hosts first
		strings.Compare(a.Host, b.Host),
		strings.Compare(a.Port, b.Port),
		strings.Compare(a.Origin, b.Origin),
		strings.Compare(a.At.Package, b.At.Package),
		comparePositions(a.At.Position, b.At.Position),
	)
}
