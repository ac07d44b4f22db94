// Package origin reads origins back from their wording, so that stored results
// can be compared by what they mean.
package origin

import (
	"regexp"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/internal/static/observed"
)

// Baselines store these keys, so none may ever change.
var keys = map[observed.OriginKind]string{
	observed.Computed:    "computed",
	observed.Environment: "env",
	observed.Flag:        "flag",
	observed.Setting:     "setting",
	observed.Argument:    "argument",
	observed.Reply:       "reply",
	observed.Request:     "request",
	observed.File:        "file",
	observed.Linker:      "linker",
	observed.Caller:      "caller",
	observed.Tool:        "tool",
}

// Parse is the inverse of [observed.Origin.String]. Any other text is a
// computed value.
func Parse(wording string) observed.Origin {
	const hole = "\x00"
	for kind := range observed.OriginKind(len(keys)) {
		if bare := (observed.Origin{Kind: kind}); bare.String() == wording {
			return bare
		}
	}
	for kind := range observed.OriginKind(len(keys)) {
		before, after, named := strings.Cut(observed.Origin{Kind: kind, Name: hole}.String(), hole)
		rest, starts := strings.CutPrefix(wording, before)
		if name, ends := strings.CutSuffix(rest, after); named && starts && ends {
			return observed.Origin{Kind: kind, Name: name}
		}
	}
	return observed.Origin{}
}

// Stable drops the name of the function that computes a value, which any
// refactoring changes, and that of a caller, which is not worded.
func Stable(o observed.Origin) observed.Origin {
	if o.Kind == observed.Computed || o.Kind == observed.Caller {
		o.Name = ""
	}
	return o
}

// Key identifies an origin whatever its wording, such as "env:ENDPOINT".
func Key(o observed.Origin) string {
	return strings.TrimSuffix(keys[o.Kind]+":"+Stable(o).Name, ":")
}

// AlwaysNamed reports whether even the first release named such an origin
// where the code used it plainly.
func AlwaysNamed(o observed.Origin) bool {
	return o.Name != "" && (o.Kind == observed.Environment || o.Kind == observed.Flag)
}

var (
	releasedPrefix    = regexp.MustCompile(`, after "(?:[^"\\]|\\.)*"`)
	releasedSeparator = regexp.MustCompile(`, | or `)
	releasedKinds     = map[string]observed.OriginKind{"$": observed.Environment, "the flag -": observed.Flag, "the setting ": observed.Setting}
)

// Released reads a list of origins as the first release worded it, such as
// "$A, the flag -b or what json.Unmarshal stores". It is vague if some part
// could stand for any origin.
func Released(wording string) (named []observed.Origin, vague bool) {
	for _, part := range releasedSeparator.Split(releasedPrefix.ReplaceAllString(wording, ""), -1) {
		count := len(named)
		if part == "the command line" {
			named = append(named, observed.Origin{Kind: observed.Argument})
		}
		for prefix, kind := range releasedKinds {
			if name, ok := strings.CutPrefix(part, prefix); ok && name != "" && !strings.Contains(name, " ") {
				named = append(named, observed.Origin{Kind: kind, Name: name})
			}
		}
		vague = vague || len(named) == count
	}
	return named, vague
}
