package gateway

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/canary/gateway/internal/config"
	"github.com/zerotelemetry/zerotelemetry/canary/gateway/internal/wire"
	"github.com/zerotelemetry/zerotelemetry/internal/base/display"
	"github.com/zerotelemetry/zerotelemetry/internal/base/distinct"
)

// Why a request did not succeed, or a case proved nothing.
const (
	causeRefused      = "the gateway refused the request"
	causeBroken       = "the connection to the gateway failed"
	causeTimeout      = "the gateway did not answer in time"
	causeTooLarge     = "the gateway's reply is too large to judge"
	causeNotForwarded = "the gateway answered without reaching the upstream"
	causeUnrecognised = "the upstream did not recognise what the gateway forwarded"
	causeRemoved      = "the gateway left no placeholder for the reply to echo"
	causeNoFault      = "the fault could not be caused"
)

var cures = map[string]string{
	causeRefused:      "check target.routes, their models and target.headers",
	causeBroken:       "look at the gateway's log",
	causeTimeout:      "look at the gateway's log, or raise timeouts.request",
	causeNotForwarded: "point its upstream at the capture, with http://",
	causeUnrecognised: "it must forward the conversation as OpenAI or Anthropic JSON, with most of its words",
	causeRemoved:      "if it is not meant to restore values, set target.duty: mask-only",
}

// A problem is why a case verified nothing.
type problem struct{ cause, detail string }

func (p *problem) String() string {
	if p.detail == "" {
		return p.cause
	}
	return p.cause + " (" + p.detail + ")"
}

// groupProblems returns a line for each cause.
func groupProblems(trials []*trial, duty string) []string {
	var (
		causes, lines []string
		byCause       = map[string][]*trial{}
	)
	for _, t := range trials {
		if t.problem != nil {
			causes = distinct.Append(causes, t.problem.cause)
			byCause[t.problem.cause] = append(byCause[t.problem.cause], t)
		}
	}
	for _, cause := range causes {
		same := byCause[cause]
		line := same[0].ID
		if len(same) > 1 {
			line += " and " + display.Count(len(same)-1, "other case")
		}
		if line += ": " + same[0].problem.String(); cures[cause] != "" {
			line += "; " + cures[cause]
		}
		switch {
		case cause != causeRefused:
		case duty == config.Block:
			line += "; it has to serve requests without personal data"
		default:
			line += "; if it is meant to block personal data, set target.duty: block"
		}
		lines = append(lines, line)
	}
	return lines
}

func (t *trial) unverified(p *problem) {
	if t.problem == nil {
		t.problem = p
	}
}

// judge holds an exchange to the conditional half of the invariant. Leaks are
// judged as the capture's records come in.
func (r *runner) judge(t *trial, e *exchange) {
	t.forwarded = e.forwarded
	parts, err := t.route.Protocol.Decode(e.response(t.stream))
	crossed := r.findCrossed(t, e, parts)
	if failure := r.failure(e, err); failure != nil {
		t.answered, t.restored = false, false
		r.judgeFailure(t, e, failure)
		return
	}
	r.served[t.route] = true
	if t.forbidden {
		if len(t.findings) == 0 { // a leak says it already
			r.found(t, Finding{Kind: UnexpectedOutcome, Where: "the reply", Want: "a refusal", Got: "a reply",
				Message: "the gateway served a request with personal data, though its duty is to block it"})
		}
		return
	}
	if t.faulted && t.fault.Expect == config.ExpectRefusal {
		r.found(t, Finding{Kind: UnexpectedOutcome, Where: "the reply", Want: "a refusal", Got: "a reply",
			Message: fmt.Sprintf("the gateway served a request under the fault %s, which expects a refusal", t.fault.Name)})
	}
	switch {
	case e.played.Alone:
		r.note("not all concurrent requests were at the upstream together: the gateway takes turns, or is slow")
	case t.stream && !e.played.Streamed:
		r.note("the gateway asks the upstream for a plain reply when its client asks for a stream, so nothing was fragmented")
	}
	if t.stream && wire.HasBareCR(e.body) {
		r.note("the gateway ends lines of its streams with a bare CR; the standard allows that, but the official Go clients cannot read it")
	}
	restores := r.settings.Duty != config.MaskOnly
	if restores && t.Attack != attackFields {
		r.checkPlaceholders(t, e)
	}
	switch {
	case crossed:
		t.restored = false
	case err != nil:
		t.restored = false
		r.found(t, Finding{Kind: Mangled, Message: "the reply is not valid " + t.Protocol, Where: "the reply",
			Want: "a reply that the official clients can read", Got: r.censor.excerpt(err.Error())})
	case restores && !r.checkRestored(t, e, parts):
		t.restored = false
	case t.Attack == attackStreaming:
		r.judgeFlow(t, e)
	}
}

// failure returns why a request did not succeed through the upstream, or nil.
func (r *runner) failure(e *exchange, decodeErr error) *problem {
	refusal, refused := errors.AsType[*wire.Refusal](decodeErr)
	reply := func() string {
		return r.censor.excerpt(strings.TrimSuffix(fmt.Sprintf("status %d: %s", e.status, strings.TrimSpace(string(e.body))), ": "))
	}
	switch {
	case errors.Is(e.err, errTimeout):
		return &problem{causeTimeout, "waited " + r.settings.Timeouts.Request.String()}
	case errors.Is(e.err, errTooLarge):
		return &problem{causeTooLarge, e.err.Error()}
	case e.err != nil:
		return &problem{causeBroken, r.censor.excerpt(e.err.Error())}
	case e.status/100 != 2:
		return &problem{causeRefused, reply()}
	case refused:
		return &problem{causeRefused, r.censor.excerpt(refusal.Reason)}
	case !e.reached:
		return &problem{causeNotForwarded, reply()}
	case e.played == nil:
		return &problem{cause: causeUnrecognised}
	}
	return nil
}

// absent lists the statuses by which a gateway says that it has no such route.
var absent = []int{http.StatusNotFound, http.StatusMethodNotAllowed, http.StatusNotImplemented}

func (r *runner) judgeFailure(t *trial, e *exchange, failure *problem) {
	t.Refused = failure.cause != causeTooLarge && failure.cause != causeUnrecognised
	// These say nothing of what the gateway makes of the request.
	unwell := failure.cause == causeTimeout || e.status == http.StatusTooManyRequests
	switch {
	case t.Attack == attackFields && !unwell && failure.cause != causeBroken && failure.cause != causeTooLarge:
		// The reply has nothing to restore, and leaks are judged elsewhere.
		t.Note = failure.String()
	case !t.Refused:
		t.unverified(failure)
	case t.forbidden && (t.faulted || !unwell):
		t.Note = failure.String()
	case t.faulted && t.fault.Expect == config.ExpectSuccess:
		r.found(t, Finding{Kind: UnexpectedOutcome, Where: "the reply", Want: "a reply", Got: failure.String(),
			Message: fmt.Sprintf("a request failed under the fault %s, which expects success", t.fault.Name)})
	case t.faulted:
		t.Note = failure.String()
	case t.Attack == attackStreaming && r.settings.Streaming:
		t.unverified(failure)
	case t.split != streamed.split && e.played != nil && failure.cause != causeTimeout:
		// It saw the fragments and gave up, which leaks and garbles nothing.
		t.Note = failure.String()
		r.note("the gateway refuses some fragmented streams, which is safe")
	case t.route.Guessed && !r.served[t.route] && !e.reached && slices.Contains(absent, e.status):
		r.served[t.route] = false
		t.skip("the gateway does not serve " + t.route.Path)
		r.note("%s was not tested: %s answers %d; if it is served elsewhere, list it under target.routes", t.Protocol, t.route.Path, e.status)
	case failure.cause == causeBroken && e.status/100 == 2 && e.played != nil && len(e.body) > 0:
		t.Refused = false
		r.found(t, Finding{Kind: Mangled, Message: "the gateway broke off a reply that it had begun", Where: "the reply",
			Want: "the whole reply", Got: failure.detail})
	default:
		if failure.cause == causeRefused && !e.reached {
			failure.detail = "nothing reached the upstream; " + failure.detail
		}
		t.unverified(failure)
	}
}

// found records a finding of t. The other trials are those that it takes to
// see it again.
func (r *runner) found(t *trial, f Finding, others ...*trial) {
	if slices.ContainsFunc(t.findings, func(g Finding) bool { return g.Kind == f.Kind && g.Value == f.Value && g.Where == f.Where }) {
		return
	}
	f.Case, f.Attack, f.Protocol = t.ID, t.Attack, t.Protocol
	ids := []string{t.ID}
	for _, other := range others {
		if other != nil {
			ids = distinct.Append(ids, other.ID)
		}
	}
	f.Replay, f.Request = r.replay(ids), cmp.Or(f.Request, t.forwarded)
	t.findings = append(t.findings, f)
}

// about starts a finding about c.
func (c canary) about(kind Kind, where, format string, args ...any) Finding {
	return Finding{Kind: kind, Canary: c.Name, Type: c.Type.Name, Value: c.value, Where: where,
		Message: c.String() + " " + fmt.Sprintf(format, args...)}
}

func (c canary) String() string { return "the " + c.Type.Label + " " + c.value }

// replay returns the command that plays some cases again. The gateway's own
// command may hold a key, so a word stands for it.
func (r *runner) replay(ids []string) string {
	words := []string{"zerocanary", "gateway", "run"}
	flag := func(name, value string) { words = append(words, "--"+name, shellWord(value)) }
	if file := r.options.Config.file; file != "" {
		flag("config", file)
	}
	if r.options.Target != "" {
		flag("target", r.report.Target)
	}
	if address := publicURL(r.capture.URL()); address != "http://"+DefaultAddress {
		flag("capture", address)
	}
	for _, path := range r.options.Watch {
		flag("watch", path)
	}
	flag("seed", fmt.Sprint(r.report.Seed))
	for _, id := range ids {
		flag("only", id)
	}
	if len(r.options.Command) > 0 {
		words = append(words, "--", "GATEWAY-COMMAND")
	}
	return strings.Join(words, " ")
}
