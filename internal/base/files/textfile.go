package files

import (
	"bufio"
	"errors"
	"io"
	"math"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ErrTooLarge leaves it to the caller to name the limit and the cure.
var ErrTooLarge = errors.New("the text is too large")

// Read returns r as UTF-8, whatever its byte order mark says. The text must fit
// in limit bytes, as it is stored or as it is returned: UTF-16 may grow by half.
func Read(r io.Reader, limit int64) ([]byte, error) {
	stored := &io.LimitedReader{R: r, N: math.MaxInt64}
	buffered := bufio.NewReader(stored)
	start, err := buffered.Peek(2)
	if err != nil && err != io.EOF {
		return nil, err
	}
	content, err := io.ReadAll(io.LimitReader(transform.NewReader(buffered, unicode.BOMOverride(unmarked(start))), limit+limit/2+1))
	if size := int64(len(content)); size > limit+limit/2 || min(size, math.MaxInt64-stored.N) > limit {
		return nil, ErrTooLarge
	}
	return content, err
}

// ReadFile is [Read] for the file at path.
func ReadFile(path string, limit int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return Read(file, limit)
}

// unmarked decodes text that has no byte order mark. Configs in UTF-16 without
// one have always opened: YAML knows them by the zero byte of their first character.
func unmarked(start []byte) transform.Transformer {
	switch {
	case len(start) == 2 && start[0] == 0:
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM).NewDecoder()
	case len(start) == 2 && start[1] == 0:
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewDecoder()
	}
	return transform.Nop
}
