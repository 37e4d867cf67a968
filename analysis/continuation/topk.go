package continuation

import (
	"math"
	"slices"
)

// topKSelector is a radix selection of the highest scores. It builds a histogram of their leading bits to find a
// threshold, and sorts only the scores above it. For a k in the hundreds this is faster than embed.TopK's heap.
type topKSelector struct {
	keys     []uint64
	selected []int32
}

// selectTop returns the indexes of up to count of the highest scores that exceed threshold, the highest first.
// Ties are ordered by index. The result is valid until the next call.
func (s *topKSelector) selectTop(scores []float32, count int, threshold float32) []int32 {
	const histogramBits = 12
	var histogram [1 << histogramBits]int32
	for _, score := range scores {
		histogram[toDescendingKey(score)>>(32-histogramBits)]++
	}
	bound := uint64(0)
	for covered := 0; covered < min(count, len(scores)); bound++ {
		covered += int(histogram[bound])
	}
	bound = min(bound<<(32-histogramBits), uint64(toDescendingKey(threshold)))
	keys := s.keys[:0]
	for i, score := range scores {
		if key := uint64(toDescendingKey(score)); key < bound {
			keys = append(keys, key<<32|uint64(i))
		}
	}
	slices.Sort(keys)
	s.keys, s.selected = keys, s.selected[:0]
	for _, key := range keys[:min(count, len(keys))] {
		s.selected = append(s.selected, int32(uint32(key)))
	}
	return s.selected
}

// toDescendingKey returns an integer that decreases as x increases.
func toDescendingKey(x float32) uint32 {
	bits := math.Float32bits(x)
	return bits ^ ^uint32(int32(bits)>>31)>>1
}
