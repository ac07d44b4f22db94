package trigger

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/zerotelemetry/zerotelemetry/internal/static/trigger/framework"
	"github.com/zerotelemetry/zerotelemetry/internal/static/trigger/sketch"
	"github.com/zerotelemetry/zerotelemetry/internal/static/trigger/term"
)

// values turns expressions into terms, on demand.
type values struct {
	inputIndex
	slotTerms  map[slotKey]*term.Term
	editors    map[vertexID]map[*instance]bool // what the labels above a body run
	runs       map[string]map[*instance]bool   // the same, by the labels
	calls      map[callKey]*scope
	constants  map[string]*term.Term
	argumentOf map[vertexID]term.Input // by which a region is a command
	choices    map[*instance]choice

	nesting int
	// cuts counts the cycles and caps that have been met. A term that was made
	// meanwhile may be vaguer than it need be, and is forgotten afterwards.
	cuts    int
	tainted []memoKey
}

type memoKey struct {
	scope *scope
	ref   sketch.Ref
}

type slotKey struct {
	symbol string
	edits  uint64 // the writes that are left out, a bit each
}

type callKey struct {
	inst *instance
	body int32
	args string
}

func newValues() values {
	return values{
		inputIndex: newInputIndex(), slotTerms: map[slotKey]*term.Term{}, editors: map[vertexID]map[*instance]bool{}, runs: map[string]map[*instance]bool{},
		calls: map[callKey]*scope{}, constants: map[string]*term.Term{}, argumentOf: map[vertexID]term.Input{}, choices: map[*instance]choice{},
	}
}

// A scope is an instance, with some of its locals given.
type scope struct {
	inst   *instance
	given  map[int32]*term.Term
	depth  int // of calls
	terms  map[sketch.Ref]*term.Term
	params map[int32]*term.Term
}

// Past these caps a value is unknown, so a switch may be missed but is not made up.
const (
	maxTermNesting = 120
	maxCallDepth   = 5
	maxCallers     = 32
	maxTargets     = 4
)

func newScope(inst *instance) *scope { return &scope{inst: inst, terms: map[sketch.Ref]*term.Term{}} }

func (p *program) scopeOf(inst *instance) *scope {
	if inst.scope == nil {
		inst.scope = newScope(inst)
	}
	return inst.scope
}

func (p *program) constant(text string) *term.Term {
	if p.constants[text] == nil {
		p.constants[text] = term.Constant(text)
	}
	return p.constants[text]
}

func (p *program) value(sc *scope, ref sketch.Ref) *term.Term {
	switch e := sc.inst.expr(ref); {
	case ref == sketch.True:
		return term.True
	case e.Op == sketch.OpUnknown:
		return term.Unknown
	case e.Op == sketch.OpConst:
		return p.constant(e.Text)
	}
	t, ok := sc.terms[ref]
	if t != nil {
		return t
	}
	if ok || p.nesting >= maxTermNesting {
		p.cuts++
		return term.Unknown
	}
	p.spend(10)
	sc.terms[ref] = nil
	cuts := p.cuts
	p.nesting++
	t = p.compute(sc, sc.inst.expr(ref))
	p.nesting--
	if sc.terms[ref] = t; p.nesting > 0 && p.cuts > cuts {
		p.tainted = append(p.tainted, memoKey{sc, ref})
	}
	if p.nesting == 0 {
		for _, key := range p.tainted {
			delete(key.scope.terms, key.ref)
		}
		p.tainted = p.tainted[:0]
	}
	return t
}

func (p *program) compute(sc *scope, e *sketch.Expr) *term.Term {
	a, b := func() *term.Term { return p.value(sc, e.A) }, func() *term.Term { return p.value(sc, e.B) }
	apply := func(name string) *term.Term {
		if x := a(); !x.IsVague() {
			return term.Apply(name, x, b())
		}
		return term.Unknown
	}
	switch e.Op {
	case sketch.OpLocal:
		return p.localValue(sc, e)
	case sketch.OpGlobal, sketch.OpField:
		return p.slotValue(sc, e)
	case sketch.OpResult:
		return p.callValue(sc, e)
	case sketch.OpFunc, sketch.OpClosure, sketch.OpCommand, sketch.OpChannel:
		return p.constant(term.NotNil)
	case sketch.OpBox:
		if inner := a(); inner.HasInputs() || inner == term.File {
			return inner
		}
		return p.constant(term.NotNil)
	case sketch.OpNew:
		return p.newValue(sc, e)
	case sketch.OpAs, sketch.OpAddress, sketch.OpEntry, sketch.OpKeyed, sketch.OpBound:
		return a()
	case sketch.OpIndex:
		return term.Index(a(), b())
	case sketch.OpSlice:
		return term.Slice(a(), b())
	case sketch.OpTag:
		now := p.constant([]string{"", "true"}[e.A])
		return term.Equal(term.Read(term.Input{Kind: term.Tag, Name: e.Text}, term.Text, now, 0), now)
	case sketch.OpEach:
		return p.eachValue(sc, e)
	case sketch.OpNot:
		return term.Not(a())
	case sketch.OpAnd:
		return term.And(a(), b())
	case sketch.OpOr:
		return term.Or(a(), b())
	case sketch.OpEqual:
		return apply("equal")
	case sketch.OpLess:
		return apply("less")
	case sketch.OpConcat:
		return apply("concat")
	case sketch.OpLen:
		if sc.inst.expr(e.A).Kind == sketch.Text {
			return term.Apply("len", a())
		}
	}
	return term.Unknown
}

// newValue is a list of constants, what a pointer to a plain value points to, or
// just not nil.
func (p *program) newValue(sc *scope, e *sketch.Expr) *term.Term {
	if e.B == 0 && e.Kind < sketch.Pointer {
		return p.value(sc, e.A)
	}
	if e.B == 0 || e.Kind != sketch.Pointer {
		return p.constant(term.NotNil)
	}
	var texts []string
	for _, element := range sc.inst.elements(e.A, nil) {
		text, ok := p.value(sc, element).Known()
		if !ok {
			return term.Unknown
		}
		texts = append(texts, text)
	}
	return term.List(texts)
}

func (fn *function) elements(list sketch.Ref, all []sketch.Ref) []sketch.Ref {
	switch e := fn.expr(list); {
	case e.Op == sketch.OpBoth:
		return fn.elements(e.B, fn.elements(e.A, all))
	case e.Op == sketch.OpAs || e.Op == sketch.OpNew && e.B > 0:
		return fn.elements(e.A, all)
	}
	return append(all, list)
}

func (p *program) eachValue(sc *scope, e *sketch.Expr) *term.Term {
	writes := sc.inst.writesTo(e.B)
	if len(writes) != 1 || sc.inst.expr(writes[0].Value).Op != sketch.OpIndex {
		return term.Unknown
	}
	names := p.value(sc, sc.inst.expr(writes[0].Value).A).Elements()
	if len(names) == 0 {
		return term.Unknown
	}
	all := term.True
	for _, name := range names {
		round := newScope(sc.inst)
		round.depth, round.given = sc.depth, map[int32]*term.Term{e.B: p.constant(name)}
		for local, t := range sc.given {
			round.given[local] = t
		}
		all = term.And(all, p.value(round, e.A))
	}
	return all
}

func (p *program) callValue(sc *scope, e *sketch.Expr) *term.Term {
	call := &sc.inst.Calls[e.A]
	if row := p.rowOf(call.Symbol); row.Role != "" {
		return p.rowValue(sc, call, row, e)
	}
	var targets []target
	if sc.inst.base != noVertex {
		targets = sc.inst.targets[e.A]
	}
	if call.Mode == sketch.Static && len(targets) == 0 {
		// Only a question with a fixed subject is worth loading a package for.
		if e.Kind == sketch.Bool && !slices.ContainsFunc(call.Args, func(arg sketch.Ref) bool { return arg != sketch.Unknown && sc.inst.expr(arg).Op != sketch.OpConst }) &&
			sc.inst.pkg.followed {
			p.fetch(call.Symbol)
		}
		if fn := p.functions[call.Symbol]; fn != nil {
			targets = []target{{inst: p.sharedOutside(fn)}}
		}
	}
	if len(targets) == 0 || len(targets) > maxTargets || sc.depth >= maxCallDepth {
		return term.Unknown
	}
	var all []*term.Term
	for _, t := range targets {
		switch row := framework.Of(t.symbol); {
		case t.inst != nil:
			all = append(all, p.resultOf(p.scopeOfCall(sc, call, t), t.body, e.B))
		case row.Role != "":
			all = append(all, p.rowValue(sc, call, row, e))
		default:
			return term.Unknown
		}
	}
	return term.Union(all...)
}

// scopeOfCall gives a callee this call's plain arguments. Those that are
// pointers or code are left to all of its callers.
func (p *program) scopeOfCall(sc *scope, call *sketch.Call, t target) *scope {
	given := map[int32]*term.Term{}
	var key []byte
	for i, param := range t.inst.Bodies[t.body].Params {
		arg := argument(call, i)
		if param == sketch.NoLocal || i == 0 && call.Mode != sketch.Static {
			continue
		}
		if e := sc.inst.expr(arg); e.Kind < sketch.Pointer || e.Op == sketch.OpNew && e.B > 0 && e.Kind == sketch.Pointer {
			given[param] = p.value(sc, arg)
			key = fmt.Appendf(key, "%p", given[param])
		}
	}
	if len(given) == 0 {
		return p.scopeOf(t.inst)
	}
	k := callKey{t.inst, t.body, string(key)}
	if p.calls[k] == nil {
		p.calls[k] = newScope(t.inst)
		p.calls[k].given, p.calls[k].depth = given, sc.depth+1
	}
	return p.calls[k]
}

// resultOf is any value that a body returns under conditions that hold. What it
// returns with an error is taken not to be used.
func (p *program) resultOf(sc *scope, body, index int32) *term.Term {
	results := sc.inst.Bodies[body].Results
	if int(index) == len(results)-1 && results[index] == sketch.NoLocal {
		return p.refusal(sc, body)
	} else if int(index) >= len(results) || results[index] == sketch.NoLocal {
		return term.Unknown
	}
	writes := slices.DeleteFunc(slices.Clone(sc.inst.writesTo(results[index])), func(w write) bool { return w.How == sketch.Fails })
	var all []*term.Term
	for _, w := range writes {
		returned := p.value(sc, w.Value)
		if len(writes) > 1 {
			returned = term.If(p.guard(sc, w.Region, sketch.NoRegion, true), returned, term.Never)
		}
		all = append(all, returned)
	}
	if len(all) == 0 {
		return term.Unknown
	}
	// A function that a tag takes away has a twin, which returns who knows what.
	if built := sc.inst.Regions[0].Cond; built != sketch.True {
		return term.If(p.value(sc, built), term.Union(all...), term.Unknown)
	}
	return term.Union(all...)
}

// refusal is the error that a body returns: it is not nil if an opt-out is given.
// One for want of an input is left out, as rule 20 has it.
func (p *program) refusal(sc *scope, body int32) *term.Term {
	result := term.Unknown
	for _, region := range sc.inst.Bodies[body].Refusals {
		cond := p.guard(sc, region, sketch.NoRegion, true)
		if verdict := term.Not(cond).Judge(); !verdict.Off && !verdict.Unsure && len(verdict.Stops) > 0 && !slices.ContainsFunc(verdict.Stops, func(s term.Stop) bool {
			return s.Text == "" && s.Type != term.Bool || s.Type == term.Number || s.Type == term.Text && s.Kind != term.Env
		}) {
			result = term.If(cond, p.constant(term.NotNil), result)
		}
	}
	return result
}

// guard joins the conditions on the way to a region, from where that way leaves
// the one to another. Unless it is exact, early exits count only if an input
// decides them.
func (p *program) guard(sc *scope, region, other int32, exact bool) *term.Term {
	regions := sc.inst.Regions
	all := term.True
	for regions[region].Parent != sketch.NoRegion {
		for other > region {
			other = regions[other].Parent
		}
		if other == region {
			break
		}
		if cond := p.value(sc, regions[region].Cond); exact || regions[region].Marks&sketch.Rest == 0 || cond.HasInputs() && regions[region].Marks&sketch.Failing == 0 {
			all = term.And(all, cond)
		}
		region = regions[region].Parent
	}
	return all
}

func resultName(function string, index int32) string {
	if index == 0 {
		return function
	}
	return function + ":" + strconv.Itoa(int(index))
}
