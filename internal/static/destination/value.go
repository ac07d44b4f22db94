package destination

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/internal/static/command"
)

// Role marks the terms that are a client's proxy, an option, what an iterator yields, and so on.
type Role uint8

const (
	proxyRole Role = iota + 1
	optionRole
	yieldRole
	keyRole      // of a container of std, and not of a map in it
	hostRole     // the host of a URL
	missingRole  // see [Value.OrMissing]
	ruledOutRole // see [RuledOut]
)

// as returns t with another text, in no place.
func (t Term) as(text Text) Term { return Term{id: texts.number(text), Doubtful: t.Doubtful} }

func (t Term) placed(at Place) Term {
	t.At = at
	return t
}

// IsProxy reports whether t is the proxy of a client.
func (t Term) IsProxy() bool { return t.Role == proxyRole }

// IsNil reports whether t is nil or no value, and neither an element nor a failed lookup's.
func (t Term) IsNil() bool {
	return t.id == nilTerm.id && t.At == Anywhere && (t.Role == 0 || t.Role == ruledOutRole)
}

// Value is the set of things that an expression may hold. A collection holds
// its elements, and a pointer what it points to. Values are never modified.
type Value []Term

// Of returns the value that is t and nothing else.
func Of(t Text) Value { return Value{t.Term()} }

// OfHole returns the value that is one hole with no key.
func OfHole(kind Kind) Value { return plainHoles[kind-'a':][:1:1] }

var plainHoles = func() (all Value) {
	for kind := Kind('a'); kind <= 'z'; kind++ {
		all = append(all, Hole{Kind: kind}.Text().Term())
	}
	return all
}()

// OfThing returns the value that is one function, object or interface value.
func OfThing(id int32) Value { return Value{{id: -id}} }

// with adds t to v, which the caller owns.
func (v Value) with(t Term) Value {
	if slices.Contains(v, t) {
		return v
	}
	return append(v, t)
}

// Has reports whether a term starts with a hole of the kind.
func (v Value) Has(kind Kind) bool {
	return slices.ContainsFunc(v, func(t Term) bool { return t.Leading() == kind })
}

// Filter returns the terms that keep accepts.
func (v Value) Filter(keep func(Term) bool) Value {
	first := slices.IndexFunc(v, func(t Term) bool { return !keep(t) })
	if first < 0 {
		return slices.Clip(v)
	}
	out := slices.Clip(v[:first])
	for _, t := range v[first+1:] {
		if keep(t) {
			out = append(out, t)
		}
	}
	return out
}

// mapText changes each term that is text. Nil stays nil.
func (v Value) mapText(f func(Text) Text) Value {
	return v.edited(func(t Term) (Term, bool) {
		if t.id != nilTerm.id {
			if text := f(t.printed()); t.id < 0 || text != t.Text() {
				t.id = texts.number(text)
			}
		}
		return t, true
	})
}

func (t Term) printed() Text {
	if t.Thing() != 0 {
		return computedText
	}
	return t.Text()
}

// A product of values has about this many terms. Then the rest of each text is
// Words, unless it may start a program.
const maxProduct = 64

// Concat returns every concatenation of one term from each value.
func Concat(values ...Value) Value { return concatWithin(maxProduct, values) }

// shareOf returns the room for one of several products.
func shareOf(products int) int { return max(maxProduct/max(products, 1), 4) }

func concatWithin(room int, values []Value) Value {
	out := Value{{}}
	for _, v := range values {
		next, hasWords := Sum{terms: make(Value, 0, max(len(out), len(v)))}, slices.ContainsFunc(v, startsAnotherWord)
		var programs Value
		if len(out)*len(v) > room {
			programs = v.Filter(func(t Term) bool { return starts(t.Text(), command.IsClient) })
		}
		for i, left := range out {
			// What follows the start of a URL's path changes nothing.
			if strings.HasSuffix(string(left.Text()), string(restText)) && len(v) > 0 && !hasWords {
				next.Put(left)
				continue
			}
			for _, right := range v {
				if next.Len() < room || len(v) == 1 {
					next.Put(concat(left, right))
					continue
				} else if next.Len() < 2*maxProduct && (next.Len() < 2*room || left.sort() >= nameable) {
					next.Put(left.as(left.Text().join(wordsText)))
				} else {
					next.Put(wordsTerm)
				}
				if i == 0 && len(programs) > 0 {
					next.Put(concat(left, programs[0]))
				}
				break
			}
		}
		out = next.Value()
	}
	return out
}

// IsComplete reports whether each text has reached the path of a URL or a file,
// so that nothing but another word can add a host to it.
func (v Value) IsComplete() bool {
	return !slices.ContainsFunc(v, func(t Term) bool { return t.traits()&complete == 0 })
}

func (t Text) isComplete() bool {
	u := splitURL(t)
	return t == nilText || strings.HasPrefix(string(u.rest), "/") && u.authority != "" && (u.hasAuthority || t.Leading() != 0) && !SeparatesWords(string(t))
}

// Path is the rest of a text that [Value.IsComplete].
var Path = Of(restText)

// SeparatesWords reports whether a text may end one word or address and start another.
func SeparatesWords(s string) bool {
	return strings.ContainsAny(s, " \t\n,;") || strings.Contains(s, "host=")
}

func startsAnotherWord(t Term) bool { return t.known().separatesWords }

func concat(left, right Term) Term {
	j := jointOf(left, right)
	return Term{id: j.id, Doubtful: right.Doubtful && j.endsInHost || left.Doubtful && !j.isScheme || j.joinsHosts}
}

// joinsTwoHosts reports whether one whole name would run on into
// another. That happens where a label and a host come out of one slot.
func joinsTwoHosts(left, right Text) bool {
	if strings.HasSuffix(string(left), "/localhost") && splitURL(left).rest == "" && isDomain(string(right)) && right[0] != '.' {
		return true
	}
	if strings.HasSuffix(string(left), string(right)) && right.contains(".") && isDomain(string(right)) && splitURL(left).rest == "" {
		return true // a field that is appended to holds its own past values
	}
	name, hasDot := strings.CutSuffix(string(left), ".")
	more, startsWithDot := strings.CutPrefix(string(right), ".")
	return (hasDot || startsWithDot) && slices.Contains([]string{".com", ".net", ".org", ".gov"}, name[max(len(name)-4, 0):]) &&
		splitURL(left).rest == "" && isDomain(JudgeAddress(Text(more)).Host) && strings.Count(string(right), ".") > 1
}

// Doubted returns v as it comes out of a slot that many values share.
func (v Value) Doubted() Value {
	return v.edited(func(t Term) (Term, bool) {
		t.Doubtful = t.Doubtful || isBareWord(t)
		return t, true
	})
}

func hasIP(t Text) bool {
	s := strings.TrimPrefix(strings.TrimPrefix(string(t), "https://"), "http://")
	return s != "" && '0' <= s[0] && s[0] <= '9' && JudgeAddress(Text(s)).IsIP()
}

func isHostAndPort(t Text) bool {
	host, port, found := strings.Cut(string(t), ":")
	return found && isDomain(host) && isNumber(Text(port))
}

func isNumber(t Text) bool {
	return !strings.ContainsFunc(string(t), func(r rune) bool { return r < '0' || r > '9' })
}

func isBareWord(t Term) bool { return !t.Doubtful && t.traits()&bareWord != 0 }

func (t Text) isBareWord() bool {
	if t == "" || !t.IsLiteral() || t.contains(":") || isNumber(t) {
		return false
	}
	v := JudgeAddress(t)
	return v.State != Local && !isDomain(v.Host) && !v.IsIP() || v.IsIP() && isNetwork(t)
}

// isNetwork reports whether t is a range of addresses, such as 10.0.0.0/8.
func isNetwork(t Text) bool {
	if !t.contains("/") {
		return false
	}
	prefix, err := netip.ParsePrefix(string(t))
	return err == nil && prefix == prefix.Masked() && !prefix.IsSingleIP()
}

// Blurred returns what is known of a text that code out of sight made from v:
// who supplies it, and nothing of what it says.
func (v Value) Blurred() Value {
	var out Sum
	for _, t := range v {
		known := t.known()
		if known.blurred.Load() == nil {
			known.blurred.Store(new(known.text.suppliers()))
		}
		out.Add(*known.blurred.Load())
	}
	if out.Len() == 0 {
		return OfHole(Opaque)
	}
	return out.Value()
}

func (t Text) suppliers() (out Value) {
	for hole := range t.Holes {
		switch hole.Kind {
		case Input, Opaque:
			if hole.Kind = Opaque; hole.Key == "" {
				continue
			}
		case Param, Above, Relay, Lost, Words:
		default:
			continue
		}
		out = out.with(hole.Text().Term())
	}
	return out
}

// Decoded returns what a decoder reads from the sources in v.
func (v Value) Decoded() Value {
	isInput := func(t Term) bool { hole, _ := t.Text().Lone(); return hole.Kind == Input }
	if rest := v.Filter(func(t Term) bool { return !isInput(t) }); len(rest) > 0 {
		return v.Filter(isInput).Placed(Anywhere).Union(rest.Blurred())
	}
	return v.Placed(Anywhere)
}

// Widened returns v with no terms but holes and whole addresses, so that
// strings built in a loop or by recursion stop growing.
func (v Value) Widened() Value {
	var out Value
	for _, t := range v {
		if _, lone := t.Text().Lone(); lone || t.Text().contains("://") && splitURL(t.Text()).rest != "" && !startsAnotherWord(t) {
			out = out.with(t)
			continue
		} else if t.Leading() == pathMark {
			out = out.with(pathText.Term().placed(t.At))
			continue
		}
		for _, blurred := range (Value{t}).Blurred() {
			out = out.with(blurred.placed(t.At))
		}
	}
	return out
}

// String lists the terms in a fixed order.
func (v Value) String() string {
	var terms []string
	for _, t := range slices.SortedFunc(slices.Values(v), func(x, y Term) int { return cmp.Or(cmp.Compare(x.At, y.At), cmp.Compare(x.Text(), y.Text())) }) {
		switch s := t.Text().String(); {
		case t.At == MapKey:
			terms = append(terms, "key:"+s)
		case t.At != Anywhere:
			terms = append(terms, fmt.Sprintf("%d:%s", t.At, s))
		default:
			terms = append(terms, s)
		}
	}
	return "{" + strings.Join(terms, ", ") + "}"
}
