package files

import (
	"errors"
	"strings"
	"testing"
)

func TestRead(t *testing.T) {
	for name, content := range map[string]string{
		"UTF-8":            "aé",
		"UTF-8, marked":    "\ufeffaé",
		"UTF-16LE":         "\xff\xfea\x00\xe9\x00",
		"UTF-16BE":         "\xfe\xff\x00a\x00\xe9",
		"UTF-16LE no mark": "a\x00\xe9\x00",
		"UTF-16BE no mark": "\x00a\x00\xe9",
	} {
		if got, err := Read(strings.NewReader(content), 3); string(got) != "aé" || err != nil {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
		if _, err := Read(strings.NewReader(content), 2); !errors.Is(err, ErrTooLarge) {
			t.Errorf("%s, past the limit: got %v", name, err)
		}
	}
	for _, content := range []string{"", "a", "caf\xe9"} {
		if got, err := Read(strings.NewReader(content), 9); string(got) != content || err != nil {
			t.Errorf("%q became %q, %v", content, got, err)
		}
	}
}
