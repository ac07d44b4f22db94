package report_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/zerotelemetry/zerotelemetry/allowlist"
	"github.com/zerotelemetry/zerotelemetry/gate"
	"github.com/zerotelemetry/zerotelemetry/internal/static/report"
)

func TestDraftHasOneEntryForWhatADependencyComputes(t *testing.T) {
	var findings []gate.Finding
	for _, origin := range []string{"$URL", "a value computed in app.List", "a value computed in app.Create"} {
		chain := []gate.Step{{Module: "app.example/app"}, {Module: "lib.example/api", Package: "lib.example/api"}}
		findings = append(findings, gate.Finding{Kind: gate.OutboundDial, Module: "app.example/app", Origins: []string{origin}, Chain: chain})
	}
	draft := report.Draft{}
	draft.Add(report.New(gate.Result{Findings: findings}, t.TempDir()))
	if _, ok := draft[allowlist.Entry{From: "any", Via: "lib.example/api"}]; !ok || len(draft) != 1 {
		t.Errorf("got:\n%s", draft.File(""))
	}
}

func TestDraftAllowsWhateverHostTheCodeHolds(t *testing.T) {
	for _, host := range []string{
		"api.vendor.test", "*.vendor.test", "*.test", "2001:db8::1", "fe80::1%eth0", "192.0.2.1", "bücher.test", "null", "1e3", "3232235777",
		"under_score.test", "a b", "a.test\n  - host: b.test", "\x1b[2J", "\xff\uffff", "a/8", "*", "#",
	} {
		f := gate.Finding{Kind: gate.OutboundDial, Package: "app.example/app", Function: "main", Host: host, Port: "443"}
		draft := report.Draft{}
		f.Message = host
		draft.Add(report.New(gate.Result{Findings: []gate.Finding{f}}, t.TempDir()))
		path := filepath.Join(t.TempDir(), "config.yaml")
		if err := os.WriteFile(path, []byte(draft.File("agreed")), 0o666); err != nil {
			t.Fatal(err)
		}
		config, err := allowlist.Load(path)
		if err != nil {
			t.Errorf("%q: %v", host, err)
			continue
		}
		subject := allowlist.Subject{Analyzer: "outbounddial", Host: host, Port: f.Port, In: []allowlist.Place{{Package: f.Package, Symbol: f.Function}}}
		if len(config.Allow) != 1 || len(config.Match(subject)) != 1 {
			t.Errorf("%q is not allowed by:\n%s", host, draft.File("agreed"))
		}
	}
}
