package loader

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/internal/static/cache"
	"github.com/zerotelemetry/zerotelemetry/internal/static/trigger"
)

// Triggers returns those of each send. The answer is cached as a whole.
//
// A reported package is sketched when it is analysed. Of its dependencies, few
// are on the way to a send, so most of those are checked a second time.
func (p *Program) Triggers(ctx context.Context, sends []trigger.Send) (found []trigger.Answer, err error) {
	if len(sends) == 0 {
		return nil, nil
	}
	r, lines := p.run, p.run.graph.lineTable()
	sends = lines.inSketches(sends)
	key := r.triggersKey(sends)
	data, _ := r.cache.Get(key)
	if found, err = trigger.Decode(data); err != nil || len(found) != len(sends) {
		if data, err = r.findTriggers(ctx, sends); err != nil {
			return nil, err
		}
		r.cache.Put(key, data)
		found, err = trigger.Decode(data)
	}
	lines.restore(found)
	return found, err
}

func (r *run) findTriggers(ctx context.Context, sends []trigger.Send) (encoded []byte, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("could not work out the triggers: %v; this is a bug in zerotelemetry, please report it", cause)
			if failed, ok := cause.(failure); ok {
				err = failed.error
			}
		}
	}()
	defer spaceOutCollections()()
	book := &sketchbook{run: r, cut: map[string]*cutSketch{}}
	defer book.save()
	source, err := book.open(ctx, sends)
	if err != nil {
		return nil, err
	}
	return trigger.Encode(trigger.Find(source, sends)), nil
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
			if n.reported && !imported.Standard && connects[imported.index] {
				imported.isLikelyOnChain = true
			}
		}
	}
}

func (r *run) triggersKey(sends []trigger.Send) cache.Key {
	h := cache.NewHash("triggers")
	h.Strings(r.tags()...)
	for _, n := range r.graph.nodes {
		if !n.isOwn {
			h.Bytes(n.key[:])
		} else if n.reported {
			h.Bytes(n.entry.sketchSum[:])
			for _, name := range slices.Sorted(maps.Keys(n.linked)) {
				h.Strings(name, n.linked[name])
			}
		}
	}
	h.Bytes(trigger.EncodeSends(sends))
	return h.Sum()
}

// tags returns the build's tags. Those that are given replace those of GOFLAGS.
func (t *toolchain) tags() []string {
	if len(t.config.Tags) > 0 {
		return t.config.Tags
	}
	return strings.FieldsFunc(lastFlagValue(t.settings.GOFLAGS, "tags"), func(r rune) bool { return r == ',' || r == ' ' })
}
