package trigger

import (
	"fmt"
	"slices"

	"github.com/zerotelemetry/zerotelemetry/internal/static/trigger/sketch"
)

// This file has rule 27.

// editsUnseenBy marks the writes to a setting that only a command or a handler
// makes, one that does not go on to run the reader.
func (p *program) editsUnseenBy(reader *instance, field string) (edits uint64) {
	writes := p.writes[field]
	if len(writes) == 0 || len(writes) > maxWrites || len(p.bindingsOf(field)) == 0 {
		return 0
	}
	for i, w := range writes {
		if w.inst.base == noVertex || w.flag != nil || w.How == sketch.Defines || p.has(w.inst.vertex(w.Region), atStart) {
			continue
		}
		if run := p.runWith(w.inst.vertex(w.Region)); len(run) > 0 && !run[reader] {
			edits |= 1 << i
		}
	}
	return edits
}

// runWith returns all that is run by the labels which lead to a vertex. It is
// empty if a root leads there too.
func (p *program) runWith(v vertexID) map[*instance]bool {
	if run, ok := p.editors[v]; ok {
		return run
	}
	p.editors[v] = nil
	var labels []vertexID
	seen := map[vertexID]bool{v: true}
	for todo := []vertexID{v}; len(todo) > 0; todo = todo[1:] {
		if at := p.vertices[todo[0]]; at.label != nil {
			labels = append(labels, todo[0])
			continue
		} else if at.root != "" {
			return nil
		}
		for e := range p.into(todo[0]) {
			if p.spend(1); p.isOpen(e, reached) && !seen[e.from] {
				seen[e.from], todo = true, append(todo, e.from)
			}
		}
	}
	p.editors[v] = p.runBy(labels)
	return p.editors[v]
}

// runBy returns all that some labels run. Many writes are under the same ones.
func (p *program) runBy(labels []vertexID) map[*instance]bool {
	slices.Sort(labels)
	key := fmt.Sprint(labels)
	if run, ok := p.runs[key]; ok {
		return run
	}
	seen, run := make([]bool, len(p.vertices)), map[*instance]bool{}
	for todo := labels; len(todo) > 0; todo = todo[1:] {
		for e := range p.after(todo[0]) {
			if p.spend(1); e.from == todo[0] && p.isOpen(e, reached) && !seen[e.to] {
				seen[e.to], todo = true, append(todo, e.to)
				run[p.vertices[e.to].inst] = true
			}
		}
	}
	p.runs[key] = run
	return run
}
