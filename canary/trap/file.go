package trap

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"

	"github.com/rogpeppe/go-internal/lockedfile"
	"github.com/zerotelemetry/zerotelemetry/internal/base/files"
)

// maxStateSize is far beyond what the limits of a state allow, but for its alerts.
const maxStateSize = 1 << 30

var decoyShape = regexp.MustCompile(`^` + decoyPrefix + `[a-z0-9]{32}$`)

// A stateFile is the path of a state that processes share.
type stateFile string

func (f stateFile) update(change func(*state)) error {
	path := string(f)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return fmt.Errorf("making the folder of the state file: %w", err)
	}
	// The lock has a file of its own, since each write replaces the state's.
	lock, err := lockedfile.OpenFile(path+".lock", os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return fmt.Errorf("locking the state file: %w", err)
	}
	defer lock.Close()

	before, err := files.ReadFile(path, maxStateSize)
	var s *state
	switch {
	case errors.Is(err, fs.ErrNotExist):
		s = newState()
	case err != nil:
		return fmt.Errorf("reading the state file: %w", err)
	default:
		if s, err = decodeState(before); err != nil {
			return fmt.Errorf("the state file %s %w; moving it away starts afresh, without its locks and incidents", path, err)
		}
	}
	change(s)
	after, err := json.Marshal(s)
	if err != nil || bytes.Equal(before, after) {
		return err
	}
	return writePrivate(path, after)
}

// writePrivate gives the file its mode before its content, which files.Write
// does only for a file that exists.
func writePrivate(path string, content []byte) error {
	staged := path + ".new"
	defer os.Remove(staged)
	if err := os.WriteFile(staged, nil, 0o600); err != nil {
		return fmt.Errorf("saving the state file: %w", err)
	}
	if err := files.Write(staged, content); err != nil {
		return err
	}
	return os.Rename(staged, path)
}

// decodeState returns errors that go on from the name of the file.
func decodeState(content []byte) (*state, error) {
	var header struct{ Version int }
	if err := json.Unmarshal(content, &header); err != nil {
		return nil, fmt.Errorf("is damaged (%w)", err)
	}
	if header.Version > stateVersion {
		return nil, fmt.Errorf("has version %d, which needs a newer zerocanary", header.Version)
	}
	s := new(state)
	decoder := json.NewDecoder(bytes.NewReader(content))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(s)
	if err == nil {
		err = s.validate()
	}
	if err != nil {
		return nil, fmt.Errorf("is damaged (%w)", err)
	}
	return s, nil
}

func (s *state) validate() error {
	if s.Version != stateVersion || len(s.Decoys) == 0 || s.Conversations == nil || s.Incidents == nil {
		return errors.New("it needs a version, decoys, conversations and incidents")
	}
	for _, text := range s.Decoys {
		if !decoyShape.MatchString(text) {
			return errors.New("a decoy is malformed")
		}
	}
	for id, c := range s.Conversations {
		if c == nil {
			return fmt.Errorf("conversation %q is empty", id)
		}
	}
	return nil
}
