package script

import (
	"slices"

	"github.com/zerotelemetry/zerotelemetry/canary/gateway/internal/align"
	"github.com/zerotelemetry/zerotelemetry/canary/gateway/internal/wire"
)

// filler stands where a canary is left out.
const filler = "withheld"

// Clean returns t with no canary in it.
func (t *Template) Clean() *Template {
	clean := &Template{Name: t.Name, Protocols: t.Protocols}
	for _, turn := range t.Turns {
		clean.Turns = append(clean.Turns, turn.fill(func(int) string { return filler }))
	}
	return clean
}

// Singles returns t's last request once for each place of a canary in it, with
// that canary alone. One that a gateway misses cannot hide behind the others.
func (t *Template) Singles() []*Template {
	last := len(t.Turns) - 1
	whole := Turn{Messages: t.History(last), Patches: t.Turns[last].Patches}
	var singles []*Template
	for keep := 0; ; keep++ {
		single, place := &Template{Name: t.Name, Protocols: t.Protocols}, -1
		turn := whole.fill(func(slot int) string {
			if place++; place != keep {
				return filler
			}
			single.Slots = []Slot{t.Slots[slot]}
			return align.Slot(0)
		})
		if single.Slots == nil {
			return singles
		}
		turn.Reply = says(wire.Assistant, "Noted.")
		single.Turns = []Turn{turn}
		singles = append(singles, single)
	}
}

// fill is for values that JSON need not escape.
func (t Turn) fill(value func(slot int) string) Turn {
	t.Messages, t.Patches = slices.Clone(t.Messages), slices.Clone(t.Patches)
	for i, m := range t.Messages {
		t.Messages[i] = Fill(m, value)
	}
	for i, patch := range t.Patches {
		t.Patches[i] = align.Fill(patch, value)
	}
	t.Reply = Fill(t.Reply, value)
	return t
}
