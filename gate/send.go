package gate

import (
	"slices"

	"github.com/zerotelemetry/zerotelemetry/denylist"
)

// A Send is what a person counts: one place that sends, in any module, with one
// destination. Its text comes from the analysed code, and is not escaped.
type Send struct {
	ID   string // stays the same when lines move
	Kind Kind   // OutboundDial or RawSocket

	// Host is "" if the destination is unproven, and starts with "*." if only
	// its end is known.
	Host, Port string
	Origin     string   // where an unproven destination comes from
	Origins    []string // all that Origin sums up, each as the config's "from" words it

	// UserChosen reports that the destination comes wholly from the flags,
	// arguments, variables or settings of whoever runs the program, or from
	// whoever imports the module.
	UserChosen bool

	At     Step            // the place that sends, where each finding's chain ends
	Symbol string          // what is called there, such as "net/http.Get"
	SDK    *denylist.Entry // the first SDK that a finding passes through

	// Findings are the lines of the module that lead here, at least one,
	// whether they fail, are allowed or are in the baseline.
	Findings []Finding
	Allowed  bool // every finding is allowed
	Passed   bool // every finding is allowed, in the baseline or waived

	Triggers  []Trigger // at least one; the unasked ones come first
	Platforms []string
}

// Unasked reports whether one of the send's triggers is.
func (s Send) Unasked() bool { return slices.ContainsFunc(s.Triggers, Trigger.Unasked) }

// A Trigger is one thing that makes a send happen.
type Trigger struct {
	Kind     TriggerKind
	Name     string   // see the kinds
	Position Position // where the route leaves the initialiser, main, command or handler

	Background bool // the route passes a go statement or a timer
	Repeats    bool // it passes an endless loop that waits on the clock, or a scheduler

	Default  Default
	Switches []Switch

	// Route is one shortest way from the trigger to the send. Each step is a
	// function, at the place where it leads on to the next.
	Route []Step
}

// Unasked reports whether the trigger can fire without the user's doing.
func (t Trigger) Unasked() bool {
	return t.Default != DefaultOff && (t.Repeats || t.Kind == TriggerInit || t.Kind == TriggerStart || t.Kind == TriggerUnknown)
}

// A TriggerKind says from where a send is reached.
type TriggerKind string

// The kinds of trigger, each with what [Trigger.Name] holds.
const (
	TriggerInit    TriggerKind = "init"    // a package's initialisation: its path
	TriggerStart   TriggerKind = "start"   // main, through no command or handler: its package's path
	TriggerCommand TriggerKind = "command" // a subcommand: its words, such as "remote add"
	TriggerHandler TriggerKind = "handler" // a handler or a key binding: its pattern, method or key
	TriggerAPI     TriggerKind = "api"     // an exported function that no main reaches: "pkg.Type.Method"
	TriggerNone    TriggerKind = "none"    // nothing: the module never calls it
	TriggerUnknown TriggerKind = "unknown" // something that could not be followed
)

// A Default says whether a trigger sends with no variable, flag or setting given.
type Default string

// The defaults.
const (
	DefaultOn      Default = "on"
	DefaultOff     Default = "off"
	DefaultUnknown Default = "unknown"
)

// A Switch is an input with a value that stops every route of a trigger.
type Switch struct {
	Kind     SwitchKind
	Name     string   // see the kinds
	Position Position // where the program tests it; none if Catalogue is set

	// Value is one value that stops the send, such as "1" or "false". It is ""
	// if the input must be empty or left out.
	Value string

	// Catalogue marks an opt-out that the denylist gives for the send's SDK,
	// as opposed to one that was found in the code.
	Catalogue bool
}

// A SwitchKind says how a switch is given.
type SwitchKind string

// The kinds of switch, each with what [Switch.Name] holds.
const (
	SwitchEnv    SwitchKind = "env"    // the variable, with no dollar sign
	SwitchFlag   SwitchKind = "flag"   // the flag, with no dashes
	SwitchConfig SwitchKind = "config" // the key
	SwitchLinker SwitchKind = "linker" // "pkg.variable", for -ldflags -X
	SwitchTag    SwitchKind = "tag"    // the build tag; Value is "true" to set it, "" to leave it out
)
