package trigger

import (
	"cmp"
	"maps"
	"slices"

	"github.com/zerotelemetry/zerotelemetry/internal/static/trigger/sketch"
)

// outcomes gathers the routes of each trigger.
type outcomes map[triggerKey]outcome

type triggerKey struct {
	kind Kind
	name string
}

type outcome struct {
	way
	route []Step
}

func (all outcomes) add(key triggerKey, o outcome) {
	if earlier, ok := all[key]; ok {
		if earlier.cost <= o.cost {
			o.route = earlier.route
		}
		o.way = earlier.or(o.way)
	}
	all[key] = o
}

// addWith adds triggers whose routes go on by one more way.
func (all outcomes) addWith(found outcomes, rest way, tail []Step) {
	for key, o := range found {
		joined := rest.through(o.stops, o.liveMarks)
		joined.marks, joined.cost = joined.marks|o.marks, joined.cost+o.cost
		if earlier, ok := all[key]; ok && earlier.cost <= joined.cost {
			all.add(key, outcome{way: joined})
		} else {
			all.add(key, outcome{joined, slices.Concat(o.route, tail)})
		}
	}
}

func (all outcomes) hasUnasked() bool {
	for key, o := range all {
		if !o.stops.has(isOff) && (key.kind == Init || key.kind == Start || key.kind == Unknown || o.liveMarks&sketch.Repeats != 0) {
			return true
		}
	}
	return false
}

var kindOrder = []Kind{Init, Start, Unknown, Command, Handler, API, None}

func (all outcomes) sortedKeys() []triggerKey {
	return slices.SortedFunc(maps.Keys(all), func(a, b triggerKey) int {
		return cmp.Or(cmp.Compare(slices.Index(kindOrder, a.kind), slices.Index(kindOrder, b.kind)), cmp.Compare(a.name, b.name))
	})
}

// publish applies rule 15, and the end of rule 14.
func (p *program) publish(all outcomes) []Trigger {
	delete(all, triggerKey{kind: None})
	// What only one program makes is not there for another to call.
	possible := maps.Clone(all)
	if maps.DeleteFunc(possible, func(_ triggerKey, o outcome) bool { return p.needsTwoPrograms(o.stops) }); len(possible) > 0 {
		all = possible
	}
	if len(all) == 0 {
		return []Trigger{{Kind: None, Default: Off}}
	}
	for _, key := range all.sortedKeys() {
		if o := all[key]; o.stops.has(isLost) && (key.kind == Init || key.kind == Start) {
			delete(all, key)
			all.add(triggerKey{kind: Unknown}, o)
		}
	}
	var triggers []Trigger
	for _, key := range all.sortedKeys() {
		o := all[key]
		t := Trigger{Kind: key.kind, Name: key.name, Default: On, Switches: p.switchesOf(o.stops), Route: o.route}
		marks := o.liveMarks
		if o.stops.has(isOff) {
			t.Default, marks = Off, o.marks
		} else if o.stops.has(mayBeOff) || key.kind == Unknown {
			t.Default = Unsure
		}
		t.Background, t.Repeats = marks&sketch.Background != 0, marks&sketch.Repeats != 0
		triggers = append(triggers, t)
	}
	return triggers
}
