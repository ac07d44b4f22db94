package trigger

import (
	"slices"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/internal/static/trigger/framework"
	"github.com/zerotelemetry/zerotelemetry/internal/static/trigger/sketch"
	"github.com/zerotelemetry/zerotelemetry/internal/static/trigger/term"
)

// This file has rule 26.

// A selfCopy is a call that starts the program again.
type selfCopy struct {
	rowCall
	words []string // the arguments that are known
}

// findCopies also notes the variables and flags that such calls may give.
func (p *program) findCopies() (copies []selfCopy) {
	givers := map[*instance]bool{}
	for _, c := range p.rowCalls[framework.Environ] {
		givers[c.inst] = true
	}
	for place, writes := range p.writes {
		if framework.Of(place).Role == framework.Environ {
			for _, w := range writes {
				givers[w.inst] = true
			}
		}
	}
	// In the order of the instances, since terms are remembered.
	for _, inst := range p.instances {
		if givers[inst] {
			p.noteVariables(inst)
		}
	}
	for _, c := range p.rowCalls[framework.Spawn] {
		sc := p.scopeOf(c.inst)
		if p.value(sc, argument(c.call, c.row.Name)) != term.Self {
			continue
		}
		var words []string
		for _, arg := range c.call.Args[c.row.Name+1:] {
			for _, element := range c.inst.elements(arg, nil) {
				value := p.value(sc, element)
				if word, ok := value.Known(); ok {
					words = append(words, word)
				} else {
					words = append(words, value.Elements()...)
				}
			}
		}
		for _, word := range words {
			if name, _, _ := strings.Cut(strings.TrimLeft(word, "-"), "="); strings.HasPrefix(word, "-") {
				p.passedOn[term.Input{Kind: term.Flag, Name: name}] = true
			}
		}
		copies = append(copies, selfCopy{c, words})
	}
	return copies
}

func (p *program) noteVariables(inst *instance) {
	for ref, e := range inst.Exprs {
		if e.Kind == sketch.Text && (e.Op == sketch.OpConst || e.Op == sketch.OpConcat && inst.expr(e.B).Op == sketch.OpConst) {
			if name, value, _ := strings.Cut(p.wording(p.scopeOf(inst), sketch.Ref(ref)), "="); value != "" {
				p.passedOn[term.Input{Kind: term.Env, Name: name}] = true
			}
		}
	}
}

// runCopies leads from each call into the command that it names.
func (p *program) runCopies(copies []selfCopy) {
	for _, c := range copies {
		line := strings.Join(c.words, " ") + " "
		for v := range vertexID(len(p.vertices)) {
			if l := p.vertices[v].label; len(c.words) > 0 && l != nil && l.kind == Command && p.has(v, reached) &&
				slices.ContainsFunc(l.names(), func(name string) bool { return strings.HasPrefix(line, name+" ") }) {
				from := c.inst.vertex(c.call.Region)
				p.connect(edge{from: from, to: v, needs: noVertex, pos: c.call.Start, marks: p.timingOf(from) | sketch.Background, isCopy: true})
			}
		}
	}
}
