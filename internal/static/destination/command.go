package destination

import (
	"slices"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/internal/base/distinct"
	"github.com/zerotelemetry/zerotelemetry/internal/static/command"
	"github.com/zerotelemetry/zerotelemetry/internal/static/observed"
)

// Run is one network program that a command line starts.
type Run struct {
	Program string // such as "git fetch"; "" if a hole decides which
	Verdict Verdict
}

func judgeCommand(list, stdin Value) (runs []Run, unknown bool) {
	var holes holeRunes
	var argv []command.Word
	for at := Place(1); at <= maxPlace; at++ {
		if texts := holes.encode(list.Filter(func(t Term) bool { return t.At == at })); texts != nil {
			argv = append(argv, command.Word{Texts: texts})
		}
	}
	// Words whose place was lost come after those that kept theirs.
	if texts := holes.encode(list.Filter(func(t Term) bool { return t.At == Anywhere && t.Text() != "" })); texts != nil {
		argv = append(argv, command.Word{Texts: texts, Repeats: true})
	}
	if argv == nil {
		return nil, false
	}
	verdict := command.Judge(argv, holes.encode(stdin.Filter(func(t Term) bool { return t.Text() != "" })))
	for _, run := range verdict.Runs {
		tool, _, _ := strings.Cut(run.Program, " ")
		v := Verdict{State: Unproven, Origin: observed.Origin{Kind: observed.Tool, Name: tool}}
		if run.Variable != "" {
			v.Origin = observed.Origin{Kind: observed.Environment, Name: run.Variable}
		} else if run.Address != "" {
			v = JudgeAddress(holes.decode(run.Address).withVariables())
		}
		// Among more loose words than fit, most belong to other command lines.
		isSure := func(t Term) bool {
			return !t.Doubtful && strings.Contains(strings.ToLower(string(t.Text())), strings.TrimPrefix(v.Host, "*")) && (t.At != Anywhere || list.coarsest() == 0)
		}
		if v.State == Known && !v.IsIP() && (!slices.ContainsFunc(slices.Concat(list, stdin), isSure) || Text(run.Address).isBareWord() && !isOneLine(argv)) {
			v = Verdict{State: Unproven, Origin: observed.Origin{Kind: observed.Tool, Name: tool}}
		}
		if v.State != Local {
			runs = append(runs, Run{run.Program, v})
		}
	}
	// A cap keeps the names of programs. What it drops counts beside a client,
	// whose subcommand it may be, and is otherwise a program that is not known.
	isEarly := slices.ContainsFunc(list, func(t Term) bool {
		return (t.Text() == lostText || t.Text() == wordsText) && t.At > Anywhere && t.At <= maxSubcommand
	})
	isCut := false
	for _, r := range verdict.Deciding {
		hole := holes[r-firstHoleRune]
		if isCut = isCut || hole.Kind == Lost || hole.Kind == Words; hole.Kind == Param {
			runs = append(runs, Run{"", judgeHole(hole)})
		}
	}
	if isCut && (verdict.UnknownProgram || isEarly) {
		for _, client := range clientsIn(list) {
			runs = append(runs, Run{"", Verdict{State: Unproven, Origin: observed.Origin{Kind: observed.Tool, Name: client}}})
		}
	}
	return runs, verdict.UnknownProgram
}

func clientsIn(list Value) (names []string) {
	isWrapped := slices.ContainsFunc(list, func(t Term) bool {
		return t.At == 1 && command.IsProgram(string(t.Text())) && !command.IsClient(string(t.Text()))
	})
	hasProgram := slices.ContainsFunc(list, func(t Term) bool { return t.At == 1 })
	for _, t := range list {
		if t.At != 1 && hasProgram && !isWrapped {
			continue // an operand
		}
		starts(t.Text(), func(program string) bool {
			if command.IsClient(program) {
				names = distinct.Append(names, strings.ToLower(program[strings.LastIndexAny(program, `/\`)+1:]))
			}
			return false
		})
	}
	return names
}

// isOneLine reports whether it is known which word follows which. If not, a bare
// word that stands where a host would may be any operand.
func isOneLine(argv []command.Word) bool {
	return !slices.ContainsFunc(argv, func(w command.Word) bool { return w.Repeats || len(w.Texts) > 1 })
}

const maxSubcommand Place = 3 // as in "go mod download"

// holeRunes numbers holes as package command wants them, from firstHoleRune.
type holeRunes []Hole

const firstHoleRune = '\uE000'

func (h *holeRunes) encode(v Value) (texts []string) {
	for _, t := range v {
		if t.id == nilTerm.id {
			continue
		}
		var b strings.Builder
		for rest, found := t.printed(), true; found; {
			var before Text
			var hole Hole
			before, hole, rest, found = rest.cut()
			b.WriteString(strings.Map(withoutHoleRunes, string(before)))
			if found && hole.Kind != pathMark {
				if !slices.Contains(*h, hole) {
					*h = append(*h, hole)
				}
				b.WriteRune(firstHoleRune + rune(slices.Index(*h, hole)))
			} else if found && rest.Leading() != 0 || found && rest == "" {
				b.WriteString("/")
			}
		}
		texts = append(texts, b.String())
	}
	return texts
}

func withoutHoleRunes(r rune) rune {
	if command.IsHole(r) {
		return '?'
	}
	return r
}

func (h holeRunes) decode(s string) (t Text) {
	for _, r := range s {
		if i := int(r - firstHoleRune); command.IsHole(r) && i < len(h) {
			t += h[i].Text()
		} else if command.IsHole(r) {
			t += computedText
		} else {
			t += Text(r)
		}
	}
	return t
}
