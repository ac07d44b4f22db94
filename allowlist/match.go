package allowlist

import (
	"slices"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/internal/base/importpath"
)

// Match returns every entry that allows s, in file order.
func (c *Config) Match(s Subject) []Entry {
	if c == nil || len(c.Allow) == 0 {
		return nil
	}
	to := newDestination(s.Host, s.Port)
	var matched []Entry
	for _, entry := range c.Allow {
		if entry.matches(s, to) {
			matched = append(matched, entry)
		}
	}
	return matched
}

// Denied returns the most specific denial that covers importPath.
func (c *Config) Denied(importPath string) (Denial, bool) {
	if c == nil {
		return Denial{}, false
	}
	var best Denial
	longest := 0
	for _, denial := range c.Deny {
		root := strings.TrimSuffix(denial.Import, "/...")
		if len(root) > longest && importpath.Covers(root, importPath) {
			best, longest = denial, len(root)
		}
	}
	return best, longest > 0
}

func (e Entry) hasKey() bool {
	return e != Entry{Reason: e.Reason, Line: e.Line}
}

func (e Entry) matches(s Subject, to destination) bool {
	return e.hasKey() &&
		(e.Analyzer == "" || strings.EqualFold(e.Analyzer, s.Analyzer)) &&
		(e.Category == "" || strings.EqualFold(e.Category, s.Category)) &&
		(e.Import == "" || importpath.Covers(e.Import, s.Import)) &&
		(e.Via == "" || slices.ContainsFunc(s.Via, func(pkg string) bool { return importpath.Covers(e.Via, pkg) })) &&
		(e.In == "" || slices.ContainsFunc(s.In, func(p Place) bool { return p.matches(e.In) })) &&
		(e.From == "" || s.comesFrom(e.From)) &&
		(e.Host == "" || to.matches(e.Host))
}
