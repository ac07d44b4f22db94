package destination

import (
	"slices"

	"github.com/zerotelemetry/zerotelemetry/internal/static/command"
)

var (
	nilTerm   = nilText.Term()
	lostTerm  = lostText.Term()
	wordsTerm = wordsText.Term()
)

// Added returns v and more, and whether they fit in room terms of each sort.
// When texts do not, one Words term takes the place of all plain ones; in a list,
// for that place only. When things do not, a Lost term takes theirs too. The URLs,
// origins and programs that fit stay, for reports to name. A domain that came from no URL does not:
// among so many texts it is more likely a file's name or another setting's default.
// Like append, it uses the capacity of v.
func (v Value) Added(more Value, room int) (sum Value, whole bool) {
	if more = more.After(v); len(more) == 0 {
		return v, true
	}
	had, gets := v.coarsest(), more.coarsest()
	if had == 0 && gets == 0 && len(v)+len(more) <= room {
		all := Sum{terms: v}
		all.Add(more)
		return all.terms, true
	}
	var used [sorts]int
	isCounted := false
	count := func(sort int) int {
		for i := 0; !isCounted && i < len(v); i++ {
			used[v[i].sort()]++
		}
		isCounted = true
		return used[sort]
	}
	old := Sum{terms: v}
	sum, whole = v, true
	covered := max(had, gets)
	for i, t := range more {
		if old.has(t) {
			continue
		}
		switch sort := t.sort(); {
		case sort < covered, sort == listed && (old.has(wordsTerm.placed(t.At)) || slices.Contains(sum[len(v):], wordsTerm.placed(t.At))):
		case count(sort) < room || sort == listed && used[sort] < 2*room:
			if used[sort]++; len(sum) == cap(sum) {
				sum = slices.Grow(sum, len(more)-i)
			}
			sum = append(sum, t)
		case sort == listed:
			sum, whole = append(sum, wordsTerm.placed(t.At)), false
		case sort != aThing:
			covered, whole = max(covered, aThing), covered >= aThing && whole
		case covered < listed:
			covered, whole = listed, false
		}
	}
	if covered > had {
		sum = append(sum.Filter(func(t Term) bool { return t.sort() >= covered }), [...]Term{aThing: wordsTerm, listed: lostTerm}[covered])
	}
	return sum, whole
}

// coarsest returns the first sort that no term of v stands for.
func (v Value) coarsest() (sort int) {
	for _, t := range v {
		if t == lostTerm {
			return listed
		} else if t == wordsTerm {
			sort = aThing
		}
	}
	return sort
}

const (
	plainText = iota
	aThing
	listed
	nameable
	anOrigin
	numeric // programs name few IP addresses, and each one matters
	aProgram
	sorts
)

// sort adds a term's place and role to the sort of its text.
func (t Term) sort() int {
	ofText, isListed := int(t.traits()&sortMask), t.At > Anywhere && t.At <= maxPlace
	switch {
	case t.Thing() != 0, t.Leading() == Lost && !isListed:
		return aThing
	case t.Role == hostRole && ofText != numeric && ofText != anOrigin:
		return nameable
	case ofText == plainText && isListed:
		return listed
	}
	return ofText
}

func (t Text) sort() int {
	switch kind := t.Leading(); {
	case kind == 0 && hasIP(t):
		return numeric
	case kind == Input || kind == Param || kind == Relay || t.contains("://"+holeOpen):
		return anOrigin
	case t.contains("://") || kind == 0 && t.contains(".") && isHostAndPort(t):
		return nameable
	case kind == Lost || starts(t, command.IsProgram):
		return aProgram
	}
	return plainText
}

// starts reports whether a text is a wanted program, or may start one as a script.
func starts(t Text, isWanted func(program string) bool) bool {
	for i := 0; i < len(t); i++ {
		for i < len(t) && shellBytes[t[i]] != inWord {
			i++
		}
		start := i
		for i < len(t) && shellBytes[t[i]] == inWord {
			i++
		}
		if i-start > 1 && t[start] != '-' && t[i-1] > ' ' && t[i-1] < 0x80 && isWanted(string(t[start:i])) {
			return true
		}
		for i < len(t) && shellBytes[t[i]] != endsCommand {
			i++
		}
	}
	return false
}

const (
	inWord = iota
	endsWord
	endsCommand
)

var shellBytes = [256]uint8{
	' ': endsWord, '\t': endsWord, '"': endsWord, '\'': endsWord,
	'\n': endsCommand, ';': endsCommand, '|': endsCommand, '&': endsCommand, '(': endsCommand,
}
