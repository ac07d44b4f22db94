package egress

import (
	"cmp"
	"slices"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/internal/base/distinct"
	"github.com/zerotelemetry/zerotelemetry/internal/static/destination"
	"github.com/zerotelemetry/zerotelemetry/internal/static/observed"
	"github.com/zerotelemetry/zerotelemetry/internal/static/stubs"
	"github.com/zerotelemetry/zerotelemetry/internal/static/summary"
)

// A group is the findings that read as one: those of one place and one root
// that are unproven, or that name one host by the port of either scheme.
type group struct {
	at point
	sendKey
	origins []observed.Origin
	routes  routeSet
}

// publish adds the findings to pkg, with the shortest chain of each first.
func publish(pkg *observed.Package, placed placement, spanOf func(site int32) observed.Span) {
	for _, g := range groupFindings(foldProducts(placed.findings)) {
		for _, r := range g.routes {
			pkg.Sends = append(pkg.Sends, g.published(spanOf(g.at.op().Site), r))
		}
	}
	slices.SortStableFunc(pkg.Sends, compareSends)
	pkg.Sends = slices.CompactFunc(pkg.Sends, func(x, y observed.Send) bool { return compareSends(x, y) == 0 })
	pkg.Pruned, pkg.UnknownPrograms = spansOf(placed.pruned, spanOf), spansOf(placed.unknownPrograms, spanOf)
}

func spansOf(points []point, spanOf func(site int32) observed.Span) (list []observed.Span) {
	for _, at := range points {
		list = append(list, spanOf(at.op().Site))
	}
	slices.SortFunc(list, func(x, y observed.Span) int { return comparePositions(x.Start, y.Start) })
	return slices.Compact(list)
}

// A send to more hosts than this under one pattern makes them from tables.
const maxSpelledOut = 8

// foldProducts gives a pattern the routes of the hosts that it stands for at one place,
// if they are many. Not every region goes with every domain, so most do not exist.
func foldProducts(findings []*finding) []*finding {
	type place struct{ at, root point }
	patterns := map[place][]string{}
	for _, f := range findings {
		if suffix, isPattern := strings.CutPrefix(f.send.verdict.Host, "*"); isPattern {
			patterns[place{f.at, f.send.root}] = distinct.Append(patterns[place{f.at, f.send.root}], suffix)
		}
	}
	// The widest pattern that stands for a finding's host, or else that host.
	widest := func(f *finding) string {
		host := f.send.verdict.Host
		for _, suffix := range patterns[place{f.at, f.send.root}] {
			if strings.HasSuffix(host, suffix) {
				host = "*" + suffix
			}
		}
		return host
	}
	covered := map[place][]string{}
	for _, f := range findings {
		if at := (place{f.at, f.send.root}); widest(f) != f.send.verdict.Host {
			covered[at] = distinct.Append(covered[at], f.send.verdict.Host)
		}
	}
	folded := slices.Clone(findings)
	for i, f := range findings {
		if len(covered[place{f.at, f.send.root}]) > maxSpelledOut {
			key := f.send.sendKey
			key.verdict.Host = widest(f)
			folded[i] = &finding{f.at, &send{sendKey: key}, f.routes}
		}
	}
	return folded
}

func groupFindings(findings []*finding) (groups []*group) {
	type key struct {
		at point
		sendKey
	}
	// A port that is only sometimes known is no second destination.
	ports := map[key][]string{}
	hostOf := func(f *finding) key {
		k := key{f.at, f.send.sendKey}
		k.verdict.Port, k.verdict.Origin = "", observed.Origin{}
		return k
	}
	for _, f := range findings {
		ports[hostOf(f)] = distinct.Append(ports[hostOf(f)], f.send.verdict.Port)
	}
	byKey := map[key]*group{}
	for _, f := range findings {
		k := hostOf(f)
		if all := ports[k]; !slices.Contains(all, "") && !(slices.Contains(all, "80") && slices.Contains(all, "443")) {
			k.verdict.Port = f.send.verdict.Port
		}
		g := byKey[k]
		if g == nil {
			g = &group{at: f.at, sendKey: k.sendKey}
			byKey[k], groups = g, append(groups, g)
		}
		if origin := f.send.verdict.Origin; f.send.verdict.State == destination.Unproven {
			if origin.Kind == observed.Computed {
				origin.Name = stepAt(f.at).Name
			}
			g.origins = distinct.Append(g.origins, origin)
		}
		for _, r := range f.routes {
			if !g.routes.covers(r) {
				g.routes = append(g.routes, r)
			}
		}
	}
	return groups
}

func (g *group) published(span observed.Span, rest *route) observed.Send {
	slices.SortFunc(g.origins, func(x, y observed.Origin) int {
		return cmp.Or(cmp.Compare(x.Kind, y.Kind), cmp.Compare(x.Name, y.Name))
	})
	out := observed.Send{Span: span, Raw: isRaw(g.kind), Origins: g.origins, Origin: listOrigins(g.origins), Chain: []observed.Step{stepAt(g.at)}}
	if !out.Raw {
		out.Host, out.Port = g.verdict.Host, g.verdict.Port
	}
	for at, isAvoidable := range rest.steps {
		step := stepAt(at)
		step.Avoidable = isAvoidable
		out.Chain = append(out.Chain, step)
	}
	out.SinkPackage, out.Sink = sinkOf(g.root.op())
	out.Summary = describe(g.sendKey, out.Origin)
	out.Message = out.Summary + describeChain(out.Chain, out.Sink, maxMessage-len(out.Summary))
	return out
}

func stepAt(at point) observed.Step {
	pkg, site := at.body.pkg, at.op().Site
	return observed.Step{
		Position: at.body.Site(site).Position, Directive: at.body.Site(site).Directive, Declaration: at.body.Number, Site: site,
		Module: pkg.Module, Package: pkg.Path, Symbol: at.body.Symbol, Name: pkg.Name + "." + at.body.Symbol,
	}
}

var shapedSinks = map[summary.Shape][2]string{
	summary.RequestShape: {"net/http", "Client.Do"}, summary.URLShape: {"net/http", "Client.Get"}, summary.DialShape: {"net", "Dialer.DialContext"},
}

// sinkOf names what a root calls. A call that has a shape goes by the method of
// the standard library that it stands for.
func sinkOf(op *summary.Op) (path, full string) {
	path, name := op.Sym.Split()
	if op.Code == summary.Invoke {
		sink := shapedSinks[summary.Shape(op.N)]
		path, name = sink[0], sink[1]
		if method := string(op.Sym); op.Sym == roundTrip {
			name = "RoundTripper." + method
		} else if method != "" {
			name = name[:strings.IndexByte(name, '.')+1] + method
		}
	}
	return path, path + "." + name
}

func isRaw(kind stubs.Kind) bool { return kind == stubs.Socket || kind == stubs.RawIP }

func comparePositions(x, y observed.Position) int {
	return cmp.Or(cmp.Compare(x.File, y.File), cmp.Compare(x.Line, y.Line), cmp.Compare(x.Column, y.Column))
}

func compareSends(x, y observed.Send) int {
	if order := cmp.Or(comparePositions(x.Start, y.Start), cmp.Compare(x.Summary, y.Summary), cmp.Compare(len(x.Chain), len(y.Chain))); order != 0 {
		return order
	}
	// Chains are ordered by their sites, which stay as they are when lines move.
	return cmp.Or(cmp.Compare(x.Message, y.Message), slices.CompareFunc(x.Chain, y.Chain, func(x, y observed.Step) int {
		if x.Avoidable != y.Avoidable && x.Avoidable {
			return 1
		} else if x.Avoidable != y.Avoidable {
			return -1
		}
		return cmp.Or(cmp.Compare(x.Package, y.Package), cmp.Compare(x.Declaration, y.Declaration), cmp.Compare(x.Site, y.Site))
	}))
}
