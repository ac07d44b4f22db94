package egress

import "github.com/zerotelemetry/zerotelemetry/internal/static/summary"

// An arrival is a route that has reached an operation.
type arrival struct {
	edge
	rest *route

	isMerged bool // it has passed a frame for many calls, so no caller above decides it
	isVague  bool // it is past telling apart
	isShown  bool // and reported as unproven on the way
	isOpen   bool // that finding is for the caller's value
	isOld    bool // it has passed a package that reports the send somewhere
}

// refines reports whether one finding is enough for the arrival, as any line that leads to it would do.
func (a arrival) refines() bool { return a.isVague && (a.isMerged || !a.isOpen) }

// need is 0 for an arrival that no finding stands for yet, and otherwise 1.
func (a arrival) need() int {
	if a.isShown {
		return 1
	}
	return 0
}

// isAtImport is true of the last resort, since an import supplies no origin.
func (a arrival) isAtImport() bool { return a.from.fn.body.Name == summary.Init }

const arrivalStates = 1 << 5

// state numbers the combinations of the arrival's marks.
func (a arrival) state() (n int) {
	for _, mark := range [...]bool{a.isMerged, a.isVague, a.isShown, a.isOpen, a.isOld} {
		if n <<= 1; mark {
			n++
		}
	}
	return n
}

// A departure is an arrival at each of some operations.
type departure struct {
	arrival
	to     []edge
	mayEnd bool // at one of them
}
