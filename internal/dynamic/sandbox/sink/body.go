package sink

import (
	"bytes"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/canary/decoy"
)

// opaqueFormats are the first bytes of files that the scanner cannot unpack.
var opaqueFormats = []struct{ name, magic string }{
	{"zstd", "\x28\xb5\x2f\xfd"},
	{"xz", "\xfd7zXZ\x00"},
	{"bzip2", "BZh91AY&SY"},
	{"lz4", "\x04\x22\x4d\x18"},
	{"snappy", "\xff\x06\x00\x00sNaPpY"},
	{"7z", "7z\xbc\xaf\x27\x1c"},
}

var zlibHeader = []byte{0x78, 0x9c}

// maxHeld bounds the bytes that all connections together keep in memory.
const maxHeld = 2 * decoy.MaxSize

func (s *Sink) crowded() bool { return s.held.Load() > maxHeld }

// A body keeps what is written to it, as far as there is room.
type body struct {
	visit   *visit
	data    []byte
	dropped bool
}

func (b *body) Write(p []byte) (int, error) {
	switch {
	case b.dropped, len(b.data) > decoy.MaxSize: // the scanner reports that size
	case b.visit.crowded():
		b.dropped = true
		b.visit.cannotRead(fmt.Sprintf("more than %d MiB were being sent at once", maxHeld>>20))
	default:
		b.data = append(b.data, p...)
		b.visit.held.Add(int64(len(p)))
	}
	return len(p), nil
}

func (b *body) release() {
	b.visit.held.Add(-int64(len(b.data)))
	b.data = nil
}

// Packing returns the format of a file in data that the scanner cannot unpack,
// or "". A file is the whole body, or a part of a form.
func Packing(data []byte) string {
	for _, format := range opaqueFormats {
		if bytes.HasPrefix(data, []byte(format.magic)) || bytes.Contains(data, []byte("\r\n\r\n"+format.magic)) {
			return format.name
		}
	}
	return ""
}

func (v *visit) scanBody(body []byte, header http.Header) {
	v.scan("body", body)
	if strings.Contains(strings.ToLower(strings.Join(header["Content-Encoding"], ",")), "deflate") {
		// Many clients leave out the header by which the scanner knows the format.
		v.scan("body", slices.Concat(zlibHeader, body))
	}
	if format := Packing(body); format != "" {
		v.cannotRead("a body is encoded with " + format)
	}
}
