package egress

import (
	"cmp"
	"slices"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/internal/static/summary"
)

// A program is the code that one package can reach (R1). It answers where each
// name is mentioned in that code.
type program struct {
	root       *summary.Package
	importable bool // other modules can import the root
	imported   func(path string) *summary.Package

	index    *Index
	bySymbol map[symbol]*name
	byPath   map[string]*summary.Package
	outlines []*outline // the index's, as far as the linker saw them
	entries  []*entry   // the same
	ops      uint32     // in its bodies
	asked    int        // of imported
	*tables

	spareNames  batch[name]
	spareBodies batch[body]

	roots      []*body // the root's own
	sinks      []point
	writable   []*dynamicType
	farStores  []farStore
	isLauncher bool
	isPartial  bool // it leaves some package to main
}

// A name is all that one program knows of a symbol, in each sense that it has.
type name struct {
	*entry
	typ *dynamicType

	isTypeKnown, isInvoked bool

	methods      *methods
	found        *mentions
	owner, whole *name // once asked for
}

// methods lists those of one name, in the types that are put in interfaces.
type methods struct {
	waiting []waitingMethod // until the name is invoked
	reached []*entry
}

func (n *name) asMethod() *methods {
	if n.methods == nil {
		n.methods = new(methods)
	}
	return n.methods
}

// mentions holds the operations of the program that name a symbol.
type mentions struct {
	points  [mentionKinds][]point
	isFound [mentionKinds]bool
	// What the bases of a field's stores are, other than new structs.
	isSetThroughParam, isSetThroughResult bool
	shared                                *node // see [evaluator.shared]
}

// A dynamicType is a type whose values are put in interfaces, or embedded in such.
type dynamicType struct {
	*summary.Type
	name       *name
	path       string
	embedders  []*dynamicType
	holders    []*dynamicType // whose exported fields hold it
	functions  []*name        // of its methods, once asked for
	isOpened   bool           // the types that it holds know so
	isBoxed    bool
	isWritable bool // a decoder can write through one of its boxes
}

func (t *dynamicType) method(name string) symbol { return summary.Named(t.path, t.Name+"."+name) }

// methodOf returns a type's method i, or nil if the program does not have it.
func (p *program) methodOf(t *dynamicType, i int) *function {
	if t.functions == nil {
		t.functions = make([]*name, len(t.Methods))
	}
	if t.functions[i] == nil {
		t.functions[i] = p.name(t.method(t.Methods[i]))
	}
	return p.functionOf(t.functions[i])
}

func (p *program) name(s symbol) *name {
	n := p.bySymbol[s]
	if n == nil {
		p.index.mu.Lock()
		n = p.nameOf(p.index.entry(s))
		p.index.mu.Unlock()
		p.bySymbol[s] = n
	}
	return n
}

// nameAt returns the name of an operation's function, type or slot.
func (p *program) nameAt(at point) *name {
	id := at.body.named[at.ref]
	if known := p.about(id).name; known != 0 {
		return p.names[known-1]
	}
	return p.nameOf(p.entries[id])
}

func (p *program) typeAt(at point) *dynamicType { return p.typeOf(p.nameAt(at)) }

// ownerOf returns the type of which a slot is a field.
func (p *program) ownerOf(slot *name) *name {
	if slot.owner == nil {
		slot.owner = p.name(slot.symbol[:max(strings.LastIndexByte(string(slot.symbol), '.'), 0)])
	}
	return slot.owner
}

// wholeOf returns the slot of a type's whole values.
func (p *program) wholeOf(typ *name) *name {
	if typ.whole == nil {
		typ.whole = p.name(typ.symbol + ".*")
	}
	return typ.whole
}

func (p *program) nameOf(e *entry) *name {
	known := p.about(e.id)
	if known.name == 0 {
		n := p.spareNames.take()
		n.entry, p.names = e, append(p.names, n)
		known.name = int32(len(p.names))
	}
	return p.names[known.name-1]
}

// bodyOf returns a function of the program, or nil.
func (p *program) bodyOf(e *entry) *body {
	order := p.about(e.id).member - 1
	if order < 0 {
		return nil
	}
	m := &p.members[order]
	if m.body == 0 {
		b, o := p.spareBodies.take(), p.outlines[m.outline]
		*b = body{Body: o.Body(), pkg: o.pkg, named: o.named, name: p.nameOf(e), isRoot: o.pkg == p.root, isOwn: o.pkg.Module == p.root.Module, order: order, firstOp: p.ops}
		p.mark(b, m)
		p.bodies, p.ops = append(p.bodies, b), p.ops+uint32(len(b.Ops))
		m.body = int32(len(p.bodies))
	}
	return p.bodies[m.body-1]
}

// mark tells a body how the linker has reached it.
func (p *program) mark(b *body, m *member) {
	if b.isByName = m.isByName; m.receiver != 0 {
		b.receiver = p.names[m.receiver-1].typ
	}
}

// packages returns the summaries of a package, or nil if it has none.
func (p *program) packages(path string) *summary.Package {
	pkg, isKnown := p.byPath[path]
	if !isKnown {
		pkg = p.declaring(p.name(summary.Named(path, summary.Init)).entry)
		p.byPath[path] = pkg
	}
	return pkg
}

// declaring returns the package that declares a function, type or slot.
func (p *program) declaring(e *entry) *summary.Package {
	known := p.importOf(e.pathID)
	if !known.isKnown && e.pathID != 0 {
		if path, _ := e.symbol.Split(); path == p.root.Path {
			known.pkg = p.root
		} else if known.pkg = p.imported(path); known.pkg != nil {
			p.asked++
		}
		known.isKnown = true
	}
	return known.pkg
}

func (p *program) typeNamed(s symbol) *dynamicType { return p.typeOf(p.name(s)) }

func (p *program) typeOf(n *name) *dynamicType {
	if !n.isTypeKnown {
		n.isTypeKnown = true
		if pkg := p.declaring(n.entry); pkg != nil {
			if _, text := n.symbol.Split(); pkg.Type(text) != nil {
				t := pkg.Type(text)
				n.typ = &dynamicType{Type: t, name: n, path: pkg.Path}
			}
		}
	}
	return n.typ
}

// boxesOf returns where a type is put in an interface.
func (p *program) boxesOf(t *dynamicType) []point {
	return p.mentions(t.name, summary.Box)
}

// allBoxes adds where a type that embeds it is.
func (p *program) allBoxes(t *dynamicType) (boxes []point) {
	for all, i := []*dynamicType{t}, 0; i < len(all); i++ {
		boxes = append(boxes, p.boxesOf(all[i])...)
		for _, outer := range all[i].embedders {
			if !slices.Contains(all, outer) {
				all = append(all, outer)
			}
		}
	}
	return boxes
}

// mentionsOf returns the operations of one kind that name a symbol.
func (p *program) mentionsOf(s symbol, code summary.Code) []point {
	return p.mentions(p.name(s), code)
}

// mentions picks the program's own from the index. They are put in the order of
// linking, which does not depend on what else the index holds.
func (p *program) mentions(n *name, code summary.Code) []point {
	if n.found == nil {
		n.found = new(mentions)
	}
	found, kind := n.found, mentionKind[code]
	if found.isFound[kind] {
		return found.points[kind]
	}
	p.index.mu.Lock()
	all := n.entry.mentions
	p.index.mu.Unlock()
	var points []point
	for _, m := range all {
		if m.kind != kind || int(m.outline) >= len(p.outlines) {
			continue
		}
		id := p.outlines[m.outline].id
		if member := p.about(id).member; member <= 0 || p.members[member-1].outline != m.outline {
			continue
		}
		at := point{p.bodyOf(p.entries[id]), m.ref}
		if at.op().Code == summary.Call && at.body.isOwn && isResultUnused(at) && p.isOnlyForEffects(at.body.pkg, n.entry) {
			continue
		}
		op := at.op()
		if !at.isPruned() || op.Code == summary.Box {
			points = append(points, at)
		}
		if op.Code == summary.Store {
			base := at.arg(0).op().Code
			found.isSetThroughParam = found.isSetThroughParam || base == summary.Param
			found.isSetThroughResult = found.isSetThroughResult || base == summary.Result
		}
	}
	slices.SortFunc(points, func(x, y point) int {
		return cmp.Or(cmp.Compare(x.body.order, y.body.order), cmp.Compare(x.ref, y.ref))
	})
	found.points[kind], found.isFound[kind] = points, true
	return points
}

// storesTo says how a field is set.
func (p *program) storesTo(slot *name) *mentions {
	p.mentions(slot, summary.Store)
	return slot.found
}

// usesOf returns the operations of one kind, Call or Func, that name a function.
func (p *program) usesOf(fn *function, code summary.Code) (found []point) {
	if fn.scope == 0 {
		return p.mentions(fn.body.name, code)
	}
	for _, r := range fn.uses {
		if fn.body.Ops[r].Code == code {
			found = append(found, point{fn.body, r})
		}
	}
	return found
}

// named returns the function that a Call or Func names, or nil if it has no summary.
func (p *program) named(at point) *function {
	if op := at.op(); op.N != 0 {
		return at.body.function(uint16(op.N))
	}
	return p.functionOf(p.nameAt(at))
}

func (p *program) functionOf(n *name) *function {
	if b := p.bodyOf(n.entry); b != nil {
		return b.function(0)
	}
	return nil
}
