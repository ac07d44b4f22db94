package drivers

import (
	"fmt"
	"go/build"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/internal/static/cache"
)

// A caller is the go vet command that started this process. It tells its tool
// nothing about itself, so the caller is known only where /proc shows it.
type caller struct {
	dir  string   // "" if unknown
	args []string // what follows "go vet"
}

func findCaller() caller {
	process := fmt.Sprintf("/proc/%d/", os.Getppid())
	line, err := os.ReadFile(process + "cmdline")
	if err != nil {
		return caller{}
	}
	dir, err := os.Readlink(process + "cwd")
	if err != nil {
		return caller{}
	}
	return parseCaller(dir, strings.Split(strings.TrimSuffix(string(line), "\x00"), "\x00"))
}

func parseCaller(dir string, argv []string) caller {
	if filepath.Base(argv[0]) != "go" {
		return caller{}
	}
	args := argv[1:]
	// dir already shows the effect of -C.
	if len(args) > 1 && args[0] == "-C" {
		args = args[2:]
	} else if len(args) > 0 && strings.HasPrefix(args[0], "-C=") {
		args = args[1:]
	}
	if len(args) == 0 || args[0] != "vet" {
		return caller{}
	}
	return caller{dir, args[1:]}
}

// valuedFlags need not be complete: the value of any other flag is taken for a
// pattern, which only costs speed.
var valuedFlags = []string{"C", "c", "config", "mod", "modfile", "p", "tags", "vettool"}

// namesOwnFoldersOnly reports whether the command is sure to report on no
// third-party package.
func (c caller) namesOwnFoldersOnly() bool {
	if c.dir == "" || isThirdParty(c.dir) {
		return false
	}
	for i := 0; i < len(c.args); i++ {
		switch arg := c.args[i]; {
		case isFlag(arg):
			if slices.Contains(valuedFlags, strings.TrimLeft(arg, "-")) {
				i++
			}
		case !build.IsLocalImport(arg) && !filepath.IsAbs(arg), isThirdParty(c.resolve(arg)):
			return false
		}
	}
	return true
}

func (c caller) resolve(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(c.dir, path)
}

// isThirdParty reports whether a folder, or a pattern for folders, is in the
// module cache or a vendor folder. Wildcards reach into neither.
func isThirdParty(path string) bool {
	return slices.ContainsFunc(strings.Split(filepath.ToSlash(path), "/"), func(name string) bool {
		return name == "vendor" || strings.Contains(name, "@v")
	})
}

// openCache keeps a relative cache directory from being made in each package's
// folder, which is where go vet starts its tool.
func openCache() *cache.Cache {
	dir := os.Getenv(cache.EnvVar)
	if dir == "" || cache.IsOff(dir) || filepath.IsAbs(dir) {
		return cache.Open()
	}
	if c := findCaller(); c.dir != "" {
		return cache.OpenDir(c.resolve(dir))
	}
	return nil
}
