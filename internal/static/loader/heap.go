package loader

import (
	"os"
	"runtime"
)

// headroom is how much garbage may pile up, beyond what the collector allows.
const headroom = 40 << 20

// spaceOutCollections makes the garbage collector run less often until release
// is called. Loading keeps little and discards much, so by default it would run
// hundreds of times. Memory that is never touched counts as live without taking
// up room, and unlike debug.SetGCPercent it leaves the settings of a program
// that calls the gate alone. Whoever tunes the collector gets what they ask for.
func spaceOutCollections() (release func()) {
	var untouched []byte
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		untouched = make([]byte, headroom)
	}
	return func() { runtime.KeepAlive(untouched) }
}
