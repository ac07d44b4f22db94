package capture

import (
	"bytes"
	"cmp"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/internal/dynamic/sandbox/sink"
)

// maxStreams bounds the places in a body that are tried as compressed data.
const maxStreams = 1000

// decode undoes a body's compression, and names any that is left.
func decode(body []byte, header http.Header) (decoded []byte, left string) {
	if len(body) == 0 {
		return nil, ""
	}
	encodings := strings.FieldsFunc(strings.ToLower(strings.Join(header["Content-Encoding"], ",")), func(r rune) bool { return r == ',' || r == ' ' })
	for _, encoding := range slices.Backward(encodings) {
		switch encoding {
		case "gzip", "x-gzip", "deflate":
			r, _ := openStream(body)
			if r == nil && encoding == "deflate" { // many clients leave out the zlib header
				r = flate.NewReader(bytes.NewReader(body))
			}
			if r == nil {
				continue
			}
			if inflated, err := io.ReadAll(io.LimitReader(r, maxDecoded)); err == nil || len(inflated) > 0 {
				body = inflated
			}
		case "identity", "utf-8", "base64", "aws-chunked":
		default:
			return body, encoding
		}
	}
	body = clip(inflateStreams(body), maxDecoded)
	if left = strings.ToLower(header.Get("Grpc-Encoding")); slices.Contains([]string{"identity", "gzip", "deflate"}, left) {
		left = ""
	}
	return body, cmp.Or(left, sink.Packing(body))
}

// inflateStreams puts its content in the place of each gzip or zlib stream that
// no header announces: a whole body, a file in a form, a gRPC message.
func inflateStreams(data []byte) []byte {
	var out []byte
	done, room := 0, int64(maxDecoded)
	for at, tries := 0, 0; at < len(data) && tries < maxStreams && room > 0; at++ {
		if !isGzip(data[at:]) && !isZlib(data[at:]) {
			continue
		}
		tries++
		r, source := openStream(data[at:])
		if r == nil {
			continue
		}
		if z, ok := r.(*gzip.Reader); ok {
			z.Multistream(false) // or it would read on into what follows
		}
		inflated, err := io.ReadAll(io.LimitReader(r, room))
		room -= int64(len(inflated))
		// Text can begin like zlib, so that counts only with its checksum.
		if err == nil || len(inflated) > 0 && isGzip(data[at:]) {
			out = append(append(out, data[done:at]...), inflated...)
			done = len(data) - source.Len()
			at = done - 1
		}
	}
	if done == 0 {
		return data
	}
	return append(out, data[done:]...)
}

func isGzip(data []byte) bool { return len(data) > 2 && string(data[:3]) == "\x1f\x8b\x08" }

// isZlib knows the headers with the window that is every encoder's default.
func isZlib(data []byte) bool {
	return len(data) > 1 && data[0] == 0x78 && strings.IndexByte("\x01\x5e\x9c\xda", data[1]) >= 0
}

// openStream reads the start of data as gzip or zlib, through source. It returns
// nil if it is neither.
func openStream(data []byte) (r io.Reader, source *bytes.Reader) {
	var err error
	if source = bytes.NewReader(data); isGzip(data) {
		r, err = gzip.NewReader(source)
	} else {
		r, err = zlib.NewReader(source)
	}
	if err != nil {
		return nil, nil
	}
	return r, source
}
