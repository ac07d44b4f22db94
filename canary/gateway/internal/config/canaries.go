package config

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/zerotelemetry/zerotelemetry/canary/gateway/internal/generate"
)

// withBuiltins returns types, followed by the named built-in ones that it lacks.
func (r *reader) withBuiltins(types []*generate.Type, names []string) []*generate.Type {
	types = slices.Clip(types)
	for _, name := range names {
		if r.Err() == nil && indexOfType(types, name) < 0 {
			t, err := generate.Builtin(name, "")
			r.Check(nil, name, err)
			types = append(types, t)
		}
	}
	return types
}

// generators returns the default types, as configured, then the others that n has.
func (r *reader) generators(n *yaml.Node) []*generate.Type {
	types := r.withBuiltins(nil, generate.Builtins)
	r.Named(n, "generators", func(_ string, key, value *yaml.Node) {
		t := r.generator(r.name(key, "the generator's name"), key, value)
		if r.Err() != nil {
			return
		}
		if i := indexOfType(types, t.Name); i >= 0 {
			types[i] = t
		} else {
			types = append(types, t)
		}
	})
	return types
}

func (r *reader) generator(name string, key, n *yaml.Node) *generate.Type {
	keys := []string{"values", "pattern", "checksum", "label"}
	option := generate.Option(name)
	if option != "" {
		keys = append(keys, option)
	}
	if strings.HasSuffix(name, "_2") {
		r.Fail(key, "a name that ends in _2 is the slot of a second person; rename %s", name)
	}
	what := "generator " + name
	f := r.Fields(n, what, keys...)
	sum := generate.Checksums[r.Choice(f["checksum"], "checksum", "", sortedKeys(generate.Checksums)...)]
	var (
		t   *generate.Type
		err error
	)
	switch custom := f["values"] != nil || f["pattern"] != nil; {
	case f["values"] != nil && f["pattern"] != nil:
		r.Fail(key, "%s has both values and a pattern; keep one", what)
	case custom && f[option] != nil:
		r.Fail(f[option], "%s has no effect beside values or a pattern; remove it", option)
	case f["values"] != nil:
		var values []string
		for _, item := range r.List(f["values"]) {
			values = append(values, r.Text(item, "a value", ""))
		}
		t, err = generate.FromValues(name, values, sum)
		r.Check(f["values"], what, err)
	case f["pattern"] != nil:
		t, err = generate.FromPattern(name, r.Text(f["pattern"], "pattern", ""), sum)
		r.Check(f["pattern"], what, err)
	case option == "" || sum != nil:
		r.Fail(key, "%s needs values or a pattern", what)
	default:
		t, err = generate.Builtin(name, r.Text(f[option], option, ""))
		r.Check(f[option], what, err)
	}
	if r.Err() == nil {
		if t.Label = r.Text(f["label"], "label", t.Label); strings.ContainsAny(t.Label, "{}") {
			r.Fail(f["label"], "a label cannot hold a slot; remove the braces")
		}
	}
	return t
}

func (r *reader) canaryTypes(n *yaml.Node, configured, known []*generate.Type) []*generate.Type {
	if n == nil || r.Err() != nil {
		return configured
	}
	var (
		types []*generate.Type
		names []string
	)
	for _, t := range known {
		names = append(names, t.Name)
	}
	for _, item := range r.filledList(n, "canary_types") {
		name := r.Choice(item, "canary type", "", names...)
		if r.Err() == nil && indexOfType(types, name) < 0 {
			types = append(types, known[indexOfType(known, name)])
		}
	}
	return types
}

func indexOfType(types []*generate.Type, name string) int {
	return slices.IndexFunc(types, func(t *generate.Type) bool { return t.Name == name })
}
