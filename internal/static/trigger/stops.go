package trigger

import (
	"cmp"
	"maps"
	"slices"

	"github.com/zerotelemetry/zerotelemetry/internal/static/observed"
	"github.com/zerotelemetry/zerotelemetry/internal/static/trigger/sketch"
	"github.com/zerotelemetry/zerotelemetry/internal/static/trigger/term"
)

// A stopSet holds what is true of every one of some routes. It is sorted by id,
// and never changed once made.
type stopSet []stop

// A stop is an input with a value, or one of the three marks.
type stop struct {
	id   int32
	at   int32 // a position
	rank int32
}

const (
	isOff    int32 = iota // by default
	mayBeOff              // so too, or it is not known
	isLost
	firstSwitch
)

func (s stopSet) has(id int32) bool {
	return slices.ContainsFunc(s, func(x stop) bool { return x.id == id })
}

// and is for two stretches of one route.
func (s stopSet) and(t stopSet) stopSet {
	if len(s) == 0 {
		return t
	}
	joined := slices.Clip(s)
	for _, x := range t {
		if !s.has(x.id) {
			joined = append(joined, x)
		}
	}
	if len(joined) > len(s) {
		slices.SortFunc(joined, func(a, b stop) int { return cmp.Compare(a.id, b.id) })
	}
	return joined
}

func (s stopSet) without(id int32) stopSet {
	if !s.has(id) {
		return s
	}
	return slices.DeleteFunc(slices.Clone(s), func(x stop) bool { return x.id == id })
}

// or is for two routes.
func (s stopSet) or(t stopSet) stopSet {
	isLacking := func(x stop) bool { return !t.has(x.id) }
	if !slices.ContainsFunc(s, isLacking) {
		return s
	}
	return slices.DeleteFunc(slices.Clone(s), isLacking)
}

type stopTable struct {
	settings    []setting // by id, from firstSwitch
	settingIDs  map[setting]int32
	positions   []observed.Position // by id; 0 is none
	positionIDs map[observed.Position]int32

	onEdges map[*edge]stopSet

	// These are by vertex.
	own, above           []stopSet
	hasOwn, isAboveKnown []bool
}

type setting struct {
	term.Input
	value string
}

// inProgram is the kind of a setting that is no input. It names the one main
// package from which some routes start.
const inProgram term.Kind = "program"

func (t *stopTable) needsTwoPrograms(stops stopSet) bool {
	programs := 0
	for _, s := range stops {
		if s.id >= firstSwitch && t.settings[s.id-firstSwitch].Kind == inProgram {
			programs++
		}
	}
	return programs > 1
}

func newStopTable() stopTable {
	return stopTable{settingIDs: map[setting]int32{}, positions: []observed.Position{{}}, positionIDs: map[observed.Position]int32{}, onEdges: map[*edge]stopSet{}}
}

func (t *stopTable) positionID(position observed.Position) int32 {
	if t.positionIDs[position] == 0 {
		t.positionIDs[position] = int32(len(t.positions))
		t.positions = append(t.positions, position)
	}
	return t.positionIDs[position]
}

func (t *stopTable) settingID(s setting) int32 {
	if t.settingIDs[s] == 0 {
		t.settingIDs[s] = firstSwitch + int32(len(t.settings))
		t.settings = append(t.settings, s)
	}
	return t.settingIDs[s]
}

// stopsAt returns what keeps a vertex's own condition from holding.
func (p *program) stopsAt(v vertexID) stopSet {
	if !p.hasOwn[v] {
		p.hasOwn[v] = true
		if region := p.regionOf(v); region != nil && region.Cond > sketch.True {
			p.own[v] = p.judge(v, region)
		}
		if at := p.vertices[v]; at.root == Start {
			p.own[v] = p.own[v].and(stopSet{{id: p.settingID(setting{term.Input{Kind: inProgram, Name: at.inst.pkg.Path}, ""})}})
		}
	}
	return p.own[v]
}

// stopsAbove returns what stops every route from a root into a vertex. It solves
// the vertex together with all that leads to it, starting from "everything".
func (p *program) stopsAbove(v vertexID) stopSet {
	if v == noVertex {
		return nil
	}
	if p.isAboveKnown[v] {
		return p.above[v]
	}
	open := map[vertexID]bool{v: true} // true until a route to it is found
	todo := []vertexID{v}
	for i := 0; i < len(todo); i++ {
		for e := range p.into(todo[i]) {
			for _, before := range [...]vertexID{e.from, e.needs} {
				if before != noVertex && p.isOpen(e, reached) && !p.isAboveKnown[before] && !open[before] {
					open[before], todo = true, append(todo, before)
				}
			}
		}
	}
	slices.Reverse(todo)
	queued := maps.Clone(open)
	for i := 0; i < len(todo); i++ {
		at := todo[i]
		p.spend(4)
		queued[at] = false
		stops, found := p.meet(at, open)
		if !found || !open[at] && len(stops) == len(p.above[at]) {
			continue
		}
		p.above[at], open[at] = stops, false
		for e := range p.after(at) {
			if isQueued, ok := queued[e.to]; ok && !isQueued {
				queued[e.to], todo = true, append(todo, e.to)
			}
		}
	}
	for at := range open {
		p.isAboveKnown[at] = true
	}
	return p.above[v]
}

func (p *program) meet(v vertexID, open map[vertexID]bool) (stops stopSet, found bool) {
	found = p.vertices[v].root != ""
	for e := range p.into(v) {
		if found && len(stops) == 0 {
			break
		}
		if !p.isOpen(e, reached) || open[e.from] || open[e.needs] {
			continue
		}
		way := p.above[e.from]
		if e.needs != noVertex {
			way = way.and(p.above[e.needs])
		}
		if found {
			way = stops.or(way)
		}
		stops, found = way, true
	}
	return p.stopsAt(v).and(stops), found
}

// switchesOf gives each input of a set with the value that is best to tell.
func (p *program) switchesOf(stops stopSet) []Switch {
	ranked := slices.SortedStableFunc(slices.Values(stops), func(a, b stop) int { return cmp.Compare(a.rank, b.rank) })
	var switches []Switch
	for _, s := range ranked {
		if s.id < firstSwitch || p.settings[s.id-firstSwitch].Kind == inProgram {
			continue
		}
		if given := p.settings[s.id-firstSwitch]; !slices.ContainsFunc(switches, func(s Switch) bool { return s.Input == given.Input }) {
			switches = append(switches, Switch{given.Input, given.value, p.positions[s.at]})
		}
	}
	kinds := []term.Kind{term.Env, term.Config, term.Flag, term.Linker, term.Tag}
	slices.SortFunc(switches, func(a, b Switch) int {
		return cmp.Or(
			cmp.Compare(slices.Index(kinds, a.Kind), slices.Index(kinds, b.Kind)),
			cmp.Compare(a.Position.File, b.Position.File), cmp.Compare(a.Position.Line, b.Position.Line), cmp.Compare(a.Name, b.Name),
		)
	})
	return switches
}
