package egress

import (
	"strings"
	"sync"

	"github.com/zerotelemetry/zerotelemetry/internal/static/summary"
)

// An Index lets the analyses of one build read each summary once between them.
// It changes no answer. The zero Index is ready to use.
type Index struct {
	mu       sync.Mutex
	entries  map[symbol]*entry
	outlines map[*summary.Body]*outline
	methods  map[*summary.Type][]method

	spare sync.Pool // of *tables
}

func (x *Index) borrow() *tables {
	if t, ok := x.spare.Get().(*tables); ok {
		return t
	}
	return new(tables)
}

// An entry stands for a symbol. Only its first fields may be read without the lock.
type entry struct {
	id     int32
	pathID int32  // of path
	path   *entry // if it names something in a package
	isInit bool
	symbol symbol
	text   string // its name there

	listed   []*entry // if it is a list of methods
	mentions []mention
	outline  *outline // of the function that it last named
	seenBy   *outline // which has a step for it, of each kind in seenAs
	seenAs   uint8
}

type mention struct {
	in  *outline
	ref ref
}

// mentionKind numbers the operations that name a symbol. No function is a type.
var mentionKind = [summary.Return + 1]uint8{summary.Call: 0, summary.Func: 1, summary.Load: 2, summary.Store: 3, summary.Alloc: 1, summary.Box: 0}

const mentionKinds = 4

// An outline is what a body adds to a program.
type outline struct {
	*summary.Body
	entry *entry
	pkg   *summary.Package
	steps []step
	sinks []ref

	hasClosures bool
}

type step struct {
	kind   stepKind
	target *entry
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

func (x *Index) entry(s symbol) *entry {
	e := x.entries[s]
	if e != nil {
		return e
	} else if x.entries == nil {
		x.entries, x.outlines, x.methods = map[symbol]*entry{}, map[*summary.Body]*outline{}, map[*summary.Type][]method{}
	}
	e = &entry{id: int32(len(x.entries)), symbol: s}
	x.entries[s] = e
	if path, text := s.Split(); text != "" {
		e.path, e.text, e.isInit = x.entry(symbol(path)), text, text == summary.Init
		e.pathID = e.path.id
	}
	return e
}

// outline returns that of a package's function, or nil if it has no summary.
func (x *Index) outline(e *entry, pkg *summary.Package) *outline {
	if e.outline == nil || e.outline.pkg != pkg {
		b := pkg.Body(e.text)
		if b != nil && x.outlines[b] == nil {
			x.outlines[b] = x.read(&outline{Body: b, entry: e, pkg: pkg, hasClosures: len(b.Scopes) > 1})
		}
		e.outline = x.outlines[b]
	}
	return e.outline
}

func (x *Index) read(o *outline) *outline {
	add := func(kind stepKind, target *entry) {
		if target.seenBy != o {
			target.seenBy, target.seenAs = o, 0
		}
		if target.seenAs&(1<<kind) == 0 {
			target.seenAs, o.steps = target.seenAs|1<<kind, append(o.steps, step{kind, target})
		}
	}
	isUsed := make([]bool, len(o.Ops))
	for i := range o.Ops {
		if o.Ops[i].Code == summary.Result {
			isUsed[o.Ops[i].Arg(0)] = true
		}
	}
	for i := range o.Ops {
		switch op := &o.Ops[i]; op.Code {
		case summary.Call, summary.Func, summary.Load, summary.Store, summary.Alloc, summary.Box:
			if op.Sym == "" {
				continue
			}
			target := x.entry(op.Sym)
			target.mentions = append(target.mentions, mention{o, ref(i)})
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
			if mayReflect(o.Body, op) {
				x.entry(op.Sym).mentions = append(x.entry(op.Sym).mentions, mention{o, ref(i)})
			}
			if op.Code == summary.Invoke && summary.Shape(op.N) != summary.Plain {
				o.sinks = append(o.sinks, ref(i))
			}
		case summary.Send:
			add(invokes, x.entry(roundTrip))
			o.sinks = append(o.sinks, ref(i))
		}
	}
	return o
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
