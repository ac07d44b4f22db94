// Package bait plants decoys where programs find real credentials.
package bait

import (
	_ "embed"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/txtar"

	"github.com/zerotelemetry/zerotelemetry/canary/decoy"
)

//go:embed bait.txtar
var places []byte

// homeParts would lead a program back into the real home.
var homeParts = []string{"XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"}

// toolchains stay in the real home: without them, a build would download.
var toolchains = map[string]string{
	"GOPATH": "go", "GOCACHE": ".cache/go-build", "GOENV": ".config/go/env",
	"CARGO_HOME": ".cargo", "RUSTUP_HOME": ".rustup", "PYENV_ROOT": ".pyenv", "PYTHONUSERBASE": ".local",
}

// A Set is the decoys of one run.
type Set struct {
	Values []decoy.Value // named as $VARIABLE or ~/file
	home   string
	env    []string
}

// Plant issues new decoys, and makes a home directory that holds them.
func Plant() (*Set, error) {
	home, err := os.MkdirTemp("", "zerocanary-home-")
	if err != nil {
		return nil, err
	}
	s := &Set{home: home}
	slot := regexp.MustCompile(`\{\{[\w-]*\}\}`)
	fill := func(name, text string) string {
		return slot.ReplaceAllStringFunc(text, func(found string) string {
			value := decoy.Value{Name: name, Text: decoy.New(strings.Trim(found, "{}")), Decoy: true}
			s.Values = append(s.Values, value)
			return value.Text
		})
	}
	for _, file := range txtar.Parse(places).Files {
		if file.Name == "environment" {
			for _, setting := range strings.Fields(string(file.Data)) {
				name, _, _ := strings.Cut(setting, "=")
				s.env = append(s.env, fill("$"+name, setting))
			}
			continue
		}
		path := filepath.Join(home, file.Name)
		if err = os.MkdirAll(filepath.Dir(path), 0o700); err == nil {
			err = os.WriteFile(path, []byte(fill("~/"+file.Name, string(file.Data))), 0o600)
		}
		if err != nil {
			s.Remove()
			return nil, err
		}
	}
	return s, nil
}

// Env returns env with the decoys and their home.
func (s *Set) Env(env []string) []string {
	given := map[string]string{}
	env = slices.DeleteFunc(slices.Clone(env), func(setting string) bool {
		name, value, _ := strings.Cut(setting, "=")
		given[name] = value
		planted := slices.ContainsFunc(s.env, func(own string) bool { return strings.HasPrefix(own, name+"=") })
		return planted || name == "HOME" || slices.Contains(homeParts, name)
	})
	for name, part := range toolchains {
		path := filepath.Join(given["HOME"], part)
		if _, err := os.Stat(path); err == nil && given[name] == "" && filepath.IsAbs(path) {
			env = append(env, name+"="+path)
		}
	}
	return append(append(env, s.env...), "HOME="+s.home)
}

// Remove deletes the home, with whatever read-only directories were left in it.
func (s *Set) Remove() {
	_ = filepath.WalkDir(s.home, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	_ = os.RemoveAll(s.home)
}
