package allowlist

import (
	"errors"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/zerotelemetry/zerotelemetry/denylist"
	"github.com/zerotelemetry/zerotelemetry/internal/base/display"
	"github.com/zerotelemetry/zerotelemetry/internal/base/yamlfile"
)

// An entryKey is a key that narrows what an entry matches.
type entryKey struct {
	name  string
	field func(*Entry) *string
	clean func(value string) (string, error) // the error says how to mend the value
}

var (
	topKeys       = []string{"allow", "deny", "tests"}
	analyzerNames = []string{"telemetryimport", "outbounddial", "rawsocket"}

	importKey = entryKey{"import", func(e *Entry) *string { return &e.Import }, cleanPackages}
	entryKeys = []entryKey{
		{"host", func(e *Entry) *string { return &e.Host }, cleanHost},
		{"from", func(e *Entry) *string { return &e.From }, cleanOrigin},
		{"in", func(e *Entry) *string { return &e.In }, cleanPlace},
		{"via", func(e *Entry) *string { return &e.Via }, cleanPackages},
		{"category", func(e *Entry) *string { return &e.Category }, oneOf(categoryNames())},
		importKey,
		{"analyzer", func(e *Entry) *string { return &e.Analyzer }, oneOf(analyzerNames)},
	}
)

func categoryNames() []string {
	var names []string
	for _, category := range denylist.Categories() {
		names = append(names, string(category))
	}
	return names
}

func oneOf(names []string) func(string) (string, error) {
	return func(value string) (string, error) {
		value = strings.ToLower(value)
		if !slices.Contains(names, value) {
			return "", errors.New(display.Suggest(value, names))
		}
		return value, nil
	}
}

type reader struct{ yamlfile.Reader }

func (r *reader) config(root *yaml.Node) *Config {
	if root != nil && root.Kind != yaml.MappingNode {
		r.Fail(root, "the file must hold the keys allow, deny or tests; put entries in a list under \"allow:\"")
	}
	config := &Config{}
	r.Known(root, "", topKeys, func(name string, key, value *yaml.Node) {
		switch name {
		case "allow":
			config.Allow = r.entries(key, value, entryKeys, "host: api.vendor.test")
		case "deny":
			for _, entry := range r.entries(key, value, []entryKey{importKey}, "import: corp.example/beacon") {
				config.Deny = append(config.Deny, Denial{entry.Import, entry.Reason, entry.Line})
			}
		case "tests":
			config.Tests = r.Bool(value, name, false)
		}
	})
	return config
}

func (r *reader) entries(section, list *yaml.Node, keys []entryKey, example string) []Entry {
	if yamlfile.IsNull(list) {
		return nil
	}
	if list.Kind != yaml.SequenceNode {
		r.Fail(section, "%s must be a list; start each entry on a line of its own, as in \"- %s\"", section.Value, example)
	}
	var entries []Entry
	for _, item := range r.List(list) {
		if item.Kind != yaml.MappingNode {
			r.Fail(item, "an entry of %s must hold keys; write it as \"- %s\", with \"reason:\" on the next line", section.Value, example)
		}
		entries = append(entries, r.entry(item, keys))
	}
	return entries
}

func (r *reader) entry(item *yaml.Node, keys []entryKey) Entry {
	var names []string
	for _, key := range keys {
		names = append(names, key.name)
	}
	entry := Entry{Line: item.Line}
	var reason *yaml.Node
	r.Known(item, "", append(names, "reason"), func(name string, key, value *yaml.Node) {
		text := r.line(value, name)
		if name == "reason" {
			reason, entry.Reason = key, text
			return
		}
		// Ignoring an empty key would widen the entry.
		if text == "" {
			r.Fail(key, "%s is empty; give it a value, or remove the key", name)
		}
		k := keys[slices.Index(names, name)]
		cleaned, err := k.clean(text)
		if err != nil {
			r.Fail(key, "bad %s %s; %v", name, display.Quote(text), err)
		}
		*k.field(&entry) = cleaned
	})
	switch {
	case !entry.hasKey():
		r.Fail(item, "this entry does not say what it applies to; add %s, or remove a stray \"- \"", display.Either(names))
	case entry.Host != "" && entry.From != "":
		r.Fail(item, "host matches only a known destination and from only an unproven one, so this entry matches nothing; write one entry for each")
	case reason == nil:
		r.Fail(item, "the entry (%s) has no reason; add \"reason:\" and say why it is there", entry)
	case !display.HasWords(entry.Reason):
		r.Fail(reason, "the reason for (%s) is empty; write in words why the entry is there, or remove it", entry)
	}
	return entry
}

// maxValueSize bounds the work that a file of aliases to one long value can cause.
const maxValueSize = 4096

// line returns a value on one line; "" if there is none.
func (r *reader) line(value *yaml.Node, name string) string {
	switch text := r.Text(value, name, ""); {
	case len(text) > maxValueSize:
		r.Fail(value, "%s is over %d bytes long; shorten it", name, maxValueSize)
	case value.Style&yaml.TaggedStyle != 0 && !strings.HasPrefix(value.Tag, "!!"):
		r.Fail(value, "%s starts with !, which YAML takes for a tag; patterns cannot be negated, and other text needs quotes", name)
	case !yamlfile.IsNull(value):
		return display.Folded(text)
	}
	return ""
}
