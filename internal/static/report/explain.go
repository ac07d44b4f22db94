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

	groups := alike(s.Triggers, func(t gate.Trigger) string { return fmt.Sprint(manner(t), t.Default, t.Route) })
	shown := len(groups)
	if !r.Traces {
		shown = min(shown, len(filter(groups, func(g []gate.Trigger) bool { return g[0].Unasked() }))+shownAsked)
	}
	for _, group := range groups[:shown] {
		t := group[0]
		write(1, triggerHeading(group))
		if r.Traces && len(group) > 1 {
			write(2, wrap("", convert(group, func(t gate.Trigger) string { return t.Name }))...)
		}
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
	if shown < len(groups) {
		write(1, "and "+whenAll(slices.Concat(groups[shown:]...), 5)+" (-show traces gives each route)")
	}
	places := appendNew(nil, convert(s.Findings, func(f gate.Finding) string { return r.tree.brief(f.Start) })...)
	if lead := display.Count(len(places), "call site") + ":"; r.Traces {
		write(1, wrap(lead, places)...)
	} else {
		write(1, lead+" "+Some(places))
	}
	b.WriteByte('\n')
}

func triggerHeading(group []gate.Trigger) string {
	t, text := group[0], whenAlike(group)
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
