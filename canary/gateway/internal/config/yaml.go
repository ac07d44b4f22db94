package config

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/zerotelemetry/zerotelemetry/internal/base/yamlfile"
)

// A reader adds the kinds of value that only this config has.
type reader struct{ yamlfile.Reader }

// filledList is list where an empty one would verify nothing.
func (r *reader) filledList(n *yaml.Node, what string) []*yaml.Node {
	items := r.List(n)
	if n != nil && len(items) == 0 {
		r.Fail(n, "%s is empty; list at least one, or remove the key", what)
	}
	return items
}

var nameSyntax = regexp.MustCompile(`^[a-z][a-z0-9_-]{0,39}$`)

// name returns a name that is fit for slots and for the ids of cases.
func (r *reader) name(n *yaml.Node, what string) string {
	name := strings.ToLower(r.Text(n, what, ""))
	if !nameSyntax.MatchString(name) {
		r.Fail(n, "%s %q is used in slots and ids, so it must be up to 40 of a-z, 0-9, - and _, beginning with a letter", what, n.Value)
	}
	return name
}

const maxDuration = time.Hour

func (r *reader) duration(n *yaml.Node, what string, fallback, least time.Duration) time.Duration {
	if n == nil {
		return fallback
	}
	d, err := time.ParseDuration(strings.ToLower(strings.ReplaceAll(r.Text(n, what, ""), " ", "")))
	if err != nil || d < least || d > maxDuration {
		r.Fail(n, "%s must be a time from %v to 1h with its unit, such as 500ms or 30s, not %q", what, least, n.Value)
	}
	return d
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }
