package destination

import (
	"cmp"
	"hash/fnv"
	"slices"
	"strings"
)

// Term is one possibility.
type Term struct {
	Text Text
	At   Place
	// Guard, if set, names a condition without which the term cannot occur.
	// Dropping it is always safe.
	Guard string
}

func (t Term) placed(at Place) Term { return Term{t.Text, at, t.Guard} }

func (t Term) as(text Text) Term { return Term{Text: text, Guard: t.Guard} }

// Place is where a term stands in a list or map: from 1 for lists, and
// Anywhere for a plain value or an unknown position.
type Place int16

const (
	Anywhere Place = 0
	MapKey   Place = -1

	maxPlace      Place = 32
	firstKeyPlace Place = 1000
)

// PlaceOfIndex is the place of a list's element i.
func PlaceOfIndex(i int64) Place {
	if i < 0 || i >= int64(maxPlace) {
		return Anywhere
	}
	return Place(i + 1)
}

// PlaceOfKey is the place of a map's element. Keys may collide, which only
// costs precision.
func PlaceOfKey(key string) Place {
	h := fnv.New32a()
	h.Write([]byte(key))
	return firstKeyPlace + Place(h.Sum32()%30000)
}

func (p Place) plus(offset Place) Place {
	switch {
	case offset == Anywhere:
		return p
	case p == Anywhere || offset < 0 || offset >= firstKeyPlace:
		return offset
	case p > 0 && p+offset <= maxPlace:
		return p + offset
	}
	return Anywhere
}

// Value is the set of things that an expression may hold. A collection holds
// its elements, and a pointer what it points to. Values are never modified.
type Value []Term

// Caps on a Value. What does not fit becomes one Opaque term, so that a cap
// can make an answer unproven but never local.
const (
	maxTerms    = 32
	maxURLTerms = 64 // URLs are what users want named, so they get more room
	maxCode     = 256
	maxOpaque   = 2 // more reasons for "unproven" tell nothing new
)

var tooMany = Term{Text: Hole{Kind: Opaque, Key: "more values than can be followed"}.Text()}

// Of returns the value that is t and nothing else.
func Of(t Text) Value { return Value{{Text: t}} }

// OfHole returns the value that is one hole.
func OfHole(kind Kind, key string) Value { return Of(Hole{Kind: kind, Key: key}.Text()) }

// Unknown returns a value that cannot be followed beyond origin.
func Unknown(origin string) Value { return OfHole(Opaque, origin) }

func (t Term) isVague() bool { return t.Text.Leading() == Opaque && !t.Text.contains("://") }

func (t Term) covers(other Term) bool { return t.Guard == "" || t.Guard == other.Guard }

// with adds t to v, which the caller owns.
func (v Value) with(t Term) Value {
	code, vague, isVague := 0, 0, t.isVague()
	for _, have := range v {
		switch {
		case have.At == t.At && have.Text == t.Text && have.covers(t):
			return v
		case have.Text.Leading() == Code:
			code++
		case isVague && have.At == t.At && have.isVague() && have.covers(t):
			vague++
		}
	}
	fits := len(v)-code < maxTerms
	switch {
	case vague >= maxOpaque:
		return v
	case t.Text.Leading() == Code:
		fits = code < maxCode
	case !fits && t.Text.contains("://"):
		fits = len(v)-code < maxURLTerms
	}
	if fits {
		return append(v, t)
	}
	overflow := tooMany
	if t.At < firstKeyPlace {
		overflow.At = t.At
	}
	if slices.Contains(v, overflow) {
		return v
	}
	return append(v, overflow)
}

// Union returns v followed by what is new in other.
func (v Value) Union(other Value) Value {
	if len(v) == 0 {
		return other
	}
	v = slices.Clip(v)
	if len(other) <= len(v) && slices.Equal(v[:len(other)], other) {
		return v // the usual case, once a solution has settled
	}
	for _, t := range other {
		v = v.with(t)
	}
	return v
}

// Has reports whether any term holds a hole of the kind.
func (v Value) Has(kind Kind) bool {
	return slices.ContainsFunc(v, func(t Term) bool { return t.Text.Has(kind) })
}

// Filter returns the terms that keep accepts.
func (v Value) Filter(keep func(Term) bool) Value {
	var out Value
	for _, t := range v {
		if keep(t) {
			out = append(out, t)
		}
	}
	return out
}

func (v Value) mapText(f func(Text) Text) Value {
	var out Value
	for _, t := range v {
		out = out.with(Term{f(t.Text), t.At, t.Guard})
	}
	return out
}

// Concat returns every concatenation of one term from each value.
func Concat(values ...Value) Value {
	out := Of("")
	for _, v := range values {
		var next Value
		for _, left := range out {
			for _, right := range v {
				next = next.with(Term{Text: left.Text.join(right.Text.printed()), Guard: cmp.Or(left.Guard, right.Guard)})
			}
		}
		out = next
	}
	return out
}

var printedObject = Hole{Kind: Opaque, Key: "a value's own formatting"}.Text()

func (t Text) printed() Text {
	if kind := t.Leading(); kind == Code || kind == Inert {
		return printedObject
	}
	return t
}

var prose = Hole{Kind: Opaque, Key: "a text"}.Text()

// WithoutProse returns v with one term for all its sentences, which are no
// address, connection string or command line.
func (v Value) WithoutProse() Value {
	return v.mapText(func(t Text) Text {
		first, _, several := strings.Cut(strings.ReplaceAll(strings.TrimSpace(string(t)), "\n", " "), " ")
		if _, p := programNamed(Text(first)); !several || p != nil || t.contains("://") || Text(first).contains("=") || t.Leading() == pathMark {
			return t
		}
		return prose
	})
}

// Widened returns v with one term for all that names no host and no function,
// so that strings built in a loop or by recursion stop growing.
func (v Value) Widened() Value {
	var out Value
	for _, t := range v {
		if _, lone := t.Text.Lone(); !lone && !LooksLikeAddress(t.Text) && !isLocalURL(t.Text) {
			t = t.as(Hole{Kind: Opaque, Key: "a string built in a loop"}.Text())
		}
		out = out.with(t)
	}
	return out
}

func isLocalURL(t Text) bool { return t.contains("://") && JudgeAddress(t).State == Local }

// Fill replaces the holes of one kind for which lookup has an answer.
func (v Value) Fill(kind Kind, lookup func(key string) (Value, bool)) Value {
	if !v.Has(kind) {
		return v
	}
	var out Value
	for _, t := range v {
		if !t.Text.Has(kind) {
			out = out.with(t)
			continue
		}
		for _, filled := range t.Text.fill(kind, lookup) {
			out = out.with(Term{filled.Text, filled.At.plus(t.At), cmp.Or(filled.Guard, t.Guard)})
		}
	}
	return out
}

func (t Text) fill(kind Kind, lookup func(key string) (Value, bool)) Value {
	var parts []Value
	for rest := t; rest != ""; {
		before, hole, after, found := rest.cut()
		if before != "" {
			parts = append(parts, Of(before))
		}
		if !found {
			break
		}
		part := Of(rest[len(before) : len(rest)-len(after)])
		if hole.Kind == kind {
			if filled, ok := lookup(hole.Key); ok {
				part = applyDeferred(hole.deferred, filled)
			}
		}
		parts = append(parts, part)
		rest = after
	}
	if len(parts) == 1 {
		return parts[0]
	}
	return Concat(parts...)
}
