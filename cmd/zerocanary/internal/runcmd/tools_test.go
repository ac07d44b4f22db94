package runcmd

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestReadTools(t *testing.T) {
	const plain = `[{"build" ["build"]} {"db:migrate -n" ["db:migrate" "-n"]}]`
	for content, want := range map[string]string{
		"build\ndb:migrate -n\n":                             plain,
		"\ufeffbuild\r\n\r\n\tdb:migrate\u00a0 -n # why\r\n": plain,
		"# all\rbuild\rdb:migrate -n":                        plain,
		"\xff\xfea\x00\n\x00":                                `[{"a" ["a"]}]`,
		"default:\n":                                         `[{"default" []}]`,
		`find: grep "a b" 'c\d' e\ f "" "g\"\h" $HOME #x`:    `[{"find" ["grep" "a b" "c\\d" "e f" "" "g\"\\h" "$HOME"]}]`,
		`"host:" a#b`:                                        `[{"host: a#b" ["host:" "a#b"]}]`,

		"":                         "names no tool",
		"# nothing\n":              "names no tool",
		"a\nb\na\n":                `:3: "a" is already on line 1`,
		"a\nb 'c\n":                ":2: a ' is not closed",
		"a \\\n b\n":               ":1: the line ends in a backslash",
		": a":                      ":1: this tool has no name",
		"caf\xe9\n":                ":1: this line is not plain text",
		"ab\x00\n":                 ":1: this line is not plain text",
		strings.Repeat("a", 2<<20): "at most 1 MiB",
	} {
		path := filepath.Join(t.TempDir(), "tools")
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		tools, err := readTools(path)
		got := fmt.Sprintf("%q", tools)
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, want) {
			t.Errorf("%.80q: got %s, want %s", content, got, want)
		}
	}
}
