package egress

import (
	"maps"
	"slices"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/internal/static/destination"
	"github.com/zerotelemetry/zerotelemetry/internal/static/observed"
)

// Facts is what importers need to know of a package. It is safe for
// concurrent use.
type Facts struct {
	Path, Module string
	Imports      []string // direct imports, sorted

	traits traits
	api    func() api // decoded when first needed
	joins  func() joins
}

// api is what a call of the package, or a read of its variables, needs.
type api struct {
	functions map[string]*summary // by name; missing if there is nothing to say
	slots     map[string]value
	imports   map[string]*observed.Step // of the packages whose initialisation sends
}

// joins is what only a package that sees both a send and a store can resolve.
type joins struct {
	stores   map[string][]store // to other packages' slots
	open     []send             // that wait for a store, or for their guard
	mentions []string           // sorted keys of other packages' functions
}

type summary struct {
	depth     int
	relays    bool
	kept      uint64 // the parameters that are stored in slots
	results   []value
	mutations map[int]value
	sends     []send
}

type store struct {
	value value
	step  *observed.Step
	span  observed.Span // only within the package that stores
}

func (s *summary) keeps(param int) bool { return param < maxParams && s.kept&(1<<param) != 0 }

func (s *summary) returnsCode() bool {
	return slices.ContainsFunc(s.results, func(v value) bool { return v.Has(destination.Code) })
}

func (a *Analysis) newFacts(exported api, joined joins) *Facts {
	f := &Facts{Path: a.Pkg.Path(), Module: a.Module, traits: traitsOf(a.Pkg.Path(), exported, joined)}
	f.api, f.joins = func() api { return exported }, func() joins { return joined }
	for _, imported := range a.Pkg.Imports() {
		f.Imports = append(f.Imports, imported.Path())
		if below := a.Import(imported.Path()); below != nil {
			f.traits |= below.traits
		}
	}
	slices.Sort(f.Imports)
	return f
}

// An exporter gathers the functions that other packages can reach.
type exporter struct {
	*Analysis
	api     api
	reached map[*function]bool
	pending []*function
}

func (a *Analysis) summarise() *Facts {
	for _, fn := range a.functions {
		a.solve(fn.sendsNode)
	}
	e := exporter{a, api{map[string]*summary{}, map[string]value{}, map[string]*observed.Step{}}, map[*function]bool{}, nil}
	a.stores = e.foreignStores()
	if !a.hasImporters() {
		return a.newFacts(api{}, joins{mentions: a.mentions()})
	}
	for i, fn := range a.functions {
		// Another package may put a type in an interface, unexported methods and all.
		if i == 0 || fn.exported || a.isVisibleMethod(fn.signature) {
			e.reach(fn)
		}
	}
	for _, s := range slices.Clone(a.slotOrder) {
		if !s.shared || s.foreign {
			continue
		}
		if v := e.solve(s.stored); len(v) > 0 {
			e.api.slots[s.key] = e.export(v)
		}
	}
	for _, imported := range a.imports {
		if facts := a.Import(imported.path); facts != nil && facts.traits&hasInitSends != 0 && e.api.imports[imported.path] == nil {
			e.api.imports[imported.path] = a.stepOf(imported.site)
		}
	}
	open := e.openSends()
	for i := 0; i < len(e.pending); i++ {
		_, name := splitKey(e.pending[i].key)
		e.api.functions[name] = e.summaryOf(e.pending[i])
	}
	// Only now is it known which parameters end up in a slot that matters.
	for _, fn := range e.pending {
		_, name := splitKey(fn.key)
		s := e.api.functions[name]
		for index := range fn.arguments {
			if fn.exported {
				s.kept |= 1 << index
			}
		}
		if s.kept == 0 && !s.relays && s.results == nil && s.mutations == nil && s.sends == nil {
			delete(e.api.functions, name)
		}
	}
	stores := map[string][]store{}
	for key, list := range a.stores {
		for _, s := range list {
			stores[key] = append(stores[key], store{value: s.value, step: s.step})
		}
	}
	return a.newFacts(e.api, joins{stores, open, a.mentions()})
}

func (e *exporter) reach(fn *function) {
	if fn != nil && !e.reached[fn] {
		e.reached[fn], e.pending = true, append(e.pending, fn)
	}
}

// export makes sure that the functions which v names are summarised.
func (e *exporter) export(v value) value {
	for _, t := range v {
		if ref, ok := e.codeOf(t.Text); ok {
			e.reach(ref.callee.own)
		}
	}
	return v.WithoutProse()
}

// exportFrom exports n, a value within fn.
func (e *exporter) exportFrom(fn *function, n *node) value {
	return e.export(e.solve(computed(func(self *node) value { return e.released(e.read(n, self), e.calleeNamed(fn.key), nil, self) })))
}

func (e *exporter) exportSend(s send) send {
	for _, arg := range s.args {
		e.export(arg)
	}
	return s
}

func (e *exporter) summaryOf(fn *function) *summary {
	s := &summary{depth: fn.depth, relays: fn.shape != plainShape}
	for i, result := range fn.results {
		// Importers can say for themselves that they cannot follow a result.
		if v := e.exportFrom(fn, result); slices.ContainsFunc(v, isInformative) {
			s.results = append(s.results, make([]value, i+1-len(s.results))...)
			s.results[i] = v
		}
	}
	for _, index := range slices.Sorted(maps.Keys(fn.mutations)) {
		if v := e.exportFrom(fn, fn.mutations[index]); len(v) > 0 {
			if s.mutations == nil {
				s.mutations = map[int]value{}
			}
			s.mutations[index] = v
		}
	}
	e.solve(fn.sendsNode)
	for _, one := range fn.sends {
		if depth, _, awaitsParam := one.awaitsParam(); awaitsParam && depth == fn.depth && depth > 0 {
			one.args = slices.Clone(one.args)
			for i, arg := range one.args {
				one.args[i] = e.exportFrom(fn, fixed(arg))
			}
		}
		if one.kind != invoke || fn != e.functions[0] {
			s.sends = append(s.sends, e.exportSend(one))
		}
	}
	return s
}

func isInformative(t destination.Term) bool {
	hole, _ := t.Text.Lone()
	return hole.Kind != destination.Opaque && hole.Kind != destination.Inert && t.Text != ""
}

// Dependencies store the same few values over and over.
const maxRepeats = 4

func (e *exporter) foreignStores() map[string][]store {
	stores := map[string][]store{}
	for _, s := range slices.Clone(e.slotOrder) {
		if path, _ := splitKey(s.key); !s.foreign || len(s.writes) == 0 || e.Import(path) == nil {
			continue
		}
		for _, w := range s.writes {
			v := e.solve(computed(func(self *node) value { return e.lent(w.in, e.read(w.value, self), self) }))
			v = v.Filter(func(t destination.Term) bool {
				return s.class == text && t.Text != "" || s.class != text && isInformative(t)
			})
			if len(v) > 0 {
				stores[s.key] = append(stores[s.key], store{e.export(v), e.stepAt(w.in, w.pos), e.span(w.pos, w.end)})
			}
		}
		dropCopies(s.key, stores[s.key])
	}
	return stores
}

// dropCopies leaves each value with the store that brings it in, and not with
// those that only read the slot and write it back.
func dropCopies(key string, stores []store) {
	itself := destination.OfHole(destination.Slot, key)[0]
	var seen value
	for _, copies := range []bool{false, true} {
		for i, s := range stores {
			if slices.Contains(s.value, itself) != copies {
				continue
			}
			if copies {
				stores[i].value = s.value.Filter(func(t destination.Term) bool { return !slices.Contains(seen, t) })
			}
			seen = append(seen, s.value...)
		}
	}
}

func (e *exporter) openSends() []send {
	var open []send
	type identity struct {
		to      destination.Text
		verdict destination.Verdict
		guard   string
		leaf    *observed.Step
	}
	repeats := map[identity]int{}
	for _, fn := range e.functions {
		for _, s := range fn.local {
			if !s.awaitsSlot() && (s.guard == "" || s.isPending() || strings.HasPrefix(s.guard, e.Pkg.Path()+" ")) {
				continue
			}
			id := identity{verdict: s.verdict, guard: s.guard, leaf: s.chain.last()}
			if s.isPending() {
				id.to = s.to[0].Text
			}
			if repeats[id]++; repeats[id] <= maxRepeats {
				s.settled = e.Module
				open = append(open, e.exportSend(s.send))
			}
		}
	}
	return open
}
