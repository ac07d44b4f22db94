// Package leftout finds the Go files that a check did not see, and says why.
package leftout

import (
	"cmp"
	"go/build"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
)

// A Build is one set of build settings.
type Build struct {
	GOOS, GOARCH string
	Cgo          bool
	Modules      []string // the paths of those that it links
}

// A Folder is a package that a build loaded.
type Folder struct {
	Dir, ModuleDir string
	Built          []string // its Go files that the build includes
	Pruned         []Branch
	Ignored        []string // its Go files that the build leaves out
	Tests          bool     // whether test files count
	OverBudget     bool     // its analysis was cut short
}

// A File is left out of every build. A go.mod stands for its whole module,
// and a folder for the packages in it.
type File struct {
	File       string
	Cause      string // "platform", "cgo", "tag", "module", "ignore", "symlink", "branch" or "budget"
	Constraint string
	Line       int // of a branch
}

// A Census gathers the files that several builds all leave out.
type Census struct {
	roots    []string // the folders that patterns such as ./... cover
	cutShort []File
	builds   []Build
	ignored  map[string][]string // by each folder that any build loaded
	pruned   map[string][]Branch // by each file that any build includes
	ignores  map[string][]string // the paths of go.mod's ignore directives, by the module's folder
}

// NewCensus returns a census for package patterns that start from dir.
func NewCensus(dir string, patterns []string) *Census {
	c := &Census{ignored: map[string][]string{}, pruned: map[string][]Branch{}, ignores: map[string][]string{}}
	for _, pattern := range patterns {
		root, isTree := strings.CutSuffix(filepath.ToSlash(pattern), "/...")
		switch {
		case isTree && filepath.IsAbs(root):
			c.roots = append(c.roots, filepath.Clean(root))
		case isTree && build.IsLocalImport(root):
			c.roots = append(c.roots, filepath.Join(dir, root))
		}
	}
	return c
}

// Add records what one build loaded.
func (c *Census) Add(b Build, folders []Folder) {
	c.builds = append(c.builds, b)
	seen := map[string]bool{}
	for _, folder := range folders {
		if folder.OverBudget {
			c.cutShort = append(c.cutShort, File{File: folder.Dir, Cause: "budget"})
		}
		c.addBranches(folder)
		c.addModule(folder.ModuleDir)
		// A package's external tests share its folder.
		if seen[folder.Dir] {
			continue
		}
		seen[folder.Dir] = true
		earlier, loaded := c.ignored[folder.Dir]
		c.ignored[folder.Dir] = slices.DeleteFunc(slices.Clone(folder.Ignored), func(file string) bool {
			return !folder.Tests && isTest(file) || loaded && !slices.Contains(earlier, file)
		})
	}
}

// Files returns the files that no build includes, sorted by name. Those marked
// "ignore" belong to no program, and are not listed.
func (c *Census) Files() []File {
	candidates := map[string]bool{}
	for _, files := range c.ignored {
		for _, file := range files {
			candidates[file] = true
		}
	}
	files := append(c.branches(), c.cutShort...)
	for _, root := range c.roots {
		files = append(files, c.walk(root, true, candidates)...)
	}
	for _, name := range slices.Sorted(maps.Keys(candidates)) {
		if filepath.Base(name) == "go.mod" {
			if !c.links(name) {
				files = append(files, File{File: name, Cause: "module"})
			}
		} else if expr := constraintOf(name); expr != nil && !isIgnored(expr) {
			files = append(files, File{File: name, Cause: cause(expr, c.builds), Constraint: expr.String()})
		}
	}
	slices.SortFunc(files, func(a, b File) int { return cmp.Or(strings.Compare(a.File, b.File), a.Line-b.Line) })
	return slices.Compact(files)
}

// links reports whether a build depends on the module, and so has seen as much
// of it as the program holds.
func (c *Census) links(goMod string) bool {
	content, _ := os.ReadFile(goMod)
	path := modfile.ModulePath(content)
	return slices.ContainsFunc(c.builds, func(b Build) bool { return slices.Contains(b.Modules, path) })
}

// walk adds the files of the packages that no build loaded. Without a word, the
// go command drops from ./... each nested module, and each package whose files
// are all excluded. It returns the folders that the pattern passes over.
func (c *Census) walk(dir string, isRoot bool, candidates map[string]bool) (passedOver []File) {
	// An unreadable folder has already stopped the go command, if it matters.
	entries, _ := os.ReadDir(dir)
	_, loaded := c.ignored[dir]
	if !isRoot && slices.ContainsFunc(entries, func(e os.DirEntry) bool { return e.Name() == "go.mod" }) && !c.loadedBeneath(dir) {
		candidates[filepath.Join(dir, "go.mod")] = true
		return nil
	}
	for _, entry := range entries {
		switch name := entry.Name(); {
		case isSkipped(name):
		case entry.IsDir() && c.isIgnoredByModule(filepath.Join(dir, name)):
			passedOver = append(passedOver, c.unseenFolder(filepath.Join(dir, name), "ignore")...)
		case entry.IsDir():
			passedOver = append(passedOver, c.walk(filepath.Join(dir, name), false, candidates)...)
		case entry.Type()&fs.ModeSymlink != 0:
			passedOver = append(passedOver, c.unseenFolder(filepath.Join(dir, name), "symlink")...)
		case !loaded && entry.Type().IsRegular() && strings.HasSuffix(name, ".go") && !isTest(name):
			candidates[filepath.Join(dir, name)] = true
		}
	}
	return passedOver
}

// loadedBeneath tells a module of the workspace from one that is only nested.
func (c *Census) loadedBeneath(dir string) bool {
	for loaded := range c.ignored {
		if loaded == dir || strings.HasPrefix(loaded, dir+string(filepath.Separator)) {
			return true
		}
	}
	return false
}

func isTest(file string) bool { return strings.HasSuffix(file, "_test.go") }
