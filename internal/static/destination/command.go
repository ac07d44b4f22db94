package destination

import (
	"slices"
	"strings"
)

// Run is one network program that a command line starts.
type Run struct {
	Program string // such as "git fetch"
	Verdict Verdict
	Backed  bool // a Slot's word has a value that no other package needs to set
}

// JudgeCommand judges a list that holds a program and its arguments. A Run
// is Pending when a parameter may still decide what is run, or a parameter or
// a slot where to.
func JudgeCommand(list Value) []Run {
	var words []Value
	for at := Place(1); at <= maxPlace; at++ {
		if word := list.Filter(func(t Term) bool { return t.At == at }); len(word) > 0 {
			words = append(words, word)
		}
	}
	// Words whose place was lost may stand anywhere.
	if loose := list.Filter(func(t Term) bool { return t.At == Anywhere && t.Text != "" }); len(loose) > 0 {
		if len(words) == 0 {
			words = append(words, loose)
		}
		words = append(words, loose)
	}
	var j commandJudge
	j.command(words, 0)
	return j.runs
}

type commandJudge struct{ runs []Run }

const maxCommandNesting = 4

// add notes a verdict on one of a word's values.
func (j *commandJudge) add(name string, v Verdict, word Value) {
	backed := v.Hole.Kind == Slot && slices.ContainsFunc(word, func(t Term) bool { return t.Text != "" && !t.Text.Has(Slot) })
	if run := (Run{name, v, backed}); v.State != Local && !slices.Contains(j.runs, run) {
		j.runs = append(j.runs, run)
	}
}

// awaits notes the parameter that t starts with, if any.
func (j *commandJudge) awaits(t Text) bool {
	if t.Leading() != Param {
		return false
	}
	_, hole, _, _ := t.cut()
	j.add("", Verdict{State: Pending, Hole: hole}, nil)
	return true
}

func (j *commandJudge) command(words []Value, depth int) {
	if len(words) == 0 || depth > maxCommandNesting {
		return
	}
	for _, t := range words[0] {
		name, p := programNamed(t.Text)
		switch args := words[1:]; {
		case p == nil:
			// An unknown program with -c, such as $SHELL, is a shell.
			if !j.awaits(t.Text) && !t.Text.IsLiteral() {
				j.shell(programs()["sh"], args, depth)
			}
		case p.how == "shell":
			j.shell(p, args, depth)
		case p.how == "wrapper":
			j.wrapper(p, args, depth)
		case slices.ContainsFunc(args, func(word Value) bool { return isAlways(word, p.local) }):
		case p.how == "config":
			j.subcommand(name, p, p.operands(name, args))
		default:
			j.destinations(name, p, p.operands(name, args))
		}
	}
}

func isAlways(word Value, flags []string) bool {
	return !slices.ContainsFunc(word, func(t Term) bool { return !slices.Contains(flags, string(t.Text)) })
}

// operands drops the flags and their values.
func (p *program) operands(name string, args []Value) []Value {
	var operands []Value
	for i := 0; i < len(args); i++ {
		if isAlways(args[i], p.valued) {
			i++
			continue
		}
		word := args[i].Filter(func(t Term) bool {
			return t.Text != "" && string(t.Text) != name && !strings.ContainsAny(string(t.Text[:1]), "-+")
		})
		if len(word) > 0 {
			operands = append(operands, word)
		}
	}
	return operands
}

func (j *commandJudge) wrapper(p *program, args []Value, depth int) {
	for ; len(args) > 0 && !isAlways(args[0], p.local); args = args[1:] {
		first := string(args[0][0].Text)
		if isAlways(args[0], p.valued) && len(args) > 1 {
			args = args[1:]
		} else if first != "" && !strings.ContainsAny(first[:1], "-"+digits) && !strings.Contains(first, "=") {
			j.command(args, depth+1)
			return
		}
	}
}

func (j *commandJudge) shell(p *program, args []Value, depth int) {
	flag := slices.IndexFunc(args, func(word Value) bool {
		return slices.ContainsFunc(word, func(t Term) bool { return slices.Contains(p.valued, string(t.Text)) })
	})
	if flag < 0 {
		for _, word := range args {
			j.awaits(word[0].Text)
		}
		return
	}
	if flag+1 == len(args) {
		flag-- // the order was lost, so the script is among the same words
	}
	j.command(args[flag+1:], depth+1) // cmd /c takes the words as they are
	for _, script := range args[flag+1] {
		for _, words := range simpleCommands(script.Text) {
			j.command(words, depth+1)
		}
	}
}

func (j *commandJudge) subcommand(name string, p *program, operands []Value) {
	if len(operands) == 0 {
		return
	}
	for _, first := range operands[0] {
		j.awaits(first.Text)
		if slices.Contains(p.subcommands, string(first.Text)) {
			j.configured(name, name+" "+string(first.Text), operands[1:])
		}
		if len(operands) == 1 {
			continue
		}
		for _, second := range operands[1] {
			if slices.Contains(p.subcommands, string(first.Text+"+"+second.Text)) {
				j.configured(name, name+" "+string(first.Text+" "+second.Text), operands[2:])
			}
		}
	}
}

// configured judges a subcommand that takes its server from its first
// operand if that is an address, and from its settings otherwise.
func (j *commandJudge) configured(tool, name string, operands []Value) {
	settings := Verdict{State: Unproven, Origin: tool + "'s own settings"}
	if len(operands) == 0 {
		j.add(name, settings, nil)
		return
	}
	for _, t := range operands[0] {
		switch v := JudgeAddress(t.Text); {
		case v.State == Local && t.Text != "localhost", t.Text == ".":
		case t.Text.contains("://") || t.Text.Leading() != 0 || t.Text.contains(":") && (isDomain(v.Host) || v.IsIP()):
			j.add(name, v, operands[0])
		default:
			j.add(name, settings, nil)
		}
	}
}

func (j *commandJudge) destinations(name string, p *program, operands []Value) {
	if p.how == "first" {
		operands = operands[:min(1, len(operands))]
	}
	for _, word := range operands {
		for _, t := range word {
			isFile := p.how == "remote" && !t.Text.contains(":") && (t.Text.Leading() == 0 || namesRemote(operands))
			if isFile {
				continue
			}
			v := JudgeAddress(Text(strings.TrimPrefix(string(t.Text), "@")))
			// A bare word after an unlisted flag is that flag's value.
			if p.how == "any" && len(operands) > 1 && t.Text.Leading() == 0 && !t.Text.contains("://") && !isDomain(v.Host) && !v.IsIP() {
				continue
			}
			j.add(name, v, word)
		}
	}
}

func namesRemote(operands []Value) bool {
	return slices.ContainsFunc(slices.Concat(operands...), func(t Term) bool { return t.Text.contains(":") })
}

// simpleCommands splits a shell script into commands and their words. It
// knows quotes, separators, redirections and comments, and no more.
func simpleCommands(script Text) [][]Value {
	var (
		commands   [][]Value
		words      []Value
		word       []byte
		quote      byte
		redirected bool
	)
	endWord := func() {
		if len(word) == 0 {
			return
		}
		text := Text(word).withVariables()
		isAssignment := len(words) == 0 && text.contains("=")
		if !redirected && !isAssignment {
			words = append(words, Of(text))
		}
		word, redirected = nil, false
	}
	s := strings.ReplaceAll(string(script), "\\\n", " ") + "\n"
	for i := 0; i < len(s); i++ {
		switch c := s[i]; {
		case quote != '\'' && (c == '`' || strings.HasPrefix(s[i:], "$(")), quote == 0 && strings.IndexByte(";|&()\n", c) >= 0:
			endWord()
			commands, words, quote, redirected = append(commands, words), nil, 0, false
		case c == quote:
			quote = 0
		case quote != 0:
			word = append(word, c)
		case c == '"' || c == '\'':
			quote = c
		case c == '#' && len(word) == 0:
			i += strings.IndexByte(s[i:], '\n') - 1
		case c == '>' || c == '<':
			if len(word) == 1 {
				word = nil // a descriptor, as in 2>
			}
			endWord()
			redirected = true
		case c == ' ' || c == '\t':
			endWord()
		default:
			word = append(word, c)
		}
	}
	endWord()
	return append(commands, words)
}
