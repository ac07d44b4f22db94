package mcptrap

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"

	"github.com/zerotelemetry/zerotelemetry/canary/trap"
	"github.com/zerotelemetry/zerotelemetry/internal/dynamic/lockedwriter"
)

// maxLine leaves room for a call that is too large to be refused by its id.
const maxLine = 4 * trap.MaxCallSize

var errLongLine = fmt.Errorf("it is larger than %d MiB", maxLine>>20)

// A message is a JSON-RPC request, notification or response.
type message struct {
	Version string          `json:"jsonrpc"`
	ID      json.RawMessage `json:"id,omitempty"`
	Method  string          `json:"method,omitempty"`
	Params  json.RawMessage `json:"params,omitempty"`
	Result  json.RawMessage `json:"result,omitempty"`
	Error   json.RawMessage `json:"error,omitempty"`
}

// key returns the id in one spelling, since a peer may escape a string anew.
func (m message) key() string {
	var text string
	if json.Unmarshal(m.ID, &text) == nil {
		return `"` + text
	}
	return string(m.ID)
}

// readLine returns a line without the space around it. It skips a long one.
func readLine(r *bufio.Reader) ([]byte, error) {
	var line []byte
	for size := 0; ; {
		part, err := r.ReadSlice('\n')
		if size += len(part); size <= maxLine {
			line = append(line, part...)
		}
		switch {
		case err == bufio.ErrBufferFull:
		case size > maxLine:
			return nil, errLongLine
		default:
			return bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff"))), err
		}
	}
}

// A lineWriter keeps the lines of several goroutines apart.
type lineWriter struct{ w io.Writer }

func newLineWriter(w io.Writer) lineWriter { return lineWriter{lockedwriter.New(w)} }

func (w lineWriter) write(line []byte) error {
	_, err := w.w.Write(append(line, '\n'))
	return err
}

// send drops an error: a peer that has gone ends its output too, and with it the proxy.
func (w lineWriter) send(m message) {
	m.Version = "2.0"
	_ = w.write(encode(m))
}
