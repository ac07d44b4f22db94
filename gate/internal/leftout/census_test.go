package leftout_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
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

func TestFoldersThatPatternsPassOver(t *testing.T) {
	dir, outside := t.TempDir(), t.TempDir()
	write := func(path, content string) {
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(content), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	write(filepath.Join(dir, "go.mod"), "module m\n\ngo 1.26\n\nignore (\n\t./tools\n\tgen\n\t./web\n\t./used\n)\n")
	for _, name := range []string{"a/a.go", "tools/x/x.go", "a/gen/g.go", "a/tools/t.go", "web/app.js", "used/u.go"} {
		write(filepath.Join(dir, name), "package p\n")
	}
	write(filepath.Join(outside, "o.go"), "package p\n")
	for name, target := range map[string]string{"linked": outside, "again": "used", "broken": "nowhere"} {
		if err := os.Symlink(target, filepath.Join(dir, name)); err != nil {
			t.Skip(err)
		}
	}
	var folders []leftout.Folder
	for _, name := range []string{"a", "a/tools", "used"} {
		folders = append(folders, leftout.Folder{Dir: filepath.Join(dir, name), ModuleDir: dir})
	}
	census := leftout.NewCensus(dir, []string{"./..."})
	census.Add(leftout.Build{GOOS: "linux", GOARCH: "amd64"}, folders)
	want := []leftout.File{
		{File: filepath.Join(dir, "a", "gen"), Cause: "ignore"},
		{File: filepath.Join(dir, "linked"), Cause: "symlink"},
		{File: filepath.Join(dir, "tools"), Cause: "ignore"},
	}
	if got := census.Files(); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestABranchIsLeftOutIfEveryBuildOfItsFilePrunesIt(t *testing.T) {
	census := leftout.NewCensus(t.TempDir(), nil)
	census.Add(leftout.Build{GOOS: "linux"}, []leftout.Folder{{
		Built: []string{"a.go", "a_linux.go"}, Pruned: []leftout.Branch{{File: "a.go", Line: 3}, {File: "a.go", Line: 7}, {File: "a_linux.go", Line: 5}},
	}})
	census.Add(leftout.Build{GOOS: "windows"}, []leftout.Folder{{Built: []string{"a.go"}, Pruned: []leftout.Branch{{File: "a.go", Line: 7}}}})
	want := []leftout.File{{File: "a.go", Cause: "branch", Line: 7}, {File: "a_linux.go", Cause: "branch", Line: 5}}
	if got := census.Files(); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAPackageThatRanOutOfStepsIsListedOnce(t *testing.T) {
	census := leftout.NewCensus(t.TempDir(), nil)
	for _, goos := range []string{"linux", "windows"} {
		census.Add(leftout.Build{GOOS: goos}, []leftout.Folder{{Dir: "big", OverBudget: true}, {Dir: "small"}})
	}
	if got, want := census.Files(), []leftout.File{{File: "big", Cause: "budget"}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
