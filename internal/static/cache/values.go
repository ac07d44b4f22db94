package cache

import "github.com/zerotelemetry/zerotelemetry/internal/static/wire"

// Store is [Cache.Put] for what describe shows to a coder.
func (c *Cache) Store(key Key, describe func(*wire.Coder)) {
	if c != nil {
		wire.Lend(describe, func(data []byte) { c.Put(key, data) })
	}
}

// Recall undoes [Cache.Store]. If it reports false, it may have filled in a part.
func (c *Cache) Recall(key Key, describe func(*wire.Coder)) bool {
	data, ok := c.Get(key)
	return ok && wire.Decode(data, describe) == nil
}
