package loader

import (
	"io/fs"
	"syscall"
	"time"
)

// changeTime returns when a file's content or attributes last changed.
func changeTime(info fs.FileInfo) (time.Time, bool) {
	stat, ok := info.Sys().(*syscall.Stat_t)
	if !ok {
		return info.ModTime(), false
	}
	return time.Unix(stat.Ctim.Unix()), true
}
