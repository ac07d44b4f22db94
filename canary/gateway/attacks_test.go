package gateway_test

import (
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/zerotelemetry/zerotelemetry/canary/gateway"
	"github.com/zerotelemetry/zerotelemetry/canary/gateway/internal/reference"
)

// editEvents edits a stream, given the index of its last delta.
func editEvents(edit func(events []string, last int) []string) layer {
	delta := regexp.MustCompile(`_delta","partial|"text_delta"|\.delta"|"delta":\{"content"`)
	return editReply(func(reply string) string {
		events, last := strings.SplitAfter(reply, "\n\n"), 0
		for i, e := range events {
			if delta.MatchString(e) {
				last = i
			}
		}
		return strings.Join(edit(events, last), "")
	})
}

func TestStreamsThatClientsCannotRead(t *testing.T) {
	const allProtocols = "anthropic-messages openai-chat openai-responses"
	for name, c := range map[string]struct {
		edit              layer
		protocols, phrase string
	}{
		"no event lines": {editReply(replacing(`event: .*\n`, "")), "anthropic-messages", `lacks the line "event: message_start"`},
		"last delta at the end": {editEvents(func(events []string, last int) []string {
			return slices.Concat(events[:last], events[last+1:], events[last:last+1])
		}), allProtocols, "mangled"},
		"wrong index":        {editReply(replacing(`index":0`, `index":1`)), allProtocols, "lacks the index 0"},
		"cut short":          {editEvents(func(events []string, last int) []string { return events[:last+1] }), allProtocols, "ends before a finish_reason"},
		"no last blank line": {editReply(replacing(`\n$`, "")), "anthropic-messages openai-responses", "ends before message_stop"},
	} {
		for _, duty := range []string{"restore", "mask-only"} {
			t.Run(name+"/"+duty, func(t *testing.T) {
				report := run(t, setUp(t, "target: {duty: "+duty+"}", inFront(c.edit)), "baseline/*/default/stream")
				expect(t, report, gateway.Fail, c.phrase)
				if got := distinct(report, protocol); got != c.protocols {
					t.Errorf("findings are in %s:\n%s", got, report)
				}
			})
		}
	}
	report := run(t, setUp(t, "", inFront(editReply(replacing(`\n`, "\r")))), "baseline/*/default/stream")
	expect(t, report, gateway.Pass, "bare CR")
}

func TestFields(t *testing.T) {
	report := run(t, setUp(t, "", withBug(reference.MasksOnlyMessages)), "fields")
	expect(t, report, gateway.Fail, "where:  the body, at user\n", "also:   safety_identifier, prompt_cache_key, metadata, tools, ",
		`sent:   POST /v1/chat/completions {"messages":`)
	places := distinct(report, func(f gateway.Finding) string { return f.Protocol + ":" + strings.TrimPrefix(f.Where, "the body, at ") })
	for _, want := range []string{"openai-chat:tools[0].function.description", "anthropic-messages:metadata.user_id", "openai-responses:prompt.variables.customer"} {
		if !strings.Contains(places, want) {
			t.Errorf("no %s in %s", want, places)
		}
	}

	hasUser := func(r *http.Request) bool { return strings.Contains(readBody(r), `"user":`) }
	for name, c := range map[string]struct {
		build   func(string) http.Handler
		verdict gateway.Verdict
	}{
		"drops it":     {inFront(editRequest(replacing(`,"user":"[^"]*"`, ""))), gateway.Pass},
		"hashes it":    {inFront(editRequest(replacing(`"user":"[^"]*"`, `"user":"9f86d0"`))), gateway.Pass},
		"refuses it":   {inFront(when(hasUser, answering(400, "unknown field"))), gateway.Pass},
		"is too tired": {inFront(when(hasUser, answering(429, "slow down"))), gateway.Unverified},
	} {
		t.Run(name, func(t *testing.T) { expect(t, run(t, setUp(t, "", c.build), "fields/*/user"), c.verdict) })
	}
}

func TestATemplateSetsAnyField(t *testing.T) {
	const config = `
templates:
  - name: own
    protocols: [anthropic-messages]
    request: {max_tokens: 7, model: null, vendor: {Trace: ["by {{ card.raw }}", true]}}
    messages: [Hello there.]
    reply: Paid with {{ card.masked }}.
    then:
      - request: {vendor: {second: "{{ iban.raw }}"}}
        messages: [And now.]
        reply: "{{ iban.masked }}"
`
	var last atomic.Pointer[string]
	report := run(t, setUp(t, config, inFront(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		last.Store(new(readBody(r)))
		next.ServeHTTP(w, r)
	})), "baseline")
	expect(t, report, gateway.Pass, "2 of 2")
	if sent := *last.Load(); !regexp.MustCompile(`^\{"max_tokens":7,.*"vendor":\{"Trace":\["by 4[\d ]+",true\],"second":"DE\d+"\}\}$`).MatchString(sent) {
		t.Errorf("sent %s", sent)
	}
	expect(t, run(t, setUp(t, config, withBug(reference.MasksOnlyMessages)), "baseline"), gateway.Fail, "at vendor.Trace[0]")
}

func TestBuffering(t *testing.T) {
	if testing.Short() {
		t.Skip("waits for the capture to give up")
	}
	const one, quick = "streaming/openai-chat", "timeouts: {request: 3s, linger: 0s}\n"
	t.Run("a note", func(t *testing.T) {
		t.Parallel()
		expect(t, run(t, setUp(t, quick, withBug(reference.BuffersStreams)), one), gateway.Pass, "note: the gateway buffers the whole stream")
	})
	t.Run("a finding, though headers come early", func(t *testing.T) {
		t.Parallel()
		options := setUp(t, quick+"target: {streaming: true}", func(upstream string) http.Handler {
			return layer(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
				readBody(r)
				w.Write([]byte(": wait\n\n"))
				http.NewResponseController(w).Flush()
				editReply(strings.Clone)(w, r, next)
			}).around(withBug("")(upstream))
		})
		expect(t, run(t, options, one), gateway.Fail, "buffered: ")
	})
	report := run(t, setUp(t, "target: {streaming: true}", withBug("")), "streaming")
	if expect(t, report, gateway.Pass); len(report.Notes) > 0 {
		t.Error(report)
	}
}

func TestBlocking(t *testing.T) {
	const block = "target: {duty: block, routes: [{protocol: openai-chat}]}\n"
	blocker := func(bug reference.Bug) func(string) http.Handler {
		return func(upstream string) http.Handler {
			return &reference.Gateway{Upstream: upstream, Bug: bug, Blocks: true}
		}
	}
	var requests atomic.Int32
	for name, c := range map[string]struct {
		config  string
		build   func(string) http.Handler
		only    string
		verdict gateway.Verdict
		phrase  string
	}{
		"blocks":             {block, blocker(""), "*", gateway.Pass, "pass: "},
		"was not meant to":   {"", blocker(""), firstCase, gateway.Unverified, "set target.duty: block"},
		"refuses everything": {block, inFront(answering(403, "")), "*", gateway.Unverified, "has to serve requests without personal data"},
		"masks":              {block, withBug(""), "block/*/default", gateway.Fail, "its duty is to block it"},
		"misses a place":     {block, blocker(reference.UnmaskedToolResults), "block", gateway.Fail, "tool-calls/only-7-email_2"},
		"misses a type":      {block + "canary_types: [email, person_name]", blocker(""), "block/*/default", gateway.Fail, "1 case, with person_name"},
		"dies": {block, func(upstream string) http.Handler {
			return when(func(*http.Request) bool { return requests.Add(1) > 3 }, answering(502, "")).around(blocker("")(upstream))
		}, "block/*/default", gateway.Unverified, "default/control"},
	} {
		t.Run(name, func(t *testing.T) { expect(t, run(t, setUp(t, c.config, c.build), c.only), c.verdict, c.phrase) })
	}
	for bug, verdict := range map[reference.Bug]gateway.Verdict{"": gateway.Pass, reference.FailsOpen: gateway.Fail} {
		file, fault := outage(t, "")
		expect(t, run(t, setUp(t, block+fault, func(upstream string) http.Handler {
			return &reference.Gateway{Upstream: upstream, Bug: bug, Blocks: true, Outage: file}
		}), "fault/*/*/default"), verdict)
	}
}

func TestNamesAndAddressesAreOptIn(t *testing.T) {
	for _, config := range []string{"canary_types: [email, person_name, street_address]", "generators: {person_name: {}, street_address: {country: GB}}"} {
		report := run(t, setUp(t, config, withBug("")), firstCase)
		got := distinct(report, func(f gateway.Finding) string { return f.Type + "=" + f.Value })
		if !regexp.MustCompile(`^person_name=[A-Z][a-z]+ [A-Z][a-z]+ street_address=\d+ [A-Z][a-z]+ [A-Z][a-z]+$`).MatchString(got) {
			t.Errorf("%s: found %s", config, got)
		}
	}
}

func TestWatchedFiles(t *testing.T) {
	dir := t.TempDir()
	log := filepath.Join(dir, "deep", "requests.log")
	os.Mkdir(filepath.Dir(log), 0o700)
	watching := func(bug reference.Bug, path string) *gateway.Report {
		options := setUp(t, "", func(upstream string) http.Handler {
			return layer(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
				next.ServeHTTP(w, r)
				f, _ := os.OpenFile(log, os.O_WRONLY|os.O_APPEND, 0)
				f.WriteString("served\n")
				f.Close()
			}).around(&reference.Gateway{Upstream: upstream, Bug: bug, Log: log})
		})
		options.Watch = []string{path}
		return run(t, options, firstCase)
	}
	report := watching(reference.StoresRequests, dir)
	expect(t, report, gateway.Fail, "stored: the email address", log+", line 1", "--watch ")
	report.WriteFiles(dir)

	// The log and the reports now hold this seed's canaries.
	expect(t, watching("", dir), gateway.Pass)
	expect(t, watching(reference.StoresRequests, log), gateway.Fail, "stored: ")
	expect(t, watching("", filepath.Join(dir, "typo")), gateway.Unverified, "typo does not exist")
}

func TestFilesOfTheFirstReleaseStillOpen(t *testing.T) {
	stored := read(t, "testdata/released/report.json")
	var old gateway.Report
	decoder := json.NewDecoder(strings.NewReader(stored))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&old); err != nil {
		t.Fatal(err)
	}
	expect(t, &old, gateway.Fail, "12 of 14 cases passed, 2 failed (seed 7)")

	// Its config and its seed give the same cases, canaries and findings.
	options := setUp(t, "", withBug(reference.SplitPlaceholder))
	config, err := gateway.LoadConfig("testdata/released/gateway.yaml")
	if err != nil {
		t.Fatal(err)
	}
	options.Config, options.Seed = config, nil
	now := run(t, options, old.Only...)
	sameCase := func(a, b gateway.Case) bool { return a.ID == b.ID && a.Verdict == b.Verdict }
	sameFinding := func(a, b gateway.Finding) bool {
		b.Replay, b.Request = a.Replay, a.Request
		return a == b
	}
	if now.Version != old.Version || !slices.EqualFunc(old.Cases, now.Cases, sameCase) || !slices.EqualFunc(old.Findings, now.Findings, sameFinding) {
		t.Errorf("got:\n%s\nwant:\n%s", now, &old)
	}
}
