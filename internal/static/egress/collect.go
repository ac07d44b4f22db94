package egress

import (
	"slices"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/internal/static/destination"
	"github.com/zerotelemetry/zerotelemetry/internal/static/summary"
)

// A callGraph holds the frames that the package's own functions lead to, and
// what each sends.
type callGraph struct {
	*program
	rootFrames      []*vertex
	sends           []*send // in the order in which they were found
	unknownPrograms []point
}

// A vertex is a frame that can send.
type vertex struct {
	*frame
	body        *body // that of its function, which walks ask for most
	isRoot      bool  // findings stand in it (R11)
	isUnderRoot bool  // one of its callers is so
	isOneCall   bool  // its frame's mode, which walks then need not fetch

	// These hold for one walk of the placer.
	isRefined [2]bool // by [arrival.need]
	soleLabel int32   // that of the first route, which mostly spares a look at them
	routes    routeSet
	oneRoute  [1]*route // room for them

	callers []edge
	callees []*vertex

	fansIn, fansOut []*fan // more of each

	passes   []*hit // its sends of an address that it was given to relay
	staysPut bool   // it dials a Unix socket
	isCoarse bool   // a cap merged frames beneath it
}

// isMerged reports whether the vertex stands for many calls with different texts.
func (v *vertex) isMerged() bool {
	f := v.frame
	for f.mode == oneCall && f.caller.fn.takesText {
		f = f.caller
	}
	return f.mode == allCalls && f.fn.takesText
}

// An edge is an operation in a vertex.
type edge struct {
	from *vertex
	ref  ref
	// namedOnly leaves out what is unproven beneath it and not the user's choice:
	// that is the address which a row has already accounted for.
	namedOnly bool
	isStep    bool // a route shows it
}

func edgeAt(v *vertex, r ref) edge {
	at := point{v.body, r}
	return edge{from: v, ref: r, isStep: at.op().Site != 0 && !at.function().Is(summary.Synthetic)}
}

func (e edge) at() point { return point{e.from.body, e.ref} }

// A collector builds the graph, from the package's functions down to the sinks (R10).
type collector struct {
	*evaluator
	leads
	graph    callGraph
	finished map[*function][]*vertex // for one call each
	sends    map[sendKey]*send
	verdicts map[judgedTerm]destination.Verdict

	edges int
	fans  map[fanKey]*fan
	alike map[fanEnds][]*fan

	// An own function's callers are judged in its place only if a parameter decides.
	deciding map[*function][]point
	deferred map[*function][]*deferredCall
	decided  []point // the same parameters, in the order in which they were found
}

type deferredCall struct {
	edge
	target target
	isMade bool
}

func collect(e *evaluator, l leads) callGraph {
	c := &collector{
		evaluator: e, leads: l, graph: callGraph{program: e.program}, finished: map[*function][]*vertex{},
		sends: map[sendKey]*send{}, verdicts: map[judgedTerm]destination.Verdict{},
		deciding: map[*function][]point{}, deferred: map[*function][]*deferredCall{}, fans: map[fanKey]*fan{}, alike: map[fanEnds][]*fan{},
	}
	for _, b := range e.roots {
		for scope := range b.Scopes {
			if fn := b.function(uint16(scope)); l.of[fn] != nil && !fn.Is(summary.Synthetic) {
				c.addRoot(e.frameIn(fn, openTexts))
			}
		}
	}
	for i := 0; i < len(c.decided); i++ {
		c.askCallers(c.decided[i])
	}
	c.dropExcused()
	return c.graph
}

func (c *collector) vertex(f *frame) *vertex {
	v := f.vertex
	if v == nil {
		v = &vertex{frame: f, body: f.fn.body, isOneCall: f.mode == oneCall}
		f.vertex = v
		before := c.merges
		c.expand(v)
		if v.isCoarse = c.merges > before; f.mode == oneCall {
			c.finished[f.fn] = append(c.finished[f.fn], v)
		}
	}
	return v
}

func (c *collector) addRoot(f *frame) {
	v := c.vertex(f)
	v.isRoot, c.graph.rootFrames = true, append(c.graph.rootFrames, v)
}

func (c *collector) connect(e edge, to *frame) *vertex {
	v := c.vertex(to)
	if len(v.callers) == 0 || v.callers[len(v.callers)-1] != e {
		v.callers, e.from.callees = append(v.callers, e), append(e.from.callees, v)
		c.edges++
	}
	return v
}

func (c *collector) expand(v *vertex) {
	for _, r := range c.of[v.fn] {
		e := edgeAt(v, r)
		switch op := e.at().op(); {
		case isSink(op):
			c.sink(e)
		case op.Code == summary.Call:
			if found := c.targets(v.frame, r, nil); len(found.targets) > 0 && c.of[found.targets[0].fn] != nil {
				c.call(e, found.targets[0])
			}
		case op.Code == summary.Invoke || op.Code == summary.Hand:
			with := e.at().arg(1).op()
			e.namedOnly = op.Code == summary.Hand && with.Code == summary.Apply && string(with.Sym) == "relayed" && c.mayReadText(e)
			c.dynamicCall(e)
		}
		if all := c.indirect[e.at()]; all != nil {
			c.approach(e, all)
		}
	}
}

// mayReadText reports whether a method that a Hand calls may use the text that it is given.
func (c *collector) mayReadText(e edge) (reads bool) {
	op := e.at().op()
	c.ask(func(reader *node) {
		for method := range strings.SplitSeq(string(op.Sym), ",") {
			found := c.dispatch(c.value(e.from.frame, op.Arg(0), reader), method, reader)
			reads = reads || found.isLost() || slices.ContainsFunc(found.targets, func(t target) bool { return t.fn.takesText })
		}
	})
	return reads
}

// dynamicCall follows the leads of an operation whose values are there in this frame.
func (c *collector) dynamicCall(e edge) {
	all := c.indirect[e.at()]
	if all == nil {
		return
	}
	for _, method := range all.methods {
		var found resolution
		c.ask(func(reader *node) {
			v := c.value(e.from.frame, e.at().op().Arg(0), reader)
			if e.at().op().Code == summary.Hand {
				v = v.Union(v.Yielded()) // whoever gets an iterator can run it
			}
			found = c.dispatch(v, method, reader)
		})
		for _, t := range found.targets {
			if all.calls(t.fn) && !isAnsweredByMaker(e, t.fn) {
				c.call(e, t)
			}
		}
		if found.isLost() {
			c.callAll(e, method)
		}
	}
}

// callAll follows every lead of an operation whose value was lost.
func (c *collector) callAll(e edge, method string) {
	all := c.indirect[e.at()]
	if all == nil {
		return
	}
	isMeant := func(fn *function) bool {
		return (fn.method() == method || method == summary.AnyMethod) && !isAnsweredByMaker(e, fn)
	}
	for i := 0; e.from.mode == openTexts && i < len(all.by[called]); i++ {
		if fn := all.by[called][i]; isMeant(fn) && isDeferred(e, fn) {
			c.call(e, target{fn: fn, outer: c.frameIn(fn, allCalls).outer, receiver: c.anyReceiver(fn)})
		}
	}
	c.fanOut(e, fanKey{e.at(), called, method, e.from.mode}, func() (frames []*frame) {
		for _, fn := range all.by[called] {
			switch {
			case !isMeant(fn) || isDeferred(e, fn):
			case method == summary.AnyMethod && fn.Is(summary.Relays):
				frames = append(frames, c.frame(frameKey{fn: fn, mode: relayed, outer: c.frameIn(fn, allCalls).outer, receiver: c.anyReceiver(fn)}))
			default:
				frames = append(frames, c.frameIn(fn, allCalls))
			}
		}
		return frames
	})
}

func (c *collector) anyReceiver(fn *function) *node {
	if fn.param(0) == summary.None {
		return nil
	}
	return c.node(c.frameIn(fn, allCalls), fn.param(0))
}

// approach follows the leads that do not depend on the operation's value.
func (c *collector) approach(e edge, all *approaches) {
	for _, fn := range all.by[made] {
		c.answerFor(e, fn)
	}
	if len(all.by[escaped]) > 0 {
		c.fanOut(e, fanKey{at: e.at(), how: escaped}, func() (frames []*frame) {
			for _, fn := range all.by[escaped] {
				frames = append(frames, c.frame(frameKey{fn: fn, mode: unseenCalls, outer: c.frameIn(fn, allCalls).outer}))
			}
			return frames
		})
	}
	e.namedOnly = true
	for _, fn := range all.by[stored] {
		c.connect(e, c.frameIn(fn, allCalls))
	}
}

// answerFor follows a function where it is made: its maker answers for what it captures.
func (c *collector) answerFor(e edge, fn *function) {
	if fn.body.isRoot && e.from.mode == openTexts {
		return
	}
	key := frameKey{fn: fn, mode: unseenCalls}
	if fn.scope != 0 {
		if key.outer = c.around(e.from.frame, fn.Parent); fn.body.isRoot && !fn.Is(summary.Relays) && len(c.deciding[fn]) == 0 {
			key.mode = allCalls // its own texts may decide, now that the maker's are known
		}
	} else if op := e.at().op(); op.Code == summary.Box && c.typeAt(e.at()) == fn.body.receiver {
		key.receiver = c.node(e.from.frame, op.Arg(0))
	}
	c.connect(e, c.beside(e.from.frame, key))
}

// isAnsweredByMaker reports whether a call of an own function value can be left
// out: it gives no text, and the frame cannot tell its callers' values apart.
func isAnsweredByMaker(e edge, fn *function) bool {
	return fn.body.isOwn && !fn.Is(summary.Synthetic) && !fn.takesText && (fn.method() == "" || e.from.mode == allCalls)
}

// isDeferred reports whether a call is judged only if a parameter decides (R10).
func isDeferred(e edge, fn *function) bool {
	return fn.body.isRoot && !fn.Is(summary.Synthetic) && e.from.mode == openTexts
}

func (c *collector) call(e edge, t target) {
	if isDeferred(e, t.fn) {
		call := &deferredCall{edge: e, target: t}
		c.deferred[t.fn] = append(c.deferred[t.fn], call)
		for _, param := range c.deciding[t.fn] {
			c.askCaller(call, param)
		}
	} else {
		c.connect(e, c.frameFor(e, t))
	}
}

// A call is compared with this many earlier calls of its function.
const maxCompared = 16

// frameFor returns a frame for a call. An earlier call's will do if it was
// given the same for each parameter that its sends depended on.
func (c *collector) frameFor(e edge, t target) *frame {
	earlier := c.finished[t.fn]
	isNearRoot := e.from.depth < farDepth && (e.from.mode == openTexts || e.from.origin != nil && !e.from.origin.isShared)
	if !isNearRoot && c.exceeds(tooManyEdges, c.edges+1, t.fn.body) {
		return c.frameIn(t.fn, allCalls)
	}
	given := make([]value, len(t.fn.params))
	isAlike := func(f *frame) bool {
		for i, param := range t.fn.params {
			if f.nodes.at(param) == nil {
				continue
			} else if given[i] == nil {
				c.ask(func(reader *node) {
					given[i] = c.param(&frame{frameKey: frameKey{fn: t.fn, caller: e.from.frame, call: e.ref, receiver: t.receiver}}, param, reader)
				})
			}
			if !slices.Equal(given[i], f.nodes.at(param).value) {
				return false
			}
		}
		return f.outer == t.outer
	}
	for _, v := range slices.Backward(earlier[max(len(earlier)-maxCompared, 0):]) {
		if (!v.isCoarse || !isNearRoot) && isAlike(v.frame) {
			if v.isCoarse {
				c.merges++
			}
			return v.frame
		}
	}
	f := c.enter(e.from.frame, e.ref, t)
	if f.mode == allCalls && t.fn.scope == 0 && t.fn.takesText && e.at().op().Code == summary.Call {
		return c.frameAt(e.at(), t.fn)
	}
	return f
}

// decides notes that a parameter of an own function decides a destination.
func (c *collector) decides(hole string) {
	param := c.open[hole]
	if fn := param.function(); !slices.Contains(c.deciding[fn], param) {
		c.deciding[fn], c.decided = append(c.deciding[fn], param), append(c.decided, param)
	}
}

func (c *collector) askCallers(param point) {
	fn := param.function()
	for _, call := range c.deferred[fn] {
		c.askCaller(call, param)
	}
	// Callers that cannot be seen are judged where the function stands.
	var unseen value
	c.ask(func(reader *node) { unseen = c.value(c.frameIn(fn, unseenCalls), param.ref, reader) })
	if !slices.Equal(unseen, nilValue) && (c.importable || !slices.Equal(unseen, aboveValue)) {
		c.addRoot(c.frameIn(fn, unseenCalls))
	}
}

// askCaller judges a call, unless it only passes its own parameters on.
func (c *collector) askCaller(call *deferredCall, param point) {
	if call.isMade {
		return
	}
	var given value
	c.ask(func(reader *node) { given = c.value(call.from.frame, call.at().op().Arg(int(param.op().N)), reader) })
	if slices.ContainsFunc(given, func(t destination.Term) bool { return t.Leading() != destination.Param }) || param.op().N == 0 {
		call.isMade = true
		c.connect(call.edge, c.frameFor(call.edge, call.target))
		return
	}
	for _, t := range given {
		for hole := range t.Text().Holes {
			if hole.Kind == destination.Param {
				c.decides(hole.Key)
			}
		}
	}
}
