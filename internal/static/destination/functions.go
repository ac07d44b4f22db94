package destination

import (
	"slices"
	"strconv"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/internal/static/observed"
)

// Function computes a value from others.
type Function struct {
	Arity int // negative for any number
	Apply func(args []Value) Value
	// Builds marks a function whose result may be longer than its arguments.
	Builds bool
	// Waits marks one that takes a default for want of a term, and so must see them all.
	Waits bool
	// IsOrigin marks one that stands for an input of the program.
	IsOrigin bool
	// TakesOut marks one whose result may be an element of its argument.
	TakesOut bool
	// Ignores, if set, reports whether the other arguments cannot matter, given the
	// first. They are then left out, which spares working out every URL's path.
	Ignores func(first Value) bool
}

func unary(f func(Value) Value) Function {
	return Function{Arity: 1, Apply: func(a []Value) Value { return f(a[0]) }}
}

func binary(f func(Value, Value) Value) Function {
	return Function{Arity: 2, Apply: func(a []Value) Value { return f(a[0], a[1]) }}
}

func ternary(f func(Value, Value, Value) Value) Function {
	return Function{Arity: 3, Apply: func(a []Value) Value { return f(a[0], a[1], a[2]) }}
}

func constant(hole Hole) Function {
	return Function{Apply: func([]Value) Value { return Of(hole.Text()) }}
}

func building(f Function) Function {
	f.Builds = true
	return f
}

func origin(f Function) Function {
	f.IsOrigin = true
	return f
}

func takingOut(f Function) Function {
	f.TakesOut = true
	return f
}

func waiting(f Function) Function {
	f.Waits = true
	return f
}

// ofPath marks a function whose other arguments matter only if the URL surely has no host yet.
func ofPath(f Function) Function {
	f.Ignores = func(urls Value) bool {
		return len(urls) == 0 || slices.ContainsFunc(urls, func(t Term) bool { return !strings.HasSuffix(string(t.Text()), "://") })
	}
	return f
}

// Functions holds what summaries and the tables' expressions may apply.
var Functions = map[string]Function{
	"listener":  constant(Hole{Kind: Listener}),
	"peer":      constant(Hole{Kind: Peer}),
	"number":    constant(Hole{Kind: Number}),
	"relayed":   constant(Hole{Kind: Relay}),
	"argument":  origin(constant(From(observed.Origin{Kind: observed.Argument}))),
	"reply":     origin(constant(From(observed.Origin{Kind: observed.Reply}))),
	"incoming":  origin(constant(From(observed.Origin{Kind: observed.Request}))),
	"caller":    constant(From(observed.Origin{Kind: observed.Caller, Name: "unseen"})), // no importer judges it
	"env":       origin(unary(named(observed.Environment))),
	"variables": origin(unary(named(observed.Environment))), // all that have a prefix
	"flag":      origin(unary(named(observed.Flag))),
	"setting":   origin(unary(named(observed.Setting))),
	"tool":      unary(named(observed.Tool)),
	"contents":  origin(unary(contents)),
	"read":      unary(read),
	"unknown":   {Arity: -1, Apply: func(a []Value) Value { return either(a).Blurred() }},

	"either":    {Arity: -1, Apply: either},
	"or":        binary(orDefaultOfLibrary),
	"default":   binary(orDefault),
	"element":   takingOut(unary(func(v Value) Value { return v.Element(Anywhere) })),
	"unordered": takingOut(unary(unordered)),
	"flatten":   takingOut(unary(func(v Value) Value { return v.Element(Anywhere) })), // lowering keeps the order if it can
	"firstset":  takingOut(unary(func(v Value) Value { return v.Element(Anywhere) })), // and here too
	"first":     takingOut(unary(func(v Value) Value { return v.Element(1) })),
	"final":     takingOut(unary(final)),
	"keys":      unary(Value.Keys),
	"members":   unary(func(v Value) Value { return v.Placed(Anywhere) }),
	"nest":      unary(func(list Value) Value { return list }),            // as an element of another, in which it keeps its places
	"inner":     takingOut(unary(func(maps Value) Value { return maps })), // one of them, which keeps its keys
	"values":    takingOut(unary(func(v Value) Value { return v.Filter(func(t Term) bool { return t.At != MapKey }) })),
	"yields":    unary(func(v Value) Value { return unordered(v).as(yieldRole) }),
	"yielded":   takingOut(unary(Value.Yielded)),
	"append":    binary(Value.Append),
	"askeys":    unary(func(v Value) Value { return v.Placed(MapKey) }),
	"ownkey":    unary(func(v Value) Value { return v.Placed(MapKey).as(keyRole) }),
	"stored":    takingOut(unary(stored)),
	"fed":       binary(fed),
	"program":   binary(program),
	"command":   binary(func(name, args Value) Value { return name.Placed(1).Append(args) }),

	"concat":     {Arity: -1, Apply: func(a []Value) Value { return Concat(a...) }, Builds: true},
	"sprintf":    building(binary(sprintf)),
	"join":       building(binary(joinList)),
	"replace":    building(ternary(replace)),
	"replaceall": building(binary(replacePairs)),
	"template":   unary(func(v Value) Value { return v.mapText(template) }),
	"expandenv":  unary(func(v Value) Value { return v.mapText(Text.withVariables) }),
	"char":       unary(character),
	"split":      binary(split),
	"fields":     unary(fields),
	"upper":      unary(func(v Value) Value { return v.mapText(upper) }),
	"skip":       binary(skip),
	"before":     binary(cutAt(true)),
	"after":      binary(cutAt(false)),
	"prefix":     unary(prefix),
	"trimprefix": binary(edit(strings.TrimPrefix)),
	"trimsuffix": binary(edit(strings.TrimSuffix)),
	"trimleft":   binary(edit(strings.TrimLeft)),
	"trimright":  binary(edit(strings.TrimRight)),

	"file":       building(unary(file)),
	"host":       unary(Value.host),
	"hostname":   unary(Value.hostname),
	"port":       unary(Value.port),
	"scheme":     unary(Value.scheme),
	"withhost":   binary(withHost),
	"withscheme": binary(withScheme),
	"withpath":   ofPath(binary(withPath)),
	"withopaque": ofPath(binary(withOpaque)),
	"path":       unary(path),
	"withport":   binary(withPort),
	"hostport":   building(binary(hostPort)),
	"joinpath":   ofPath(binary(joinPath)),
	"resolve":    binary(resolve),
	"under":      waiting(binary(under)),

	"proxy":     unary(proxy),
	"transport": unary(func(v Value) Value { return v.Filter(isTransport) }),
	"base":      unary(func(v Value) Value { return v.Filter(func(t Term) bool { return !isTransport(t) }) }),
	"through":   binary(through),
	"network":   binary(network),
	"address":   binary(address),
	"dialer":    binary(dialer),
	"option":    unary(func(v Value) Value { return v.as(optionRole) }),
	"options":   waiting(binary(optionsOr)),
}

func either(args []Value) Value {
	var out Value
	for _, v := range args {
		out = out.Union(v)
	}
	return out
}

// named returns the function that makes an origin from its name.
func named(kind observed.OriginKind) func(Value) Value {
	return func(names Value) Value {
		var out Value
		for _, t := range names {
			text := From(observed.Origin{Kind: kind}).Text()
			if t.Text().IsLiteral() && t.Thing() == 0 {
				text = From(observed.Origin{Kind: kind, Name: string(t.Text())}).Text()
			} else if leading := t.Leading(); leading == Param || leading == Nil {
				text = t.Text() // each caller names its own
			}
			out = out.with(text.Term())
		}
		return out
	}
}

// contents returns what the files hold, named by the last part of their paths.
func contents(paths Value) Value {
	var out Value
	for _, t := range paths {
		name := string(t.Text().suffix())
		if name = name[strings.LastIndexAny(name, `/\`)+1:]; !t.Text().IsLiteral() && !t.Text().suffix().contains("/") || strings.ContainsAny(name, " %") {
			name = ""
		}
		out = out.with(From(observed.Origin{Kind: observed.File, Name: name}).Text().Term())
	}
	return out
}

// file marks each text as a file's name.
func file(v Value) Value {
	return v.mapText(func(t Text) Text { return pathText.join(Text(strings.TrimPrefix(string(t), string(pathText)))) }).Placed(Anywhere)
}

// read returns all that a reader gives: its text, if it is a string's or a file's.
func read(readers Value) Value { return readers.mapText(func(t Text) Text { return t }) }

// unordered returns a list's elements in no order. The maps among them keep their keys.
func unordered(list Value) Value {
	return list.Element(Anywhere).Union(list.Filter(func(t Term) bool { return t.At == MapKey }))
}

// stored returns what a container holds under its own keys.
func stored(container Value) Value {
	return unordered(container.Filter(func(t Term) bool { return t.Role != keyRole }))
}

// final returns the last element of a list.
func final(list Value) Value {
	var last Place
	for _, t := range list {
		last = max(last, t.At)
	}
	return list.Element(last)
}

// fed returns a command line if what it reads may be a script.
func fed(line, input Value) Value {
	if slices.ContainsFunc(input, func(t Term) bool { return t.Text() != "" && t.Leading() == 0 || t.Leading() == Param }) {
		return line
	}
	return Value{nilTerm}
}

// program returns a command line with another program in its first place.
func program(name, line Value) Value {
	return name.Placed(1).Union(line.Filter(func(t Term) bool { return t.At != 1 && !isUnset(t) }))
}

func isUnset(t Term) bool { return t.Text() == "" || t.id == nilTerm.id }

// orDefaultOfLibrary is for the tables, whose defaults are not worth a finding for a failed lookup.
func orDefaultOfLibrary(v, fallback Value) Value {
	return orDefault(v.Filter(func(t Term) bool { return t.Role != missingRole }), fallback)
}

func orDefault(v, fallback Value) Value {
	if !slices.ContainsFunc(v, isUnset) {
		return v
	}
	return v.Filter(func(t Term) bool { return !isUnset(t) }).Union(fallback)
}

// character returns the text of a byte or rune.
func character(v Value) Value {
	return v.mapText(func(t Text) Text {
		code, err := strconv.ParseInt(string(t), 10, 32)
		if err != nil {
			return computedText
		}
		return Literal(string(rune(code)))
	})
}

func (v Value) as(role Role) Value {
	out := slices.Clone(v)
	for i := range out {
		out[i].Role = role
	}
	return out
}

// proxy keeps what may name a host, and who supplies it. The function that reads
// $HTTPS_PROXY names none: it only reroutes requests that are reported anyway.
func proxy(v Value) Value {
	return v.Filter(func(t Term) bool {
		kind := t.Leading()
		return t.Thing() == 0 && t.Text() != "" && (kind == 0 || kind == Input || kind == Param)
	}).as(proxyRole)
}

// A client is the set of ways in which it may reach a host: its dial functions
// and round trippers, its proxies, and "" for the default way.
func isTransport(t Term) bool { return t.Thing() != 0 || t.IsProxy() || t.Text() == "" }

// dialer returns a client whose default way is replaced by those in dial.
func dialer(client, dial Value) Value {
	out := client.Filter(func(t Term) bool { return t.Thing() != 0 || t.IsProxy() })
	for _, t := range dial {
		if t.Role == ruledOutRole {
			continue
		} else if !isTransport(t) && t.Text() != lostText && t.Leading() != Param {
			t = Term{}
		}
		out = out.with(t)
	}
	return out
}

// through adds the ways that the program has made the default.
func through(client, defaults Value) Value {
	if slices.Contains(client, Term{}) {
		return client.Union(defaults)
	}
	return client
}

// network returns an address as a file's name if its network is local.
func network(address, networks Value) Value {
	var out Value
	for _, t := range networks {
		if IsLocalNetwork(t.Text()) {
			out = out.Union(Of(pathText))
		} else {
			out = out.Union(address)
		}
	}
	return out
}

// address replaces an address, unless [network] has made it a file's name.
func address(old, replacement Value) Value {
	var out Value
	for _, t := range old {
		if t.Text() == pathText {
			out = out.with(t)
		} else {
			out = out.Union(replacement)
		}
	}
	return out
}

// IsYielded reports whether t stands for an iterator of the standard library.
func (t Term) IsYielded() bool { return t.Role == yieldRole }

// Yielded returns what an iterator of the standard library yields. It stands
// for its elements; one that is not known yields what is not known.
func (v Value) Yielded() Value {
	return v.Filter(func(t Term) bool { return t.Role == yieldRole || t.Thing() == 0 }).as(0)
}

// optionsOr returns the addresses in a list of functional options.
func optionsOr(list, fallback Value) Value {
	given := list.Filter(func(t Term) bool { return t.Role == optionRole }).as(0).Element(Anywhere)
	if len(given) > 0 {
		return given
	}
	return fallback
}
