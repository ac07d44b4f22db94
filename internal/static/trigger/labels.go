package trigger

import (
	"slices"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/internal/static/trigger/sketch"
	"github.com/zerotelemetry/zerotelemetry/internal/static/trigger/term"
)

// labelRegions applies rule 7, and finds the code for key presses and connections.
func (p *program) labelRegions() {
	p.indexProgram()
	p.spread(atStart)
	copies := p.findCopies()
	for v := range vertexID(len(p.vertices)) {
		if region := p.regionOf(v); region != nil && p.has(v, reached) && p.vertices[v].inst.pkg.own {
			p.labelEvent(v, region)
			p.labelWords(v, region)
		}
	}
	if p.readsArguments {
		p.labelTables()
		p.spread(reached)
	}
	p.runCopies(copies)
}

func (p *program) labelEvent(v vertexID, region *sketch.Region) {
	inst := p.vertices[v].inst
	if region.Marks&sketch.Accepted != 0 {
		p.vertices[v].label = named(Handler, "connection")
	} else if region.Marks&sketch.Keypress != 0 {
		p.vertices[v].label = named(Handler, "key")
	} else if region.Parent != sketch.NoRegion && inst.Regions[region.Parent].Marks&sketch.Keypress != 0 {
		if keys := inst.comparedTexts(region.Cond); len(keys) > 0 {
			p.vertices[v].label = named(Handler, keys...)
		}
	}
}

// comparedTexts returns the constants of a condition such as x == "a" || x == "b".
func (fn *function) comparedTexts(cond sketch.Ref) []string {
	switch e := fn.expr(cond); {
	case e.Op == sketch.OpOr:
		return append(fn.comparedTexts(e.A), fn.comparedTexts(e.B)...)
	case e.Op == sketch.OpEqual && fn.expr(e.B).Op == sketch.OpConst && fn.expr(e.B).Kind == sketch.Text:
		return []string{fn.expr(e.B).Text}
	}
	return nil
}

// comparesText spares most conditions the work of making their terms.
func (fn *function) comparesText(cond sketch.Ref) bool {
	switch e := fn.expr(cond); e.Op {
	case sketch.OpAnd, sketch.OpOr, sketch.OpNot:
		return fn.comparesText(e.A) || fn.comparesText(e.B)
	case sketch.OpEqual:
		isEmpty := func(e *sketch.Expr) bool { return e.Op == sketch.OpConst && e.Text == "" }
		return fn.expr(e.A).Kind == sketch.Text && !isEmpty(fn.expr(e.A)) && !isEmpty(fn.expr(e.B))
	}
	return false
}

func (p *program) labelWords(v vertexID, region *sketch.Region) {
	inst := p.vertices[v].inst
	if !p.readsArguments || !inst.comparesText(region.Cond) {
		return
	}
	argument, words := p.value(p.scopeOf(inst), region.Cond).Words()
	if isFlag := func(word string) bool { return strings.HasPrefix(word, "-") }; slices.ContainsFunc(words, func(word string) bool { return !isFlag(word) }) {
		words = slices.DeleteFunc(words, isFlag)
	}
	if len(words) == 0 {
		return
	}
	for i, word := range words {
		// Kong's words end with the command's arguments, as in "rm <path>".
		words[i], _, _ = strings.Cut(word, " <")
	}
	p.argumentOf[v] = argument
	p.vertices[v].label = &label{Command, func() []string {
		if outer := p.commandAbove(v, argument); outer != "" {
			var names []string
			for _, word := range words {
				names = append(names, outer+" "+word)
			}
			return names
		}
		return words
	}}
}

// commandAbove returns the command, picked by an earlier argument, that is the
// only way to a vertex.
func (p *program) commandAbove(v vertexID, argument term.Input) string {
	for range 64 {
		var ways []vertexID
		for e := range p.into(v) {
			if p.isOpen(e, reached) && !slices.Contains(ways, e.from) {
				ways = append(ways, e.from)
			}
		}
		if len(ways) != 1 {
			break
		}
		v = ways[0]
		if outer, ok := p.argumentOf[v]; ok && outer.Name < argument.Name {
			return p.vertices[v].label.names()[0]
		}
	}
	return ""
}

// A choice says that a function picks something by an argument.
type choice struct {
	picks  bool
	method string // whose result it compares the argument with
}

func (p *program) choiceIn(inst *instance) choice {
	c, ok := p.choices[inst]
	if ok || !inst.pkg.own {
		return c
	}
	isArgument := func(ref sketch.Ref) bool {
		return inst.expr(ref).Kind == sketch.Text && inst.expr(ref).Op != sketch.OpConst && p.value(p.scopeOf(inst), ref).IsArgument()
	}
	for _, e := range inst.Exprs {
		switch {
		case e.Op == sketch.OpIndex && isArgument(e.B):
			c.picks = true
		case e.Op == sketch.OpEqual && inst.expr(e.A).Op != sketch.OpConst && inst.expr(e.B).Op != sketch.OpConst:
			for _, sides := range [][2]sketch.Ref{{e.A, e.B}, {e.B, e.A}} {
				if other := inst.expr(sides[1]); isArgument(sides[0]) {
					if c.picks = true; other.Op == sketch.OpResult && inst.Calls[other.A].Mode == sketch.Virtual {
						c.method = sketch.Last(inst.Calls[other.A].Symbol)
					}
				}
			}
		}
	}
	p.choices[inst] = c
	return c
}

// choiceBefore looks also at the helpers that a function calls.
func (p *program) choiceBefore(inst *instance) choice {
	c := p.choiceIn(inst)
	for i, call := range inst.Calls {
		if call.Mode == sketch.Static && len(inst.targets[i]) == 1 && !c.picks {
			c = p.choiceIn(inst.targets[i][0].inst)
		}
	}
	return c
}

// labelTables puts under its name each function that an argument picks.
func (p *program) labelTables() {
	choices := map[*instance]choice{}
	for i := range len(p.edges) {
		e := p.edges[i]
		if e.value == nil || e.site.call == noCall || e.site.isLabel || !e.site.inst.pkg.own || !p.isOpen(&e, reached) ||
			e.value.listing == nil && e.value.kind != objectAtom {
			continue
		}
		c, ok := choices[e.site.inst]
		if !ok {
			c = p.choiceBefore(e.site.inst)
			choices[e.site.inst] = c
		}
		if !c.picks {
			continue
		}
		name := p.nameOf(e.value)
		if fn, _, _ := p.findMethod(e.value.symbol, c.method); name == "*" && fn != nil {
			if text, ok := p.resultOf(p.scopeOf(p.sharedOutside(fn)), 0, 0).Known(); ok {
				name = text
			}
		}
		if name != "*" && name != "" {
			p.edges[i].isCut = true
			e.from, e.marks = p.under(e.site, named(Command, name), e.needs).vertex, 0
			p.connect(e)
		}
	}
}

// sharedOutside returns an instance without adding one to the graph.
func (p *program) sharedOutside(fn *function) *instance {
	if fn.shared == nil {
		fn.shared = &instance{function: p.complete(fn), base: noVertex}
	}
	return fn.shared
}
