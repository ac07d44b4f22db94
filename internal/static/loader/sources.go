package loader

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// sources holds a package's files in one buffer, which the next package reuses.
type sources struct {
	files  []source
	buffer bytes.Buffer
	filled bool // whether the files have their content
}

type source struct {
	name    string
	content []byte
	stamp   []byte // its size and time, if they stand for the content
}

func (s source) identity() []byte {
	if s.stamp != nil {
		return s.stamp
	}
	return s.content
}

var spareSources = sync.Pool{New: func() any { return new(sources) }}

// inputs names the files that decide a node's entry: its GoFiles, its
// CgoFiles, and then whatever else cgo may read in its folder.
func (n *node) inputs() []string {
	names := slices.Concat(n.GoFiles, n.CgoFiles)
	if n.usesCgo() && !n.Standard {
		names = slices.Concat(names, n.SwigFiles, n.SwigCXXFiles, n.HFiles, n.CFiles)
	}
	return names
}

// isInstalled reports whether a package comes with Go or from the module cache.
// Nobody edits those in the ordinary way, so their files are known by name, size
// and time, and a rerun does not read them.
func (t *toolchain) isInstalled(n *node) bool {
	modules := t.settings.GOMODCACHE
	return len(t.overlay) == 0 && (n.Standard || !n.reported && modules != "" && strings.HasPrefix(n.Dir, modules+string(filepath.Separator)))
}

// open returns a node's inputs, with as much as its key needs.
func (t *toolchain) open(n *node) (*sources, error) {
	if !t.isInstalled(n) {
		return t.read(n, n.inputs())
	}
	s := newSources(n.absolute(n.inputs()))
	for i, file := range s.files {
		info, err := os.Stat(file.name)
		if err != nil {
			return nil, err
		}
		s.files[i].stamp = binary.AppendVarint(binary.AppendVarint(nil, info.Size()), info.ModTime().UnixNano())
	}
	return s, nil
}

func (t *toolchain) read(n *node, names []string) (*sources, error) {
	s := newSources(n.absolute(names))
	return s, t.fill(s)
}

func newSources(names []string) *sources {
	s := spareSources.Get().(*sources)
	s.files, s.filled = s.files[:0], false
	for _, name := range names {
		s.files = append(s.files, source{name: name})
	}
	return s
}

// fill reads the files, unless that has been done.
func (t *toolchain) fill(s *sources) error {
	if s.filled {
		return nil
	}
	s.buffer.Reset()
	ends := make([]int, len(s.files))
	for i, source := range s.files {
		file, err := os.Open(cmp.Or(t.overlay[source.name], source.name))
		if err != nil {
			return err
		}
		_, err = s.buffer.ReadFrom(file)
		file.Close()
		if err != nil {
			return err
		}
		ends[i] = s.buffer.Len()
	}
	start := 0
	for i, end := range ends {
		s.files[i].content = s.buffer.Bytes()[start:end:end]
		start = end
	}
	s.filled = true
	return nil
}

func (s *sources) release() { spareSources.Put(s) }
