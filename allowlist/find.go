package allowlist

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/internal/base/files"
)

var fileNames = []string{".zerotelemetry.yaml", ".zerotelemetry.yml"}

// Find returns the absolute path of the config file for the code in dir, or ""
// if there is none.
//
// It takes the nearest file from the root of dir's module up to the root of the
// repository or, without one, of the workspace. With neither it looks only in
// the module's root, and outside a module only in dir. The name may be in any
// letter case. Two config files in one folder are an [*Error].
func Find(dir string) (string, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return "", fmt.Errorf("looking for the config file: %w", err)
	}
	for _, folder := range searchFolders(dir) {
		if path, err := configIn(folder); path != "" || err != nil {
			return path, err
		}
	}
	return "", nil
}

func searchFolders(dir string) []string {
	root, ok := files.Enclosing(dir, "go.mod")
	if !ok {
		return []string{dir}
	}
	top, ok := files.Enclosing(root, ".git")
	if !ok {
		top, _ = files.Enclosing(root, "go.work")
	}
	folders := slices.Collect(files.Upward(root))
	return folders[:max(0, slices.Index(folders, top))+1]
}

// configIn lists the folder instead of trying the names, so that a file gives
// the same result whether or not the file system ignores case.
func configIn(folder string) (string, error) {
	entries, err := os.ReadDir(folder)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	if err != nil {
		return "", fmt.Errorf("looking for the config file: %w; name one with -config", err)
	}
	found := ""
	for _, file := range entries {
		if !slices.Contains(fileNames, strings.ToLower(file.Name())) {
			continue
		}
		path := filepath.Join(folder, file.Name())
		if found != "" {
			return "", &Error{path, 1, filepath.Base(found) + " is in the same folder; merge the two and keep one"}
		}
		found = path
	}
	return found, nil
}
