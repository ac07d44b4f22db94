//go:build !linux

package nstest

import "errors"

func isInside() bool { return false }

func runInside() (int, error) { return 0, errors.New("they exist only on Linux") }
