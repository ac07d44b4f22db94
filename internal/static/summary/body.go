package summary

import "sync"

// A Body is the summary of one declaration: a function and its closures.
type Body struct {
	Name   string // within its package; see [Symbol]
	Symbol string // as users know it: "Func", "Type.Method" or "init"
	Number int32  // counts the package's declarations, in the order of the source
	Scopes []Scope
	Ops    []Op // in the order of the source; Ops[None] is unused

	sites     func() []Site
	indexOnce sync.Once
	index     index
}

// Site says where one of the body's sites is.
func (b *Body) Site(site int32) Site { return b.sites()[site] }

// A Scope is one function of a body.
type Scope struct {
	Parent uint16
	Traits Traits
}

// Traits describe a function.
type Traits uint8

const (
	Visible   Traits = 1 << iota // other packages can call it
	Relays                       // it has a [Shape] that carries out others' requests or dials
	Synthetic                    // it only forwards, and is no step of a chain
	Pruned                       // it is a branch for another system, and never runs
	Getter                       // it is a method that a template can make use of
)

// Is reports whether the function has one of the traits.
func (s Scope) Is(traits Traits) bool { return s.Traits&traits != 0 }

// A Type says what can be called on a type, and what decoders can set in it.
type Type struct {
	Name     string
	Methods  []string // sorted; the body of each, if it has one, is "Name.Method"
	Getters  []string // those of them that have the trait [Getter]
	Embedded []Field  // an interface has no Type, and its Key lists its methods
	Fields   []Field  // the exported ones that hold text, structs or methods
}

// A Field is one field of a struct.
type Field struct {
	Slot Symbol
	Type Symbol // of the struct or named type that it holds, if any
	Key  string // a setting's key; "$NAME" for a variable, "-name" for a flag

	Default string // from its tag
	Hidden  string // the formats whose tags say "-", unless another names it
}

type index struct {
	start []int32 // of each operation's users
	users []Ref
}

// Users returns the operations that have ref among their arguments, in order.
func (b *Body) Users(ref Ref) []Ref {
	b.indexOnce.Do(b.indexUsers)
	return b.index.users[b.index.start[ref]:b.index.start[ref+1]]
}

func (b *Body) indexUsers() {
	start := make([]int32, len(b.Ops)+2)
	for i := range b.Ops {
		for _, arg := range b.Ops[i].Args {
			start[arg+2]++
		}
	}
	for i := 1; i < len(start); i++ {
		start[i] += start[i-1]
	}
	users := make([]Ref, start[len(start)-1])
	for i := range b.Ops {
		for _, arg := range b.Ops[i].Args {
			users[start[arg+1]] = Ref(i)
			start[arg+1]++
		}
	}
	b.index = index{start, users}
}
