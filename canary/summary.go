package canary

import (
	"fmt"
	"slices"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/internal/base/display"
)

// maxSummarised is how many lines of one kind a summary shows.
const maxSummarised = 20

// String returns a summary for people, whose last line has the verdict.
func (a *Artifact) String() string {
	tool := func(name string) string {
		if len(a.CoveredTools)+len(a.UncoveredTools) < 2 {
			return ""
		}
		return "[" + name + "] "
	}
	attempt := func(x Attempt) string { return tool(x.Tool) + x.describe() }
	allowed := slices.DeleteFunc(slices.Clone(a.DialAttempts), func(x Attempt) bool { return !x.Allowed })
	errs := slices.DeleteFunc(slices.Clone(a.Errors), func(e string) bool { return e == a.FailReason })

	var b strings.Builder
	section(&b, "note", a.Notes, strings.TrimSpace)
	section(&b, "ended", a.Ended, func(p Process) string { return p.describe() + ", which was still running" })
	section(&b, "allowed", allowed, attempt)
	section(&b, "error", errs, strings.TrimSpace)
	section(&b, "unread", a.Unread, func(u Unread) string { return tool(u.Tool) + u.Host + ": " + u.Reason })
	section(&b, "violation", a.Violations, attempt)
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

func (a Attempt) describe() string {
	text := a.Network + " " + a.Address
	if a.Detail != "" {
		text += ", " + a.Detail + ","
	}
	text += " by " + a.Process.describe()
	if a.Count > 1 {
		text += fmt.Sprintf(", %d times", a.Count)
	}
	return text
}

func (p Process) describe() string { return fmt.Sprintf("%s (pid %d)", p.Name, p.PID) }
