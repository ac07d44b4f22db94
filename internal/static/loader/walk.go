package loader

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
)

// walk visits some nodes, in the graph's order, each after those that it imports, on all cores. What
// imports a failed node is skipped and the rest goes on, so the error does not
// depend on timing.
func (g *graph) walk(ctx context.Context, nodes []*node, visit func(*node) error, done func(*node)) error {
	var (
		importers = make([][]*node, len(g.nodes))
		waiting   = make([]int, len(g.nodes))
		failures  = make([]error, len(g.nodes))
		height    = make([]int, len(g.nodes)) // the longest chain of importers
		ready     []*node                     // the highest last, as most work waits for it
	)
	enqueue := func(n *node) {
		at, _ := slices.BinarySearchFunc(ready, height[n.index]+1, func(m *node, h int) int { return height[m.index] - h })
		ready = slices.Insert(ready, at, n)
	}
	isWalked := make([]bool, len(g.nodes))
	for _, n := range nodes {
		isWalked[n.index] = true
	}
	for _, n := range slices.Backward(nodes) {
		for _, imported := range n.imports {
			if isWalked[imported.index] {
				importers[imported.index] = append(importers[imported.index], n)
				height[imported.index] = max(height[imported.index], height[n.index]+1)
				waiting[n.index]++
			}
		}
		if waiting[n.index] == 0 {
			enqueue(n)
		}
	}

	// Workers live for the whole walk, since the type checker needs deep stacks.
	workers := runtime.GOMAXPROCS(0)
	todo, finished := make(chan *node, workers), make(chan *node, workers)
	defer close(todo)
	for range workers {
		go func() {
			for n := range todo {
				failures[n.index] = visit(n)
				finished <- n
			}
		}()
	}
	for running := 0; ; {
		for ; running < workers && len(ready) > 0 && ctx.Err() == nil; running++ {
			todo <- ready[len(ready)-1]
			ready = ready[:len(ready)-1]
		}
		if running == 0 {
			break
		}
		n := <-finished
		running--
		done(n)
		for _, importer := range importers[n.index] {
			if failures[n.index] == nil {
				if waiting[importer.index]--; waiting[importer.index] == 0 {
					enqueue(importer)
				}
			}
		}
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return joinErrors(failures)
}

// inParallel does some jobs on all cores.
func inParallel(ctx context.Context, count int, do func(i int) error) error {
	failures := make([]error, count)
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), count) {
		workers.Go(func() {
			for i := int(next.Add(1)) - 1; i < count && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
				failures[i] = do(i)
			}
		})
	}
	if workers.Wait(); ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return joinErrors(failures)
}

const maxErrors = 10

// joinErrors lists the first errors that differ, one a line. A package's tests
// repeat its errors.
func joinErrors(all []error) error {
	var distinct []error
	seen := map[string]bool{}
	var add func(errs []error)
	add = func(errs []error) {
		for _, err := range errs {
			if joined, ok := err.(interface{ Unwrap() []error }); ok {
				add(joined.Unwrap())
			} else if err != nil && !seen[err.Error()] {
				seen[err.Error()] = true
				distinct = append(distinct, err)
			}
		}
	}
	add(all)
	if more := len(distinct) - maxErrors; more > 0 {
		distinct = append(distinct[:maxErrors], fmt.Errorf("and %d more", more))
	}
	return errors.Join(distinct...)
}
