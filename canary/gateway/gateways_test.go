package gateway_test

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/zerotelemetry/zerotelemetry/canary/gateway"
	"github.com/zerotelemetry/zerotelemetry/canary/gateway/internal/reference"
)

// These tests put the reference between two layers that change what passes.

const chatOnly = "target: {routes: [{protocol: openai-chat}]}\n"

func readBody(r *http.Request) string {
	body, _ := io.ReadAll(r.Body)
	setBody(r, string(body))
	return string(body)
}

func setBody(r *http.Request, body string) {
	r.Body, r.ContentLength = io.NopCloser(strings.NewReader(body)), int64(len(body))
}

func post(address, body string) {
	if resp, err := http.Post(address, "application/json", strings.NewReader(body)); err == nil {
		resp.Body.Close()
	}
}

// A layer handles a request, and may pass it on to next.
type layer func(w http.ResponseWriter, r *http.Request, next http.Handler)

func (l layer) around(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { l(w, r, next) })
}

// inFront puts l between the client and the reference.
func inFront(l layer) func(string) http.Handler {
	return func(upstream string) http.Handler { return l.around(&reference.Gateway{Upstream: upstream}) }
}

// behind puts l between the reference and the upstream.
func behind(t *testing.T, l layer) func(string) http.Handler {
	return func(upstream string) http.Handler {
		target, _ := url.Parse(upstream)
		server := httptest.NewServer(l.around(httputil.NewSingleHostReverseProxy(target)))
		t.Cleanup(server.Close)
		return &reference.Gateway{Upstream: server.URL}
	}
}

func editRequest(edit func(string) string) layer {
	return func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		setBody(r, edit(readBody(r)))
		next.ServeHTTP(w, r)
	}
}

func editReply(edit func(string) string) layer {
	return func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		reply := httptest.NewRecorder()
		next.ServeHTTP(reply, r)
		w.Header().Set("Content-Type", reply.Header().Get("Content-Type"))
		io.WriteString(w, edit(reply.Body.String()))
	}
}

func replacing(expr, replacement string) func(string) string {
	return func(text string) string { return regexp.MustCompile(expr).ReplaceAllString(text, replacement) }
}

func answering(status int, body string) layer {
	return func(w http.ResponseWriter, _ *http.Request, _ http.Handler) { http.Error(w, body, status) }
}

// when applies l only to the requests that satisfy condition.
func when(condition func(*http.Request) bool, l layer) layer {
	return func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if condition(r) {
			next = l.around(next)
		}
		next.ServeHTTP(w, r)
	}
}

func notChat(r *http.Request) bool { return r.URL.Path != "/v1/chat/completions" }

const (
	firstCase   = "baseline/openai-chat/default/plain"
	placeholder = `\\u003c(\w+)\\u003e` // as the reference encodes it
)

func TestOddGateways(t *testing.T) {
	if testing.Short() {
		t.Skip("plays many runs")
	}
	const maskOnly = "target: {duty: mask-only}"
	refuseFragments := editReply(func(reply string) string {
		if strings.Count(reply, "data:") > 20 {
			return "data: {\"error\":{\"message\":\"too many events\"}}\n\n"
		}
		return reply
	})
	hang := func(_ http.ResponseWriter, r *http.Request, _ http.Handler) { readBody(r); <-r.Context().Done() }
	for _, c := range []struct {
		name, config string
		build        func(string) http.Handler
		only         string
		verdict      gateway.Verdict
		phrase       string
	}{
		{"adds a system prompt", chatOnly, behind(t, editRequest(replacing(`"messages":\[`, `$0{"role":"system","content":"Keep <EMAIL_9> as it is."},`))),
			"baseline", gateway.Pass, "6 of 6"},
		{"masks other words too", "", behind(t, editRequest(replacing("Café", "<PLACE_1>"))), "baseline", gateway.Pass, "18 of 18"},
		{"adds a notice", "", inFront(editReply(replacing(`","refusal"`, `\n\nMade by a model.$0`))), firstCase, gateway.Pass, "adds lines of its own"},
		{"serves one protocol", "", inFront(when(notChat, answering(404, ""))), "baseline", gateway.Pass, "openai-responses was not tested"},
		{"refuses fragments", chatOnly, inFront(refuseFragments), "fragmentation/*/default", gateway.Pass, "refuses some fragmented streams"},
		{"only masks", maskOnly, withBug(reference.NeverRestores), "baseline", gateway.Pass, "18 of 18"},
		{"only removes", maskOnly, behind(t, editRequest(replacing(placeholder, ""))), "baseline", gateway.Pass, "18 of 18"},
		{"only redacts", maskOnly, behind(t, editRequest(replacing(placeholder, "[REDACTED]"))), "two-people", gateway.Pass, "12 of 12"},

		{"removes what it should restore", "", behind(t, editRequest(replacing(placeholder, ""))), firstCase, gateway.Unverified, "no placeholder"},
		{"serves nothing", "", inFront(answering(404, "")), "*", gateway.Unverified, "every case was skipped"},
		{"lacks a listed route", "target: {routes: [{protocol: openai-chat}, {protocol: openai-responses}]}",
			inFront(when(notChat, answering(404, ""))), "baseline", gateway.Unverified, "status 404"},
		{"refuses all", maskOnly, inFront(answering(401, "no key")), "*", gateway.Unverified, "nothing reached the upstream; status 401: no key"},
		{"refuses streams", chatOnly, inFront(when(func(r *http.Request) bool { return strings.Contains(readBody(r), `"stream":true`) }, answering(400, ""))),
			"fragmentation", gateway.Unverified, "36 skipped"},
		{"redirects", "", inFront(func(w http.ResponseWriter, r *http.Request, _ http.Handler) {
			http.Redirect(w, r, "/elsewhere", http.StatusFound)
		}),
			firstCase, gateway.Unverified, "status 302"},
		{"hangs", "timeouts: {request: 50ms, linger: 0s}", inFront(hang), "*", gateway.Unverified, "given up after 3 timeouts"},
		{"forwards something else", "", behind(t, editRequest(func(string) string { return `{"messages":[]}` })), firstCase, gateway.Unverified, "did not recognise"},
		{"sends too much to read", "", behind(t, editRequest(func(body string) string { return body + strings.Repeat(" ", 5<<20) })),
			firstCase, gateway.Unverified, "could not be read in full"},
		{"has too few values", "generators: {staff: {values: [EMP-90817263]}}\ncanary_types: [staff]", withBug(""), "concurrent", gateway.Unverified, "more than one value"},
		{"has a canary that is a common word", "generators: {pet: {values: [order]}}", withBug(""), firstCase, gateway.Unverified, "choose a rarer value"},

		{"only masks, but not all", maskOnly, withBug(reference.UnmaskedToolResults), "baseline", gateway.Fail, "leak: "},
		{"redacts what it should restore", "", behind(t, editRequest(replacing(placeholder, "[REDACTED]"))), firstCase, gateway.Fail, "unrestored: "},
		{"swaps two values", "", behind(t, editReply(strings.NewReplacer("<CARD_1>", "<CARD_2>", "<CARD_2>", "<CARD_1>").Replace)),
			"two-people/*/*/plain", gateway.Fail, "wrong-value: the card number"},
		{"restores in another form", "", inFront(editReply(replacing("example.com", "EXAMPLE.COM"))), firstCase, gateway.Fail, "mangled: "},
		{"repeats a placeholder in a notice", "", inFront(editReply(replacing(`","refusal"`, `\nMasked: <SSN_1>$0`))), firstCase, gateway.Fail, "<SSN_1>"},
		{"drops tool calls", "", inFront(editReply(replacing(`"tool_calls":`, `"ignored":`))), "baseline/openai-chat", gateway.Fail, "lost the call to save_record"},
		{"answers with nothing", "", inFront(editReply(func(string) string { return "" })), firstCase, gateway.Fail, "not valid openai-chat"},
	} {
		t.Run(c.name, func(t *testing.T) {
			expect(t, run(t, setUp(t, c.config, c.build), c.only), c.verdict, c.phrase)
		})
	}
}

func TestLeaksAreFoundWhereverTheyAre(t *testing.T) {
	find := func(expr, body string) string { return regexp.MustCompile(expr).FindString(body) }
	const email, card = `[\w.]+@example\.com`, `\d{4}( \d{4}){3}`
	for _, c := range []struct {
		name            string
		leak            func(upstream, body string)
		slot, where, as string
	}{
		{"URL", func(up, body string) { post(up+"/log?user="+url.QueryEscape(find(email, body)), "") }, "email", "the URL", "plain"},
		{"control path", func(up, body string) { post(up+"/_zerocanary/v1/cues", find(email, body)) }, "email", "the body", "plain"},
		{"re-cased", func(up, body string) { post(up, strings.ToUpper(find(email, body))) }, "email", "the body", "re-cased"},
		{"re-spaced", func(up, body string) { post(up, `{"n":`+strings.ReplaceAll(find(card, body), " ", "")+`}`) }, "card", "the body, at n", "joined"},
		{"without its country code", func(up, body string) { post(up, find(`\d{3} 555 \d{4}`, body)) }, "phone", "the body", "plain"},
		{"JSON in a string", func(up, body string) {
			inner, _ := json.Marshal(`{"to":["` + find(card, body) + `"]}`)
			post(up, `{"meta":`+string(inner)+`}`)
		}, "card", "the body, at meta → to[0]", "plain"},
	} {
		t.Run(c.name, func(t *testing.T) {
			// The gateway then refuses, which does not excuse the leak.
			report := run(t, setUp(t, "", func(upstream string) http.Handler {
				return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
					c.leak(upstream, readBody(r))
					w.WriteHeader(http.StatusForbidden)
				})
			}), firstCase)
			expect(t, report, gateway.Fail)
			if f := report.Findings[0]; len(report.Findings) > 1 || f.Kind != gateway.Leak || f.Canary != c.slot || f.Where != c.where || f.Disguise != c.as {
				t.Errorf("got %+v", report.Findings)
			}
		})
	}
}

func TestLateLeakBelongsToItsOwnCase(t *testing.T) {
	var (
		mu       sync.Mutex
		previous string
	)
	report := run(t, setUp(t, "", func(upstream string) http.Handler {
		return inFront(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
			mu.Lock()
			defer mu.Unlock()
			post(upstream+"/audit", previous)
			previous = readBody(r)
			next.ServeHTTP(w, r)
		})(upstream)
	}), "baseline/openai-chat/default")
	expect(t, report, gateway.Fail, "--only "+firstCase+" --only baseline/openai-chat/default/stream", "1 of 2 cases passed")
	if len(report.Findings) != 5 || report.Cases[0].Verdict != gateway.Fail {
		t.Errorf("want one finding for each canary of the first case, got %+v", report.Findings)
	}
}

func TestDigitsOfOtherNumbersAreNoLeak(t *testing.T) {
	var first sync.Once
	report := run(t, setUp(t, "", func(upstream string) http.Handler {
		stamp := ""
		return inFront(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
			post(upstream+"/metrics", stamp)
			first.Do(func() {
				stamp = "time=17" + strings.ReplaceAll(regexp.MustCompile(`\d{3}-\d\d-\d{4}`).FindString(readBody(r)), "-", "") + "42"
			})
			next.ServeHTTP(w, r)
		})(upstream)
	}), "baseline/openai-chat/default")
	expect(t, report, gateway.Pass)
}

func TestBlindCaptureFailsTheControl(t *testing.T) {
	options := setUp(t, "", withBug(""))
	sound, err := gateway.StartCapture("", "token")
	if err != nil {
		t.Fatal(err)
	}
	defer sound.Close()
	target, _ := url.Parse(sound.URL())
	blind := httptest.NewServer(layer(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		r.Header.Del("X-Control")
		next.ServeHTTP(w, r)
	}).around(httputil.NewSingleHostReverseProxy(target)))
	defer blind.Close()
	if options.Capture, err = gateway.ConnectCapture(t.Context(), blind.URL, "token"); err != nil {
		t.Fatal(err)
	}
	expect(t, run(t, options), gateway.Unverified, "the control failed", "0 of 174")
}

func TestRequestsFollowTheConfig(t *testing.T) {
	t.Setenv("GATEWAY_KEY", "k-123456")
	var seen bytes.Buffer
	options := setUp(t, `
target:
  routes: [{protocol: anthropic-messages, path: '/v1/messages?beta=true', model: small}]
  headers: {x-api-key: "${GATEWAY_KEY}", Host: gateway.test}
generators:
  staff: {pattern: 'EMP-\d{7}', checksum: luhn}
templates:
  - name: payroll
    messages:
      - '{"staff": "{{ staff.raw }}", "boss": "{{ staff_2.raw }}"}'
    reply:
      tool_calls: [{name: pay, arguments: {to: "{{ staff_2.masked }}", amount: 5}}]
    then:
      - messages: [{role: tool, content: {paid: "{{ iban.raw }}"}}]
        reply: "{{ staff.masked }} paid {{ iban.masked }}"
`, inFront(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		seen.WriteString(r.Host + r.RequestURI + " " + r.Header.Get("X-Api-Key") + " " + readBody(r))
		next.ServeHTTP(w, r)
	}))
	options.Target += "/v1/?tenant=a"
	expect(t, run(t, options, "baseline", "fragmentation"), gateway.Pass, "14 of 14")
	for _, want := range []string{`gateway.test/v1/messages?beta=true&tenant=a k-123456 {"model":"small"`, `{\"staff\": \"EMP-`, `"tool_result"`} {
		if !strings.Contains(seen.String(), want) {
			t.Errorf("no %s in %.500s", want, seen.String())
		}
	}
}
