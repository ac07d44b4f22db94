package baseline

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func dial(file, target string) Entry {
	return Entry{Kind: "outbound-dial", Package: "app.example/app", Function: "main", Target: target, File: file}
}

// Ids are kept by other systems, so their recipe must never change.
func TestIDIsFixed(t *testing.T) {
	entry := dial("main.go", "a.test")
	if got, want := entry.ID(0), "7a60577ced6b06bf"; got != want || entry.ID(1) == got {
		t.Errorf("got %s and %s, want %s and another", got, entry.ID(1), want)
	}
}

func TestReadWhatWasWritten(t *testing.T) {
	sorted := []Entry{dial("main.go", "a.test"), dial("main.go", "b\u202e\x1b.test")}
	path := filepath.Join(t.TempDir(), "baseline.json")
	if err := Write(path, []Entry{sorted[1], sorted[0]}); err != nil {
		t.Fatal(err)
	}
	written, _ := os.ReadFile(path)
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(string(written))
	for name, content := range map[string]string{
		"as written": string(written),
		"BOM":        "\ufeff" + string(written),
		"CRLF":       strings.ReplaceAll(string(written), "\n", "\r\n"),
		"UTF-16":     utf16,
	} {
		if got, err := readString(t, content); err != nil || !slices.Equal(got, sorted) {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
	}
}

func TestReadRefuses(t *testing.T) {
	for content, want := range map[string]string{
		"":                                 ":1: the baseline is damaged",
		"{\"version\": 1,\n\"baseline\":[": ":2: the baseline is damaged",
		"{\n<<<<<<< HEAD\n":                ":2: the baseline is damaged: it holds a merge conflict",
		"[]":                               "a JSON array is out of place",
		"null":                             `needs "version": 1`,
		`{"version": 1, "findings": []}`:   `a "baseline" list`,
		`{"version": 1, "baseline": [{}]}`: "entry 1 lacks",
		`{"version": 2, "baseline": {}}`:   "upgrade zerotelemetry",
	} {
		if _, err := readString(t, content); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", content, err, want)
		}
	}
}

func TestReadRefusesAHugeFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "baseline.json")
	if err := Write(path, nil); err != nil {
		t.Fatal(err)
	}
	if err := os.Truncate(path, maxFileSize+1); err != nil {
		t.Fatal(err)
	}
	if _, err := Read(path); err == nil || !strings.Contains(err.Error(), "over 64 MB") {
		t.Errorf("got %v", err)
	}
}

func readString(t *testing.T, content string) ([]Entry, error) {
	path := filepath.Join(t.TempDir(), "baseline.json")
	if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
	return Read(path)
}
