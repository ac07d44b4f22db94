package egress

import (
	"slices"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/internal/static/destination"
	"github.com/zerotelemetry/zerotelemetry/internal/static/stubs"
)

// arguments gives the values of a call's operands, with the receiver at 0.
type arguments func(i int) value

var (
	unknownArgument = destination.Unknown("a computed value")
	localArgument   = destination.OfHole(destination.Listener, "")
)

func (a *Analysis) argumentsAt(s *site, reader *node) arguments {
	return func(i int) value {
		if i == stubs.LastArg {
			i = len(s.args) - 1
		}
		if i < 0 || i >= len(s.args) || s.args[i] == nil {
			return unknownArgument
		}
		return a.read(s.args[i], reader)
	}
}

// forTarget adapts the operands of a dynamic call on v to one of its targets.
func (args arguments) forTarget(ref codeRef, v value) arguments {
	return func(i int) value {
		switch {
		case i == stubs.LastArg:
			return unknownArgument
		case ref.method == receiverFirst:
			return args(i + 1)
		case i > 0:
			return args(i)
		}
		receiver := v.Filter(func(t destination.Term) bool {
			kind := t.Text.Leading()
			return kind != destination.Inert && kind != destination.Code
		})
		if len(receiver) == 0 || ref.method == "" {
			return unknownArgument
		}
		return receiver
	}
}

// bind returns v, a value in c's summary, as a call from caller sees it.
func bind(v value, c *callee, caller *function, args arguments) value {
	return v.Fill(destination.Param, func(key string) (value, bool) {
		depth, index := paramOf(key)
		if depth == c.depth() {
			return args(index), true
		}
		return destination.Unknown("a variable that a closure captured"), !c.sharesScope(caller, depth)
	})
}

// released returns v, a value within the closure c, for a caller that cannot
// see the parameters it captured: they hold all that their function is passed.
func (a *Analysis) released(v value, c *callee, caller *function, reader *node) value {
	if c.own == nil || c.own.depth == 0 {
		return v
	}
	return v.Fill(destination.Param, func(key string) (value, bool) {
		depth, index := paramOf(key)
		if depth >= c.own.depth || c.sharesScope(caller, depth) {
			return nil, false
		}
		return a.flatten(c.own, paramValue(depth, index), reader), true
	})
}

// sharesScope reports whether a closure and its caller see the same parameters at depth.
func (c *callee) sharesScope(caller *function, depth int) bool {
	return c.own != nil && caller != nil && caller.around(depth) != nil && c.own.around(depth) == caller.around(depth)
}

// targets iterates over the functions that a site may call.
func (a *Analysis) targets(s *site, reader *node, yield func(*callee, arguments)) (unresolved bool) {
	args := a.argumentsAt(s, reader)
	if s.callee != nil {
		yield(s.callee, args)
		return false
	}
	on := a.read(s.on, reader)
	found, inert := false, s.on == nil
	for _, t := range on {
		if ref, ok := a.codeOf(t.Text); ok && ref.answers(s.methods) {
			found = true
			yield(ref.callee, args.forTarget(ref, on))
		} else if hole, isHole := t.Text.Lone(); hole.Kind == destination.Inert {
			inert, unresolved = true, unresolved || hole.Key == s.methods
		} else if isHole && !ok && hole.Kind != destination.OwnDialer {
			unresolved = true
		}
	}
	return unresolved || inert && !found
}

func (a *Analysis) result(s *site, i int) *node {
	n := computed(func(self *node) value {
		var v value
		unresolved := a.targets(s, self, func(c *callee, args arguments) { v = v.Union(a.resultOf(c, i, s.in, args, self)) })
		if unresolved {
			v = v.Union(destination.Unknown(self.starved()))
		}
		return v
	})
	n.widens = true
	n.starved = func() string {
		if s.callee != nil {
			return describeResult(s.callee.key)
		}
		return describeResult(s.name)
	}
	return n
}

func describeResult(key string) string { return "the result of " + shortName(key) }

func (a *Analysis) resultOf(c *callee, i int, caller *function, args arguments, reader *node) value {
	switch {
	case c.row != nil && c.row.Results[i] != nil:
		return c.row.Results[i].Eval(rowCall{a, caller, reader, args})
	case c.own != nil && i < len(c.own.results) && c.own.results[i] != nil:
		return bind(a.released(a.read(c.own.results[i], reader), c, caller, reader), c, caller, args)
	case c.summary != nil && i < len(c.summary.results) && c.summary.results[i] != nil:
		return bind(c.summary.results[i], c, caller, args)
	}
	return destination.Unknown(describeResult(c.key))
}

// mutation returns what a call stores through its argument i.
func (a *Analysis) mutation(s *site, i int) *node {
	n := computed(func(self *node) value {
		var v value
		a.targets(s, self, func(c *callee, args arguments) { v = v.Union(a.mutationOf(c, i, s.in, args, self)) })
		return v
	})
	n.widens = true
	return n
}

func (a *Analysis) mutationOf(c *callee, i int, caller *function, args arguments, reader *node) value {
	if c.own != nil {
		return bind(a.released(a.read(c.own.mutations[i], reader), c, caller, reader), c, caller, args)
	} else if c.summary != nil {
		return bind(c.summary.mutations[i], c, caller, args)
	}
	return nil
}

// yielded returns what an iterator passes to parameter i of the loop's body.
func (a *Analysis) yielded(s *site, i int) *node {
	n := computed(func(self *node) value {
		// The iterators of packages slices and maps stand for their collections.
		v := a.read(s.on, self).Filter(func(t destination.Term) bool { return t.Text.Leading() != destination.Code }).Element(destination.Anywhere)
		if v.Has(destination.Param) || v.Has(destination.Inert) {
			v = destination.Unknown(self.starved())
		}
		a.targets(s, self, func(c *callee, args arguments) {
			for _, call := range a.sendsOf(c, self) {
				if depth, _, ok := call.awaitsParam(); call.kind != invoke || !ok || depth != c.depth() {
					continue
				} else if i < len(call.args) {
					v = v.Union(bind(a.released(call.args[i], c, s.in, self), c, s.in, args))
				} else {
					v = v.Union(destination.Unknown(self.starved()))
				}
			}
		})
		return v
	})
	n.starved = func() string { return "an iterator" }
	return n
}

func (a *Analysis) sendsOf(c *callee, reader *node) []send {
	if c.own != nil {
		a.read(c.own.sendsNode, reader)
		return c.own.sends
	} else if c.summary != nil {
		return c.summary.sends
	}
	return nil
}

// A rowCall lets a row's expressions see one call.
type rowCall struct {
	*Analysis
	caller *function
	reader *node
	args   arguments
}

func (r rowCall) Arg(i int) value { return r.args(i) }

func (r rowCall) Ask(q stubs.Question, function value) value {
	var answer value
	incoming := func(int) value { return destination.OfHole(destination.Input, "the incoming request") }
	for _, t := range function {
		ref, isCode := r.codeOf(t.Text)
		switch {
		case q == stubs.DialerOf && isCode && r.ignoresAddress(ref.callee):
			answer = answer.Union(destination.OfHole(destination.OwnDialer, ""))
		case q == stubs.DialerOf:
			answer = answer.Union(zeroNode.value)
		case !isCode || ref.callee.opaque:
		case q == stubs.ResultOf:
			result := r.resultOf(ref.callee, 0, r.caller, incoming, r.reader)
			answer = answer.Union(result.Filter(func(t destination.Term) bool { return destination.LooksLikeAddress(t.Text) }))
		case q == stubs.MutationOf:
			stored := r.mutationOf(ref.callee, 1, r.caller, incoming, r.reader)
			// Setting the scheme before the host leaves the incoming one for a moment.
			answer = answer.Union(stored.Filter(func(t destination.Term) bool { return !slices.Contains(incoming(0), t) }))
		}
	}
	if q == stubs.MutationOf && len(answer) == 0 {
		return zeroNode.value
	}
	return answer
}

// ignoresAddress reports whether a dial function picks its own destination.
func (r rowCall) ignoresAddress(c *callee) bool {
	if c.own == nil && c.summary == nil {
		return false
	}
	return !slices.ContainsFunc(r.sendsOf(c, r.reader), func(s send) bool {
		depth, _, awaitsParam := s.awaitsParam()
		return s.kind != invoke && !isRaw(s.kind) && (awaitsParam && depth == c.depth() || s.verdict.Vague && !strings.HasPrefix(s.verdict.Origin, "the variable"))
	})
}
