// Package sketch reduces a package to what triggers depend on: its calls and
// stores, the conditions that they stand under, and the expressions that can
// hold a function or an input. A sketch needs nothing of other packages but
// their types, and holds no pointers into syntax, so it can be cached.
//
// A symbol is a package's path, a space and a member: "net/http Client.Do".
package sketch

import "strings"

// A Package is the sketch of one package.
type Package struct {
	Path, Name, Module string
	Funcs              []Func
	Structs            []Struct
	Keys               []string // its types that are defined from a key on the keyboard, or start with one
}

// A Struct is a struct type that the package declares or, if it has no name, uses.
type Struct struct {
	Symbol string
	Fields []Field
}

// A Field is one field of a Struct.
type Field struct {
	Name, Tag string
	Type      string // the symbol of its type, or of what that points to; "" if it has none
	Kind      Kind
	Embedded  bool
}

// A Func is a declaration with all the function literals in it. Its parts refer
// to each other by index.
type Func struct {
	Symbol, File string
	Role         Role
	Locals       int32

	Bodies   []Body   // its own, then its literals'
	Regions  []Region // each after its parent
	Exprs    []Expr   // the first two are Unknown and True
	Calls    []Call
	Stores   []Store  // in the order of the source
	Literals []string // the type of each struct literal
}

// IsCut reports whether the function is yet to be drawn. It has only the start of a region.
func (f *Func) IsCut() bool { return len(f.Bodies) == 0 }

// Empty follows the type of a literal that sets no field.
const Empty = "{}"

// A Role says how a Func can come to run.
type Role uint8

// The roles.
const (
	Private  Role = iota
	Exported      // by its name, and by its receiver's
	Offered       // an exported method of a type that is not
	Init          // an init function or a variable's initialiser
	Main
	Imports // stands for the import declarations of a file
)

// A Body is the code of a function or of a function literal.
type Body struct {
	Region  int32
	Params  []int32 // locals; the first is the receiver, and NoLocal is one that is of no interest
	Results []int32
	// Refusals are the regions that return an error of its own making.
	Refusals []int32
	// Event is set if it takes a request or a key press.
	Event bool
	// Adapts is set if what it does depends on a function, a command or a bool
	// that it is given, so that each call is best looked at by itself.
	Adapts bool
	// WrapsCommand is set if its receiver stands for a command that it embeds.
	WrapsCommand bool
}

// NoLocal stands for a variable that is not followed.
const NoLocal = -1

// A Region is a stretch of code that runs under one condition.
type Region struct {
	Parent     int32 // NoRegion for the outermost of a body
	Body       int32
	Cond       Ref
	Refused    Ref // for a case, when its switch or its chain of tests ends in a failure instead
	Awaits     Ref // the channel from which a loop takes the work that it does here
	Start, End Pos
	Tested     Pos // where Cond is
	Marks      Marks
}

// NoRegion is the parent of a body.
const NoRegion = -1

// Marks describe a Region.
type Marks uint8

// The marks. The first two hold for the region's own calls, and are repeated on
// the regions within.
const (
	Background Marks = 1 << iota
	Repeats
	Rest     // what follows an early exit
	Failing  // and that exit returns an error
	Ending   // or ends the program
	Loop     // the body of a loop
	Keypress // a type switch's case for a key press
	Accepted // what follows, in a loop, the wait for a connection
)

// A Pos is a line and a column, in the Func's file.
type Pos int32

const columnBits = 10

// At returns a position. Columns past 1,023 count as that.
func At(line, column int) Pos {
	return Pos(min(line, 1<<(31-columnBits)-1)<<columnBits | min(column, 1<<columnBits-1))
}

// Line returns the line.
func (p Pos) Line() int { return int(p >> columnBits) }

// Column returns the column.
func (p Pos) Column() int { return int(p & (1<<columnBits - 1)) }

// A Ref is the index of an Expr.
type Ref = int32

// The expressions that every Func starts with.
const (
	Unknown Ref = iota
	True
)

// Carried is the method that a carrier calls on the objects that it holds.
const Carried = "RoundTrip"

// NotGiven is the argument of a Call for a field that a literal leaves out.
const NotGiven Ref = -1

// An Expr is a value. Pointers and containers stand for what they hold.
type Expr struct {
	Op   Op
	Kind Kind
	A, B int32
	Pos  Pos
	Text string
}

// An Op says what an Expr computes, and what its fields mean.
type Op uint8

// The operations. Unless said otherwise, A and B are operands.
const (
	OpUnknown Op = iota
	OpConst      // Text; nil is ""
	OpLocal      // the local A, as read in the region B at Pos
	OpGlobal     // the variable Text; A is its value if it is a constant, and B is 1 if the linker can set it
	OpField      // the field Text, of the command A; or the command that the struct B embeds
	OpResult     // of the call A, the result B
	OpFunc       // the function Text, named in the region B
	OpClosure    // the body A, made in the region B
	OpBox        // A as an interface, with the type Text, made in the region B
	OpAs         // A, as an interface with the methods Text
	OpCommand    // a new command of the type Text, made in the region B
	OpChannel    // a new channel
	OpReceive    // what comes from the channel A
	OpNew        // a pointer or container that is not nil, and holds A, which are B elements
	OpBoth       // the elements A and B
	OpEntry      // the element A, under the constant key Text
	OpKeyed      // A, listed under the name B
	OpBound      // A, bound to the key press Text; unless B is Unknown, only if the type that B names is a key
	OpIndex      // A[B], or a field of A if Text, its type, is a carrier
	OpSlice      // A[B:]
	OpAddress    // &A
	OpTag        // whether the build tag Text is as it is now, which is set if A is 1
	OpEach       // whether A holds for each value of the loop variable B
	OpNot
	OpAnd
	OpOr
	OpEqual
	OpLess
	OpConcat
	OpLen
)

// A Kind sorts types by what is followed of their values.
type Kind uint8

// The kinds. Those from Function on can lead to code.
const (
	Opaque Kind = iota
	Bool
	Number
	Text
	Optional // a pointer to a bool
	Pointer  // anything else that can be nil
	Function
	Interface
	Any    // an empty interface or a type parameter
	Holder // a command, a carrier, a channel, or a container of code
)

// HoldsCode reports whether values of the kind can lead to a function.
func (k Kind) HoldsCode() bool { return k >= Function }

// A Call is a call. One into the standard library is left out unless it is
// given code, or has a row.
type Call struct {
	Mode       Mode
	Symbol     string // of the function or the interface's method
	Fun        Ref    // for a call of a value
	Args       []Ref  // the first is the receiver; variadic ones are one list, unless there is a row
	Region     int32
	Start, End Pos
}

// A Mode says how a Call finds its callee.
type Mode uint8

// The modes.
const (
	Static Mode = iota
	Dynamic
	Virtual
	Registers // gives a server the methods of its second argument
)

// A Store puts a value in a local, a variable or a field.
type Store struct {
	Place, Value Ref
	Region       int32
	Pos          Pos // where it has taken effect
	How          How
}

// How says what a Store does to its place.
type How uint8

// The ways to store.
const (
	Assigns How = iota
	Defines     // a declaration, or a field of a literal
	Changes     // an element, or some value that is not followed
	Returns
	Fails  // a return with an error
	Sends  // on the channel Place
	Equips // a field of the carrier Place
	Fits   // a field of a carrier's literal; there is no Place
)

// Split returns the path and the member of a symbol.
func Split(symbol string) (path, member string) {
	path, member, _ = strings.Cut(symbol, " ")
	return path, member
}

// Owner returns the type of a field or a method.
func Owner(symbol string) string { return symbol[:max(0, strings.LastIndexByte(symbol, '.'))] }

// Last returns the name of a field or a method.
func Last(symbol string) string { return symbol[strings.LastIndexAny(symbol, ". ")+1:] }
