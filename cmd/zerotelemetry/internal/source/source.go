// Package source puts code that is not checked out into a temporary folder: a
// version of a module, or a revision of a git repository. It runs none of that
// code, and changes nothing in the user's own folders.
package source

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
)

// A Copy is source code in a temporary folder.
type Copy struct {
	Dir string // where to analyse

	temp string
}

func newCopy() (Copy, error) {
	temp, err := os.MkdirTemp("", "zerotelemetry-")
	return Copy{temp: temp}, err
}

// Remove deletes the folder. One that stays is only litter.
func (c Copy) Remove() { _ = os.RemoveAll(c.temp) }

// output runs cmd. If it fails, the error is what it said.
func output(cmd *exec.Cmd) ([]byte, error) {
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && len(exit.Stderr) > 0 {
		return out, errors.New(strings.TrimSpace(string(exit.Stderr)))
	}
	if errors.Is(err, exec.ErrNotFound) {
		return out, fmt.Errorf("the %s command is not on the PATH; install it", cmd.Args[0])
	}
	return out, err
}
