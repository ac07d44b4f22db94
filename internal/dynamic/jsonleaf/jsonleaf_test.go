package jsonleaf

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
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

func TestResultsAreThoseOfEncodingJSON(t *testing.T) {
	parts := []string{`"`, `"`, `\`, `\\`, `\"`, `\n`, `\/`, `\b`, `\q`, `\u`, `\u00e9`, `\ud83d`, `\ude00`, `\ufffd`, `\u+123`, "é", "\xff", "\n", "a",
		" ", "[", "]", "{", "}", `"k":`, ",", "1", "-", "0", ".5", "e", "true", "null"}
	long := strings.Repeat("a", minLong)
	rng := rand.New(rand.NewPCG(1, 1))
	for range 20_000 {
		text := ""
		for range rng.IntN(7) {
			text += parts[rng.IntN(len(parts))]
		}
		// Strings are read 8 bytes at a time.
		text += long[:rng.IntN(2)*rng.IntN(20)]
		quoted, want := []byte(`"`+long[:rng.IntN(10)]+text+`"`), ""
		for _, data := range [][]byte{[]byte(text), []byte("[" + text + "]"), quoted, []byte(`["` + long + text + `",` + `"` + text + long + `"]`)} {
			if Valid(data) != json.Valid(data) {
				t.Fatalf("%q: Valid is %t", data, Valid(data))
			}
		}
		if got, _ := readString(quoted, 0); strings.Contains(text, `\`) && json.Unmarshal(quoted, &want) == nil && string(got) != want {
			t.Fatalf("%s: got %q, want %q", quoted, got, want)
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

func TestMember(t *testing.T) {
	for input, want := range map[string]string{
		`{"k":1}`:                               `1`,
		`{"a":"k","k": {"k":[1,"}\""]} ,"b":2}`: ` {"k":[1,"}\""]} `,
		`{"k":"first","k":"last"}`:              `"last"`,
		`{"a":{"k":1},"b":"k"}`:                 ``,
		`["k",{"k":1}]`:                         ``,
	} {
		if start, end := Member([]byte(input), "k"); input[start:end] != want {
			t.Errorf("%s: got %s, want %s", input, input[start:end], want)
		}
	}
}
