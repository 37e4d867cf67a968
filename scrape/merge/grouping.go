package merge

import (
	"hash/maphash"
	"iter"
)

// The numbers of tracks and of artists in one parallel task.
const trackBatchSize, artistBatchSize = 2048, 32

// hashSeed is random, so that no input can be crafted to collide. No output order depends on a hash.
var hashSeed = maphash.MakeSeed()

// groupByKey returns, for each key in [0, keyCount), the items in [0, itemCount) for which getKeys includes it.
func groupByKey(keyCount, itemCount int, getKeys func(item int) []int32) [][]int32 {
	sizes, totalSize := make([]int32, keyCount), 0
	for item := range itemCount {
		for _, key := range getKeys(item) {
			sizes[key]++
			totalSize++
		}
	}
	groups, slab := make([][]int32, keyCount), make([]int32, totalSize)
	for key, size := range sizes {
		groups[key], slab = slab[:0:size], slab[size:]
	}
	for item := range itemCount {
		for _, key := range getKeys(item) {
			groups[key] = append(groups[key], int32(item))
		}
	}
	return groups
}

// chunkByHash yields each maximal run of consecutive items that have the same hash.
func chunkByHash[T any](items []T, getHash func(T) uint64) iter.Seq[[]T] {
	return func(yield func([]T) bool) {
		for from, to := 0, 0; from < len(items); from = to {
			for to < len(items) && getHash(items[to]) == getHash(items[from]) {
				to++
			}
			if !yield(items[from:to]) {
				return
			}
		}
	}
}
