package command

import (
	"slices"
	"strings"
)

// state is a place in the list of words and in a program's grammar.
type state struct {
	at       int      // the next word
	in       *grammar // nil if the next word is a program
	operands int      // how many were read, as far as that matters
	pending  role     // the next word is a flag's value

	addressed  bool // the program was told where to go
	inline     bool // the next operand is a script
	flagsEnded bool // "--" was read
	mayBeValue bool // the last word was a flag that is not listed
	unsure     bool // a list of lost order was passed, so operands may have shifted
	fed        bool // words that are not known follow the last one
	ignoring   bool // the remaining words belong to something else
}

// end is where every complete reading arrives.
var end = state{at: -1}

// scan reads one command line in every way that it can be read.
type scan struct {
	*judge
	argv  []Word
	stdin []string

	queue   []state
	arrived map[state]*arrival
	scripts map[scriptAt]*findings
	from    state // the state being left
}

// arrival is what was found on the ways into a state.
type arrival struct {
	findings
	from map[state]bool
}

type scriptAt struct {
	text string
	at   int
	in   *grammar
}

func (j *judge) command(argv []Word, stdin []string) *findings {
	s := &scan{judge: j, argv: argv, stdin: stdin, arrived: map[state]*arrival{}, scripts: map[scriptAt]*findings{}}
	s.reach(state{})
	for len(s.queue) > 0 {
		if j.steps > maxSteps {
			return gaveUp()
		}
		s.from, s.queue = s.queue[0], s.queue[1:]
		s.leave(s.from)
	}
	// Rule 1: only what lies on a way to the end counts.
	all := &findings{}
	for live := []state{end}; len(live) > 0; {
		st := live[len(live)-1]
		live = live[:len(live)-1]
		if a := s.arrived[st]; a != nil {
			delete(s.arrived, st)
			all.merge(&a.findings)
			for from := range a.from {
				live = append(live, from)
			}
		}
	}
	all.settle()
	return all
}

// reach notes a step to st, and returns the place for what the step found.
func (s *scan) reach(st state) *findings {
	a := s.arrived[st]
	if a == nil {
		a = &arrival{from: map[state]bool{}}
		s.arrived[st] = a
		if st != end {
			s.queue = append(s.queue, st)
		}
	}
	a.from[s.from] = true
	return &a.findings
}

func (s *scan) leave(st state) {
	if st.ignoring || st.at == len(s.argv) {
		s.finish(st)
		return
	}
	word, next := s.argv[st.at], st
	next.at++
	if word.Repeats {
		next.unsure = true
		s.reach(next)
		next.at = st.at
	}
	for _, text := range word.Texts {
		s.steps++
		s.read(next, text)
	}
}

func (s *scan) finish(st state) {
	if st.fed && !st.ignoring {
		st.fed = false
		s.read(st, unknown)
		return
	}
	f := s.reach(end)
	if st.in == nil {
		return
	}
	if (st.in.sends || st.in.eager && st.operands == 0) && !st.addressed {
		f.add(Run{Program: st.in.name}, true)
	}
	f.unknown = f.unknown || st.in.opaque
	if !st.ignoring && st.pending == noRole && !st.inline {
		s.readStdin(st.in, f)
	}
}

func (s *scan) readStdin(g *grammar, f *findings) {
	for _, text := range s.stdin {
		switch g.reads {
		case asScript:
			f.merge(s.scriptOf(g, text, nil, nil))
		case asCode:
			f.merge(s.code(g, text))
		}
	}
}

// read takes one word. st is already past it.
func (s *scan) read(st state, text string) {
	mayBeValue, pending := st.mayBeValue, st.pending
	st.mayBeValue, st.pending = false, noRole
	switch {
	case st.in == nil:
		s.program(st, text)
	case pending != noRole:
		s.take(st, pending, text)
	case text == "--" && !st.flagsEnded:
		st.flagsEnded = true
		s.reach(st)
	case !st.flagsEnded && isFlag(st.in, text):
		s.flag(st, text)
	default:
		s.operand(st, text, mayBeValue)
	}
}

func isFlag(g *grammar, text string) bool {
	if len(text) > 1 && text[0] == '-' {
		return true
	}
	return text != "" && strings.Contains("/+-", text[:1]) && g.flag(text) != noRole
}

func (s *scan) program(st state, path string) {
	next := state{at: st.at, unsure: st.unsure, fed: st.fed}
	if name, _, ok := strings.Cut(path, "="); ok && name != "" && !strings.ContainsAny(name, `/\ `) {
		s.reach(next) // NAME=value, after env or sudo
		return
	}
	name := baseName(path)
	// A hole beside a name may be a folder or ".exe".
	if next.in = programNamed(strings.TrimFunc(name, isOpen)); next.in == nil && hasOpen(name) {
		next.in = programs()[unnamed]
	}
	next.ignoring = next.in == nil
	f := s.reach(next)
	f.decide(name)
	f.unknown = f.unknown || next.in == nil || hasOpen(name)
}

func (s *scan) flag(st state, text string) {
	root := st.in.root()
	// After a subcommand that is not listed, --version is one of its own flags.
	if strings.HasPrefix(text+"=", "--version=") && st.operands > 0 && len(st.in.subcommands) > 0 {
		s.reach(st)
		return
	}
	if r := st.in.flag(text); r != noRole {
		s.apply(st, r, "", false)
		return
	}
	name, value, joined := strings.Cut(text, "=")
	if root.windows {
		name, value, joined = strings.Cut(text, ":")
	}
	if r := st.in.flag(name); r != noRole {
		if (r == asLocal || r == asOffline) && value == "false" {
			r = asSwitch
		}
		s.apply(st, r, value, true)
		return
	}
	if !root.words && !root.windows && text[1] != '-' {
		for i, letter := range text[1:] {
			if isOpen(letter) {
				break
			}
			switch r := st.in.flag("-" + string(letter)); r {
			case noRole, asSwitch:
			case asInline:
				st.inline = true
			default:
				rest := text[1+i+len(string(letter)):]
				s.apply(st, r, rest, rest != "")
				return
			}
		}
	}
	st.mayBeValue = !joined && !root.complete && len(st.in.subcommands) > 0
	f := s.reach(st)
	if hasOpen(name) && st.in.hasLoudFlag() {
		f.decide(name)
	}
}

// apply acts on a flag, whose value may be joined to it.
func (s *scan) apply(st state, r role, value string, joined bool) {
	switch {
	case r == asLocal: // rule 1: this reading ends here
	case r == asOnline:
		s.reach(st).add(Run{Program: st.in.name}, true)
	case r == asStdin:
		st.ignoring = true
		s.readStdin(st.in, s.reach(st))
	case slices.Contains(bareRoles, r):
		st.inline = st.inline || r == asInline
		st.addressed = st.addressed || r == asOffline
		s.reach(st)
	case joined:
		s.take(st, r, value)
	default:
		st.pending = r
		s.reach(st)
	}
}

func (s *scan) operand(st state, text string, mayBeValue bool) {
	g := st.in
	if st.inline {
		s.take(st, asScript, text)
		return
	}
	if st.operands == 0 && len(g.subcommands) > 0 {
		if sub := g.subcommands[text]; sub != nil {
			st.in = sub
			s.reach(st)
			return
		}
		if hasOpen(text) && mayBeSubcommand(g, text) {
			// It may also be a flag, so the subcommand may still follow.
			f := s.reach(st)
			f.decide(text)
			f.unknown = f.unknown || !g.sends
		} else if mayBeValue {
			s.reach(st)
		}
	}
	r := g.operand(st.operands)
	st.operands = min(st.operands+1, max(len(g.operands), 1))
	if r == asValue && !st.flagsEnded && startsOpen(text) && g.hasLoudFlag() {
		s.reach(st).decide(text)
	}
	s.take(st, r, text)
}

func mayBeSubcommand(g *grammar, text string) bool {
	start := text[:strings.IndexFunc(text, isOpen)]
	for name := range g.subcommands {
		if strings.HasPrefix(name, start) {
			return true
		}
	}
	return false
}

// take reads a word in its role (rule 2).
func (s *scan) take(st state, r role, text string) {
	g := st.in
	switch r {
	case asValue, asMarker:
		s.reach(st)
	case asRest:
		st.ignoring = true
		s.reach(st)
	case asOption:
		key, value, _ := strings.Cut(strings.Replace(text, " ", "=", 1), "=")
		if r := g.flag(strings.ToLower(key)); r != noRole && !strings.HasPrefix(key, "-") && value != "none" {
			s.apply(st, r, strings.TrimLeft(value, "= "), true)
		} else {
			s.reach(st).decide(key)
		}
	case asCommand:
		st.fed = st.fed || g.feeds && !s.hasMarker(g)
		s.program(st, text)
	case asClause:
		s.reach(st) // the reading that goes on to the next clause
		s.program(st, text)
	case asFirst:
		st.operands = max(st.operands, 1)
		s.reach(st)
	case asHook:
		s.reach(st).merge(s.scriptOf(g, text, nil, nil))
	case asScript:
		st.ignoring = true
		key := scriptAt{text, st.at, g}
		if s.scripts[key] == nil {
			s.scripts[key] = s.scriptOf(g, text, s.argv[st.at:], s.stdin)
		}
		s.reach(st).merge(s.scripts[key])
	case asLine:
		s.line(st, text)
	case asCode:
		st.ignoring = true
		s.reach(st).merge(s.code(g, text))
	case asFile:
		st.ignoring = true
		if f := s.reach(st); text == "-" || text == "/dev/stdin" {
			s.readStdin(g, f)
		} else {
			f.unknown = true
			if startsOpen(text) {
				f.decide(text) // it may be -c
			}
		}
	default:
		s.destination(st, r, text)
	}
}

// hasMarker reports whether the words read so far surely hold a flag such as
// xargs's -I, with which nothing is added to the command.
func (s *scan) hasMarker(g *grammar) bool {
	return slices.ContainsFunc(s.argv[:s.from.at], func(w Word) bool {
		return !w.Repeats && len(w.Texts) == 1 && len(w.Texts[0]) > 1 && g.flag(w.Texts[0][:2]) == asMarker
	})
}

// line reads text and all the words after it as one script.
func (s *scan) line(st state, text string) {
	if text == "-" {
		s.take(st, asFile, text)
		return
	}
	rest := s.argv[st.at:]
	if slices.ContainsFunc(rest, func(w Word) bool { return w.Repeats || len(w.Texts) > 1 }) {
		s.program(st, text) // too many lines to spell out: take the words as they are
		rest = nil
	}
	for _, w := range rest {
		if word := w.Texts[0]; st.in.windows && strings.Contains(word, " ") {
			text += ` "` + word + `"`
		} else {
			text += " " + word
		}
	}
	st.ignoring = true
	s.reach(st).merge(s.scriptOf(st.in, text, nil, s.stdin))
}
