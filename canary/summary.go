package canary

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/internal/base/display"
)

const (
	maxSummarised = 20 // lines of one kind
	maxJoined     = 4  // ports, processes or places of one host
)

// String returns a summary for people, whose last line has the verdict.
func (a *Artifact) String() string {
	tool := func(name string) string {
		if len(a.CoveredTools)+len(a.UncoveredTools) < 2 {
			return ""
		}
		return "[" + name + "] "
	}
	host := func(h hostAttempts) string {
		return tool(h.join(func(x Attempt) string { return x.Tool })) + h.describe()
	}
	allowed := slices.DeleteFunc(slices.Clone(a.DialAttempts), func(x Attempt) bool { return !x.Allowed })
	errs := slices.DeleteFunc(slices.Clone(a.Errors), func(e string) bool { return e == a.FailReason })

	var b strings.Builder
	for _, r := range a.Requests {
		fmt.Fprintf(&b, "request: %s%s\n", display.Line(tool(r.Tool)), r.describe())
	}
	section(&b, "note", a.Notes, strings.TrimSpace)
	section(&b, "ended", a.Ended, func(p Process) string { return p.describe() + ", which was still running" })
	section(&b, "allowed", byHost(allowed), host)
	section(&b, "error", errs, strings.TrimSpace)
	section(&b, "unread", a.Unread, func(u Unread) string { return tool(u.Tool) + u.Host + ": " + u.Reason })
	section(&b, "violation", byHost(a.Violations), host)
	section(&b, "leak", a.Leaks, func(l Leak) string {
		return fmt.Sprintf("%s%s to %s (%s, %s)", tool(l.Tool), l.Decoy, l.Host, l.Place, l.Disguise)
	})
	outcome := a.FailReason
	if a.Verdict == Pass {
		outcome = "no attempt to leave the machine"
		if len(allowed) > 0 {
			outcome = display.Count(len(allowed), "attempt") + ", all allowed"
		}
		if len(a.CoveredTools) > 1 {
			outcome += " in " + display.Count(len(a.CoveredTools), "tool")
		}
	}
	fmt.Fprintf(&b, "%s: %s", a.Verdict, display.Line(outcome))
	return b.String()
}

func section[T any](b *strings.Builder, label string, items []T, describe func(T) string) {
	for _, item := range items[:min(len(items), maxSummarised)] {
		fmt.Fprintf(b, "%s: %s\n", label, display.Line(describe(item)))
	}
	if len(items) > maxSummarised {
		fmt.Fprintf(b, "%s: and %d more\n", label, len(items)-maxSummarised)
	}
}

// hostAttempts are all those on one host, or on one address that has none.
type hostAttempts []Attempt

func byHost(attempts []Attempt) (hosts []hostAttempts) {
	index := map[string]int{}
	for _, a := range attempts {
		key := cmp.Or(a.Host, a.Network+" "+a.Address)
		if _, seen := index[key]; !seen {
			index[key], hosts = len(hosts), append(hosts, nil)
		}
		hosts[index[key]] = append(hosts[index[key]], a)
	}
	return hosts
}

// join lists the distinct texts of the attempts, leaving out "".
func (h hostAttempts) join(text func(Attempt) string) string {
	var texts []string
	seen := map[string]bool{"": true}
	for _, a := range h {
		if t := text(a); !seen[t] {
			seen[t], texts = true, append(texts, t)
		}
	}
	if len(texts) > maxJoined {
		return fmt.Sprintf("%s and %d more", strings.Join(texts[:maxJoined-1], ", "), len(texts)-maxJoined+1)
	}
	return strings.Join(texts, ", ")
}

func (h hostAttempts) describe() string {
	first := h[max(slices.IndexFunc(h, func(a Attempt) bool { return a.Network != "dns" }), 0)]
	text := first.Network + " " + first.Address
	add := func(format, value string) {
		if value != "" {
			text += fmt.Sprintf(format, value)
		}
	}
	add(" (%s)", first.Vendor)
	add(", also %s,", h.join(func(a Attempt) string {
		switch {
		case a.Network == first.Network && a.Port == first.Port:
			return ""
		case a.Port == 0:
			return a.Network
		}
		return fmt.Sprintf("%s port %d", a.Network, a.Port)
	}))
	add(", %s,", first.Detail)
	processes := map[string]Process{} // the first of each name
	var count int64
	for _, a := range slices.Backward(h) {
		processes[a.Process.Name], count = a.Process, count+a.Count
	}
	add(" by %s", h.join(func(a Attempt) string { return processes[a.Process.Name].describe() }))
	if count > 1 {
		text += fmt.Sprintf(", %d times", count)
	}
	add(", during %s", h.join(func(a Attempt) string { return a.Phase }))
	add(", at %s", h.join(Attempt.place))
	return text
}

func (a Attempt) place() string {
	switch {
	case a.Package != "":
		return fmt.Sprintf("%s:%d (on import of %s)", a.File[strings.LastIndexByte(a.File, '/')+1:], a.Line, a.Package)
	case a.File != "":
		return fmt.Sprintf("%s:%d", a.File, a.Line)
	}
	return ""
}

func (p Process) describe() string { return fmt.Sprintf("%s (pid %d)", p.Name, p.PID) }
