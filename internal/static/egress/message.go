package egress

import (
	"net"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/zerotelemetry/zerotelemetry/internal/static/destination"
	"github.com/zerotelemetry/zerotelemetry/internal/static/observed"
	"github.com/zerotelemetry/zerotelemetry/internal/static/stubs"
)

const (
	maxMessage = 200 // characters that an editor shows, roughly
	maxOrigins = 3
)

// listOrigins words the origins that a person can act on, if there are any.
func listOrigins(origins []observed.Origin) string {
	var list []string
	for _, o := range origins {
		saysLess := func(other observed.Origin) bool { return other.Kind == o.Kind && other.Name != "" }
		if (o.Kind != observed.Computed || len(origins) == 1) && (o.Name != "" || !slices.ContainsFunc(origins, saysLess)) {
			list = append(list, o.String())
		}
	}
	if len(list) > maxOrigins {
		list = append(list[:maxOrigins-1], strconv.Itoa(len(list)-maxOrigins+1)+" more")
	}
	if len(list) < 2 {
		return strings.Join(list, "")
	}
	return strings.Join(list[:len(list)-1], ", ") + " or " + list[len(list)-1]
}

func describe(s sendKey, origin string) string {
	v := s.verdict
	isKnown := v.State == destination.Known
	where := "a host taken from " + origin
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
		return "opens a socket whose family is taken from " + origin
	case s.program != "":
		return "runs " + s.program + ", which connects to " + where
	case s.kind == stubs.Run:
		return "runs a command that may connect to " + where
	case s.kind == stubs.Lookup || s.kind == stubs.Resolve || s.kind == stubs.ResolveAddress:
		return "looks up " + where
	case s.kind == stubs.Datagram:
		return "sends a datagram to " + where
	}
	return "connects to " + where
}

// describeChain names the functions between the reported place and the sink.
// If they need more than room characters, it keeps the first and the last,
// and as many as fit of those at which the module changes.
func describeChain(chain []observed.Step, sink string, room int) string {
	type step struct {
		name    string
		crosses bool
	}
	var steps []step
	for i := 1; i < len(chain); i++ {
		if chain[i].Name != chain[i-1].Name {
			steps = append(steps, step{chain[i].Name, chain[i].Module != chain[i-1].Module})
		}
	}
	if len(steps) == 0 {
		return " (" + sink + ")"
	}
	var text string
	for _, keeps := range []func(step) bool{func(step) bool { return true }, func(s step) bool { return s.crosses }, func(step) bool { return false }} {
		var names []string
		for i, s := range steps {
			if i == 0 || i == len(steps)-1 || keeps(s) {
				names = append(names, s.name)
			} else if names[len(names)-1] != "…" {
				names = append(names, "…")
			}
		}
		if text = " through " + strings.Join(append(names, sink), " → "); utf8.RuneCountInString(text) <= room {
			break
		}
	}
	return text
}
