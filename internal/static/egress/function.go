package egress

import (
	"go/token"
	"go/types"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/internal/static/destination"
	"github.com/zerotelemetry/zerotelemetry/internal/static/observed"
	"github.com/zerotelemetry/zerotelemetry/internal/static/stubs"
)

// A function is a declared function, a closure, or a variable's initialiser.
type function struct {
	key, symbol string
	parent      *function // of a closure
	depth       int       // of closures around it
	closures    []*function
	signature   *types.Signature

	exported bool   // other packages can call it
	isValue  bool   // it is used as a value or through an interface
	isLive   bool   // something may call it, so what it stores counts
	guard    string // under which it does
	shape    shape

	results   []*node
	mutations map[int]*node // what it stores through a parameter
	arguments map[int]*node // what its callers pass
	sites     []*site
	obtained  []*site // other modules' functions that it gets hold of
	callers   []*site

	sendsNode *node
	sends     sendSet
	local     []placedSend // what each site adds, for the package's own report
}

// A site is a place where a function is called or handed over.
type site struct {
	in       *function
	pos, end token.Pos
	step     *observed.Step

	callee *callee // if it is static

	on      *node  // otherwise the function value, or the receiver
	methods string // with commas
	shape   shape
	name    string // the key that stands for an unresolved callee

	args   []*node // the receiver first; nil if the callee is only handed over
	passed []passedCode
	maybe  bool // it may only be kept for later
	only   certainty

	destinations []*node // of the row's sends
}

type importSite struct {
	*site
	path string
}

// passedCode is an argument that code out of sight may call.
type passedCode struct {
	code    *node
	methods string
	maybe   bool
}

type certainty uint8

const (
	allSends certainty = iota
	sureSends
	maybeSends
)

// A callee is a function of this package, of a dependency, or of a table.
type callee struct {
	key     string
	own     *function
	summary *summary
	row     *stubs.Row
	module  string // of a dependency
	opaque  bool   // its code is out of sight
}

func (a *Analysis) calleeOf(fn *types.Func) *callee {
	fn = fn.Origin()
	c := a.objects[fn]
	if c == nil {
		c = a.calleeNamed(keyOf(fn.Pkg(), symbolOf(fn)))
		for _, prefix := range []string{"_Cfunc_", "_C2func_"} {
			if name, ok := strings.CutPrefix(fn.Name(), prefix); ok {
				c = a.calleeNamed("C " + name)
			}
		}
		a.objects[fn] = c
	}
	return c
}

func (a *Analysis) calleeNamed(key string) *callee {
	if c := a.callees[key]; c != nil {
		return c
	}
	c := &callee{key: key, opaque: true}
	a.callees[key] = c
	path, name := splitKey(key)
	if path == a.Pkg.Path() {
		return c
	}
	table := stubs.Of(path)
	if c.row = table.Rows[name]; c.row != nil || table.Opaque || table.Modelled && strings.Contains(name, ".") {
		return c
	}
	if facts := a.Import(path); facts != nil {
		c.summary, c.module, c.opaque = facts.api().functions[name], facts.Module, false
	}
	return c
}

func (a *Analysis) declare(name, symbol string, sig *types.Signature) *function {
	fn := &function{key: keyOf(a.Pkg, name), symbol: symbol, signature: sig}
	for i := range sig.Results().Len() {
		var result *node
		if a.classOf(sig.Results().At(i).Type()) > number {
			result = &node{}
		}
		fn.results = append(fn.results, result)
	}
	fn.sendsNode = computed(func(*node) value {
		a.collectSends(fn)
		return nil
	})
	a.functions = append(a.functions, fn)
	c := a.calleeNamed(fn.key)
	c.own, c.opaque = fn, false
	return fn
}

func (c *callee) depth() int {
	if c.own != nil {
		return c.own.depth
	} else if c.summary != nil {
		return c.summary.depth
	}
	return 0
}

// relays reports whether the callee only carries out a request or a dial that
// is reported where it is made.
func (c *callee) relays() bool {
	switch {
	case c.own != nil:
		return c.own.shape != plainShape
	case c.summary != nil:
		return c.summary.relays
	case c.row == nil || len(c.row.Sends) == 0:
		return false
	}
	kind := c.row.Sends[0].Kind
	return kind == stubs.Dial || kind == stubs.Datagram || strings.HasSuffix(c.key, ".Do") || strings.HasSuffix(c.key, ".RoundTrip")
}

// A parameter's hole is keyed by how deep its function is nested, and by its
// index, with the receiver at 0.
const maxParams = 64

func paramKey(depth, index int) string {
	return string([]byte{byte(min(depth, maxParams)), byte(index)})
}

func paramOf(key string) (depth, index int) { return int(key[0]), int(key[1]) }

func paramValue(depth, index int) value {
	if index >= maxParams {
		return destination.Unknown("a parameter")
	}
	return destination.OfHole(destination.Param, paramKey(depth, index))
}

// around returns the function at depth that encloses fn, or is fn.
func (fn *function) around(depth int) *function {
	for fn != nil && fn.depth != depth {
		fn = fn.parent
	}
	return fn
}

func (fn *function) describeParam(index int) string {
	param := fn.signature.Recv()
	if index > 0 && index <= fn.signature.Params().Len() {
		param = fn.signature.Params().At(index - 1)
	}
	if param == nil || param.Name() == "" {
		return "a parameter"
	}
	return "the parameter " + param.Name()
}

// A codeRef is what a Code hole names: a function, or one method of a value
// in an interface.
type codeRef struct {
	method string
	callee *callee
}

// receiverFirst marks a method expression, whose first argument is the receiver.
const receiverFirst = "^"

func codeValue(method string, c *callee) value {
	return destination.OfHole(destination.Code, method+"|"+c.key)
}

func (a *Analysis) codeOf(t destination.Text) (codeRef, bool) {
	if t.Leading() != destination.Code {
		return codeRef{}, false
	}
	ref, ok := a.codes[t]
	if !ok {
		hole, _ := t.Lone()
		method, key, _ := strings.Cut(hole.Key, "|")
		ref = codeRef{method, a.calleeNamed(key)}
		a.codes[t] = ref
	}
	return ref, true
}

// answers reports whether a call of one of the methods reaches ref. A plain
// function is taken to be behind an adapter such as http.HandlerFunc.
func (ref codeRef) answers(methods string) bool {
	if ref.method == "" || ref.method == receiverFirst || methods == anyMethod {
		return true
	}
	for method := range strings.SplitSeq(methods, ",") {
		if method == ref.method {
			return true
		}
	}
	return false
}

const anyMethod = "*"
