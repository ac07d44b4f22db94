// Package stubs holds the tables that stand in for code which is not
// analysed: the standard library, and clients that hide their address.
//
// std.txt explains the format.
package stubs

import (
	"cmp"
	_ "embed"
	"slices"
	"strings"
	"sync"

	"github.com/zerotelemetry/zerotelemetry/internal/base/importpath"
)

// Package is what the tables say of one package.
type Package struct {
	// Opaque packages are never analysed: the rows are all there is.
	Opaque bool
	// Modelled packages connect only where a row says so; their other
	// methods use a connection that is already accounted for, and those that
	// take one address type to another pass the address on.
	Modelled bool
	// Inspects says that its functions print, encode or decode what they are given
	// in an any. They call its [Implicit] methods, and never a function.
	Inspects bool
	// Addresses are the types whose values stand for an address.
	Addresses map[string]bool
	// Containers are those of them that stand for any value that they are given.
	Containers map[string]bool
	// Rows are keyed by "Func", "Var", "Type.Method" or "Type.Field".
	Rows map[string]*Row
}

// Row says what a call does, or a read or write of a field or variable.
type Row struct {
	Sends    []Send
	Results  map[int]*Expr
	Sets     map[int]*Expr // what an argument holds afterwards
	Fills    []Fill
	Keeps    []Keep
	Calls    []Call
	Listens  []int // arguments that are listened on
	Holds    bool  // the functions and objects among the arguments are not called
	Copies   bool  // a method's result is no alias of its receiver
	Aliases  bool  // a function's result may be an alias of an argument
	Reroutes bool  // the value that is stored becomes the receiver's [Route]
	Exits    bool  // it ends the program
	Reflects bool  // it returns the reflect.Type of its argument or type argument
}

// A Fill decodes Source into what Target points to.
type Fill struct{ Target, Source *Expr }

// A Keep stores a value under a key, in a registry that other rows read.
type Keep struct {
	Registry   string
	Key, Value *Expr
}

// A Call calls the functions in Target, or the listed methods of its objects.
type Call struct {
	Target  *Expr
	Methods string // with commas
	With    *Expr  // what each text parameter is given; nil if that is unknown
}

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
	Function string // of package destination, or one of the constants below
	Operands []*Expr
	Arg      int    // if Function is Argument; the receiver is 0
	Text     string // if Function is Literal; the registry if it is Kept
}

// The functions that are not package destination's.
const (
	Argument = "a"
	Literal  = "literal"
	Kept     = "kept"     // what a registry holds under a key
	TypeOf   = "typeof"   // an argument's type, as the key of a registry
	Typed    = "typed"    // the values whose reflect.Type the function has taken
	Route    = "route"    // the transports that a value gets in this function
	Printed  = "printed"  // values as fmt prints them
	ResultOf = "resultof" // what a function returns
	Written  = "written"  // what a function writes through its first parameter
)

// LastArg is the index of a call's last argument, where major versions differ.
const LastArg = -1

// Implicit lists the methods that code out of sight may call on any value, and
// on what its exported fields hold.
const Implicit = Printing + ",UnmarshalJSON,UnmarshalText,UnmarshalXML,UnmarshalYAML,UnmarshalTOML,UnmarshalBinary,GobDecode,Scan,Value"

// Printing lists those of them that read the value.
const Printing = "String,GoString,Error,Format,LogValue,MarshalJSON,MarshalText,AppendText,MarshalXML,MarshalYAML,MarshalTOML,MarshalBinary,GobEncode"

// IsImplicit reports whether [Implicit] lists a method.
func IsImplicit(method string) bool { return slices.Contains(implicit, method) }

var implicit = strings.Split(Implicit, ",")

// Optional lists those that it may look for on a value that has the interface it asks for.
const Optional = "WriteTo,ReadFrom,WriteString,WriteByte,ReadByte,Seek,Flush,Close,ReadFile,ReadDir,Stat,Glob,Sub"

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
	known, ok := byPath.Load(path)
	if !ok {
		known, _ = byPath.LoadOrStore(path, cmp.Or(tables()[importpath.Canonical(path)], unlisted))
	}
	return known.(*Package)
}

var byPath sync.Map
