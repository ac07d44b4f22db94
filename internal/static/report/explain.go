package report

import (
	"fmt"
	"net"
	"slices"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/gate"
	"github.com/zerotelemetry/zerotelemetry/internal/base/display"
)

// Explain returns the routes, triggers and switches of some sends, and the
// chains of some imports.
func (r *Report) Explain(sends []gate.Send, imports []gate.Finding) string {
	var b strings.Builder
	slices.SortStableFunc(sends, func(a, b gate.Send) int { return trueFirst(a.Unasked(), b.Unasked()) })
	for _, s := range sends {
		r.explainSend(&b, s)
	}
	for _, f := range imports {
		r.writeFinding(&b, f, r.chainLines(f), allowedLines(f))
	}
	return strings.TrimSuffix(b.String(), "\n")
}

func (r *Report) explainSend(b *strings.Builder, s gate.Send) {
	const shownAsked = 3
	write := func(indent int, lines ...string) {
		for _, line := range appendNew(nil, lines...) {
			fmt.Fprintf(b, "%s%s\n", strings.Repeat("  ", indent), display.Line(line))
		}
	}
	head := hostFrom(s, Destination(s))
	if s.Host != "" && s.Port != "" {
		head = net.JoinHostPort(head, s.Port)
	}
	fmt.Fprintf(b, "%s, sent by %s\n", r.paint(bold, head), display.Line(fmt.Sprintf("%s at %s (%s)", s.At.Name, r.tree.brief(s.At.Position), s.Symbol)))
	write(1, vendor(s.SDK), r.onlyOn(s.Platforms))
	write(1, allowedLines(s.Findings...)...)

	shown := len(s.Triggers)
	if !r.Traces {
		shown = min(shown, len(filter(s.Triggers, gate.Trigger.Unasked))+shownAsked)
	}
	for _, t := range s.Triggers[:shown] {
		write(1, triggerHeading(t))
		if t.Kind != gate.TriggerNone {
			write(2, r.switchLines(t)...)
		}
		route := t.Route
		if len(route) == 0 {
			route = s.Findings[0].Chain
		}
		for _, line := range r.stepLines(route, s.Symbol, r.tree.brief) {
			write(2, line)
		}
	}
	if shown < len(s.Triggers) {
		write(1, "and "+whenAll(s.Triggers[shown:], 5)+" (-show traces gives each route)")
	}
	places := appendNew(nil, convert(s.Findings, func(f gate.Finding) string { return r.tree.brief(f.Start) })...)
	if lead := display.Count(len(places), "call site") + ":"; r.Traces {
		write(1, wrap(lead, places)...)
	} else {
		write(1, lead+" "+Some(places))
	}
	b.WriteByte('\n')
}

func triggerHeading(t gate.Trigger) string {
	text := when(t)
	if t.Kind == gate.TriggerInit {
		text = strings.Replace(text, "on import", "on import of "+t.Name, 1)
	}
	if t.Default == gate.DefaultUnknown && t.Kind != gate.TriggerUnknown {
		text += "; whether it is on by default is not known"
	}
	if t.Unasked() {
		return "without being asked: " + text
	}
	return text
}
