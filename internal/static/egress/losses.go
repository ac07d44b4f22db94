package egress

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// A cause is a reason for which the analysis loses track.
type cause uint8

const (
	tooManyTerms        cause = iota // a value keeps a Lost term for the rest
	tooManyGrowths                   // a string that is still being built is unknown
	tooManyAppends                   // to one text through its aliases: the rest add what is unknown
	tooLongAFlow                     // a function or object escapes where it is made, and a cell is unknown
	tooLongASendersFlow              // the same, for one that can send
	tooLongAStructFlow               // the same, for a collection of structs, which are then any of their type
	tooManyTargets                   // of a call: the struct or function that it returns is lost
	tooManyHolders                   // of a struct: a decoder may reach it through the rest
	tooManyCopies                    // of one function under one call: it is given all that it is ever given
	tooManyFrames                    // under one call: the same
	tooManyShared                    // of one function under all calls that no call of the package leads to: the same
	tooManyEdges                     // between the frames that can send: the same, for each later call that is not near the package
	tooDeep                          // a question, once the package is busy: what lies deeper is lost
	tooManyRoutes                    // one route stays, with only the steps that all share
	tooManyLabels                    // the rest of a route's steps match no allowance
	tooManyClimbs                    // of the package's routes: in those of each later send, only the root matches an allowance
	tooManySteps                     // in the package: all that is still open is lost
	unseenCode                       // a value is given to code out of sight, which is taken to call it
	causes
)

var causeNames = [causes]string{"terms", "growths", "appends", "flow", "flow of a sender", "flow of structs", "targets", "holders", "copies", "frames", "shared frames", "edges", "depth", "routes", "labels", "climbs", "steps", "unseen code"}

// limits holds the cap for each cause.
type limits [causes]int

var defaultLimits = limits{
	tooManyTerms: 32, tooManyGrowths: 4, tooManyAppends: 8, tooLongAFlow: 1024, tooLongASendersFlow: 8192, tooLongAStructFlow: 128, tooManyTargets: 12, tooManyHolders: 12, tooManyCopies: 6, tooManyFrames: 400, tooManyShared: 64,
	tooManyEdges: 200_000, tooDeep: 100, tooManyRoutes: 4, tooManyLabels: 24, tooManyClimbs: 500_000, tooManySteps: 4_000_000,
}

// A ledger applies the caps, and counts what they cost. Work is counted in
// steps, so the same source always gives the same answers.
type ledger struct {
	limits  limits
	steps   int
	isSpent bool
	losses  map[loss]int
}

type loss struct {
	cause cause
	in    *body
	count int
}

func newLedger(limits limits) *ledger { return &ledger{limits: limits, losses: map[loss]int{}} }

// lose is the one place where the analysis loses track. Its caller must bring
// about the outcome that stands beside the cause.
func (l *ledger) lose(c cause, in *body) { l.losses[loss{cause: c, in: in}]++ }

// exceeds reports whether n is past the cause's cap, which is then a loss.
func (l *ledger) exceeds(c cause, n int, in *body) bool {
	if n > l.limits[c] {
		l.lose(c, in)
	}
	return n > l.limits[c]
}

// spend counts one step, and reports whether the budget allowed it.
func (l *ledger) spend(in *body) bool {
	l.steps++
	l.isSpent = l.exceeds(tooManySteps, l.steps, in)
	return !l.isSpent
}

// isBusy reports whether the package has taken more steps than most ever do.
func (l *ledger) isBusy() bool { return l.steps > l.limits[tooManySteps]/64 }

func (l *ledger) list() []loss {
	list := slices.Collect(maps.Keys(l.losses))
	for i := range list {
		list[i].count = l.losses[list[i]]
	}
	slices.SortFunc(list, func(x, y loss) int {
		return cmp.Or(cmp.Compare(x.cause, y.cause), cmp.Compare(y.count, x.count), cmp.Compare(x.in.String(), y.in.String()))
	})
	return list
}

// Dump prints the summary of the package's function, "Func" or "Type.Method",
// and where the analysis of the package lost track. It returns "" if the
// package has no such summary.
func (a *Analysis) Dump(function string) string {
	a = a.reported()
	body := a.facts.Body(function)
	if body == nil {
		return ""
	}
	var out strings.Builder
	fmt.Fprintf(&out, "package %s\n%s", a.facts.Path, body)
	for _, l := range a.losses {
		fmt.Fprintf(&out, "lost track (%s) in %s: %d\n", causeNames[l.cause], l.in, l.count)
	}
	return out.String()
}
