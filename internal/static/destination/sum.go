package destination

import (
	"math/bits"
	"slices"
)

// A Sum gathers terms in order, each once. It takes linear time where a run of
// unions would copy and search all that came before. The zero Sum is empty.
type Sum struct {
	terms    Value
	searches int
	slots    []int32 // a hash table of places in terms, from 1, once that pays
}

// Searching this many terms, or this many times, is cheaper than hashing them.
const (
	fewTerms    = 32
	fewSearches = 12
)

// Value returns the terms so far.
func (s *Sum) Value() Value { return slices.Clip(s.terms) }

// Len counts the terms so far.
func (s *Sum) Len() int { return len(s.terms) }

// Add adds what is new in v.
func (s *Sum) Add(v Value) {
	if len(s.terms) == 0 {
		s.terms = slices.Clip(v)
		return
	}
	for i := commonPrefix(s.terms, v); i < len(v); i++ {
		s.put(v[i], len(v)-i)
	}
}

// Put adds one term, if it is new.
func (s *Sum) Put(t Term) { s.put(t, 1) }

// put expects so many terms, of which t is the first.
func (s *Sum) put(t Term, expected int) {
	slot, found := s.find(t)
	if found {
		return
	}
	if len(s.terms) == cap(s.terms) {
		s.terms = slices.Grow(s.terms, expected)
	}
	if s.terms = append(s.terms, t); slot != nil {
		*slot = int32(len(s.terms))
	}
}

func (s *Sum) has(t Term) bool {
	_, found := s.find(t)
	return found
}

// find also returns the slot for t, if there is a table.
func (s *Sum) find(t Term) (slot *int32, found bool) {
	if s.searches++; len(s.terms) <= fewTerms || s.searches <= fewSearches {
		return nil, slices.Contains(s.terms, t)
	}
	if 4*len(s.terms) >= 3*len(s.slots) {
		s.slots = make([]int32, 2<<bits.Len(uint(len(s.terms))))
		for i, old := range s.terms {
			*s.slotOf(old) = int32(i + 1)
		}
	}
	slot = s.slotOf(t)
	return slot, *slot != 0
}

func (s *Sum) slotOf(t Term) *int32 {
	for i := t.hash(); ; i++ {
		if slot := &s.slots[i&uint(len(s.slots)-1)]; *slot == 0 || s.terms[*slot-1] == t {
			return slot
		}
	}
}

func (t Term) hash() uint { return uint((uint64(t.id) ^ uint64(t.At)<<32) * 0x9e3779b97f4a7c15 >> 40) }

// commonPrefix is long once a solution has settled, as terms keep their order.
func commonPrefix(v, other Value) (n int) {
	shorter := min(len(v), len(other))
	if shorter > 0 && &v[0] == &other[0] {
		return shorter
	}
	for n < shorter && v[n] == other[n] {
		n++
	}
	return n
}

// After returns v without the terms that it starts with as earlier does.
func (v Value) After(earlier Value) Value { return v[commonPrefix(earlier, v):] }

// Union returns v followed by what is new in other.
func (v Value) Union(other Value) Value {
	sum := Sum{terms: slices.Clip(v)}
	sum.Add(other)
	return sum.Value()
}

// edited returns what edit makes of each term that it keeps. It is v itself if nothing changes.
func (v Value) edited(edit func(Term) (_ Term, keep bool)) Value {
	var sum Sum
	for i, old := range v {
		switch t, keep := edit(old); {
		case !keep:
		case t == old && len(sum.terms) == i && (i == 0 || &sum.terms[0] == &v[0]):
			sum.terms = v[: i+1 : i+1]
		default:
			sum.put(t, len(v)-i)
		}
	}
	return sum.Value()
}
