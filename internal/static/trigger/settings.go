package trigger

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/zerotelemetry/zerotelemetry/internal/base/importpath"
	"github.com/zerotelemetry/zerotelemetry/internal/static/trigger/framework"
	"github.com/zerotelemetry/zerotelemetry/internal/static/trigger/sketch"
	"github.com/zerotelemetry/zerotelemetry/internal/static/trigger/term"
)

// This file has the first half of rule 19.

// A decoding is a call that fills a struct.
type decoding struct {
	inst   *instance
	call   *sketch.Call
	row    *framework.Row
	symbol string
}

// A binding says that a decoder fills a field from an input. One with no input
// says that it is also filled from data that could not be read.
type binding struct {
	input      term.Input
	library    string
	fallback   string
	hasDefault bool
	isKeyed    bool // the call names the section that it decodes
}

// endsWith reports whether a key is another, beneath more sections. The longer is
// the whole key, unless the program asks for the shorter by its section.
func (b binding) endsWith(other binding) bool {
	return strings.HasSuffix("."+strings.ToLower(b.input.Name), "."+strings.ToLower(other.input.Name))
}

func formatOf(decode *framework.Row) *framework.Row { return framework.Of("format " + decode.As) }

func (p *program) bindingsOf(field string) []binding {
	if p.bindings == nil {
		p.bindings, p.readAtStart = map[string][]binding{}, map[string]bool{}
		for _, d := range p.decoded {
			if p.has(d.inst.vertex(d.call.Region), reached) {
				p.bindDecoding(d)
			}
		}
	}
	return p.bindings[field]
}

func (p *program) bindDecoding(d decoding) {
	sc, format := p.scopeOf(d.inst), formatOf(d.row)
	w := structWalk{program: p, format: format, library: d.row.Library, isAtStart: p.has(d.inst.vertex(d.call.Region), atStart)}
	w.onlyBools = format.OnlyFiles && !d.inst.pkg.own
	w.isUsers = d.row.From == framework.None || p.value(sc, argument(d.call, d.row.From)) == term.File
	if _, isKnown := p.value(sc, argument(d.call, d.row.Name)).Known(); !isKnown && d.row.Name != framework.None {
		return
	}
	prefix := p.keyIn(sc, d.call, d.row)
	w.isKeyed = prefix != ""
	if w.isUsers && d.inst.pkg.own {
		p.fetch(d.symbol)
	}
	if prefix != "" && format.PrefixTag == "" {
		prefix += w.separator()
	}
	w.walk(d.symbol, prefix, nil)
}

type structWalk struct {
	*program
	format    *framework.Row
	library   string
	isUsers   bool // the data is known to be the user's
	isKeyed   bool
	isAtStart bool
	envPrefix string
	// The JSON files that a library reads are mostly credentials and state.
	onlyBools bool
}

func (w structWalk) separator() string {
	switch term.Kind(w.format.As) {
	case term.Env:
		return "_"
	case term.Config:
		return "."
	}
	return ""
}

func (w structWalk) walk(symbol, prefix string, outer []string) {
	if w.structs[symbol] == nil || len(outer) > maxNesting || slices.Contains(outer, symbol) {
		return
	}
	for _, field := range w.structs[symbol].Fields {
		name, options, isTagged := w.tagOf(field)
		if _, isArgument := lookUpTag(field, "arg"); name == "-" || isArgument && w.format.CommandTag != "" || w.format.Dashed && slices.Contains(options, "positional") {
			continue
		}
		if name == "" {
			name = w.spell(field)
		}
		if field.Kind >= sketch.Bool && field.Kind <= sketch.Optional {
			w.bind(symbol+"."+field.Name, field, prefix, name, options)
			continue
		}
		inner := prefix
		switch own, _ := lookUpTag(field, w.format.PrefixTag); {
		case w.format.PrefixTag != "" || w.separator() == "":
			inner += own + option(options, "prefix")
		case field.Embedded && !isTagged || slices.Contains(options, "inline") || slices.Contains(options, "squash"):
		case len(outer) == 0 && prefix == "" && w.wrapsFile(symbol, name):
		default:
			inner += name + w.separator()
		}
		below := w
		if own, ok := lookUpTag(field, w.format.EnvPrefixTag); ok {
			below.envPrefix += own
		}
		below.walk(field.Type, inner, append(slices.Clip(outer), symbol))
	}
}

// wrapsFile reports whether a key is the program's own name, over all that the
// file holds. Nobody counts that as a part of a setting's name.
func (w structWalk) wrapsFile(symbol, key string) bool {
	return len(w.structs[symbol].Fields) == 1 && strings.EqualFold(key, path.Base(importpath.Canonical(w.packageOf(symbol).Module)))
}

func (w structWalk) tagOf(field sketch.Field) (name string, options []string, isTagged bool) {
	for _, key := range w.format.Tags {
		if tag, ok := lookUpTag(field, key); ok {
			parts := strings.Split(tag, ",")
			if w.format.Dashed && tag != "-" {
				if i := slices.IndexFunc(parts, func(part string) bool { return strings.HasPrefix(strings.TrimSpace(part), "--") }); i >= 0 {
					name = strings.TrimSpace(parts[i])[2:]
				}
				return name, parts, name != ""
			}
			return parts[0], parts[1:], parts[0] != ""
		}
	}
	return "", nil, false
}

func option(options []string, key string) string {
	for _, o := range options {
		if value, ok := strings.CutPrefix(strings.TrimSpace(o), key+"="); ok {
			return value
		}
	}
	return ""
}

func (w structWalk) spell(field sketch.Field) string {
	if split, _ := lookUpTag(field, "split_words"); split == "true" && w.format.Spell == "upper" {
		return strings.ReplaceAll(spell(field.Name, "kebab"), "-", "_")
	}
	return spell(field.Name, w.format.Spell)
}

func spell(name, how string) string {
	switch how {
	case "":
		return ""
	case "lower":
		return strings.ToLower(name)
	case "kebab":
		var words []rune
		letters := []rune(name)
		for i, r := range letters {
			if i > 0 && unicode.IsUpper(r) && (!unicode.IsUpper(letters[i-1]) || i+1 < len(letters) && unicode.IsLower(letters[i+1])) {
				words = append(words, '-')
			}
			words = append(words, unicode.ToLower(r))
		}
		return string(words)
	}
	return name
}

func (w structWalk) bind(symbol string, field sketch.Field, prefix, name string, options []string) {
	w.readAtStart[symbol] = w.readAtStart[symbol] || w.isAtStart
	add := func(b binding) {
		if !slices.Contains(w.bindings[symbol], b) {
			w.bindings[symbol] = append(w.bindings[symbol], b)
		}
	}
	if !w.isUsers || w.onlyBools && typeOf(field.Kind) != term.Bool {
		if add(binding{}); w.format.OnlyFiles {
			return
		}
	}
	b := binding{library: w.library, isKeyed: w.isKeyed}
	for _, key := range []string{w.format.DefaultTag, "default"} {
		if !b.hasDefault {
			b.fallback, b.hasDefault = lookUpTag(field, key)
		}
	}
	if text := option(options, "default"); text != "" {
		b.fallback, b.hasDefault = text, true
	}
	if variable := w.variableOf(field, options); variable != "" {
		b.input = term.Input{Kind: term.Env, Name: w.envPrefix + variable}
		add(b)
	}
	if b.input = (term.Input{Kind: term.Kind(w.format.As), Name: prefix + name}); w.format.Spell == "upper" {
		b.input.Name = strings.ToUpper(b.input.Name)
	}
	if name != "" {
		add(b)
	}
}

// variableOf returns the first variable that a field's tags give it besides its name.
func (w structWalk) variableOf(field sketch.Field, options []string) string {
	if !w.format.Dashed {
		variables, _ := lookUpTag(field, w.format.EnvTag)
		variable, _, _ := strings.Cut(variables, ",")
		return variable
	}
	for _, o := range options {
		if key, variable, _ := strings.Cut(strings.TrimSpace(o), ":"); key == w.format.EnvTag && key != "" {
			return cmp.Or(variable, strings.ToUpper(field.Name))
		}
	}
	return ""
}

// bound returns a field's value once the decoders have run. A struct that is
// decoded under two keys has one field for both, so neither is known to be the one.
func (p *program) bound(initial *term.Term, kind sketch.Kind, bindings []binding) *term.Term {
	var inputs []binding
	value := initial
	for _, b := range bindings {
		if b.hasDefault {
			value = term.Apply(map[term.Type]string{term.Bool: "parsebool", term.Number: "parseint", term.Text: "concat"}[typeOf(kind)], p.constant(b.fallback))
		}
		i := slices.IndexFunc(inputs, func(other binding) bool { return other.input.Kind == b.input.Kind })
		switch {
		case b.input.Kind == "":
		case i < 0:
			inputs = append(inputs, b)
		case b.endsWith(inputs[i]):
			if !inputs[i].isKeyed {
				inputs[i] = b
			}
		case !inputs[i].endsWith(b):
			return term.Unknown
		case b.isKeyed:
			inputs[i] = b
		}
	}
	if slices.Contains(bindings, binding{}) || value.IsVague() && len(bindings) > 0 {
		if value = term.Unsure; len(inputs) == 0 {
			return term.Unknown
		}
	}
	for _, b := range inputs {
		switch b.input.Kind {
		case term.Env:
			value = p.envValue(b.input.Name, typeOf(kind), value, 0)
		case term.Config:
			value = p.settingValue(b.library, b.input.Name, kind, value, decoded)
		default:
			if p.passedOn[b.input] {
				value = term.Unknown
			}
			value = term.Read(b.input, typeOf(kind), value, 0)
		}
	}
	return value
}
