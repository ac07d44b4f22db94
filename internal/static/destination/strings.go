package destination

import (
	"slices"
	"strconv"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/internal/static/command"
	"github.com/zerotelemetry/zerotelemetry/internal/static/observed"
)

// withLiteral applies f to v for each literal in operand, and gives up on the rest.
func withLiteral(v, operand Value, f func(literal string) Value) Value {
	var out Value
	for _, t := range operand {
		if t.Text().IsLiteral() {
			out = out.Union(f(string(t.Text())))
		} else {
			out = out.Union(v.Union(operand).Blurred())
		}
	}
	return out
}

// edit lifts a function of package strings that removes text at one end.
func edit(f func(s, operand string) string) func(v, operand Value) Value {
	return func(v, operand Value) Value {
		var out Value
		for _, t := range operand {
			if !t.Text().IsLiteral() || strings.ContainsFunc(string(t.Text()), func(r rune) bool { return r > '~' }) {
				out = out.Union(v) // nearly always a path or white space
				continue
			}
			out = out.Union(v.mapText(func(text Text) Text { return Text(f(string(text), string(t.Text()))) }))
		}
		return out
	}
}

// prefix returns what is left of each text when some of its end is cut off.
func prefix(v Value) Value {
	var out Value
	for _, t := range v {
		if splitURL(t.Text()).hasAuthority && strings.HasSuffix(string(t.Text()), string(restText)) {
			out = out.with(t)
		} else {
			out = out.Union(Value{t}.Blurred())
		}
	}
	return out
}

// cutAt returns one side of strings.Cut.
func cutAt(first bool) func(v, separator Value) Value {
	return func(v, separator Value) Value {
		return withLiteral(v, separator, func(sep string) Value {
			var out Value
			for _, t := range v {
				before, after, found := strings.Cut(string(t.Text()), sep)
				switch {
				case t.Thing() != 0, !found && !t.Text().IsLiteral() && !(first && LooksLikeAddress(t.Text())):
					out = out.Union(Value{t}.Blurred())
				case first:
					out = out.with(t.as(Text(before)))
				default:
					out = out.with(t.as(Text(after)))
				}
			}
			return out
		})
	}
}

func replace(v, old, with Value) Value {
	return withLiteral(v, old, func(old string) Value {
		if old == "" {
			return v.Blurred()
		}
		var out Value
		for _, t := range v {
			var parts []Value
			for i, piece := range strings.Split(string(t.printed()), old) {
				if i > 0 {
					parts = append(parts, with)
				}
				parts = append(parts, Value{t.as(Text(piece))})
			}
			out = out.Union(concatWithin(shareOf(len(v)), parts))
		}
		return out
	})
}

// replacePairs applies a list of old and new texts.
func replacePairs(v, pairs Value) Value {
	if slices.ContainsFunc(pairs, func(t Term) bool { return t.At == Anywhere }) {
		return v.Union(pairs.Blurred())
	}
	for at := Place(1); len(pairs.exactly(at)) > 0; at += 2 {
		v = replace(v, pairs.exactly(at), pairs.exactly(at+1))
	}
	return v
}

// template returns what a text/template prints, with a hole for each action.
func template(t Text) Text {
	before, action, found := strings.Cut(string(t), "{{")
	if !found {
		return t
	}
	_, after, _ := strings.Cut(action, "}}")
	return Text(before) + computedText + template(Text(after))
}

// withVariables turns each $NAME and ${NAME} into a hole.
func (t Text) withVariables() Text {
	before, rest, found := strings.Cut(string(t), "$")
	if !found {
		return t
	}
	rest = strings.TrimPrefix(rest, "{")
	after := strings.TrimLeft(rest, letters+strings.ToUpper(letters)+digits+"_")
	variable := From(observed.Origin{Kind: observed.Environment, Name: rest[:len(rest)-len(after)]})
	return Text(before) + variable.Text() + Text(strings.TrimPrefix(after, "}")).withVariables()
}

func split(v, separator Value) Value {
	return withLiteral(v, separator, func(sep string) Value {
		var out Value
		for _, t := range v {
			isList := strings.ContainsAny(sep, ",; \n")
			if sep == "" || t.Thing() != 0 || !isList && !t.Text().IsLiteral() && !t.Text().contains(sep) {
				out = out.Union(Value{t}.Blurred())
				continue
			}
			exact := true // until a hole, which may hold separators
			for i, piece := range strings.Split(string(t.Text()), sep) {
				at := Anywhere
				if exact = exact && Text(piece).IsLiteral(); exact {
					at = PlaceOfIndex(int64(i))
				}
				// Only a list's pieces are each an address.
				part := t.as(Text(piece)).placed(at)
				part.Doubtful = part.Doubtful || !isList && piece != "" && !isDomain(piece) && Text(piece) != splitURL(t.Text()).authority && t.Text().contains("://")
				out = out.with(part)
			}
		}
		return out
	})
}

func fields(v Value) Value {
	return split(v.mapText(func(t Text) Text {
		return Text(strings.Join(strings.FieldsFunc(string(t), func(r rune) bool { return r == ' ' || r == '\n' || r == '\t' }), " "))
	}), Of(" "))
}

func upper(t Text) Text {
	if t.IsLiteral() {
		return Text(strings.ToUpper(string(t)))
	}
	return t
}

// skip returns each text from a constant offset on, if that is where its scheme ends.
func skip(v, offset Value) Value {
	return withLiteral(v, offset, func(digits string) (out Value) {
		n, _ := strconv.Atoi(digits)
		for _, t := range v {
			if head, _, _, _ := t.Text().cut(); n < len(head) && strings.HasSuffix(string(head[:n]), "://") {
				out = out.with(t.as(t.Text()[n:]))
			} else {
				out = out.Union(Value{t}.Blurred())
			}
		}
		return out
	})
}

func joinList(list, separator Value) Value {
	var last Place
	for _, t := range list {
		if t.At == Anywhere && t.isElement() {
			// The order is lost. Elements of a list of hosts still stand for
			// themselves; pieces of one address do not.
			if slices.Equal(separator, Of(",")) {
				return list.Element(Anywhere)
			} else if slices.Equal(separator, Of(" ")) {
				return list.Element(Anywhere).Union(commandLine(list))
			} else if head := list.Filter(func(t Term) bool { return t.At == 1 }); len(head) > 0 {
				return Concat(head, separator, list.Blurred())
			}
			return list.Blurred()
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

// commandLine joins words in the order in which they were found, if the first is a known program.
func commandLine(list Value) Value {
	var words []string
	for _, t := range list {
		if t.id != nilTerm.id && t.Text() != "" {
			words = append(words, string(t.printed()))
		}
	}
	if len(words) < 2 || !command.IsProgram(strings.Trim(words[0], `"'`)) {
		return nil
	}
	return Of(Text(strings.Join(words, " ")))
}

func sprintf(formats, args Value) Value {
	var out Value
	for _, format := range formats {
		out = out.Union(formatted(format.printed(), args, shareOf(len(formats))))
	}
	return out
}

func formatted(format Text, args Value, room int) Value {
	var parts []Value
	next := Place(1)
	for rest := string(format); ; {
		before, after, found := strings.Cut(rest, "%")
		parts = append(parts, Of(Text(before)))
		spec := strings.TrimLeft(after, "+-# .*[]"+digits)
		if !found || spec == "" {
			return concatWithin(room, parts)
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
		case spec[0] == 'd' && (flags != "" || slices.ContainsFunc(arg, func(t Term) bool { return !isNumeric(t.Text()) })):
			parts = append(parts, Of(numberText))
		case strings.Contains("svdq", spec[:1]) && !strings.Contains(flags, "[") || len(arg) == 0:
			parts = append(parts, arg)
		default:
			parts = append(parts, arg.Blurred())
		}
		next++
		rest = spec[1:]
	}
}
