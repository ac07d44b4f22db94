package egress

import (
	"slices"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/internal/static/summary"
)

type (
	ref    = summary.Ref
	symbol = summary.Symbol
)

// A program is the code that one package can reach (R1), with an index of
// where each name is mentioned in it.
type program struct {
	root       *summary.Package
	importable bool // other modules can import the root

	packages func(path string) *summary.Package
	names    map[symbol]*name
	types    map[symbol]*dynamicType
	invoked  map[string]bool
	waiting  map[string][]*dynamicType // for a method's name to be invoked
	lists    map[symbol][]string
	pending  []*body

	implementations map[string][]*function // the methods of boxed types, by name

	roots      []*body // the root's own
	sinks      []point
	writable   []*dynamicType
	farStores  []farStore
	isLauncher bool
	isPartial  bool // it leaves some package to main
}

// A name is all that is known of a symbol.
type name struct {
	body     *body
	isLive   bool
	mentions [mentionKinds][]point
	// What the bases of a field's stores are, other than new structs.
	isSetThroughParam, isSetThroughResult bool
}

// mentionKind numbers the operations that name a symbol. No function is a type.
var mentionKind = [summary.Return + 1]uint8{summary.Call: 0, summary.Func: 1, summary.Load: 2, summary.Store: 3, summary.Alloc: 1}

const mentionKinds = 4

// A body is a summary as one program sees it.
type body struct {
	*summary.Body
	pkg       *summary.Package
	symbol    symbol
	isRoot    bool // it is in the package in hand
	isOwn     bool // it is in that package's module
	receiver  *dynamicType
	functions []*function
}

func (b *body) String() string {
	if b == nil {
		return "a question"
	}
	return b.pkg.Path + "." + b.Name
}

// A point is one operation of the program.
type point struct {
	body *body
	ref  ref
}

func (p point) op() *summary.Op     { return &p.body.Ops[p.ref] }
func (p point) arg(i int) point     { return point{p.body, p.op().Arg(i)} }
func (p point) function() *function { return p.body.function(p.op().Scope) }

func (p point) isPruned() bool { return p.body.Scopes[p.op().Scope].Is(summary.Pruned) }

// A function is a declared function or a closure.
type function struct {
	summary.Scope
	body    *body
	scope   uint16
	params  []ref // by index; None if nothing uses it
	returns []ref
	uses    []ref // of a closure: the operations that make or call it
	canSend bool
	anyCall *frame
	shared  int // its frames under shared origins
}

func (b *body) function(scope uint16) *function {
	if b.functions == nil {
		for i, s := range b.Scopes {
			b.functions = append(b.functions, &function{Scope: s, body: b, scope: uint16(i)})
		}
		for i := range b.Ops {
			switch op, fn := &b.Ops[i], b.functions[b.Ops[i].Scope]; {
			case op.Code == summary.Param:
				fn.params = append(fn.params, make([]ref, max(int(op.N)+1-len(fn.params), 0))...)
				fn.params[op.N] = ref(i)
			case op.Code == summary.Return:
				fn.returns = append(fn.returns, ref(i))
			case (op.Code == summary.Func || op.Code == summary.Call) && op.N != 0:
				b.functions[op.N].uses = append(b.functions[op.N].uses, ref(i))
			}
		}
	}
	return b.functions[scope]
}

func (fn *function) param(i int) ref {
	if i < len(fn.params) {
		return fn.params[i]
	}
	return summary.None
}

func (fn *function) takesText() bool {
	return slices.ContainsFunc(fn.params, func(r ref) bool { return r != summary.None && holdsText(&fn.body.Ops[r]) })
}

// returnedParam returns the parameter that a result always is, if there is one.
func (fn *function) returnedParam(index int32) (param *summary.Op) {
	for _, r := range fn.returns {
		if op := &fn.body.Ops[r]; op.N == index {
			returned := &fn.body.Ops[op.Arg(0)]
			if returned.Code != summary.Param || returned.Scope != fn.scope || param != nil && param != returned {
				return nil
			}
			param = returned
		}
	}
	return param
}

// method returns the function's name within its type, if it is a method.
func (fn *function) method() string {
	if fn.scope != 0 || fn.body.receiver == nil {
		return ""
	}
	return fn.body.Name[len(fn.body.receiver.Name)+1:]
}

// A dynamicType is a type whose values are put in interfaces, or embedded in such.
type dynamicType struct {
	*summary.Type
	path       string
	boxes      []point
	embedders  []*dynamicType
	isBoxed    bool
	isWritable bool // a decoder can write through one of its boxes
}

// A farStore sets a variable of another package of the module, which only code
// that the root does not reach reads.
type farStore struct {
	at     point
	loader *body
}

// link finds the code that a package can reach.
func link(root *summary.Package, imported func(path string) *summary.Package) *program {
	loaded := map[string]*summary.Package{root.Path: root, "": nil}
	p := &program{
		root: root, importable: isImportable(root.Header),
		names: map[symbol]*name{}, types: map[symbol]*dynamicType{}, invoked: map[string]bool{},
		waiting: map[string][]*dynamicType{}, lists: map[symbol][]string{}, implementations: map[string][]*function{},
		packages: func(path string) *summary.Package {
			pkg, ok := loaded[path]
			if !ok {
				pkg = imported(path)
				loaded[path] = pkg
			}
			return pkg
		},
	}
	p.isLauncher = root.Name == "main" && p.onlyLaunches()
	for b := range root.Bodies {
		p.roots = append(p.roots, p.reach(summary.Named(root.Path, b.Name)))
	}
	p.scanPending()
	p.findFarStores()
	p.scanPending()
	return p
}

func isImportable(pkg summary.Header) bool {
	return pkg.Name != "main" && !strings.HasSuffix(pkg.Name, "_test") && !slices.Contains(strings.Split(pkg.Path, "/"), "internal")
}

func (p *program) name(s symbol) *name {
	n := p.names[s]
	if n == nil {
		n = new(name)
		p.names[s] = n
	}
	return n
}

// reach makes a function part of the program, and returns it if it has a summary.
func (p *program) reach(s symbol) *body {
	n := p.name(s)
	if n.isLive {
		return n.body
	}
	n.isLive = true
	path, text := s.Split()
	if pkg := p.packages(path); pkg != nil {
		if b := pkg.Body(text); b != nil {
			n.body = &body{Body: b, pkg: pkg, symbol: s, isRoot: pkg == p.root, isOwn: pkg.Module == p.root.Module}
			p.pending = append(p.pending, n.body)
		}
	}
	return n.body
}

func (p *program) scanPending() {
	for i := 0; i < len(p.pending); i++ {
		b := p.pending[i]
		for r := range b.Ops {
			p.scan(point{b, ref(r)})
		}
	}
	p.pending = nil
}

func (p *program) scan(at point) {
	switch op := at.op(); op.Code {
	case summary.Call, summary.Func, summary.Load, summary.Store, summary.Alloc:
		if op.Sym == "" || op.Code == summary.Call && p.isOnlyForEffects(at) {
			break
		}
		n := p.name(op.Sym)
		if !at.isPruned() {
			n.mentions[mentionKind[op.Code]] = append(n.mentions[mentionKind[op.Code]], at)
		}
		if base := at.arg(0).op().Code; op.Code == summary.Store {
			n.isSetThroughParam, n.isSetThroughResult = n.isSetThroughParam || base == summary.Param, n.isSetThroughResult || base == summary.Result
		}
		// A variable's initialiser goes by the variable's name.
		if !n.isLive && (op.Code == summary.Call || op.Code == summary.Func || op.Code == summary.Load && len(op.Args) == 0) {
			p.reach(op.Sym)
		}
	case summary.Box:
		if t := p.typeNamed(op.Sym); t != nil {
			if op.Has(summary.Writable) && !t.isWritable {
				p.writable, t.isWritable = append(p.writable, t), true
			}
			t.boxes = append(t.boxes, at)
			p.box(t)
		}
	case summary.Invoke, summary.Hand:
		p.methods(op.Sym)
		if op.Code == summary.Invoke && summary.Shape(op.N) != summary.Plain {
			p.sinks = append(p.sinks, at)
		}
	case summary.Send:
		p.methods(roundTrip)
		p.sinks = append(p.sinks, at)
	}
}

const roundTrip summary.Symbol = "RoundTrip"

// methods splits a list of methods, and notes that they are called.
func (p *program) methods(list symbol) []string {
	methods, ok := p.lists[list]
	if !ok && list != "" {
		methods = strings.Split(string(list), ",")
		p.lists[list] = methods
		for _, method := range methods {
			p.invoked[method] = true
			for _, t := range p.waiting[method] {
				p.reachMethod(t, method)
			}
			delete(p.waiting, method)
		}
	}
	return methods
}

func (p *program) typeNamed(s symbol) *dynamicType {
	t, ok := p.types[s]
	if !ok {
		path, text := s.Split()
		if pkg := p.packages(path); pkg != nil && pkg.Type(text) != nil {
			t = &dynamicType{Type: pkg.Type(text), path: path}
		}
		p.types[s] = t
	}
	return t
}

func (p *program) box(t *dynamicType) {
	if t.isBoxed {
		return
	}
	t.isBoxed = true
	for _, method := range t.Methods {
		if p.invoked[method] {
			p.reachMethod(t, method)
		} else {
			p.waiting[method] = append(p.waiting[method], t)
		}
	}
	for _, field := range t.Embedded {
		if inner := p.typeNamed(field.Type); inner != nil {
			inner.embedders = append(inner.embedders, t)
			p.box(inner)
		}
	}
}

func (t *dynamicType) method(name string) symbol { return summary.Named(t.path, t.Name+"."+name) }

func (p *program) reachMethod(t *dynamicType, method string) {
	if b := p.reach(t.method(method)); b != nil {
		b.receiver, p.implementations[method] = t, append(p.implementations[method], b.function(0))
	}
}

// allBoxes returns where the type, or one that embeds it, is put in an interface.
func (t *dynamicType) allBoxes() (boxes []point) {
	for all, i := []*dynamicType{t}, 0; i < len(all); i++ {
		boxes = append(boxes, all[i].boxes...)
		for _, outer := range all[i].embedders {
			if !slices.Contains(all, outer) {
				all = append(all, outer)
			}
		}
	}
	return boxes
}

// findFarStores is for libraries: no main brings a store and its send together.
func (p *program) findFarStores() {
	for _, b := range p.roots {
		for r := 0; r < len(b.Ops) && p.root.Name != "main"; r++ {
			op := &b.Ops[r]
			if op.Code != summary.Store || op.Arg(0) != summary.None || op.Site == 0 {
				continue
			}
			path, _ := op.Sym.Split()
			if pkg := p.packages(path); pkg != nil && pkg != p.root && pkg.Module == p.root.Module {
				for other := range pkg.Bodies {
					loads := slices.ContainsFunc(other.Ops, func(o summary.Op) bool { return o.Code == summary.Load && o.Sym == op.Sym })
					if s := summary.Named(path, other.Name); loads && !p.name(s).isLive {
						p.farStores = append(p.farStores, farStore{point{b, ref(r)}, p.reach(s)})
					}
				}
			}
		}
	}
}

// mentionsOf returns the operations of one kind that name a symbol.
func (p *program) mentionsOf(s symbol, code summary.Code) []point {
	if n := p.names[s]; n != nil {
		return n.mentions[mentionKind[code]]
	}
	return nil
}

// usesOf returns the operations of one kind, Call or Func, that name a function.
func (p *program) usesOf(fn *function, code summary.Code) (found []point) {
	if fn.scope == 0 {
		return p.mentionsOf(fn.body.symbol, code)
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
	if n := p.names[s]; n != nil && n.body != nil {
		return n.body.function(0)
	}
	return nil
}
