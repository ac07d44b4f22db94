package destination

import (
	"slices"

	"github.com/zerotelemetry/zerotelemetry/internal/static/command"
)

var (
	lostTerm  = Term{Text: lostText}
	wordsTerm = Term{Text: wordsText}
)

// Added returns v and more, and whether they fit in room terms of each sort.
// When texts do not, one Words term takes the place of all plain ones; in a list,
// for that place only. When things do not, a Lost term takes theirs too. The URLs,
// origins and programs that fit stay, for reports to name. A domain that came from no URL does not:
// among so many texts it is more likely a file's name or another setting's default.
func (v Value) Added(more Value, room int) (sum Value, whole bool) {
	if more = more[commonPrefix(v, more):]; len(more) == 0 {
		return v, true
	}
	had, gets := v.coarsest(), more.coarsest()
	if had == 0 && gets == 0 && len(v)+len(more) <= room {
		return v.Union(more), true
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
	sum, whole = slices.Clip(v), true
	covered := max(had, gets)
	for i, t := range more {
		if old.has(t) {
			continue
		}
		switch sort := t.sort(); {
		case sort < covered, sort == listed && (old.has(wordsTerm.placed(t.At)) || slices.Contains(sum[len(v):], wordsTerm.placed(t.At))):
		case count(sort) < room || sort == listed && used[sort] < 2*room:
			if used[sort]++; len(sum) == len(v) {
				sum = append(make(Value, 0, len(v)+len(more)-i), v...)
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
		sum = append(sum.Filter(func(t Term) bool { return t.sort() >= covered }), map[int]Term{aThing: wordsTerm, listed: lostTerm}[covered])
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

func (t Term) sort() int {
	switch kind := t.Text.Leading(); {
	case t.Thing != 0, kind == Lost && (t.At <= Anywhere || t.At > maxPlace):
		return aThing
	case kind == 0 && hasIP(t.Text):
		return numeric
	case kind == Input || kind == Param || kind == Relay:
		return anOrigin
	case t.Text.contains("://" + holeOpen):
		return anOrigin
	case t.Role == hostRole || t.Text.contains("://") || kind == 0 && t.Text.contains(".") && isHostAndPort(t.Text):
		return nameable
	case kind == Lost || starts(t.Text, command.IsProgram):
		return aProgram
	case t.At > Anywhere && t.At <= maxPlace:
		return listed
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
