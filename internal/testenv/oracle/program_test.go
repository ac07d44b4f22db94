package oracle

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// place is a package of a program. Code may import the places after its own.
type place int

const (
	inMain place = iota
	inInternal
	inPublic
	inKit     // the first package of another module
	inAllowed // only the allowed routes are here
	inSub
	inDeep // a third module
)

// kind is what a program carries.
type kind int

const (
	anyKind  kind = iota
	text          // a host
	function      // a func() that sends
	object        // a value whose method Send sends
)

// route is a piece of a program, as templates:
//
//	%V  the value that comes in     %T  its type
//	%R  the value that goes on      %N  the rest of the program, which uses %R
//	%S  the send, to the host "to"  %Z  a harmless value of type %T
//	%H  the host, without quotes    %K  a key that no other route has
//	%a, %b, %c                      local variables
//	$Name                           something that decl declares
//	$.Name                          a field or method; Send is the same in all routes
//	$!Name                          a field that must stay exported
//
// A body that yields a value ends in "=> expression".
type route struct {
	name         string
	takes, gives kind
	typ          string // of the value that body yields
	decl, body   string
	open         string // of a box: takes the value out again
	erases       bool   // of a box: the value comes out by a type assertion
	later        string // runs in main, after all that came before
	local        string // of a sink: a local use of what it declares
}

// step is one use of a route.
type step struct {
	role   role
	route  *route
	place  place // of its declarations
	helper bool  // its body is a function there, and not inline
}

type role int

const (
	making role = iota
	boxing
	opening
	converting
	passing
)

type start int

const (
	fromMain start = iota
	fromInit
	fromVariable
)

// variant is a change that must not lose a finding.
type variant int

const (
	plain variant = iota
	renamed
	withAllowedRoutes
	withLocalClients
)

func (v variant) String() string {
	return [...]string{"plain", "renamed", "with allowed routes", "with local clients"}[v]
}

// program is a recipe. Every recipe gives a program that sends: a step that
// does not fit is left out, and a place is moved to the nearest that can be.
type program struct {
	start      start
	startPlace place
	source     step
	steps      []step
	sink       *route
	call       *route // how a function is called in the end
	unexported bool   // names that one package uses are not exported
	variant    variant
	salt       int // varies the variant
}

func generate(r *rand.Rand) program {
	// Most code is in other modules: a send in the program's own is found too easily.
	places := []place{inMain, inMain, inInternal, inInternal, inPublic, inKit, inKit, inKit, inKit, inSub, inSub, inSub, inDeep, inDeep, inDeep}
	draw := func(as role, from []*route, k kind) step {
		fitting := slices.DeleteFunc(slices.Clone(from), func(r *route) bool {
			return r.takes != anyKind && r.takes != k
		})
		return step{as, pick(r, fitting), pick(r, places), r.IntN(2) == 0}
	}
	p := program{source: draw(making, sources, anyKind), sink: pick(r, sinks), call: pick(r, calls), unexported: r.IntN(2) == 0, salt: r.IntN(1 << 16)}
	if r.IntN(2) == 0 {
		p.call = calls[0]
	}
	if r.IntN(4) == 0 {
		p.start, p.startPlace = pick(r, []start{fromInit, fromInit, fromVariable}), pick(r, places)
	}
	k, boxed := p.source.route.gives, 0
	for range 1 + r.IntN(6) {
		switch n := r.IntN(10); {
		case n < 4 && boxed == 0:
			p.steps, boxed = append(p.steps, draw(boxing, boxes, k)), 1
		case n < 2:
			p.steps, boxed = append(p.steps, draw(boxing, boxes, anyKind)), boxed+1
		case n < 6 && boxed > 0:
			p.steps, boxed = append(p.steps, step{opening, nil, pick(r, places), r.IntN(2) == 0}), boxed-1
		case n < 6:
			s := draw(converting, conversions, k)
			p.steps, k = append(p.steps, s), s.route.gives
		default:
			p.steps = append(p.steps, draw(passing, passes, anyKind))
		}
	}
	return p
}

func pick[T any](r *rand.Rand, from []T) T { return from[r.IntN(len(from))] }

// simpler returns the programs that are one change simpler than p.
func (p program) simpler() []program {
	var all []program
	try := func(differs bool, change func(*program)) {
		if differs {
			q := p
			q.steps = slices.Clone(p.steps)
			change(&q)
			all = append(all, q)
		}
	}
	try(len(p.steps) > 1, func(q *program) { q.steps = nil })
	for i := range p.steps {
		try(len(p.steps) > 2, func(q *program) { q.steps = q.steps[i : i+1] })
	}
	for i := range p.steps {
		try(true, func(q *program) { q.steps = slices.Delete(q.steps, i, i+1) })
	}
	try(p.start != fromMain, func(q *program) { q.start, q.startPlace = fromMain, inMain })
	try(p.sink != sinks[0], func(q *program) { q.sink = sinks[0] })
	try(p.call != calls[0], func(q *program) { q.call = calls[0] })
	first := sources[slices.IndexFunc(sources, func(r *route) bool { return r.gives == p.source.route.gives })]
	try(p.source.route != first, func(q *program) { q.source.route = first })
	try(p.variant == withAllowedRoutes && p.salt%5 != 0, func(q *program) { q.salt = p.salt % 4 * 5 }) // one allowed route, in the same place
	try(p.source.helper, func(q *program) { q.source.helper = false })
	for i, s := range p.steps {
		try(s.helper && s.role != passing, func(q *program) { q.steps[i].helper = false })
	}
	return all
}

// routes names what p is made of, but for the simplest choices.
func (p program) routes() []string {
	var names []string
	if p.start != fromMain {
		names = append(names, "initialisation")
	}
	names = append(names, [...]string{text: "a host", function: "a function", object: "an object"}[p.source.route.gives])
	if i := slices.Index(sources, p.source.route); i > 0 && sources[i-1].gives == p.source.route.gives {
		names = append(names, p.source.route.name)
	}
	for _, s := range p.steps {
		if s.route != nil {
			names = append(names, s.route.name)
		}
	}
	for _, r := range []*route{p.call, p.sink} {
		if r != calls[0] && r != sinks[0] {
			names = append(names, r.name)
		}
	}
	return names
}

func (p program) String() string {
	return fmt.Sprintf("%s (%s)", strings.Join(p.routes(), " → "), p.variant)
}
