// Package destination models strings that are only partly known, and judges
// where they lead when used as an address or a command line.
package destination

import "strings"

// Text is a string in which holes stand for the parts that are not known.
// A hole holds no printable ASCII, so package strings can cut a Text at any
// punctuation without damaging one.
type Text string

// Kind says what a hole stands for.
type Kind byte

const (
	Param    Kind = 'p' // a parameter, which each caller fills in
	Slot     Kind = 's' // a field or variable that another package may set
	Opaque   Kind = 'u' // something that the analysis cannot follow
	Input    Kind = 'x' // something chosen at run time: a flag, the environment
	Number   Kind = 'n' // digits
	Listener Kind = 'l' // the address of the program's own listener
	Peer     Kind = 'r' // the address of whoever wrote first

	Code  Kind = 'c' // a function that matters, named by Key
	Inert Kind = 'z' // a function or object that sends nothing

	OwnDialer Kind = 'd' // a transport that ignores the request's host
	pathMark  Kind = 'f' // what follows is a file name
	optionTag Kind = 'o' // what follows is an address given as an option
	proxyTag  Kind = 'y' // what follows is a transport's proxy
)

// Hole is one unknown part of a Text.
type Hole struct {
	Kind Kind
	// Key names a Param, Slot or Code, and describes an Opaque or Input.
	Key string
	// deferred lists the operations to apply once the hole is filled.
	deferred string
}

const (
	holeOpen   = "\x01"
	holeClose  = "\x02"
	holeSplit  = '\x03'
	holeEscape = '\x04'

	maxTextLen = 1024
)

// Text returns the hole on its own.
func (h Hole) Text() Text {
	b := make([]byte, 0, len(h.Key)+len(h.deferred)+4)
	b = append(b, holeOpen[0], byte(h.Kind)|0x80)
	for i := range len(h.deferred) {
		b = append(b, h.deferred[i]|0x80)
	}
	b = append(b, holeSplit)
	for i := range len(h.Key) {
		if h.Key[i] >= 0x80 {
			b = append(b, holeEscape)
		}
		b = append(b, h.Key[i]|0x80)
	}
	return Text(append(b, holeClose[0]))
}

func parseHole(body string) Hole {
	split := strings.IndexByte(body, holeSplit)
	return Hole{Kind: Kind(body[0] &^ 0x80), deferred: unmask(body[1:split]), Key: unmask(body[split+1:])}
}

func unmask(s string) string {
	if s == "" {
		return ""
	}
	var b strings.Builder
	b.Grow(len(s))
	for i := 0; i < len(s); i++ {
		if s[i] == holeEscape {
			i++
			b.WriteByte(s[i])
		} else {
			b.WriteByte(s[i] &^ 0x80)
		}
	}
	return b.String()
}

var controlBytes = strings.NewReplacer("\x01", "?", "\x02", "?", "\x03", "?", "\x04", "?")

// Literal returns s as a Text.
func Literal(s string) Text {
	if len(s) > maxTextLen {
		return Text(controlBytes.Replace(s[:maxTextLen-len(tooLong)])).trim() + tooLong
	}
	if strings.ContainsAny(s, "\x01\x02\x03\x04") {
		s = controlBytes.Replace(s)
	}
	return Text(s).trim()
}

var tooLong = Hole{Kind: Opaque, Key: "a string too long to follow"}.Text()

// cut splits t around its first hole.
func (t Text) cut() (before Text, hole Hole, after Text, found bool) {
	start := strings.IndexByte(string(t), holeOpen[0])
	if start < 0 {
		return t, Hole{}, "", false
	}
	end := start + strings.IndexByte(string(t[start:]), holeClose[0])
	return t[:start], parseHole(string(t[start+1 : end])), t[end+1:], true
}

// IsLiteral reports whether t is wholly known.
func (t Text) IsLiteral() bool { return !strings.Contains(string(t), holeOpen) }

// Lone returns the hole that t consists of.
func (t Text) Lone() (Hole, bool) {
	if t.Leading() == 0 || strings.IndexByte(string(t), holeClose[0]) != len(t)-1 {
		return Hole{}, false
	}
	return parseHole(string(t[1 : len(t)-1])), true
}

// Leading returns the kind of the hole that t starts with, or 0.
func (t Text) Leading() Kind {
	if len(t) < 2 || t[0] != holeOpen[0] {
		return 0
	}
	return Kind(t[1] &^ 0x80)
}

// Has reports whether t holds a hole of the kind.
func (t Text) Has(kind Kind) bool {
	for i := 0; i+1 < len(t); i++ {
		if t[i] == holeOpen[0] && t[i+1] == byte(kind)|0x80 {
			return true
		}
	}
	return false
}

// Holes iterates over the holes of t.
func (t Text) Holes(yield func(Hole) bool) {
	for {
		_, hole, after, found := t.cut()
		if !found || !yield(hole) {
			return
		}
		t = after
	}
}

func (t Text) contains(s string) bool { return strings.Contains(string(t), s) }

// join concatenates within the length limit.
func (t Text) join(next Text) Text {
	if len(t)+len(next) <= maxTextLen {
		return (t + next).trim()
	}
	if strings.HasSuffix(string(t), string(tooLong)) {
		return t
	}
	return (t + tooLong).trim()
}

// trim drops the path of a URL, which cannot change the host. That keeps sets
// small and lets loops that extend a path converge.
func (t Text) trim() Text {
	s := string(t)
	slash := strings.IndexByte(s, '/')
	if slash < 0 || t.Leading() == pathMark {
		return t
	}
	if slash > 0 && strings.HasPrefix(s[slash-1:], "://") {
		host := slash + 2
		slash = host + strings.IndexByte(s[host:], '/')
		if slash <= host {
			return t
		}
		if strings.HasPrefix(s[slash-1:], "://") { // a scheme was added to a URL that had one
			return t[host:].trim()
		}
	} else if t.Leading() == 0 || s[slash-1] == ':' {
		return t
	}
	// A list or a command line may name another host further on.
	if strings.ContainsAny(s, " \t\n,;") || strings.Contains(s[slash:], "host=") {
		return t
	}
	return t[:slash+1]
}

// tagged returns what follows the tag that t starts with.
func (t Text) tagged(tag Kind) (Text, bool) {
	if t.Leading() != tag {
		return t, false
	}
	_, _, after, _ := t.cut()
	return after, true
}
