package cache

import (
	"os"
	"path/filepath"
	"time"
)

const (
	touchInterval = time.Hour // how exact an entry's time of last use is
	trimInterval  = 24 * time.Hour
	maxIdle       = 7 * 24 * time.Hour
)

// Trim removes entries that have not been used for a week, and what killed
// writers left behind. It does its work once a day and otherwise costs one
// stat, so call it at the end of every run.
func (c *Cache) Trim() {
	if c == nil {
		return
	}
	now := time.Now()
	marker := filepath.Join(c.dir, "trimmed")
	if info, err := os.Stat(marker); err == nil && now.Sub(info.ModTime()).Abs() < trimInterval {
		return
	}
	if os.WriteFile(marker, []byte(now.UTC().Format(time.RFC3339)+"\n"), 0o666) != nil {
		return
	}
	for _, digit := range "0123456789abcdef" {
		folder := filepath.Join(c.dir, string(digit))
		entries, _ := os.ReadDir(folder)
		for _, entry := range entries {
			if info, err := entry.Info(); err == nil && now.Sub(info.ModTime()) > maxIdle {
				_ = os.Remove(filepath.Join(folder, entry.Name()))
			}
		}
	}
}
