package embed

import (
	"math"
	"slices"
)

// relativeTolerance is the relative difference below which two computed values are a tie.
const relativeTolerance = 1e-12

// A Neighbor is one result of a similarity search.
type Neighbor struct {
	Row        int32
	Shared     int32 // The number of columns stored in both this row and the query; sparse searches only.
	Similarity float64
}

// ranksBefore reports whether a ranks above b. Ties within relativeTolerance are broken by row.
func (a Neighbor) ranksBefore(b Neighbor) bool {
	if math.Abs(a.Similarity-b.Similarity) <= relativeTolerance*math.Abs(a.Similarity+b.Similarity)/2 {
		return a.Row < b.Row
	}
	return a.Similarity > b.Similarity
}

// TopK returns the indexes (as Row) and values (as Similarity) of the count highest positive
// scores, in descending order. Scores that agree to 12 digits are ordered by index.
// It resets scores to zero, so that an accumulator can be reused.
func TopK(scores []float64, count int) []Neighbor {
	heap := newTopKHeap(count, len(scores))
	heap.drainAll(scores)
	return heap.sortResults()
}

// A topKHeap retains the k highest-ranked of the neighbors pushed to it.
type topKHeap struct {
	k         int
	threshold float64    // A similarity at or below this cannot enter the heap.
	items     []Neighbor // With k items, a binary heap whose root ranks lowest.
}

// newTopKHeap returns a heap for the best k of at most candidateCount neighbors.
func newTopKHeap(k, candidateCount int) topKHeap {
	return topKHeap{k: k, items: make([]Neighbor, 0, max(0, min(k, candidateCount)))}
}

// push inserts candidate if it ranks among the best k so far.
func (h *topKHeap) push(candidate Neighbor) {
	switch {
	case len(h.items) < h.k:
		h.items = append(h.items, candidate)
		if len(h.items) < h.k {
			return
		}
		for i := h.k/2 - 1; i >= 0; i-- {
			h.siftDown(i, h.items[i])
		}
	case h.k > 0 && candidate.ranksBefore(h.items[0]):
		h.siftDown(0, candidate)
	default:
		return
	}
	lowest := h.items[0].Similarity
	h.threshold = lowest - 2*relativeTolerance*math.Abs(lowest)
}

// siftDown stores item at index i or below it, and restores the heap invariant.
func (h *topKHeap) siftDown(i int, item Neighbor) {
	items := h.items
	for child := 2*i + 1; child < len(items); i, child = child, 2*child+1 {
		if child+1 < len(items) && items[child].ranksBefore(items[child+1]) {
			child++
		}
		if !item.ranksBefore(items[child]) {
			break
		}
		items[i] = items[child]
	}
	items[i] = item
}

// drainRows pushes scores[row] for each of rows, and resets those scores to zero.
func (h *topKHeap) drainRows(scores []float64, rows []int32) {
	for _, row := range rows {
		if score := scores[row]; score > h.threshold {
			h.push(Neighbor{Row: row, Similarity: score})
		}
		scores[row] = 0
	}
}

// drainScaledRows is drainRows for the products scores[row]·scales[row].
func (h *topKHeap) drainScaledRows(scores, scales []float64, rows []int32) {
	for _, row := range rows {
		if score := scores[row] * scales[row]; score > h.threshold {
			h.push(Neighbor{Row: row, Similarity: score})
		}
		scores[row] = 0
	}
}

// drainAll pushes every score, and resets scores to zero.
func (h *topKHeap) drainAll(scores []float64) {
	row := findFirstAbove(scores, 0, h.threshold)
	for row < len(scores) {
		h.push(Neighbor{Row: int32(row), Similarity: scores[row]})
		row = findFirstAbove(scores, row+1, h.threshold)
	}
	clear(scores)
}

// findFirstAbove returns the first i ≥ start with scores[i] > threshold, or len(scores).
// The loop is unrolled by four because nearly all scores fail the test.
func findFirstAbove(scores []float64, start int, threshold float64) int {
	tail := scores[start:]
	for len(tail) >= 4 && tail[0] <= threshold && tail[1] <= threshold && tail[2] <= threshold && tail[3] <= threshold {
		tail = tail[4:]
	}
	for len(tail) > 0 && !(tail[0] > threshold) {
		tail = tail[1:]
	}
	return len(scores) - len(tail)
}

// sortResults returns the retained neighbors in rank order. It invalidates the heap.
func (h *topKHeap) sortResults() []Neighbor {
	slices.SortFunc(h.items, func(a, b Neighbor) int {
		if a.ranksBefore(b) {
			return -1
		}
		return 1
	})
	return h.items
}
