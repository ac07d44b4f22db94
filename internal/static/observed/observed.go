// Package observed describes what one package's source does, before any
// policy is applied. Nothing here depends on the configuration, so a Package
// can be cached.
package observed

import "go/token"

// Package is everything the policy needs to judge one package.
type Package struct {
	Path       string
	Module     string
	Sends      []Send // sorted by position
	Imports    []Import
	Directives []Directive

	Pruned          []Span // branches that hold a send, and that runtime.GOOS or GOARCH rules out
	UnknownPrograms []Span // child processes whose program is not known
	OverBudget      bool   // the analysis ran out of steps, and left the rest unproven
}

// Position is a place in a source file. Columns count bytes from 1.
type Position struct {
	File         string
	Line, Column int
}

// Span is the source range that a finding underlines.
type Span struct {
	Start, End Position
	// Pos and EndPos hold only in the file set that was analysed.
	Pos, EndPos token.Pos
}

// Directive is one //zerotelemetry:allow comment.
type Directive struct {
	Span
	Reason string // empty when the author left it out; it then allows nothing
}

// Import is one import declaration.
type Import struct {
	Span
	Path      string
	Directive *Directive // covers this line, or nil
}

// Step is one link of a chain: a call, or a store, inside a function.
type Step struct {
	Position
	Module    string
	Package   string
	Symbol    string     // "Func", "Type.Method", or "init" for initialisers
	Name      string     // as messages show it, such as "text.remote.load"
	Directive *Directive // covers this line, or nil

	// These number the place within its package, and stay when lines move.
	Declaration, Site int32
	// Avoidable says that the chain stands for several routes, and that some go
	// around this step. No allowance matches it.
	Avoidable bool
}

// Send is one destination that one place can reach.
type Send struct {
	Span
	Raw bool // a socket beneath package net, as opposed to an outbound dial

	// Host is empty when the destination is unproven. It starts with "*."
	// when only its end is known.
	Host, Port string
	Origin     string // where an unproven destination comes from, such as "$ENDPOINT"
	// Origins lists all that Origin sums up.
	Origins []Origin

	// Chain starts at the reported place and ends at the call of Sink.
	Chain       []Step
	Sink        string // such as "net/http.Client.Do"
	SinkPackage string // such as "net/http"

	// Message is the whole diagnostic. One place may hold several sends with
	// the same Summary and different chains: allowing one must not allow the
	// others, and only the first that is not allowed is worth showing.
	Summary string // "connects to api.vendor.test:443"
	Message string // Summary, then the chain
}
