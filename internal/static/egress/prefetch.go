package egress

import (
	"github.com/zerotelemetry/zerotelemetry/internal/static/summary"
)

// A Lack is the functions of one package that are reached and not yet lowered.
type Lack struct {
	Package *summary.Package
	Names   []string
}

// Prefetch has lower make ready the excerpts that some packages reach between
// them, as many at a time as are known. It changes no answer: solving lowers
// whatever is still lacking, one function at a time.
func Prefetch(roots []*summary.Package, build Build, lower func([]Lack)) {
	build.IsVariant = true // it may mix the packages of several tests
	l := newLinker(roots[0], build)
	defer l.release()
	l.isMain, l.lower = true, lower
	l.locked(func() {
		for _, root := range roots {
			for b := range root.Bodies {
				l.reach(l.index.entry(summary.Named(root.Path, b.Name)).id, false)
			}
		}
		l.scan()
	})
	l.reachReflected()
}

// isLacking puts a function off, if the linker only prefetches and it is not ready.
func (l *linker) isLacking(id int32) bool {
	pkg := l.editionOf(id).pkg
	if l.lower == nil || pkg == nil {
		return false
	}
	_, name := l.index.byID[id].symbol.Split()
	if !pkg.Lacks(name) {
		return false
	}
	l.putOff = append(l.putOff, id)
	return true
}

// fetch reaches the functions that were put off.
func (l *linker) fetch() {
	var lacks []Lack
	places := map[*summary.Package]int{}
	for _, id := range l.putOff {
		pkg := l.editionOf(id).pkg
		if places[pkg] == 0 {
			lacks = append(lacks, Lack{Package: pkg})
			places[pkg] = len(lacks)
		}
		_, name := l.index.byID[id].symbol.Split()
		lacks[places[pkg]-1].Names = append(lacks[places[pkg]-1].Names, name)
	}
	l.lower(lacks)
	putOff := l.putOff
	l.putOff = nil
	for _, id := range putOff {
		l.about(id).member = 0
		l.reach(id, false)
	}
}
