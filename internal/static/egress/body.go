package egress

import (
	"strings"

	"github.com/zerotelemetry/zerotelemetry/internal/static/stubs"
	"github.com/zerotelemetry/zerotelemetry/internal/static/summary"
)

type (
	ref    = summary.Ref
	symbol = summary.Symbol
)

// A body is a summary as one program sees it.
type body struct {
	*summary.Body
	pkg       *summary.Package
	named     []int32 // see [outline]
	name      *name
	isRoot    bool // it is in the package in hand
	isOwn     bool // it is in that package's module
	receiver  *dynamicType
	isByName  bool // reflection may call it
	hasHubs   bool
	order     int32  // in which it was reached
	label     int32  // of its steps, once a route has passed
	firstOp   uint32 // the number of its first operation in the program
	functions []function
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

// number tells the points of a program apart. That of no point is 0.
func (p point) number() uint64 {
	if p.body == nil {
		return 0
	}
	return uint64(p.body.firstOp) + uint64(p.ref)
}

func (p point) isPruned() bool { return p.body.Scopes[p.op().Scope].Is(summary.Pruned) }

// A function is a declared function or a closure.
type function struct {
	summary.Scope
	body       *body
	scope      uint16
	params     []ref // by index; None if nothing uses it
	returns    []ref
	uses       []ref // of a closure: the operations that make or call it
	fewParams  [4]ref
	takesText  bool
	hasSink    bool
	canSend    bool
	isImplicit bool // by its name, if it is a method
	rank       int  // from 1, in the order in which functions were found to send
	anyCall    *frame
	searches   [2]*search // for its callers, as for one that cannot send and for one that can
	shared     int        // its frames under shared origins
}

func (b *body) function(scope uint16) *function {
	if b.functions == nil {
		b.findFunctions()
	}
	return &b.functions[scope]
}

func (b *body) findFunctions() {
	b.functions = make([]function, len(b.Scopes))
	for i, s := range b.Scopes {
		b.functions[i] = function{Scope: s, body: b, scope: uint16(i)}
	}
	if _, method, isMethod := strings.Cut(b.Name, "."); isMethod {
		b.functions[0].isImplicit = stubs.IsImplicit(method)
	}
	for i := range b.Ops {
		switch op, fn := &b.Ops[i], &b.functions[b.Ops[i].Scope]; {
		case op.Code == summary.Param:
			if fn.params == nil {
				fn.params = fn.fewParams[:0]
			}
			*grownTo(&fn.params, op.N) = ref(i)
			fn.takesText = fn.takesText || holdsText(op)
		case isSink(op):
			fn.hasSink = true
		case op.Code == summary.Return:
			fn.returns = append(fn.returns, ref(i))
		case (op.Code == summary.Func || op.Code == summary.Call) && op.N != 0:
			b.functions[op.N].uses = append(b.functions[op.N].uses, ref(i))
		}
	}
}

func isSink(op *summary.Op) bool {
	return op.Code == summary.Send || op.Code == summary.Invoke && summary.Shape(op.N) != summary.Plain
}

func (fn *function) param(i int) ref {
	if i < len(fn.params) {
		return fn.params[i]
	}
	return summary.None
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
