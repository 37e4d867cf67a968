package main

import (
	"context"
	"math"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

// The memory that a process can use beyond its live heap: headroomPercent of it, or minHeadroomBytes if that is more.
// By default Go would let a large heap double, and would collect a small one dozens of times.
const (
	headroomPercent  = 40
	minHeadroomBytes = 200 << 20
)

// paceGarbageCollector keeps the runtime's soft memory limit above the live heap until ctx is canceled, unless GOGC or
// GOMEMLIMIT is set. It is for commands that load a whole corpus. Unlike a GC percent, the limit also counts the
// fragmentation of the heap.
func paceGarbageCollector(ctx context.Context) {
	const pollInterval, defaultGCPercent = 10 * time.Millisecond, 100
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	defer debug.SetMemoryLimit(math.MaxInt64)
	defer debug.SetGCPercent(defaultGCPercent)
	debug.SetGCPercent(-1)
	samples := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	limit, ticks := int64(0), time.Tick(pollInterval)
	for ctx.Err() == nil {
		metrics.Read(samples)
		if newLimit := computeMemoryLimit(int64(samples[0].Value.Uint64())); newLimit != limit {
			limit = newLimit
			debug.SetMemoryLimit(limit)
		}
		<-ticks
	}
}

func computeMemoryLimit(liveBytes int64) int64 {
	return liveBytes + max(liveBytes*headroomPercent/100, minHeadroomBytes)
}
