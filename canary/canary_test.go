package canary_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/zerotelemetry/zerotelemetry/canary"
	"github.com/zerotelemetry/zerotelemetry/canary/decoy"
)

// A scripted isolator runs nothing, and reports what it was told to.
type scripted struct {
	seen canary.Observation
	err  error
}

func (s scripted) Isolate(_ context.Context, _ []decoy.Value, drive func(canary.RunFunc)) (canary.Observation, error) {
	if s.err == nil {
		drive(func(context.Context, canary.Command) error { return nil })
	}
	return s.seen, s.err
}

func asJSON(t *testing.T, a *canary.Artifact) string {
	t.Helper()
	document, err := json.Marshal(a)
	if err != nil {
		t.Fatal(err)
	}
	return string(document)
}

func TestVerdicts(t *testing.T) {
	attempt := []canary.Attempt{{Network: "tcp", Address: "a.test:1"}}
	for name, c := range map[string]struct {
		isolator scripted
		surface  string
		verdict  canary.Verdict
		reason   string
		covered  int
	}{
		"pass":          {scripted{}, "a b a", canary.Pass, "", 2},
		"empty surface": {scripted{}, "", canary.Error, "nothing to run", 0},
		"not driven":    {scripted{}, "a skip", canary.Fail, "1 tool not driven (skip)", 1},
		"driver fails":  {scripted{}, "broken a", canary.Error, "broken: no fixture", 1},
		"no isolation":  {scripted{err: errors.New("cause. Cure")}, "a", canary.NoIsolation, "cause. Cure", 0},
		"gap":           {scripted{seen: canary.Observation{Gaps: []string{"blind"}}}, "a", canary.Error, "a: blind", 1},
		"unread":        {scripted{seen: canary.Observation{Unread: []canary.Unread{{Host: "a.test:1"}}}}, "a", canary.Error, "a.test:1", 1},
		"leak":          {scripted{seen: canary.Observation{Leaks: []canary.Leak{{Decoy: "$K", Host: "h"}}}}, "a", canary.Fail, "1 leak ($K to h)", 1},
		"findings win":  {scripted{seen: canary.Observation{Attempts: attempt}}, "a broken", canary.Fail, "2 violations (a.test:1, …)", 1},
		"cancelled":     {scripted{}, "cancel a", canary.Error, "context canceled", 1},
	} {
		t.Run(name, func(t *testing.T) {
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			a := canary.RunSurface(ctx, canary.Config{Isolator: c.isolator}, strings.Fields(c.surface), func(ctx context.Context, tool string, run canary.RunFunc) error {
				switch tool {
				case "skip":
					return nil
				case "broken":
					return errors.New("no fixture")
				case "cancel":
					defer cancel()
				}
				return run(ctx, canary.Command{})
			})
			tools := len(slices.Compact(slices.Sorted(strings.FieldsSeq(c.surface))))
			if a.Verdict != c.verdict || !strings.Contains(a.FailReason, c.reason) || len(a.CoveredTools) != c.covered || len(a.UncoveredTools) != tools-c.covered {
				t.Errorf("artifact = %s", asJSON(t, a))
			}
			if strings.Contains(asJSON(t, a), "null") {
				t.Errorf("a list is null: %s", asJSON(t, a))
			}
		})
	}
}

// TestArtifactIsStable guards what other programs read.
func TestArtifactIsStable(t *testing.T) {
	process := canary.Process{PID: 7, Name: "app\x1b[2J", Exe: "/app"}
	a := canary.Run(t.Context(), canary.Config{Isolator: scripted{seen: canary.Observation{
		Isolation: "scripted",
		Attempts:  []canary.Attempt{{Network: "tcp", Address: "a.test:443", Host: "a.test", Port: 443, Process: process, Count: 2}},
		Leaks:     []canary.Leak{{Decoy: "$KEY", Host: "a.test:443", Place: "body", Disguise: "hex"}},
		Unread:    []canary.Unread{{Host: "b.test:22", Reason: "why"}},
	}}}, canary.Command{Args: []string{"./bin/app"}})
	a.StartedAt, a.DurationMS = time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC), 6

	const attempt = `[{"tool":"app","network":"tcp","address":"a.test:443","host":"a.test","port":443,` +
		`"process":{"pid":7,"name":"app\u001b[2J","exe":"/app"},"count":2,"allowed":false}]`
	const want = `{"version":1,"verdict":"fail","fail_reason":"1 leak ($KEY to a.test:443); 1 violation (a.test:443)","isolation":"scripted",` +
		`"started_at":"2026-01-02T03:04:05Z","duration_ms":6,"covered_tools":["app"],"uncovered_tools":[],` +
		`"dial_attempts":` + attempt + `,"violations":` + attempt + `,"decoys":[],` +
		`"leaks":[{"tool":"app","decoy":"$KEY","host":"a.test:443","place":"body","disguise":"hex"}],` +
		`"unread":[{"tool":"app","host":"b.test:22","reason":"why"}],"ended":[],"errors":[],"notes":[]}`
	if got := asJSON(t, a); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	const summary = `unread: b.test:22: why
violation: tcp a.test:443 by app\x1b[2J (pid 7), 2 times
leak: $KEY to a.test:443 (body, hex)
fail: 1 leak ($KEY to a.test:443); 1 violation (a.test:443)`
	if a.String() != summary {
		t.Errorf("summary:\n%v", a)
	}
}

// The file was written by the first release, with every field in use.
func TestReleasedArtifactKeepsItsFields(t *testing.T) {
	released, err := os.ReadFile("testdata/released-artifact.json")
	if err != nil {
		t.Fatal(err)
	}
	var a canary.Artifact
	decoder := json.NewDecoder(bytes.NewReader(released))
	decoder.DisallowUnknownFields()
	var want bytes.Buffer
	if err := errors.Join(decoder.Decode(&a), json.Compact(&want, released)); err != nil {
		t.Fatal(err)
	}
	if got := asJSON(t, &a); got != want.String() {
		t.Errorf("got  %s\nwant %s", got, &want)
	}
	for _, label := range []string{"note", "ended", "allowed", "error", "unread", "violation", "leak", "fail"} {
		if !strings.Contains("\n"+a.String(), "\n"+label+": ") {
			t.Errorf("no %s in:\n%v", label, &a)
		}
	}
}

func TestSummaryListsEachHostOnce(t *testing.T) {
	app, curl := canary.Process{PID: 7, Name: "app"}, canary.Process{PID: 9, Name: "curl"}
	const host = "api.segment.io"
	a := canary.Run(t.Context(), canary.Config{Isolator: scripted{seen: canary.Observation{Attempts: []canary.Attempt{
		{Network: "dns", Address: host, Host: host, Process: app, Count: 1, Phase: "startup", File: "main.go", Line: 3},
		{Network: "tcp", Address: "b.test:80", Host: "b.test", Port: 80, Process: app, Count: 1, File: "/m/kit@v1/kit.go", Line: 5, Package: "kit.example"},
		{Network: "tcp", Address: host + ":443", Host: host, Port: 443, Process: curl, Count: 2, Phase: "shutdown"},
		{Network: "udp", Address: host + ":8125", Host: host, Port: 8125, Process: app, Count: 1, Phase: "startup", File: "main.go", Line: 3},
	}}}}, canary.Command{Args: []string{"app"}})
	const want = `violation: tcp api.segment.io:443 (Segment), also dns, udp port 8125, by app (pid 7), curl (pid 9), 4 times, during startup, shutdown, at main.go:3
violation: tcp b.test:80 by app (pid 7), at kit.go:5 (on import of kit.example)
fail: 4 violations (api.segment.io, …)`
	if a.String() != want || a.Violations[0].Vendor != "Segment" {
		t.Errorf("summary:\n%v", a)
	}
}

func TestRequestsArePrintedClippedAndInert(t *testing.T) {
	a := canary.Artifact{Verdict: canary.Pass, Requests: []canary.Request{
		{Method: "POST", URL: "https://a.test/\x1b[2J", Headers: []canary.Header{{Name: "X", Value: strings.Repeat("é", 9000)}},
			Body: "pass: forged\n::error::x\r\n" + strings.Repeat("y", 9000), Contains: []string{"host name", "$KEY"}},
		{Method: "UDP", URL: "udp://a.test:1", Body: "/wA=", BodyEncoding: "base64"},
	}}
	summary := a.String()
	for _, want := range []string{`request: POST https://a.test/\x1b[2J`, "é…\n  | pass: forged\n  | ::error::x\n  | yyy", "y\n  … clipped", "\n  gives away: host name, $KEY\n", `| \xff\x00`} {
		if !strings.Contains(summary, want) || len(summary) > 4000 {
			t.Errorf("no %q in %d bytes:\n%s", want, len(summary), summary)
		}
	}
}
