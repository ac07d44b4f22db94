package loader

import (
	"crypto/sha256"
	"encoding/binary"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/zerotelemetry/zerotelemetry/internal/static/cache"
)

// digests remembers what the files of packages hash to, by their names, sizes
// and times, so that no project reads them again. Keys still cover only
// contents: a cache that is carried to another machine hashes them once more.
type digests struct {
	mu      sync.Mutex
	stored  map[cache.Key]cache.Key
	used    map[cache.Key]cache.Key
	isStale bool
}

// maxDigests is a megabyte of them. Past it, only those of the last run are kept.
const maxDigests = 16 << 10

func digestsKey() cache.Key { return cache.NewHash("digests").Sum() }

func readDigests(store *cache.Cache) *digests {
	const size = len(cache.Key{})
	data, _ := store.Get(digestsKey())
	d := &digests{stored: make(map[cache.Key]cache.Key, len(data)/(2*size)), used: map[cache.Key]cache.Key{}}
	for ; len(data) >= 2*size; data = data[2*size:] {
		d.stored[cache.Key(data)] = cache.Key(data[size:])
	}
	return d
}

func (d *digests) recall(stamp cache.Key) (cache.Key, bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	digest, ok := d.stored[stamp]
	if ok {
		d.used[stamp] = digest
	}
	return digest, ok
}

func (d *digests) remember(stamp, digest cache.Key) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.stored[stamp], d.used[stamp], d.isStale = digest, digest, true
}

// save may undo that of a concurrent run, which then only hashes some files again.
func (d *digests) save(store *cache.Cache) {
	if !d.isStale {
		return
	}
	kept := d.stored
	if len(kept) > maxDigests {
		kept = d.used
	}
	var data []byte
	for stamp, digest := range kept {
		data = append(append(data, stamp[:]...), digest[:]...)
	}
	store.Put(digestsKey(), data)
}

// isInstalled reports whether a package comes with Go or from the module cache.
func (t *toolchain) isInstalled(n *node) bool {
	modules := t.settings.GOMODCACHE
	return n.Standard || modules != "" && strings.HasPrefix(n.Dir, modules+string(filepath.Separator))
}

// open returns a node's inputs with their digest. Their content may be left for fill.
func (r *run) open(n *node) (*sources, error) {
	s := newSources(n.absolute(n.inputs()))
	if r.cache == nil {
		return s, nil
	}
	stamp, isTrusted := s.stamp(r.isInstalled(n))
	if isTrusted = isTrusted && len(r.overlay) == 0; isTrusted {
		if s.digest, s.isRecalled = r.digests.recall(stamp); s.isRecalled {
			return s, nil
		}
	}
	if err := r.fill(s); err != nil {
		return nil, err
	}
	if s.digest = s.hash(); isTrusted {
		r.digests.remember(stamp, s.digest)
	}
	return s, nil
}

// settling is longer than any file system's clock tick. Until it has passed, a
// file can change again and keep its times. Tests shorten it.
var settling = 3 * time.Second

// stamp sums up the files without reading them. A copy or a checkout can keep a
// file's size and time of writing, so outside installed packages a stamp is
// trusted only with the time of the last change, which no program can set.
func (s *sources) stamp(isInstalled bool) (stamp cache.Key, isTrusted bool) {
	var data []byte
	for _, file := range s.files {
		info, err := os.Stat(file.name)
		if err != nil {
			return stamp, false // reading it will say why
		}
		changed, isKnown := changeTime(info)
		if !isKnown && !isInstalled || time.Since(changed) < settling {
			return stamp, false
		}
		data, s.size = append(append(data, file.name...), 0), s.size+info.Size()
		for _, n := range [...]int64{info.Size(), info.ModTime().UnixNano(), changed.UnixNano()} {
			data = binary.AppendVarint(data, n)
		}
	}
	return sha256.Sum256(data), true
}

func (s *sources) hash() cache.Key {
	h := cache.NewHash("files")
	for _, file := range s.files {
		h.Strings(file.name)
		h.Bytes(file.content)
	}
	return h.Sum()
}

// load fills in the content, and reports whether it is what the digest stands for.
func (r *run) load(s *sources) (isSame bool, err error) {
	if err := r.fill(s); err != nil {
		return false, err
	}
	return !s.isRecalled || s.hash() == s.digest, nil
}

// cgoSawSame reports whether the files that cgo read for itself are still those
// that were hashed.
func (r *run) cgoSawSame(n *node, src *sources) bool {
	if n.Standard || !n.usesCgo() {
		return true
	}
	again, err := r.read(n, n.inputs())
	if err != nil {
		return false
	}
	defer again.release()
	return again.hash() == src.digest
}
