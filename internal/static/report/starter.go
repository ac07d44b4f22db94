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
	"github.com/zerotelemetry/zerotelemetry/internal/static/policy"
)

// EntryFor returns a narrow entry that allows f. It has no reason.
func EntryFor(f gate.Finding) allowlist.Entry {
	pkg := strings.TrimSuffix(f.Package, "_test")
	if f.Kind == gate.TelemetryImport {
		return allowlist.Entry{Import: f.Import, In: pkg}
	}
	// Source code can hold a host that no host key can spell.
	byHost := allowlist.Config{Allow: []allowlist.Entry{{Host: f.Host}}}
	if len(byHost.Match(allowlist.Subject{Host: f.Host, Port: f.Port})) > 0 {
		return allowlist.Entry{Host: f.Host, In: pkg}
	}
	entry := allowlist.Entry{In: strings.TrimSuffix(pkg+"."+f.Function, "."), Via: Dependency(f), Analyzer: policy.OutboundDial}
	if f.Kind == gate.RawSocket {
		entry.Analyzer = policy.RawSocket
	}
	return entry
}

// Dependency returns the first package of another module that f goes through,
// or "" if there is none.
func Dependency(f gate.Finding) string {
	for _, step := range f.Chain {
		if step.Module != f.Module && step.Package != f.Import {
			return step.Package
		}
	}
	return ""
}

// YAML returns an entry as an item of the allow list.
func YAML(entry allowlist.Entry) string {
	var b strings.Builder
	indent := "  - "
	for _, field := range [][2]string{{"host", entry.Host}, {"import", entry.Import}, {"in", entry.In}, {"via", entry.Via}, {"analyzer", entry.Analyzer}} {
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

// Add drafts the entries for findings, and reports whether any is new. describe
// returns the comment for a finding.
func (d Draft) Add(findings []gate.Finding, describe func(gate.Finding) string) (grew bool) {
	before := len(d)
	for _, f := range findings {
		if !f.BadDirective {
			entry := EntryFor(f)
			d[entry] = append(d[entry], describe(f))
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
	b.WriteString("# Give every entry a reason, or delete it and mend the code. An entry with\n# no host also allows whatever its function sends in future.\nallow:")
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

// compareEntries puts hosts first, then SDKs, then places.
func compareEntries(a, b allowlist.Entry) int {
	return cmp.Or(
		strings.Compare(a.Analyzer, b.Analyzer),
		strings.Compare(a.Import, b.Import),
		strings.Compare(a.Host, b.Host),
		strings.Compare(a.In, b.In),
		strings.Compare(a.Via, b.Via),
	)
}
