package destination

import "strings"

// Operations that wait in a Param or Slot hole until it is filled.
const (
	deferElement  = 'i'
	deferKeys     = 'k'
	deferHost     = 'h'
	deferHostname = 'n'
	deferEnv      = 'e'
	deferAbsolute = 'a'
	deferOptions  = 'o'
	deferSplit    = 's'
	deferGlobal   = 'g' // does nothing; notes that the hole was read from a global

	maxDeferred = 6
)

func applyDeferred(operations string, v Value) Value {
	for _, op := range operations {
		switch op {
		case deferElement:
			v = v.Element(Anywhere)
		case deferKeys:
			v = v.Keys()
		case deferHost:
			v = v.Host()
		case deferHostname:
			v = v.hostname()
		case deferEnv:
			v = v.environment()
		case deferAbsolute:
			v = v.absolute()
		case deferOptions:
			v = v.options()
		case deferSplit:
			v = split(v, Of(","))
		case deferGlobal:
			v = v.ViaGlobal()
		}
	}
	return v
}

// deferring returns t with op waiting in it, if t is one fillable hole.
func (t Text) deferring(op rune) (Text, bool) {
	if kind := t.Leading(); kind != Param && kind != Slot {
		return t, false
	}
	hole, ok := t.Lone()
	if !ok {
		return t, false
	}
	if op != deferEnv && strings.ContainsRune(hole.deferred, op) {
		return t, true
	}
	if len(hole.deferred) == maxDeferred {
		return tooMany.Text, true
	}
	hole.deferred += string(op)
	return hole.Text(), true
}

// ViaGlobal notes in each Slot hole that it was read from a package variable.
func (v Value) ViaGlobal() Value {
	return v.mapText(func(t Text) Text {
		if t.Leading() == Slot {
			t, _ = t.deferring(deferGlobal)
		}
		return t
	})
}

// ViaGlobal reports whether the hole was read from a package variable.
func (h Hole) ViaGlobal() bool { return strings.ContainsRune(h.deferred, deferGlobal) }

// Placed returns v as one element of a collection.
func (v Value) Placed(at Place) Value {
	var out Value
	for _, t := range v {
		out = out.with(t.placed(at))
	}
	return out
}

// Element returns what the collection may hold at a place, or Anywhere.
func (v Value) Element(at Place) Value {
	var out Value
	for _, t := range v {
		if t.At == MapKey {
			continue
		}
		text, mayBeMany := t.Text.deferring(deferElement)
		mayBeMany = mayBeMany && t.At < at && at < firstKeyPlace
		if at == Anywhere || t.At == Anywhere || t.At == at || mayBeMany {
			out = out.with(t.as(text))
		}
	}
	return out
}

// Keys returns the keys of a map.
func (v Value) Keys() Value {
	var out Value
	for _, t := range v {
		if t.At == MapKey {
			out = out.with(t.as(t.Text))
		} else if kind := t.Text.Leading(); t.At == Anywhere && (kind == Opaque || kind == Input) {
			out = out.with(t)
		} else if text, ok := t.Text.deferring(deferKeys); ok && t.At == Anywhere {
			out = out.with(t.as(text))
		}
	}
	return out
}

// Append returns the list v followed by the list tail.
func (v Value) Append(tail Value) Value {
	if len(tail) > 0 {
		v = v.Filter(func(t Term) bool { return t != Term{} }) // no longer nil
	}
	var last Place
	for _, t := range v {
		if t.At == Anywhere && t.Text != "" {
			return v.Union(tail.Element(Anywhere))
		}
		last = max(last, t.At)
	}
	var shifted Value
	for _, t := range tail {
		_, fillable := t.Text.deferring(deferElement)
		switch {
		case t.At == Anywhere && t.Text == "":
		case t.At == Anywhere && !fillable:
			shifted = append(shifted, t)
		default:
			shifted = append(shifted, t.placed(t.At.plus(last)))
		}
	}
	return v.Union(shifted)
}

// Drop returns the list without its first n elements.
func (v Value) Drop(n Place) Value {
	var out Value
	for _, t := range v {
		if text, fillable := t.Text.deferring(deferElement); fillable {
			out = out.with(t.as(text))
		} else if t.At == Anywhere {
			out = out.with(t)
		} else if t.At > n {
			out = out.with(t.placed(t.At - n))
		}
	}
	return out
}
