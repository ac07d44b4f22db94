package jsonleaf

import (
	"fmt"
	"strings"
	"testing"
)

func TestAll(t *testing.T) {
	for input, want := range map[string]string{
		`{"a":"x","b":[12,true,{"c" : "y"}]}`: "a=x b#12 c=y",
		`{"a":"\u0041\"\\"}`:                  `a=A"\`,
		`{"a":"x","a":"y"}`:                   "a=x a=y",
		`{"a":"{\"b\":\"x\"}","c":"{y"}`:      "b=x c={y",
		"data: [\"x\"]\n\ndata: [\"y\"]":      "=x =y",
		`{"a":"bad \q","b":"cut off\`:         `a=bad \q b=cut off\`,
		"":                                    "",
	} {
		var got []string
		for leaf := range All([]byte(input)) {
			sign := "="
			if leaf.Number {
				sign = "#"
			}
			got = append(got, fmt.Sprintf("%s%s%s", leaf.Key, sign, leaf.Text))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, want %q", input, got, want)
		}
	}
}

func TestAllStopsInsideAQuotedDocument(t *testing.T) {
	for leaf := range All([]byte(`["[\"x\",\"y\"]","z"]`)) {
		if string(leaf.Text) != "x" {
			t.Errorf("got %q", leaf.Text)
		}
		break
	}
}
