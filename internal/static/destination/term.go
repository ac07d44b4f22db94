package destination

import (
	"sync"
	"sync/atomic"
)

// Term is one possibility. Values are copied and searched all the time, so a term
// is one word with no pointer, and names its text by a number.
type Term struct {
	id   int32 // of a text, or negated, of a thing
	At   Place
	Role Role
	// Doubtful marks a bare word that came through a slot shared by many
	// values, where a host would stand. It names no host.
	Doubtful bool
}

// Term returns the term that is t, in no place.
func (t Text) Term() Term { return Term{id: texts.number(t)} }

// Text returns what the term says.
func (t Term) Text() Text { return t.known().text }

// Leading is [Text.Leading].
func (t Term) Leading() Kind { return t.known().leading }

// Thing, if not 0, is a function, object or interface value. Only the solver
// that numbered it knows which.
func (t Term) Thing() int32 { return max(-t.id, 0) }

func (t Term) known() *knownText {
	if t.id < 0 {
		return &knownThing
	}
	return texts.at(t.id)
}

// A knownText keeps what has been worked out of a text.
type knownText struct {
	text           Text
	leading        Kind
	separatesWords bool
	traits         atomic.Uint32 // 0 until they are asked for
	blurred        atomic.Pointer[Value]
}

var knownThing = knownText{text: thingText, leading: thing}

// The traits of a text follow its sort.
const (
	sortMask = 1<<3 - 1

	hasTraits = 1 << (iota + 2)
	bareWord
	complete
)

func (t Term) traits() uint32 {
	known := t.known()
	traits := known.traits.Load()
	if traits == 0 {
		if traits = hasTraits | uint32(known.text.sort()); known.text.isBareWord() {
			traits |= bareWord
		}
		if known.text.isComplete() {
			traits |= complete
		}
		known.traits.Store(traits)
	}
	return traits
}

// A textTable numbers texts. Its chunks never move, so that they are read with no lock.
type textTable struct {
	chunks [1 << (31 - chunkBits)]*[1 << chunkBits]knownText

	mu      sync.RWMutex
	numbers map[Text]int32
	holders int
	kept    int32 // the texts from before the first holder
}

const chunkBits = 14

var texts = newTextTable()

func newTextTable() *textTable {
	table := &textTable{numbers: map[Text]int32{}}
	table.number("") // that of the zero Term
	return table
}

func (table *textTable) at(id int32) *knownText {
	return &table.chunks[id>>chunkBits][id&(1<<chunkBits-1)]
}

func (table *textTable) number(t Text) int32 {
	table.mu.RLock()
	id, ok := table.numbers[t]
	table.mu.RUnlock()
	if ok {
		return id
	}
	table.mu.Lock()
	defer table.mu.Unlock()
	if id, ok = table.numbers[t]; !ok {
		if id = int32(len(table.numbers)); table.chunks[id>>chunkBits] == nil {
			table.chunks[id>>chunkBits] = new([1 << chunkBits]knownText)
		}
		table.numbers[t], *table.at(id) = id, knownText{text: t, leading: t.Leading(), separatesWords: SeparatesWords(string(t))}
	}
	return id
}

// Hold is for those who make many terms. When all have called release, the terms
// that were made since the first call may cease to mean anything.
func Hold() (release func()) {
	texts.mu.Lock()
	defer texts.mu.Unlock()
	if texts.holders++; texts.kept == 0 {
		texts.kept = int32(len(texts.numbers))
	}
	return texts.release
}

// So many texts are kept for the next holder, who mostly needs the same.
const maxIdleTexts = 1 << 16

func (table *textTable) release() {
	table.mu.Lock()
	defer table.mu.Unlock()
	if table.holders--; table.holders > 0 || len(table.numbers) < int(table.kept)+maxIdleTexts {
		return
	}
	for id := int32(len(table.numbers)) - 1; id >= 0; id-- {
		if table.at(id).blurred.Store(nil); id >= table.kept {
			delete(table.numbers, table.at(id).text)
			*table.at(id) = knownText{}
		}
	}
	forgetMemos()
}
