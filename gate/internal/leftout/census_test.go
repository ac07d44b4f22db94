package leftout_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/zerotelemetry/zerotelemetry/gate/internal/leftout"
)

func TestCause(t *testing.T) {
	for _, test := range []struct{ name, source, want string }{
		{"a_windows.go", "package p", "platform"},
		{"a_linux_arm64.go", "package p", "platform"},
		{"a.go", "//go:build !unix\n\npackage p", "platform"},
		{"a.go", "//go:build windows && beta\n\npackage p", "platform"},
		{"a.go", "//go:build windows || beta\n\npackage p", "tag"},
		{"a.go", "// +build beta\n\npackage p", "tag"},
		{"a.go", "//go:build cgo\n\npackage p", "cgo"},
		{"a.go", "package p\n\nimport \"C\"", "cgo"},
		{"a.go", "//go:build ignore\n\npackage p", ""},
		{"a_windows_test.go", "package p", ""},
		{"testdata/a_windows.go", "package p", ""},
	} {
		dir := t.TempDir()
		path := filepath.Join(dir, "p", test.name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(test.source), 0o666); err != nil {
			t.Fatal(err)
		}
		census := leftout.NewCensus(dir, []string{"./..."})
		census.Add(leftout.Build{GOOS: "linux", GOARCH: "amd64"}, nil)
		got := ""
		for _, file := range census.Files() {
			got += file.Cause
		}
		if got != test.want {
			t.Errorf("%s holding %q: got %q, want %q", test.name, test.source, got, test.want)
		}
	}
}
