package files

import (
	"iter"
	"os"
	"path/filepath"
)

// Upward yields dir and then each folder above it. Dir should be absolute.
func Upward(dir string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for dir := dir; yield(dir) && filepath.Dir(dir) != dir; {
			dir = filepath.Dir(dir)
		}
	}
}

// Enclosing returns the nearest folder, from dir upwards, that holds name.
// As for the go command, a folder named go.mod or go.work does not count.
func Enclosing(dir, name string) (string, bool) {
	mustBeFile := name == "go.mod" || name == "go.work"
	for folder := range Upward(dir) {
		if info, err := os.Stat(filepath.Join(folder, name)); err == nil && !(mustBeFile && info.IsDir()) {
			return folder, true
		}
	}
	return "", false
}
