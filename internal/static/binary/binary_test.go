package binary

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func readBytes(content []byte) ([]*Program, error) {
	return readAll(io.NewSectionReader(bytes.NewReader(content), 0, int64(len(content))))
}

func mustRead(t *testing.T, content []byte) *Program {
	t.Helper()
	programs, err := readBytes(content)
	if err != nil {
		t.Fatal(err)
	}
	return programs[0]
}

func TestEveryTruncationIsNamed(t *testing.T) {
	for format, content := range samples() {
		if p := mustRead(t, content); len(p.SDKs) != 1 || p.SDKs[0].Module.Version != "v0.30.0" {
			t.Errorf("%s: SDKs = %+v", format, p.SDKs)
		}
		for size := 8; size < len(content); size++ {
			if _, err := readBytes(content[:size]); !errors.Is(err, errTruncated) {
				t.Fatalf("%s, %d of %d bytes: %v", format, size, len(content), err)
			}
		}
	}
}

func TestEachArchitectureIsRead(t *testing.T) {
	programs, err := readBytes(universal(linking().machO(), linking("syscall.forkExec").machO()))
	if err != nil || len(programs) != 2 || len(programs[0].Abilities) != 0 || len(programs[1].Abilities) != 1 {
		t.Errorf("got %+v, %v", programs, err)
	}
}

func TestEmbeddedProgramIsNotTheProgram(t *testing.T) {
	outer := linking("syscall.socket")
	outer.table = append(linking().table, outer.table...)
	if p := mustRead(t, outer.pe()); len(p.Abilities) != 1 {
		t.Errorf("abilities = %v", p.Abilities)
	}
}

func TestRefusals(t *testing.T) {
	dir := t.TempDir()
	old, garbled, shared, greedy := linking(), linking(), linking(), linking()
	old.version = "go1.17.13"
	garbled.table[0] = 0x42
	shared.table = functionTable("main.main")
	copy(greedy.table[8:], "\xff\xff\xff\x7f")
	notGo := bytes.Replace(linking().elf(), []byte("Go buildinf"), []byte("-----------"), 1)
	for name, test := range map[string]struct {
		content []byte
		want    string
	}{
		"empty":   {nil, "is empty"},
		"text":    {[]byte("package main\n"), "is not a Go binary"},
		"script":  {[]byte("#!/bin/sh\n"), "is a script"},
		"gzip":    {[]byte("\x1f\x8b\x08"), "unpack it"},
		"tar":     {append(make([]byte, 257), "ustar"...), "unpack it"},
		"java":    {[]byte("\xca\xfe\xba\xbe\x00\x00\x00\x41"), "is not a Go program"},
		"c":       {notGo, "is not a Go program"},
		"packed":  {bytes.Replace(notGo, []byte("----"), []byte("UPX!"), 1), "upx -d"},
		"damaged": {padded([]byte("\x7fELF\x09"), 100), "is damaged"},
		"old":     {old.elf(), "was built with go1.17"},
		"garbled": {garbled.elf(), "no readable function table"},
		"shared":  {shared.elf(), "no readable function table"},
		"greedy":  {greedy.elf(), "no readable function table"},
	} {
		path := filepath.Join(dir, name)
		if err := os.WriteFile(path, test.content, 0o666); err != nil {
			t.Fatal(err)
		}
		if _, err := Read(path); err == nil || !strings.HasPrefix(err.Error(), path+" ") || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s: got %v, want %q", name, err, test.want)
		}
	}

	huge := filepath.Join(dir, "empty")
	if err := os.Truncate(huge, MaxSize+1); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{huge: "over the limit of 2 GB", dir: "is a folder", filepath.Join(dir, "missing"): "give the path"} {
		if _, err := Read(path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", path, err, want)
		}
	}
}

func TestSettingsThatReachTheGoCommandArePlain(t *testing.T) {
	s := linking()
	s.settings = "build\t-tags=\"ok,-toolexec=x,a b\"\nbuild\t-race=true\nbuild\tGOOS=linux\nbuild\tGOARCH=arm\nbuild\tGOARM=7\nbuild\tGOAMD64=\"v1 -x\"\nbuild\tCGO_CFLAGS=evil\n"
	p := mustRead(t, s.elf())
	if want := []string{"GOOS=linux", "GOARCH=arm", "CGO_ENABLED=0", "GOARM=7"}; !slices.Equal(p.Env(), want) || !slices.Equal(p.Tags, []string{"ok", "race"}) {
		t.Errorf("env %q, tags %q", p.Env(), p.Tags)
	}
}

func TestPackageOf(t *testing.T) {
	for function, want := range map[string]string{
		"main.main.func1":                          "main",
		"net/http.(*Client).do":                    "net/http",
		"go.opentelemetry.io/otel.Tracer":          "go.opentelemetry.io/otel",
		"go%2eopencensus%2eio.Version":             "go.opencensus.io",
		"gopkg.in/yaml%2ev3.(*Node).Decode":        "gopkg.in/yaml.v3",
		"slices.Sort[go.shape.[]a.example/b.T]":    "slices",
		"app.example/app/vendor/lib.example/kit.F": "lib.example/kit",
		"type:.eq.lib.example/kit.T":               "",
		"type..eq.lib.example/kit.T":               "",
		"go:(*struct { lib.example/kit.T }).M":     "",
		"gosave_systemstack_switch":                "",
	} {
		if got := packageOf(function); got != want {
			t.Errorf("packageOf(%s) = %q, want %q", function, got, want)
		}
	}
}

func TestMarkersAreWellFormed(t *testing.T) {
	name := regexp.MustCompile(`^[\w./-]+\.(\(\*\w+\)\.)?\w+$`)
	for _, marker := range markers() {
		if !slices.Contains([]AbilityKind{Dial, Process, Foreign}, marker.Kind) || !name.MatchString(marker.Evidence) {
			t.Errorf("bad row %v", marker)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, content := range samples() {
		f.Add(content)
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		programs, err := readBytes(content)
		if err != nil {
			if !strings.Contains(err.Error(), "; ") {
				t.Fatalf("%q names no cure", err)
			}
			return
		}
		if len(programs) == 0 {
			t.Fatal("neither a program nor an error")
		}
		for _, p := range programs {
			if !slices.Contains(p.Packages, "runtime") {
				t.Fatalf("a program with no runtime: %+v", p)
			}
			for _, word := range slices.Concat(p.Env(), p.Tags) {
				if strings.ContainsAny(word, " -\x00\n") {
					t.Fatalf("%q would reach the go command", word)
				}
			}
		}
	})
}

// FuzzTable runs without the recover of readAll, which would hide our own panics.
func FuzzTable(f *testing.F) {
	f.Add(functionTable("runtime.main", "a.example/b%2ec.(*T).M[...]"))
	f.Fuzz(func(t *testing.T, content []byte) {
		if table, ok := tableAt(content); ok {
			names := table.names()
			if size := len(strings.Join(names, "")); size > len(content) {
				t.Fatalf("%d bytes of names from %d", size, len(content))
			}
			packagesOf(names)
		}
	})
}
