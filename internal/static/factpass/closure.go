package factpass

import (
	"bytes"
	"cmp"
	"compress/flate"
	"encoding/gob"
	"fmt"
	"io"
	"maps"
	"slices"
	"sync"

	"github.com/zerotelemetry/zerotelemetry/internal/static/summary"
)

// A dependency is all that importers know of one package. In-process drivers
// share one summary among all of them, so it is decoded at most once.
type dependency struct {
	Path, Module string
	Imports      []string
	Failure      string // why the package, or one that it imports, could not be analysed
	Encoded      []byte // see pack

	once    sync.Once
	decoded *summary.Package
	err     error
}

// facts is called by the engine, so its panic is reported like the engine's own.
func (s *dependency) facts() *summary.Package {
	if s == nil {
		return nil
	}
	s.once.Do(func() { s.decoded, s.err = unpack(s.Encoded) })
	if s.err != nil {
		panic(fmt.Errorf("reading the facts of %s: %w", s.Path, s.err))
	}
	return s.decoded
}

// pack compresses, since drivers store a summary again for each importer.
func pack(facts *summary.Package) []byte {
	var out bytes.Buffer
	// The level is valid, and writing to memory cannot fail.
	w, _ := flate.NewWriter(&out, flate.DefaultCompression)
	_, _ = w.Write(facts.Encode())
	_ = w.Close()
	return out.Bytes()
}

func unpack(packed []byte) (*summary.Package, error) {
	encoded, err := io.ReadAll(flate.NewReader(bytes.NewReader(packed)))
	if err != nil {
		return nil, err
	}
	return summary.Decode(encoded)
}

// A closure is the fact of one package: its summary and those of all its
// dependencies, since go vet hands over the facts of direct imports only.
type closure struct {
	summaries []*dependency // the package's own, then the rest by path
}

func newClosure(own *dependency, dependencies map[string]*dependency) *closure {
	rest := slices.SortedFunc(maps.Values(dependencies), func(a, b *dependency) int { return cmp.Compare(a.Path, b.Path) })
	return &closure{append([]*dependency{own}, rest...)}
}

func (*closure) AFact() {}

func (c *closure) String() string {
	return fmt.Sprintf("egress(%d dependencies)", len(c.summaries)-1)
}

func (c *closure) GobEncode() ([]byte, error) {
	var out bytes.Buffer
	err := gob.NewEncoder(&out).Encode(c.summaries)
	return out.Bytes(), err
}

func (c *closure) GobDecode(data []byte) error {
	if err := gob.NewDecoder(bytes.NewReader(data)).Decode(&c.summaries); err != nil {
		return err
	}
	for i, s := range c.summaries {
		c.summaries[i] = intern(s)
	}
	return nil
}

// restored holds the latest summary read back for each path. Without it, a
// driver that restores every package's fact from its cache would hold one copy
// of each summary for each importer.
var restored sync.Map

func intern(s *dependency) *dependency {
	if value, ok := restored.Load(s.Path); ok {
		known := value.(*dependency)
		if known.Module == s.Module && known.Failure == s.Failure &&
			slices.Equal(known.Imports, s.Imports) && bytes.Equal(known.Encoded, s.Encoded) {
			return known
		}
	}
	restored.Store(s.Path, s)
	return s
}
