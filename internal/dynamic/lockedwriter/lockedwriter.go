// Package lockedwriter lets several goroutines share one stream.
package lockedwriter

import (
	"io"
	"sync"
)

// New returns a writer that passes each write to w whole, one at a time.
func New(w io.Writer) io.Writer { return &writer{w: w} }

type writer struct {
	mu sync.Mutex
	w  io.Writer
}

func (l *writer) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.w.Write(p)
}
