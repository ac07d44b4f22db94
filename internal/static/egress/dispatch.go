package egress

import (
	"slices"

	"github.com/zerotelemetry/zerotelemetry/internal/static/destination"
	"github.com/zerotelemetry/zerotelemetry/internal/static/observed"
	"github.com/zerotelemetry/zerotelemetry/internal/static/summary"
)

var replyValue = valueFrom(observed.Reply, "")

// A resolution lists what a call may reach (R3).
type resolution struct {
	targets []target
	// unknown stands for the callees that have no summary, and for their results.
	unknown value
	// isDefault says that the value may be a client of the standard library as it comes.
	isDefault bool
	seen      []int32
}

func (r *resolution) isLost() bool { return r.unknown.Has(destination.Lost) }

// targets resolves a Call or an Invoke.
func (e *evaluator) targets(f *frame, call ref, reader *node) resolution {
	at := point{f.fn.body, call}
	if op := at.op(); op.Code == summary.Invoke {
		return e.dispatch(e.value(f, op.Arg(0), reader), string(op.Sym), reader)
	}
	fn := e.named(at)
	if fn == nil {
		return resolution{unknown: computedValue}
	}
	t := target{fn: fn}
	if fn.scope != 0 {
		t.outer = e.around(f, fn.Parent)
	}
	return resolution{targets: []target{t}}
}

// dispatch finds a method of the values in v. A plain function answers to any
// method, as it does behind an adapter such as http.HandlerFunc.
func (e *evaluator) dispatch(v value, method string, reader *node) (r resolution) {
	e.dispatchInto(&r, v, method, reader)
	return r
}

func (e *evaluator) dispatchInto(r *resolution, v value, method string, reader *node) {
	for _, t := range v {
		if t.IsYielded() {
			continue
		} else if t.Thing() == 0 {
			if r.isDefault = r.isDefault || t.Text() == ""; t.Text() != "" && t.Leading() != destination.Nil && !t.IsProxy() {
				r.unknown = r.unknown.Union(value{t}.Blurred())
			}
			continue
		} else if slices.Contains(r.seen, t.Thing()) {
			continue
		}
		r.seen = append(r.seen, t.Thing())
		made := e.things[t.Thing()]
		switch op := made.at().op(); op.Code {
		case summary.Alloc: // of a type that has no summaries, or of a type parameter
			if typ := e.typeAt(made.at()); typ == nil || !typ.isBoxed {
				r.unknown = r.unknown.Union(computedValue)
			}
		case summary.Func:
			if fn := e.named(made.at()); fn == nil {
				r.unknown = r.unknown.Union(computedValue)
			} else if fn.scope == 0 {
				r.targets = append(r.targets, target{fn: fn})
			} else {
				r.targets = append(r.targets, target{fn: fn, outer: e.around(made.frame, fn.Parent)})
			}
		case summary.Box:
			contents := e.node(made.frame, op.Arg(0))
			typ := e.typeAt(made.at())
			if method == "" || typ == nil || !e.lookUp(r, typ, method, contents, 0, reader) && op.Has(summary.Opaque) {
				inner := e.read(contents, reader)
				if !op.Has(summary.Opaque) {
					inner = inner.Filter(func(t destination.Term) bool {
						return t.Thing() != 0 && e.things[t.Thing()].code == summary.Func
					})
				}
				e.dispatchInto(r, inner, method, reader)
			}
		}
	}
}

// Types may embed pointers to each other.
const maxEmbedding = 8

// lookUp adds a type's method, which may be promoted, and reports whether it has one.
func (e *evaluator) lookUp(r *resolution, typ *dynamicType, method string, receiver *node, depth int, reader *node) (found bool) {
	if i, declared := slices.BinarySearch(typ.Methods, method); declared {
		if fn := e.methodOf(typ, i); fn != nil {
			r.targets = append(r.targets, target{fn: fn, receiver: receiver})
		}
		return true
	}
	for _, field := range typ.Embedded {
		if inner := e.typeNamed(field.Type); inner != nil && depth < maxEmbedding {
			found = e.lookUp(r, inner, method, e.embedded(receiver, field.Slot), depth+1, reader) || found
		} else if isListed(symbol(field.Key), method) {
			e.dispatchInto(r, e.read(e.embedded(receiver, field.Slot), reader), method, reader)
			found = true
		}
	}
	return found
}

// embedded returns the node of an embedded field.
func (e *evaluator) embedded(outer *node, slot symbol) *node {
	key := memoKey{question: askEmbedded, slot: e.name(slot), base: outer}
	if n := e.memos[key]; n != nil {
		return n
	}
	return e.memo(key, outer.in, func(self *node) value {
		return e.field(nil, e.read(outer, self), &summary.Op{Sym: slot, Class: summary.Object}, key.slot, self)
	})
}
