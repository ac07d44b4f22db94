package egress

import (
	"go/token"
	"slices"
	"strconv"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/internal/static/destination"
	"github.com/zerotelemetry/zerotelemetry/internal/static/observed"
	"github.com/zerotelemetry/zerotelemetry/internal/static/summary"
)

// A frame is a function in one context (R2).
type frame struct {
	frameKey
	origin *origin // of a frame for one call
	depth  int     // of calls beneath its origin
	vertex *vertex // if it can send
	nodes  nodeTable
}

// A nodeTable finds a frame's nodes. Most frames have few.
type nodeTable struct {
	refs [6]ref
	few  [6]*node
	rest []*node // a hash table
	size int
}

func (t *nodeTable) at(r ref) *node {
	for i, known := range t.refs {
		if known == r && t.few[i] != nil {
			return t.few[i]
		}
	}
	if t.rest == nil {
		return nil
	}
	return *t.slotOf(r)
}

func (t *nodeTable) slotOf(r ref) **node {
	for i := int(uint32(r) * 0x9e3779b9 >> 8); ; i++ {
		if slot := &t.rest[i&(len(t.rest)-1)]; *slot == nil || (*slot).ref == r {
			return slot
		}
	}
}

func (t *nodeTable) add(n *node) {
	if t.size++; t.size <= len(t.few) {
		t.refs[t.size-1], t.few[t.size-1] = n.ref, n
		return
	}
	if old := t.rest; 2*(t.size-len(t.few)) > len(old) {
		t.rest = make([]*node, max(4*len(old), 16))
		for _, known := range old {
			if known != nil {
				*t.slotOf(known.ref) = known
			}
		}
	}
	*t.slotOf(n.ref) = n
}

type frameKey struct {
	fn    *function
	outer *frame // of a closure: the frame that made it

	caller   *frame
	receiver *node // if the call is through an interface
	call     ref   // in the caller's body
	mode     mode
	isSpared bool // by the caps
}

// A mode says what a frame's parameters hold.
type mode uint8

const (
	oneCall     mode = iota // the arguments of one call
	allCalls                // all that the function is ever given
	openTexts               // Param holes for its texts, and otherwise as allCalls
	unseenCalls             // for its texts, what code outside the module gives it; otherwise as allCalls
	relayed                 // Relay holes for its texts
)

// An origin counts the frames that one call has led to.
type origin struct {
	frames []*function
	// isShared says that the call stands in a frame for all calls, as most do.
	// Its frames then count towards one cap for each function.
	isShared bool
}

func (o *origin) copiesOf(fn *function) (count int) {
	for _, other := range o.frames {
		if other == fn {
			count++
		}
	}
	return count
}

func (e *evaluator) frame(key frameKey) *frame {
	f := e.frames[key]
	if f == nil {
		f = e.newFrame(key)
	}
	return f
}

func (e *evaluator) newFrame(key frameKey) *frame {
	f := e.spareFrames.take()
	f.frameKey, e.frames[key] = key, f
	return f
}

// frameIn returns a function's frame in a mode that needs no caller.
func (e *evaluator) frameIn(fn *function, mode mode) *frame {
	if mode == allCalls && fn.anyCall != nil {
		return fn.anyCall
	}
	key := frameKey{fn: fn, mode: mode}
	if fn.scope != 0 && mode == allCalls {
		key.outer = e.frameIn(fn.body.function(fn.Parent), allCalls)
	} else if fn.scope != 0 {
		key.outer = e.frameIn(fn.body.function(fn.Parent), openTexts)
	}
	f := e.frame(key)
	if mode == allCalls {
		fn.anyCall = f
	}
	return f
}

// anywhere returns the frame in which a point has all its values.
func (e *evaluator) anywhere(at point) *frame { return e.frameIn(at.function(), allCalls) }

// around returns the frame, seen from f, of another function of the same body.
func (e *evaluator) around(f *frame, scope uint16) *frame {
	for outer := f; outer != nil; outer = outer.outer {
		if outer.fn.scope == scope {
			return outer
		}
	}
	fn := f.fn.body.function(scope)
	outer := e.around(f, fn.Parent)
	inner := e.frame(frameKey{fn: fn, mode: allCalls, outer: outer})
	inner.origin = outer.origin
	return inner
}

// A target is a function that a call may reach.
type target struct {
	fn       *function
	outer    *frame
	receiver *node
}

// enter returns the frame for one call of a target, within the caps.
func (e *evaluator) enter(caller *frame, call ref, t target) *frame {
	if len(t.fn.params) == 0 && t.outer == nil && !changesResult(point{caller.fn.body, call}) {
		return e.frameIn(t.fn, allCalls)
	}
	return e.beside(caller, frameKey{fn: t.fn, outer: t.outer, caller: caller, call: call, receiver: t.receiver})
}

// frameAt returns the frame for all the calls that one operation makes. There are
// no more of those than operations, and it keeps a helper's callers apart (R2).
func (e *evaluator) frameAt(call point, fn *function) *frame {
	f := e.frame(frameKey{fn: fn, caller: e.anywhere(call), call: call.ref, isSpared: true})
	if f.origin == nil {
		f.origin, f.depth = &origin{isShared: true}, farDepth
	}
	return f
}

// A frame this far beneath its origin is not near it.
const farDepth = 3

// changesResult reports whether the first thing done with a call's result may be to set a field.
func changesResult(call point) bool {
	return slices.ContainsFunc(call.body.Users(call.ref), func(result ref) bool {
		users := call.body.Users(result)
		if len(users) == 0 {
			return false
		}
		first := point{call.body, users[0]}
		return first.op().Code == summary.Store && first.op().Arg(0) == result || first.op().Code == summary.Invoke && first.arg(0).op().Has(summary.Each)
	})
}

// beside returns a frame that another leads to, within the caps.
func (e *evaluator) beside(first *frame, key frameKey) *frame {
	if f := e.frames[key]; f != nil {
		return f
	}
	from, start := first.origin, frameKey{caller: first, call: key.call}
	if from == nil {
		from = e.origins[start]
	}
	if from == nil {
		from = &origin{isShared: first.mode == allCalls}
		e.origins[start] = from
	}
	// The calls nearest to an origin matter most, and may use more of the shared cap.
	in := key.fn.body
	if !e.spend(in) || from.isShared && e.exceeds(tooManyShared, key.fn.shared<<min(first.depth, farDepth)+1, in) || e.exceeds(tooManyCopies, from.copiesOf(key.fn)+1, in) || e.exceeds(tooManyFrames, len(from.frames)+1, in) {
		e.merges++
		e.frames[key] = e.frameIn(key.fn, allCalls)
		return e.frames[key]
	}
	from.frames = append(from.frames, key.fn)
	f := e.newFrame(key)
	if f.origin, f.depth = from, first.depth+1; from.isShared {
		key.fn.shared++
	}
	return f
}

var (
	computedValue = destination.OfHole(destination.Opaque)
	aboveValue    = destination.OfHole(destination.Above)
	relayValue    = destination.OfHole(destination.Relay)
	nilValue      = destination.OfHole(destination.Nil)
	emptyText     = destination.Of("")
)

func valueFrom(kind observed.OriginKind, name string) value {
	return destination.Of(destination.From(observed.Origin{Kind: kind, Name: name}).Text())
}

func holdsText(op *summary.Op) bool { return op.Class <= summary.Mutable }

func (e *evaluator) param(f *frame, at ref, reader *node) value {
	op := &f.fn.body.Ops[at]
	switch {
	case op.N == 0 && f.receiver != nil:
		return e.read(f.receiver, reader)
	case f.mode == oneCall:
		return e.argument(f.caller, f.call, f.fn, op, reader)
	case f.mode == relayed && holdsText(op):
		return relayValue
	case f.mode == relayed:
		return computedValue
	case f.mode == openTexts && holdsText(op):
		key := strconv.Itoa(len(e.open)) // a node with no inputs is computed once
		e.open[key] = point{f.fn.body, at}
		return destination.Of(destination.Hole{Kind: destination.Param, Key: key}.Text())
	case f.mode == unseenCalls && holdsText(op):
		return e.arguments(f.fn, op, true, reader)
	case f != e.frameIn(f.fn, allCalls):
		return e.value(e.frameIn(f.fn, allCalls), at, reader)
	}
	return e.arguments(f.fn, op, false, reader)
}

// argument returns what one call gives a parameter.
func (e *evaluator) argument(caller *frame, call ref, fn *function, param *summary.Op, reader *node) value {
	switch op := &caller.fn.body.Ops[call]; {
	case op.Code == summary.Call || op.Code == summary.Invoke && (summary.Shape(op.N) == summary.Plain || !holdsText(param)):
		if op.Arg(int(param.N)) == summary.None && param.Class == summary.Number {
			return destination.OfHole(destination.Number)
		}
		return e.value(caller, op.Arg(int(param.N)), reader)
	case op.Code == summary.Hand && op.Arg(1) != summary.None && holdsText(param):
		return e.value(caller, op.Arg(1), reader)
	case op.Code != summary.Hand && holdsText(param):
		return relayValue
	}
	return unseenArgument(fn, param)
}

// unseenArgument returns what code out of sight gives a parameter.
func unseenArgument(fn *function, param *summary.Op) value {
	if fn.Is(summary.Relays) && holdsText(param) {
		return relayValue
	} else if param.Has(summary.Incoming) {
		return valueFrom(observed.Request, "")
	}
	return computedValue
}

// arguments returns all that a parameter is given, or only what code outside
// the module gives it.
func (e *evaluator) arguments(fn *function, param *summary.Op, onlyUnseen bool, reader *node) value {
	all := e.newUnion()
	all.Add(reader.value)
	add := func(more value) { all.add(reader.news(more)) }
	if !onlyUnseen {
		for _, call := range e.usesOf(fn, summary.Call) {
			add(e.argument(e.anywhere(call), call.ref, fn, param, reader))
		}
	}
	var dynamic callers
	if param.N != 0 { // a receiver is whatever was put in an interface
		dynamic = e.dynamicCallers(fn, fn.canSend, reader)
	}
	var decoded value
	if param.N != 0 && fn.isReflected() {
		decoded = e.sourcesOf(fn.body.receiver, "", reader) // a type that decodes itself
		add(decoded)
	}
	for _, u := range dynamic.calls {
		switch {
		case (u.escapes || u.at.op().Code == summary.Hand) && fn.isReflected() && (len(decoded) > 0 || !e.hasSettled(reader)):
		case u.escapes:
			add(unseenArgument(fn, param))
		case !onlyUnseen || !u.at.body.isOwn || u.at.op().Code != summary.Invoke:
			add(e.argument(e.anywhere(u.at), u.at.ref, fn, param, reader))
		}
	}
	if param.N == 0 && fn.body.receiver != nil {
		for _, box := range e.boxesOf(fn.body.receiver) {
			add(e.value(e.anywhere(box), box.op().Arg(0), reader))
		}
		if len(fn.body.receiver.embedders) > 0 || fn.isCalledInFields() {
			add(computedValue)
		}
	}
	if all.Len() > 1 {
		all.set(all.Value().Doubted())
	}
	if dynamic.lost {
		add(lostValue)
	}
	if dynamic.above || fn.body.isRoot && fn.Is(summary.Visible) {
		if fn.Is(summary.Relays) && holdsText(param) && (!fn.Is(summary.Visible) || strings.HasSuffix(fn.body.Name, "."+string(roundTrip))) {
			add(relayValue)
		} else {
			add(aboveValue)
		}
	}
	// Reflection can call any exported method.
	v := all.Value()
	if _, method, _ := strings.Cut(fn.body.Name, "."); len(v) == 0 && e.hasSettled(reader) && holdsText(param) && (onlyUnseen && len(e.usesOf(fn, summary.Call))+len(dynamic.calls) > 0 || fn.scope != 0 || fn.Is(summary.Relays) || !token.IsExported(method)) {
		return nilValue // nothing calls it
	} else if len(v) == 0 && e.hasSettled(reader) {
		return computedValue
	}
	return v
}

// closed replaces the Param holes in v by all that their parameters are given.
func (e *evaluator) closed(v value, reader *node) value {
	if !v.Has(destination.Param) {
		return v
	}
	var out destination.Sum
	for _, t := range v {
		if hole, _ := t.Text().Lone(); hole.Kind == destination.Param {
			out.Add(e.valueAnywhere(e.open[hole.Key], reader))
		} else {
			out.Put(t)
		}
	}
	return out.Value()
}
