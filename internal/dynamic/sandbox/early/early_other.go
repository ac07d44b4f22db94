//go:build !linux

package early

import "errors"

// A Parent is the process that stayed on the machine's network.
type Parent struct{ PID int }

// Claim returns nil: there are no namespaces.
func Claim() *Parent { return nil }

// Socket fails.
func (*Parent) Socket(int) (int, error) { return -1, errors.ErrUnsupported }

// Queries returns none.
func (*Parent) Queries() [][]byte { return nil }

// GiveUp does nothing.
func (*Parent) GiveUp() {}
