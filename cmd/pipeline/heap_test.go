package main

import "testing"

func TestMemoryLimitFollowsTheLiveHeap(t *testing.T) {
	for liveBytes, expected := range map[int64]int64{0: 200 << 20, 100 << 20: 300 << 20, 1000 << 20: 1400 << 20} {
		if actual := computeMemoryLimit(liveBytes); actual != expected {
			t.Errorf("computeMemoryLimit(%d) = %d, expected %d", liveBytes, actual, expected)
		}
	}
}
