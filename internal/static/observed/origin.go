package observed

// An Origin is where an unproven destination comes from.
type Origin struct {
	Kind OriginKind
	Name string // the variable, flag, key, file or function, if it is known
}

// OriginKind sorts origins by who can act on them.
type OriginKind uint8

const (
	Computed    OriginKind = iota // the analysis lost track; Name is a function of the module
	Environment                   // Name has no dollar sign
	Flag                          // Name has no dashes
	Setting                       // Name is the key
	Argument                      // the command line, or standard input
	Reply                         // what a server answered
	Request                       // what a client of the program sent
	File
	Linker // Name is pkg.variable
	Caller // whoever uses the module as a library; with a Name, code that no importer answers for
	Tool   // a child process's own settings; Name is the program
)

// IsUsers reports whether the person who runs the program chooses the value.
func (o Origin) IsUsers() bool {
	return o.Kind == Environment || o.Kind == Flag || o.Kind == Setting || o.Kind == Argument || o.Kind == Tool
}

// String words the origin as messages and the config's "from" do.
func (o Origin) String() string {
	named := func(prefix, suffix, unnamed string) string {
		if o.Name == "" {
			return unnamed
		}
		return prefix + o.Name + suffix
	}
	switch o.Kind {
	case Environment:
		return named("$", "", "the environment")
	case Flag:
		return named("the flag -", "", "a flag")
	case Setting:
		return named("the setting ", "", "a setting")
	case Argument:
		return "an argument"
	case Reply:
		return "a server's reply"
	case Request:
		return "an incoming request"
	case File:
		return named("the file ", "", "a file")
	case Linker:
		return "the linker"
	case Caller:
		return "the caller"
	case Tool:
		return named("", "'s own settings", "a program's own settings")
	}
	return named("a value computed in ", "", "a computed value")
}
