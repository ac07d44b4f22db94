package egress

import "github.com/zerotelemetry/zerotelemetry/internal/static/destination"

// A union leaves the cap to the solver, unless it is far past it.
type union struct {
	destination.Sum
	solver *solver
}

func (e *evaluator) newUnion() union { return union{solver: &e.solver} }

func (u *union) add(more value) {
	u.Add(more)
	if room := u.solver.limits[tooManyTerms]; u.Len() > 10*room {
		within, _ := value(nil).Added(u.Value(), room+1)
		u.set(within)
	}
}

func (u *union) set(v value) {
	u.Sum = destination.Sum{}
	u.Add(v)
}
