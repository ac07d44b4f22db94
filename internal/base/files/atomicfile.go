package files

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// Write replaces the content of path so that a reader, or a crash, finds the
// old content or the new and never a part. It keeps the permissions and
// follows a symbolic link. A device or a pipe is written to directly.
func Write(path string, content []byte) error { return named(path, write(path, content, false)) }

// WritePrivate is [Write] for content that only its owner may read. The file
// gets mode 0600, whatever it had.
func WritePrivate(path string, content []byte) error { return named(path, write(path, content, true)) }

func named(path string, err error) error {
	// The name of the temporary file would mean nothing to the user.
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	if err != nil {
		return fmt.Errorf("writing %s: %w", path, err)
	}
	return nil
}

func write(path string, content []byte, private bool) error {
	old, err := os.Stat(path)
	if err == nil {
		if !old.Mode().IsRegular() {
			return os.WriteFile(path, content, 0o666)
		}
		if path, err = filepath.EvalSymlinks(path); err != nil {
			return err
		}
	}
	temporary := filepath.Join(filepath.Dir(path), ".zerotelemetry-"+rand.Text()+".tmp")
	mode := fs.FileMode(0o666)
	if private {
		mode, old = 0o600, nil
	}
	file, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	defer os.Remove(temporary)
	if old != nil {
		// Some file systems have no permissions; the content matters more.
		_ = file.Chmod(old.Mode().Perm())
	}
	if _, err = file.Write(content); err == nil {
		err = file.Sync()
	}
	if closeErr := file.Close(); err == nil {
		err = closeErr
	}
	if err != nil {
		return err
	}
	return os.Rename(temporary, path)
}
