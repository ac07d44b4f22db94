package policy_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/zerotelemetry/zerotelemetry/allowlist"
	"github.com/zerotelemetry/zerotelemetry/internal/static/observed"
	"github.com/zerotelemetry/zerotelemetry/internal/static/policy"
)

const (
	sentry  = "github.com/getsentry/sentry-go"
	posthog = "github.com/posthog/posthog-go"
)

// graphOf takes a package's module to be its first path segment, or its first
// three on GitHub.
func graphOf(edges map[string][]string) policy.Graph {
	return func(path string) (string, []string) { return moduleOf(path), edges[path] }
}

func moduleOf(path string) string {
	segments := strings.Split(path, "/")
	switch {
	case segments[0] == "github.com":
		return strings.Join(segments[:3], "/")
	case strings.Contains(segments[0], "."):
		return segments[0]
	}
	return ""
}

func line(n int) observed.Span {
	return observed.Span{Start: observed.Position{File: "a.go", Line: n, Column: 2}}
}

func describe(findings []policy.Finding) []string {
	var lines []string
	for _, f := range findings {
		text := strings.NewReplacer(" (Sentry, crash reports)", "", sentry, "SENTRY").Replace(f.Message)
		if f.Allowed() {
			text += " [" + f.Reason() + "]"
		}
		lines = append(lines, text)
	}
	return lines
}

func TestImports(t *testing.T) {
	graph := graphOf(map[string][]string{
		"app.test/own":     {sentry},
		"lib.test/log":     {"lib.test/z", "lib.test/long", "lib.test/hooks", "fmt"},
		"lib.test/hooks":   {sentry},
		"lib.test/z":       {sentry},
		"lib.test/long":    {"lib.test/longer"},
		"lib.test/longer":  {sentry + "/http"},
		"lib.test/back":    {"app.test/own"},
		"lib.test/vars":    {"expvar"},
		"corp.test/beacon": {"corp.test/beacon/wire", sentry},
		sentry + "/http":   {sentry},
	})
	allow := func(entries ...allowlist.Entry) *allowlist.Config { return &allowlist.Config{Allow: entries} }
	deny := func(path string) *allowlist.Config {
		return &allowlist.Config{Deny: []allowlist.Denial{{Import: path, Reason: "rule"}}}
	}
	const shortest = "imports SENTRY through lib.test/log → lib.test/hooks"
	for _, test := range []struct {
		name, from, imports string
		cfg                 *allowlist.Config
		want                []string
	}{
		{"direct, once for the whole SDK", "app.test", sentry + "/http", nil, []string{"imports SENTRY/http"}},
		{"shortest chain, then alphabetical", "app.test", "lib.test/log", nil, []string{shortest}},
		{"own packages report for themselves", "app.test", "app.test/own", nil, nil},
		{"also when a dependency imports them", "app.test", "lib.test/back", nil, nil},
		{"an SDK imports itself", sentry + "/http", sentry, nil, nil},
		{"denied standard package", "app.test", "lib.test/vars", deny("expvar"), []string{"imports expvar (denied: rule) through lib.test/vars"}},
		{"one SDK inside another", "app.test", "corp.test/beacon", deny("corp.test/beacon"), []string{"imports corp.test/beacon (denied: rule)", "imports SENTRY through corp.test/beacon"}},
		{"denied own package", "app.test", "app.test/own", deny("app.test/own"), []string{"imports app.test/own (denied: rule)"}},
		{"denied own package, from within", "app.test/own/sub", "app.test/own", deny("app.test/own"), nil},
		{"category", "app.test", "lib.test/log", allow(allowlist.Entry{Category: "crash", Reason: "ok"}), []string{shortest + " [ok]"}},
		{"in another package", "app.test", sentry, allow(allowlist.Entry{In: "app.test/own", Reason: "ok"}), []string{"imports SENTRY"}},
		{"via the dependency", "app.test", "lib.test/log", allow(allowlist.Entry{Via: "lib.test/...", Reason: "ok"}), []string{shortest + " [ok]"}},
		{"via does not excuse the SDK itself", "app.test", sentry, allow(allowlist.Entry{Via: sentry, Reason: "ok"}), []string{"imports SENTRY"}},
		{"via one of several ways", "app.test", "lib.test/log", allow(allowlist.Entry{Via: "lib.test/hooks", Reason: "ok"}), []string{shortest + " [ok]", "imports SENTRY through lib.test/log → lib.test/z"}},
	} {
		t.Run(test.name, func(t *testing.T) {
			pkg := &observed.Package{Path: test.from, Module: moduleOf(test.from), Imports: []observed.Import{{Span: line(3), Path: test.imports}}}
			if got := describe(policy.Judge(pkg, graph, test.cfg)); !slices.Equal(got, test.want) {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestSends(t *testing.T) {
	step := func(pkg, symbol string, directive *observed.Directive) observed.Step {
		return observed.Step{Module: moduleOf(pkg), Package: pkg, Symbol: symbol, Directive: directive}
	}
	send := func(message string, chain ...observed.Step) observed.Send {
		chain = append([]observed.Step{step("app.test", "main", nil)}, chain...)
		return observed.Send{Span: line(9), Host: "a.test", Port: "443", Chain: chain, SinkPackage: "net/http", Summary: "connects", Message: message}
	}
	excuse := &observed.Directive{Span: line(1), Reason: "inline"}
	own, lib := send("own", step("app.test/fetch", "Get", nil)), send("lib", step("lib.test/rest", "Get", nil))
	sdk := send("sdk", step(posthog, "Enqueue", nil))
	for _, test := range []struct {
		name  string
		sends []observed.Send
		entry allowlist.Entry
		want  []string
	}{
		{"the same summary collapses", []observed.Send{own, lib}, allowlist.Entry{}, []string{"own"}},
		{"but only after the policy", []observed.Send{own, lib}, allowlist.Entry{In: "app.test/fetch.Get"}, []string{"own [ok]", "lib"}},
		{"host", []observed.Send{own, lib}, allowlist.Entry{Host: "a.test:443"}, []string{"own [ok]"}},
		{"in sees no other module", []observed.Send{lib}, allowlist.Entry{In: "lib.test/rest"}, []string{"lib"}},
		{"via sees no own package", []observed.Send{own}, allowlist.Entry{Via: "app.test/fetch"}, []string{"own"}},
		{"via a dependency", []observed.Send{lib}, allowlist.Entry{Via: "lib.test"}, []string{"lib [ok]"}},
		{"via the sink", []observed.Send{own}, allowlist.Entry{Via: "net/http"}, []string{"own [ok]"}},
		{"category covers the SDK's sends alone", []observed.Send{sdk, own}, allowlist.Entry{Category: "analytics"}, []string{"sdk [ok]", "own"}},
		{"import covers the SDK's sends", []observed.Send{sdk}, allowlist.Entry{Import: posthog}, []string{"sdk [ok]"}},
		{"another analyzer", []observed.Send{own}, allowlist.Entry{Analyzer: policy.RawSocket}, []string{"own"}},
		{"directive in a helper", []observed.Send{send("own", step("app.test/fetch", "Get", excuse))}, allowlist.Entry{}, []string{"own [inline]"}},
		{"a dependency cannot excuse itself", []observed.Send{send("lib", step("lib.test", "Get", excuse))}, allowlist.Entry{}, []string{"lib"}},
	} {
		t.Run(test.name, func(t *testing.T) {
			test.entry.Reason = "ok"
			pkg := &observed.Package{Path: "app.test", Module: "app.test", Sends: test.sends}
			got := describe(policy.Judge(pkg, graphOf(nil), &allowlist.Config{Allow: []allowlist.Entry{test.entry}}))
			if !slices.Equal(got, test.want) {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestDirectiveWithoutReason(t *testing.T) {
	bare := observed.Directive{Span: line(2)}
	pkg := &observed.Package{
		Path: "app.test", Module: "app.test",
		Imports:    []observed.Import{{Span: line(3), Path: sentry, Directive: &bare}},
		Directives: []observed.Directive{bare},
	}
	got := policy.Judge(pkg, graphOf(nil), nil)
	if len(got) != 2 || !got[0].BadDirective || got[0].Analyzer != policy.TelemetryImport || got[0].Allowed() || got[1].Allowed() {
		t.Errorf("want the directive and the import, both open; got %q", describe(got))
	}
}

func TestPolicyWalksEachDependencyOnce(t *testing.T) {
	const dependencies = 1000
	edges := map[string][]string{}
	name := func(i int) string { return fmt.Sprint("lib.test/p", i) }
	for i := range dependencies {
		for j := i + 1; j < min(i+10, dependencies); j++ {
			edges[name(i)] = append(edges[name(i)], name(j))
		}
	}
	asked := 0
	p := policy.New(func(path string) (string, []string) { asked++; return graphOf(edges)(path) }, nil)
	for i := range 300 {
		p.Judge(&observed.Package{Path: "app.test", Module: "app.test", Imports: []observed.Import{{Path: name(i)}}})
	}
	if asked != dependencies {
		t.Errorf("asked the graph %d times about %d packages", asked, dependencies)
	}
}
