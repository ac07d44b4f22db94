package egress

import (
	"slices"

	"github.com/zerotelemetry/zerotelemetry/internal/static/destination"
)

// A program is the package in hand and all that it imports. Most packages
// never need to look at it, and the rest skip the parts that lack a trait.
type program struct {
	*Analysis
	indexes map[traits]map[string][]store
	sights  map[string]map[string]bool
	callers map[string][]*Facts
}

// traits say what a package, or one that it imports, has.
type traits uint8

const (
	hasStores  traits = 1 << iota
	hasRelays         // stores of what another slot holds
	hasOpen           // open sends
	hasFarOpen        // open sends that wait for another package's slot
	hasInitSends
	hasImports // true of all
)

func traitsOf(path string, exported api, joined joins) traits {
	all := hasImports
	for _, list := range joined.stores {
		if all |= hasStores; slices.ContainsFunc(list, store.isRelay) {
			all |= hasRelays
		}
	}
	for _, open := range joined.open {
		all |= hasOpen
		if declarer, _ := splitKey(open.verdict.Hole.Key); open.awaitsSlot() && declarer != path {
			all |= hasFarOpen
		}
	}
	if exported.functions[initName] != nil {
		all |= hasInitSends
	}
	return all
}

func (s store) isRelay() bool { return s.value.Has(destination.Slot) }

// visit calls each for the packages below imports that may have a trait.
func (p *program) visit(imports []string, wanted traits, seen map[string]bool, each func(*Facts) (descend bool)) {
	for _, path := range imports {
		if seen[path] {
			continue
		}
		seen[path] = true
		if facts := p.Import(path); facts != nil && facts.traits&wanted != 0 && each(facts) {
			p.visit(facts.Imports, wanted, seen, each)
		}
	}
}

// sees reports whether a package is another, or depends on it.
func (p *program) sees(from, to string) bool {
	if from == to {
		return true
	}
	seen := p.sights[from]
	if seen == nil {
		facts := p.Import(from)
		if facts == nil || slices.Contains(facts.Imports, to) {
			return facts != nil
		}
		seen = map[string]bool{}
		p.visit(facts.Imports, hasImports, seen, func(*Facts) bool { return true })
		p.sights[from] = seen
	}
	return seen[to]
}

// storesTo returns what packages store in another's slot, this one's first.
// Of the dependencies' stores, which is hasStores for all or hasRelays.
func (p *program) storesTo(key string, which traits) []store {
	list := p.stores[key]
	if path, _ := splitKey(key); path != p.Pkg.Path() { // or else only importers can store to it
		list = append(slices.Clip(list), p.index(which)[key]...)
	}
	if decoded, ok := decoderSlotKey(key); ok {
		list = append(slices.Clip(list), p.storesTo(decoded, which)...)
	}
	return list
}

func (p *program) index(which traits) map[string][]store {
	index := p.indexes[which]
	if index != nil {
		return index
	}
	index = map[string][]store{}
	p.visit(p.facts.Imports, which, map[string]bool{}, func(facts *Facts) bool {
		for key, list := range facts.joins().stores {
			for _, s := range list {
				if which == hasStores || s.isRelay() {
					index[key] = append(index[key], s)
				}
			}
		}
		return true
	})
	p.indexes[which] = index
	return index
}

// importersOf returns this package and its dependencies, if they import path.
func (p *program) importersOf(path string) []*Facts {
	list, ok := p.callers[path]
	if !ok {
		note := func(facts *Facts) bool {
			if _, imports := slices.BinarySearch(facts.Imports, path); imports {
				list = append(list, facts)
			}
			return facts.Path != path
		}
		note(p.facts)
		p.visit(p.facts.Imports, hasImports, map[string]bool{}, note)
		p.callers[path] = list
	}
	return list
}

// isReportedBelow reports whether a chain passes through a package of this
// module that other modules can import, which answers for its own sends.
func (p *program) isReportedBelow(chain *link) bool {
	for step := range chain.steps {
		if step.Module == p.Module && step.Package != p.Pkg.Path() && isImportable(step.Package, "") {
			return true
		}
	}
	return false
}

// initSends returns what importing another module's package sends, with the
// shortest chain of imports to each.
func (p *program) initSends(at *site, path string) []placedSend {
	type visit struct {
		path    string
		imports *link
	}
	var sends []placedSend
	seen := map[string]bool{path: true}
	for queue := []visit{{path, (*link)(nil).prepend(p.stepOf(at))}}; len(queue) > 0; queue = queue[1:] {
		facts := p.Import(queue[0].path)
		if facts == nil || facts.traits&hasInitSends == 0 || facts.Module == p.Module {
			continue
		}
		if own := facts.api().functions[initName]; own != nil {
			for _, s := range own.sends {
				s.chain = queue[0].imports.followedBy(s.chain)
				sends = append(sends, placedSend{s, at})
			}
		}
		for _, next := range facts.Imports {
			if step := facts.api().imports[next]; step != nil && !seen[next] {
				seen[next], queue = true, append(queue, visit{next, queue[0].imports.followedBy(&link{step: step, length: 1})})
			}
		}
	}
	return sends
}
