// Package parallel runs loops that cannot fail on all cores.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// For calls body(i) once for each i in [0, n), in any order.
func For(n int, body func(i int)) {
	ForWithWorkers(n, func() func(int) { return body })
}

// ForWithWorkers is [For] with per-goroutine state. Each goroutine calls newWorker
// once, and then calls the returned function for each index that it claims.
func ForWithWorkers(n int, newWorker func() func(i int)) {
	var nextIndex atomic.Int64
	runWorker := func() {
		body := newWorker()
		for i := int(nextIndex.Add(1)) - 1; i < n; i = int(nextIndex.Add(1)) - 1 {
			body(i)
		}
	}
	workerCount := min(n, runtime.GOMAXPROCS(0))
	if workerCount == 1 {
		runWorker()
		return
	}
	var group sync.WaitGroup
	for range workerCount {
		group.Go(runWorker)
	}
	group.Wait()
}

// ForRanges splits [0, n) into ranges of rangeSize indexes and calls body on each.
// The ranges do not depend on the number of cores, so a floating-point sum over
// them is reproducible.
func ForRanges(n, rangeSize int, body func(start, end int)) {
	For((n+rangeSize-1)/rangeSize, func(i int) { body(i*rangeSize, min((i+1)*rangeSize, n)) })
}
