package egress

import (
	"cmp"
	"maps"
	"slices"

	"github.com/zerotelemetry/zerotelemetry/internal/static/destination"
	"github.com/zerotelemetry/zerotelemetry/internal/static/observed"
)

// A send that waits for a slot is open. Joining it with the stores to that
// slot decides it. Of the packages that see both, the lowest reports it.

// A trail lists the stores that a destination has passed through.
type trail []store

const (
	maxTrail = 6
	maxJoins = 512 // for each open send
)

type joiner struct {
	*observer
	ownOnly bool // only trails with a store of this package count
	budget  int
	isSet   bool // some store gave an answer, local or not
	found   func(send, trail)
}

func (o *observer) join(s send, ownOnly bool, found func(send, trail)) (isSet bool) {
	j := joiner{observer: o, ownOnly: ownOnly, budget: maxJoins, found: found}
	j.expand(s, nil, nil)
	return j.isSet
}

func (j *joiner) expand(s send, passed trail, keys []string) {
	key := s.verdict.Hole.Key
	if slices.Contains(keys, key) {
		return
	}
	keys = append(slices.Clip(keys), key)
	which := hasStores
	if _, isOwn := j.ownStore(passed); j.ownOnly && !isOwn {
		which = hasRelays
	}
	for _, stored := range j.program.storesTo(key, which) {
		if !j.isReached(stored, s, passed) || which == hasRelays && !j.leadsToOwn(stored, maxTrail) {
			continue
		}
		further := append(slices.Clip(passed), stored)
		if j.budget--; j.budget < 0 || len(further) > maxTrail {
			if j.isSet = true; isSendByItself(s) {
				j.found(s.unproven("more stores than can be followed"), further)
			}
			return
		}
		filled := s
		filled.to = s.to.Fill(destination.Slot, func(k string) (value, bool) { return stored.value, k == key })
		filled.via, filled.settled = j.resolve(s.via, maxTrail), stored.step.Module
		if filled.settled == j.Module {
			filled.settled = ""
		}
		j.isSet = j.isSet || slices.ContainsFunc(stored.value, func(t destination.Term) bool {
			return !t.Text.Has(destination.Slot) && j.program.holds(t.Guard, anywhere)
		})
		for _, next := range j.rejudge(filled) {
			if next.awaitsSlot() {
				j.expand(next, further, keys)
			} else if !next.isPending() && next.settled != j.Module {
				j.found(next, further)
			}
		}
	}
}

// leadsToOwn reports whether a store is this package's, or passes on one that is.
func (o *observer) leadsToOwn(stored store, depth int) bool {
	if stored.step.Package == o.Pkg.Path() || depth == 0 {
		return depth > 0
	}
	for _, t := range stored.value {
		for hole := range t.Text.Holes {
			if hole.Kind != destination.Slot {
				continue
			}
			leads, known := o.leads[hole.Key]
			if !known {
				o.leads[hole.Key] = false
				leads = slices.ContainsFunc(o.program.storesTo(hole.Key, hasRelays), func(next store) bool { return o.leadsToOwn(next, depth-1) })
				o.leads[hole.Key] = leads
			}
			if leads {
				return true
			}
		}
	}
	return false
}

// isReached leaves out the stores of modules that are only linked.
func (j *joiner) isReached(stored store, s send, passed trail) bool {
	step := stored.step
	if step.Module == j.Module || step.Symbol == initName || slices.Contains(j.facts.Imports, step.Package) {
		return true
	}
	for on := range s.chain.steps {
		if on.Module == step.Module {
			return true
		}
	}
	return slices.ContainsFunc(passed, func(earlier store) bool { return earlier.step.Module == step.Module })
}

func (j *joiner) rejudge(s send) []send {
	var sends []send
	j.solve(computed(func(self *node) value {
		sends = nil
		w := walk{Analysis: j.Analysis, reader: self, budget: maxInvokes, emit: func(next send) { sends = append(sends, next) }}
		if s.kind == invoke {
			w.reinvoke(s)
		} else {
			w.judge(s)
		}
		return nil
	}))
	return sends
}

// resolve fills the slots in a network or client with all that is stored there.
func (j *joiner) resolve(via value, depth int) value {
	return via.Fill(destination.Slot, func(key string) (value, bool) {
		if depth == 0 {
			return unknownArgument, true
		}
		var all value
		for _, stored := range j.program.storesTo(key, hasStores) {
			all = all.Union(stored.value)
		}
		return j.resolve(all, depth-1), true
	})
}

// ownStore returns the store in this package that is nearest to the value's source.
func (o *observer) ownStore(passed trail) (store, bool) {
	for _, stored := range slices.Backward(passed) {
		if stored.step.Package == o.Pkg.Path() {
			return stored, true
		}
	}
	return store{}, false
}

// joinAt joins an open send that one of the package's own sites reaches.
func (o *observer) joinAt(s placedSend, span observed.Span) (isSet bool) {
	isBelow := s.settled == o.Module
	return o.join(s.send, false, func(decided send, passed trail) {
		stored, isOwn := o.ownStore(passed)
		switch {
		case isBelow: // joinBelow reports it
		case isOwn && s.kind != invoke && s.chain.last().Package != o.Pkg.Path():
			o.reportAtStore(stored, decided)
		default:
			o.report(span, decided)
		}
	})
}

func (o *observer) reportAtStore(stored store, s send) {
	s.chain = s.chain.prepend(stored.step)
	o.report(stored.span, s)
}

// joinBelow joins the open sends of the module's other packages.
func (o *observer) joinBelow() {
	isMain := !o.hasImporters()
	for _, sender := range o.senders() {
		heldBelow := func(s send) bool {
			return o.program.holds(s.guard, func(path string) bool { return o.program.sees(sender.Path, path) })
		}
		for _, open := range sender.joins().open {
			if !open.isPending() {
				if isMain && !heldBelow(open) {
					o.reportInMain(sender.Path, open, open, nil)
				}
				continue
			}
			o.join(open, !isMain, func(decided send, passed trail) {
				if stored, isOwn := o.ownStore(passed); isOwn {
					o.reportAtStore(stored, decided)
				} else if isMain && (!o.isJoinedBelow(sender.Path, passed) || !heldBelow(decided)) {
					o.reportInMain(sender.Path, open, decided, passed)
				}
			})
		}
	}
}

// senders returns the module's packages whose open sends this one may decide.
func (o *observer) senders() []*Facts {
	wanted := hasOpen
	if o.hasImporters() {
		if len(o.stores) == 0 {
			return nil
		} else if o.facts.traits&hasRelays == 0 {
			wanted = hasFarOpen
		}
	}
	senders := map[string]*Facts{}
	note := func(facts *Facts) bool {
		if facts != nil && facts.Module == o.Module {
			senders[facts.Path] = facts
			return true
		}
		return false
	}
	for key := range o.stores {
		declarer, _ := splitKey(key)
		note(o.Import(declarer))
	}
	o.program.visit(o.facts.Imports, wanted, map[string]bool{}, note)
	return slices.SortedFunc(maps.Values(senders), func(x, y *Facts) int { return cmp.Compare(x.Path, y.Path) })
}

// isJoinedBelow reports whether the sender, or one that stores, sees all the others.
func (o *observer) isJoinedBelow(sender string, passed trail) bool {
	involved := []string{sender}
	for _, stored := range passed {
		if stored.step.Module == o.Module {
			involved = append(involved, stored.step.Package)
		}
	}
	return slices.ContainsFunc(slices.Concat(involved[1:], involved[:1]), func(path string) bool {
		return o.program.sees(path, sender) && !slices.ContainsFunc(passed, func(stored store) bool { return !o.program.sees(path, stored.step.Package) })
	})
}

// reportInMain reports what two packages do that only main brings together:
// where main reaches the send, or else where it imports the sender.
func (o *observer) reportInMain(sender string, open, decided send, passed trail) {
	if last := len(passed) - 1; last >= 0 && passed[last].step.Module == o.Module {
		decided.chain = decided.chain.prepend(passed[last].step) // so that it can be allowed there
	}
	var at *site
	for _, fn := range o.functions {
		for _, s := range fn.local {
			if at == nil && slices.Equal(s.to, open.to) && s.chain.last().Position == open.chain.last().Position {
				at = s.at
			}
		}
	}
	for _, imported := range o.imports {
		if at == nil && o.program.sees(imported.path, sender) {
			at = imported.site
		}
	}
	if at != nil {
		decided.chain = decided.chain.prepend(o.stepOf(at))
		o.report(o.span(at.pos, at.end), decided)
	}
}
