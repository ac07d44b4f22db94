package origin

import (
	"strings"
	"testing"

	"github.com/zerotelemetry/zerotelemetry/internal/static/observed"
)

func TestParseReadsEveryWording(t *testing.T) {
	for kind := range keys {
		for _, name := range []string{"", "db.host"} {
			wording := observed.Origin{Kind: kind, Name: name}.String()
			if got := Parse(wording); got.Kind != kind || got.String() != wording {
				t.Errorf("%q reads as %+v", wording, got)
			}
		}
	}
	if unknown := (observed.Origin{Kind: observed.OriginKind(len(keys))}); unknown.String() != (observed.Origin{}).String() {
		t.Errorf("%q has no key", unknown)
	}
}

func TestReleased(t *testing.T) {
	for wording, want := range map[string]string{
		"$A":                               "env:A",
		`$A, after "a, b or \"c"`:          "env:A",
		"$A, the flag -b or the setting c": "env:A flag:b setting:c",
		"the command line":                 "argument",
		"$A, $B, $C or 2 more":             "env:A env:B env:C vague",
		"what json.Unmarshal stores":       "vague",
		"":                                 "vague",
	} {
		named, vague := Released(wording)
		var got []string
		for _, o := range named {
			got = append(got, Key(o))
		}
		if vague {
			got = append(got, "vague")
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q: got %q, want %q", wording, got, want)
		}
	}
}
