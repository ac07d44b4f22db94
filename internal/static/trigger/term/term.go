// Package term describes values in terms of a program's inputs, and finds the
// inputs that can make a condition false.
//
// Every value is a text: a bool is "true" or "false", a number is decimal, nil
// is "" and any other pointer is [NotNil]. A term that depends on no input is
// worked out when it is made, so the terms that remain are few and small.
package term

import (
	"slices"
	"strconv"
	"unique"
)

// An Input is something that whoever runs or builds the program can give.
type Input struct {
	Kind Kind
	Name string
}

// An inputID compares faster than the Input that it stands for.
type inputID = unique.Handle[Input]

// A Kind says how an Input is given.
type Kind string

// The kinds of input.
const (
	Env      Kind = "env"
	Flag     Kind = "flag"
	Config   Kind = "config"
	Linker   Kind = "linker"
	Tag      Kind = "tag"
	Argument Kind = "argument" // Name is its index in os.Args
)

// A Type says how an input's text is read.
type Type uint8

// The types.
const (
	Text Type = iota
	Bool
	Number
)

// A Term is a value. It is not safe for concurrent use.
type Term struct {
	op       op
	operands []*Term
	fixed    value // of a constant
	function function
	offset   int // of the command line

	input inputID
	typ   Type
	at    int32

	inputs      []inputID
	hasPrevious bool

	memos *[3]memo // anyhow, by default, and under the last other assumption
	stops *Verdict

	// Many conditions read one slot, so it keeps what each of them asks.
	values  map[assumption]value
	surveys map[inputID]survey
}

type op uint8

const (
	opConstant op = iota
	opList
	opFile
	opSelf
	opArguments
	opPrevious
	opRead
	opNot
	opAnd
	opOr
	opIf
	opUnion
	opApply
	opSlot
)

// NotNil is the value of a pointer, a function or an interface that is set.
const NotNil = "&"

// maxInputs bounds the work of judging one condition. Past it, a term is unknown.
const maxInputs = 24

var (
	// Unknown can be anything, and is decided while the program runs.
	Unknown = &Term{fixed: value{any: true}}
	// Unsure is a default that could not be seen.
	Unsure = &Term{fixed: value{any: true, unsure: true}}
	// Never is the value of a branch that is not taken.
	Never = &Term{}
	// File is what some file holds.
	File = &Term{op: opFile, fixed: value{any: true}}
	// Self is the path of the running program.
	Self = &Term{op: opSelf, fixed: value{any: true}}
	// Previous is, in an update of a [Slot], what it held before.
	Previous = &Term{op: opPrevious, hasPrevious: true}

	True  = Constant("true")
	False = Constant("false")
)

// Constant returns a known value.
func Constant(text string) *Term { return &Term{fixed: one(text)} }

// List returns a list that has just these elements.
func List(elements []string) *Term {
	return &Term{op: opList, fixed: value{texts: elements}}
}

// Arguments returns os.Args[offset:].
func Arguments(offset int) *Term {
	return &Term{op: opArguments, offset: offset, fixed: value{any: true}}
}

// Read returns an input, or what stands in if it is not given. The caller says
// with at where it is read; 0 is nowhere in particular.
func Read(input Input, typ Type, fallback *Term, at int32) *Term {
	id := unique.Make(input)
	t := &Term{op: opRead, operands: []*Term{fallback}, input: id, typ: typ, at: at, inputs: []inputID{id}}
	return t.finish()
}

// Not negates a condition.
func Not(a *Term) *Term { return build(opNot, a) }

// And joins two conditions.
func And(a, b *Term) *Term {
	if a == True {
		return b
	}
	return build(opAnd, a, b)
}

// Or joins two conditions.
func Or(a, b *Term) *Term { return build(opOr, a, b) }

// If returns one of two values.
func If(cond, yes, no *Term) *Term {
	switch {
	case cond == True:
		return yes
	case !cond.HasInputs():
		return Union(yes, no)
	}
	return build(opIf, cond, yes, no)
}

// Union returns a value that is any of those given.
func Union(all ...*Term) *Term {
	var choices []*Term
	for _, t := range all {
		if t != Never && !slices.Contains(choices, t) {
			choices = append(choices, t)
		}
	}
	if len(choices) == 1 {
		return choices[0]
	}
	for _, source := range []*Term{File, Self} {
		if slices.Contains(choices, source) {
			return source
		}
	}
	// The command line, or nothing if there is none, is still the command line.
	if i := slices.IndexFunc(choices, func(t *Term) bool { return t.op == opArguments }); i >= 0 && !slices.ContainsFunc(choices, func(t *Term) bool {
		return t.op == opArguments && t.offset != choices[i].offset || t.op != opArguments && (t.fixed.any || t.HasInputs())
	}) {
		return choices[i]
	}
	return build(opUnion, choices...)
}

// Slot returns a variable that starts with one value and is updated in places
// whose order is not known. An update that depends on an input is taken to run
// before the variable is read, and the others to run at any time.
func Slot(initial *Term, updates []*Term) *Term {
	if len(updates) == 0 {
		return initial
	}
	if !initial.HasInputs() && !slices.ContainsFunc(updates, (*Term).HasInputs) {
		all := []*Term{initial}
		for _, update := range updates {
			if update.hasPrevious {
				update = &Term{fixed: update.eval(anyhow, value{})}
			}
			all = append(all, update)
		}
		return Union(all...)
	}
	return build(opSlot, append([]*Term{initial}, updates...)...)
}

// Index returns an element of a list.
func Index(list, index *Term) *Term {
	n, isNumber := index.number()
	switch {
	case list.op == opArguments && isNumber && list.offset+n > 0:
		return Read(Input{Argument, strconv.Itoa(list.offset + n)}, Text, Unknown, 0)
	case list.op == opArguments && isNumber:
		return Self
	case list.op == opList && len(list.fixed.texts) == 1:
		return Constant(list.fixed.texts[0])
	case list.op == opList && isNumber && n >= 0 && n < len(list.fixed.texts):
		return Constant(list.fixed.texts[n])
	}
	return Unknown
}

// Slice returns list[low:].
func Slice(list, low *Term) *Term {
	if n, isNumber := low.number(); list.op == opArguments && isNumber {
		return Arguments(list.offset + n)
	}
	if list == File {
		return File
	}
	return Unknown
}

func build(op op, operands ...*Term) *Term { return (&Term{op: op, operands: operands}).finish() }

func (t *Term) finish() *Term {
	for i, operand := range t.operands {
		t.hasPrevious = t.hasPrevious || operand.hasPrevious && (t.op != opSlot || i == 0)
		for _, input := range operand.inputs {
			if !t.mentions(input) {
				t.inputs = append(t.inputs, input)
			}
		}
	}
	switch {
	case len(t.inputs) > maxInputs:
		return Unknown
	case t.HasInputs() || t.hasPrevious:
		return t
	}
	switch v := t.eval(anyhow, value{}); {
	case v.unsure:
		return Unsure
	case v.any:
		return Unknown
	case len(v.texts) == 0:
		return Never
	default:
		return &Term{fixed: v}
	}
}

// HasInputs reports whether the term depends on an input.
func (t *Term) HasInputs() bool { return len(t.inputs) > 0 }

// IsVague reports whether nothing is known of the term.
func (t *Term) IsVague() bool { return t.op == opConstant && t.fixed.any || t == Self }

func (t *Term) mentions(input inputID) bool { return slices.Contains(t.inputs, input) }

// Known returns the term's value, if it can have but one.
func (t *Term) Known() (string, bool) {
	if (t.op == opConstant || t.op == opList) && !t.fixed.any && len(t.fixed.texts) == 1 {
		return t.fixed.texts[0], true
	}
	return "", false
}

// Elements returns those of a [List].
func (t *Term) Elements() []string {
	if t.op != opList {
		return nil
	}
	return t.fixed.texts
}

// Reads returns the input that the term is, if it is one.
func (t *Term) Reads() (input Input, fallback *Term, ok bool) {
	if t.op != opRead {
		return Input{}, nil, false
	}
	return t.input.Value(), t.operands[0], true
}

func (t *Term) number() (int, bool) {
	text, _ := t.Known()
	n, err := strconv.Atoi(text)
	return n, err == nil
}
