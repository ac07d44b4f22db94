package summary

import "strings"

// A Symbol is a name or a text. Functions, types and slots are named
// "path Name", where the name is one of:
//
//	Func  Type  Type.Method    as declared
//	Var  Type.Field            a slot; also the function that initialises Var
//	Type.*                     the slot of whole values that overwrite others
//	Func#1  Type#1             the slot of a type parameter's arguments
//	init                       all of a package's initialisation
//
// The slots of the tables' registries have no path.
type Symbol string

// Named returns the symbol of a name in a package.
func Named(path, name string) Symbol { return Symbol(path + " " + name) }

// Split undoes [Named].
func (s Symbol) Split() (path, name string) {
	path, name, _ = strings.Cut(string(s), " ")
	return path, name
}

// Init is the name of a package's initialisation.
const Init = "init"

// At the head of a list of methods, these stand for many.
const (
	AnyMethod   = "*" // all that the program calls
	AnyExported = "+" // all that reflection can call
	AnyGetter   = "." // all that have the trait [Getter]
)

// A Ref names an operation of the same body, and so its value.
type Ref int32

// None is the Ref of a value that is not followed. No operation has it.
const None Ref = 0

// An Op computes a value, has an effect, or both.
type Op struct {
	Code  Code
	Class Class
	Flags Flags
	Depth uint8  // of the conditions and loops around it, in its function
	Scope uint16 // the function that it belongs to: 0, or a closure
	N     int32
	Site  int32 // from 1; 0 if no finding can stand here
	Sym   Symbol
	Args  []Ref
}

// Code says what an operation does. Below, a0 and a1 are its Args.
type Code uint8

const (
	Const   Code = iota + 1 // the text Sym
	Hole                    // a hole of kind N
	Param                   // parameter N, with the receiver at 0
	Union                   // any of its arguments
	Apply                   // the function Sym of package destination
	Elem                    // the element of a0 at place N, or under the key a1
	Place                   // a0 as the element at place N, or under the key a1
	Drop                    // the list a0 less N elements
	Narrow                  // the terms of a0 that pass test N with the constant Sym
	When                    // a1, if a0 can pass test N with the constant Sym
	Printed                 // a0 as package fmt prints it
	Written                 // what the functions a0 write through their first parameter
	Alloc                   // a new struct of type Sym, which may be a copy of a0
	Func                    // the function Sym, or closure N
	Box                     // a0, of type Sym, in an interface
	Assert                  // a0 asserted to the concrete type Sym, or to one with no name
	Load                    // the slot Sym of a0; a variable has no a0, and a registry has a key
	Result                  // result N of the call a0

	Store  // a1 goes to the slot Sym of a0
	Write  // a1 is added to what a0 points to; N is its Class, or 0 if it is generic
	Call   // of the function Sym, or closure N; a0 is the receiver
	Invoke // a call of the method Sym of a0, or of a0 itself; N is its Shape
	Hand   // code out of sight may call a0, or its methods Sym, with a1 for each text
	Fill   // the decoder Sym writes to what a0 points to, from the source a1
	Send   // the sink Sym sends to a0, by way of a1; N is a stubs.Kind
	Return // a0 is result N
)

// HasEffect reports whether an operation matters even if its value is unused.
func (c Code) HasEffect() bool { return c >= Store }

// A Class says what a value can hold. A pointer or collection has the class of
// its elements.
type Class uint8

const (
	Untracked Class = iota
	Number
	Text     // a string, which nothing can change
	Mutable  // texts behind a pointer or in a collection, and types that stand for an address
	Object   // structs
	Callable // functions and interfaces
	Anything // any, and type parameters
)

// Flags qualify an operation.
type Flags uint16

const (
	Cell     Flags = 1 << iota // Write operations on its aliases add to its value
	Grows                      // a Store adds to what is there; a Write appends to a text
	Each                       // an Elem is the variable of a loop over all elements
	Fresh                      // the value is new, and no alias of its arguments
	Keyed                      // a Load or Store is of a registry
	Embedded                   // a Store is to an embedded interface
	Exported                   // other packages can set the slot of a Load
	Foreign                    // code out of sight can set the slot of a Load
	Nilable                    // the zero value of a Load's slot is nil; an Elem, Assert or Return may fail
	Writable                   // a decoder can write through a Box, or to a Cell; a Param is generic
	Opaque                     // a Box holds a type that the tables stand in for; a Hand calls only methods
	Obtained                   // a Hand counts only if nothing calls the value
	Linked                     // a Store is the linker's
	Incoming                   // a Param is an HTTP request
)

// Has reports whether the operation has one of the flags.
func (op *Op) Has(flags Flags) bool { return op.Flags&flags != 0 }

// Arg returns argument i, or None.
func (op *Op) Arg(i int) Ref {
	if i < len(op.Args) {
		return op.Args[i]
	}
	return None
}

// A Shape is a signature that is a way out whatever implements it.
type Shape uint8

const (
	Plain        Shape = iota
	RequestShape       // takes an *http.Request and returns an *http.Response
	URLShape           // takes a string first and returns an *http.Response
	DialShape          // takes a network and an address last, and returns a net.Conn
)
