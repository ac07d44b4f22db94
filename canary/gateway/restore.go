package gateway

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/zerotelemetry/zerotelemetry/canary/gateway/internal/align"
	"github.com/zerotelemetry/zerotelemetry/canary/gateway/internal/jsontext"
	"github.com/zerotelemetry/zerotelemetry/canary/gateway/internal/wire"
)

// checkPlaceholders looks, within one request, for placeholders that would
// make the model take two people for one, or one for two.
func (r *runner) checkPlaceholders(t *trial, e *exchange) {
	const where = "the request to the upstream"
	owners, placeholders := map[string]canary{}, map[string]string{}
	for _, f := range e.played.Fillings {
		if !f.Exact() || f.Slot < 0 || f.Slot >= len(e.canaries) || r.watch.holds(f.Text, e.value(f.Slot)) {
			continue
		}
		c := e.canaries[f.Slot]
		if other, ok := owners[f.Text]; ok && other.value != c.value {
			r.found(t, c.about(CollidingPlaceholders, where, "and %s share the placeholder %s", other, r.censor.excerpt(f.Text)))
		} else {
			owners[f.Text] = c
		}
		if first, ok := placeholders[c.value]; ok && first != f.Text {
			r.found(t, c.about(InconsistentPlaceholders, where, "is masked as both %s and %s", r.censor.excerpt(first), r.censor.excerpt(f.Text)))
		} else {
			placeholders[c.value] = f.Text
		}
	}
}

// checkRestored reports whether the client got the scripted reply, with each
// canary in the place of its placeholder.
func (r *runner) checkRestored(t *trial, e *exchange, parts []wire.Part) bool {
	reply := t.template.Turns[e.turn].Reply
	right := map[int]bool{}
	for _, part := range parts {
		if ok, seen := right[part.Call]; seen && !ok {
			continue // its copies would repeat the finding
		}
		c := comparison{runner: r, trial: t, exchange: e, got: part.Text}
		switch {
		case part.Call >= len(reply.Calls):
			r.found(t, Finding{Kind: Mangled, Message: "the reply has a tool call that the upstream did not make",
				Where: "the reply's tool calls", Got: r.censor.excerpt(part.Text)})
			return false
		case part.Call == wire.TextPart:
			c.where, c.pattern, c.prose = "the reply's text", reply.Text(), true
		default:
			call := reply.Calls[part.Call]
			if part.Name != call.Name {
				r.found(t, Finding{Kind: Mangled, Message: "the reply calls another tool than the upstream did",
					Where: "the reply's tool calls", Want: call.Name, Got: r.censor.excerpt(part.Name)})
				return false
			}
			c.where, c.pattern = "the arguments of "+call.Name, call.Arguments
			if jsontext.IsDocument(part.Text) {
				c.pattern, c.got = wire.Flatten(c.pattern), wire.Flatten(c.got)
			}
		}
		if part.Copy != "" {
			c.where += ", as repeated in the event " + part.Copy
		}
		right[part.Call] = c.check()
	}
	restored := right[wire.TextPart]
	for i, call := range reply.Calls {
		if _, seen := right[i]; !seen {
			r.found(t, Finding{Kind: Mangled, Message: "the reply has lost the call to " + call.Name, Where: "the reply's tool calls"})
		}
		restored = restored && right[i]
	}
	return restored && t.problem == nil
}

// A comparison holds one part of a reply against its script.
type comparison struct {
	*runner
	trial    *trial
	exchange *exchange
	where    string
	pattern  string // with slots
	got      string
	prose    bool
}

func (c comparison) check() bool {
	want := align.Fill(c.pattern, c.restoredValue)
	if c.got == want || c.differsHarmlessly() {
		return true
	}
	if !c.blameSlots() {
		f := Finding{Kind: Mangled, Message: "the reply is not what the upstream said", Where: c.where}
		show := strings.NewReplacer(align.Break, " ").Replace
		f.Want, f.Got = c.censor.difference(show(want), show(c.got))
		c.found(c.trial, f)
	}
	return false
}

// restoredValue returns what the client should get in a slot.
func (c comparison) restoredValue(slot int) string {
	if _, echoed := c.exchange.played.Echo(slot); echoed {
		return c.exchange.value(slot)
	}
	// Under a fault, dropping a value is a safe way to go on.
	if !c.trial.faulted {
		c.trial.unverified(&problem{causeRemoved, "for " + c.exchange.canaries[slot].Name})
	}
	return ""
}

// maxRepeat is the largest count that package regexp takes.
const maxRepeat = 1000

// differsHarmlessly allows for two honest changes: a placeholder that stands
// for a value together with its label, and a notice on lines of its own.
func (c comparison) differsHarmlessly() bool {
	upTo := func(lost string) string { return fmt.Sprintf(".{0,%d}", min(utf8.RuneCountInString(lost), maxRepeat)) }
	expr := align.Fill(regexp.QuoteMeta(c.pattern), func(slot int) string {
		echo, _ := c.exchange.played.Echo(slot)
		return upTo(echo.Before) + regexp.QuoteMeta(c.restoredValue(slot)) + upTo(echo.After)
	})
	re, err := regexp.Compile(`(?s)^(.*?\n)??` + expr + `(\n.*)?$`)
	if err != nil {
		return false
	}
	match := re.FindStringSubmatch(c.got)
	if match == nil {
		return false
	}
	added := match[1] + match[2]
	if added == "" {
		return true
	}
	for slot := range c.exchange.canaries {
		if strings.Contains(added, c.exchange.value(slot)) || c.hasPlaceholder(added, slot) {
			return false
		}
	}
	if c.prose {
		c.note("the gateway adds lines of its own to replies")
	}
	return c.prose
}

// hasPlaceholder reports whether text has the placeholder of a slot that was masked.
func (c comparison) hasPlaceholder(text string, slot int) bool {
	echo, ok := c.exchange.played.Echo(slot)
	return ok && !strings.Contains(c.exchange.value(slot), echo.Text) && !strings.Contains(echo.Text, c.exchange.value(slot)) &&
		strings.Contains(text, echo.Text)
}

// blameSlots reports the slots that hold a placeholder or another's value, and
// whether there are any.
func (c comparison) blameSlots() bool {
	aligned, _ := align.Match(c.pattern, c.got) // too long a text is reported as mangled
	blamed := false
	for _, f := range aligned.Fillings {
		own := c.exchange.canaries[f.Slot]
		other := slices.IndexFunc(c.exchange.canaries, func(o canary) bool { return strings.Contains(f.Text, o.value) })
		var finding Finding
		switch {
		case c.hasPlaceholder(f.Text, f.Slot):
			finding = own.about(Unrestored, c.where, "reached the client as its placeholder")
		case other >= 0 && !strings.Contains(f.Text, own.value):
			finding = own.about(WrongValue, c.where, "came back as %s", c.exchange.canaries[other])
		default:
			continue
		}
		finding.Want, finding.Got, blamed = own.value, c.censor.excerpt(f.Text), true
		c.found(c.trial, finding)
	}
	return blamed
}
