package egress

import (
	"cmp"
	"math/bits"
	"slices"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/internal/static/destination"
	"github.com/zerotelemetry/zerotelemetry/internal/static/stubs"
)

// collectSends computes a function's sends from its sites and closures.
func (a *Analysis) collectSends(fn *function) {
	grown := false
	add := func(s send) { grown = fn.sends.add(s, a.Module) || grown }
	fn.local = fn.local[:0]
	for _, at := range fn.sites {
		a.sendsAt(at, fn.sendsNode, func(s send) {
			if s.kind != invoke || s.chain != nil || s.args != nil && slices.ContainsFunc(s.args[1:], isAddressed) || s.awaitsSlot() {
				s.chain = s.chain.prepend(a.stepOf(at))
			}
			_, _, awaitsParam := s.awaitsParam()
			if isNew := s.settled != a.Module; at.pos.IsValid() && (s.kind != invoke || !awaitsParam) && (isNew || s.awaitsSlot() && !a.hasImporters()) {
				fn.local = append(fn.local, placedSend{s, at})
			}
			if !awaitsParam {
				s.settled = a.Module
			}
			add(s)
		})
	}
	// Whoever calls a closure cannot know the parameters that it captured.
	for _, closure := range fn.closures {
		c := a.calleeNamed(closure.key)
		for _, s := range slices.Clone(a.sendsOf(c, fn.sendsNode)) {
			if depth, _, ok := s.awaitsParam(); ok && depth <= fn.depth {
				s.maybe = true
				add(s.bound(c, fn, func(int) value { return unknownArgument }))
			}
		}
	}
	if grown {
		a.wakeReaders(fn.sendsNode)
	}
}

func isAddressed(v value) bool {
	return v.Has(destination.Param) || slices.ContainsFunc(v, func(t destination.Term) bool { return destination.LooksLikeAddress(t.Text) })
}

// A walk follows one site into its callees.
type walk struct {
	*Analysis
	at     *site // nil while joining
	in     *function
	reader *node
	emit   func(send)

	handed []handover // once is enough for each
	depth  int
	budget int
}

type handover struct {
	*callee
	guard string
	maybe bool
}

// Function values that are passed to each other could be followed for ever.
const (
	maxInvokeDepth = 6
	maxInvokes     = 4096
)

func (a *Analysis) sendsAt(s *site, reader *node, emit func(send)) {
	w := walk{Analysis: a, at: s, in: s.in, reader: reader, emit: emit, budget: maxInvokes}
	args := a.argumentsAt(s, reader)
	switch {
	case s.callee != nil && s.callee.row != nil:
		w.rowAt(s, s.callee.row, s.callee.key)
	case s.callee != nil:
		w.call(s.callee, args, send{}, s.only)
	case s.args == nil:
		w.invoke(a.read(s.on, reader), nil, send{methods: s.methods, maybe: s.maybe})
	case s.shape != plainShape:
		w.shaped(s, args)
	default:
		w.invoke(a.read(s.on, reader), &operands{args, len(s.args)}, send{methods: s.methods})
	}
	for _, passed := range s.passed {
		w.invoke(a.read(passed.code, reader), nil, send{methods: passed.methods, maybe: passed.maybe})
	}
}

var shapeRows = map[shape]string{requestShape: "net/http Client.Do", dialShape: "net Dialer.Dial", dialContextShape: "net Dialer.DialContext"}

// shaped follows a request or a dial through an interface or function value,
// which sends unless all that it may call is in sight.
func (w *walk) shaped(s *site, args arguments) {
	on := w.read(s.on, w.reader)
	found := false
	unresolved := w.targets(s, w.reader, func(*callee, arguments) { found = true })
	if unresolved || !found && len(on) > 0 {
		path, name := splitKey(shapeRows[s.shape])
		w.rowAt(s, stubs.Of(path).Rows[name], s.name)
		w.invoke(on, nil, send{methods: s.methods})
	} else {
		w.invoke(on, &operands{args, len(s.args)}, send{methods: s.methods})
	}
}

// rowAt applies a row to a site. Its destinations are nodes of their own, so
// that one which nothing reaches becomes unproven.
func (w *walk) rowAt(s *site, row *stubs.Row, sink string) {
	for i, way := range row.Sends {
		if i == len(s.destinations) {
			n := w.evaluated(way.To, s)
			n.widens, n.starved = false, func() string { return "a value that nothing sets" }
			s.destinations = append(s.destinations, n)
		}
		w.judge(send{kind: way.Kind, to: w.read(s.destinations[i], w.reader), via: w.via(way, w.argumentsAt(s, w.reader)), sink: sink})
	}
}

func (w *walk) via(way stubs.Send, args arguments) value {
	if way.Via == nil {
		return zeroNode.value
	}
	return way.Via.Eval(rowCall{w.Analysis, w.in, w.reader, args})
}

// call emits the sends of c. The outer send says how the call was reached.
func (w *walk) call(c *callee, args arguments, outer send, only certainty) {
	if c.row != nil {
		for _, way := range c.row.Sends {
			to := way.To.Eval(rowCall{w.Analysis, w.in, w.reader, args})
			w.judge(send{kind: way.Kind, to: to, via: w.via(way, args), sink: c.key, chain: outer.chain, maybe: outer.maybe, guard: outer.guard})
		}
		return
	}
	for _, s := range w.sendsOf(c, w.reader) {
		if only == sureSends && s.maybe || only == maybeSends && !s.maybe {
			continue
		}
		s.maybe, s.chain = s.maybe || outer.maybe, outer.chain.followedBy(s.chain)
		s.guard = cmp.Or(outer.guard, s.guard)
		depth, _, awaitsParam := s.awaitsParam()
		switch {
		case !awaitsParam && (s.to.Has(destination.Param) || slices.ContainsFunc(s.args, func(v value) bool { return v.Has(destination.Param) })):
			w.emit(s.bound(c, w.in, args))
		case !awaitsParam:
			w.emit(s)
		case depth != c.depth() && !c.sharesScope(w.in, depth):
			// The function that made the closure answers for it.
		case s.kind == invoke:
			w.reinvoke(s.bound(c, w.in, args))
		default:
			s = s.bound(c, w.in, args)
			s.settled = outer.settled
			w.judge(s)
		}
	}
}

func (s send) bound(c *callee, caller *function, args arguments) send {
	s.to = bind(s.to, c, caller, args)
	if s.kind == invoke && len(s.to) == 1 && s.to[0].Text.Leading() == destination.Inert {
		return s
	}
	s.via = bind(s.via, c, caller, args)
	s.args = slices.Clone(s.args)
	for i, arg := range s.args {
		s.args[i] = bind(arg, c, caller, args)
	}
	return s
}

type operands struct {
	at    arguments
	count int
}

// reinvoke makes a recorded call, now that more is known of its target.
func (w *walk) reinvoke(s send) {
	var args *operands
	if recorded := s.args; recorded != nil {
		args = &operands{count: len(recorded), at: func(i int) value {
			if i >= len(recorded) {
				return unknownArgument
			}
			return recorded[i]
		}}
	}
	w.invoke(s.to, args, send{methods: s.methods, maybe: s.maybe, chain: s.chain, guard: s.guard})
}

// invoke calls the functions in on, or, with no operands, hands them over.
func (w *walk) invoke(on value, args *operands, call send) {
	if w.depth == maxInvokeDepth {
		return
	}
	w.depth++
	for _, t := range on {
		call := call
		call.guard = cmp.Or(t.Guard, call.guard)
		switch kind := t.Text.Leading(); kind {
		case destination.Code:
			ref, _ := w.codeOf(t.Text)
			if w.used[t.Text] = true; ref.answers(call.methods) && w.budget > 0 {
				w.budget--
				w.invokeOne(ref, on, args, call)
			}
		case destination.Param, destination.Slot:
			if hole, ok := t.Text.Lone(); ok {
				w.record(t.Text, hole, args, call)
			}
		}
	}
	w.depth--
}

func (w *walk) invokeOne(ref codeRef, on value, args *operands, call send) {
	c := ref.callee
	if args != nil {
		w.keep(c, args.at.forTarget(ref, on))
		w.call(c, args.at.forTarget(ref, on), call, allSends)
		return
	}
	if slices.Contains(w.handed, handover{c, call.guard, call.maybe}) {
		return
	}
	w.handed = append(w.handed, handover{c, call.guard, call.maybe})
	if c.own != nil {
		call.settled = w.Module // it is reported where it stands
	}
	unseen := arguments(func(int) value {
		if c.relays() {
			return localArgument
		}
		return destination.Unknown("a parameter of " + shortName(c.key))
	})
	unseen = unseen.forTarget(codeRef{method: ref.method}, on)
	w.keep(c, unseen)
	w.call(c, unseen, call, allSends)
}

type keptArgument struct {
	at   *site
	slot *slot
}

// keep is keepArguments for a call through a value. Nothing reads these stores
// until all sends are solved.
func (w *walk) keep(c *callee, args arguments) {
	if c.summary == nil || w.at == nil || !w.at.pos.IsValid() || w.stores != nil {
		return
	}
	for i := range bits.Len64(c.summary.kept) {
		if !c.summary.keeps(i) {
			continue
		}
		key := keptArgument{w.at, w.slotNamed(paramSlotKey(c.key, i), text, true)}
		if w.kept[key] == nil {
			w.kept[key] = fixed(nil)
			key.slot.writes = append(key.slot.writes, write{w.in, w.at.pos, w.at.end, w.kept[key]})
		}
		w.kept[key].value = w.kept[key].value.Union(args(i))
	}
}

// record notes a call whose target is not known here.
func (w *walk) record(target destination.Text, hole destination.Hole, args *operands, call send) {
	isRegistry := hole.Kind == destination.Slot && (hole.ViaGlobal() || strings.Contains(hole.Key, "Register")) && !onlyReads(call.methods)
	if hole.Kind == destination.Slot && !isRegistry && args == nil {
		return // the package that stores it hands it over
	}
	call.kind, call.to = invoke, destination.Of(target)
	call.verdict = destination.Verdict{State: destination.Pending, Hole: hole}
	namesHost := false
	if args != nil {
		call.args = make([]value, args.count)
		for i := 1; i < args.count; i++ {
			call.args[i] = args.at(i).WithoutProse()
			namesHost = namesHost || slices.ContainsFunc(call.args[i], func(t destination.Term) bool { return destination.LooksLikeAddress(t.Text) })
		}
	}
	if hole.Kind == destination.Param || isRegistry || namesHost {
		w.emit(call)
	}
}
