package policypass

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/zerotelemetry/zerotelemetry/internal/base/files"
)

// Reach returns folders whose configs, between them, govern every editable
// package that a run in the working directory can name: the directory itself,
// those among args, the workspace's modules, and local replacements. It serves
// drivers that must know the configs before the packages are loaded.
func Reach(args []string) []string {
	dirs := []string{absolute(".", ".")}
	for _, arg := range args {
		if root, _, isPattern := strings.Cut(arg, "..."); isPattern {
			arg, _ = filepath.Split(root)
		}
		if info, err := os.Stat(arg); err == nil && !info.IsDir() {
			arg = filepath.Dir(arg)
		} else if err != nil {
			continue
		}
		dirs = append(dirs, absolute(".", arg))
	}
	dirs = append(dirs, foldersNamedIn(workFile(dirs[0]))...)
	for _, dir := range dirs {
		if root, ok := files.Enclosing(dir, "go.mod"); ok {
			dirs = append(dirs, foldersNamedIn(filepath.Join(root, "go.mod"))...)
		}
	}
	slices.Sort(dirs)
	return slices.Compact(dirs)
}

func workFile(dir string) string {
	if named := os.Getenv("GOWORK"); named != "" && named != "auto" {
		return named
	}
	if root, ok := files.Enclosing(dir, "go.work"); ok {
		return filepath.Join(root, "go.work")
	}
	return ""
}

// foldersNamedIn returns the folders that a go.mod or go.work file uses or
// replaces with. A broken file names none; the go command will refuse it.
func foldersNamedIn(path string) []string {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil
	}
	var names []string
	var replacements []*modfile.Replace
	if work, err := modfile.ParseWork(path, content, nil); err == nil {
		replacements = work.Replace
		for _, use := range work.Use {
			names = append(names, use.Path)
		}
	} else if mod, err := modfile.Parse(path, content, nil); err == nil {
		replacements = mod.Replace
	}
	for _, replacement := range replacements {
		if replacement.New.Version == "" {
			names = append(names, replacement.New.Path)
		}
	}
	for i, name := range names {
		names[i] = absolute(filepath.Dir(path), name)
	}
	return names
}

func absolute(base, path string) string {
	if !filepath.IsAbs(path) {
		path = filepath.Join(base, path)
	}
	if abs, err := filepath.Abs(path); err == nil {
		return abs
	}
	return path
}
