package loader

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"

	"github.com/zerotelemetry/zerotelemetry/internal/static/cache"
)

// A key covers the facts of direct imports. Of the other dependencies, only
// those that the engine asked for can have mattered. An entry lists these
// consultations, and holds for as long as each has the same answer.
type consultation struct {
	path     string
	factsSum cache.Key // zero if the package was no dependency
}

// allDependencies stands for a list of maxConsulted packages or more.
const allDependencies = "..."

func (r *run) consult(from *node, path string) consultation {
	if path == allDependencies {
		return consultation{path, from.factsBelow}
	}
	if n := r.graph.dependency(from, path); n != nil {
		return consultation{path, n.entry.factsSum}
	}
	return consultation{path: path}
}

func factsBelow(n *node) cache.Key {
	digest := sha256.New()
	for _, imported := range n.imports {
		if !imported.Standard {
			digest.Write(imported.entry.factsSum[:])
			digest.Write(imported.factsBelow[:])
		}
	}
	return cache.Key(digest.Sum(nil))
}

// A factReader serves the engine during the analysis of one package.
type factReader struct {
	*run
	from  *node
	asked map[string]bool // and whether the key does not cover it
}

// read is called by the engine, so its panic is reported like the engine's own.
func (f *factReader) read(path string) *facts {
	if _, isAsked := f.asked[path]; len(f.asked) < maxConsulted && !isAsked {
		if n := f.graph.find(f.from, path); n == nil || !n.Standard {
			f.asked[path] = n == nil || !slices.Contains(f.from.imports, n)
		}
	}
	n := f.graph.dependency(f.from, path)
	if n == nil {
		return nil
	}
	facts, err := n.facts()
	if err != nil {
		panic(fmt.Errorf("reading the facts of %s: %w", path, err))
	}
	return facts
}

func (f *factReader) consulted() []consultation {
	if len(f.asked) >= maxConsulted {
		return []consultation{f.consult(f.from, allDependencies)}
	}
	var all []consultation
	for _, path := range slices.Sorted(maps.Keys(f.asked)) {
		if f.asked[path] {
			all = append(all, f.consult(f.from, path))
		}
	}
	return all
}
