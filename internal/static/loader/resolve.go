package loader

import (
	"context"
	"crypto/sha256"
	"fmt"
	"go/types"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/zerotelemetry/zerotelemetry/internal/static/cache"
	"github.com/zerotelemetry/zerotelemetry/internal/static/egress"
	"github.com/zerotelemetry/zerotelemetry/internal/static/loader/typedata"
	"github.com/zerotelemetry/zerotelemetry/internal/static/summary"
)

// A run gives each node of one graph its entry.
type run struct {
	*toolchain
	graph     *graph
	cache     *cache.Cache
	digests   *digests
	generated func() (map[string]*generated, error)
	index     egress.Index
}

func newRun(ctx context.Context, tool *toolchain, g *graph, store *cache.Cache) *run {
	return &run{
		toolchain: tool, graph: g, cache: store, digests: readDigests(store),
		generated: sync.OnceValues(func() (map[string]*generated, error) { return tool.runCgo(ctx, g) }),
	}
}

// resolve takes a node's entry from the cache, or else analyses the package.
func (r *run) resolve(n *node) (err error) {
	if n.path == "unsafe" {
		r.offerTypes(n)
		return nil
	}
	defer catch(n, &err)
	src, err := r.open(n)
	if err != nil {
		return err
	}
	defer src.release()
	if n.key = r.key(n, src); n.canWait(src) {
		r.putOff(n, src.digest)
	} else if err := r.fetchEntry(n, src); err != nil {
		return err
	}
	noteSourceSize(n, src.size)
	r.publish(n)
	return nil
}

func (r *run) fetchEntry(n *node, src *sources) error {
	if n.matchesKey = r.cache.Recall(n.key, n.entry.code); n.matchesKey {
		return nil
	}
	// The bytes that are hashed must be the bytes that are parsed, or an
	// edit during the run could leave an entry under the wrong key.
	isSame, err := r.load(src)
	if err != nil {
		return err
	} else if !isSame && n.Standard { // its importers have gone by its key
		return errChanged(n)
	}
	if n.entry, err = r.analyse(n, src); err != nil {
		return err
	}
	n.analysed, n.matchesKey, n.isUnsaved = true, r.cache != nil && isSame && r.cgoSawSame(n, src), n.isCut()
	if n.matchesKey && !n.isUnsaved {
		r.cache.Store(n.key, n.entry.code)
	}
	return nil
}

// canWait reports whether a node's entry may never be needed. A rerun needs few of
// the standard library's, and no run needs most of those that only it can import.
func (n *node) canWait(src *sources) bool {
	return n.Standard && (src.isRecalled || strings.Contains(n.path, "internal/") || strings.HasPrefix(n.path, "vendor/"))
}

// putOff leaves a node's entry to be fetched when its types are first asked for.
func (r *run) putOff(n *node, digest cache.Key) {
	n.awaitEntry = sync.OnceValue(func() error {
		src := newSources(n.absolute(n.inputs()))
		defer src.release()
		src.digest, src.isRecalled = digest, r.cache != nil
		return r.fetchEntry(n, src)
	})
}

// key covers what imports offer rather than their own keys, so an edit that does
// not change a package's types stops there.
func (r *run) key(n *node, src *sources) cache.Key {
	if r.cache == nil {
		return cache.Key{}
	}
	h := cache.NewHash("package")
	s := r.settings
	h.Strings(s.GOOS, s.GOARCH, s.GOVERSION, s.GOEXPERIMENT, s.CGO_ENABLED)
	h.Strings(n.path, n.module.Path, n.module.GoVersion, strconv.FormatBool(n.Standard), strconv.FormatBool(n.reported), strconv.FormatBool(n.isOwn), strconv.FormatBool(n.module.isPublished()))
	if n.usesCgo() && !n.Standard {
		// Tags choose among #cgo lines.
		h.Strings(s.CC, s.CGO_CFLAGS, s.CGO_CPPFLAGS, s.PKG_CONFIG, s.GOFLAGS)
		h.Strings(r.config.Tags...)
	}
	h.Bytes(src.digest[:])
	if n.reported && len(n.IgnoredGoFiles) > 0 {
		// Whether a tag is a switch depends on the files that it would bring in.
		h.Strings(r.tags()...)
		for _, name := range n.absolute(n.IgnoredGoFiles) {
			content, _ := os.ReadFile(name)
			h.Strings(name)
			h.Bytes(content)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(n.linked)) {
		h.Strings(name, n.linked[name])
	}
	for _, written := range slices.Sorted(maps.Keys(n.ImportMap)) {
		h.Strings(written, n.ImportMap[written])
	}
	for _, imported := range n.imports {
		h.Strings(imported.path)
		h.Bytes(imported.typesDigest[:])
		h.Strings(strconv.FormatBool(!imported.Standard && imported.mustHaveFacts().CanSend))
	}
	return h.Sum()
}

// publish offers a node's entry to its importers. Most runs decode few entries.
func (r *run) publish(n *node) {
	n.typesDigest = r.digestTypes(n)
	r.offerFacts(n)
	r.offerTypes(n)
}

func (r *run) digestTypes(n *node) cache.Key {
	if n.Standard {
		return n.key // whether or not it has its entry yet
	}
	digest := sha256.New()
	digest.Write(append(n.entry.typesSum[:], n.module.Path...))
	for _, path := range n.entry.mentioned {
		digest.Write(r.graph.find(n, path).typesDigest[:])
	}
	return cache.Key(digest.Sum(nil))
}

// offerFacts also frees the facts that were decoded before.
func (r *run) offerFacts(n *node) {
	n.facts = sync.OnceValues(func() (*summary.Package, error) { return r.decodeFacts(n) })
}

// offerTypes also frees the types that were decoded before.
func (r *run) offerTypes(n *node) {
	if n.path == "unsafe" {
		n.types = func() (*types.Package, error) { return types.Unsafe, nil }
		return
	}
	n.types = sync.OnceValues(func() (*types.Package, error) {
		if n.awaitEntry != nil {
			if err := n.awaitEntry(); err != nil {
				return nil, err
			}
		}
		mentioned := make([]*types.Package, len(n.entry.mentioned))
		for i, path := range n.entry.mentioned {
			var err error
			if mentioned[i], err = r.graph.find(n, path).types(); err != nil {
				return nil, err
			}
		}
		return typedata.Decode(n.path, n.entry.types, mentioned)
	})
}

// A failure is an error that is panicked through the engine.
type failure struct{ error }

// catch is deferred by whatever works on a node.
func catch(n *node, err *error) {
	switch cause := recover().(type) {
	case nil:
	case failure:
		*err = cause.error
	default:
		*err = internalError(n, fmt.Errorf("%v", cause))
	}
}

func internalError(n *node, cause error) error {
	return fmt.Errorf("could not analyse %s: %w; this is a bug in zerotelemetry, please report it", n.path, cause)
}
