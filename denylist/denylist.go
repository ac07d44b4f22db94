// Package denylist is the catalogue of telemetry SDKs: Go packages whose job is
// to send analytics, crash reports, traces, metrics, logs or profiles, or to
// fetch feature flags or updates.
//
// A path is listed together with everything beneath it, apart from exceptions:
// packages under an SDK's path that send nothing. Paths match by whole
// segments, in any letter case, across /vN and gopkg.in spellings.
package denylist

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/zerotelemetry/zerotelemetry/internal/base/importpath"
)

// An Entry describes one SDK.
type Entry struct {
	Path     string // import path with no major version; it stands for the packages beneath it too
	Vendor   string // who receives the data or, failing that, the protocol or the library's author
	Category Category
	Hosts    []string // default destinations, where known
	OptOut   string   // environment settings that turn it off, separated by ", "; "" if none is known

	// OptOutNeeds is the function, such as "config.FromEnv", that the program
	// must use for OptOut to be read. It is "" if the SDK reads OptOut itself.
	OptOutNeeds string
	// Note is a clause that qualifies Hosts and OptOut, such as what an
	// opt-out leaves on.
	Note string
}

// Lookup returns the most specific entry that covers importPath.
func Lookup(importPath string) (Entry, bool) {
	return builtin().lookup(importPath)
}

// LookupHost returns an SDK of the vendor that owns host, or the nearest
// domain above it. A host that SDKs only borrow, such as api.github.com,
// belongs to none.
func LookupHost(host string) (Entry, bool) {
	for name := strings.ToLower(strings.TrimSuffix(host, ".")); name != ""; _, name, _ = strings.Cut(name, ".") {
		if rule, ok := owners()[name]; ok {
			return rule.entry.clone(), true
		}
	}
	return Entry{}, false
}

// owners maps a host to the rule with the shortest path among those that own it.
var owners = sync.OnceValue(func() map[string]*rule {
	owners := map[string]*rule{}
	for _, r := range builtin() {
		for _, host := range r.owns {
			old := owners[host]
			if old == nil || cmp.Or(len(r.entry.Path)-len(old.entry.Path), strings.Compare(r.entry.Path, old.entry.Path)) < 0 {
				owners[host] = r
			}
		}
	}
	return owners
})

// Entries returns the whole catalogue, sorted by path without regard to case.
func Entries() []Entry {
	var entries []Entry
	for _, rule := range builtin() {
		if !rule.exception {
			entries = append(entries, rule.entry.clone())
		}
	}
	slices.SortFunc(entries, func(a, b Entry) int {
		return strings.Compare(strings.ToLower(a.Path), strings.ToLower(b.Path))
	})
	return entries
}

func (e Entry) clone() Entry {
	e.Hosts = slices.Clone(e.Hosts)
	return e
}

func (c catalogue) lookup(importPath string) (Entry, bool) {
	rule, ok := c.nearest(importpath.Canonical(importPath))
	if !ok || rule.exception {
		return Entry{}, false
	}
	return rule.entry.clone(), true
}

// nearest returns the rule for the longest leading part of a canonical path.
func (c catalogue) nearest(key string) (*rule, bool) {
	for ; key != ""; key = parent(key) {
		if rule, ok := c[key]; ok {
			return rule, true
		}
	}
	return nil, false
}

func parent(path string) string {
	return path[:max(0, strings.LastIndexByte(path, '/'))]
}
