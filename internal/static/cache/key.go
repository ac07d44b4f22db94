package cache

import (
	"crypto/sha256"
	"encoding/binary"
	"hash"
)

// Key names an entry by everything that its content depends on.
type Key [sha256.Size]byte

// Hash builds a Key. Each value is framed by its length, so different
// sequences of values give different keys.
type Hash struct {
	state  hash.Hash
	buffer []byte
}

// NewHash starts a key for one kind of entry. It already holds BuildID.
func NewHash(kind string) *Hash {
	h := &Hash{state: sha256.New()}
	h.Strings(BuildID(), kind)
	return h
}

// Strings adds a list of strings.
func (h *Hash) Strings(values ...string) {
	h.buffer = binary.AppendUvarint(h.buffer[:0], uint64(len(values)))
	for _, value := range values {
		h.buffer = append(binary.AppendUvarint(h.buffer, uint64(len(value))), value...)
	}
	h.state.Write(h.buffer)
}

// Bytes adds one value, such as a file's content or another key.
func (h *Hash) Bytes(value []byte) {
	h.buffer = binary.AppendUvarint(h.buffer[:0], uint64(len(value)))
	h.state.Write(h.buffer)
	h.state.Write(value)
}

// Sum returns the key of the values added so far.
func (h *Hash) Sum() Key { return Key(h.state.Sum(h.buffer[:0])) }
