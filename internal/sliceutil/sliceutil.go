// Package sliceutil has generic helpers for slices and dense integer indexes.
package sliceutil

// MakeRange returns 0, 1, …, n-1.
func MakeRange(n int) []int {
	indexes := make([]int, n)
	for i := range indexes {
		indexes[i] = i
	}
	return indexes
}

// SelectByIndex returns items[indexes[0]], items[indexes[1]], and so on.
func SelectByIndex[T any, I int | int32](items []T, indexes []I) []T {
	selected := make([]T, len(indexes))
	for i, index := range indexes {
		selected[i] = items[index]
	}
	return selected
}

// FindIndexes returns, in ascending order, each i in [0, n) for which predicate(i) is true.
func FindIndexes(n int, predicate func(i int) bool) []int {
	var indexes []int
	for i := range n {
		if predicate(i) {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// AllocateFromSlab returns count items from the front of slab, so that many short
// slices share one allocation. If slab has fewer than count items, it is first
// replaced by a new one of max(count, slabSize) items.
func AllocateFromSlab[T any](slab *[]T, count, slabSize int) []T {
	if count == 0 {
		return nil
	}
	if len(*slab) < count {
		*slab = make([]T, max(count, slabSize))
	}
	items := (*slab)[:count:count]
	*slab = (*slab)[count:]
	return items
}

// ComputeRanks returns the rank of each value, from 1 for the lowest. Equal values share their mean rank.
func ComputeRanks(values []float64) []float64 {
	order, ranks := ArgsortDescending(values), make([]float64, len(values))
	for start, end := 0, 0; start < len(order); start = end {
		end++
		for end < len(order) && values[order[end]] == values[order[start]] {
			end++
		}
		for _, i := range order[start:end] {
			ranks[i] = float64(len(values)) - float64(start+end-1)/2
		}
	}
	return ranks
}
