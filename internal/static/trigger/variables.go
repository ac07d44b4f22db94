package trigger

import (
	"cmp"
	"slices"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/internal/static/trigger/framework"
	"github.com/zerotelemetry/zerotelemetry/internal/static/trigger/sketch"
	"github.com/zerotelemetry/zerotelemetry/internal/static/trigger/term"
)

// This file has rule 18.

// A write is a store, or a call that binds a flag to a place.
type write struct {
	sketch.Store
	flag *sketch.Call
}

func (fn *function) allWrites() []write {
	if fn.writes != nil {
		return fn.writes
	}
	fn.writes = make([]write, 0, len(fn.Stores))
	for _, store := range fn.Stores {
		if store.How != sketch.Sends {
			fn.writes = append(fn.writes, write{Store: store})
		}
	}
	for i := range fn.Calls {
		call := &fn.Calls[i]
		if row := framework.Of(call.Symbol); row.Role == framework.Flag {
			place := argument(call, row.Into)
			if fn.expr(place).Op == sketch.OpAddress {
				place = fn.expr(place).A
			}
			if op := fn.expr(place).Op; op >= sketch.OpLocal && op <= sketch.OpField {
				fn.writes = append(fn.writes, write{sketch.Store{Place: place, Region: call.Region, Pos: call.End}, call})
			}
		}
	}
	slices.SortStableFunc(fn.writes, func(a, b write) int { return cmp.Compare(a.Pos, b.Pos) })
	return fn.writes
}

func (fn *function) writesTo(local int32) []write {
	if fn.byLocal == nil {
		fn.byLocal = map[int32][]write{}
		for _, w := range fn.allWrites() {
			if place := fn.expr(w.Place); place.Op == sketch.OpLocal {
				fn.byLocal[place.A] = append(fn.byLocal[place.A], w)
			}
		}
	}
	return fn.byLocal[local]
}

func (p *program) written(sc *scope, w write) *term.Term {
	switch {
	case w.flag != nil:
		return p.flagValue(sc, w.flag, framework.Of(w.flag.Symbol), sc.inst.expr(w.Place).Kind)
	case w.How == sketch.Changes || w.How == sketch.Equips:
		return term.Unknown
	}
	return p.value(sc, w.Value)
}

// localValue follows the writes before a read in their order. Those in other
// bodies, and those after it in a loop, may come at any time.
func (p *program) localValue(sc *scope, read *sketch.Expr) *term.Term {
	inst := sc.inst
	writes := inst.writesTo(read.A)
	current, isGiven := sc.given[read.A]
	if isGiven && len(writes) == 1 && writes[0].How == sketch.Defines {
		return current // a loop's variable
	}
	if !isGiven {
		current = p.paramValue(inst, read.A)
	}
	body := inst.Regions[read.B].Body
	var updates []*term.Term
	for _, w := range writes {
		switch in := inst.Regions[w.Region].Body; {
		case w.How == sketch.Defines && w.flag == nil:
			current = p.written(sc, w)
		case in == body && w.Pos <= read.Pos:
			current = term.If(p.guard(sc, w.Region, read.B, true), p.written(sc, w), current)
		case in < body && w.Pos <= read.Pos && inst.encloses(in, read.Pos):
			current = term.If(p.guard(sc, w.Region, sketch.NoRegion, false), p.written(sc, w), current)
		case in != body:
			updates = append(updates, term.If(p.guard(sc, w.Region, sketch.NoRegion, false), p.written(sc, w), term.Previous))
		case body > 0 || inst.isInLoop(read.B):
			updates = append(updates, term.Union(p.written(sc, w), term.Previous))
		}
	}
	return term.Slot(current, updates)
}

func (fn *function) encloses(body int32, pos sketch.Pos) bool {
	region := fn.Regions[fn.Bodies[body].Region]
	return region.Start <= pos && pos < region.End
}

func (fn *function) isInLoop(region int32) bool {
	for ; region != sketch.NoRegion; region = fn.Regions[region].Parent {
		if fn.Regions[region].Marks&sketch.Loop != 0 {
			return true
		}
	}
	return false
}

// paramValue is what any caller gives. It is unknown for a local that is no parameter.
func (p *program) paramValue(inst *instance, local int32) *term.Term {
	for _, body := range inst.Bodies {
		if i := slices.Index(body.Params, local); i >= 0 && inst.base != noVertex {
			sc := p.scopeOf(inst)
			if sc.params == nil {
				sc.params = map[int32]*term.Term{}
			}
			if sc.params[local] == nil {
				sc.params[local] = term.Unknown // for a function that passes it to itself
				sc.params[local] = p.argumentValue(inst.vertex(body.Region), i)
			}
			return sc.params[local]
		}
	}
	return term.Unknown
}

func (p *program) argumentValue(body vertexID, index int) *term.Term {
	var sites []*site
	for e := range p.into(body) {
		if p.isOpen(e, reached) {
			if sites = append(sites, e.site); len(sites) > maxCallers {
				return term.Unknown
			}
		}
	}
	if len(sites) == 0 || p.vertices[body].root != "" {
		return term.Unknown
	}
	var all []*term.Term
	for _, s := range sites {
		switch {
		case s == nil:
			return term.Unknown
		case s.router > 0:
			call := &s.inst.Calls[s.router-1]
			all = append(all, p.constant(p.prefix(p.scopeOf(s.inst), call, framework.Of(call.Symbol))))
		case s.call == noCall || index == 0 && s.inst.Calls[s.call].Mode != sketch.Static:
			all = append(all, term.Unknown)
		default:
			all = append(all, p.value(p.scopeOf(s.inst), argument(&s.inst.Calls[s.call], index)))
		}
	}
	return term.Union(all...)
}

// A placedWrite is one to a field or a package's variable.
type placedWrite struct {
	inst *instance
	write
}

func (p *program) slotValue(sc *scope, read *sketch.Expr) *term.Term {
	if row := framework.Of(read.Text); row.Role == framework.Arguments {
		return term.Arguments(row.From)
	} else if row.Role == framework.Words {
		return p.commandWord(sc, read)
	}
	if read.Op == sketch.OpGlobal && read.A != sketch.Unknown && len(p.writes[read.Text]) == 0 {
		return p.value(sc, read.A)
	}
	key := slotKey{read.Text, p.editsUnseenBy(sc.inst, read.Text)}
	t := p.slotTerms[key]
	if t == nil {
		if _, isBegun := p.slotTerms[key]; isBegun {
			p.cuts++
			return term.Unknown
		}
		p.slotTerms[key] = nil
		t = p.computeSlot(sc, read, key.edits)
		p.slotTerms[key] = t
	}
	return t
}

func (p *program) commandWord(sc *scope, read *sketch.Expr) *term.Term {
	if sc.inst.base != noVertex {
		if n := p.nodeOf(sc.inst, read.A); n != nil && len(n.atoms) == 1 && n.atoms[0].kind == commandAtom && len(n.atoms[0].command.words) == 1 {
			use := n.atoms[0].command.words[0]
			return p.value(p.scopeOf(use.inst), use.value)
		}
	}
	return term.Unknown
}

// maxWrites is the most that a slot can have and still be followed.
const maxWrites = 64

func (p *program) computeSlot(sc *scope, read *sketch.Expr, edits uint64) *term.Term {
	if read.Op == sketch.OpGlobal && read.Kind == sketch.Bool && sc.inst.pkg.followed {
		p.fetch(read.Text)
	}
	writes, bindings := p.writes[read.Text], p.bindingsOf(read.Text)
	if p.packageOf(read.Text) == nil || len(writes) == 0 && len(bindings) == 0 || len(writes) > maxWrites {
		return term.Unknown
	}
	var initials, updates []*term.Term
	var update *term.Term
	var last placedWrite
	var overrides []placedWrite
	for i, w := range writes {
		in, value := p.scopeOf(w.inst), w.inst.expr(w.Value)
		switch {
		case edits&(1<<i) != 0:
		case value.Op == read.Op && value.Text == read.Text: // a copy
		case w.keepsDefault():
			overrides = append(overrides, w)
		case w.How == sketch.Defines && w.flag == nil:
			initials = append(initials, p.written(in, w.write))
		case len(bindings) > 0 && p.isDefault(w):
			initials = append(initials, p.written(in, w.write))
		default:
			if update == nil || w.inst != last.inst || w.inst.Regions[w.Region].Body != w.inst.Regions[last.Region].Body {
				update, updates = term.Previous, append(updates, nil)
			}
			update = p.updated(w, update)
			updates[len(updates)-1], last = update, w
		}
	}
	if len(initials) == 0 || read.Op == sketch.OpField && p.isLeftOut(read.Text, writes) {
		initials = append(initials, p.constant(read.Kind.Zero()))
	}
	initial := term.Union(initials...)
	if text, ok := initial.Known(); ok && read.Op == sketch.OpGlobal && read.B == 1 && len(updates)+len(overrides) == 0 {
		return p.linkerValue(read.Text, text)
	}
	initial = p.bound(initial, read.Kind, bindings)
	if len(overrides) == 0 {
		return term.Slot(initial, updates)
	}
	isGiven := (*term.Term).HasInputs
	value := term.Slot(initial, slices.DeleteFunc(slices.Clone(updates), func(t *term.Term) bool { return !isGiven(t) }))
	for _, w := range overrides {
		name := p.nameIn(p.scopeOf(w.inst), w.flag, framework.Of(w.flag.Symbol).Name)
		if name == "" {
			return term.Unknown
		}
		value = term.Read(term.Input{Kind: term.Flag, Name: name}, typeOf(read.Kind), value, 0)
	}
	return term.Slot(value, slices.DeleteFunc(updates, isGiven))
}

// keepsDefault reports whether a flag's default is what its place holds already.
func (w placedWrite) keepsDefault() bool {
	if w.flag == nil {
		return false
	}
	place, given := w.inst.expr(w.Place), w.inst.expr(argument(w.flag, framework.Of(w.flag.Symbol).Value))
	return given.Op == place.Op && given.Text == place.Text
}

// isLeftOut reports whether some literal of a struct does not set a field.
func (p *program) isLeftOut(field string, writes []placedWrite) bool {
	set := 0
	for _, w := range writes {
		if w.How == sketch.Defines && w.flag == nil {
			set++
		}
	}
	// An empty literal of settings is there to be decoded into.
	return set < p.literals[sketch.Owner(field)] || p.literals[sketch.Owner(field)+sketch.Empty] > 0 && len(p.bindingsOf(field)) == 0
}

// updated adds a write to those before it in its function.
func (p *program) updated(w placedWrite, before *term.Term) *term.Term {
	sc := p.scopeOf(w.inst)
	cond, value := p.guard(sc, w.Region, sketch.NoRegion, false), p.written(sc, w.write)
	if w.inst.base != noVertex && !cond.HasInputs() && !value.HasInputs() {
		if outer := p.soleReason(w.inst.vertex(w.Region)); outer.HasInputs() {
			cond = term.And(cond, outer)
		}
	}
	return term.If(cond, value, before)
}

// soleReason returns the condition under which a setter's only caller calls it,
// or an option's only user asks for it.
func (p *program) soleReason(v vertexID) *term.Term {
	cond := term.True
	for i := 0; i < 3 && !cond.HasInputs(); i++ {
		inst, callers := p.vertices[v].inst, 0
		for e := range p.into(inst.vertex(inst.Bodies[p.regionOf(v).Body].Region)) {
			if p.isOpen(e, reached) {
				if callers, v = callers+1, e.from; e.value != nil && e.value.kind == literalAtom {
					v = e.value.maker
				}
			}
		}
		if callers != 1 || p.vertices[v].inst == nil {
			break
		}
		cond = term.And(cond, p.guard(p.scopeOf(p.vertices[v].inst), p.vertices[v].region, sketch.NoRegion, false))
	}
	return cond
}

// isDefault reports whether a write gives a setting its value before the
// settings are read, as far as its own function shows.
func (p *program) isDefault(w placedWrite) bool {
	if w.flag != nil || w.How != sketch.Assigns || p.guard(p.scopeOf(w.inst), w.Region, sketch.NoRegion, false) != term.True {
		return false
	}
	if w.inst.base != noVertex && p.readAtStart[w.inst.expr(w.Place).Text] && !p.has(w.inst.vertex(w.Region), atStart) {
		return false
	}
	_, isKnown := p.value(p.scopeOf(w.inst), w.Value).Known()
	return isKnown && !p.decodes(w.inst, w.Pos, 3)
}

func (p *program) decodes(inst *instance, before sketch.Pos, depth int) bool {
	for i, call := range inst.Calls {
		if call.End > before {
			continue
		}
		if framework.Of(call.Symbol).Role == framework.Decode {
			return true
		}
		if depth > 0 && inst.base != noVertex && call.Mode == sketch.Static && len(inst.targets[i]) == 1 {
			if callee := inst.targets[i][0].inst; p.decodes(callee, callee.Regions[0].End, depth-1) {
				return true
			}
		}
	}
	return false
}

// linkerValue has the second half of rule 19. What the source gives is the
// default only if it reads as a decision: "" and "dev" wait for a release to
// replace them.
func (p *program) linkerValue(symbol, inSource string) *term.Term {
	path, name := sketch.Split(symbol)
	fallback := term.Unsure
	if linked, ok := p.Linked[path+"."+name]; ok {
		fallback = p.constant(linked)
	} else if !slices.Contains([]string{"", "dev", "devel", "development", "(devel)", "unknown", "none", "snapshot", "0.0.0", "v0.0.0"}, strings.ToLower(inSource)) && !strings.HasSuffix(inSource, "-dev") {
		fallback = p.constant(inSource)
	}
	return term.Read(term.Input{Kind: term.Linker, Name: p.packages[path].Name + "." + name}, term.Text, fallback, 0)
}
