package egress

import (
	"cmp"
	"slices"

	"github.com/zerotelemetry/zerotelemetry/internal/static/summary"
)

// A program is the code that one package can reach (R1). It answers where each
// name is mentioned in that code.
type program struct {
	root       *summary.Package
	importable bool // other modules can import the root
	imported   func(path string) *summary.Package

	index    *Index
	numbers  []int32 // of each entry's name in names, from 1
	names    []*name
	bySymbol map[symbol]*name

	spareNames batch[name]

	roots      []*body // the root's own
	sinks      []point
	writable   []*dynamicType
	farStores  []farStore
	isLauncher bool
	isPartial  bool // it leaves some package to main
}

// A batch allocates many values at once.
type batch[T any] struct {
	spare []T
	size  int
}

func (b *batch[T]) take() *T {
	if len(b.spare) == 0 {
		b.size = min(2*b.size+8, 512)
		b.spare = make([]T, b.size)
	}
	value := &b.spare[0]
	b.spare = b.spare[1:]
	return value
}

// A name is all that one program knows of a symbol, in each sense that it has.
type name struct {
	*entry
	body *body
	typ  *dynamicType
	pkg  *summary.Package

	isLive, isTypeKnown, isPackageKnown, isInvoked bool

	methods *methods
	found   *mentions
}

// methods lists those of one name, in the types that are put in interfaces.
type methods struct {
	waiting []waitingMethod // until the name is invoked
	reached []*body
}

func (n *name) asMethod() *methods {
	if n.methods == nil {
		n.methods = new(methods)
	}
	return n.methods
}

// mentions holds the operations of the program that name a symbol.
type mentions struct {
	points [mentionKinds][]point
	// What the bases of a field's stores are, other than new structs.
	isSetThroughParam, isSetThroughResult bool
}

// A dynamicType is a type whose values are put in interfaces, or embedded in such.
type dynamicType struct {
	*summary.Type
	name       *name
	path       string
	embedders  []*dynamicType
	holders    []*dynamicType // whose exported fields hold it
	isOpened   bool           // the types that it holds know so
	isBoxed    bool
	isWritable bool // a decoder can write through one of its boxes
}

func (t *dynamicType) method(name string) symbol { return summary.Named(t.path, t.Name+"."+name) }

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

func (p *program) nameOf(e *entry) *name {
	if int(e.id) >= len(p.numbers) {
		p.numbers = append(p.numbers, make([]int32, int(e.id)+1-len(p.numbers))...)
	}
	if p.numbers[e.id] == 0 {
		n := p.spareNames.take()
		n.entry, p.names = e, append(p.names, n)
		p.numbers[e.id] = int32(len(p.names))
	}
	return p.names[p.numbers[e.id]-1]
}

// packages returns the summaries of a package, or nil if it has none.
func (p *program) packages(path string) *summary.Package { return p.packageOf(p.name(symbol(path))) }

func (p *program) packageOf(path *name) *summary.Package {
	if !path.isPackageKnown {
		if path.isPackageKnown = true; string(path.symbol) == p.root.Path {
			path.pkg = p.root
		} else if path.symbol != "" {
			path.pkg = p.imported(string(path.symbol))
		}
	}
	return path.pkg
}

// declaring returns the package that declares a function, type or slot.
func (p *program) declaring(e *entry) *summary.Package {
	if e.path == nil {
		return nil
	}
	return p.packageOf(p.nameOf(e.path))
}

func (p *program) typeNamed(s symbol) *dynamicType { return p.typeOf(p.name(s)) }

func (p *program) typeOf(n *name) *dynamicType {
	if !n.isTypeKnown {
		n.isTypeKnown = true
		if pkg := p.declaring(n.entry); pkg != nil {
			if t := pkg.Type(n.text); t != nil {
				n.typ = &dynamicType{Type: t, name: n, path: pkg.Path}
			}
		}
	}
	return n.typ
}

// boxesOf returns where a type is put in an interface.
func (p *program) boxesOf(t *dynamicType) []point {
	return p.mentions(t.name).points[mentionKind[summary.Box]]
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
	return p.mentions(p.name(s)).points[mentionKind[code]]
}

// mentions picks the program's own from the index. They are put in the order of
// linking, which does not depend on what else the index holds.
func (p *program) mentions(n *name) *mentions {
	if n.found != nil {
		return n.found
	}
	n.found = new(mentions)
	p.index.mu.Lock()
	all := n.entry.mentions
	p.index.mu.Unlock()
	for _, m := range all {
		id := int(m.in.entry.id)
		if id >= len(p.numbers) || p.numbers[id] == 0 {
			continue
		}
		at := point{p.names[p.numbers[id]-1].body, m.ref}
		if at.body == nil || at.body.Body != m.in.Body || at.op().Code == summary.Call && at.body.isOwn && isResultUnused(at) && p.isOnlyForEffects(at.body, n.entry) {
			continue
		}
		op := at.op()
		if !at.isPruned() || op.Code == summary.Box {
			n.found.points[mentionKind[op.Code]] = append(n.found.points[mentionKind[op.Code]], at)
		}
		if op.Code == summary.Store {
			base := at.arg(0).op().Code
			n.found.isSetThroughParam = n.found.isSetThroughParam || base == summary.Param
			n.found.isSetThroughResult = n.found.isSetThroughResult || base == summary.Result
		}
	}
	for _, points := range n.found.points {
		slices.SortFunc(points, func(x, y point) int {
			return cmp.Or(cmp.Compare(x.body.order, y.body.order), cmp.Compare(x.ref, y.ref))
		})
	}
	return n.found
}

// usesOf returns the operations of one kind, Call or Func, that name a function.
func (p *program) usesOf(fn *function, code summary.Code) (found []point) {
	if fn.scope == 0 {
		return p.mentions(fn.body.name).points[mentionKind[code]]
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
	return p.functionNamed(at.op().Sym)
}

func (p *program) functionNamed(s symbol) *function {
	if n := p.name(s); n.body != nil {
		return n.body.function(0)
	}
	return nil
}
