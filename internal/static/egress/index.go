package egress

import (
	"strings"
	"sync"

	"github.com/zerotelemetry/zerotelemetry/internal/static/summary"
)

// An Index lets the analyses of one build read each summary once between them.
// It changes no answer. The zero Index is ready to use.
//
// Each package of a module links most of those below it again. What that reads
// is kept in small tables with no pointers, which stay in the processor's cache.
type Index struct {
	mu      sync.Mutex
	entries map[symbol]*entry
	byID    []*entry
	links   []links // by entry
	steps   []step

	paths    map[string]int32
	packages []edition // by path, from 1
	editions int32
	modules  map[string]int32

	outlines []*outline // from 1
	numbers  map[summary.Function]int32
	methods  map[*summary.Type][]method

	spareEntries  batch[entry]
	spareOutlines batch[outline]
	spare         sync.Pool // of *tables
}

// An entry stands for a symbol. Only its first fields may be read without the lock.
type entry struct {
	id     int32
	pathID int32 // if it names something in a package
	symbol symbol

	listed   []*entry // if it is a list of methods
	mentions []mention
	seenBy   int32 // the outline that has a step for it, of each kind in seenAs
	seenAs   uint8
}

// links says what a function led to, in the edition in which it was last reached.
type links struct {
	pathID, edition int32
	outline         int32 // or 0, if it has no summary
	first, end      int32 // of its steps

	isInit, hasClosures, hasSinks bool
}

// An edition is the package that a path last stood for. A package has others
// in tests.
type edition struct {
	pkg            *summary.Package
	number, module int32

	isUsual, isImportable bool
}

type mention struct {
	outline int32
	ref     ref
	kind    uint8
}

// mentionKind numbers the operations that name a symbol. No function is a type.
var mentionKind = [summary.Return + 1]uint8{summary.Call: 0, summary.Func: 1, summary.Load: 2, summary.Store: 3, summary.Alloc: 1, summary.Box: 0}

const mentionKinds = 4

// An outline is what a body adds to a program.
type outline struct {
	summary.Function
	pkg         *summary.Package
	id          int32 // of its entry
	first, end  int32 // of its steps
	hasClosures bool
	sinks       []ref
	named       []int32 // by operation, the entry of its function, type or slot
}

type step struct {
	target int32
	kind   stepKind
}

type stepKind uint8

const (
	calls stepKind = iota
	callsForEffects
	names // a function as a value, or a variable, whose initialiser goes by its name
	boxes
	boxesWritable
	invokes
)

// A method has a name that calls give, and a symbol for its body.
type method struct{ name, body *entry }

const roundTrip symbol = "RoundTrip"

func (x *Index) start() {
	if x.entries == nil {
		x.entries, x.paths, x.modules = map[symbol]*entry{}, map[string]int32{}, map[string]int32{}
		x.numbers, x.methods = map[summary.Function]int32{}, map[*summary.Type][]method{}
		x.packages, x.outlines = make([]edition, 1), make([]*outline, 1)
		x.entry("") // for the operations that name nothing
	}
}

func (x *Index) entry(s symbol) *entry {
	e := x.entries[s]
	if e != nil {
		return e
	}
	x.start()
	e = x.spareEntries.take()
	e.id, e.symbol = int32(len(x.entries)), s
	path, text := s.Split()
	if path != "" && text != "" {
		if e.pathID = x.paths[path]; e.pathID == 0 {
			e.pathID = int32(len(x.packages))
			x.paths[path], x.packages = e.pathID, append(x.packages, edition{})
		}
	}
	x.entries[s], x.byID, x.links = e, append(x.byID, e), append(x.links, links{pathID: e.pathID, isInit: text == summary.Init})
	return e
}

func (x *Index) module(path string) int32 {
	if x.modules[path] == 0 {
		x.modules[path] = int32(len(x.modules) + 1)
	}
	return x.modules[path]
}

// settle makes a path stand for a package, or for none.
func (x *Index) settle(pathID int32, pkg *summary.Package, isUsual bool) {
	current := &x.packages[pathID]
	if current.pkg != pkg || current.number == 0 {
		x.editions++
		if *current = (edition{pkg: pkg, number: x.editions}); pkg != nil {
			current.module, current.isImportable = x.module(pkg.Module), isImportable(pkg.Header)
		}
	}
	current.isUsual = current.isUsual || isUsual
}

// refresh brings a function's links up to the edition of its package.
func (x *Index) refresh(id int32) {
	e, in := x.byID[id], x.packages[x.links[id].pathID]
	fresh := links{pathID: e.pathID, edition: in.number, isInit: x.links[id].isInit}
	if fresh.outline = x.outlineOf(e, in.pkg); fresh.outline != 0 {
		o := x.outlines[fresh.outline]
		fresh.first, fresh.end, fresh.hasClosures, fresh.hasSinks = o.first, o.end, o.hasClosures, len(o.sinks) > 0
	}
	x.links[id] = fresh
}

// outlineOf returns 0 for a function that has no summary.
func (x *Index) outlineOf(e *entry, pkg *summary.Package) int32 {
	if pkg == nil {
		return 0
	}
	_, text := e.symbol.Split()
	function, ok := pkg.Function(text)
	if !ok {
		return 0
	}
	number := x.numbers[function]
	if number == 0 {
		o := x.spareOutlines.take()
		o.Function, o.pkg, o.id = function, pkg, e.id
		number, x.outlines = int32(len(x.outlines)), append(x.outlines, o)
		x.numbers[function] = number
		function.Read(func(b *summary.Body) { x.read(number, b) })
	}
	return number
}

func (x *Index) read(number int32, b *summary.Body) {
	o := x.outlines[number]
	o.first, o.hasClosures = int32(len(x.steps)), len(b.Scopes) > 1
	add := func(kind stepKind, target *entry) {
		if target.seenBy != number {
			target.seenBy, target.seenAs = number, 0
		}
		if target.seenAs&(1<<kind) == 0 {
			target.seenAs, x.steps = target.seenAs|1<<kind, append(x.steps, step{target.id, kind})
		}
	}
	o.named = make([]int32, len(b.Ops))
	isUsed := make([]bool, len(b.Ops))
	for i := range b.Ops {
		if b.Ops[i].Code == summary.Result {
			isUsed[b.Ops[i].Arg(0)] = true
		}
	}
	for i := range b.Ops {
		switch op := &b.Ops[i]; op.Code {
		case summary.Call, summary.Func, summary.Load, summary.Store, summary.Alloc, summary.Box:
			if op.Sym == "" {
				continue
			}
			target := x.entry(op.Sym)
			o.named[i], target.mentions = target.id, append(target.mentions, mention{number, ref(i), mentionKind[op.Code]})
			switch {
			case op.Code == summary.Call && !isUsed[i]:
				add(callsForEffects, target)
			case op.Code == summary.Call:
				add(calls, target)
			case op.Code == summary.Func || op.Code == summary.Load && len(op.Args) == 0:
				add(names, target)
			case op.Code == summary.Box && op.Has(summary.Writable):
				add(boxesWritable, target)
			case op.Code == summary.Box:
				add(boxes, target)
			}
		case summary.Invoke, summary.Hand:
			if op.Sym != "" {
				add(invokes, x.entry(op.Sym))
			}
			if mayReflect(b, op) {
				x.entry(op.Sym).mentions = append(x.entry(op.Sym).mentions, mention{number, ref(i), mentionKind[op.Code]})
			}
			if op.Code == summary.Invoke && summary.Shape(op.N) != summary.Plain {
				o.sinks = append(o.sinks, ref(i))
			}
		case summary.Send:
			add(invokes, x.entry(roundTrip))
			o.sinks = append(o.sinks, ref(i))
		}
	}
	o.end = int32(len(x.steps))
}

func (x *Index) listed(list *entry) []*entry {
	if list.listed == nil {
		for name := range strings.SplitSeq(string(list.symbol), ",") {
			list.listed = append(list.listed, x.entry(symbol(name)))
		}
	}
	return list.listed
}

func (x *Index) methodsOf(t *dynamicType) []method {
	methods, ok := x.methods[t.Type]
	if !ok {
		for _, name := range t.Methods {
			methods = append(methods, method{x.entry(symbol(name)), x.entry(t.method(name))})
		}
		x.methods[t.Type] = methods
	}
	return methods
}

// isListed reports whether a list of methods, with commas, has one.
func isListed(list symbol, method string) bool {
	for name := range strings.SplitSeq(string(list), ",") {
		if name == method {
			return true
		}
	}
	return false
}
