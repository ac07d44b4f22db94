package framework

import (
	"strings"
	"testing"
)

func TestRowsCoverEveryMajorVersion(t *testing.T) {
	for symbol, want := range map[string]Role{
		"github.com/urfave/cli/v2 App.Run":     Execute,
		"github.com/urfave/cli/v3 Command.Run": Execute,
		"gopkg.in/yaml.v2 UnmarshalStrict":     Decode,
		"github.com/spf13/pflag FlagSet.BoolP": Flag,
		"github.com/spf13/pflag FlagSet.Parse": "",
		"lib.example/cobra Command.AddCommand": "",
	} {
		if got := Of(symbol).Role; got != want {
			t.Errorf("%s: got %q, want %q", symbol, got, want)
		}
	}
	if got := Of("github.com/go-chi/chi/v5 Router.Post").As; got != "POST" {
		t.Errorf("got the method %q, want POST", got)
	}
}

func TestEveryDecoderHasAFormat(t *testing.T) {
	for path, members := range table() {
		for member, row := range members {
			if row.Role == Decode && (Of("format "+row.As).Role != Format || row.Into == None) {
				t.Errorf("%s %s has no format, or nothing to fill", path, member)
			}
		}
	}
}

func TestBadRows(t *testing.T) {
	for text, want := range map[string]string{
		"F: go":                       "t:1: want",
		"package p\nF: run":           `t:2: unknown role "run"`,
		"package p\nF: env name=x":    "t:2: name=x wants the number",
		"package p\nF: env nam=1":     `t:2: unknown option "nam=1"`,
		"package p\n{F,G}: go\nG: go": "t:3: G has a row already",
	} {
		if _, err := parse("t", text); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}
