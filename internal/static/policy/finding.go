package policy

import (
	"cmp"
	"slices"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/allowlist"
	"github.com/zerotelemetry/zerotelemetry/denylist"
	"github.com/zerotelemetry/zerotelemetry/internal/base/distinct"
	"github.com/zerotelemetry/zerotelemetry/internal/static/observed"
)

// The values of [Finding.Analyzer].
const (
	TelemetryImport = "telemetryimport"
	OutboundDial    = "outbounddial"
	RawSocket       = "rawsocket"
)

// A Finding is an import, a send or a faulty directive, with whatever allows it.
type Finding struct {
	Analyzer string
	observed.Span
	Package, Symbol string // where it is reported; Symbol is "" outside any function
	Import          string // the SDK's path, or the package that holds the call

	Host, Port, Origin, Sink string // as in [observed.Send]
	Origins                  []observed.Origin

	SDK    *denylist.Entry   // the SDK that is imported, or the first that the send passes through
	Denial *allowlist.Denial // set when the config denies Import

	Chain       []observed.Step
	ImportChain []string // from the declared import to Import, both included

	// BadDirective marks a //zerotelemetry:allow comment that gives no
	// reason. It is neither an import nor a send, and nothing allows it.
	BadDirective bool

	Summary, Message string

	Entries    []allowlist.Entry
	Directives []observed.Directive

	// Partial holds entries that match only some of Origins. They do not allow
	// the finding, but neither are they unused.
	Partial []allowlist.Entry
}

// Allowed reports whether a config entry or a directive accepts f.
func (f Finding) Allowed() bool { return len(f.Entries)+len(f.Directives) > 0 }

// Reason returns the reasons for which f is allowed, separated by "; ".
func (f Finding) Reason() string {
	var reasons []string
	for _, directive := range f.Directives {
		reasons = distinct.Append(reasons, directive.Reason)
	}
	for _, entry := range f.Entries {
		reasons = distinct.Append(reasons, entry.Reason)
	}
	return strings.Join(reasons, "; ")
}

// honour records a directive that covers a step of f, unless it lacks a reason.
func (f *Finding) honour(directive *observed.Directive) {
	if directive != nil && directive.Reason != "" {
		f.Directives = distinct.Append(f.Directives, *directive)
	}
}

// A collapser keeps, of the findings that say the same of one place, the first
// that is not allowed and the first that is. The latter gathers the entries and
// directives of the others, so that none of them looks unused. Both gather the
// origins, so that allowing those shown allows them all.
type collapser struct {
	findings []Finding
	index    map[collapseKey]int
}

type collapseKey struct {
	start          observed.Position
	analyzer, what string
	allowed        bool
}

func (c *collapser) add(what string, f Finding) {
	key := collapseKey{f.Start, f.Analyzer, what, f.Allowed()}
	if i, ok := c.index[key]; ok {
		first := &c.findings[i]
		first.Entries = distinct.Append(first.Entries, f.Entries...)
		first.Partial = distinct.Append(first.Partial, f.Partial...)
		first.Origins = distinct.Append(slices.Clip(first.Origins), f.Origins...)
		first.Directives = distinct.Append(first.Directives, f.Directives...)
		return
	}
	if c.index == nil {
		c.index = map[collapseKey]int{}
	}
	c.index[key] = len(c.findings)
	c.findings = append(c.findings, f)
}

func (c *collapser) sorted() []Finding {
	slices.SortStableFunc(c.findings, func(a, b Finding) int {
		return cmp.Or(
			strings.Compare(a.Start.File, b.Start.File),
			cmp.Compare(a.Start.Line, b.Start.Line),
			cmp.Compare(a.Start.Column, b.Start.Column),
			strings.Compare(a.Analyzer, b.Analyzer),
			strings.Compare(a.Summary, b.Summary),
		)
	})
	return c.findings
}
