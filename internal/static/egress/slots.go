package egress

import (
	"slices"

	"github.com/zerotelemetry/zerotelemetry/internal/static/destination"
	"github.com/zerotelemetry/zerotelemetry/internal/static/observed"
	"github.com/zerotelemetry/zerotelemetry/internal/static/summary"
)

func (e *evaluator) load(f *frame, r ref, reader *node) value {
	op, slot := &f.fn.body.Ops[r], e.nameAt(point{f.fn.body, r})
	switch {
	case op.Has(summary.Keyed) && op.Arg(0) != summary.None:
		return e.kept(slot, e.value(f, op.Arg(0), reader), reader)
	case op.Arg(0) == summary.None:
		return e.variable(op, slot, reader)
	}
	return e.field(f, e.value(f, op.Arg(0), reader), op, slot, reader)
}

// kept returns what a registry holds under some keys.
func (e *evaluator) kept(registry *name, keys value, reader *node) (v value) {
	for _, store := range e.mentions(registry, summary.Store) {
		for _, key := range e.valueAnywhere(store.arg(0), reader) {
			if slices.ContainsFunc(keys, func(wanted destination.Term) bool { return mayEqual(key, wanted) }) {
				v = v.Union(e.value(e.anywhere(store), store.op().Arg(1), reader))
				break
			}
		}
	}
	if len(keys) > 1 || len(keys) == 1 && !keys[0].Text().IsLiteral() {
		v = v.Doubted()
	}
	return v.Union(nilValue)
}

func mayEqual(x, y destination.Term) bool {
	isKnown := func(t destination.Term) bool { return t.Text().IsLiteral() || t.IsNil() }
	return x.Text() == y.Text() || !isKnown(x) || !isKnown(y)
}

// variable returns all that is stored in a package's variable (R6).
func (e *evaluator) variable(op *summary.Op, slot *name, reader *node) value {
	stores := e.mentions(slot, summary.Store)
	if op.Has(summary.Foreign) || len(stores) == 0 && !op.Has(summary.Keyed) {
		return e.shared(slot, reader).Union(computedValue)
	}
	isSet := op.Has(summary.Keyed) || slices.ContainsFunc(stores, func(store point) bool {
		stored := store.arg(1).op()
		return (stored.Code != summary.Const || stored.Sym != "" || store.op().Has(summary.Linked)) && (stored.Code != summary.Hole || destination.Kind(stored.N) != destination.Nil)
	})
	switch v := e.shared(slot, reader); {
	case isSet:
		return v
	case op.Class == summary.Text && !op.Has(summary.Nilable) && (e.importable || !e.isSetAbove(op)):
		path, name := op.Sym.Split()
		if e.isSetAbove(op) {
			v = v.Union(aboveValue)
		}
		return v.Union(valueFrom(observed.Linker, e.packages(path).Name+"."+name))
	case e.isSetAbove(op):
		return v.Union(aboveValue)
	default:
		return v
	}
}

// isSetAbove reports whether a package that imports this one may be the first to set a slot.
func (e *evaluator) isSetAbove(op *summary.Op) bool {
	path, _ := op.Sym.Split()
	pkg := e.packages(path)
	return op.Has(summary.Exported) && e.root.Name != "main" && pkg != nil && pkg.Module == e.root.Module
}

// shared returns what is stored in a slot of values that are not known to be new.
func (e *evaluator) shared(slot *name, reader *node) value {
	stores := e.mentions(slot, summary.Store)
	if len(stores) == 0 {
		return nil
	} else if slot.found.shared != nil {
		return e.read(slot.found.shared, reader)
	}
	slot.found.shared = &node{in: stores[0].body, compute: func(self *node) value {
		all := e.newUnion()
		for _, store := range stores {
			base := store.arg(0)
			if base.op().Code == summary.Alloc || base.op().Code == summary.Param && e.isOnlyGivenNew(base, self) {
				continue
			}
			stored := self.news(e.value(e.anywhere(store), store.op().Arg(1), self))
			if base.ref != summary.None {
				stored = stored.Doubted()
			}
			all.add(stored)
		}
		return all.Value()
	}}
	return e.read(slot.found.shared, reader)
}

// field returns what a field of the structs in base holds (R7). The load is in f, if that is known.
func (e *evaluator) field(f *frame, base value, op *summary.Op, slot *name, reader *node) value {
	all := e.newUnion()
	add := func(more value) { all.add(reader.news(more)) }
	zero := emptyText
	if op.Has(summary.Nilable) {
		zero = nilValue
	}
	owner, isMany := e.ownerOf(slot), len(base) > 1
	isOwners := func(t destination.Term) bool { // a new struct of its type
		made := &e.things[t.Thing()]
		return made.code == summary.Alloc && made.named == owner.id
	}
	base = e.unboxed(base, reader).Union(e.shared(e.wholeOf(owner), reader))
	isOpen := func(t destination.Term) bool {
		if t.Thing() == 0 {
			return t.Leading() != destination.Nil
		} else if !isOwners(t) {
			return false
		}
		_, isConfined := e.confined(t.Thing())
		return !isConfined
	}
	isShared := slices.ContainsFunc(base, isOpen)
	var decoded value
	if isShared && op.Class == summary.Object && e.mayBeDecoded(e.typeOf(owner)) {
		decoded = emptyText // a struct, whose own fields say whether they are
	} else if isShared && op.Has(summary.Exported) && op.Class != summary.Object {
		decoded = e.decoded(e.typeOf(owner), op, reader)
	}
	if len(decoded) > 0 && op.Class == summary.Text && e.isSettingsTree(e.typeOf(owner)) && !e.typeOf(owner).isTagged(op) {
		return decoded // all the keys and values that the program ever sets meet here
	}
	isNeverSet := len(decoded) == 0 && len(e.mentions(slot, summary.Store)) == 0
	exists := false
	for _, t := range base {
		switch kind := t.Leading(); {
		case kind == destination.Nil:
			continue
		case t.Thing() != 0:
			if !isOwners(t) {
				continue
			} else if !holdsText(op) || !e.isReplaced(e.things[t.Thing()].frame, f, slot, reader) {
				add(e.read(e.initial(t.Thing(), op, slot, zero), reader))
			}
			stores, _ := e.confined(t.Thing())
			for _, store := range stores {
				if store.at.op().Sym == op.Sym {
					add(e.value(e.frameOf(store), store.at.op().Arg(1), reader))
				}
			}
		case kind == 0:
			add(zero)
		case op.Has(summary.Foreign):
			add(value{t}.Blurred())
		case kind == destination.Input && len(decoded) > 0 && op.Class != summary.Object:
			add(zero)
		default:
			if add(e.everyInitial(op, slot, zero, reader)); op.Class != summary.Mutable || op.Has(summary.Nilable) {
				add(zero)
			}
			isFilled := kind == destination.Above || kind == destination.Input || kind == destination.Opaque && t.Text() != computedValue[0].Text()
			if op.Has(summary.Exported) && (isNeverSet || isFilled && (len(decoded) == 0 || op.Class == summary.Object)) {
				add(value{t}.Blurred())
			}
		}
		exists = true
	}
	if !exists {
		return base.Filter(destination.Term.IsNil)
	}
	if isShared && isNeverSet && e.isSetAbove(op) && op.Class != summary.Object {
		add(aboveValue)
	}
	if isMany {
		all.set(all.Value().Doubted())
	}
	if isShared {
		add(e.shared(slot, reader))
	}
	add(decoded)
	return all.Value()
}

// unboxed takes structs out of their interfaces, as generic code leaves them there.
func (e *evaluator) unboxed(v value, reader *node) value {
	var all destination.Sum
	all.Add(v)
	for _, t := range v {
		if box, op := e.boxOf(t); op != nil {
			all.Add(e.contentsOf(box, destination.Anywhere, reader))
		}
	}
	return all.Value()
}

// everyInitial returns what a field starts as, in any struct of its type.
func (e *evaluator) everyInitial(op *summary.Op, slot *name, zero value, reader *node) value {
	allocs := e.mentions(e.ownerOf(slot), summary.Alloc)
	if len(allocs) == 0 {
		return zero
	}
	key := memoKey{question: askEveryInitial, slot: slot}
	if e.memos[key] == nil {
		nodes := make([]*node, len(allocs))
		for i, at := range allocs {
			nodes[i] = e.initial(e.thingOf(e.node(e.anywhere(at), at.ref)), op, slot, zero)
		}
		e.memos[key] = e.doubtedUnion(nodes)
	}
	return e.read(e.memos[key], reader)
}

// doubtedUnion joins nodes in a tree, so that when one grows, few are read again.
func (e *evaluator) doubtedUnion(nodes []*node) *node {
	const width = 16
	if len(nodes) > width {
		var parents []*node
		for chunk := range slices.Chunk(nodes, width) {
			parents = append(parents, e.doubtedUnion(chunk))
		}
		return e.doubtedUnion(parents)
	}
	return &node{in: nodes[0].in, compute: func(self *node) value {
		all := e.newUnion()
		for _, n := range nodes {
			all.add(self.news(e.read(n, self)))
		}
		return all.Value().Doubted()
	}}
}
