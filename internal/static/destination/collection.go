package destination

import "hash/fnv"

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

// Placed returns v as one element of a collection. A map's keys then pass for its elements.
func (v Value) Placed(at Place) Value {
	return v.edited(func(t Term) (Term, bool) {
		t.Doubtful = t.Doubtful || t.At == MapKey && isBareWord(t)
		return t.placed(at), true
	})
}

// Element returns what the collection may hold at a place, or Anywhere.
func (v Value) Element(at Place) Value {
	return v.edited(func(t Term) (Term, bool) {
		return t.placed(Anywhere), t.At != MapKey && (at == Anywhere || t.At == Anywhere || t.At == at)
	})
}

// Keys returns the keys of a map. A map that is itself a hole has such keys,
// and a thing may be a key that lost its place when the map became an element.
func (v Value) Keys() Value {
	return v.edited(func(t Term) (Term, bool) {
		_, isHole := t.Text().Lone()
		return t.placed(Anywhere), t.At == MapKey || t.At == Anywhere && isHole
	})
}

// isElement tells the terms of a list from the nil list.
func (t Term) isElement() bool { return t.At != Anywhere || t.id != nilTerm.id }

// Append returns the list v followed by the list tail.
func (v Value) Append(tail Value) Value {
	tail = tail.Filter(Term.isElement)
	if len(tail) == 0 {
		return v
	}
	var last Place
	v = v.Filter(Term.isElement)
	for _, t := range v {
		if t.At == Anywhere {
			return v.Union(tail.Element(Anywhere))
		}
		last = max(last, t.At)
	}
	return v.Union(tail.edited(func(t Term) (Term, bool) {
		if t.At != Anywhere {
			if t.At += last; t.At > maxPlace {
				t.At = Anywhere
			}
		}
		return t, true
	}))
}

// Loosened returns the list with no order past its first words, so that one that
// is appended to by recursion stops growing.
func (v Value) Loosened() Value {
	return v.edited(func(t Term) (Term, bool) {
		if t.At > maxSubcommand {
			t.At = Anywhere
		}
		return t, true
	})
}

// Drop returns the list without its first n elements, which may be all.
func (v Value) Drop(n Place) Value {
	if len(v) == 0 {
		return nil
	}
	return Value{nilTerm}.Union(v.edited(func(t Term) (Term, bool) {
		if t.At == Anywhere {
			return t, true
		}
		return t.placed(t.At - n), t.At > n
	}))
}

// exactly returns the terms at one place, for lists that were written out.
func (v Value) exactly(at Place) Value {
	return v.Filter(func(t Term) bool { return t.At == at || t.At == Anywhere && t.isElement() }).Placed(Anywhere)
}
