// Package yamlfile walks the YAML files that users write, by one set of rules:
// keys are in any letter case and stand once, unknown keys are mistakes,
// aliases are followed, and each mistake has a line, a cause and a cure.
package yamlfile

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/zerotelemetry/zerotelemetry/internal/base/display"
)

// An Error is a mistake in a file.
type Error struct {
	Path string
	Line int
	Msg  string
}

func (e *Error) Error() string { return fmt.Sprintf("%s:%d: %s", e.Path, e.Line, e.Msg) }

// A Reader walks one file and keeps its first mistake, so that callers read on
// and ask [Reader.Err] at the end. A nil node is a key that is absent. The
// parameter what names a node in messages, as in "a route".
type Reader struct {
	Path string // names the file in errors

	err     *Error
	aliased int
}

// maxAliased stops aliases that expand without end.
const maxAliased = 1_000_000

// Err returns the first mistake, an [*Error], or nil.
func (r *Reader) Err() error {
	if r.err == nil {
		return nil
	}
	return r.err
}

// Fail records a mistake at n, unless there is one already.
func (r *Reader) Fail(n *yaml.Node, format string, args ...any) {
	line := 1
	if n != nil {
		line = n.Line
	}
	r.failAt(line, format, args...)
}

func (r *Reader) failAt(line int, format string, args ...any) {
	if r.err == nil {
		r.err = &Error{r.Path, line, fmt.Sprintf(format, args...)}
	}
}

// Check records err, if there is one, as a mistake in what.
func (r *Reader) Check(n *yaml.Node, what string, err error) {
	if err != nil {
		r.Fail(n, "%s: %v", what, err)
	}
}

// IsNull reports whether n is absent or has no value.
func IsNull(n *yaml.Node) bool { return n == nil || n.ShortTag() == "!!null" }

func (r *Reader) resolve(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		n = n.Alias
		r.aliased++
	}
	// From the first alias on, any node may be one that is read again.
	if r.aliased > 0 {
		if r.aliased++; r.aliased > maxAliased {
			r.Fail(n, "the aliases expand too far; write the values out")
		}
	}
	return n
}

// Pairs calls visit for each entry of a mapping, in file order.
func (r *Reader) Pairs(n *yaml.Node, what string, visit func(key, value *yaml.Node)) {
	if IsNull(n) {
		return
	}
	if n.Kind != yaml.MappingNode {
		r.Fail(n, "%s must be a mapping of keys to values", cmp.Or(what, "the file"))
	}
	for i := 0; i+1 < len(n.Content) && r.err == nil; i += 2 {
		visit(r.resolve(n.Content[i]), r.resolve(n.Content[i+1]))
	}
}

// Named is [Reader.Pairs] for keys that stand once, whatever their letter case.
// Name is the key in lower case.
func (r *Reader) Named(n *yaml.Node, what string, visit func(name string, key, value *yaml.Node)) {
	seen := map[string]int{}
	r.Pairs(n, what, func(key, value *yaml.Node) {
		name := strings.ToLower(key.Value)
		if line, ok := seen[name]; ok {
			r.Fail(key, "%s is already set on line %d; keep one, or start a new entry of a list with \"- \"", display.Quote(key.Value), line)
			return
		}
		seen[name] = key.Line
		visit(name, key, value)
	})
}

// Known is [Reader.Named] for a mapping that may have only the known keys.
// What may be empty where the line says enough.
func (r *Reader) Known(n *yaml.Node, what string, known []string, visit func(name string, key, value *yaml.Node)) {
	r.Named(n, what, func(name string, key, value *yaml.Node) {
		if slices.Contains(known, name) {
			visit(name, key, value)
			return
		}
		unknown := display.Quote(key.Value)
		if what != "" {
			unknown += " in " + what
		}
		r.Fail(key, "unknown key %s; %s", unknown, display.Suggest(name, known))
	})
}

// Fields returns the values that [Reader.Known] visits. A key with no value
// counts as absent.
func (r *Reader) Fields(n *yaml.Node, what string, known ...string) map[string]*yaml.Node {
	found := map[string]*yaml.Node{}
	r.Known(n, what, known, func(name string, _, value *yaml.Node) {
		if !IsNull(value) {
			found[name] = value
		}
	})
	return found
}

// Require fails unless fields has every key, and reports whether all is well so far.
func (r *Reader) Require(n *yaml.Node, what string, fields map[string]*yaml.Node, keys ...string) bool {
	for _, key := range keys {
		if fields[key] == nil {
			r.Fail(n, "%s needs %s", what, key)
		}
	}
	return r.err == nil
}

// List returns the items of a sequence. One item may stand without a sequence.
func (r *Reader) List(n *yaml.Node) []*yaml.Node {
	if n == nil || r.err != nil {
		return nil
	}
	if n.Kind != yaml.SequenceNode {
		return []*yaml.Node{n}
	}
	items := make([]*yaml.Node, len(n.Content))
	for i, item := range n.Content {
		items[i] = r.resolve(item)
	}
	return items
}

// Text returns a scalar as it is written, or fallback if n is absent.
func (r *Reader) Text(n *yaml.Node, what, fallback string) string {
	if n == nil {
		return fallback
	}
	switch n.Kind {
	case yaml.SequenceNode:
		r.Fail(n, "%s takes one value, not a list; write one entry for each, or quote text that starts with [", what)
	case yaml.MappingNode:
		r.Fail(n, "%s takes one value, not more keys; check the indentation, or quote the text", what)
	}
	return n.Value
}

// Choice returns one of the choices, which are in lower case, or fallback if n is absent.
func (r *Reader) Choice(n *yaml.Node, what, fallback string, choices ...string) string {
	value := strings.ToLower(strings.TrimSpace(r.Text(n, what, fallback)))
	if n != nil && !slices.Contains(choices, value) {
		r.Fail(n, "unknown %s %s; use %s", what, display.Quote(n.Value), display.Either(choices))
	}
	return value
}

// Bool reads true, yes or on, and false, no or off. It returns fallback if n is absent.
func (r *Reader) Bool(n *yaml.Node, what string, fallback bool) bool {
	switch strings.ToLower(display.Folded(r.Text(n, what, strconv.FormatBool(fallback)))) {
	case "true", "yes", "on":
		return true
	case "false", "no", "off":
		return false
	}
	r.Fail(n, "bad %s %s; write true or false, or on or off", what, display.Quote(n.Value))
	return fallback
}

// Number reads a whole number from least to most. It returns least if n is absent.
func (r *Reader) Number(n *yaml.Node, what string, least, most uint64) uint64 {
	if n == nil {
		return least
	}
	value, err := strconv.ParseUint(strings.TrimPrefix(strings.TrimSpace(r.Text(n, what, "")), "+"), 10, 64)
	if err != nil || value < least || value > most {
		r.Fail(n, "%s must be a whole number from %d to %d, not %s", what, least, most, display.Quote(n.Value))
	}
	return value
}
