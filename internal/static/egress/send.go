package egress

import (
	"slices"

	"github.com/zerotelemetry/zerotelemetry/internal/static/destination"
	"github.com/zerotelemetry/zerotelemetry/internal/static/observed"
	"github.com/zerotelemetry/zerotelemetry/internal/static/stubs"
)

// invoke is the kind of a send that is not yet known to be one: a call of a
// function or interface value that a caller or another package supplies.
const invoke stubs.Kind = 0

// A send is one way out of a function.
type send struct {
	kind    stubs.Kind
	verdict destination.Verdict
	program string // for a child process

	// While the verdict is Pending, to waits for a hole to be filled.
	to, via value
	backed  bool // to has alternatives that do not depend on other packages

	methods string  // that an invoke calls
	args    []value // that it passes; nil if it only hands the value over

	maybe   bool   // it is in a function that was only handed over
	guard   string // under which it can happen
	settled string // the module that reports it, once no parameter decides it
	sink    string
	chain   *link
}

type placedSend struct {
	send
	at *site
}

func (s *send) isPending() bool { return s.verdict.State == destination.Pending }

func (s *send) awaitsParam() (depth, index int, ok bool) {
	if !s.isPending() || s.verdict.Hole.Kind != destination.Param {
		return 0, 0, false
	}
	depth, index = paramOf(s.verdict.Hole.Key)
	return depth, index, true
}

func (s *send) awaitsSlot() bool { return s.isPending() && s.verdict.Hole.Kind == destination.Slot }

// A link is a chain of steps, from a caller down to the sink.
type link struct {
	step   *observed.Step
	next   *link
	length int
	elided bool // steps are missing after this one
}

const maxChain = 24

func (l *link) len() int {
	if l == nil {
		return 0
	}
	return l.length
}

func (l *link) prepend(step *observed.Step) *link {
	switch {
	case step == nil:
		return l
	case l.len() == maxChain:
		return &link{step, l.next, maxChain, true}
	}
	return &link{step, l, l.len() + 1, false}
}

func (l *link) followedBy(tail *link) *link {
	if l == nil {
		return tail
	} else if tail == nil {
		return l
	}
	joined := l.next.followedBy(tail).prepend(l.step)
	joined.elided = joined.elided || l.elided
	return joined
}

func (l *link) steps(yield func(*observed.Step) bool) {
	for ; l != nil && yield(l.step); l = l.next {
	}
}

func (l *link) last() *observed.Step {
	for l != nil && l.next != nil {
		l = l.next
	}
	if l == nil {
		return nil
	}
	return l.step
}

// Caps on a function's sends. What does not fit becomes one unproven send.
const (
	maxKnown        = 48
	maxPending      = 48
	maxVague        = 1 // more reasons for losing track tell nothing new
	maxInputs       = 3
	maxRoutes       = 4
	maxParamInvokes = 6 // for each parameter
	maxSlotInvokes  = 12
)

type sendSet []send

func (s *send) sameAs(other *send) bool {
	return s.kind == other.kind && s.verdict == other.verdict && s.settled == other.settled && s.program == other.program &&
		(s.guard == other.guard || other.guard == "") &&
		s.methods == other.methods && (s.args == nil) == (other.args == nil) && slices.Equal(s.to, other.to)
}

// competes reports whether two sends count towards the same cap, and that cap.
func (s *send) competes(other *send) (bool, int) {
	alike := s.verdict.State == other.verdict.State && (s.kind == invoke) == (other.kind == invoke) && isRaw(s.kind) == isRaw(other.kind)
	switch {
	case s.kind == invoke && s.awaitsSlot():
		return alike && other.awaitsSlot(), maxSlotInvokes
	case s.kind == invoke:
		return alike && s.verdict.Hole.Key == other.verdict.Hole.Key, maxParamInvokes
	case s.isPending():
		return alike && s.verdict.Hole.Kind == other.verdict.Hole.Kind, maxPending
	case s.verdict.State == destination.Known:
		return alike, maxKnown
	}
	// An unproven send may stand for another only if both are reported alike.
	alike = alike && s.settled == other.settled && s.verdict.Vague == other.verdict.Vague && (s.maybe || !other.maybe) && (s.guard == other.guard || other.guard == "")
	if s.verdict.Vague {
		return alike, maxVague
	}
	return alike, maxInputs
}

// add reports whether the set has grown.
func (set *sendSet) add(s send, module string) bool {
	rivals, limit, routes := 0, 1, 0
	var same *send
	for i := range *set {
		have := &(*set)[i]
		var competes bool
		if competes, limit = s.competes(have); competes {
			rivals++
		}
		if s.sameAs(have) {
			if routes++; same == nil || sameRoute(s.chain, have.chain, module) {
				same = have
			}
		}
	}
	if same != nil {
		// The allowlist may excuse one route to a helper and not another.
		_, _, awaitsParam := s.awaitsParam()
		if !awaitsParam || s.kind == invoke || routes >= maxRoutes || rivals >= limit/2 || sameRoute(s.chain, same.chain, module) || s.chain.loops() {
			return same.absorb(s)
		}
	}
	if rivals < limit {
		*set = append(*set, s)
		return true
	}
	return set.overflow(s, module)
}

func (set *sendSet) overflow(s send, module string) bool {
	switch {
	case s.kind == invoke && s.awaitsSlot(), s.verdict.State == destination.Unproven:
		return false
	case s.kind != invoke:
		s.verdict = destination.Verdict{State: destination.Unproven, Origin: "more destinations than can be followed", Vague: true}
		s.to, s.via, s.guard = nil, nil, ""
		return set.add(s, module)
	}
	s.methods, s.args, s.chain, s.guard = anyMethod, nil, nil, ""
	if slices.ContainsFunc(*set, func(have send) bool { return s.sameAs(&have) }) {
		return false
	}
	*set = append(*set, s)
	return true
}

func (s *send) absorb(other send) (grown bool) {
	if other.chain.len() < s.chain.len() && other.maybe == s.maybe || s.maybe && !other.maybe {
		if s.guard == other.guard {
			s.chain, s.sink = other.chain, other.sink
		}
	}
	grown = s.maybe && !other.maybe || other.backed && !s.backed
	s.maybe, s.backed = s.maybe && other.maybe, s.backed || other.backed
	merge := func(v *value, more value) {
		merged := v.Union(more)
		grown = grown || len(merged) != len(*v)
		*v = merged
	}
	merge(&s.via, other.via)
	s.args = slices.Clone(s.args)
	for i := range min(len(s.args), len(other.args)) {
		merge(&s.args[i], other.args[i])
	}
	return grown
}

// sameRoute compares the steps that the module's allowlist can see.
func sameRoute(x, y *link, module string) bool {
	for ; x != nil && x.step.Module == module; x, y = x.next, y.next {
		if y == nil || x.step.Name != y.step.Name || x.step.Directive != y.step.Directive {
			return false
		}
	}
	return y == nil || y.step.Module != module
}

func (l *link) loops() bool {
	for step := range l.next.steps {
		if step.Name == l.step.Name {
			return true
		}
	}
	return false
}

func isRaw(kind stubs.Kind) bool {
	return kind == stubs.Socket || kind == stubs.Syscall || kind == stubs.RawIP
}
