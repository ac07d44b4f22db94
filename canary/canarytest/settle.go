package canarytest

import (
	"runtime"
	"slices"
	"strings"
	"time"
)

const (
	settleStep  = 5 * time.Millisecond
	settleLimit = time.Second
	maxDump     = 16 << 20
)

// settle waits until the other goroutines are at rest. Tests are often over
// before an update check that was started in the background has dialled.
func settle() {
	var last []string
	for began := time.Now(); time.Since(began) < settleLimit; time.Sleep(settleStep) {
		now := otherStacks()
		if len(now) == 0 || slices.Equal(now, last) && !slices.ContainsFunc(now, isUnderWay) {
			return
		}
		last = now
	}
}

// otherStacks returns the state and the calls of each goroutine but the caller's.
func otherStacks() (stacks []string) {
	dump := make([]byte, 64<<10)
	n := runtime.Stack(dump, true)
	for ; n == len(dump) && n < maxDump; n = runtime.Stack(dump, true) {
		dump = make([]byte, 4*n)
	}
	for text := range strings.SplitSeq(string(dump[:n]), "\n\n") {
		own, _, _ := strings.Cut(text, "\ncreated by ")
		stacks = append(stacks, own)
	}
	return stacks[1:]
}

func isUnderWay(stack string) bool {
	state, calls, _ := strings.Cut(stack, "\n")
	return strings.Contains(state, "[runnable") || strings.Contains(calls, "net.(*Resolver).") || strings.Contains(calls, "net.(*Dialer).")
}
