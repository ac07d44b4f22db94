package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/allowlist"
	"github.com/zerotelemetry/zerotelemetry/gate"
	"github.com/zerotelemetry/zerotelemetry/internal/base/display"
	"github.com/zerotelemetry/zerotelemetry/internal/static/observed"
	"github.com/zerotelemetry/zerotelemetry/internal/static/origin"
	"github.com/zerotelemetry/zerotelemetry/internal/static/policy"
)

// entriesFor returns the entries that allow f: one for its SDK or host, or one
// for each origin. They have no reason. None admits another SDK, and only one
// for a host that is partly known, or that no key can spell, admits another host.
func entriesFor(f gate.Finding) []allowlist.Entry {
	place := strings.TrimSuffix(strings.TrimSuffix(f.Package, "_test")+"."+f.Function, ".")
	byHost := allowlist.Config{Allow: []allowlist.Entry{{Host: f.Host}}}
	switch {
	case f.Kind == gate.TelemetryImport:
		// Without the analyzer, it would allow wherever the SDK is pointed.
		return []allowlist.Entry{{Import: f.Import, Analyzer: policy.TelemetryImport}}
	case f.Kind == gate.RawSocket:
		return []allowlist.Entry{{In: place, Via: firstDependency(f), Analyzer: policy.RawSocket}}
	case isComputedInDependency(f):
		// Such an origin names each calling function, and a config would list them all.
		return []allowlist.Entry{{From: "any", Via: firstDependency(f)}}
	case f.Host == "":
		return convert(f.Origins, func(wording string) allowlist.Entry { return allowlist.Entry{From: wording} })
	case len(byHost.Match(allowlist.Subject{Host: f.Host, Port: f.Port})) == 0:
		return []allowlist.Entry{{In: place, Via: firstDependency(f), Analyzer: policy.OutboundDial}}
	case strings.HasPrefix(f.Host, "*"):
		if via := firstDependency(f); via != "" {
			return []allowlist.Entry{{Host: f.Host, Via: via}}
		}
		return []allowlist.Entry{{Host: f.Host, In: place}}
	}
	return []allowlist.Entry{{Host: strings.ToLower(f.Host)}}
}

func isComputedInDependency(f gate.Finding) bool {
	return f.Kind == gate.OutboundDial && f.Host == "" && firstDependency(f) != "" &&
		slices.ContainsFunc(f.Origins, func(wording string) bool { return origin.Parse(wording).Kind == observed.Computed })
}

// firstDependency returns the first package of another module that f goes
// through, or "" if there is none.
func firstDependency(f gate.Finding) string {
	for _, step := range f.Chain {
		if step.Module != f.Module {
			return step.Package
		}
	}
	return ""
}

// YAML returns an entry as an item of the allow list.
func YAML(entry allowlist.Entry) string {
	var b strings.Builder
	indent := "  - "
	for _, field := range [][2]string{{"host", entry.Host}, {"from", entry.From}, {"import", entry.Import}, {"in", entry.In}, {"via", entry.Via}, {"analyzer", entry.Analyzer}} {
		key, value := field[0], scalar(field[1])
		if field[1] == "" {
			continue
		}
		if key == "host" {
			// It stays valid YAML when the user widens it to a wildcard.
			value = quoted(field[1])
		}
		fmt.Fprintf(&b, "%s%s: %s\n", indent, key, value)
		indent = "    "
	}
	if entry.Reason == "" {
		return b.String() + indent + "reason: \"\" # say why\n"
	}
	return b.String() + indent + "reason: " + scalar(entry.Reason) + "\n"
}

func scalar(value string) string {
	const letters = "abcdefghijklmnopqrstuvwxyz"
	lower := strings.ToLower(value)
	isPlain := strings.IndexAny(lower, letters) == 0 && strings.Trim(lower, letters+"0123456789_./-") == ""
	if isPlain && !slices.Contains([]string{"null", "true", "false"}, lower) {
		return value
	}
	return quoted(value)
}

// quoted relies on YAML's double-quoted style taking Go's escapes.
func quoted(value string) string { return display.Line(strconv.Quote(value)) }

// A Draft is a config file in the making: each entry, with what it allows.
type Draft map[allowlist.Entry][]string

// Add drafts the entries for a report's findings, and reports whether any is new.
func (d Draft) Add(r *Report) (grew bool) {
	before := len(d)
	computedVia := map[string]gate.Finding{}
	for _, f := range filter(r.result.Findings, isComputedInDependency) {
		computedVia[firstDependency(f)] = f
	}
	for _, e := range r.entries() {
		comment := r.Describe(e.findings[0])
		if e.send != nil {
			comment = r.tree.brief(e.send.At.Position) + ": " + triggerSentence(*e.send)
		}
		for _, f := range filter(e.findings, func(f gate.Finding) bool { return !f.BadDirective }) {
			if wider, ok := computedVia[firstDependency(f)]; ok && f.Kind == gate.OutboundDial && f.Host == "" {
				f = wider // its entry covers every origin
			}
			for _, entry := range entriesFor(f) {
				d[entry] = appendNew(d[entry], comment)
			}
		}
	}
	return len(d) > before
}

// File returns the config file, with reason in every entry.
func (d Draft) File(reason string) string {
	const shownComments = 3
	var b strings.Builder
	b.WriteString("# What this project may send, and why. \"zerotelemetry check\" fails on anything else.\n")
	if len(d) == 0 {
		return b.String() + "# An entry looks like this:\n#\n#  - host: api.vendor.test\n#    reason: update check, only when asked for\nallow:\n"
	}
	b.WriteString("# Give every entry a reason, or delete it and mend the code.\nallow:")
	for _, entry := range slices.SortedFunc(maps.Keys(d), compareEntries) {
		b.WriteByte('\n')
		comments := d[entry]
		for _, comment := range comments[:min(shownComments, len(comments))] {
			fmt.Fprintf(&b, "  # %s\n", strings.Map(dropNonCharacter, display.Line(comment)))
		}
		if len(comments) > shownComments {
			fmt.Fprintf(&b, "  # and %d more\n", len(comments)-shownComments)
		}
		entry.Reason = reason
		b.WriteString(YAML(entry))
	}
	return b.String()
}

// dropNonCharacter drops the two code points that YAML forbids even in a comment.
func dropNonCharacter(r rune) rune {
	if r == 0xfffe || r == 0xffff {
		return -1
	}
	return r
}

// compareEntries puts hosts first, then origins, then places and SDKs.
func compareEntries(a, b allowlist.Entry) int {
	return cmp.Or(
		strings.Compare(a.Analyzer, b.Analyzer),
		strings.Compare(a.Import, b.Import),
		strings.Compare(a.From, b.From),
		strings.Compare(a.Host, b.Host),
		strings.Compare(a.In, b.In),
		strings.Compare(a.Via, b.Via),
	)
}
