package trigger

import (
	"cmp"
	"slices"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/internal/static/trigger/framework"
	"github.com/zerotelemetry/zerotelemetry/internal/static/trigger/sketch"
	"github.com/zerotelemetry/zerotelemetry/internal/static/trigger/term"
)

// This file has rule 5: what becomes of values that leave the code that is followed.

// A handedObject has been given away as an "any".
type handedObject struct {
	site     *site
	object   *atom
	reflects bool // the receiver may call any of its methods
}

// callOutside gives back, as results, whatever goes in. A function that returns a
// function is a wrapper, and calls nothing itself.
func (p *program) callOutside(s *site, index int32) {
	call := &s.inst.Calls[index]
	wraps := false
	for _, ref := range s.inst.results[index] {
		result, kind := p.nodeOf(s.inst, ref), s.inst.Exprs[ref].Kind
		wraps = wraps || kind == sketch.Function
		if kind == sketch.Any {
			p.put(result, p.outside)
		}
		for _, arg := range call.Args[1:] {
			if given := s.inst.expr(arg).Kind; given == kind || given == sketch.Holder || given == sketch.Any && kind == sketch.Function {
				p.pour(p.nodeOf(s.inst, arg), result)
			}
		}
	}
	path, _ := sketch.Split(call.Symbol)
	first, _, _ := strings.Cut(path, "/")
	for _, arg := range call.Args[1:] {
		switch kind := s.inst.expr(arg).Kind; {
		case s.inst.isCarrier(arg):
			if p.rowOf(call.Symbol).Role != framework.Pass {
				p.request(s, arg)
			}
		case kind == sketch.Any:
			p.handAsAny(s, arg, strings.Contains(first, ".") || p.rowOf(call.Symbol).Role == framework.Reflect)
		case kind == sketch.Interface || kind == sketch.Function && !wraps:
			p.handOver(s, arg, false)
		}
	}
}

// handOver calls a value as code that is not followed would. That looks inside a
// container only if it is known to be meant for running.
func (p *program) handOver(from *site, ref sketch.Ref, opens bool) {
	e := from.inst.expr(ref)
	value := p.nodeOf(from.inst, ref)
	if value == nil || e.Kind >= sketch.Any && !opens {
		return
	}
	methods := ""
	if e.Op == sketch.OpAs {
		methods = e.Text
	}
	// A function that has been made an interface is called once, and not for each method.
	for i, method := range strings.Split(methods, ",") {
		s := *from
		s.isOutside, s.method = true, method
		p.watch(value, func(a *atom) {
			if a.kind == objectAtom || a.kind == crowdAtom || a.kind <= literalAtom && i == 0 {
				p.invoke(&s, a)
			}
		})
	}
}

func (p *program) handAsAny(s *site, ref sketch.Ref, reflects bool) {
	p.watch(p.nodeOf(s.inst, ref), func(a *atom) {
		if owner := p.packageOf(a.symbol); a.kind == objectAtom && owner != nil {
			if p.put(p.loose, a.unlisted()); owner.own {
				p.handed = append(p.handed, handedObject{s, a, reflects})
			}
		}
	})
}

func (p *program) handAll(s *site, call *sketch.Call) {
	for _, arg := range call.Args[1:] {
		p.handOver(s, arg, true)
	}
}

func (p *program) wireRow(s *site, index int32, row *framework.Row) {
	call := &s.inst.Calls[index]
	switch row.Role {
	case framework.Handler, framework.Group:
		inst := s.inst
		p.handAll(p.under(s, &label{Handler, func() []string { return []string{p.pattern(inst, call, row)} }}, noVertex), call)
	case framework.Subrouter:
		s.router = index + 1
		p.handAll(s, call)
	case framework.Go, framework.Timer:
		s.marks, s.isTimer = s.marks|sketch.Background, row.Role == framework.Timer
		p.handAll(s, call)
	case framework.Schedule:
		s.marks |= timing
		p.handAll(s, call)
	case framework.Every:
		s.marks |= sketch.Repeats
		p.handAll(s, call)
	case framework.Create, framework.Children, framework.Action, framework.Execute, framework.Hook:
		p.wireCommandCall(s, index, row)
	case framework.Decode:
		p.watch(p.nodeOf(s.inst, argument(call, row.Into)), func(a *atom) {
			if a.kind == objectAtom {
				p.decoded = append(p.decoded, decoding{s.inst, call, row, a.symbol})
				p.commandsIn(s, a.symbol, formatOf(row), nil)
			}
		})
	case framework.Request:
		p.request(s, call.Args[0])
		p.callOutside(s, index)
	case framework.Flag: // its functions run only if it is given
		inst := s.inst
		if slices.ContainsFunc(call.Args, func(arg sketch.Ref) bool { return inst.expr(arg).Kind == sketch.Function }) {
			s = p.under(s, &label{Command, func() []string { return []string{"-" + cmp.Or(p.nameIn(p.scopeOf(inst), call, row.Name), "*")} }}, noVertex)
		}
		p.callOutside(s, index)
	default:
		if p.callOutside(s, index); row.Role == framework.Pass && s.inst.expr(call.Args[0]).Kind == sketch.Holder {
			for _, ref := range s.inst.results[index] {
				p.pour(p.nodeOf(s.inst, call.Args[0]), p.nodeOf(s.inst, ref))
			}
		}
	}
}

// register makes each method of a service a handler.
func (p *program) register(from *site, service sketch.Ref) {
	for method := range strings.SplitSeq(from.inst.expr(service).Text, ",") {
		s := p.under(from, named(Handler, method), noVertex)
		s.method = method
		p.watch(p.nodeOf(from.inst, service), func(a *atom) { p.invoke(s, a) })
	}
}

// pattern names a handler, such as "POST /api/signup". Middleware is for all
// that is beneath its router.
func (p *program) pattern(inst *instance, call *sketch.Call, row *framework.Row) string {
	sc := p.scopeOf(inst)
	pattern := p.prefix(sc, call, row)
	switch {
	case row.Path == framework.None && row.As != "":
		return row.As
	case row.Role == framework.Group || row.Path == framework.None:
		return strings.TrimSuffix(pattern, "/") + "/*"
	case row.Method != framework.None:
		return p.wording(sc, argument(call, row.Method)) + " " + pattern
	case row.As != "":
		return row.As + " " + pattern
	}
	return pattern
}

// prefix joins a call's path to that of its router. As a term, a router is its prefix.
func (p *program) prefix(sc *scope, call *sketch.Call, row *framework.Row) string {
	outer, _ := p.value(sc, call.Args[0]).Known()
	if outer == term.NotNil {
		outer = ""
	}
	if row.Path == framework.None {
		return outer
	}
	path := p.wording(sc, argument(call, row.Path))
	if outer == "" || path == "" {
		return outer + path
	}
	return strings.TrimSuffix(outer, "/") + "/" + strings.TrimPrefix(path, "/")
}

// wording returns a text, with a star for each part of it that is not known.
func (p *program) wording(sc *scope, ref sketch.Ref) string {
	if text, ok := p.value(sc, ref).Known(); ok {
		return text
	}
	if e := sc.inst.expr(ref); e.Op == sketch.OpConcat {
		return p.wording(sc, e.A) + p.wording(sc, e.B)
	}
	return "*"
}
