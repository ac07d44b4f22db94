package trigger

import (
	"slices"

	"github.com/zerotelemetry/zerotelemetry/internal/static/observed"
	"github.com/zerotelemetry/zerotelemetry/internal/static/trigger/sketch"
	"github.com/zerotelemetry/zerotelemetry/internal/static/trigger/term"
)

// A Program is the code in which triggers are looked for.
type Program struct {
	Own      []*sketch.Package // the packages that are reported on
	Followed []*sketch.Package // the dependencies that chains pass through

	// Other returns another dependency that a condition turns out to ask, or
	// nil for the standard library.
	Other func(path string) *sketch.Package

	// Draw returns the sketch of one function that is cut from a followed package.
	Draw func(symbol string) *sketch.Package

	Linked map[string]string // what -ldflags sets, by "import/path.name"
}

// A Send is the chains of the findings that lead to one place and destination.
type Send struct {
	Chains [][]Step
	Source Source
}

// A Source says who gives a send its destination.
type Source uint8

// The sources.
const (
	Caller Source = iota // alone
	UserOrCaller
	User
	Code // the program, or someone else
)

// A Step is a place in a function.
type Step struct {
	Name, Package, Module string
	Position              observed.Position
}

// An Answer is what is known of one send.
type Answer struct {
	Triggers []Trigger // at least one, sorted by kind and name

	// Asked marks the chains whose findings no unasked route is seen to pass.
	Asked []bool
	// Seen marks those whose callers are all seen, but for importers.
	Seen []bool
}

// A Trigger is one thing that makes a send happen.
type Trigger struct {
	Kind                Kind
	Name                string
	Background, Repeats bool
	Default             Default
	Switches            []Switch
	Route               []Step // from the trigger to the place that sends
}

// A Kind says from where a send is reached.
type Kind string

// The kinds of trigger.
const (
	Init    Kind = "init"
	Start   Kind = "start"
	Command Kind = "command"
	Handler Kind = "handler"
	API     Kind = "api"
	None    Kind = "none"
	Unknown Kind = "unknown"
)

// A Default says whether a trigger sends when no input is given.
type Default string

// The defaults.
const (
	On     Default = "on"
	Off    Default = "off"
	Unsure Default = "unknown"
)

// A Switch is an input with a value that stops every route of a trigger.
type Switch struct {
	term.Input
	Value    string
	Position observed.Position
}

// Find returns the answer for each send.
func Find(source Program, sends []Send) []Answer { return find(source, sends, maxSteps) }

// maxSteps bounds the work, in steps so that results repeat. Large programs take
// a few million. The sends that are left past it have the trigger "unknown".
const maxSteps = 100_000_000

// outOfSteps is what a budget panics with, from however deep the work is.
type outOfSteps struct{}

type budget struct{ stepsLeft int }

func (b *budget) spend(steps int) {
	if b.stepsLeft -= steps; b.stepsLeft < 0 {
		panic(outOfSteps{})
	}
}

// maxCallsInto bounds the edges into one dependency, and into the instances of one
// function. More would take up the whole budget, so the search starts again.
const maxCallsInto = 100_000

// What has passed that cap is panicked with too.
type (
	// A tangled package, such as an interpreter, is then not followed.
	tangled struct{ *sketch.Package }
	// An overcopied function then has one instance. The literals of all its
	// instances may have met in a field, through which each calls all.
	overcopied struct{ symbol string }
)

func find(source Program, sends []Send, steps int, uncopied ...string) (all []Answer) {
	all = make([]Answer, len(sends))
	p := link(source)
	p.uncopied = uncopied
	defer func() {
		switch cause := recover().(type) {
		case nil, outOfSteps:
		case tangled:
			source.Followed = slices.DeleteFunc(slices.Clone(source.Followed), func(k *sketch.Package) bool { return k == cause.Package })
			all = find(source, sends, p.stepsLeft, uncopied...)
		case overcopied:
			all = find(source, sends, p.stepsLeft, append(uncopied, cause.symbol)...)
		default:
			panic(cause)
		}
		for i, send := range sends {
			if n := len(send.Chains); all[i].Triggers == nil {
				all[i] = Answer{[]Trigger{{Kind: Unknown, Default: Unsure, Route: send.Chains[0]}}, make([]bool, n), make([]bool, n)}
			}
		}
	}()
	p.stepsLeft = steps
	for _, send := range sends {
		for _, chain := range send.Chains {
			for _, step := range chain {
				if at, ok := p.locate(step.Position); ok && len(at.fn.instances) == 0 {
					p.sharedInstance(at.fn)
				}
			}
		}
	}
	p.followValues()
	p.shareLoneCommands()
	p.placeCommands()
	p.findRoots()
	p.followChannels()
	p.labelRegions()
	p.spread(atStart)
	p.waitForRequests()
	p.moveAskedWork()
	p.markRepeated()

	search := newSearch(p, sends)
	for _, source := range []Source{Code, User, UserOrCaller, Caller} { // rule 24 looks back
		for i, send := range sends {
			if send.Source == source {
				all[i] = search.answer(send)
			}
		}
	}
	return all
}
