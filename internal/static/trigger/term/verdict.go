package term

import (
	"slices"

	"github.com/zerotelemetry/zerotelemetry/internal/base/distinct"
)

// A Verdict says what makes a condition false.
type Verdict struct {
	Stops []Stop
	// With no input given, the condition is false if Off, and may be if Unsure.
	Off, Unsure bool
}

// A Stop is a text that, given to an input, makes a condition false whatever
// the other inputs are.
type Stop struct {
	Input
	Text string
	Type Type
	Rank int   // the lowest is the one to tell a person
	At   int32 // as given to Read
}

var noVerdict = &Verdict{}

// Judge tries each input of a condition with the texts that may matter. One
// that no input can make true is left to the engine, and has no stops.
func (t *Term) Judge() *Verdict {
	if !t.HasInputs() {
		return noVerdict
	}
	if t.stops != nil {
		return t.stops
	}
	t.stops = noVerdict
	if !t.eval(anyhow, value{}).canBe("true") {
		return t.stops
	}
	unset := t.eval(byDefault, value{})
	t.stops = &Verdict{Off: !unset.canBe("true"), Unsure: unset.unsure && unset.canBe("true") && unset.canBe("false")}
	for _, input := range t.inputs {
		if input.Kind == Argument {
			continue
		}
		read, constants := t.survey(input)
		for rank, text := range candidates(read, constants) {
			if !t.holdsWith(input, text) {
				t.stops.Stops = append(t.stops.Stops, Stop{input, text, read.typ, rank, read.at})
			}
		}
	}
	return t.stops
}

func (t *Term) holdsWith(input Input, text string) bool {
	return t.eval(&assumption{input: input, text: text}, value{}).canBe("true")
}

func candidates(read *Term, constants []string) []string {
	switch {
	case read.input.Kind == Tag:
		return []string{"", "true"}
	case read.typ == Bool:
		return []string{"", "true", "false"}
	case read.typ == Number:
		return distinct.Append([]string{"", "0", "1"}, constants...)
	}
	return distinct.Append([]string{"", "1", "true", "false", "0"}, constants...)
}

// survey returns where an input is read, and the constants that it is set against.
func (t *Term) survey(input Input) (read *Term, constants []string) {
	seen := map[*Term]bool{}
	var visit func(t *Term)
	visit = func(t *Term) {
		if seen[t] || !t.mentions(input) {
			return
		}
		seen[t] = true
		if t.op == opRead && t.input == input && read == nil {
			read = t
		}
		for _, operand := range t.operands {
			if text, ok := operand.Known(); ok && t.op == opApply && text != NotNil {
				constants = distinct.Append(constants, text)
			}
			visit(operand)
		}
	}
	visit(t)
	return read, constants
}

// noWord is an argument that no program knows.
const noWord = "\x00"

// Words returns the words of which an argument must be one for the condition to
// hold, and that argument.
func (t *Term) Words() (argument Input, words []string) {
	for _, input := range t.inputs {
		if input.Kind != Argument || t.holdsWith(input, noWord) || t.holdsWith(input, "") {
			continue
		}
		_, constants := t.survey(input)
		if words = slices.DeleteFunc(constants, func(word string) bool { return !t.holdsWith(input, word) }); len(words) > 0 {
			return input, words
		}
	}
	return Input{}, nil
}

// IsArgument reports whether the term can be a word of the command line.
func (t *Term) IsArgument() bool {
	return slices.ContainsFunc(t.inputs, func(input Input) bool {
		return input.Kind == Argument && slices.Contains(t.eval(&assumption{input: input, text: noWord}, value{}).texts, noWord)
	})
}
