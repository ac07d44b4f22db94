package egress

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/internal/base/distinct"
	"github.com/zerotelemetry/zerotelemetry/internal/static/destination"
	"github.com/zerotelemetry/zerotelemetry/internal/static/observed"
	"github.com/zerotelemetry/zerotelemetry/internal/static/stubs"
)

type finding struct {
	span observed.Span
	send
}

// publish sorts the findings, with the shortest chain of each first. The
// unproven ones of one place and kind share a message that lists their origins.
func publish(found []finding) []observed.Send {
	found = withoutRepeatedProxies(found)
	type group struct {
		at   observed.Position
		verb string
	}
	groupOf := func(f finding) group { return group{f.span.Start, f.unproven("").describe()} }
	unproven := map[group][]destination.Verdict{}
	for _, f := range found {
		if f.verdict.State == destination.Unproven {
			g := groupOf(f)
			unproven[g] = append(unproven[g], f.verdict)
		}
	}
	origins := map[group]string{}
	listed := map[group][]observed.Origin{}
	for g, verdicts := range unproven {
		for _, v := range verdicts {
			listed[g] = distinct.Append(listed[g], originOf(v))
		}
		origins[g] = listOrigins(verdicts)
	}
	var sends []observed.Send
	for _, f := range found {
		var all []observed.Origin
		if f.verdict.State == destination.Unproven {
			all = listed[groupOf(f)]
			f.verdict.Origin = origins[groupOf(f)]
		}
		sends = append(sends, f.published())
		sends[len(sends)-1].Origins = all
	}
	slices.SortStableFunc(sends, compareSends)
	return slices.CompactFunc(sends, func(x, y observed.Send) bool { return compareSends(x, y) == 0 })
}

// withoutRepeatedProxies reports a proxy where its transport is handed over only
// if no request is seen to use it.
func withoutRepeatedProxies(found []finding) []finding {
	isHandover := func(f finding) bool {
		return f.maybe && f.kind == stubs.Dial && f.sink == "net/http Transport.RoundTrip"
	}
	used := map[destination.Verdict]bool{}
	for _, f := range found {
		if f.kind == stubs.Dial && strings.HasPrefix(f.sink, "net/http ") && !isHandover(f) {
			used[f.verdict] = true
		}
	}
	return slices.DeleteFunc(found, func(f finding) bool { return isHandover(f) && used[f.verdict] })
}

const maxOrigins = 4

// listOrigins names where the analysis lost track only for want of real inputs.
func listOrigins(verdicts []destination.Verdict) string {
	var inputs []string
	for _, v := range verdicts {
		if !v.Vague {
			inputs = append(inputs, v.Origin)
		}
	}
	slices.Sort(inputs)
	// "$HOST, after …" adds nothing to "$HOST".
	switch inputs = slices.CompactFunc(inputs, func(x, y string) bool { return sourceOf(x) == sourceOf(y) }); {
	case len(inputs) == 0:
		return verdicts[0].Origin
	case len(inputs) == 1:
		return inputs[0]
	case len(inputs) > maxOrigins:
		inputs = append(inputs[:maxOrigins-1], strconv.Itoa(len(inputs)-maxOrigins+1)+" more")
	}
	return strings.Join(inputs[:len(inputs)-1], ", ") + " or " + inputs[len(inputs)-1]
}

func sourceOf(origin string) string {
	source, _, _ := strings.Cut(origin, ", after ")
	return source
}

func (f finding) published() observed.Send {
	path, name := splitKey(f.sink)
	out := observed.Send{
		Span: f.span, Raw: isRaw(f.kind), Origin: f.verdict.Origin,
		Sink: strings.TrimPrefix(path+"."+name, "."), SinkPackage: path, Summary: f.describe(),
	}
	if !out.Raw {
		out.Host, out.Port = f.verdict.Host, f.verdict.Port
	}
	for step := range f.chain.steps {
		out.Chain = append(out.Chain, *step)
	}
	out.Message = out.Summary + f.describeChain(out.Sink)
	return out
}

func comparePositions(x, y observed.Position) int {
	return cmp.Or(cmp.Compare(x.File, y.File), cmp.Compare(x.Line, y.Line), cmp.Compare(x.Column, y.Column))
}

func compareSends(x, y observed.Send) int {
	return cmp.Or(
		comparePositions(x.Start, y.Start),
		cmp.Compare(x.Summary, y.Summary),
		cmp.Compare(len(x.Chain), len(y.Chain)),
		cmp.Compare(x.Message, y.Message),
		slices.CompareFunc(x.Chain, y.Chain, func(x, y observed.Step) int { return comparePositions(x.Position, y.Position) }),
	)
}

func originOf(v destination.Verdict) observed.Origin {
	for prefix, kind := range map[string]observed.OriginKind{"$": observed.Environment, "the flag -": observed.Flag, "the setting ": observed.Setting, "the command line": observed.Argument, "the parameter ": observed.Caller} {
		if name, ok := strings.CutPrefix(sourceOf(v.Origin), prefix); ok {
			return observed.Origin{Kind: kind, Name: name}
		}
	}
	return observed.Origin{}
}
