//go:build !linux && !darwin

package loader

import (
	"io/fs"
	"time"
)

func changeTime(info fs.FileInfo) (time.Time, bool) { return info.ModTime(), false }
