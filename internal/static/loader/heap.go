package loader

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"sync/atomic"
	"time"
)

// Loading keeps little and discards much, so by default the garbage collector
// would run hundreds of times. Whoever tunes it gets what they ask for.
func isCollectorTuned(getenv func(string) string) bool {
	return getenv("GOGC") != "" || getenv("GOMEMLIMIT") != ""
}

var ownsHeap atomic.Bool

// OwnHeap lets the loader set the collector's pace. It is for a command that does nothing else.
func OwnHeap() { ownsHeap.Store(true) }

// headroom is how much garbage may pile up, beyond what the collector allows.
const headroom = 40 << 20

// spaceOutCollections makes the collector run less often, at least until release is called.
func spaceOutCollections() (release func()) {
	var untouched []byte
	switch {
	case isCollectorTuned(os.Getenv):
	case ownsHeap.Load():
		startPacing()
	default:
		// It counts as live without taking up room, and leaves the program's settings alone.
		untouched = make([]byte, headroom)
	}
	return func() { runtime.KeepAlive(untouched) }
}

// Solving a program needs about this much, so collecting any sooner lowers no peak.
const (
	minRoom     = 96 << 20
	roomPerByte = 5.5 // of source
)

// sourceSize is that of the build in hand. Files that are not yet read count as usual ones.
var sourceSize atomic.Int64

const usualFileSize = 9 << 10

func noteSourceSize(n *node, size int64) { sourceSize.Add(size - int64(len(n.GoFiles))*usualFileSize) }

func guessSourceSize(g *graph) {
	files := 0
	for _, n := range g.nodes {
		files += len(n.GoFiles)
	}
	sourceSize.Store(int64(files) * usualFileSize)
}

func roomFor(source int64) int64 { return max(int64(float64(source)*roomPerByte), minRoom) }

// A system may refuse more than this, even if it is never touched.
const maxAdvised = 1 << 30

var startPacing = sync.OnceFunc(func() {
	adviseHugePages(min(roomFor(sourceSize.Load())*3/2, maxAdvised))
	go pace()
})

// pace has each collection wait until the heap fills its room. By itself the
// runtime would start early and mark beside the workers, whose writes all cost more
// meanwhile. Told of its goal only once that is reached, it has them mark at once.
func pace() {
	samples := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(samples)
	live, allocated, freed := int64(-1), int64(samples[1].Value.Uint64()), int64(0)
	var p pacer
	for paced := 0; ; time.Sleep(5 * time.Millisecond) {
		metrics.Read(samples)
		if marked := int64(samples[0].Value.Uint64()); marked != live {
			live, freed = marked, allocated-marked // the runtime counts it only once it is swept
		}
		allocated = int64(samples[1].Value.Uint64())
		if percent := p.nextPercent(live, allocated-freed, sourceSize.Load()); percent != paced {
			debug.SetGCPercent(percent)
			paced = percent
		}
	}
}

// A pacer keeps the most room that the heap has filled. The source may prove smaller
// than was guessed, but to collect any sooner then lowers no peak.
type pacer struct{ filled int64 }

// nextPercent promises half as much again until the heap has had its share.
// The runtime starts no collection in the first seven tenths.
func (p *pacer) nextPercent(live, size, source int64) int {
	live = max(live, 4<<20) // the runtime scales a heap of 4 MB, too
	room := max(roomFor(source), p.filled)
	goal := max(room, live*(100+minPercent)/100)
	percent := int(goal*100/live - 100)
	if size < goal {
		return percent * 3 / 2
	}
	p.filled = room
	return percent
}

// Past its room, the heap grows by this share of what is live.
const minPercent = 60
