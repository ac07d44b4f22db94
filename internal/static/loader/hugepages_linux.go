package loader

import (
	"runtime"
	"runtime/debug"
	"syscall"
)

// adviseHugePages has the system back the heap's next bytes with huge pages, which
// many distributions give only on request. The runtime makes none, but it reuses
// the addresses of blocks that it has freed. Until then they take up no memory.
func adviseHugePages(size int64) {
	// The runtime clears all of a block if any of it was in use before.
	const blockSize = 4 << 20
	defer debug.SetGCPercent(debug.SetGCPercent(-1)) // so that each block is new
	for ; size > 0; size -= blockSize {
		_ = syscall.Madvise(make([]byte, blockSize), syscall.MADV_HUGEPAGE) // small pages will do
	}
	runtime.GC()
}
