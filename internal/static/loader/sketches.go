package loader

import (
	"context"
	"go/ast"
	"go/build"
	"maps"
	"slices"
	"strconv"

	"github.com/zerotelemetry/zerotelemetry/internal/static/cache"
	"github.com/zerotelemetry/zerotelemetry/internal/static/summary"
	"github.com/zerotelemetry/zerotelemetry/internal/static/trigger"
	"github.com/zerotelemetry/zerotelemetry/internal/static/trigger/sketch"
	"github.com/zerotelemetry/zerotelemetry/internal/static/wire"
)

// A sketchbook supplies the sketches for one search for triggers.
type sketchbook struct {
	*run
	cut map[string]*cutSketch // by path
}

// A cutSketch is that of a dependency, with the excerpts that some search has drawn.
type cutSketch struct {
	node      *node
	key       cache.Key
	isUnsaved bool

	encoded []byte
	symbols []string
	drawn   [][]byte       // of each
	places  map[string]int // of the symbols
}

func (s *cutSketch) code(c *wire.Coder) {
	wire.Bytes(c, &s.encoded)
	wire.List(c, &s.symbols, wire.Text)
	wire.List(c, &s.drawn, wire.Bytes)
}

// open returns the code that the sends pass through.
func (b *sketchbook) open(ctx context.Context, sends []trigger.Send) (trigger.Program, error) {
	onChains := map[string]bool{}
	for _, send := range sends {
		for _, chain := range send.Chains {
			for _, step := range chain {
				onChains[step.Package] = true
			}
		}
	}
	source := trigger.Program{Linked: map[string]string{}, Other: b.other, Draw: b.drawExcerpt}
	var own, followed []*node
	for _, n := range b.graph.nodes {
		if maps.Copy(source.Linked, n.linked); n.reported {
			own = append(own, n)
			delete(onChains, n.path)
		}
	}
	for _, n := range b.graph.nodes {
		if onChains[n.path] && n.needsBodies() {
			followed = append(followed, n)
			delete(onChains, n.path)
		}
	}

	nodes := slices.Concat(own, followed)
	all, cut := make([]*sketch.Package, len(nodes)), make([]*cutSketch, len(nodes))
	err := inParallel(ctx, len(nodes), func(i int) (err error) {
		n := nodes[i]
		defer catch(n, &err)
		encoded := n.entry.sketch
		if !n.reported {
			cut[i] = b.sketchOf(n, n.isCut())
			encoded = cut[i].encoded
		}
		all[i] = mustDecodeSketch(n, encoded)
		return nil
	})
	for i, n := range nodes {
		if cut[i] != nil {
			b.cut[n.path] = cut[i]
		}
	}
	source.Own, source.Followed = all[:len(own)], all[len(own):]
	return source, err
}

func mustDecodeSketch(n *node, encoded []byte) *sketch.Package {
	sketched, err := sketch.Decode(encoded)
	if err != nil {
		panic(failure{internalError(n, err)})
	}
	return sketched
}

func (b *sketchbook) other(path string) *sketch.Package {
	n := b.graph.byID[path]
	if n == nil || !n.needsBodies() {
		return nil
	}
	whole := b.sketchOf(n, false)
	b.saveOne(whole)
	return mustDecodeSketch(n, whole.encoded)
}

func (b *sketchbook) sketchOf(n *node, isCut bool) *cutSketch {
	h := cache.NewHash("sketch")
	h.Bytes(n.key[:])
	h.Strings(strconv.FormatBool(isCut))
	h.Strings(b.tags()...)
	s := &cutSketch{node: n, key: h.Sum(), places: map[string]int{}}
	if n.sketch != nil && isCut == n.isCut() {
		s.encoded, s.isUnsaved = n.sketch, true
	} else if !b.cache.Recall(s.key, s.code) {
		c, err := b.checkAgain(n, isCut)
		if err != nil {
			panic(failure{err})
		}
		defer c.release()
		s.encoded, s.symbols, s.drawn, s.isUnsaved = b.draw(n, c).Encode(), nil, nil, true
	}
	for i, symbol := range s.symbols {
		s.places[symbol] = i + 1
	}
	return s
}

func (r *run) checkAgain(n *node, isCut bool) (c checked, err error) {
	src, err := r.open(n)
	if err != nil {
		return c, err
	}
	defer src.release()
	if isSame, err := r.load(src); err != nil {
		return c, err
	} else if !isSame || r.key(n, src) != n.key {
		return c, errChanged(n)
	}
	return r.parseAndCheck(n, src, isCut)
}

func (b *sketchbook) drawExcerpt(symbol string) *sketch.Package {
	path, name := sketch.Split(symbol)
	s := b.cut[path]
	if place := s.places[symbol]; place != 0 {
		return mustDecodeSketch(s.node, s.drawn[place-1])
	}
	c := s.node.reopen()
	excerpt, _ := s.node.mustHaveFacts().Excerpt(name)
	decl := b.mustCheckExcerpts(s.node, &c, []summary.Excerpt{excerpt})[0]
	defer c.release()
	drawn := sketch.DrawExcerpt(b.sketchUnit(s.node, c, s.node.mustHaveFacts().Excerpt), decl, symbol)
	s.symbols, s.drawn, s.isUnsaved = append(s.symbols, symbol), append(s.drawn, drawn.Encode()), true
	s.places[symbol] = len(s.drawn)
	return drawn
}

func (b *sketchbook) save() {
	for _, s := range b.cut {
		b.saveOne(s)
	}
}

func (b *sketchbook) saveOne(s *cutSketch) {
	if s.isUnsaved && s.node.matchesKey {
		b.cache.Store(s.key, s.code)
	}
}

func (r *run) draw(n *node, c checked) *sketch.Package {
	unit := r.sketchUnit(n, c, nil)
	unit.IsCut = func(decl *ast.FuncDecl) bool {
		_, isExcerpt := c.excerpts[decl]
		return isExcerpt && decl.Body == nil
	}
	return sketch.Draw(unit)
}

func (r *run) sketchUnit(n *node, c checked, find func(name string) (summary.Excerpt, bool)) sketch.Unit {
	return sketch.Unit{
		Fset: c.fset, Files: c.files, Pkg: c.pkg, Info: c.info, Lines: c.lines, Module: n.module.Path,
		IsStandard: func(path string) bool { return r.graph.byID[path] != nil && r.graph.byID[path].Standard },
		Build: build.Context{
			GOOS: r.settings.GOOS, GOARCH: r.settings.GOARCH, CgoEnabled: r.settings.CGO_ENABLED == "1", Compiler: "gc",
			BuildTags: r.tags(), ReleaseTags: build.Default.ReleaseTags, ToolTags: build.Default.ToolTags,
		},
		Ignored: n.absolute(n.IgnoredGoFiles),
		Fetch: func(name string, stub *ast.FuncDecl) *ast.FuncDecl {
			excerpt, ok := c.excerpts[stub]
			if find != nil {
				excerpt, ok = find(name)
			}
			if !ok {
				return nil
			}
			return r.mustCheckExcerpts(n, &c, []summary.Excerpt{excerpt})[0]
		},
	}
}
