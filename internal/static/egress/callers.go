package egress

import (
	"slices"

	"github.com/zerotelemetry/zerotelemetry/internal/static/summary"
)

// callers lists the calls of a function as a value, or of a method through an
// interface. Its lists only grow.
type callers struct {
	calls    []use
	obtained []use
	starts   []point // where the value is made
	isUsed   bool    // something calls the value, if not this method
	above    bool    // it reaches the packages that import this one
	lost     bool
}

// A search reads each use of a function's flows once, however often it is asked.
type search struct {
	callers
	// The first follows the function or its receiver, and the others the structs that hold that.
	threads []*thread
	types   map[*dynamicType]bool
}

// A thread says how much of a flow has been read.
type thread struct {
	key          flowKey
	flow         *flow
	uses, fields int
	hasStarts    bool
}

// mayBeCalledDynamically reports whether fn is used as a value, or its type in an interface.
func (p *program) mayBeCalledDynamically(fn *function) bool {
	return fn.method() != "" || len(p.usesOf(fn, summary.Func)) > 0
}

func (e *evaluator) dynamicCallers(fn *function, canSend bool, reader *node) callers {
	known := &fn.searches[0]
	if canSend {
		known = &fn.searches[1]
	}
	if *known == nil {
		*known = e.newSearch(fn, canSend)
	}
	s := *known
	for i := 0; i < len(s.threads); i++ {
		t := s.threads[i]
		if t.flow == nil {
			t.flow = e.flowOf(t.key)
		}
		if e.read(&t.flow.signal, reader); i == 0 {
			e.addCalls(s, fn, t)
		} else {
			e.addHandings(s, fn, t)
		}
		for ; s.types != nil && t.fields < len(t.flow.fields); t.fields++ {
			s.addHolder(t.flow.fields[t.fields].owner)
		}
	}
	return s.callers
}

func (e *evaluator) newSearch(fn *function, canSend bool) *search {
	s := new(search)
	switch {
	case (canSend || fn.body.isOwn) && fn.isReflected():
		s.threads, s.types = []*thread{{key: flowKey{typ: fn.body.receiver, canSend: canSend}}}, map[*dynamicType]bool{fn.body.receiver: true}
		for _, outer := range fn.body.receiver.holders {
			s.addHolder(outer)
		}
	case fn.method() != "":
		s.threads = []*thread{{key: flowKey{typ: fn.body.receiver, canSend: canSend}}}
	case len(e.usesOf(fn, summary.Func)) > 0:
		s.threads = []*thread{{key: flowKey{function: fn, canSend: canSend}}}
	}
	return s
}

// addHolder follows a struct that holds the receiver, and those that hold it in turn (R16).
func (s *search) addHolder(t *dynamicType) {
	if s.types[t] {
		return
	}
	s.types[t], s.threads = true, append(s.threads, &thread{key: flowKey{typ: t, canSend: s.threads[0].key.canSend}})
	for _, outer := range t.holders {
		s.addHolder(outer)
	}
}

func (s *search) addStarts(t *thread) {
	if !t.hasStarts && len(t.flow.starts) > 0 {
		s.starts, t.hasStarts = append(slices.Clip(s.starts), t.flow.starts...), true
	}
}

func (e *evaluator) addCalls(s *search, fn *function, t *thread) {
	s.addStarts(t)
	s.above, s.lost = t.flow.above, s.lost || t.flow.lost
	for ; t.uses < len(t.flow.uses); t.uses++ {
		u := t.flow.uses[t.uses]
		op := u.at.op()
		s.isUsed = s.isUsed || !op.Has(summary.Obtained)
		switch {
		case !u.escapes && !e.calls(op, fn):
		case op.Has(summary.Obtained):
			s.obtained = append(s.obtained, u)
		default:
			s.calls = append(s.calls, u)
		}
	}
}

// addHandings adds the places that hand over a struct which holds the receiver of fn.
func (e *evaluator) addHandings(s *search, fn *function, t *thread) {
	if t.flow.lost || fn.body.isOwn {
		s.addStarts(t)
		s.lost = s.lost || t.flow.lost
	}
	for ; t.uses < len(t.flow.uses); t.uses++ {
		u := t.flow.uses[t.uses]
		if op := u.at.op(); op.Code == summary.Hand && !op.Has(summary.Obtained) && e.calls(op, fn) {
			u.escapes = true
			s.calls = append(s.calls, u)
		}
	}
}

// calls reports whether an operation calls fn, if its value is fn or has it as a method.
func (e *evaluator) calls(op *summary.Op, fn *function) bool {
	method := fn.method()
	switch op.Code {
	case summary.Invoke:
		// A client is not its dialer, whatever else can be called on it.
		return method == "" && (op.Sym == "" || !fn.Is(summary.Relays) || isSink(op)) || string(op.Sym) == method
	case summary.Hand:
		if method == "" {
			return !op.Has(summary.Opaque)
		}
		return isListed(op.Sym, summary.AnyMethod) || isListed(op.Sym, method) || fn.answersTo(op.Sym)
	}
	return op.Code == summary.Send && (method == "" || method == string(roundTrip))
}
