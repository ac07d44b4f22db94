package egress

import (
	"slices"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/internal/static/destination"
)

// A field holds all that its package stores there. But a library's
// NewFromEnvironment must not lend its host to a program that never calls it,
// so what only a few exported functions can store carries a guard: the key
// "path F,G". It holds if anything in the program mentions F or G.

const maxGuardEntries = 6

// findEntries notes, for each function, the exported ones that lead to it.
func (a *Analysis) findEntries() {
	callees := map[*function][]*function{}
	for _, fn := range a.functions {
		for _, call := range fn.callers {
			callees[call.in] = append(callees[call.in], fn)
		}
		if fn.parent != nil {
			callees[fn.parent] = append(callees[fn.parent], fn)
		}
	}
	// spread visits fn and what it leads to, until visit says that nothing is new.
	spread := func(fn *function, visit func(*function) bool) {
		for pending := []*function{fn}; len(pending) > 0; {
			last := len(pending) - 1
			if fn, pending = pending[last], pending[:last]; visit(fn) {
				pending = append(pending, callees[fn]...)
			}
		}
	}
	always := map[*function]bool{}
	markAlways := func(fn *function) bool {
		isNew := !always[fn]
		always[fn], fn.isLive = true, true
		return isNew
	}
	for _, fn := range a.functions {
		// Any method may be called after a type assertion, or by reflection.
		if fn.parent == nil && (fn.isValue || fn.symbol == initName || fn.signature.Recv() != nil || !a.hasImporters()) {
			spread(fn, markAlways)
		}
	}
	entries := map[*function][]string{}
	for _, entry := range a.functions {
		if !entry.exported {
			continue
		}
		spread(entry, func(fn *function) bool {
			if always[fn] || len(entries[fn]) > maxGuardEntries || slices.Contains(entries[fn], entry.symbol) {
				return false
			}
			entries[fn], fn.isLive = append(entries[fn], entry.symbol), true
			return true
		})
	}
	for fn, names := range entries {
		if len(names) <= maxGuardEntries {
			fn.guard = keyOf(a.Pkg, strings.Join(names, ","))
		}
	}
}

// lent returns v, a value within fn, as the rest of the program may see it.
func (a *Analysis) lent(fn *function, v value, reader *node) value {
	if !fn.isLive {
		return nil
	}
	v = a.flatten(fn, v, reader)
	if fn.guard == "" {
		return v
	}
	var guarded value
	for _, t := range v {
		if kind := t.Text.Leading(); t.Guard == "" && t.Text != "" && kind != destination.Slot && kind != destination.Inert && kind != destination.OwnDialer {
			t.Guard = fn.guard
		}
		guarded = guarded.Union(value{t})
	}
	return guarded
}

// mentions lists the plain functions of other packages that this one names.
func (a *Analysis) mentions() []string {
	var keys []string
	for fn, c := range a.objects {
		if c.module != "" && fn.Signature().Recv() == nil {
			keys = append(keys, c.key)
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// holds reports whether a guard holds in the packages that within accepts.
func (p *program) holds(guard string, within func(path string) bool) bool {
	if guard == "" {
		return true
	}
	path, names := splitKey(guard)
	if facts := p.Import(path); facts == nil || facts.Module == p.Module {
		return true
	}
	for name := range strings.SplitSeq(names, ",") {
		for _, facts := range p.importersOf(path) {
			if _, found := slices.BinarySearch(facts.joins().mentions, path+" "+name); found && within(facts.Path) {
				return true
			}
		}
	}
	return false
}

func anywhere(string) bool { return true }
