package egress

import (
	"fmt"
	"testing"

	"github.com/zerotelemetry/zerotelemetry/internal/static/destination"
)

func newSolver(change func(*limits)) *solver {
	l := defaultLimits
	change(&l)
	return &solver{ledger: newLedger(l)}
}

func asTheyAre(*limits) {}

func wantValue(t *testing.T, got value, want string) {
	t.Helper()
	if got.String() != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestCycleGetsItsLeastValueAndNothingElseIsComputed(t *testing.T) {
	s := newSolver(asTheyAre)
	var x, y, unasked node
	x.compute = func(self *node) value { return destination.Of("x").Union(s.read(&y, self)) }
	y.compute = func(self *node) value { return destination.Of("y").Union(s.read(&x, self)) }
	unasked.compute = func(self *node) value { return s.read(&x, self) }
	wantValue(t, s.solve(&x), "{x, y}")
	wantValue(t, y.value, "{x, y}")
	wantValue(t, unasked.value, "{}")
}

func TestWaitingNodeSeesAllOfACycle(t *testing.T) {
	s := newSolver(asTheyAre)
	var x, y, counter node
	x.compute = func(self *node) value {
		s.read(&counter, self)
		return destination.Of("x").Union(s.read(&y, self))
	}
	y.compute = func(self *node) value { return destination.Of("y").Union(s.read(&x, self)) }
	counter.compute = func(self *node) value {
		if count := len(s.read(&y, self)); s.hasSettled(self) {
			return destination.Of(destination.Text(fmt.Sprint(count)))
		}
		return nil
	}
	s.solve(&x)
	wantValue(t, counter.value, "{2}")
}

func TestABusyPackageAsksOnlySoDeep(t *testing.T) {
	for steps, want := range map[int]string{0: "{a}", defaultLimits[tooManySteps] / 2: "{<lost>}"} {
		s := newSolver(func(*limits) {})
		n := &node{in: new(body), compute: func(*node) value { return destination.Of("a") }}
		for range s.limits[tooDeep] {
			inner := n
			n = &node{in: inner.in, compute: func(self *node) value { return s.read(inner, self) }}
		}
		s.steps = steps
		wantValue(t, s.solve(n), want)
	}
}

func TestGrowthEndsInAHole(t *testing.T) {
	for name, c := range map[string]struct {
		widen  func(value) value
		change func(*limits)
		cause  cause
		want   string
	}{
		"widening": {value.Widened, func(l *limits) { l[tooManyGrowths] = 2 }, tooManyGrowths, "{<computed>, a, aa}"},
		"terms":    {nil, func(l *limits) { l[tooManyTerms] = 3 }, tooManyTerms, "{<words>}"},
		"steps":    {nil, func(l *limits) { l[tooManySteps] = 2 }, tooManySteps, "{<lost>}"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSolver(c.change)
			n := &node{in: new(body), widen: c.widen}
			n.compute = func(self *node) value {
				return destination.Of("a").Union(destination.Concat(s.read(n, self), destination.Of("a")))
			}
			wantValue(t, s.solve(n), c.want)
			if s.losses[loss{cause: c.cause, in: n.in}] == 0 {
				t.Error("the loss was not counted")
			}
		})
	}
}
