package trigger

import (
	"slices"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/internal/static/trigger/framework"
	"github.com/zerotelemetry/zerotelemetry/internal/static/trigger/sketch"
)

// A site is a place from which code is called.
type site struct {
	inst   *instance
	vertex vertexID // in inst, or a label
	pos    sketch.Pos
	marks  sketch.Marks
	call   int32 // of inst, if the callee gets that call's arguments

	method, methods string // the one that is called on an object, of those that it must have

	isOutside bool // code that is not followed makes the call
	isLabel   bool // vertex is a label, or a command
	isTimer   bool
	isLost    bool
	stored    *sketch.Store // that puts the callee in a carrier
	router    int32         // the call, plus one, whose router the callee is given
	then      string        // the method that is called on what the callee returns

	forwarded []string // the embedded interfaces that have been followed
	isResult  bool     // the callee was itself returned to the outside
}

const noCall = -1

func (p *program) siteAt(inst *instance, region int32, pos sketch.Pos) *site {
	return &site{inst: inst, vertex: inst.vertex(region), pos: pos, marks: inst.Regions[region].Marks & timing, call: noCall}
}

// under returns a site like s, within a new label that s leads to.
func (p *program) under(s *site, l *label, needs vertexID) *site {
	inner := *s
	inner.vertex, inner.marks, inner.isLabel, inner.isLost = p.addVertex(vertex{label: l}), 0, true, false
	p.connect(edge{from: s.vertex, to: inner.vertex, needs: needs, pos: s.pos})
	return &inner
}

// rowOf returns no row for a library that is itself being checked.
func (p *program) rowOf(symbol string) *framework.Row {
	row := framework.Of(symbol)
	if row.Role == framework.Printf || row.Role == framework.NewError { // these are for the sketch
		return framework.Of("")
	}
	if row.Role != "" {
		if owner := p.packageOf(symbol); owner != nil && owner.own {
			return framework.Of("")
		}
	}
	return row
}

func (p *program) wireCall(inst *instance, index int32) {
	call := &inst.Calls[index]
	s, fn := p.siteAt(inst, call.Region, call.Start), p.functions[call.Symbol]
	if isOwn := fn != nil && fn.pkg.own; !isOwn && p.rowOf(call.Symbol).Role != "" {
		p.wireRow(s, index, p.rowOf(call.Symbol))
		return
	}
	switch {
	case call.Mode == sketch.Registers:
		p.register(s, call.Args[2])
	case call.Mode == sketch.Dynamic:
		s.call = index
		p.watch(p.nodeOf(inst, call.Fun), func(a *atom) { p.invoke(s, a) })
	case call.Mode == sketch.Virtual:
		own := new(*s)
		own.call, own.method, own.methods = index, sketch.Last(call.Symbol), inst.expr(call.Args[0]).Text
		p.virtual[own.method] = append(p.virtual[own.method], own)
		p.watch(p.nodeOf(inst, call.Args[0]), func(a *atom) {
			if p.invoke(own, a); a.kind == objectAtom && own.method != sketch.Carried && a.isCarrier && framework.Of(a.symbol+"."+own.method).Role == framework.Request {
				p.request(s, call.Args[0])
			}
		})
		if !p.isFollowed(call.Symbol) {
			p.callOutside(s, index)
		}
	case fn != nil:
		s.call = index
		p.enter(s, p.instanceFor(fn, s), 0, nil)
	default:
		p.callOutside(s, index)
	}
}

// invoke calls one of the things that a value can be.
func (p *program) invoke(s *site, a *atom) {
	if a.kind <= literalAtom || a.kind == objectAtom && s.method != "" {
		a.unlisted().isCalled = true
		if a.listing != nil && a.listing.Op == sketch.OpBound {
			s = p.under(s, named(Handler, a.listing.Text), a.maker)
		}
	}
	switch a.kind {
	case literalAtom:
		p.enter(s, a.inst, a.body, a)
	case funcAtom:
		if fn := p.functions[a.symbol]; fn != nil && p.rowOf(a.symbol).Role == "" {
			p.enter(s, p.instanceFor(fn, s), 0, a)
		} else {
			s.addTarget(target{symbol: a.symbol})
		}
	case objectAtom:
		if s.method != "" && p.implements(a.symbol, s.methods) {
			p.callMethod(s, a, a.symbol)
		}
	case actionAtom:
		s.addTarget(target{isAction: true})
		p.connect(edge{from: s.vertex, to: a.command.runs, needs: noVertex, pos: s.pos, marks: s.marks})
	case crowdAtom:
		p.callCrowd(s)
	case outsideAtom:
		if s.addTarget(target{}); s.method != "" {
			p.watch(p.loose, func(a *atom) { p.invoke(s, a) })
		}
	}
}

func (s *site) hasBodies() bool {
	return slices.ContainsFunc(s.inst.targets[s.call], func(t target) bool { return t.inst != nil })
}

func (s *site) addTarget(t target) {
	isSame := func(other target) bool { return other.inst == t.inst && other == t } // the first is much quicker
	if s.call != noCall && !slices.ContainsFunc(s.inst.targets[s.call], isSame) {
		s.inst.targets[s.call] = append(s.inst.targets[s.call], t)
	}
}

// edgeSteps makes the budget bound memory too.
const edgeSteps = 40

// enter connects a site to a body, which the value a stands for if it is not nil.
func (p *program) enter(s *site, inst *instance, index int32, a *atom) {
	p.spend(edgeSteps)
	if inst.pkg.calls++; inst.pkg.calls > maxCallsInto && !inst.pkg.own {
		panic(tangled{inst.pkg.Package})
	}
	if inst.calls++; inst.calls > maxCallsInto && len(inst.instances) > 1 {
		panic(overcopied{inst.Symbol})
	}
	body := &inst.Bodies[index]
	needs := noVertex
	if a != nil {
		needs = a.maker
	}
	if body.Event && !s.isLabel && (s.isOutside || inst.pkg.own && !s.inst.pkg.own) {
		s = p.under(s, named(Handler, inst.display()), needs)
	}
	e := edge{from: s.vertex, to: inst.vertex(body.Region), needs: needs, pos: s.pos, marks: s.marks, isLost: s.isLost, site: s, value: a}
	if s.isTimer && p.rearms(s, inst, index) {
		e.marks |= sketch.Repeats
	}
	p.connect(e)

	if a != nil {
		p.giveAnyReceiver(inst, body)
	}
	if s.call == noCall {
		if len(body.Results) > 0 && s.isOutside && !s.isResult {
			// Middleware returns the handler, and a factory the command.
			next := *s
			next.method, next.isResult = s.then, true
			p.watch(inst.local(body.Results[0]), func(a *atom) { p.invoke(&next, a) })
		}
		return
	}
	s.addTarget(target{inst: inst, body: index})
	for i, arg := range s.inst.Calls[s.call].Args {
		if from := p.nodeOf(s.inst, arg); from != nil && i < len(body.Params) && (i > 0 || s.method == "") {
			p.pour(from, inst.local(body.Params[i]))
			// What the callee puts in a container, the caller has too.
			if s.inst.expr(arg).Kind == sketch.Holder && len(inst.writesTo(body.Params[i])) > 0 {
				p.pour(inst.local(body.Params[i]), from)
			}
		}
	}
	for _, ref := range s.inst.results[s.call] {
		if i := int(s.inst.Exprs[ref].B); i < len(body.Results) {
			p.pour(inst.local(body.Results[i]), p.nodeOf(s.inst, ref))
		}
	}
}

// rearms reports whether a timer runs the very function that sets it.
func (p *program) rearms(s *site, inst *instance, body int32) bool {
	setter := p.regionOf(s.vertex)
	if setter == nil || inst.function != s.inst.function {
		return false
	}
	return body == setter.Body || setter.Body == 0 && slices.ContainsFunc(inst.Calls, func(call sketch.Call) bool {
		return call.Symbol == inst.Symbol && inst.Regions[call.Region].Body == body
	})
}

// maxEmbedding bounds the search for a method through embedded fields.
const maxEmbedding = 8

// findMethod returns a type's method, or else the embedded interfaces that may
// have it. It is unsure if that depends on a type that is not followed.
func (p *program) findMethod(symbol, name string) (fn *function, fields []string, unsure bool) {
	m, ok := p.methods[[2]string{symbol, name}]
	if !ok {
		m.fn, m.fields, m.unsure = p.searchMethod(symbol, name)
		p.methods[[2]string{symbol, name}] = m
	}
	return m.fn, m.fields, m.unsure
}

type foundMethod struct {
	fn     *function
	fields []string
	unsure bool
}

func (p *program) searchMethod(symbol, name string) (fn *function, fields []string, unsure bool) {
	level := []string{symbol}
	for range maxEmbedding {
		var deeper []string
		for _, symbol := range level {
			if fn := p.functions[symbol+"."+name]; fn != nil && fn.pkg.followed {
				return fn, fields, false
			}
			unsure = unsure || !p.isFollowed(symbol)
			if s := p.structs[symbol]; s != nil {
				for _, field := range s.Fields {
					if field.Embedded && field.Kind == sketch.Interface {
						fields = append(fields, symbol+"."+field.Name)
					} else if field.Embedded {
						deeper = append(deeper, field.Type)
					}
				}
			}
		}
		level = deeper
	}
	return nil, fields, unsure
}

// implements goes by the names of methods alone. It weeds out what has reached a
// call only by way of an "any" or a type assertion.
func (p *program) implements(symbol, methods string) bool {
	if !strings.Contains(methods, ",") {
		return true
	}
	key := [2]string{symbol, methods}
	does, ok := p.implemented[key]
	if !ok {
		does = !slices.ContainsFunc(strings.Split(methods, ","), func(name string) bool {
			fn, fields, unsure := p.findMethod(symbol, name)
			return fn == nil && len(fields) == 0 && !unsure
		})
		p.implemented[key] = does
	}
	return does
}

func (p *program) callMethod(s *site, a *atom, symbol string) {
	fn, fields, unsure := p.findMethod(symbol, s.method)
	if fn != nil {
		p.enter(s, p.instanceFor(fn, s), 0, a)
	} else if unsure {
		s.addTarget(target{})
	}
	for _, field := range fields {
		if !slices.Contains(s.forwarded, field) {
			s.forwarded = append(s.forwarded, field)
			// What is embedded need not have the outer type's other methods.
			p.watch(p.slot(field), func(inner *atom) {
				if inner.kind == objectAtom {
					p.callMethod(s, inner, inner.symbol)
				} else {
					p.invoke(s, inner)
				}
			})
		}
	}
}
