package trigger

import (
	"maps"
	"math"
	"slices"

	"github.com/zerotelemetry/zerotelemetry/internal/static/trigger/sketch"
)

// This file has rule 24.

// seesCallers reports whether only importers can give unseen arguments to the
// code around a place.
func (s *search) seesCallers(at location) bool {
	if at.fn == nil || !at.fn.pkg.isImportable() {
		return false
	}
	for _, inst := range at.fn.instances {
		for _, body := range inst.Bodies {
			if around := inst.Regions[body.Region]; len(body.Params) < 2 || at.pos < around.Start || at.pos >= around.End {
				continue
			}
			for e := range s.into(inst.vertex(body.Region)) {
				if s.isOpen(e, reached) && e.site != nil && e.site.isOutside && !e.site.isLabel {
					return false
				}
			}
		}
	}
	return true
}

// judged is what is known of the sends at one place that the caller has no say in.
type judged struct {
	triggers map[triggerKey]bool
	isCodes  bool // the user does not give the destination of one
}

// unjudged returns the program's triggers of a caller's send that may stand for
// another at the same place: the engine reports a value that many calls share at one
// of them only. It notes the triggers of any other send.
func (s *search) unjudged(send Send, found outcomes) outcomes {
	end := send.Chains[0][len(send.Chains[0])-1].Position
	others := s.judgedAt[end]
	if send.Source >= User {
		if others.triggers == nil {
			others.triggers = map[triggerKey]bool{}
		}
		for key := range found {
			others.triggers[key] = true
		}
		s.judgedAt[end] = judged{others.triggers, others.isCodes || send.Source == Code}
		return nil
	}
	left := maps.Clone(found)
	maps.DeleteFunc(left, func(key triggerKey, _ outcome) bool {
		return !others.isCodes || key.kind == API || others.triggers[key]
	})
	return left
}

// forImporters keeps the program's own triggers only for the chains whose callers
// are not all seen, and those that are unjudged. It marks the other chains as asked.
func (s *search) forImporters(send Send, found, unjudged outcomes, asked, seen []bool) outcomes {
	kept := maps.Clone(found)
	if maps.DeleteFunc(kept, func(key triggerKey, _ outcome) bool { return key.kind != API }); len(kept) == len(found) {
		return found
	}
	var escaped Send
	for i, chain := range send.Chains {
		var entries outcomes
		if seen[i] {
			entries = s.exportedAbove(s.at(chain[0]))
		}
		if len(entries) == 0 {
			escaped.Chains = append(escaped.Chains, chain)
			continue
		}
		maps.DeleteFunc(entries, func(key triggerKey, _ outcome) bool { _, isKnown := found[key]; return isKnown })
		kept.addWith(entries, way{}.through(nil, s.marksAlong(chain)), chain)
		asked[i] = asked[i] || !unjudged.hasUnasked()
	}
	maps.Copy(kept, unjudged)
	if len(escaped.Chains) == len(send.Chains) {
		return found
	} else if len(escaped.Chains) > 0 {
		own, _ := s.routesOf(escaped)
		for key, o := range own {
			kept.add(key, o)
		}
	}
	return kept
}

// exportedAbove returns the nearest exported functions that lead to a place.
func (s *search) exportedAbove(at location) outcomes {
	s.reset()
	s.seed(at, above, way{}, nil)
	s.run(nil)
	entries, nearest := slices.Clone(s.visited), int32(math.MaxInt32)
	entries = slices.DeleteFunc(entries, func(id stateID) bool {
		v := s.vertices[id.vertex()]
		return v.inst == nil || v.region != 0 || v.inst.Role != sketch.Exported && v.inst.Role != sketch.Offered || !v.inst.pkg.own || !v.inst.pkg.isImportable()
	})
	for _, id := range entries {
		nearest = min(nearest, s.states[id].cost)
	}
	found := outcomes{}
	for _, id := range entries {
		if s.states[id].cost == nearest {
			found.add(triggerKey{API, s.vertices[id.vertex()].inst.display()}, outcome{s.states[id].way, s.route(id)})
		}
	}
	return found
}
