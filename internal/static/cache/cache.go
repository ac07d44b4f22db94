// Package cache is a content-addressed store on disk.
//
// It can only save time. Whatever goes wrong, be it a damaged entry, a full
// or read-only disk or a killed writer, Get reports a miss and Put does
// nothing. Any number of processes may share one directory without locks.
package cache

import (
	"encoding/binary"
	"encoding/hex"
	"errors"
	"hash/crc32"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"
)

const (
	// EnvVar names the cache's directory; the value "off" disables it.
	EnvVar = "ZEROTELEMETRY_CACHE"

	// layout versions the stored format. Nothing outside this folder is
	// touched, so the user may name a directory that holds other things.
	layout = "entries-v1"

	checksumSize = 4
	maxEntrySize = 1 << 30
)

// Cache is safe for concurrent use. A nil Cache stores nothing.
type Cache struct{ dir string }

// Open returns the cache that the environment asks for, or nil if it is off.
func Open() *Cache { return OpenDir(os.Getenv(EnvVar)) }

// IsOff reports whether a value of EnvVar disables the cache.
func IsOff(dir string) bool { return strings.EqualFold(dir, "off") }

// OpenDir is Open for a given value of EnvVar. A relative directory is taken
// from the working directory.
func OpenDir(dir string) *Cache {
	if IsOff(dir) || BuildID() == "" {
		return nil
	}
	if dir == "" {
		user, err := os.UserCacheDir()
		if err != nil {
			return nil
		}
		dir = filepath.Join(user, "zerotelemetry")
	}
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil
	}
	return &Cache{dir: filepath.Join(dir, layout)}
}

// Get returns what Put stored under key, if it is there and intact.
func (c *Cache) Get(key Key) ([]byte, bool) {
	if c == nil {
		return nil, false
	}
	name := c.path(key)
	file, err := os.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0) // or a pipe would hang
	if err != nil {
		return nil, false
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() || info.Size() < checksumSize || info.Size() > maxEntrySize {
		return nil, false
	}
	stored := make([]byte, info.Size())
	if _, err := io.ReadFull(file, stored); err != nil {
		return nil, false
	}
	data := stored[checksumSize:]
	if binary.LittleEndian.Uint32(stored) != checksum(key, data) {
		return nil, false
	}
	if now := time.Now(); now.Sub(info.ModTime()) > touchInterval {
		_ = os.Chtimes(name, now, now) // tells Trim that the entry is in use
	}
	return data, true
}

var spareBuffers = sync.Pool{New: func() any { return new([]byte) }}

// Put stores data under key. Readers see all of the entry or none of it.
func (c *Cache) Put(key Key, data []byte) {
	if c == nil {
		return
	}
	name := c.path(key)
	temp := name + ".tmp" + strconv.FormatUint(rand.Uint64(), 36)
	buffer := spareBuffers.Get().(*[]byte)
	defer spareBuffers.Put(buffer)
	stored := append(binary.LittleEndian.AppendUint32((*buffer)[:0], checksum(key, data)), data...)
	*buffer = stored

	// There is no fsync: the checksum catches what a power cut leaves behind.
	err := os.WriteFile(temp, stored, 0o666)
	if errors.Is(err, fs.ErrNotExist) && os.MkdirAll(filepath.Dir(name), 0o777) == nil {
		err = os.WriteFile(temp, stored, 0o666)
	}
	if err != nil || os.Rename(temp, name) != nil {
		_ = os.Remove(temp)
	}
}

func (c *Cache) path(key Key) string {
	name := hex.EncodeToString(key[:])
	return filepath.Join(c.dir, name[:1], name)
}

// checksum covers the key too, so an entry under a wrong name is damaged.
func checksum(key Key, data []byte) uint32 {
	return crc32.Update(crc32.ChecksumIEEE(key[:]), crc32.IEEETable, data)
}
