package home

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

const (
	maxEntries = 50_000
	maxBytes   = 512 << 20
)

var errTooLarge = fmt.Errorf("it holds more than %d files or %d MiB; name a directory with only the program's own settings", maxEntries, maxBytes>>20)

// An entry is a file, a directory or a link to make in the copy.
type entry struct {
	name   string // beneath the copy
	source string
	info   fs.FileInfo
	link   string
}

// list comes before the copy, so that a refusal is quick and a source that
// holds the temporary directory is not copied into itself.
func list(source string) ([]entry, error) {
	root, err := filepath.EvalSymlinks(source)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, errors.New("there is no such directory")
	} else if err != nil {
		return nil, err
	}
	if info, err := os.Stat(root); err != nil || !info.IsDir() {
		return nil, errors.New("it is not a directory")
	}
	l := lister{root: root}
	err = l.walk(".", []string{root})
	return l.entries, err
}

type lister struct {
	root    string
	entries []entry
	bytes   int64
}

// walk lists the last of the open directories. A link that leads out of the
// root is replaced by its target, so that no write reaches the original.
func (l *lister) walk(name string, open []string) error {
	dir := open[len(open)-1]
	children, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	for _, child := range children {
		e := entry{name: filepath.Join(name, child.Name()), source: filepath.Join(dir, child.Name())}
		if child.Type()&fs.ModeSymlink != 0 {
			if e.source, err = filepath.EvalSymlinks(e.source); err != nil {
				continue // it leads nowhere
			}
			if target, err := filepath.Rel(l.root, e.source); err == nil && filepath.IsLocal(target) {
				e.link, _ = filepath.Rel(name, target)
			}
		}
		if e.info, err = os.Stat(e.source); err != nil {
			return err
		}
		switch {
		case e.link != "":
		case e.info.Mode().IsRegular():
			l.bytes += e.info.Size()
		case !e.info.IsDir(), slices.Contains(open, e.source):
			continue // a socket, a pipe, a device or a loop
		}
		if l.entries = append(l.entries, e); len(l.entries) > maxEntries || l.bytes > maxBytes {
			return errTooLarge
		}
		if e.link == "" && e.info.IsDir() {
			if err := l.walk(e.name, append(open, e.source)); err != nil {
				return err
			}
		}
	}
	return nil
}

func (e entry) copyTo(home string) error {
	path := filepath.Join(home, e.name)
	switch {
	case e.link != "":
		return os.Symlink(e.link, path)
	case e.info.IsDir():
		return os.Mkdir(path, e.info.Mode().Perm()|0o700)
	}
	from, err := os.Open(e.source)
	if err != nil {
		return err
	}
	defer from.Close()
	to, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, e.info.Mode().Perm()|0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(to, io.LimitReader(from, e.info.Size()))
	// A program may take the time of its last check from a file's.
	return errors.Join(err, to.Close(), os.Chtimes(path, e.info.ModTime(), e.info.ModTime()))
}
