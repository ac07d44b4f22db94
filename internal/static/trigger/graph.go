package trigger

import (
	"slices"

	"github.com/zerotelemetry/zerotelemetry/internal/static/trigger/sketch"
)

type graph struct {
	vertices []vertex
	edges    []edge
}

type vertexID int32

const noVertex vertexID = -1

// A vertex with no instance is a label, or joins the places that make one type.
type vertex struct {
	inst   *instance
	region int32
	seen   reach
	root   Kind
	label  *label

	// The edges are threaded into lists: those that lead here, and those that
	// start here or need this vertex. Each is an index plus one.
	firstIn, firstOut, firstNeeding int32
}

// A label is a command or a handler. Its names are worked out last, and only if
// a send is under it.
type label struct {
	kind  Kind
	names func() []string
}

func named(kind Kind, names ...string) *label {
	return &label{kind, func() []string { return names }}
}

type edge struct {
	from, to, needs              vertexID
	nextIn, nextOut, nextNeeding int32

	pos          sketch.Pos // in from
	marks        sketch.Marks
	isNesting    bool
	isLost       bool
	isCut        bool
	isCopy       bool // the program gives itself the command, so the label does not end the route
	isUnreplaced bool // rule 23 has found no stop

	site  *site // that gives the callee its arguments
	value *atom // that is called
}

// reach has a bit for each kind of root that leads to a vertex.
type reach uint8

const (
	reached  reach = 1 << iota // by any
	atStart                    // by main or an initialiser, through no label
	repeated                   // by something that repeats, through no label
	byMain                     // by main, through no label
)

func (g *graph) addVertex(v vertex) vertexID {
	g.vertices = append(g.vertices, v)
	return vertexID(len(g.vertices) - 1)
}

func (g *graph) connect(e edge) {
	number := int32(len(g.edges) + 1)
	e.nextIn, g.vertices[e.to].firstIn = g.vertices[e.to].firstIn, number
	e.nextOut, g.vertices[e.from].firstOut = g.vertices[e.from].firstOut, number
	if e.nextNeeding = 0; e.needs != noVertex {
		e.nextNeeding, g.vertices[e.needs].firstNeeding = g.vertices[e.needs].firstNeeding, number
	}
	if len(g.edges) == cap(g.edges) {
		g.edges = slices.Grow(g.edges, len(g.edges)) // by a quarter, each would be copied five times
	}
	g.edges = append(g.edges, e)
}

func (g *graph) has(v vertexID, r reach) bool { return v == noVertex || g.vertices[v].seen&r != 0 }

// isOpen reports whether an edge can be taken.
func (g *graph) isOpen(e *edge, r reach) bool {
	return !e.isCut && g.has(e.from, r) && g.has(e.needs, r)
}

// into yields the edges that lead to a vertex, and into which nothing has cut.
func (g *graph) into(v vertexID) func(yield func(*edge) bool) {
	return func(yield func(*edge) bool) {
		for n := g.vertices[v].firstIn; n > 0; n = g.edges[n-1].nextIn {
			if e := &g.edges[n-1]; !e.isCut && !yield(e) {
				return
			}
		}
	}
}

// after yields the edges that start at a vertex or need it.
func (g *graph) after(v vertexID) func(yield func(*edge) bool) {
	return func(yield func(*edge) bool) {
		for n := g.vertices[v].firstOut; n > 0; n = g.edges[n-1].nextOut {
			if !yield(&g.edges[n-1]) {
				return
			}
		}
		for n := g.vertices[v].firstNeeding; n > 0; n = g.edges[n-1].nextNeeding {
			if !yield(&g.edges[n-1]) {
				return
			}
		}
	}
}

// spread marks afresh what the roots reach.
func (g *graph) spread(r reach) {
	var todo []vertexID
	for i := range g.vertices {
		v := &g.vertices[i]
		if v.seen &^= r; v.root == Start || v.root == Init && r != byMain || v.root == API && r == reached {
			v.seen |= r
			todo = append(todo, vertexID(i))
		}
	}
	for len(todo) > 0 {
		v := todo[len(todo)-1]
		todo = todo[:len(todo)-1]
		for e := range g.after(v) {
			if to := &g.vertices[e.to]; to.seen&r == 0 && g.isOpen(e, r) && (r == reached || to.label == nil || e.isCopy) {
				to.seen |= r
				todo = append(todo, e.to)
			}
		}
	}
}

// markRepeated marks what runs again and again, whoever set that going.
func (g *graph) markRepeated() {
	var todo []vertexID
	mark := func(e *edge) {
		if to := &g.vertices[e.to]; to.seen&repeated == 0 && (to.label == nil || e.isCopy) {
			to.seen |= repeated
			todo = append(todo, e.to)
		}
	}
	for i := range g.edges {
		if e := &g.edges[i]; g.isOpen(e, reached) && e.marks&sketch.Repeats != 0 {
			mark(e)
		}
	}
	for len(todo) > 0 {
		v := todo[len(todo)-1]
		todo = todo[:len(todo)-1]
		for e := range g.after(v) {
			if e.from == v && g.isOpen(e, reached) {
				mark(e)
			}
		}
	}
}

// regionOf returns nil for a vertex that is not code.
func (g *graph) regionOf(v vertexID) *sketch.Region {
	if inst := g.vertices[v].inst; inst != nil {
		return &inst.Regions[g.vertices[v].region]
	}
	return nil
}

const timing = sketch.Background | sketch.Repeats

func (g *graph) timingOf(v vertexID) sketch.Marks {
	if region := g.regionOf(v); region != nil {
		return region.Marks & timing
	}
	return 0
}
