package term

import (
	"slices"
	"strconv"
)

// A value is the set of texts that a term can be.
type value struct {
	texts  []string
	any    bool
	unsure bool // it is undecided because a default could not be seen
}

const maxTexts = 8

func one(text string) value { return value{texts: []string{text}} }

var truths = [2][2]value{{{}, one("false")}, {one("true"), {texts: []string{"true", "false"}}}}

func truth(canBeTrue, canBeFalse, unsure bool) value {
	index := func(b bool) int {
		if b {
			return 1
		}
		return 0
	}
	v := truths[index(canBeTrue)][index(canBeFalse)]
	v.unsure = unsure && canBeTrue && canBeFalse
	return v
}

// canBe takes a pointer that is not known to point to either.
func (v value) canBe(text string) bool {
	return v.any || slices.Contains(v.texts, text) || slices.Contains(v.texts, NotNil)
}

func (v value) union(w value) value {
	joined := value{texts: slices.Clip(v.texts), any: v.any || w.any, unsure: v.unsure || w.unsure}
	for _, text := range w.texts {
		if !slices.Contains(joined.texts, text) {
			joined.texts = append(joined.texts, text)
		}
	}
	if joined.any || len(joined.texts) > maxTexts {
		joined.texts, joined.any = nil, true
	}
	return joined
}

// An assumption gives one input a text and leaves the others open, or else
// leaves all of them out.
type assumption struct {
	input    inputID
	text     string
	defaults bool
}

var (
	anyhow    = &assumption{}
	byDefault = &assumption{defaults: true}
)

func (a *assumption) decides(t *Term) bool { return a.defaults && t.HasInputs() || t.mentions(a.input) }

func (t *Term) eval(a *assumption, previous value) value {
	switch {
	case t.op == opList:
		return value{any: true}
	case t.op < opPrevious:
		return t.fixed
	case t.op == opPrevious:
		return previous
	case t.memos == nil:
		t.memos = new([3]memo)
	}
	// Most of a large term says nothing of the input in hand.
	m := &t.memos[2]
	if a.defaults {
		m = &t.memos[1]
	} else if !t.mentions(a.input) {
		a, m = anyhow, &t.memos[0]
	}
	if m.under != a || t.hasPrevious && !m.previous.equals(previous) {
		*m = memo{a, previous, t.compute(a, previous)}
	}
	return m.value
}

type memo struct {
	under           *assumption
	previous, value value
}

func (v value) equals(w value) bool {
	return v.any == w.any && v.unsure == w.unsure && slices.Equal(v.texts, w.texts)
}

func (t *Term) compute(a *assumption, previous value) value {
	operand := func(i int) value { return t.operands[i].eval(a, previous) }
	switch t.op {
	case opRead:
		return t.read(a, previous)
	case opNot:
		x := operand(0)
		return truth(x.canBe("false"), x.canBe("true"), x.unsure)
	case opAnd:
		x, y := operand(0), operand(1)
		return truth(x.canBe("true") && y.canBe("true"), x.canBe("false") || x.canBe("true") && y.canBe("false"), x.unsure || y.unsure)
	case opOr:
		x, y := operand(0), operand(1)
		return truth(x.canBe("true") || x.canBe("false") && y.canBe("true"), x.canBe("false") && y.canBe("false"), x.unsure || y.unsure)
	case opIf:
		cond := operand(0)
		v := value{unsure: cond.unsure}
		if cond.canBe("true") {
			v = v.union(operand(1))
		}
		if cond.canBe("false") {
			v = v.union(operand(2))
		}
		return v
	case opUnion:
		var v value
		for i := range t.operands {
			v = v.union(operand(i))
		}
		return v
	case opSlot:
		v, ok := t.values[*a]
		if !ok {
			if v = t.slot(a, operand(0)); !t.hasPrevious {
				if t.values == nil {
					t.values = map[assumption]value{}
				}
				t.values[*a] = v
			}
		}
		return v
	}
	operands := make([]value, len(t.operands))
	for i := range operands {
		operands[i] = operand(i)
	}
	return t.function.overAll(operands)
}

// read lets an input that stands in for another count as if that one were left
// out: a variable that gives a flag its default is a switch. An empty variable
// is one that is left out, as most libraries have it.
func (t *Term) read(a *assumption, previous value) value {
	fallback := t.operands[0]
	switch {
	case t.input == a.input && a.text == "" && t.typ == Text && t.input.Value().Kind == Env:
		return fallback.eval(byDefault, previous)
	case t.input == a.input && (a.text != "" || t.typ == Text):
		return t.typ.parse(a.text)
	case a.decides(t):
		return fallback.eval(a, previous)
	}
	return value{any: true}
}

func (typ Type) parse(text string) value {
	switch typ {
	case Bool:
		if b, err := strconv.ParseBool(text); err == nil {
			return truth(b, !b, false)
		}
	case Number:
		if _, err := strconv.Atoi(text); err == nil {
			return one(text)
		}
	case Text:
		return one(text)
	}
	return value{any: true}
}

func (t *Term) slot(a *assumption, initial value) value {
	updates := t.operands[1:]
	v, isUpdated := initial, false
	for _, update := range updates {
		if !a.decides(update) {
			continue
		}
		if next := update.eval(a, initial); !isUpdated {
			v, isUpdated = next, true
		} else if a.defaults && update.op != opRead {
			v = update.eval(a, v)
		} else {
			v = v.union(next)
		}
	}
	for _, update := range updates {
		// A flag that is bound to the variable leaves it alone unless it is given.
		if !a.decides(update) && (update.op != opRead || !isUpdated) {
			v = v.union(update.eval(a, v))
		}
	}
	return v
}
