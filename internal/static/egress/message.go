package egress

import (
	"net"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/internal/static/destination"
	"github.com/zerotelemetry/zerotelemetry/internal/static/stubs"
)

func (s send) describe() string {
	v := s.verdict
	isKnown := v.State == destination.Known
	where := "a host taken from " + v.Origin
	if isKnown && v.Port != "" {
		where = net.JoinHostPort(v.Host, v.Port)
	} else if isKnown {
		where = v.Host
	}
	switch {
	case s.kind == stubs.RawIP && isKnown:
		return "opens a raw IP socket for " + v.Host
	case isRaw(s.kind) && isKnown && strings.HasPrefix(v.Host, "AF_"):
		return "opens an " + v.Host + " socket"
	case isRaw(s.kind) && isKnown:
		return "opens a socket of " + v.Host
	case isRaw(s.kind):
		return "opens a socket whose family is taken from " + v.Origin
	case s.program != "":
		return "runs " + s.program + ", which connects to " + where
	case s.kind == stubs.Lookup || s.kind == stubs.Resolve || s.kind == stubs.ResolveAddress:
		return "looks up " + where
	case s.kind == stubs.Datagram:
		return "sends a datagram to " + where
	}
	return "connects to " + where
}

// describeChain names the functions between the reported place and the sink.
func (s send) describeChain(sink string) string {
	var names []string
	previous := ""
	for l := s.chain; l != nil; l = l.next {
		if l != s.chain && l.step.Name != previous {
			names = append(names, l.step.Name)
		}
		if previous = l.step.Name; l.elided {
			names = append(names, "…")
		}
	}
	if len(names) == 0 {
		return " (" + sink + ")"
	}
	return " through " + strings.Join(append(names, sink), " → ")
}
