package loader

import (
	"bytes"
	"cmp"
	"os"
	"slices"
	"sync"
	"syscall"

	"github.com/zerotelemetry/zerotelemetry/internal/static/cache"
)

// sources holds a package's files in one buffer, which the next package reuses.
type sources struct {
	files      []source
	buffer     bytes.Buffer
	size       int64     // of the files, once they are stamped or filled
	filled     bool      // whether the files have their content
	digest     cache.Key // of their names and contents, if there is a cache
	isRecalled bool      // the digest is from an earlier reading of the files
}

type source struct {
	name    string
	content []byte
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

func (t *toolchain) read(n *node, names []string) (*sources, error) {
	s := newSources(n.absolute(names))
	return s, t.fill(s)
}

func newSources(names []string) *sources {
	s := spareSources.Get().(*sources)
	s.files, s.size, s.filled, s.digest, s.isRecalled = s.files[:0], 0, false, cache.Key{}, false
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
		file, err := t.openFile(source.name)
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
	s.size, s.filled = int64(start), true
	return nil
}

// openFile asks for a file that does not block, which spares four system calls.
func (t *toolchain) openFile(name string) (*os.File, error) {
	return os.OpenFile(cmp.Or(t.overlay[name], name), os.O_RDONLY|syscall.O_NONBLOCK, 0)
}

func (s *sources) release() { spareSources.Put(s) }
