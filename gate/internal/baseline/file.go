package baseline

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/internal/base/display"
	"github.com/zerotelemetry/zerotelemetry/internal/base/files"
)

const (
	version     = 1
	maxFileSize = 64 << 20
)

type file struct {
	Version  int     `json:"version"`
	Baseline []Entry `json:"baseline"`
}

// Write stores entries at path, sorted and one to a line, so that a change of
// the file reads and merges well.
func Write(path string, entries []Entry) error {
	var b strings.Builder
	fmt.Fprintf(&b, "{\n  \"version\": %d,\n  \"baseline\": [", version)
	for i, entry := range slices.SortedFunc(slices.Values(entries), compare) {
		line, err := json.Marshal(entry)
		if err != nil {
			return err
		}
		if i > 0 {
			b.WriteByte(',')
		}
		b.WriteString("\n    " + display.JSON(string(line)))
	}
	b.WriteString("\n  ]\n}\n")
	return files.Write(path, []byte(b.String()))
}

// Read returns the entries stored at path.
func Read(path string) ([]Entry, error) {
	content, err := files.ReadFile(path, maxFileSize)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("the baseline %s does not exist; create it with -write-baseline", path)
	}
	if errors.Is(err, files.ErrTooLarge) {
		return nil, fmt.Errorf("%s is over %d MB; check that it is the baseline", path, maxFileSize>>20)
	}
	if err != nil {
		return nil, fmt.Errorf("reading the baseline: %w", err)
	}
	var stored file
	err = json.Unmarshal(content, &stored)
	if stored.Version > version {
		return nil, fmt.Errorf("%s: the baseline has version %d and this program reads version %d; upgrade zerotelemetry", path, stored.Version, version)
	}
	if err == nil {
		err = stored.validate()
	}
	if err != nil {
		return nil, fmt.Errorf("%s%s: the baseline is damaged: %s; restore it, or write it again with -write-baseline", path, lineOf(err, content), describe(err, content))
	}
	return stored.Baseline, nil
}

func (f file) validate() error {
	if f.Version != version || f.Baseline == nil {
		return errors.New(`it needs "version": 1 and a "baseline" list`)
	}
	for i, entry := range f.Baseline {
		if entry.Kind == "" || entry.Package == "" || entry.Target == "" {
			return fmt.Errorf("entry %d lacks its kind, package or target", i+1)
		}
	}
	return nil
}

func describe(err error, content []byte) string {
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return "a JSON " + mismatch.Value + " is out of place"
	}
	if bytes.Contains(content, []byte("\n<<<<<<<")) {
		return "it holds a merge conflict"
	}
	return err.Error()
}

// lineOf returns ":line" for an error that has a place in content.
func lineOf(err error, content []byte) string {
	var offset int64
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		offset = syntax.Offset
	} else if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		offset = mismatch.Offset
	} else {
		return ""
	}
	return fmt.Sprintf(":%d", 1+bytes.Count(content[:min(offset, int64(len(content)))], []byte("\n")))
}
