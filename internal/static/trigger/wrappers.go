package trigger

import (
	"github.com/zerotelemetry/zerotelemetry/internal/base/distinct"
	"github.com/zerotelemetry/zerotelemetry/internal/static/trigger/sketch"
)

// This file has rule 28.

func isUnwrapping(e *sketch.Expr) bool { return e.Op == sketch.OpField && e.B != sketch.Unknown }

// unwrap reads the command that a struct embeds.
func (p *program) unwrap(inst *instance, field *sketch.Expr, n *node) {
	p.wrapped = distinct.Append(p.wrapped, field.Text)
	p.pour(p.inEvery(field.Text), n)
	p.watch(p.nodeOf(inst, field.B), func(a *atom) {
		if a.kind == commandAtom {
			p.put(n, a)
		} else {
			p.pour(p.slot(field.Text), n)
		}
	})
}

// inEvery holds the commands that any struct may have in a field.
func (p *program) inEvery(field string) *node { return p.slot(field + "*") }

// shareLoneCommands serves the structs that arrive by a way that is not followed.
func (p *program) shareLoneCommands() {
	for _, field := range p.wrapped {
		if all := p.slot(field); len(all.atoms) == 1 {
			p.pour(all, p.inEvery(field))
		}
	}
	p.followValues()
}

// giveAnyReceiver is for a call through an interface, which does not tell its structs apart.
func (p *program) giveAnyReceiver(inst *instance, body *sketch.Body) {
	if body.WrapsCommand {
		p.put(inst.local(body.Params[0]), p.outside)
	}
}
