package leftout

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/zerotelemetry/zerotelemetry/internal/base/files"
)

// isSkipped reports whether a name is one that every Go programmer expects ./...
// to pass over.
func isSkipped(name string) bool {
	return name[0] == '.' || name[0] == '_' || name == "testdata" || name == "vendor"
}

func (c *Census) addModule(dir string) {
	if _, ok := c.ignores[dir]; ok || dir == "" {
		return
	}
	c.ignores[dir] = nil
	// The go command has read this file, and would have refused a bad one.
	content, _ := os.ReadFile(filepath.Join(dir, "go.mod"))
	if file, err := modfile.ParseLax("go.mod", content, nil); err == nil {
		for _, ignore := range file.Ignore {
			c.ignores[dir] = append(c.ignores[dir], ignore.Path)
		}
	}
}

// isIgnoredByModule follows the go command: "./x" is the folder x in the
// module's root, and "x" is any folder of that name.
func (c *Census) isIgnoredByModule(dir string) bool {
	for root := range files.Upward(filepath.Dir(dir)) {
		if patterns, ok := c.ignores[root]; ok {
			within := enclose(strings.TrimPrefix(dir, root))
			return slices.ContainsFunc(patterns, func(pattern string) bool {
				if rooted, ok := strings.CutPrefix(pattern, "./"); ok {
					return strings.HasPrefix(within, enclose(rooted))
				}
				return strings.Contains(within, enclose(pattern))
			})
		}
	}
	return false
}

func enclose(path string) string { return "/" + strings.Trim(filepath.ToSlash(path), "/") + "/" }

// unseenFolder lists dir if it holds a package that no build loaded. One that is
// imported has been checked, and so has one that a link merely names again.
func (c *Census) unseenFolder(dir, cause string) []File {
	if c.holdsUnseenCode(dir) {
		return []File{{File: dir, Cause: cause}}
	}
	return nil
}

func (c *Census) holdsUnseenCode(dir string) bool {
	entries, _ := os.ReadDir(dir)
	return slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
		switch name := entry.Name(); {
		case isSkipped(name):
			return false
		case entry.IsDir():
			return c.holdsUnseenCode(filepath.Join(dir, name))
		default:
			return strings.HasSuffix(name, ".go") && !isTest(name) && !c.isLoaded(dir)
		}
	})
}

func (c *Census) isLoaded(dir string) bool {
	if _, ok := c.ignored[dir]; ok {
		return true
	}
	info, err := os.Stat(dir)
	if err != nil {
		return false
	}
	for loaded := range c.ignored {
		if other, err := os.Stat(loaded); err == nil && os.SameFile(info, other) {
			return true
		}
	}
	return false
}
