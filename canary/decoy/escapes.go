package decoy

import (
	"bytes"
	"math/bits"
	"slices"
	"unicode/utf8"
)

// This file finds the parts of a layer that hold escapes, and rewrites them.

// A view is a way to read escapes: under a turn and, if loose, with separators
// inside them, as in "%6 1".
type view struct {
	turn  turn
	loose bool
}

// looseView is the index in views of the loose view without a turn.
const looseView = 4

var (
	views = [...]view{
		{0, false}, {reversed, false}, {rotated, false}, {reversed | rotated, false},
		{0, true}, {reversed, true}, {rotated, true},
	}
	// introducers are the bytes at which readEscape can succeed, and the rot13 of x.
	introducers = setOf("%&\\xk\xc2\xe2\xef\xf3")
	separators  = setOf(" +-.\n\r")
)

// decodeEscapes visits each part of l that has escapes, with them undone. The
// parts reach far enough around the escapes to hold a disguised value.
func (s *scan) decodeEscapes(l *layer) {
	data, margin := l.data, 8*s.longest
	var parts [len(views)]span
	note := func(v, i int) {
		part := &parts[v]
		if i-margin > part.hi || part.hi == 0 {
			floor := part.hi
			s.unescapePart(l, *part, views[v])
			part.lo = floor + bytes.LastIndexByte(data[floor:max(floor, i-margin)], ' ') + 1
		}
		// A blob may be of any length, so a part ends only at a space.
		if end := min(i+margin, len(data)); end > part.hi {
			part.hi = len(data)
			if space := bytes.IndexByte(data[end:], ' '); space >= 0 {
				part.hi = end + space
			}
		}
	}
	for i := nextIntroducer(data, 0); i < len(data); i = nextIntroducer(data, i+1) {
		c := data[i]
		e := readEscape(data, i)
		if e.size > 0 {
			note(0, i)
		}
		at := i
		i += max(e.size-1, 0)
		if e.size > 0 && !mayBeOtherwise(data, at, e) {
			continue
		}
		// Each view finds a few escapes in noise, so one to a chain is the limit.
		if l.viewed || c >= utf8.RuneSelf || !mayView(data, at) {
			continue
		}
		// Separators between the bytes of binary data or UTF-8 would spoil it.
		if e.isByte && e.char >= utf8.RuneSelf && i+1 < len(data) && data[i+1] != c && beside(data, i, 1) == c {
			note(looseView, at)
		}
		var seen [len(views)]escape
		seen[0] = e
		for v := 1; v < len(views); v++ {
			seen[v] = views[v].peek(data, at)
			if seen[v].size > 0 && !views[v].repeats(seen[:v], seen[v]) {
				note(v, at)
			}
		}
	}
	for v, part := range parts {
		if part.hi > 0 {
			s.unescapePart(l, part, views[v])
		}
	}
}

// nextIntroducer returns the first place from i on where an escape may be, or
// len(data). The letters x and k count only beside a 0.
func nextIntroducer(data []byte, i int) int {
	for ; i < len(data); i++ {
		for ; i+8 <= len(data); i += 8 {
			if found := kindsOf((*[8]byte)(data[i:])) >> kindIntroducer; found != 0 {
				i += bits.TrailingZeros64(found)
				break
			}
		}
		if i < len(data) && introducers[data[i]] == 1 &&
			(alnum[data[i]] == 0 || beside(data, i, -1) == '0' || beside(data, i, 1) == '0') {
			return i
		}
	}
	return len(data)
}

// mayBeOtherwise reports whether e, a good escape at data[i], may be meant in
// another view: %61 and 1600u\ read well backwards, and &#65 may be cut short.
func mayBeOtherwise(data []byte, i int, e escape) bool {
	switch data[i] {
	case '&':
		return data[i+e.size-1] != ';'
	case '\\':
		return e.isByte || i > 0 && (data[i-1] == 'u' || data[i-1] == 'x')
	}
	return data[i] == '%'
}

// mayView is a quick test that rules out most introducers for every view.
func mayView(data []byte, i int) bool {
	c := data[i]
	if c == 'k' {
		c = 'x'
	}
	before, after := beside(data, i, -1), beside(data, i, 1)
	if c == '&' {
		return before == '#' || after == '#' || endsInSemicolon(data, i, -1) || endsInSemicolon(data, i, 1)
	}
	return mayFollow(c, before) || mayFollow(c, rot13[before]) || mayFollow(c, after) || mayFollow(c, rot13[after])
}

// endsInSemicolon reports whether a name and a semicolon lie to one side of data[i].
func endsInSemicolon(data []byte, i, step int) bool {
	for j := i + step; 0 <= j && j < len(data) && (j-i)*step < widestPeek; j += step {
		if alnum[data[j]]|separators[data[j]] == 0 {
			return data[j] == ';'
		}
	}
	return false
}

// beside returns the nearest byte to one side of data[i] that is no separator,
// or 0 if there is none close by.
func beside(data []byte, i, step int) byte {
	for j := i + step; 0 <= j && j < len(data) && (j-i)*step <= 3; j += step {
		if separators[data[j]] == 0 {
			return data[j]
		}
	}
	return 0
}

// repeats reports whether an earlier view in v's direction read e too.
func (v view) repeats(earlier []escape, e escape) bool {
	for i, other := range earlier {
		if other == e && views[i].turn&reversed == v.turn&reversed {
			return true
		}
	}
	return false
}

// widestPeek is how far from its introducer a view may read an escape.
const widestPeek = 48

// peek returns the escape that v reads at data[i].
func (v view) peek(data []byte, i int) escape {
	step := 1
	if v.turn&reversed != 0 {
		step = -1
	}
	// The byte before the introducer comes first, for the 0 of 0x.
	var ahead [12]byte
	ahead[0] = beside(data, i, -step)
	n := 1
	for j := i; n < len(ahead) && 0 <= j && j < len(data) && (j-i)*step < widestPeek; j += step {
		if v.loose && separators[data[j]] == 1 {
			continue
		}
		ahead[n] = v.turn.letter(data[j])
		if n++; n == 3 && !mayFollow(ahead[1], ahead[2]) {
			return escape{}
		}
	}
	return readEscape(ahead[:n], 1)
}

// unescapePart visits a part of l with the escapes that v reads undone.
func (s *scan) unescapePart(l *layer, part span, v view) {
	if part.lo >= part.hi || s.work < 0 {
		return
	}
	raw := l.data[part.lo:part.hi]
	source, kept := raw, &notSeparators
	if v.loose {
		source = kept.keep(nil, source)
	}
	if v.turn != 0 {
		source = v.turn.apply(source)
	}
	text := unescape(source)
	if len(text) == len(source) {
		return
	}
	parent := *l
	parent.viewed = l.viewed || v != view{}
	explain := func(at span) (span, []string) {
		at, names := explainEscapes(source, at)
		at = v.turn.undo(at, len(source))
		var cuts []string
		if v.loose {
			at = kept.locate(raw, at)
			cuts = separatorNames(raw[at.lo:at.hi], func(r rune) bool { return r >= utf8.RuneSelf || kept[r] == 1 })
		}
		return span{part.lo + at.lo, part.lo + at.hi}, slices.Concat(cuts, v.turn.names(), names)
	}
	s.descend(&parent, text, explain)
	// In a form, + is a space. Only compressed data needs the difference.
	if bytes.IndexByte(source, '+') >= 0 && !utf8.Valid(text) {
		form := unescape(bytes.ReplaceAll(source, []byte("+"), []byte(" ")))
		s.inflate(&layer{data: form, parent: l, depth: l.depth, viewed: parent.viewed, explain: explain})
	}
}

func unescape(source []byte) []byte {
	text := make([]byte, 0, len(source))
	rewrite(source, func(plain span, e escape) bool {
		text = e.appendTo(append(text, source[plain.lo:plain.hi]...))
		return true
	})
	return text
}

var notSeparators = func() (set byteSet) {
	for c := range set {
		set[c] = 1 - separators[c]
	}
	return set
}()

// rewrite calls emit with each escape of source and the plain bytes before it,
// then with the last plain bytes alone, for as long as emit returns true.
func rewrite(source []byte, emit func(plain span, e escape) bool) {
	from := 0
	for i := nextIntroducer(source, 0); i < len(source); i = nextIntroducer(source, i+1) {
		e := readEscape(source, i)
		if e.size == 0 || i-e.behind < from {
			continue
		}
		if !emit(span{from, i - e.behind}, e) {
			return
		}
		from = i + e.size
		i = from - 1
	}
	emit(span{from, len(source)}, escape{})
}

// explainEscapes maps a span of the rewritten source back, and names the kinds
// of escape in it.
func explainEscapes(source []byte, at span) (span, []string) {
	var names []string
	in, n := span{len(source), len(source)}, 0
	rewrite(source, func(plain span, e escape) bool {
		end := n + plain.hi - plain.lo
		after := end + len(e.appendTo(nil))
		if n <= at.lo && at.lo < after {
			in.lo = min(plain.lo+at.lo-n, plain.hi)
		}
		if at.hi <= end {
			in.hi = plain.lo + at.hi - n
			return false
		}
		if after > at.lo && e.name != "" && !slices.Contains(names, e.name) {
			names = append(names, e.name)
		}
		n = after
		return true
	})
	return span{min(in.lo, in.hi), in.hi}, names
}
