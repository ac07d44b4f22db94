package policy_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/zerotelemetry/zerotelemetry/allowlist"
	"github.com/zerotelemetry/zerotelemetry/internal/static/observed"
	"github.com/zerotelemetry/zerotelemetry/internal/static/policy"
)

func sendFrom(origins ...observed.Origin) observed.Send {
	chain := []observed.Step{{Module: "app.test", Package: "app.test", Symbol: "main"}, {Module: posthog, Package: posthog}}
	return observed.Send{Span: line(9), Origins: origins, Chain: chain, Summary: "connects", Message: "connects"}
}

func judgeSends(cfg *allowlist.Config, sends ...observed.Send) []policy.Finding {
	return policy.Judge(&observed.Package{Path: "app.test", Module: "app.test", Sends: sends}, graphOf(nil), cfg)
}

func TestFrom(t *testing.T) {
	a, b := observed.Origin{Kind: observed.Environment, Name: "A"}, observed.Origin{Kind: observed.Flag, Name: "b"}
	fromA, fromB := allowlist.Entry{From: "$A", Reason: "a"}, allowlist.Entry{From: "the flag -b", Reason: "b"}
	fromAny := allowlist.Entry{From: "any", Reason: "any"}
	known, raw := sendFrom(), sendFrom()
	known.Host, raw.Raw = "a.test", true
	for _, test := range []struct {
		name    string
		send    observed.Send
		entries []allowlist.Entry
		want    string
		partial int
	}{
		{"its origin", sendFrom(a), []allowlist.Entry{fromA, fromB}, "connects [a]", 0},
		{"another origin", sendFrom(a), []allowlist.Entry{fromB}, "connects", 0},
		{"one origin of two", sendFrom(a, b), []allowlist.Entry{fromA}, "connects; no entry allows the flag -b", 1},
		{"an entry for each", sendFrom(a, b), []allowlist.Entry{fromA, fromB}, "connects [a; b]", 0},
		{"one of them through the SDK", sendFrom(a, b), []allowlist.Entry{fromB, {From: "$A", Category: "analytics", Reason: "sdk"}}, "connects [sdk; b]", 0},
		{"other keys must match too", sendFrom(a), []allowlist.Entry{{From: "$A", In: "app.test.other", Reason: "a"}}, "connects", 0},
		{"an entry without from", sendFrom(a, b), []allowlist.Entry{{In: "app.test", Reason: "in"}}, "connects [in]", 0},
		{"any", sendFrom(a, b), []allowlist.Entry{fromAny}, "connects [any]", 0},
		{"any, with no origin found", sendFrom(), []allowlist.Entry{fromAny}, "connects [any]", 0},
		{"any is no known host", known, []allowlist.Entry{fromAny}, "connects", 0},
		{"any is no raw socket", raw, []allowlist.Entry{fromAny}, "connects", 0},
	} {
		t.Run(test.name, func(t *testing.T) {
			got := judgeSends(&allowlist.Config{Allow: test.entries}, test.send)
			if !slices.Equal(describe(got), []string{test.want}) || len(got[0].Partial) != test.partial {
				t.Errorf("got %q with %v in part, want %q", describe(got), got[0].Partial, test.want)
			}
		})
	}

	if got := judgeSends(nil, sendFrom(a), sendFrom(b)); len(got) != 1 || !slices.Equal(got[0].Origins, []observed.Origin{a, b}) {
		t.Errorf("a collapsed finding loses an origin: %+v", got)
	}
	imports := &observed.Package{Path: "app.test", Module: "app.test", Imports: []observed.Import{{Path: sentry}}}
	if got := policy.Judge(imports, graphOf(nil), &allowlist.Config{Allow: []allowlist.Entry{fromAny}}); got[0].Allowed() {
		t.Error("from: any allows an import")
	}
}

// Package allowlist cannot import the wordings, so this holds the two together.
func TestEveryOriginCanBeAllowed(t *testing.T) {
	path := filepath.Join(t.TempDir(), "config.yaml")
	for kind := range 256 {
		for _, name := range []string{"", "Some.name"} {
			origin := observed.Origin{Kind: observed.OriginKind(kind), Name: name}
			if err := os.WriteFile(path, fmt.Appendf(nil, "allow: [{from: %q, reason: why}]", origin), 0o666); err != nil {
				t.Fatal(err)
			}
			cfg, err := allowlist.Load(path)
			if err != nil || !judgeSends(cfg, sendFrom(origin))[0].Allowed() {
				t.Fatalf("from: %s does not allow that origin: %v", origin, err)
			}
		}
	}
}
