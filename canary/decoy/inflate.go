package decoy

import (
	"bytes"
	"compress/flate"
	"compress/gzip"
	"encoding/binary"
	"io"
)

var (
	gzipMagic = []byte("\x1f\x8b\x08")
	// zlibMagic is deflate with the 32 KiB window that is every encoder's default.
	zlibMagic = []byte("\x78")
	zipMagic  = []byte("PK\x03\x04")
)

// attemptCost is the work of setting up a decompressor, in bytes.
const attemptCost = 64

// An inflater holds the decompressors of a scan, which are costly to make.
type inflater struct {
	source bytes.Reader
	gzip   *gzip.Reader
	flate  io.ReadCloser
	// total is the number of bytes inflated so far.
	total int
}

// inflate visits what the gzip, zlib and zip streams anywhere in l inflate to.
func (s *scan) inflate(l *layer) {
	s.inflateEach(l, gzipMagic, nameGzip)
	s.inflateEach(l, zlibMagic, nameZlib)
	s.inflateEach(l, zipMagic, nameZip)
	if isZlib(l.data) && l.data[0] != zlibMagic[0] {
		s.inflateAt(l, 0, nameZlib)
	}
}

func (s *scan) inflateEach(l *layer, magic []byte, format string) {
	for from := 0; s.work >= 0; {
		i := bytes.Index(l.data[from:], magic)
		if i < 0 {
			return
		}
		from += i
		if format == nameZlib && !isZlib(l.data[from:]) || format == nameZip && zipHeaderLen(l.data[from:]) == 0 {
			from++
		} else {
			from = s.inflateAt(l, from, format)
		}
	}
}

// isZlib reports whether data starts with a zlib header that needs no dictionary.
func isZlib(data []byte) bool {
	return len(data) > 2 && data[0]&0x8f == 8 && data[1]&0x20 == 0 && (int(data[0])<<8|int(data[1]))%31 == 0
}

// zipHeaderLen returns the length of the header of the zip entry at the start
// of data, or 0 unless the entry is deflated.
func zipHeaderLen(data []byte) int {
	const fixed, methodAt, nameLenAt, extraLenAt, deflated = 30, 8, 26, 28, 8
	field := func(at int) int { return int(binary.LittleEndian.Uint16(data[at:])) }
	if len(data) < fixed || field(methodAt) != deflated {
		return 0
	}
	return min(len(data), fixed+field(nameLenAt)+field(extraLenAt))
}

// inflateAt visits the stream at l.data[start], as far as it can be read: a
// receiver needs no checksum to read it. It returns where to look for the next.
func (s *scan) inflateAt(l *layer, start int, format string) int {
	z := &s.inflater
	if z.total > maxInflated {
		return len(l.data)
	}
	var out bytes.Buffer
	r, err := z.open(l.data[start:], format)
	if err == nil {
		_, err = out.ReadFrom(io.LimitReader(r, int64(maxInflated-z.total+1)))
	}
	end := len(l.data) - z.source.Len()
	if z.total += out.Len(); z.total > maxInflated {
		s.fail(errInflated)
		// Refuse quickly, but do not lose a value that stands at the start.
		out.Truncate(min(out.Len(), 1<<20))
	}
	s.work += workFactor * out.Len()
	if s.spend(attemptCost+end-start) && out.Len() >= min(s.shortest, gramLen) {
		s.descend(l, out.Bytes(), func(span) (span, []string) { return span{start, end}, []string{format} })
	}
	if err != nil {
		return start + 1
	}
	return end
}

func (z *inflater) open(data []byte, format string) (io.Reader, error) {
	if format == nameGzip {
		if z.gzip == nil {
			z.gzip = new(gzip.Reader)
		}
		z.source.Reset(data)
		return z.gzip, z.gzip.Reset(&z.source)
	}
	header := 2
	if format == nameZip {
		header = zipHeaderLen(data)
	}
	z.source.Reset(data[header:])
	if z.flate == nil {
		z.flate = flate.NewReader(&z.source)
	}
	return z.flate, z.flate.(flate.Resetter).Reset(&z.source, nil)
}
