//go:build !windows

package gatecmd

import "os"

func enableEscapes(*os.File) bool { return true }
