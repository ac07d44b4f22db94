package destination

import (
	"slices"
	"strings"
)

// A Test is a condition on one value and a constant. A negative Test is the
// opposite of its positive.
type Test int8

const (
	IsEmpty Test = iota + 1
	IsNil
	HasPrefix
	HasSuffix
	Contains
	Equals  // in any letter case
	HasNone // of a list
)

// Passing returns the terms of v that may pass the test, or [RuledOut].
func (v Value) Passing(test Test, operand string) Value {
	passing := v.Filter(func(t Term) bool { return t.mayPass(test, operand) })
	switch {
	case len(v) > 0 && len(passing) == 0:
		return RuledOut(test)
	case len(v) > 0 && (test == IsEmpty || test == Equals):
		return Of(Literal(operand))
	}
	return passing
}

// RuledOut is the value of a branch that is never taken. If a test for nil
// guards it, it is told from nil itself, which would select a default.
func RuledOut(test Test) Value {
	if test == -IsNil {
		return Value{{id: nilTerm.id, Role: ruledOutRole}}
	}
	return Value{nilTerm}
}

// MayPass reports whether some term of v may pass the test.
func (v Value) MayPass(test Test, operand string) bool {
	return slices.ContainsFunc(v, func(t Term) bool { return t.mayPass(test, operand) })
}

func (t Term) mayPass(test Test, operand string) bool {
	holds, known := t.decide(max(test, -test), operand)
	return !known || holds == (test > 0)
}

func (t Term) decide(test Test, operand string) (holds, known bool) {
	s := string(t.Text())
	head, _, hasHole := strings.Cut(s, holeOpen)
	tail := t.Text().suffix()
	switch test {
	case IsNil:
		// A client or a collection is made of its parts, which may be nil alone.
		return t.id == nilTerm.id, t.At == Anywhere && (t.id == nilTerm.id || t.Thing() != 0)
	case HasNone:
		return !t.isElement(), !t.isElement() || t.At > Anywhere
	case IsEmpty:
		return s == "" || t.Role == missingRole, !hasHole || t.id == nilTerm.id || head != "" || tail != ""
	case Equals:
		return strings.EqualFold(s, operand), !hasHole || t.id == nilTerm.id
	case HasPrefix:
		return strings.HasPrefix(s, operand), !hasHole || len(head) >= len(operand) || t.Leading() == pathMark && strings.Contains(operand, "://")
	case HasSuffix:
		return strings.HasSuffix(s, operand), !hasHole || len(tail) >= len(operand)
	}
	holds = strings.Contains(s, operand)
	return holds, holds || !hasHole
}

// OrMissing returns v and the zero value that a lookup gives when it fails. That
// only makes a default apply, and is no part of any text.
func (v Value) OrMissing(isText bool) Value {
	if len(v) == 0 {
		return nil
	} else if isText {
		return v.Union(Value{{id: nilTerm.id, Role: missingRole}})
	}
	return v.Union(Value{nilTerm})
}
