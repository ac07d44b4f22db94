package egress

import (
	"slices"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/internal/static/destination"
	"github.com/zerotelemetry/zerotelemetry/internal/static/observed"
	"github.com/zerotelemetry/zerotelemetry/internal/static/stubs"
	"github.com/zerotelemetry/zerotelemetry/internal/static/summary"
)

// A send is one place that sends, its root, with one destination.
type send struct {
	sendKey
	hits []*hit

	digest, asUnproven uint64 // once it is placed; see [send.digestOf]
}

type sendKey struct {
	root    point
	kind    stubs.Kind
	program string // for a child process
	verdict destination.Verdict
}

// A hit is a send in one frame.
type hit struct {
	edge
	// through, if set, holds the transports that carry it out. It counts only if
	// one of them passes the address on (R12).
	through []*vertex
}

// A way is how a sink reaches its destination.
type way struct {
	isDirect   bool
	isLost     bool
	transports []target
	proxies    value
}

// sink judges a Send, or a call that has a shape.
func (c *collector) sink(e edge) {
	op := e.at().op()
	kind, to, via, method := stubs.Kind(op.N), op.Arg(0), op.Arg(1), string(roundTrip)
	var network ref
	if op.Code == summary.Invoke {
		kind, to, via, method = stubs.Request, op.Arg(1), op.Arg(0), string(op.Sym)
		if last := len(op.Args) - 1; summary.Shape(op.N) == summary.DialShape {
			kind, to, network = stubs.Dial, op.Arg(last), op.Arg(max(last-1, 0))
		}
	}
	var addresses, means, networks value
	var w way
	c.ask(func(reader *node) {
		get := func(r ref) value {
			if r == summary.None {
				return emptyText
			}
			return c.unwrapped(c.value(e.from.frame, r, reader), reader)
		}
		if addresses, means = get(to), get(via); kind != stubs.Run && kind != stubs.Syscall {
			networks, w = c.closed(get(network), reader), c.wayOf(c.closed(means, reader), method, reader)
		}
	})
	if len(addresses) == 0 {
		addresses = computedValue // nothing in sight sets it
	}
	if op.Code == summary.Invoke && len(w.transports) > 0 {
		addresses = destination.Reshaped(addresses, networks, summary.Shape(op.N) == summary.URLShape)
	}
	switch {
	case kind == stubs.Run:
		c.command(e, addresses, means)
	case kind == stubs.Syscall:
		c.systemCall(e, addresses, means)
	case len(networks) > 0 && !slices.ContainsFunc(networks, func(t destination.Term) bool { return !destination.IsLocalNetwork(t.Text()) }):
		e.from.staysPut = true
	default:
		c.connectVia(e, kind, addresses, w)
	}
}

// wayOf reads a network, a driver's name or a client.
func (c *collector) wayOf(via value, method string, reader *node) (w way) {
	isKnown := false
	for _, t := range via {
		switch {
		case t.IsProxy():
			w.proxies = append(w.proxies, t)
		case t.Thing() != 0:
			found := c.dispatch(value{t}, method, reader)
			w.transports, w.isLost = append(w.transports, found.targets...), w.isLost || found.isLost()
			w.isDirect, isKnown = w.isDirect || len(found.unknown) > 0 || found.isDefault || len(found.targets) == 0, true
		case t.Text() != nilValue[0].Text():
			w.isDirect, isKnown = w.isDirect || !destination.IsLocalNetwork(t.Text()), true
			w.isLost = w.isLost || t == lostValue[0]
		}
	}
	w.isDirect = w.isDirect || !isKnown
	return w
}

func (c *collector) connectVia(e edge, kind stubs.Kind, addresses value, w way) {
	var through []*vertex
	for _, t := range w.transports {
		through = append(through, c.connect(e, c.beside(e.from.frame, frameKey{fn: t.fn, mode: relayed, outer: t.outer, receiver: t.receiver})))
	}
	if w.isLost {
		c.callAll(e, summary.AnyMethod)
	}
	if w.isDirect {
		through = nil
	} else if through == nil {
		e.from.staysPut = true
		return
	}
	isReported := slices.ContainsFunc(addresses, func(t destination.Term) bool { return c.verdictOf(kind, t).State != destination.Local })
	for _, proxy := range w.proxies {
		// A proxy of which nothing is known only reroutes what is reported anyway.
		v := destination.JudgeAddress(proxy.Text())
		if proxy.Doubtful && v.State == destination.Known {
			v = destination.Verdict{State: destination.Unproven}
		}
		if !isReported || v != (destination.Verdict{State: destination.Unproven}) {
			c.note(&hit{edge: e}, stubs.Dial, "", v)
		}
	}
	if kind == stubs.Servers {
		addresses = addresses.Servers()
	}
	isCut := addresses.Has(destination.Words) || addresses.Has(destination.Lost)
	for _, t := range addresses {
		v := c.verdictOf(kind, t)
		if isCut && v.Port == "80" && !v.IsIP() {
			v.Port = "" // the same host with https may be among what was dropped
		}
		if t.At != destination.MapKey {
			c.note(&hit{e, through}, kind, "", v)
		}
	}
}

type judgedTerm struct {
	kind stubs.Kind
	term destination.Term
}

// verdictOf remembers, since a sink has much the same addresses in all its frames.
func (c *collector) verdictOf(kind stubs.Kind, t destination.Term) destination.Verdict {
	v, isKnown := c.verdicts[judgedTerm{kind, t}]
	if !isKnown {
		v = judge(kind, t)
		c.verdicts[judgedTerm{kind, t}] = v
	}
	return v
}

func judge(kind stubs.Kind, t destination.Term) (v destination.Verdict) {
	switch kind {
	case stubs.Socket:
		return destination.JudgeFamily(t.Text())
	case stubs.RawIP:
		return destination.JudgeRawNetwork(t.Text())
	case stubs.Request:
		v = destination.JudgeURL(t.Text())
	case stubs.Servers:
		v = destination.JudgeTarget(t.Text())
	default:
		v = destination.JudgeDial(t.Text())
	}
	resolves := kind == stubs.Resolve || kind == stubs.ResolveAddress
	switch {
	case v.State == destination.Answer && (kind == stubs.Datagram || resolves), resolves && v.IsIP():
		return destination.Verdict{}
	case (kind == stubs.Dial || kind == stubs.ResolveAddress) && t.Text().IsLiteral() && !strings.ContainsAny(string(t.Text()), ".:"):
		// A bare word has no port, and is some other use of the same variable.
		return destination.Verdict{}
	case v.State == destination.Answer:
		return destination.Verdict{State: destination.Unproven, Origin: observed.Origin{Kind: observed.Request}}
	case v.State == destination.Known && t.Doubtful:
		return destination.Verdict{State: destination.Unproven}
	case kind == stubs.Lookup || resolves:
		v.Port = ""
	}
	return v
}

func (c *collector) command(e edge, line, stdin value) {
	runs, isUnknown := destination.JudgeCommand(line, stdin)
	if e.at().op().Arg(1) != summary.None { // what it does with no input is judged where it is made
		anyway, _ := destination.JudgeCommand(line, nil)
		runs, isUnknown = slices.DeleteFunc(runs, func(r destination.Run) bool {
			return r.Program != "" && r.Verdict.State != destination.Pending && slices.Contains(anyway, r)
		}), false
	}
	if c.isSpent && (line.Has(destination.Lost) || stdin.Has(destination.Lost)) {
		runs = append(runs, destination.Run{Verdict: destination.Verdict{State: destination.Unproven}})
	}
	isOpen := false
	for _, run := range runs {
		isOpen = isOpen || run.Verdict.State == destination.Pending
		c.note(&hit{edge: e}, stubs.Run, run.Program, run.Verdict)
	}
	if isUnknown && !isOpen && e.at().body.isRoot {
		c.graph.unknownPrograms = append(c.graph.unknownPrograms, e.at())
	}
}

// systemCall judges a system call that may be socket.
func (c *collector) systemCall(e edge, families, traps value) {
	for _, trap := range traps {
		if hole, _ := trap.Text().Lone(); hole.Kind == destination.Param {
			c.decides(hole.Key)
		} else if trap.Text() == destination.SocketCall {
			c.connectVia(e, stubs.Socket, families, way{isDirect: true})
		}
	}
}

func (c *collector) note(h *hit, kind stubs.Kind, program string, v destination.Verdict) {
	switch {
	case v.State == destination.Local:
	case v.State == destination.Pending:
		c.decides(v.Param)
	case v.State == destination.Relayed:
		h.from.passes = append(h.from.passes, h)
	case v == theCallers && !c.importable: // an importer in this module judges it
	default:
		key := sendKey{h.at(), kind, program, v}
		if c.sends[key] == nil {
			c.sends[key] = &send{sendKey: key}
			c.graph.sends = append(c.graph.sends, c.sends[key])
		}
		c.sends[key].hits = append(c.sends[key].hits, h)
	}
}

// dropExcused drops the hits whose transports all keep them on the machine (R12).
func (c *collector) dropExcused() {
	passing := map[*vertex]bool{}
	var counts func(h *hit) bool
	counts = func(h *hit) bool {
		return h.through == nil || slices.ContainsFunc(h.through, func(transport *vertex) bool {
			passes, known := passing[transport]
			if !known {
				passing[transport] = false
				passes = passesOn(transport, counts)
				passing[transport] = passes
			}
			return passes
		})
	}
	for _, s := range c.graph.sends {
		s.hits = slices.DeleteFunc(s.hits, func(h *hit) bool { return !counts(h) })
	}
}

// passesOn reports whether a transport may reach the address that it is given.
func passesOn(transport *vertex, counts func(*hit) bool) bool {
	staysPut := false
	seen, seenFans := map[*vertex]bool{transport: true}, map[*fan]bool{}
	for queue := []*vertex{transport}; len(queue) > 0; queue = queue[1:] {
		v := queue[0]
		if slices.ContainsFunc(v.passes, counts) || v != transport && v.mode == allCalls && len(v.fn.params) > 0 && !v.staysPut {
			return true
		}
		staysPut = staysPut || v.staysPut || len(v.passes) > 0
		visit := func(callee *vertex) {
			if !seen[callee] && callee.mode != relayed {
				seen[callee], queue = true, append(queue, callee)
			}
		}
		for _, callee := range v.callees {
			visit(callee)
		}
		for _, f := range v.fansOut {
			for i := 0; !seenFans[f] && i < len(f.frames); i++ {
				visit(f.frames[i].vertex)
			}
			seenFans[f] = true
		}
	}
	// It may write the address to a proxy, unless it never looks at it, or is
	// the module's own round tripper and sends nothing at all.
	fn := transport.fn
	looks := slices.ContainsFunc(fn.params[min(1, len(fn.params)):], func(r ref) bool { return r != summary.None && holdsText(&fn.body.Ops[r]) })
	return !staysPut && looks && !(fn.body.isOwn && fn.method() == string(roundTrip) && len(transport.callees)+len(transport.fansOut) == 0)
}
