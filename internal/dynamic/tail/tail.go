// Package tail keeps the end of what a command wrote, to show if it fails.
package tail

import "strings"

// A Buffer keeps the last Limit bytes that were written to it.
type Buffer struct {
	Limit int
	data  []byte
}

func (b *Buffer) Write(p []byte) (int, error) {
	b.data = append(b.data, p...)
	b.data = b.data[max(len(b.data)-b.Limit, 0):]
	return len(p), nil
}

// Text returns them without the space around them.
func (b *Buffer) Text() string { return strings.TrimSpace(string(b.data)) }
