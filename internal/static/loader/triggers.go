package loader

import (
	"context"
	"errors"
	"fmt"
	"go/build"
	"maps"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/zerotelemetry/zerotelemetry/internal/static/cache"
	"github.com/zerotelemetry/zerotelemetry/internal/static/trigger"
	"github.com/zerotelemetry/zerotelemetry/internal/static/trigger/sketch"
)

// Triggers returns those of each send. The answer is cached as a whole.
//
// A reported package is sketched when it is analysed. Of its dependencies, few
// are on the way to a send, so most of those are checked a second time.
func (p *Program) Triggers(ctx context.Context, sends []trigger.Send) (found []trigger.Answer, err error) {
	if len(sends) == 0 {
		return nil, nil
	}
	r := p.run
	key := r.triggersKey(sends)
	if data, ok := r.cache.Get(key); ok {
		if found, err := trigger.Decode(data); err == nil && len(found) == len(sends) {
			return found, nil
		}
	}
	source, err := r.sketches(ctx, sends)
	if err != nil {
		return nil, err
	}
	source.Other = func(path string) *sketch.Package {
		n := r.graph.byID[path]
		if n == nil || !n.needsBodies() || err != nil {
			return nil
		}
		var sketched *sketch.Package
		sketched, err = r.sketchOf(n)
		return sketched
	}
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("could not work out the triggers: %v; this is a bug in zerotelemetry, please report it", cause)
		}
	}()
	if found = trigger.Find(source, sends); err != nil {
		return nil, err
	}
	r.cache.Put(key, trigger.Encode(found))
	return found, nil
}

// markLikelyOnChains picks the dependencies that are worth sketching while their
// syntax is at hand, which costs a sixth of checking them again: those that the
// module imports, and that import the network or are built on it in their own
// module. It changes no answer.
func (g *graph) markLikelyOnChains() {
	connects := make([]bool, len(g.nodes))
	for _, n := range g.nodes {
		for _, imported := range n.imports {
			connects[n.index] = connects[n.index] || imported.path == "net" || imported.path == "net/http" ||
				!imported.Standard && imported.module.Path == n.module.Path && connects[imported.index]
			if n.reported && !imported.Standard && connects[imported.index] && imported.needsBodies() {
				imported.isLikelyOnChain = true
			}
		}
	}
}

func (r *run) triggersKey(sends []trigger.Send) cache.Key {
	h := cache.NewHash("triggers")
	h.Strings(r.tags()...)
	for _, n := range r.graph.nodes {
		h.Bytes(n.key[:])
	}
	h.Bytes(trigger.EncodeSends(sends))
	return h.Sum()
}

func (r *run) sketches(ctx context.Context, sends []trigger.Send) (trigger.Program, error) {
	onChains := map[string]bool{}
	for _, send := range sends {
		for _, chain := range send.Chains {
			for _, step := range chain {
				onChains[step.Package] = true
			}
		}
	}
	source := trigger.Program{Linked: map[string]string{}}
	var own, followed []*node
	for _, n := range r.graph.nodes {
		if maps.Copy(source.Linked, n.linked); n.reported {
			own = append(own, n)
			delete(onChains, n.path)
		}
	}
	for _, n := range r.graph.nodes {
		if onChains[n.path] && n.needsBodies() {
			followed = append(followed, n)
			delete(onChains, n.path)
		}
	}

	nodes := slices.Concat(own, followed)
	all, failures := make([]*sketch.Package, len(nodes)), make([]error, len(nodes))
	todo := make(chan int)
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for i := range todo {
				all[i], failures[i] = r.sketchOf(nodes[i])
			}
		})
	}
	for i := 0; i < len(nodes) && ctx.Err() == nil; i++ {
		todo <- i
	}
	close(todo)
	if workers.Wait(); ctx.Err() != nil {
		return source, context.Cause(ctx)
	}
	source.Own, source.Followed = all[:len(own)], all[len(own):]
	return source, joinErrors(failures)
}

func (r *run) sketchOf(n *node) (sketched *sketch.Package, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = internalError(n, fmt.Errorf("%v", cause))
		}
	}()
	if n.reported {
		return sketch.Decode(n.entry.sketch)
	}
	h := cache.NewHash("sketch")
	h.Bytes(n.key[:])
	h.Strings(r.tags()...)
	key := h.Sum()
	if n.sketch != nil {
		r.cache.Put(key, n.sketch)
		return sketch.Decode(n.sketch)
	}
	if data, ok := r.cache.Get(key); ok {
		if sketched, err := sketch.Decode(data); err == nil {
			return sketched, nil
		}
	}
	src, err := r.open(n)
	if err != nil {
		return nil, err
	}
	defer src.release()
	if isSame, err := r.load(src); err != nil {
		return nil, err
	} else if !isSame || r.key(n, src) != n.key {
		return nil, errors.New("a file of " + n.path + " changed during the check; run it again")
	}
	c, err := r.parseAndCheck(n, src)
	if err != nil {
		return nil, err
	}
	defer c.release()
	if sketched = r.draw(n, c); r.cache != nil {
		r.cache.Put(key, sketched.Encode())
	}
	return sketched, nil
}

func (r *run) draw(n *node, c checked) *sketch.Package {
	return sketch.Draw(sketch.Unit{
		Fset: c.fset, Files: c.files, Pkg: c.pkg, Info: c.info, Module: n.module.Path,
		IsStandard: func(path string) bool { return r.graph.byID[path] != nil && r.graph.byID[path].Standard },
		Build: build.Context{
			GOOS: r.settings.GOOS, GOARCH: r.settings.GOARCH, CgoEnabled: r.settings.CGO_ENABLED == "1", Compiler: "gc",
			BuildTags: r.tags(), ReleaseTags: build.Default.ReleaseTags, ToolTags: build.Default.ToolTags,
		},
		Ignored: n.absolute(n.IgnoredGoFiles),
	})
}

// tags returns the build's tags. Those that are given replace those of GOFLAGS.
func (t *toolchain) tags() []string {
	if len(t.config.Tags) > 0 {
		return t.config.Tags
	}
	return strings.FieldsFunc(lastFlagValue(t.settings.GOFLAGS, "tags"), func(r rune) bool { return r == ',' || r == ' ' })
}
