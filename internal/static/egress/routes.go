package egress

import (
	"slices"

	"github.com/zerotelemetry/zerotelemetry/internal/static/summary"
)

// A route is a chain of operations, from one place down to a send's root.
type route struct {
	at   point
	next *route
	// label is what an allowance can match in this step, or 0 if the step stands
	// for several and so matches none.
	label    int32
	labels   []int32 // of this step and the rest, sorted
	isShared bool    // it, or its rest, stands for several
	isJoin   bool    // several met here, so only the steps with its labels can be allowed
}

// A labeller numbers what allowances tell apart: the module's own functions
// and directives, and other modules' packages.
type labeller struct {
	*ledger
	numbers map[labelKey]int32
	// isHurried leaves each route its root's label alone, so that the first covers all others.
	isHurried   bool
	scratch     []int32
	spareRoutes batch[route] // of one walk; see [route.kept]
}

type labelKey struct {
	pkg    *summary.Package
	symbol string
	site   int32
}

func (l *labeller) label(at point) int32 {
	b := at.body
	if b.isOwn && b.pkg.HasDirective(at.op().Site) {
		return l.number(labelKey{b.pkg, b.Symbol, at.op().Site})
	} else if b.label == 0 && b.isOwn {
		b.label = l.number(labelKey{pkg: b.pkg, symbol: b.Symbol})
	} else if b.label == 0 {
		b.label = l.number(labelKey{pkg: b.pkg})
	}
	return b.label
}

func (l *labeller) number(key labelKey) int32 {
	if l.numbers[key] == 0 {
		l.numbers[key] = int32(len(l.numbers) + 1)
	}
	return l.numbers[key]
}

// extend returns the route that starts at an operation and goes on as rest,
// unless a set covers it. Most are covered, and are never made.
func (l *labeller) extend(e edge, rest *route, unless routeSet) (_ *route, isNews bool) {
	if !e.isStep {
		return rest, true
	}
	at := e.at()
	r, isLonger := route{at: at, next: rest, labels: rest.allLabels()}, false
	if !l.isHurried || rest == nil {
		r.label, r.isShared = l.label(at), rest != nil && rest.isShared
		if i, found := slices.BinarySearch(r.labels, r.label); !found && l.exceeds(tooManyLabels, len(r.labels)+1, at.body) {
			r.label = 0
		} else if !found {
			l.scratch = slices.Insert(append(l.scratch[:0], r.labels...), i, r.label)
			r.labels, isLonger = l.scratch, true
		}
	}
	if unless.covers(&r) {
		return nil, false
	} else if isLonger {
		r.labels = slices.Clone(r.labels)
	}
	made := l.spareRoutes.take()
	*made = r
	return made, true
}

// kept returns a copy that outlasts its walk. Few routes need to.
func (r *route) kept() *route {
	if r == nil {
		return nil
	}
	first := new(*r)
	for last := first; last.next != nil; last = last.next {
		last.next = new(*last.next)
	}
	return first
}

// steps yields each operation of a route, and whether some of the routes that it stands for avoid it.
func (r *route) steps(yield func(at point, isAvoidable bool) bool) {
	var joins []*route
	for ; r != nil; r = r.next {
		if r.isJoin {
			joins = append(joins, r)
		}
		if !yield(r.at, r.label == 0 || slices.ContainsFunc(joins, func(join *route) bool { return !join.has(r.label) })) {
			return
		}
	}
}

func (r *route) allLabels() []int32 {
	if r == nil {
		return nil
	}
	return r.labels
}

// soleLabel returns 0 for a route with no label, or with several.
func (r *route) soleLabel() int32 {
	if labels := r.allLabels(); len(labels) == 1 {
		return labels[0]
	}
	return 0
}

// covers reports whether every allowance that matches r matches other too.
func (r *route) covers(other *route) bool {
	rest := other.allLabels()
	for _, label := range r.allLabels() {
		for len(rest) > 0 && rest[0] < label {
			rest = rest[1:]
		}
		if len(rest) == 0 || rest[0] != label {
			return false
		}
	}
	return true
}

func (r *route) has(label int32) bool {
	_, found := slices.BinarySearch(r.allLabels(), label)
	return found
}

// A routeSet holds the routes from one place to one send that allowances can
// tell apart, the shortest first (R13).
type routeSet []*route

func (set routeSet) covers(r *route) bool {
	return slices.ContainsFunc(set, func(have *route) bool { return have.covers(r) })
}

// add returns the route that the set has gained, if any.
func (set *routeSet) add(r *route, l *ledger) (gained *route, ok bool) {
	if set.covers(r) {
		return nil, false
	}
	if len(*set) > 0 && r != nil && ((*set)[0].isShared || r.isShared || l.exceeds(tooManyRoutes, len(*set)+1, r.at.body)) {
		r, *set = shared(append(*set, r)), nil
	}
	*set = append(*set, r)
	return r, true
}

// share makes the set answer for a route from another place too.
func (set *routeSet) share(r *route) {
	if !set.covers(r) {
		*set = routeSet{shared(append(*set, r))}
	}
}

// shared returns the first route, in which only the steps that all have can be allowed.
func shared(routes []*route) *route {
	labels := slices.DeleteFunc(slices.Clone(routes[0].labels), func(label int32) bool {
		return slices.ContainsFunc(routes, func(r *route) bool { return !r.has(label) })
	})
	return &route{at: routes[0].at, next: routes[0].next, label: routes[0].label, labels: labels, isShared: true, isJoin: true}
}
