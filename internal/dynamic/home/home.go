// Package home makes throwaway home directories.
package home

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// parts would lead a program back into the real home.
var parts = []string{"XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"}

// toolchains stay in the real home: without them, a build would download.
var toolchains = map[string]string{
	"GOPATH": "go", "GOCACHE": ".cache/go-build", "GOENV": ".config/go/env",
	"CARGO_HOME": ".cargo", "RUSTUP_HOME": ".rustup", "PYENV_ROOT": ".pyenv", "PYTHONUSERBASE": ".local",
}

// A Dir is a home directory for one run.
type Dir struct {
	Path   string
	source string // absolute, or ""
}

// New makes a home that is a copy of source, or empty if source is "".
func New(source string) (*Dir, error) {
	d := new(Dir)
	var entries []entry
	var err error
	if source != "" {
		if d.source, err = filepath.Abs(source); err == nil {
			entries, err = list(d.source)
		}
		if err != nil {
			return nil, fmt.Errorf("cannot copy %s as the home: %w", source, err)
		}
	}
	if d.Path, err = os.MkdirTemp("", "zerocanary-home-"); err != nil {
		return nil, fmt.Errorf("cannot make a home: %w", err)
	}
	for _, e := range entries {
		if err := e.copyTo(d.Path); err != nil {
			d.Remove()
			return nil, fmt.Errorf("cannot copy %s as the home: %w", source, err)
		}
	}
	return d, nil
}

// Sets reports whether Env overrides the variable.
func Sets(name string) bool { return name == "HOME" || slices.Contains(parts, name) }

// Env returns env with d as its home.
func (d *Dir) Env(env []string) []string {
	given := map[string]string{}
	env = slices.DeleteFunc(slices.Clone(env), func(setting string) bool {
		name, value, _ := strings.Cut(setting, "=")
		given[name] = value
		return Sets(name)
	})
	for _, name := range parts {
		if rel, err := filepath.Rel(d.source, given[name]); d.source != "" && err == nil && filepath.IsLocal(rel) {
			env = append(env, name+"="+filepath.Join(d.Path, rel))
		}
	}
	for name, part := range toolchains {
		path := filepath.Join(given["HOME"], part)
		copied := d.source != "" && exists(filepath.Join(d.source, part))
		if given[name] == "" && filepath.IsAbs(path) && exists(path) && !copied {
			env = append(env, name+"="+path)
		}
	}
	return append(env, "HOME="+d.Path)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// Remove deletes the home, with whatever read-only directories were left in it.
func (d *Dir) Remove() {
	_ = filepath.WalkDir(d.Path, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	_ = os.RemoveAll(d.Path)
}
