//go:build !linux

package loader

func adviseHugePages(int64) {}
