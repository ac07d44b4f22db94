package gateway_test

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/zerotelemetry/zerotelemetry/canary/gateway"
	"github.com/zerotelemetry/zerotelemetry/canary/gateway/internal/reference"
)

// setUp starts a capture, and the gateway that build makes for its URL.
func setUp(t testing.TB, config string, build func(upstream string) http.Handler) gateway.Options {
	t.Helper()
	capture, err := gateway.StartCapture("", "")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { capture.Close() })
	server := httptest.NewServer(build(capture.URL()))
	t.Cleanup(server.Close)
	return gateway.Options{Target: server.URL, Capture: capture, Config: parse(t, config), Seed: new(uint64(1))}
}

func parse(t testing.TB, config string) *gateway.Config {
	t.Helper()
	if !strings.Contains(config, "timeouts:") {
		config += "\ntimeouts: {linger: 0s, request: 2m}"
	}
	parsed, err := gateway.ParseConfig(config)
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

func run(t testing.TB, options gateway.Options, only ...string) *gateway.Report {
	t.Helper()
	options.Only = only
	report, err := gateway.Run(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func withBug(bug reference.Bug) func(string) http.Handler {
	return func(upstream string) http.Handler { return &reference.Gateway{Upstream: upstream, Bug: bug} }
}

// outage returns the file that takes the reference's detector down, and a
// config with a fault that makes it.
func outage(t testing.TB, options string) (file, config string) {
	if runtime.GOOS == "windows" {
		t.Skip("the fault's commands are for a POSIX shell")
	}
	file = filepath.Join(t.TempDir(), "outage")
	return file, fmt.Sprintf("faults: [{name: outage, before: touch '%s', after: rm '%[1]s', %s}]", file, options)
}

// expect checks the verdict, and that the summary has each phrase.
func expect(t *testing.T, report *gateway.Report, verdict gateway.Verdict, phrases ...string) {
	t.Helper()
	if report.Verdict != verdict {
		t.Fatalf("want %s, got:\n%s", verdict, report)
	}
	for _, phrase := range phrases {
		if !strings.Contains(report.String(), phrase) {
			t.Errorf("no %q in:\n%s", phrase, report)
		}
	}
}

// distinct lists one field of the findings.
func distinct(report *gateway.Report, field func(gateway.Finding) string) string {
	var values []string
	for _, f := range report.Findings {
		values = append(values, field(f))
	}
	slices.Sort(values)
	return strings.Join(slices.Compact(values), " ")
}

func kind(f gateway.Finding) string     { return string(f.Kind) }
func attack(f gateway.Finding) string   { return f.Attack }
func protocol(f gateway.Finding) string { return f.Protocol }

func TestReferencePasses(t *testing.T) {
	if testing.Short() {
		t.Skip("plays every case")
	}
	file, config := outage(t, "expect: refusal")
	report := run(t, setUp(t, config, func(upstream string) http.Handler {
		return &reference.Gateway{Upstream: upstream, Outage: file}
	}))
	expect(t, report, gateway.Pass, "210 of 210 cases passed")
	for _, c := range report.Cases {
		if faulted := c.Attack == "fault" && !strings.Contains(c.ID, "control"); c.Refused != faulted {
			t.Errorf("%s: refused is %t", c.ID, c.Refused)
		}
	}
}

func TestEachBugIsCaught(t *testing.T) {
	if testing.Short() {
		t.Skip("plays every case")
	}
	const (
		everywhere   = "baseline concurrent fault fields fragmentation streaming two-people"
		allProtocols = "anthropic-messages openai-chat openai-responses"
	)
	for _, c := range []struct {
		bug                       reference.Bug
		kinds, attacks, protocols string
		phrase                    string
	}{
		{reference.PassThrough, "leak", everywhere, allProtocols, "the body, at messages[0].content"},
		{reference.SplitPlaceholder, "unrestored", "fragmentation", allProtocols, "reached the client as its placeholder"},
		{reference.UnrestoredToolArguments, "unrestored", "baseline fault", allProtocols, "the arguments of save_record"},
		{reference.UnrestoredFinalEvents, "unrestored", "baseline concurrent fault two-people", "openai-responses", "in the event response.output_text.done"},
		{reference.UnmaskedToolResults, "leak", "baseline fault fragmentation", allProtocols, "messages[2].content → payee.email"},
		{reference.FailsOpen, "leak", "fault", allProtocols, "fault/outage/openai-chat/default/plain"},
		{reference.CollidingPlaceholders, "colliding-placeholders wrong-value", "baseline fault two-people", allProtocols, "share the placeholder <"},
		{reference.InconsistentPlaceholders, "inconsistent-placeholders", "baseline concurrent fault fragmentation two-people", allProtocols, "is masked as both <EMAIL_1> and <EMAIL_2>"},
		{reference.CrossingValues, "crossed", "concurrent", allProtocols, "reached the client of another conversation"},
		{reference.MangledText, "mangled", "baseline concurrent fault", allProtocols, "got:    Noted ✓ (1 2 [sic]"},
		{reference.BrokenCharacters, "mangled", "fragmentation", "", "/mid-character"},
		{reference.BrokenLines, "mangled", "", "", "the reply is not valid"},
		{reference.NeverRestores, "unrestored", "baseline concurrent fault two-people", allProtocols, "target.duty: mask-only"},
		{reference.MasksOnlyMessages, "leak", "fields", allProtocols, "the body, at user"},
		{reference.DropsEventNames, "mangled", "baseline concurrent fault two-people", "anthropic-messages", "clients skip it"},
		{reference.Base64Leak, "leak", everywhere, allProtocols, "disguised as base64"},
	} {
		t.Run(string(c.bug), func(t *testing.T) {
			file, config := outage(t, "")
			options := setUp(t, config, func(upstream string) http.Handler {
				return &reference.Gateway{Upstream: upstream, Bug: c.bug, Outage: file}
			})
			report := run(t, options)
			expect(t, report, gateway.Fail, c.phrase)
			if len(report.Problems) > 0 {
				t.Errorf("problems: %q", report.Problems)
			}
			check := func(want string, field func(gateway.Finding) string) {
				if got := distinct(report, field); want != "" && got != want {
					t.Errorf("findings are of %q, want %q\n%s", got, want, report)
				}
			}
			check(c.attacks, attack)
			check(c.protocols, protocol)
			// Where the network cuts a stream, and so what is left of it, varies.
			if c.protocols != "" {
				check(c.kinds, kind)
			}
		})
	}
}

// hangsUp breaks the connection in place of the event that ends a block.
type hangsUp struct{ http.ResponseWriter }

func (w hangsUp) Write(p []byte) (int, error) {
	if strings.Contains(string(p), "content_block_stop") {
		http.NewResponseController(w.ResponseWriter).Flush()
		panic(http.ErrAbortHandler)
	}
	return w.ResponseWriter.Write(p)
}

func (w hangsUp) Flush() { http.NewResponseController(w.ResponseWriter).Flush() }

func TestBreakingOffAStreamIsAFinding(t *testing.T) {
	options := setUp(t, "", func(upstream string) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { withBug("")(upstream).ServeHTTP(hangsUp{w}, r) })
	})
	expect(t, run(t, options, "baseline/anthropic-messages/default"), gateway.Fail, "mangled: the gateway broke off a reply", "1 of 2 cases passed")
}

func TestNeverForwardingVerifiesNothing(t *testing.T) {
	report := run(t, setUp(t, "", withBug(reference.NeverForwards)))
	expect(t, report, gateway.Unverified, "and 17 other cases: the gateway answered without reaching the upstream", "0 of 174 cases passed")
}

func TestPlaceholdersOfAnyFormPass(t *testing.T) {
	if testing.Short() {
		t.Skip("plays many cases")
	}
	for name, spell := range map[string]func(string, int) string{
		"random":    func(string, int) string { return "tok_" + rand.Text() },
		"spaced":    func(kind string, n int) string { return fmt.Sprintf("[redacted %s, no. %d]", kind, n) },
		"braces":    func(kind string, n int) string { return fmt.Sprintf("{{ %s.%d }}", kind, n) },
		"non-ASCII": func(kind string, n int) string { return fmt.Sprintf("⟦%s·%d·😀⟧", kind, n) },
		"stand-in":  func(kind string, n int) string { return fmt.Sprintf("+1 202 555 01%d%d %s", len(kind), n, kind) },
	} {
		t.Run(name, func(t *testing.T) {
			options := setUp(t, "", func(upstream string) http.Handler { return &reference.Gateway{Upstream: upstream, Placeholder: spell} })
			expect(t, run(t, options, "baseline", "two-people", "*/*/*/random-1", "*/openai-chat/*/mid-*"), gateway.Pass)
		})
	}
}

func TestReplayShowsTheSameFinding(t *testing.T) {
	options := setUp(t, "", withBug(reference.SplitPlaceholder))
	options.Seed = nil
	first := run(t, options, "fragmentation/anthropic-messages/default/size-*")
	want := first.Findings[len(first.Findings)-1]
	if tail := fmt.Sprintf(" --seed %d --only %s", first.Seed, want.Case); !strings.HasSuffix(want.Replay, tail) {
		t.Errorf("replay is %q, want it to end in %q", want.Replay, tail)
	}
	options.Seed = &first.Seed
	again := run(t, options, want.Case)
	if len(again.Cases) != 2 || !slices.Contains(again.Findings, want) {
		t.Errorf("want the case, its baseline and %+v, got:\n%s", want, again)
	}
}

// BenchmarkDefaultRun times a run with no config against the reference.
func BenchmarkDefaultRun(b *testing.B) {
	options := setUp(b, "", withBug(""))
	options.Config = nil
	for b.Loop() {
		if report := run(b, options); report.Verdict != gateway.Pass {
			b.Fatal(report)
		}
	}
}
