package files

import (
	"errors"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ErrTooLarge leaves it to the caller to name the limit and the cure.
var ErrTooLarge = errors.New("the text is too large")

// Read returns r as UTF-8 of at most limit bytes, whatever its byte order mark says.
func Read(r io.Reader, limit int64) ([]byte, error) {
	content, err := io.ReadAll(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), limit+1))
	if int64(len(content)) > limit {
		return nil, ErrTooLarge
	}
	return content, err
}
