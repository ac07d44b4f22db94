package egress

import (
	"fmt"
	"go/token"
	"go/types"
	"hash/fnv"
	"slices"

	"github.com/zerotelemetry/zerotelemetry/internal/static/destination"
)

// A slot is a field or a package variable, or a parameter that another
// package keeps in one.
type slot struct {
	key     string
	class   class
	foreign bool // another package declares it
	shared  bool // other packages can store to it
	writes  []write
	changes []write // the writes that go through the pointer which it holds
	stored  *node   // what this package stores
	load    *node
}

type write struct {
	in       *function
	pos, end token.Pos
	value    *node
}

type fieldKey struct {
	owner types.Type
	field *types.Var
}

func (a *Analysis) slotNamed(key string, class class, shared bool) *slot {
	if s := a.slots[key]; s != nil {
		return s
	}
	path, _ := splitKey(key)
	s := &slot{key: key, class: class, foreign: path != a.Pkg.Path()}
	s.shared = shared || s.foreign
	s.stored = a.written(&s.writes)
	s.load = computed(func(self *node) value { return a.loadSlot(s, self) })
	s.load.starved = func() string { return describeSlot(key) }
	a.slots[key], a.slotOrder = s, append(a.slotOrder, s)
	return s
}

// written returns all that a list of writes stores, once the list is whole.
func (a *Analysis) written(writes *[]write) *node {
	return computed(func(self *node) value {
		var v value
		for _, w := range *writes {
			v = v.Union(a.lent(w.in, a.read(w.value, self), self))
		}
		return v
	})
}

func (a *Analysis) variableSlot(v *types.Var) *slot {
	key := fieldKey{field: v}
	if a.fields[key] == nil {
		a.fields[key] = a.slotNamed(keyOf(v.Pkg(), v.Name()), a.classOf(v.Type()), v.Exported() && a.hasImporters())
	}
	return a.fields[key]
}

func (a *Analysis) fieldSlot(owner types.Type, field *types.Var) *slot {
	key := fieldKey{owner, field}
	if a.fields[key] == nil {
		name, pkg, visible := a.describeOwner(owner, field)
		a.fields[key] = a.slotNamed(keyOf(pkg, name+"."+field.Name()), a.classOf(field.Type()), visible && (field.Exported() || field.Embedded()))
	}
	return a.fields[key]
}

// describeOwner names a struct type. Unnamed and local types are told apart by
// their fields.
func (a *Analysis) describeOwner(owner types.Type, field *types.Var) (name string, pkg *types.Package, visible bool) {
	name, pkg, visible = "struct", field.Pkg(), a.hasImporters()
	if named, ok := owner.(*types.Named); ok {
		obj := named.Obj()
		if obj.Parent() == nil || obj.Parent() == obj.Pkg().Scope() {
			return obj.Name(), obj.Pkg(), a.visible[obj]
		}
		name, visible = obj.Name(), false
	}
	h := fnv.New32a()
	if fields, ok := owner.Underlying().(*types.Struct); ok {
		for f := range fields.Fields() {
			h.Write([]byte(f.Name() + " "))
		}
	}
	return fmt.Sprintf("%s@%x", name, h.Sum32()), pkg, visible
}

func (a *Analysis) hasImporters() bool { return a.Pkg.Name() != "main" }

func (a *Analysis) loadSlot(s *slot, reader *node) value {
	v := a.read(s.stored, reader)
	keys := []string{s.key}
	path, _ := splitKey(s.key)
	if decoded, ok := decoderSlotKey(s.key); ok && s.class == text {
		keys = append(keys, decoded)
		if d := a.slots[decoded]; d != nil {
			v = v.Union(a.read(d.stored, reader))
		}
	}
	if s.foreign {
		facts := a.Import(path)
		if facts == nil || !NeedsBodies(path) {
			return v.Union(destination.Unknown(describeSlot(s.key)))
		}
		for _, key := range keys {
			v = v.Union(facts.api().slots[key])
		}
	}
	neverSet := len(v) == 0 && len(s.writes) == 0 || len(s.writes) > 0 && !slices.ContainsFunc(s.writes, func(w write) bool { return w.value != zeroNode })
	switch {
	case s.shared:
		v = v.Union(destination.OfHole(destination.Slot, s.key))
	case neverSet && s.class == text && isVariableSlot(s.key):
		v = v.Union(destination.OfHole(destination.Input, describeSlot(s.key)+", which only the linker sets"))
	case neverSet && len(v) == 0 && s.class == text && !isExportedSlot(s.key):
		v = destination.OfHole(destination.Slot, s.key) // unproven unless it has a fallback
	case neverSet && len(v) == 0:
		v = destination.Unknown(describeSlot(s.key))
	}
	if s.class == code && isVariableSlot(s.key) {
		v = v.ViaGlobal()
	}
	return v
}

// flatten replaces the parameters in v, a value within fn, by all that their
// callers pass, so that v means the same anywhere.
func (a *Analysis) flatten(fn *function, v value, reader *node) value {
	return v.Fill(destination.Param, func(key string) (value, bool) {
		depth, index := paramOf(key)
		if owner := fn.around(depth); owner != nil {
			return a.read(a.argumentsOf(owner, index), reader), true
		}
		return destination.Unknown("a parameter"), true
	})
}

func (a *Analysis) argumentsOf(fn *function, index int) *node {
	if n := fn.arguments[index]; n != nil {
		return n
	}
	n := computed(func(self *node) value {
		var v value
		for _, call := range fn.callers {
			v = v.Union(a.lent(call.in, a.argumentsAt(call, self)(index), self))
		}
		if fn.exported {
			v = v.Union(destination.OfHole(destination.Slot, paramSlotKey(fn.key, index)))
		}
		if fn.isValue && fn.shape == plainShape {
			v = v.Union(destination.Unknown(fn.describeParam(index) + " of " + shortName(fn.key)))
		}
		return v
	})
	n.widens = true
	if fn.arguments == nil {
		fn.arguments = map[int]*node{}
	}
	fn.arguments[index] = n
	return n
}
