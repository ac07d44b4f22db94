package pages

import (
	"github.com/zerotelemetry/zerotelemetry/internal/static/cache"
	"github.com/zerotelemetry/zerotelemetry/internal/static/wire"
)

// storedLoads is [loadsInStrings], which parses a whole package, by way of a cache.
func storedLoads(store *cache.Cache, sources []source, blanks []Kind) (loads []Load) {
	code := func(c *wire.Coder) { wire.List(c, &loads, codeLoad) }
	h := cache.NewHash("pages")
	h.Bytes(wire.Encode(func(c *wire.Coder) { wire.List(c, &blanks, wire.Text) }))
	for _, src := range sources {
		h.Strings(src.path)
		h.Bytes(src.content)
	}
	key := h.Sum()
	if !store.Recall(key, code) {
		loads = loadsInStrings(sources, blanks)
		store.Store(key, code)
	}
	return loads
}

func codeLoad(c *wire.Coder, l *Load) {
	wire.Text(c, &l.Kind)
	wire.Text(c, &l.Host)
	wire.Text(c, &l.URL)
	wire.Text(c, &l.File)
	wire.Number(c, &l.Line)
}
