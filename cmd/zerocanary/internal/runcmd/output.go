package runcmd

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/canary"
	"github.com/zerotelemetry/zerotelemetry/internal/base/display"
	"github.com/zerotelemetry/zerotelemetry/internal/base/files"
)

type streams struct{ out, err io.Writer }

// say writes text that is safe to print.
func (s streams) say(text string) {
	for line := range strings.SplitSeq(text, "\n") {
		fmt.Fprintln(s.err, "zerocanary:", line)
	}
}

// An output is a JSON file that the user may have asked for.
type output struct {
	streams
	path, what string
	private    bool // it holds payloads
}

type document interface {
	*canary.Artifact | *harFile | *proof
}

func (o output) stream() io.Writer {
	return map[string]io.Writer{"/dev/stdout": o.out, "/dev/stderr": o.err}[o.path]
}

// reserve saves a placeholder, so that an earlier run's pass does not outlive a
// run that is killed. A stream gets only the result.
func reserve[D document](o output, placeholder D) bool {
	if info, err := os.Stat(o.path); o.stream() != nil || err == nil && !info.Mode().IsRegular() && !info.IsDir() {
		return true
	}
	return save(o, placeholder)
}

// save says why, if it fails.
func save[D document](o output, value D) bool {
	if o.path == "" {
		return true
	}
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(value)
	content := []byte(display.JSON(text.String()))
	switch {
	case err != nil:
	case o.stream() != nil:
		_, err = o.stream().Write(content)
	case o.private:
		err = files.WritePrivate(o.path, content)
	default:
		err = files.Write(o.path, content)
	}
	if err != nil {
		o.say(display.Line(fmt.Sprintf("cannot write %s: %v", o.what, err)))
	}
	return err == nil
}
