package sliceutil

import (
	"cmp"
	"math"
	"slices"
)

// minRadixSortLength is the measured length from which radix sort is faster than a comparison sort.
const minRadixSortLength = 200

type sortEntry struct {
	key   uint64
	index int
}

// ArgsortDescending returns the indexes of values, ordered by descending value.
// Equal values are ordered by index, and NaN comes last. Integers are compared as float64.
func ArgsortDescending[T int | int32 | float32 | float64](values []T) []int {
	entries := make([]sortEntry, len(values))
	for i, value := range values {
		entries[i] = sortEntry{toDescendingKey(float64(value)), i}
	}
	if len(entries) < minRadixSortLength {
		slices.SortFunc(entries, func(a, b sortEntry) int { return cmp.Or(cmp.Compare(a.key, b.key), a.index-b.index) })
	} else {
		entries = radixSort(entries)
	}
	return Map(entries, func(entry sortEntry) int { return entry.index })
}

// toDescendingKey returns an integer that decreases as value increases. It is highest for NaN, and equal for ±0.
func toDescendingKey(value float64) uint64 {
	switch {
	case value >= 0:
		return math.MaxInt64 - math.Float64bits(math.Abs(value))
	case value < 0:
		return math.Float64bits(value)
	}
	return math.MaxUint64
}

// radixSort returns entries stably sorted by key, one byte per pass. It overwrites entries.
func radixSort(entries []sortEntry) []sortEntry {
	var varyingBits uint64
	for _, entry := range entries {
		varyingBits |= entry.key ^ entries[0].key
	}
	sorted := make([]sortEntry, len(entries))
	for shift := uint(0); shift < 64; shift += 8 {
		if byte(varyingBits>>shift) == 0 {
			continue
		}
		var offsets [256]int
		for _, entry := range entries {
			offsets[byte(entry.key>>shift)]++
		}
		total := 0
		for digit, count := range offsets {
			offsets[digit], total = total, total+count
		}
		for _, entry := range entries {
			digit := byte(entry.key >> shift)
			sorted[offsets[digit]] = entry
			offsets[digit]++
		}
		entries, sorted = sorted, entries
	}
	return entries
}
