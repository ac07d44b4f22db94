package sandbox

import (
	"fmt"
	"slices"
	"sync"
)

// maxListed bounds each of the other lists of a report.
const maxListed = 1_000

// A ledger collects a report.
type ledger struct {
	mu       sync.Mutex
	byKey    map[Attempt]*Attempt
	attempts []*Attempt
	report   Report
}

// key is what makes two attempts the same one, repeated.
func (a Attempt) key() Attempt {
	return Attempt{Network: a.Network, Address: a.Address, Site: a.Site, Phase: a.Phase, Program: Program{Exe: a.Program.Exe}}
}

// open returns the entry for a, or nil if the ledger is full. Only for a new
// entry does it call identify, which is slow.
func (l *ledger) open(a Attempt, identify func() Program) *Attempt {
	l.mu.Lock()
	defer l.mu.Unlock()
	entry := l.byKey[a.key()]
	if entry == nil && len(l.attempts) < MaxAttempts {
		if l.byKey == nil {
			l.byKey = map[Attempt]*Attempt{}
		}
		entry = new(a)
		entry.Program = identify()
		l.byKey[a.key()], l.attempts = entry, append(l.attempts, entry)
	}
	return entry
}

// count counts one attempt against an entry that open returned.
func (l *ledger) count(entry *Attempt) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if entry == nil {
		l.report.Unlisted++
	} else {
		entry.Count++
	}
}

func (l *ledger) add(a Attempt) { l.count(l.open(a, func() Program { return a.Program })) }

func (l *ledger) note(format string, args ...any) {
	list(l, &l.report.Notes, fmt.Sprintf(format, args...))
}

func (l *ledger) gap(format string, args ...any) {
	list(l, &l.report.Gaps, fmt.Sprintf(format, args...))
}

func list[T comparable](l *ledger, items *[]T, item T) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(*items) < maxListed && !slices.Contains(*items, item) {
		*items = append(*items, item)
	}
}

// forget drops the attempts made so far.
func (l *ledger) forget() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.byKey, l.attempts = nil, nil
}

// read returns the report so far. A lookup is left out if the same program went on
// to reach that host from the same line: it is one attempt, not two.
func (l *ledger) read() Report {
	l.mu.Lock()
	defer l.mu.Unlock()
	reached := map[Attempt]bool{}
	for _, a := range l.attempts {
		if a.Network != "dns" {
			lookup := a.key()
			lookup.Network, lookup.Address = "dns", a.Host
			reached[lookup] = true
		}
	}
	r := l.report
	for _, a := range l.attempts {
		if !reached[a.key()] {
			listed := *a
			listed.Count = max(a.Count, 1) // its only call was taken back by a signal
			r.Attempts = append(r.Attempts, listed)
		}
	}
	if r.Unlisted > 0 {
		r.Gaps = append(slices.Clip(r.Gaps), fmt.Sprintf("%d attempts past the first %d distinct ones were counted but not judged", r.Unlisted, MaxAttempts))
	}
	return r
}
