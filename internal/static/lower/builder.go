package lower

import (
	"go/ast"
	"go/token"
	"go/types"
	"math"
	"slices"
	"sync"

	"github.com/zerotelemetry/zerotelemetry/internal/static/destination"
	"github.com/zerotelemetry/zerotelemetry/internal/static/summary"
)

type ref = summary.Ref

const none = summary.None

// A lowerer turns one declaration at a time into a body.
type lowerer struct {
	*packageLowerer
	function
	*buffers

	name   string // of the body
	scopes []summary.Scope
	shared map[sharedOp]ref

	locals     map[*types.Var]*local
	order      []*local
	held       map[ref]bool // the new cells that a local has had
	edited     map[*types.Var]bool
	unsearched *ast.BlockStmt // for those
	operands   []operand      // of the call whose row is being lowered
	lookups    map[ref]ref    // the Send of each address that a lookup returned
	routes     map[ref]ref    // the transports of each value that can be rerouted

	reflected ref // the values whose reflect.Type has been taken
}

// buffers hold one declaration at a time, and pass from package to package.
type buffers struct {
	ops   []summary.Op
	spans []span // of the operations that have a site, by Op.Site

	pendingOperands []operand // of the calls that are being lowered
}

var spareBuffers = sync.Pool{New: func() any { return new(buffers) }}

func (b *buffers) release() { spareBuffers.Put(b) }

// function is the state that a closure sets aside.
type function struct {
	scope     uint16
	signature *types.Signature
	env       env
	flow      controlFlow
	guard     condition
	depth     int
	defers    bool
	mayBeOver bool // it may have returned already, and not with an error
}

type span struct{ pos, end token.Pos }

// A sharedOp is one that has the same value wherever it stands.
type sharedOp struct {
	code summary.Code
	n    int32
	text string
}

// declaration lowers one body, and reports whether anything is left of it.
func (l *lowerer) declaration(name, symbol string, traits summary.Traits, sig *types.Signature, lower func()) bool {
	clear(l.locals)
	clear(l.shared)
	clear(l.held)
	clear(l.routes)
	l.reflected = none
	l.name, l.function, l.order, l.lookups = name, function{signature: sig}, l.order[:0], nil
	l.ops, l.spans = append(l.ops[:0], summary.Op{}), append(l.spans[:0], span{})
	l.scopes = []summary.Scope{{Traits: traits | relaying(sig)}}
	lower()
	body := &summary.Body{Name: name, Symbol: symbol, Number: l.number, Scopes: l.scopes, Ops: prune(l.ops)}
	// Nothing calls a blank function, so only a finding of its own can come of it.
	if len(body.Ops) == 1 || symbol == "_" && !slices.ContainsFunc(body.Ops, func(op summary.Op) bool { return op.Site != 0 }) {
		return false
	}
	for i := range body.Ops {
		op := &body.Ops[i]
		if op.Site != 0 {
			op.Site = l.addSite(l.spans[op.Site])
		}
		l.Draft.CanSend = l.Draft.CanSend || op.Code == summary.Send || op.Code == summary.Invoke && summary.Shape(op.N) != summary.Plain
	}
	l.Draft.Bodies = append(l.Draft.Bodies, body)
	return true
}

func (p *packageLowerer) addSite(at span) int32 {
	position := p.source.position(at.pos)
	p.Draft.Sites = append(p.Draft.Sites, summary.Site{Position: position, Directive: p.source.directiveAt(position)})
	if p.Reported {
		p.Spans = append(p.Spans, p.source.span(at.pos, at.end))
	}
	return int32(len(p.Draft.Sites) - 1)
}

// nested lowers a function within the current one, and returns its scope.
func (l *lowerer) nested(traits summary.Traits, sig *types.Signature, lower func()) int32 {
	if len(l.scopes) > math.MaxUint16 {
		panic("a declaration holds more than 65,535 function literals")
	}
	scope := uint16(len(l.scopes))
	l.scopes = append(l.scopes, summary.Scope{Parent: l.scope, Traits: traits | relaying(sig) | l.scopes[l.scope].Traits&summary.Pruned})
	captured := l.capture()
	outer := l.function
	l.function = function{scope: scope, signature: sig, env: captured}
	lower()
	l.function = outer
	return int32(scope)
}

func (l *lowerer) emit(op summary.Op) ref {
	op.Scope, op.Depth = l.scope, uint8(min(l.depth, math.MaxUint8-1))
	if l.mayBeOver {
		op.Depth++
	}
	l.ops = append(l.ops, op)
	return ref(len(l.ops) - 1)
}

// emitAt emits an operation at which a finding may stand.
func (l *lowerer) emitAt(at ast.Node, op summary.Op) ref {
	op.Site = l.site(at)
	return l.emit(op)
}

func (l *lowerer) site(at ast.Node) int32 {
	if at == nil {
		return 0
	}
	s := span{at.Pos(), at.End()}
	// In a chain of calls over several lines, the last one sends.
	if call, ok := at.(*ast.CallExpr); ok {
		if sel, ok := call.Fun.(*ast.SelectorExpr); ok && !isIdent(sel.X) && l.source.position(s.pos).Line != l.source.position(sel.Sel.Pos()).Line {
			s.pos = sel.Sel.Pos()
		}
	}
	l.spans = append(l.spans, s)
	return int32(len(l.spans) - 1)
}

func (l *lowerer) share(key sharedOp) ref {
	r, ok := l.shared[key]
	if !ok {
		l.ops = append(l.ops, summary.Op{Code: key.code, Class: summary.Text, N: key.n, Sym: summary.Symbol(key.text)})
		r = ref(len(l.ops) - 1)
		l.shared[key] = r
	}
	return r
}

func (l *lowerer) text(s string) ref {
	if destination.IsProse(s) {
		return l.unknown()
	}
	return l.share(sharedOp{code: summary.Const, text: string(destination.Literal(s))})
}

func (l *lowerer) hole(kind destination.Kind) ref {
	return l.share(sharedOp{code: summary.Hole, n: int32(kind)})
}

func (l *lowerer) unknown() ref { return l.hole(destination.Opaque) }

func (l *lowerer) orUnknown(r ref) ref {
	if r == none {
		return l.unknown()
	}
	return r
}

func (l *lowerer) classAt(r ref) summary.Class { return l.ops[r].Class }

func (l *lowerer) union(x, y ref) ref {
	switch {
	case x == none || x == y:
		return y
	case y == none:
		return x
	}
	return l.emit(summary.Op{Code: summary.Union, Class: max(l.classAt(x), l.classAt(y)), Args: []ref{x, y}})
}

// openUnion returns a union to which more can be added.
func (l *lowerer) openUnion(class summary.Class, first ref) ref {
	r := l.emit(summary.Op{Code: summary.Union, Class: class})
	l.add(r, first)
	return r
}

func (l *lowerer) add(union, more ref) {
	if args := l.ops[union].Args; more != none && more != union && (len(args) == 0 || args[len(args)-1] != more) {
		l.ops[union].Args = append(args, more)
	}
}

// cell returns a value that also holds what is written through its aliases (L4).
func (l *lowerer) cell(class summary.Class, flags summary.Flags, initial ref) ref {
	r := l.openUnion(max(class, summary.Mutable), initial)
	l.ops[r].Flags = summary.Cell | flags
	return r
}

func (l *lowerer) apply(function string, class summary.Class, args ...ref) ref {
	for i, arg := range args {
		args[i] = l.orUnknown(arg)
	}
	return l.emit(summary.Op{Code: summary.Apply, Class: class, Sym: summary.Symbol(function), Args: args})
}

// derived returns what code out of sight makes from its arguments.
func (l *lowerer) derived(args ...ref) ref {
	args = slices.DeleteFunc(slices.Clone(args), func(r ref) bool {
		code := l.ops[r].Code
		return r == none || code == summary.Const || code == summary.Hole || code == summary.Func || code == summary.Alloc
	})
	if len(args) == 0 {
		return l.unknown()
	}
	return l.apply("unknown", summary.Text, args...)
}

func isIdent(e ast.Expr) bool {
	_, ok := e.(*ast.Ident)
	return ok
}
