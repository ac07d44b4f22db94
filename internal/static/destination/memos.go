package destination

import (
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
)

// Each package of a module joins and judges much the same texts as those below
// it. The memos here change no answer, and go when the texts do.

// A joint is what comes of two texts, one after the other.
type joint struct {
	id                               int32
	endsInHost, isScheme, joinsHosts bool
}

// joints holds the numbers of two texts and their joint in each word, if they fit.
var joints [1 << 16]atomic.Uint64

const idBits = 20

func jointOf(left, right Term) joint {
	if right.id < 0 {
		right = OfHole(Opaque)[0]
	}
	pair := 1<<63 | uint64(left.id)<<(idBits+3+idBits) | uint64(right.id)<<(idBits+3)
	slot, fits := &joints[pair*0x9e3779b97f4a7c15>>48], uint32(left.id|right.id) < 1<<idBits
	if word := slot.Load() ^ pair; fits && word < 1<<(idBits+3) {
		return joint{int32(word >> 3), word&4 != 0, word&2 != 0, word&1 != 0}
	}
	x, y := left.Text(), right.Text()
	j := joint{texts.number(x.join(y)), splitURL(x).rest == "" && !strings.HasSuffix(string(x), "?"), strings.HasPrefix(string(y), ":/"), joinsTwoHosts(x, y)}
	if word := uint64(j.id); fits && word < 1<<idBits {
		for _, bit := range [...]bool{j.endsInHost, j.isScheme, j.joinsHosts} {
			if word <<= 1; bit {
				word++
			}
		}
		slot.Store(pair | word)
	}
	return j
}

// Fewer concatenations than this are quicker to make than to look up.
const minProductSize = 6

// maxKeptProducts take a few megabytes.
const maxKeptProducts = 1 << 13

var products = struct {
	sync.Mutex
	known map[string]Value
}{known: map[string]Value{}}

// Product returns the concatenations of two values, within room terms of each sort.
func Product(left, right Value, room int) Value {
	work := func() Value {
		v, _ := Value(nil).Added(Concat(left, right), room)
		return slices.Clip(v)
	}
	if len(left)*len(right) < minProductSize {
		return work()
	}
	key := make([]byte, 0, 1<<10)
	for _, n := range [...]int{room, len(left)} {
		key = append(strconv.AppendInt(key, int64(n), 10), ' ')
	}
	key = right.appendKey(left.appendKey(key))
	products.Lock()
	v, isKnown := products.known[string(key)]
	products.Unlock()
	if !isKnown {
		v = work()
		products.Lock()
		defer products.Unlock()
		if len(products.known) == maxKeptProducts {
			clear(products.known)
		}
		products.known[string(key)] = v
	}
	return v
}

type judgement struct {
	runs      []Run
	isUnknown bool
}

var judgements sync.Map // by the terms of a command and of its input

// JudgeCommand judges a list that holds a program and its arguments, and what
// is fed to it. It also reports whether the program is none that is known.
func JudgeCommand(list, stdin Value) (runs []Run, unknown bool) {
	key := [...]string{list.key(), stdin.key()}
	known, ok := judgements.Load(key)
	if !ok {
		runs, unknown = judgeCommand(list, stdin)
		known, _ = judgements.LoadOrStore(key, judgement{runs, unknown})
	}
	return slices.Clone(known.(judgement).runs), known.(judgement).isUnknown
}

func (v Value) key() string { return string(v.appendKey(make([]byte, 0, 8*len(v)))) }

// appendKey tells values apart, but not one thing from another.
func (v Value) appendKey(key []byte) []byte {
	for _, t := range v {
		id, marks := max(t.id, -1), byte(t.Role)<<1
		if t.Doubtful {
			marks++
		}
		key = append(key, byte(id>>24), byte(id>>16), byte(id>>8), byte(id), byte(t.At>>8), byte(t.At), marks)
	}
	return key
}

func forgetMemos() {
	judgements.Clear()
	products.Lock()
	clear(products.known)
	products.Unlock()
	for i := range joints {
		joints[i].Store(0)
	}
}
