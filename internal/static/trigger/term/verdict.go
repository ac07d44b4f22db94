package term

import (
	"cmp"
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
		if input.Value().Kind == Argument {
			continue
		}
		found := t.survey(input)
		for rank, text := range candidates(found.read, found.constants) {
			if !t.holdsWith(input, text) {
				t.stops.Stops = append(t.stops.Stops, Stop{input.Value(), text, found.read.typ, rank, found.read.at})
			}
		}
	}
	return t.stops
}

func (t *Term) holdsWith(input inputID, text string) bool {
	return t.eval(&assumption{input: input, text: text}, value{}).canBe("true")
}

func candidates(read *Term, constants []string) []string {
	switch {
	case read.input.Value().Kind == Tag:
		return []string{"", "true"}
	case read.typ == Bool:
		return []string{"", "true", "false"}
	case read.typ == Number:
		return distinct.Append([]string{"", "0", "1"}, constants...)
	}
	return distinct.Append([]string{"", "1", "true", "false", "0"}, constants...)
}

// A survey has where an input is read, and the constants that it is set against.
type survey struct {
	read      *Term
	constants []string
}

func (t *Term) survey(input inputID) survey {
	found, ok := t.surveys[input]
	if ok {
		return found
	}
	seen := map[*Term]bool{}
	var visit func(t *Term)
	visit = func(t *Term) {
		if t.op == opRead && t.input == input && found.read == nil {
			found.read = t
		}
		for _, operand := range t.operands {
			if text, ok := operand.Known(); ok && t.op == opApply && text != NotNil {
				found.constants = distinct.Append(found.constants, text)
			}
			if !operand.mentions(input) || seen[operand] {
				continue
			}
			if seen[operand] = true; operand.op == opSlot {
				inner := operand.survey(input)
				found = survey{cmp.Or(found.read, inner.read), distinct.Append(found.constants, inner.constants...)}
			} else {
				visit(operand)
			}
		}
	}
	if visit(t); t.op == opSlot {
		if t.surveys == nil {
			t.surveys = map[inputID]survey{}
		}
		t.surveys[input] = found
	}
	return found
}

// noWord is an argument that no program knows.
const noWord = "\x00"

// Words returns the words of which an argument must be one for the condition to
// hold, and that argument.
func (t *Term) Words() (argument Input, words []string) {
	for _, input := range t.inputs {
		if input.Value().Kind != Argument || t.holdsWith(input, noWord) || t.holdsWith(input, "") {
			continue
		}
		constants := slices.Clone(t.survey(input).constants)
		if words = slices.DeleteFunc(constants, func(word string) bool { return !t.holdsWith(input, word) }); len(words) > 0 {
			return input.Value(), words
		}
	}
	return Input{}, nil
}

// IsArgument reports whether the term can be a word of the command line.
func (t *Term) IsArgument() bool {
	return slices.ContainsFunc(t.inputs, func(input inputID) bool {
		return input.Value().Kind == Argument && slices.Contains(t.eval(&assumption{input: input, text: noWord}, value{}).texts, noWord)
	})
}
