package gateway

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/zerotelemetry/zerotelemetry/canary/gateway/internal/written"
)

const (
	maxWritten = 1 << 30
	// A file is scanned in pieces, which overlap so that no value is cut.
	filePiece   = 32 << 20
	fileOverlap = 64 << 10
)

func (r *runner) snapshotFiles(ctx context.Context) *written.Snapshot {
	var roots []written.Root
	for _, path := range r.options.Watch {
		roots = append(roots, written.Root{Path: path, Named: true})
	}
	if len(r.options.Command) > 0 {
		roots = append(roots, written.Root{Path: "."})
	}
	for _, root := range roots {
		r.report.Watched = append(r.report.Watched, root.Path)
	}
	return written.Take(ctx, roots)
}

// judgeFiles reports the canaries that were written to the watched files.
func (r *runner) judgeFiles(ctx context.Context, before *written.Snapshot) {
	changes, errs := before.Changes(ctx)
	room := int64(maxWritten)
	for _, change := range changes {
		if change.Size-change.From > room {
			errs = append(errs, fmt.Errorf("with %s, more than %d GiB was written; lower the gateway's log level", change.Path, maxWritten>>30))
			continue
		}
		room -= change.Size - change.From
		if err := r.judgeFile(ctx, change); err != nil && !errors.Is(err, fs.ErrNotExist) {
			errs = append(errs, err)
		}
	}
	for _, err := range errs {
		if ctx.Err() != nil {
			r.fail(errInterrupted)
		} else {
			r.fail(fmt.Errorf("a watched path was not scanned: %w", err))
		}
	}
}

func (r *runner) judgeFile(ctx context.Context, change written.Change) error {
	name := r.censor.line(change.Path)
	if change.New {
		for _, s := range r.scan([]byte(change.Path), nil) {
			r.found(s.trial, s.finding(Stored, "the name of the file "+name, "is in the name of "+name))
		}
	}
	f, err := os.Open(change.Path)
	if err != nil {
		return err
	}
	defer f.Close()
	for from := change.From; from < change.Size && ctx.Err() == nil; from += filePiece {
		data, err := io.ReadAll(io.NewSectionReader(f, from, min(filePiece+fileOverlap, change.Size-from)))
		if err != nil {
			return err
		}
		for _, s := range r.scan(data, nil) {
			where := "the file " + name
			if before, _, ok := bytes.Cut(data, []byte(s.value)); ok && from == 0 {
				where += fmt.Sprint(", line ", 1+bytes.Count(before, []byte("\n")))
			}
			r.found(s.trial, s.finding(Stored, where, "was written to "+name))
		}
	}
	return ctx.Err()
}
