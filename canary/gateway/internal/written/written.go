// Package written finds what has been written to some files and folders since
// a moment. What they held before does not count: an old log or report may have
// the very canaries that a run with the same seed sends.
package written

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

const (
	maxEntries = 1_000_000
	// The newest files are hashed up to these limits. Any other is read from
	// its start if it changes.
	maxHashedFiles = 2000
	maxHashedBytes = 256 << 20
)

// kernelFolders hold no files that a program keeps, and some that never end.
var kernelFolders = []string{"/proc", "/sys", "/dev"}

// A Root is a file or a folder to watch.
type Root struct {
	Path string
	// Named says that the user asked for it. Then its links to folders are
	// followed, and a folder in it that cannot be listed is an error.
	Named bool
}

type file struct {
	path string // as it was reached
	info fs.FileInfo
	sum  []byte // nil unless it was hashed
}

// A Snapshot is the state of the roots at one moment.
type Snapshot struct {
	roots []Root
	files map[string]*file // by real path
}

// Take returns a snapshot. A root need not exist yet.
func Take(ctx context.Context, roots []Root) *Snapshot {
	s := &Snapshot{roots: roots, files: list(ctx, roots).files}
	newest := slices.SortedFunc(maps.Values(s.files), func(a, b *file) int { return b.info.ModTime().Compare(a.info.ModTime()) })
	room := int64(maxHashedBytes)
	for _, f := range newest[:min(len(newest), maxHashedFiles)] {
		if size := f.info.Size(); size <= room && ctx.Err() == nil {
			f.sum, room = hashStart(f.path, size), room-size
		}
	}
	return s
}

// A Change is a file that has been written to.
type Change struct {
	Path       string
	From, Size int64 // the bytes before From are as they were
	New        bool
}

// Changes returns the files that differ from the snapshot, and why there may be others.
func (s *Snapshot) Changes(ctx context.Context) ([]Change, []error) {
	now := list(ctx, s.roots)
	var changes []Change
	for _, key := range slices.Sorted(maps.Keys(now.files)) {
		f, old := now.files[key], s.files[key]
		change := Change{Path: f.path, Size: f.info.Size(), New: old == nil}
		if old != nil {
			// Writes through a memory map need not move a file's time.
			kept := old.sum != nil && bytes.Equal(old.sum, hashStart(f.path, old.info.Size()))
			untouched := change.Size == old.info.Size() && f.info.ModTime().Equal(old.info.ModTime())
			if untouched && (kept || old.sum == nil) {
				continue
			}
			if kept && change.Size > old.info.Size() {
				change.From = old.info.Size()
			}
		}
		changes = append(changes, change)
	}
	return changes, now.errs
}

// hashStart returns nil if the file cannot be read that far.
func hashStart(path string, size int64) []byte {
	f, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer f.Close()
	h := sha256.New()
	if _, err := io.CopyN(h, f, size); err != nil {
		return nil
	}
	return h.Sum(nil)
}

// A listing is the regular files under some roots.
type listing struct {
	files   map[string]*file
	folders map[string]bool
	errs    []error
}

func list(ctx context.Context, roots []Root) *listing {
	l := &listing{files: map[string]*file{}, folders: map[string]bool{}}
	for _, root := range roots {
		real, info, err := resolve(root.Path)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			err = fmt.Errorf("%s does not exist; give the path that the gateway writes to", root.Path)
		case err != nil:
		case !info.IsDir() && !info.Mode().IsRegular():
			err = fmt.Errorf("%s is neither a file nor a folder", root.Path)
		default:
			err = l.add(ctx, root, root.Path, real, info)
		}
		if err != nil {
			l.errs = append(l.errs, err)
		}
	}
	return l
}

func resolve(path string) (real string, info fs.FileInfo, err error) {
	if real, err = filepath.Abs(path); err == nil {
		real, err = filepath.EvalSymlinks(real)
	}
	if err == nil {
		info, err = os.Stat(real)
	}
	return real, info, err
}

// add returns only the errors that end the walk.
func (l *listing) add(ctx context.Context, root Root, path, real string, info fs.FileInfo) error {
	switch {
	case len(l.files)+len(l.folders) >= maxEntries:
		return fmt.Errorf("%s holds more than %d files; use a smaller folder", root.Path, maxEntries)
	case info.Mode().IsRegular() && l.files[real] == nil:
		l.files[real] = &file{path: path, info: info}
	}
	if !info.IsDir() || l.folders[real] || slices.Contains(kernelFolders, real) {
		return nil
	}
	l.folders[real] = true
	entries, err := os.ReadDir(real)
	if err != nil && root.Named && !errors.Is(err, fs.ErrNotExist) {
		l.errs = append(l.errs, err)
	}
	for _, entry := range entries {
		target, link := filepath.Join(real, entry.Name()), entry.Type()&fs.ModeSymlink != 0
		info, err := entry.Info()
		if link {
			target, info, err = resolve(target)
		}
		switch {
		case err == nil && (!link || !info.IsDir() || root.Named):
			if err := l.add(ctx, root, filepath.Join(path, entry.Name()), target, info); err != nil {
				return err
			}
		case errors.Is(err, fs.ErrPermission) && root.Named:
			l.errs = append(l.errs, err)
		}
	}
	return ctx.Err()
}
