package command

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// Word is one place in a command line.
type Word struct {
	Texts []string // the alternatives; never empty
	// Repeats makes the word stand for any number of words, none too, each
	// one of Texts: a list whose order or length was lost.
	Repeats bool
}

// Run is one network program that a command line starts.
type Run struct {
	Program string // such as "curl" or "git fetch"
	// Address is a URL or host[:port] as written, with its holes and without
	// user@ and :path. It is empty if the command line does not tell.
	Address string
	// Variable, if Address is empty, may name the environment variable that a
	// script takes the address from.
	Variable string
}

// Verdict is what a command line does. Its lists are sorted.
type Verdict struct {
	Runs []Run
	// Deciding lists the holes that, once known, could add or change a run.
	Deciding []rune
	// UnknownProgram says that something is run of which nothing is known.
	UnknownProgram bool
}

// IsHole reports whether r stands for a part of a text that is not known.
func IsHole(r rune) bool { return 0xE000 <= r && r <= 0xF8FF }

// Judge judges a program and its arguments. stdin holds the alternatives of
// what is fed to it, and is nil if nothing is.
func Judge(argv []Word, stdin []string) Verdict {
	var j judge
	return j.command(argv, stdin).verdict()
}

// JudgeScript judges a command line of a POSIX shell.
func JudgeScript(script string) Verdict {
	var j judge
	return j.script(script, nil, nil).verdict()
}

// IsProgram reports whether the table has the program at path.
func IsProgram(path string) bool { return programNamed(baseName(path)) != nil }

// IsClient reports whether the program at path may connect itself, and not only
// run other commands or code.
func IsClient(path string) bool {
	g := programNamed(baseName(path))
	return g != nil && (g.sends || len(g.subcommands) > 0 || slices.ContainsFunc(g.operands, func(r role) bool { return slices.Contains(placeRoles, r) }))
}

const (
	maxNesting = 12        // scripts within scripts
	maxSteps   = 4_000_000 // words read for one verdict
)

// judge holds what the nested scripts of one command line share.
type judge struct {
	nesting, steps int
	variables      []string // the names of the gaps after unknownGap
}

// A gap is a hole of this package's own making, such as a script's variable.
// No gap is ever returned.
const (
	unknownGap = '\U000F0000'
	lastGap    = '\U000FFFFD'
	unknown    = string(unknownGap)
)

func isGap(r rune) bool  { return unknownGap <= r && r <= lastGap }
func isOpen(r rune) bool { return IsHole(r) || isGap(r) }

func hasOpen(text string) bool { return strings.ContainsFunc(text, isOpen) }

func startsOpen(text string) bool { return strings.IndexFunc(text, isOpen) == 0 }

// variable returns the gap for an environment variable.
func (j *judge) variable(name string) string {
	i := slices.Index(j.variables, name)
	if i < 0 {
		if i = len(j.variables); i >= lastGap-unknownGap {
			return unknown
		}
		j.variables = append(j.variables, name)
	}
	return string(unknownGap + 1 + rune(i))
}

func (j *judge) variableName(gap rune) string {
	if i := int(gap - unknownGap - 1); 0 <= i && i < len(j.variables) {
		return j.variables[i]
	}
	return ""
}

// findings is a Verdict in the making. The zero value is empty.
type findings struct {
	// runs says of each run whether it is sure. One that is not gives way to
	// a sure run of the same program: in "scp HOLE host:", HOLE is a file.
	runs     map[Run]bool
	deciding map[rune]bool
	unknown  bool
}

func (f *findings) add(run Run, sure bool) {
	if f.runs == nil {
		f.runs = map[Run]bool{}
	}
	f.runs[run] = f.runs[run] || sure
}

// decide notes the holes of text as deciding.
func (f *findings) decide(text string) {
	for _, r := range text {
		if IsHole(r) {
			if f.deciding == nil {
				f.deciding = map[rune]bool{}
			}
			f.deciding[r] = true
		}
	}
}

func (f *findings) merge(other *findings) {
	for run, sure := range other.runs {
		f.add(run, sure)
	}
	for r := range other.deciding {
		f.decide(string(r))
	}
	f.unknown = f.unknown || other.unknown
}

// settle decides the runs that are not sure, at the end of one command.
func (f *findings) settle() {
	placed := map[string]bool{}
	for run, sure := range f.runs {
		placed[run.Program] = placed[run.Program] || sure
	}
	for run, sure := range f.runs {
		if !sure && placed[run.Program] {
			delete(f.runs, run)
		} else {
			f.runs[run] = true
		}
	}
}

func (f *findings) verdict() Verdict {
	return Verdict{
		Runs: slices.SortedFunc(maps.Keys(f.runs), func(a, b Run) int {
			return cmp.Or(cmp.Compare(a.Program, b.Program), cmp.Compare(a.Address, b.Address), cmp.Compare(a.Variable, b.Variable))
		}),
		Deciding:       slices.Sorted(maps.Keys(f.deciding)),
		UnknownProgram: f.unknown,
	}
}

// gaveUp is the answer at a cap (rule 7).
func gaveUp() *findings {
	f := &findings{unknown: true}
	f.add(Run{Program: "a command too intricate to read"}, true)
	return f
}
