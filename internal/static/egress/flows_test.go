package egress

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// In testdata, a line that ends in "// → a | b" has one finding that holds a and
// one that holds b. Other lines have none.
type line struct {
	file   string
	number int
}

func TestFlows(t *testing.T) {
	archives, _ := filepath.Glob("testdata/*.txtar")
	if len(archives) == 0 {
		t.Fatal("testdata is empty")
	}
	for _, archive := range archives {
		t.Run(filepath.Base(archive), func(t *testing.T) {
			content, err := os.ReadFile(archive)
			if err != nil {
				t.Fatal(err)
			}
			b := analyse(t, string(content))
			found := map[line][]string{}
			for _, s := range b.sends {
				if at := (line{s.Start.File, s.Start.Line}); !slices.Contains(found[at], s.Summary) {
					found[at] = append(found[at], s.Summary)
				}
			}
			for _, source := range b.archive.Files {
				file := source.Name
				for i, text := range strings.Split(string(source.Data), "\n") {
					var want []string
					if _, list, ok := strings.Cut(text, "// → "); ok {
						want = strings.Split(strings.TrimSpace(list), " | ")
					}
					if got := found[line{file, i + 1}]; !slices.EqualFunc(got, want, strings.Contains) {
						t.Errorf("%s: %s\n\tgot %q", file, strings.TrimSpace(text), got)
					}
				}
			}
		})
	}
}
