package egress

import (
	"go/token"
	"slices"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/internal/base/distinct"
	"github.com/zerotelemetry/zerotelemetry/internal/static/stubs"
	"github.com/zerotelemetry/zerotelemetry/internal/static/summary"
)

// This file finds the methods that printers, encoders and templates call (R16).

// mayReflect reports whether a Hand calls methods by name, or an Invoke passes an any on.
func mayReflect(b *summary.Body, op *summary.Op) bool {
	if op.Code == summary.Hand {
		return op.Sym == summary.AnyGetter || op.Sym == summary.AnyExported
	}
	return op.Sym != "" && slices.ContainsFunc(op.Args[1:], func(r ref) bool { return b.Ops[r].Class == summary.Anything })
}

// isReflected reports whether a method may be called on a value that only a field holds.
func (fn *function) isReflected() bool {
	return fn.method() != "" && (fn.body.isByName || fn.isImplicit)
}

func (fn *function) isCalledInFields() bool {
	return fn.isReflected() && fn.body.receiver.holders != nil
}

// answersTo reports whether a Hand of these methods may call fn by its name.
func (fn *function) answersTo(methods symbol) bool {
	return methods == summary.AnyGetter && fn.Is(summary.Getter) || methods == summary.AnyExported && token.IsExported(fn.method())
}

// reachParts links the implicit methods of all that a struct in an interface holds.
func (l *linker) reachParts(t *dynamicType) {
	if t.isOpened {
		return
	}
	t.isOpened = true
	for _, field := range t.Fields {
		if field.Type == "" {
			continue
		} else if inner := l.typeOf(l.nameOf(l.index.entry(field.Type))); inner != nil {
			if inner.holders == nil {
				l.reachMethods(inner, stubs.IsImplicit, false)
			}
			inner.holders = append(inner.holders, t)
			l.reachParts(inner)
		}
	}
}

func (l *linker) reachMethods(t *dynamicType, isWanted func(name string) bool, isByName bool) {
	for _, m := range l.index.methodsOf(t) {
		if isWanted(string(m.name.symbol)) {
			l.reachMethod(l.nameOf(m.name), waitingMethod{t, m.body}, isByName)
		}
	}
}

// reachReflected links the methods that are called by name. It takes the lock itself.
func (l *linker) reachReflected() {
	lists := [...]symbol{summary.AnyGetter, summary.AnyExported}
	var types [len(lists)][]*dynamicType
	for i, list := range lists {
		for _, hand := range l.mentionsOf(list, summary.Hand) {
			types[i] = distinct.Append(types[i], l.typesIn(hand.arg(0))...)
		}
	}
	if len(types[0])+len(types[1]) == 0 {
		return
	}
	l.locked(func() {
		for i, list := range lists {
			for _, t := range types[i] {
				l.reachByName(t, list)
			}
		}
		l.scan()
	})
	for _, n := range l.names {
		n.found = nil // the search saw a smaller program
	}
}

func (l *linker) reachByName(t *dynamicType, list symbol) {
	isWanted := func(name string) bool {
		_, isGetter := slices.BinarySearch(t.Getters, name)
		return isGetter || list == summary.AnyExported && token.IsExported(name)
	}
	l.reachMethods(t, isWanted, true)
}

// The search for what is given to one template looks at this many operations.
const maxReflectedSearch = 1024

// typesIn returns the types that an any may hold, and those in their fields. No
// value is known yet, so it goes by names alone; flows later tell which it does.
func (p *program) typesIn(at point) (types []*dynamicType) {
	seen, isSeen := []point{at}, map[point]bool{at: true}
	add := func(more ...point) {
		for _, at := range more {
			if len(seen) < maxReflectedSearch && !isSeen[at] {
				seen, isSeen[at] = append(seen, at), true
			}
		}
	}
	for i, opened := 0, 0; i < len(seen); i++ {
		if op := seen[i].op(); op.Code == summary.Box && p.typeNamed(op.Sym) != nil {
			types = distinct.Append(types, p.typeNamed(op.Sym))
		} else if op.Class >= summary.Callable {
			add(p.sourcesByName(seen[i])...)
		}
		for ; opened < len(types); opened++ {
			for _, field := range types[opened].Fields {
				if inner := p.typeNamed(field.Type); inner != nil {
					types = distinct.Append(types, inner)
					continue
				}
				for _, store := range p.mentionsOf(field.Slot, summary.Store) {
					if store.arg(1).op().Class >= summary.Callable {
						add(store.arg(1))
					}
				}
			}
		}
	}
	return types
}

// sourcesByName returns the operations from which one may get its value.
func (p *program) sourcesByName(at point) (sources []point) {
	switch op := at.op(); {
	case op.Code == summary.Param:
		_, method, _ := strings.Cut(at.body.Name, ".")
		for _, call := range slices.Concat(p.usesOf(at.function(), summary.Call), p.mentionsOf(symbol(method), summary.Invoke)) {
			sources = append(sources, call.arg(int(op.N)))
		}
	case op.Code == summary.Result:
		if call := at.arg(0); call.op().Code == summary.Call && p.named(call) != nil {
			for _, r := range p.named(call).returns {
				sources = append(sources, point{p.named(call).body, r}.arg(0))
			}
		}
	case op.Code == summary.Load:
		for _, store := range p.mentions(p.nameAt(at), summary.Store) {
			sources = append(sources, store.arg(1))
		}
	default:
		for i := range op.Args {
			sources = append(sources, at.arg(i))
		}
	}
	return sources
}

// noteField records that the value is stored where reflection can find it.
func (f *flow) noteField(slot *name) {
	if owner := f.typeOf(f.ownerOf(slot)); owner != nil && owner.isOpened {
		for _, field := range owner.Fields {
			if h := (holder{owner, field}); field.Slot == slot.symbol && !slices.Contains(f.fields, h) {
				f.fields, f.changed = append(f.fields, h), true
			}
		}
	}
}
