// Package destination models strings that are only partly known, and judges
// where they lead when used as an address or a command line.
//
// A [Text] is a string with holes. A [Value] is a set of terms, ordered by
// inclusion, and every operation on values is monotone or gives up with a
// hole: none may turn what could be a host into something local.
package destination

import (
	"strings"

	"github.com/zerotelemetry/zerotelemetry/internal/static/command"
	"github.com/zerotelemetry/zerotelemetry/internal/static/observed"
)

// Text is a string in which holes stand for the parts that are not known.
// A hole holds no printable ASCII, so package strings can cut a Text at any
// punctuation without damaging one.
type Text string

// Kind says what a hole stands for.
type Kind byte

const (
	Param  Kind = 'p' // a parameter, which each caller is judged for
	Input  Kind = 'x' // what an origin supplies at run time
	Opaque Kind = 'u' // what code out of sight made, from an origin if one is known
	Lost   Kind = 'm' // what did not fit under a cap: any text, function or object
	Words  Kind = 'w' // the same, of texts only
	Above  Kind = 'a' // what a package that imports this one supplies
	Relay  Kind = 'y' // the address of a request or dial that is judged where it is made

	Number   Kind = 'n' // digits
	Listener Kind = 'l' // the address of the program's own listener
	Peer     Kind = 'r' // the address of whoever wrote first
	Nil      Kind = 'z' // nil, or no value at all

	thing    Kind = 't' // see [Term.Thing]
	pathMark Kind = 'f' // what follows is a file name
	restMark Kind = 'e' // the rest of a URL's path
)

// Hole is one unknown part of a Text.
type Hole struct {
	Kind Kind
	Key  string // names a Param, and holds the origin of an Input or Opaque
}

const (
	holeOpen   = "\x01"
	holeClose  = "\x02"
	holeEscape = '\x03'

	// MaxText bounds a Text, in bytes. What is cut off becomes a Lost hole.
	MaxText = 1 << 16
)

var (
	lostText     = Hole{Kind: Lost}.Text()
	wordsText    = Hole{Kind: Words}.Text()
	computedText = Hole{Kind: Opaque}.Text()
	nilText      = Hole{Kind: Nil}.Text()
	numberText   = Hole{Kind: Number}.Text()
	thingText    = Hole{Kind: thing}.Text()
	pathText     = Hole{Kind: pathMark}.Text()
	restText     = Hole{Kind: restMark}.Text()
)

// Text returns the hole on its own.
func (h Hole) Text() Text {
	b := append(make([]byte, 0, len(h.Key)+3), holeOpen[0], byte(h.Kind)|0x80)
	for i := range len(h.Key) {
		if h.Key[i] >= 0x80 {
			b = append(b, holeEscape)
		}
		b = append(b, h.Key[i]|0x80)
	}
	return Text(append(b, holeClose[0]))
}

func parseHole(body string) Hole {
	key := make([]byte, 0, len(body)-1)
	for i := 1; i < len(body); i++ {
		if body[i] == holeEscape {
			i++
			key = append(key, body[i])
		} else {
			key = append(key, body[i]&^0x80)
		}
	}
	return Hole{Kind(body[0] &^ 0x80), string(key)}
}

// From returns the hole for what an origin supplies.
func From(o observed.Origin) Hole { return Hole{Input, string(rune('A'+o.Kind)) + o.Name} }

// Origin says where the hole's text comes from.
func (h Hole) Origin() observed.Origin {
	switch {
	case h.Kind == Above:
		return observed.Origin{Kind: observed.Caller}
	case h.Kind == Peer:
		return observed.Origin{Kind: observed.Request}
	case (h.Kind == Input || h.Kind == Opaque) && h.Key != "":
		return observed.Origin{Kind: observed.OriginKind(h.Key[0] - 'A'), Name: h.Key[1:]}
	}
	return observed.Origin{}
}

var controlBytes = strings.NewReplacer("\x01", "?", "\x02", "?", "\x03", "?")

// Literal returns s as a Text.
func Literal(s string) Text {
	if strings.ContainsAny(s, "\x01\x02\x03") {
		s = controlBytes.Replace(s)
	}
	if len(s) > MaxText {
		return Text(s[:MaxText]).trim() + lostText
	}
	return Text(s).trim()
}

// A sentence longer than this is no piece of an address or a command line.
const maxFragment = 24

// IsProse reports whether s is too wordy to be part of an address, a
// connection string or a command line that runs a known program.
func IsProse(s string) bool {
	if len(s) <= maxFragment || !strings.ContainsAny(s, " \n\x00") || strings.Contains(s, "://") || hostSetting(s) >= 0 {
		return false
	}
	for word := range strings.FieldsFuncSeq(s, func(r rune) bool { return r <= ' ' || strings.ContainsRune(";|&(`\"'", r) }) {
		if word[0] == '-' || command.IsProgram(word) {
			return false
		}
	}
	return true
}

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

// suffix returns what follows the last hole.
func (t Text) suffix() Text { return t[strings.LastIndexByte(string(t), holeClose[0])+1:] }

// join concatenates within the length limit.
func (t Text) join(next Text) Text {
	switch {
	case t == nilText || next == nilText:
		return nilText
	case t == "" || next == "":
		return t + next
	case t == "/" && next[0] == '/':
		return t + restText // an empty piece of a path starts no host
	case len(t)+len(next) <= MaxText:
		return (t + next).trim()
	case strings.HasSuffix(string(t), string(lostText)):
		return t
	case len(t) < MaxText/2 && next.IsLiteral():
		return (t + next[:MaxText-len(t)]).trim() + lostText
	}
	return t + lostText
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
	} else if t.Leading() == 0 || s[slash-1] == ':' || strings.HasSuffix(s, ".sock") || command.IsProgram(s[slash:]) {
		return t
	}
	// A list or a command line may name another host further on.
	if slash == len(s)-1 || strings.ContainsAny(s, " \t\n,;") || strings.Contains(s[slash:], "host=") {
		return t
	}
	return t[:slash+1] + restText
}

// String writes each hole in angle brackets.
func (t Text) String() string {
	before, hole, after, found := t.cut()
	if !found {
		return string(t)
	}
	name := map[Kind]string{Param: "parameter", Opaque: "computed", Lost: "lost", Words: "words", Above: "caller", Relay: "relayed", Number: "number",
		Listener: "listener", Peer: "peer", Nil: "nil", thing: "thing", pathMark: "file", restMark: "path"}[hole.Kind]
	if origin := hole.Origin(); hole.Kind == Input || hole.Kind == Opaque && hole.Key != "" {
		name = strings.TrimPrefix(name+" from "+origin.String(), " from ")
	}
	return string(before) + "<" + name + ">" + after.String()
}
