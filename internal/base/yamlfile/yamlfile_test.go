package yamlfile

import (
	"fmt"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

func readSample(text string) (string, error) {
	r := &Reader{Path: "f"}
	fields := r.Fields(r.Merged(text), "the sample", "on", "count", "mode", "names")
	var names []string
	for _, n := range r.List(fields["names"]) {
		names = append(names, r.Text(n, "a name", ""))
	}
	got := fmt.Sprint(r.Bool(fields["on"], "on", true), r.Number(fields["count"], "count", 1, 9), []string{r.Choice(fields["mode"], "mode", "a", "a", "b")}, names)
	return got, r.Err()
}

func TestValues(t *testing.T) {
	for text, want := range map[string]string{
		"":                                       "true 1 [a] []",
		"count:":                                 "true 1 [a] []",
		"ON: No\r\n---\r\nCount:\u00a0+7\r\n---": "false 7 [a] []",
		"mode: &m B\nnames: [*m, c]":             "true 1 [b] [B c]",
		"names: alone":                           "true 1 [a] [alone]",
	} {
		if got, err := readSample(text); got != want || err != nil {
			t.Errorf("%q: got %s, %v; want %s", text, got, err, want)
		}
	}
}

func TestTheFirstMistakeIsKept(t *testing.T) {
	for text, want := range map[string]string{
		"on: 1\ncount: 0":      `f:1: bad on "1"`,
		"\ncount: 10":          "f:2: count must be a whole number from 1 to 9",
		"mode: c":              `f:1: unknown mode "c"; use a or b`,
		"on: no\n---\nOn: yes": `f:3: "On" is already set on line 1`,
		"cont: 1":              `f:1: unknown key "cont" in the sample; did you mean "count"?`,
		"on=off":               "f:1: the sample must be a mapping",
		"names: [[a]]":         "f:1: a name takes one value",
		"names:\n\t- a":        "f:2: not valid YAML: this line is indented with a tab",
		"on: no\nmode: \xe9":   "f:2: this line is not UTF-8",
	} {
		if _, err := readSample(text); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestAliasesThatExpandWithoutEnd(t *testing.T) {
	text := "- &a0 [x, x]\n"
	for i := range 40 {
		text += fmt.Sprintf("- &a%d [*a%d, *a%[2]d]\n", i+1, i)
	}
	r := new(Reader)
	var walk func(n *yaml.Node)
	walk = func(n *yaml.Node) {
		if n.Kind == yaml.SequenceNode {
			for _, item := range r.List(n) {
				walk(item)
			}
		}
	}
	if walk(r.Document(text)); r.Err() == nil || !strings.Contains(r.Err().Error(), "expand too far") {
		t.Errorf("got %v", r.Err())
	}
}
