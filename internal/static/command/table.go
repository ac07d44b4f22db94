package command

import (
	"embed"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"
)

// role says how a word is read. tables/README.md describes each.
type role string

const (
	noRole role = ""

	// Roles of an operand, or of a flag's value.
	asValue      role = "value"
	asAddress    role = "address"
	asProxy      role = "proxy"
	asLink       role = "link"
	asExtra      role = "extra"
	asRemote     role = "remote"
	asRepository role = "repository"
	asSubmodule  role = "submodule"
	asChart      role = "chart"
	asDatabase   role = "database"
	asImage      role = "image"
	asLookup     role = "lookup"
	asSocket     role = "socket"
	asVersioned  role = "versioned"
	asPackage    role = "package"
	asSettings   role = "settings"
	asOption     role = "option"
	asCommand    role = "command"
	asClause     role = "clause"
	asFirst      role = "first"
	asScript     role = "script"
	asHook       role = "hook"
	asLine       role = "line"
	asCode       role = "code"
	asFile       role = "file"
	asMarker     role = "marker"
	asRest       role = "rest"

	// Roles of a flag that takes no value.
	asSwitch  role = "switch"
	asJoined  role = "joined"
	asLocal   role = "local"
	asOffline role = "offline"
	asOnline  role = "online"
	asInline  role = "inline"
	asStdin   role = "stdin"
)

var (
	wordRoles = []role{
		asValue, asAddress, asProxy, asLink, asExtra, asRemote, asRepository, asImage, asLookup, asSocket, asVersioned,
		asPackage, asSettings, asOption, asCommand, asScript, asHook, asLine, asCode, asFile, asMarker, asRest,
		asSubmodule, asChart, asDatabase, asClause, asFirst,
	}
	placeRoles = []role{asAddress, asLink, asRemote, asRepository, asDatabase, asImage, asLookup, asSocket}
	bareRoles  = []role{asSwitch, asJoined, asLocal, asOffline, asOnline, asInline, asStdin}
)

// grammar is what is known of a program, or of one of its subcommands.
type grammar struct {
	name        string // such as "git remote show"
	parent      *grammar
	subcommands map[string]*grammar
	flags       map[string]role
	operands    []role
	lastRepeats bool
	reads       role     // how its standard input is read, if nothing else is run
	calls       []string // what sends in its language

	sends    bool // goes where its settings say, unless it is given an address
	eager    bool // sends if it is given no operand
	opaque   bool // runs code that cannot be seen
	feeds    bool // adds words to the command that it runs
	complete bool // every flag that takes a value is listed
	words    bool // -abc is one flag
	windows  bool // as words; case is ignored, /c is a flag, and scripts are not POSIX
}

func (g *grammar) root() *grammar {
	for g.parent != nil {
		g = g.parent
	}
	return g
}

// flag looks a flag up. A subcommand has the flags of what stands before it.
func (g *grammar) flag(name string) role {
	if root := g.root(); root.windows {
		name = strings.ToLower(name)
	} else if root.words && strings.HasPrefix(name, "--") && name != "--help" && name != "--version" {
		if r := g.flag(name[1:]); r != noRole {
			return r
		}
	}
	for at := g; at != nil; at = at.parent {
		if r, ok := at.flags[name]; ok {
			return r
		}
	}
	if name == "--help" || name == "--version" && g.parent == nil {
		return asLocal
	}
	return noRole
}

func (g *grammar) operand(i int) role {
	if i < len(g.operands) {
		return g.operands[i]
	}
	if g.lastRepeats {
		return g.operands[len(g.operands)-1]
	}
	return asValue
}

// hasLoudFlag reports whether one more flag could add a run.
func (g *grammar) hasLoudFlag() bool {
	for _, r := range g.flags {
		if r != asValue && r != asSwitch && r != asJoined && r != asLocal && r != asOffline {
			return true
		}
	}
	return false
}

//go:embed tables/*.txt
var tables embed.FS

var programs = sync.OnceValue(func() map[string]*grammar {
	top, err := readTables(tables)
	if err != nil {
		panic(err)
	}
	return top
})

// unnamed is the row for a program whose name is a hole.
const unnamed = "?"

func baseName(path string) string {
	return path[max(strings.LastIndexByte(path, '/'), strings.LastIndexByte(path, '\\'))+1:]
}

// programNamed looks up a file name such as "Git.exe" or "python3.12".
func programNamed(name string) *grammar {
	name = strings.ToLower(name)
	if dot := len(name) - len(".exe"); dot > 0 && name[dot] == '.' && slices.Contains([]string{".exe", ".cmd", ".bat"}, name[dot:]) {
		name = name[:dot]
	}
	if name == unnamed {
		return nil
	}
	if g := programs()[name]; g != nil || name == "" || name[len(name)-1] > '9' {
		return g
	}
	return programs()[strings.TrimRight(name, "0123456789.")]
}

func readTables(dir fs.FS) (map[string]*grammar, error) {
	names, err := fs.Glob(dir, "tables/*.txt")
	if err != nil {
		return nil, err
	}
	top := map[string]*grammar{}
	for _, name := range names {
		text, err := fs.ReadFile(dir, name)
		if err != nil {
			return nil, err
		}
		var block []*grammar
		for i, line := range strings.Split(string(text), "\n") {
			fields := strings.Fields(line)
			switch {
			case len(fields) == 0 || fields[0][0] == '#':
			case line[0] != '\t':
				block = declare(top, nil, fields)
			case block == nil:
				return nil, fmt.Errorf("%s:%d: no program stands above this line", name, i+1)
			default:
				for _, g := range block {
					if err := g.set(fields[0], fields[1:]); err != nil {
						return nil, fmt.Errorf("%s:%d: %w", name, i+1, err)
					}
				}
			}
		}
	}
	return top, nil
}

// declare returns the grammars of a heading such as "git fetch,pull".
func declare(known map[string]*grammar, parent *grammar, heading []string) []*grammar {
	var block []*grammar
	for name := range strings.SplitSeq(heading[0], ",") {
		g := known[name]
		if g == nil {
			g = &grammar{name: name, parent: parent, subcommands: map[string]*grammar{}, flags: map[string]role{}}
			if parent != nil {
				g.name = parent.name + " " + name
			}
			known[name] = g
		}
		if len(heading) == 1 {
			block = append(block, g)
		} else {
			block = append(block, declare(g.subcommands, g, heading[1:])...)
		}
	}
	return block
}

func (g *grammar) set(key string, values []string) error {
	if len(values) == 0 {
		return fmt.Errorf("nothing follows %q", key)
	}
	switch r := role(key); {
	case key == "is":
		traits := map[string]*bool{
			"sending": &g.sends, "eager": &g.eager, "opaque": &g.opaque, "feeding": &g.feeds,
			"complete": &g.complete, "words": &g.words, "windows": &g.windows,
		}
		for _, v := range values {
			if traits[v] == nil {
				return fmt.Errorf("unknown trait %q", v)
			}
			*traits[v] = true
		}
	case key == "operands":
		if g.operands != nil {
			return fmt.Errorf("%s has its operands already", g.name)
		}
		for _, v := range values {
			name, repeats := strings.CutSuffix(v, "...")
			if g.lastRepeats || !slices.Contains(wordRoles, role(name)) {
				return fmt.Errorf("%q cannot be an operand here", v)
			}
			g.operands, g.lastRepeats = append(g.operands, role(name)), repeats
		}
	case key == "reads":
		if g.reads = role(values[0]); g.reads != asScript && g.reads != asCode {
			return fmt.Errorf("standard input is read as script or code, not as %q", g.reads)
		}
	case key == "calls":
		g.calls = append(g.calls, values...)
	case slices.Contains(wordRoles, r) || slices.Contains(bareRoles, r):
		for _, flag := range values {
			if g.flags[flag] != noRole {
				return fmt.Errorf("%s has the flag %s already", g.name, flag)
			}
			g.flags[flag] = r
		}
	default:
		return fmt.Errorf("unknown key %q", key)
	}
	return nil
}
