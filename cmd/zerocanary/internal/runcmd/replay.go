package runcmd

import (
	"fmt"
	"io"
	"os"
	"sync"

	"golang.org/x/term"
)

const maxReplayed = 16 << 20

// A replay gives each run the same input. It reads only as far as a run does,
// since the input may be a pipe that never ends.
type replay struct {
	source  io.Reader // nil for none
	reading sync.Mutex

	mu       sync.Mutex
	kept     []byte
	ended    bool
	overflow bool
}

func newReplay(source io.Reader) *replay {
	if f, ok := source.(*os.File); ok && term.IsTerminal(int(f.Fd())) {
		source = nil // the prompts are not shown
	}
	return &replay{source: source}
}

func (r *replay) reader() io.Reader {
	if r.source == nil {
		return nil
	}
	return io.NewSectionReader(r, 0, 2*maxReplayed)
}

// ReadAt may return less than was asked for, as a pipe does.
func (r *replay) ReadAt(p []byte, offset int64) (int, error) {
	if n, err := r.recall(p, offset); n > 0 || err != nil {
		return n, err
	}
	r.reading.Lock()
	defer r.reading.Unlock()
	if n, err := r.recall(p, offset); n > 0 || err != nil {
		return n, err // an earlier run's reader fetched it
	}
	n, err := r.source.Read(p)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.kept = append(r.kept, p[:n]...)
	r.overflow = len(r.kept) > maxReplayed
	r.ended = err != nil || r.overflow
	return n, nil
}

func (r *replay) recall(p []byte, offset int64) (int, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if n := copy(p, r.kept[offset:]); n > 0 || !r.ended {
		return n, nil
	}
	return 0, io.EOF
}

func (r *replay) err() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.overflow {
		return fmt.Errorf("each run gets the same standard input, of at most %d MiB; have the command read a file", maxReplayed>>20)
	}
	return nil
}
