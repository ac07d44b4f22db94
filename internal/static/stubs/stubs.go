// Package stubs holds the tables that stand in for code which is not
// analysed: the standard library, and clients that hide their address.
//
// std.txt explains the format.
package stubs

import (
	_ "embed"
	"sync"

	"github.com/zerotelemetry/zerotelemetry/internal/base/importpath"
	"github.com/zerotelemetry/zerotelemetry/internal/static/destination"
)

// Package is what the tables say of one package.
type Package struct {
	// Opaque packages are never analysed: the rows are all there is.
	Opaque bool
	// Modelled packages connect only where a row says so; their other
	// methods use a connection that is already accounted for, and those that
	// take one address type to another pass the address on.
	Modelled bool
	// Addresses are the types whose values stand for an address.
	Addresses map[string]bool
	// Rows are keyed by "Func", "Var", "Type.Method" or "Type.Field".
	Rows map[string]*Row
}

// Row says what a call does, or a read or write of a field or variable.
type Row struct {
	Sends   []Send
	Results map[int]*Expr
	Sets    map[int]*Expr // what an argument holds afterwards
	Fills   []int         // arguments that are decoded into
	Listens []int         // arguments that are listened on
	Passed  Passing
}

// Passing says what becomes of the functions and objects given as arguments.
type Passing uint8

const (
	Called     Passing = iota
	Registered         // kept for later
	Held               // only wrapped or returned
)

// Send is one way out. Via is the network, client, driver or system call.
type Send struct {
	Kind    Kind
	To, Via *Expr
}

// Kind says how a send's destination is judged.
type Kind uint8

const (
	Dial           Kind = iota + 1 // an address
	Request                        // a URL
	Servers                        // a list of addresses, or a connection string
	Datagram                       // an address, unless it is whoever wrote first
	Lookup                         // a name or an address that the resolver is asked about
	Resolve                        // a name, unless it is an IP address
	ResolveAddress                 // the same, with a port
	Run                            // a command line
	Socket                         // an address family
	Syscall                        // an address family, if the system call is socket
	RawIP                          // a network of package net
)

// Expr is an argument, a literal, or a function of other expressions.
type Expr struct {
	arg      int
	literal  destination.Value
	function destination.Function
	question Question
	operands []*Expr
}

// Question is something that only the analysis can say of a function value.
type Question string

const (
	DialerOf   Question = "dialerof"   // OwnDialer if it ignores the address that it is given
	ResultOf   Question = "resultof"   // what it returns
	MutationOf Question = "mutationof" // what it stores through its first parameter
)

// LastArg is the index of a call's last argument, where major versions differ.
const LastArg = -1

// Call supplies what an Expr needs.
type Call interface {
	// Arg returns an argument. The receiver is 0, and variadic ones are a list.
	Arg(i int) destination.Value
	Ask(q Question, function destination.Value) destination.Value
}

// Eval computes the expression for one call.
func (e *Expr) Eval(call Call) destination.Value {
	switch {
	case e.literal != nil:
		return e.literal
	case e.question != "":
		return call.Ask(e.question, e.operands[0].Eval(call))
	case e.function.Apply == nil:
		return call.Arg(e.arg)
	}
	operands := make([]destination.Value, len(e.operands))
	for i, operand := range e.operands {
		operands[i] = operand.Eval(call)
	}
	return e.function.Apply(operands)
}

var (
	//go:embed std.txt
	stdTable string
	//go:embed libraries.txt
	libraryTable string
)

var tables = sync.OnceValue(func() map[string]*Package {
	all := map[string]*Package{}
	for name, table := range map[string]string{"std.txt": stdTable, "libraries.txt": libraryTable} {
		if err := parse(all, name, table); err != nil {
			panic(err)
		}
	}
	return all
})

var unlisted = &Package{}

// Of returns what is known of a package, in any of its major versions.
func Of(path string) *Package {
	if p := tables()[importpath.Canonical(path)]; p != nil {
		return p
	}
	return unlisted
}
