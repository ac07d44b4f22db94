package sink

import (
	"bytes"
	"slices"
	"strings"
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

func namesDeflate(encodings string) bool {
	return strings.Contains(strings.ToLower(encodings), "deflate")
}

func (v *visit) scanBody(body []byte, deflated bool) {
	v.scan("body", body)
	if deflated {
		// Many clients leave out the header by which the scanner knows the format.
		v.scan("body", slices.Concat(zlibHeader, body))
	}
	for _, format := range opaqueFormats {
		// A file is the whole body, or a part of a form.
		if bytes.HasPrefix(body, []byte(format.magic)) || bytes.Contains(body, []byte("\r\n\r\n"+format.magic)) {
			v.cannotRead("a body is encoded with " + format.name)
		}
	}
}
