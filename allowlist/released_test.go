package allowlist

import (
	"encoding/binary"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
)

func TestConfigsOfTheReleaseOpenWhole(t *testing.T) {
	const dir = "testdata/released"
	wanted, err := txtar.ParseFile(filepath.Join(dir, "want.txtar"))
	if err != nil {
		t.Fatal(err)
	}
	if configs, _ := filepath.Glob(filepath.Join(dir, "*.yaml")); len(configs) == 0 || len(configs) != len(wanted.Files) {
		t.Fatalf("%d configs, and %d answers", len(configs), len(wanted.Files))
	}
	for _, want := range wanted.Files {
		config, err := Load(filepath.Join(dir, want.Name))
		if err != nil {
			t.Error(err)
			continue
		}
		var got strings.Builder
		for _, e := range config.Allow {
			fmt.Fprintf(&got, "%d allow %s; %s\n", e.Line, e, e.Reason)
		}
		for _, d := range config.Deny {
			fmt.Fprintf(&got, "%d deny %s; %s\n", d.Line, d.Import, d.Reason)
		}
		fmt.Fprintf(&got, "tests %t\n", config.Tests)
		if got.String() != string(want.Data) {
			t.Errorf("%s: got\n%swant\n%s", want.Name, &got, want.Data)
		}
	}
}

// The release held the size limit against the file, not against its UTF-8.
func TestTextThatGrowsPastTheLimitOpens(t *testing.T) {
	text := "\ufefftests: true # " + strings.Repeat("日", maxFileSize/2-100)
	if !mustParse(t, toUTF16(text, binary.LittleEndian)).Tests {
		t.Error("tests is lost")
	}
}
