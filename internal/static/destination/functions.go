package destination

import (
	"slices"
	"strconv"
	"strings"
)

// Function computes a library call's result from its arguments.
type Function struct {
	Arity int // negative for any number
	Apply func(args []Value) Value
}

func unary(f func(Value) Value) Function {
	return Function{1, func(a []Value) Value { return f(a[0]) }}
}

func binary(f func(Value, Value) Value) Function {
	return Function{2, func(a []Value) Value { return f(a[0], a[1]) }}
}

func constant(kind Kind) Function {
	return Function{0, func([]Value) Value { return OfHole(kind, "") }}
}

// Functions holds what the catalogue's expressions may call.
var Functions = map[string]Function{
	"concat":     {-1, func(a []Value) Value { return Concat(a...) }},
	"either":     {-1, either},
	"replace":    {3, func(a []Value) Value { return replace(a[0], a[1], a[2]) }},
	"listener":   constant(Listener),
	"peer":       constant(Peer),
	"number":     constant(Number),
	"element":    unary(func(v Value) Value { return v.Element(Anywhere) }),
	"keys":       unary(Value.Keys),
	"host":       unary(Value.Host),
	"hostname":   unary(Value.hostname),
	"env":        unary(Value.environment),
	"expandenv":  unary(expandEnv),
	"file":       unary(tag(pathMark)),
	"option":     unary(tag(optionTag)),
	"proxy":      unary(tag(proxyTag)),
	"input":      unary(described(Input, "")),
	"unknown":    unary(described(Opaque, "")),
	"flag":       unary(described(Input, "the flag -")),
	"setting":    unary(described(Input, "the setting ")),
	"first":      unary(func(v Value) Value { return v.Element(1) }),
	"port":       unary(Value.port),
	"char":       unary(character),
	"proxies":    unary(func(v Value) Value { return v.Filter(func(t Term) bool { return t.Text.IsProxy() }) }),
	"withhost":   binary(withHost),
	"withscheme": binary(withScheme),
	"withport":   binary(withPort),
	"hostport":   binary(HostPort),
	"sprintf":    binary(sprintf),
	"join":       binary(joinList),
	"split":      binary(split),
	"trimprefix": binary(trimPrefix),
	"resolve":    binary(func(base, ref Value) Value { return base.Union(ref.absolute()) }),
	"under":      binary(under),
	"command":    binary(func(name, args Value) Value { return name.Placed(1).Append(args) }),
	"options":    binary(optionsOr),
	"or":         binary(orDefault),
}

func either(args []Value) Value {
	var out Value
	for _, v := range args {
		out = out.Union(v)
	}
	return out
}

func tag(kind Kind) func(Value) Value {
	return func(v Value) Value { return Concat(OfHole(kind, ""), v) }
}

func described(kind Kind, prefix string) func(Value) Value {
	return func(names Value) Value {
		return names.mapText(func(name Text) Text {
			if !name.IsLiteral() {
				return Hole{Kind: kind, Key: "a setting"}.Text()
			}
			return Hole{Kind: kind, Key: prefix + string(name)}.Text()
		})
	}
}

func (v Value) environment() Value {
	return v.mapText(func(name Text) Text {
		if name.IsLiteral() {
			return Hole{Kind: Input, Key: "$" + string(name)}.Text()
		}
		if waiting, ok := name.deferring(deferEnv); ok && name.Leading() == Param {
			return waiting
		}
		return Hole{Kind: Input, Key: "the environment"}.Text()
	})
}

// character returns the text of a byte or rune.
func character(v Value) Value {
	return v.mapText(func(t Text) Text {
		code, err := strconv.ParseInt(string(t), 10, 32)
		if err != nil {
			return Hole{Kind: Opaque, Key: "a character"}.Text()
		}
		return Literal(string(rune(code)))
	})
}

func expandEnv(v Value) Value { return v.mapText(Text.withVariables) }

// withVariables turns each $NAME and ${NAME} into a hole.
func (t Text) withVariables() Text {
	before, rest, found := strings.Cut(string(t), "$")
	if !found {
		return t
	}
	rest = strings.TrimPrefix(rest, "{")
	after := strings.TrimLeft(rest, letters+strings.ToUpper(letters)+digits+"_")
	variable := Hole{Kind: Input, Key: "$" + rest[:len(rest)-len(after)]}
	return Text(before) + variable.Text() + Text(strings.TrimPrefix(after, "}")).withVariables()
}

// options keeps the addresses in a list of functional options.
func (v Value) options() Value {
	var out Value
	for _, t := range v {
		if address, ok := t.Text.tagged(optionTag); ok {
			out = out.with(t.as(address))
		} else if waiting, ok := t.Text.deferring(deferOptions); ok {
			out = out.with(t.as(waiting))
		}
	}
	return out
}

func optionsOr(list, fallback Value) Value {
	if slices.ContainsFunc(list, func(t Term) bool { return t.Text.Leading() == optionTag }) {
		return list.options()
	}
	return fallback.Union(list.options())
}

func orDefault(v, fallback Value) Value {
	set := v.Filter(func(t Term) bool { return t.Text != "" })
	if len(set) == len(v) {
		return v
	}
	return set.Union(fallback)
}

func trimPrefix(v, prefix Value) Value {
	if len(prefix) != 1 || !prefix[0].Text.IsLiteral() {
		return v
	}
	return v.mapText(func(t Text) Text { return Text(strings.TrimPrefix(string(t), string(prefix[0].Text))) })
}

func replace(v, old, with Value) Value {
	if len(old) != 1 || !old[0].Text.IsLiteral() || old[0].Text == "" {
		return v.Union(Unknown("a replacement in a string"))
	}
	var out Value
	for _, t := range v {
		var parts []Value
		for i, piece := range strings.Split(string(t.Text), string(old[0].Text)) {
			if i > 0 {
				parts = append(parts, with)
			}
			parts = append(parts, Value{t.as(Text(piece))})
		}
		out = out.Union(Concat(parts...))
	}
	return out
}

func split(v, separator Value) Value {
	if len(separator) != 1 || !separator[0].Text.IsLiteral() || separator[0].Text == "" {
		return Unknown("a part of a string")
	}
	sep := string(separator[0].Text)
	var out Value
	for _, t := range v {
		if waiting, ok := t.Text.deferring(deferSplit); ok && sep == "," {
			out = out.with(t.as(waiting))
			continue
		}
		exact := t.Text.IsLiteral() && sep != "/" // paths are trimmed
		if !exact && !strings.ContainsAny(sep, ",;: \n") {
			out = out.Union(Unknown("a part of a string"))
			continue
		}
		for i, piece := range strings.Split(string(t.Text), sep) {
			at := Anywhere
			if exact || i == 0 && Text(piece).IsLiteral() {
				at = PlaceOfIndex(int64(i))
			}
			out = out.with(t.as(Text(piece)).placed(at))
		}
	}
	return out
}

func joinList(list, separator Value) Value {
	var last Place
	for _, t := range list {
		if t.At == Anywhere {
			// The order is lost. Elements of a list of hosts still stand for
			// themselves; pieces of one address do not.
			if slices.Equal(separator, Of(",")) || slices.Equal(separator, Of(" ")) {
				return list.Element(Anywhere)
			}
			return Unknown("a joined list")
		}
		last = max(last, t.At)
	}
	var parts []Value
	for at := Place(1); at <= min(last, maxPlace); at++ {
		if at > 1 {
			parts = append(parts, separator)
		}
		parts = append(parts, list.exactly(at))
	}
	return Concat(parts...)
}

// exactly returns the terms at one place, for lists that were written out.
func (v Value) exactly(at Place) Value {
	return v.Filter(func(t Term) bool { return t.At == at || t.At == Anywhere }).Placed(Anywhere)
}

func sprintf(formats, args Value) Value {
	var out Value
	for _, format := range formats {
		out = out.Union(formatted(format.Text, args))
	}
	return out
}

func formatted(format Text, args Value) Value {
	var parts []Value
	next := Place(1)
	for rest := string(format); ; {
		before, after, found := strings.Cut(rest, "%")
		parts = append(parts, Of(Text(before)))
		spec := strings.TrimLeft(after, "+-# .*[]"+digits)
		if !found || spec == "" {
			return Concat(parts...)
		}
		flags := after[:len(after)-len(spec)]
		if len(flags) == 3 && flags[0] == '[' && flags[2] == ']' {
			next, flags = Place(flags[1]-'0'), ""
		}
		next += Place(strings.Count(flags, "*"))
		switch arg := args.exactly(next); {
		case spec[0] == holeOpen[0]:
			rest = spec
			continue
		case spec[0] == '%':
			parts = append(parts, Of("%"))
			next--
		case spec[0] == 'd' && (flags != "" || arg.Has(Opaque)):
			parts = append(parts, OfHole(Number, ""))
		case strings.Contains("svdq", spec[:1]) && !strings.Contains(flags, "["):
			parts = append(parts, arg)
		default:
			parts = append(parts, Unknown("a formatted value"))
		}
		next++
		rest = spec[1:]
	}
}
