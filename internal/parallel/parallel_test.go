package parallel

import (
	"slices"
	"sync/atomic"
	"testing"
)

func TestForRangesVisitsEachIndexOnce(t *testing.T) {
	for _, n := range []int{0, 1, 7, 8, 1000} {
		visitCounts := make([]int32, n)
		ForRanges(n, 8, func(start, end int) {
			if start%8 != 0 || end != min(start+8, n) {
				t.Errorf("n = %d: range [%d, %d), expected aligned ranges of 8", n, start, end)
			}
			for i := start; i < end; i++ {
				atomic.AddInt32(&visitCounts[i], 1)
			}
		})
		if !slices.Equal(visitCounts, slices.Repeat([]int32{1}, n)) {
			t.Errorf("n = %d: visit counts = %v, expected all 1", n, visitCounts)
		}
	}
}

func TestForWithWorkersCreatesNoIdleWorkers(t *testing.T) {
	for _, n := range []int32{0, 1} {
		var workerCount atomic.Int32
		ForWithWorkers(int(n), func() func(int) {
			workerCount.Add(1)
			return func(int) {}
		})
		if workerCount.Load() != n {
			t.Errorf("%d workers for %d indexes", workerCount.Load(), n)
		}
	}
}
