package loader

import (
	"runtime"
	"syscall"
)

// adviseHugePages has the system back the heap's next bytes with huge pages, which
// many distributions give only on request. The runtime makes none, but it reuses
// the addresses of a block that it has freed. Until then the block takes up no memory.
func adviseHugePages(size int64) {
	_ = syscall.Madvise(make([]byte, size), syscall.MADV_HUGEPAGE) // small pages will do
	runtime.GC()
}
