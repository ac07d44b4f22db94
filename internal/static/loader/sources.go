package loader

import (
	"bytes"
	"cmp"
	"os"
	"slices"
	"sync"
)

// sources holds a package's files in one buffer, which the next package reuses.
type sources struct {
	files  []source
	buffer bytes.Buffer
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
	s := spareSources.Get().(*sources)
	s.files = s.files[:0]
	s.buffer.Reset()
	ends := make([]int, len(names))
	for i, name := range n.absolute(names) {
		file, err := os.Open(cmp.Or(t.overlay[name], name))
		if err != nil {
			return nil, err
		}
		_, err = s.buffer.ReadFrom(file)
		file.Close()
		if err != nil {
			return nil, err
		}
		s.files = append(s.files, source{name: name})
		ends[i] = s.buffer.Len()
	}
	start := 0
	for i, end := range ends {
		s.files[i].content = s.buffer.Bytes()[start:end:end]
		start = end
	}
	return s, nil
}

func (s *sources) release() { spareSources.Put(s) }
