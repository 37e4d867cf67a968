package embed

import (
	"math"

	"github.com/playmine/playmine/internal/parallel"
)

// Cooccurrence is a shrunk, order-aware cosine similarity between items that occur in lists:
//
//	similarity(a, b) = Σ proximity / √((nₐ + Shrinkage)·(n_b + Shrinkage))
//
// The items occur in nₐ and n_b lists, and the sum is over the lists that contain both. If they are d positions
// apart in a list, the proximity is (1 + 1/√d) / 2, with d limited to [1, 255]. In an unordered list it is 1.
type Cooccurrence struct {
	// Positions has a row for each item and a column for each list. A stored value is the item's
	// position in the list. Every position in an unordered list is NaN.
	Positions *Sparse
	Shrinkage float64
}

const maxProximityDistance = 255

// proximities is indexed by the signed distance plus maxProximityDistance.
var proximities = func() (table [2*maxProximityDistance + 1]float64) {
	for i := range table {
		table[i] = (1 + 1/math.Sqrt(max(math.Abs(float64(i-maxProximityDistance)), 1))) / 2
	}
	return table
}()

func computeProximity(signedDistance int32) float64 {
	index := uint32(signedDistance + maxProximityDistance)
	if index >= uint32(len(proximities)) {
		return proximities[0]
	}
	return proximities[index]
}

// truncatePosition maps NaN to 0, so that all distances in an unordered list are 0.
func truncatePosition(position float64) int32 {
	if math.IsNaN(position) {
		return 0
	}
	return int32(position)
}

func (c Cooccurrence) computeScale(row int) float64 {
	return 1 / math.Sqrt(float64(c.Positions.RowNonZeroCount(row))+c.Shrinkage)
}

// Neighbors returns, for each item, up to count other items with a positive similarity, in descending order.
// The search is exact. It takes O(Σ n²) time over lists of n items, and O(Σ n) memory.
func (c Cooccurrence) Neighbors(count int) [][]Neighbor {
	itemCount, lists := c.Positions.RowCount(), c.Positions.Transpose()
	listPositions, scales := make([]int32, lists.NonZeroCount()), make([]float64, itemCount)
	for k, position := range lists.values {
		listPositions[k] = truncatePosition(position)
	}
	lists.values = nil
	for row := range scales {
		scales[row] = c.computeScale(row)
	}
	getList := func(list int32) (items, positions []int32) {
		start, end := lists.rowOffsets[list], lists.rowOffsets[list+1]
		return lists.indexes[start:end], listPositions[start:end]
	}
	neighbors := make([][]Neighbor, itemCount)
	parallel.ForWithWorkers(itemCount, func() func(int) {
		sums, queryMask := make([]float64, itemCount), make([]uint8, c.Positions.columnCount)
		return func(row int) {
			columns, positions := c.Positions.Row(row)
			postingCount := lists.countEntries(columns)
			for k, list := range columns {
				items, itemPositions := getList(list)
				addProximities(sums, items, itemPositions, truncatePosition(positions[k]))
			}
			sums[row] = 0
			heap := newTopKHeap(count, min(postingCount, itemCount))
			if postingCount > itemCount/2 {
				for other, scale := range scales {
					sums[other] *= scale
				}
				heap.drainAll(sums)
			} else {
				for _, list := range columns {
					items, _ := getList(list)
					heap.drainScaledRows(sums, scales, items)
				}
			}
			neighbors[row] = c.completeNeighbors(row, heap.sortResults(), queryMask)
		}
	})
	return neighbors
}

// addProximities adds to sums[items[k]] the proximity of positions[k] to queryPosition.
func addProximities(sums []float64, items, positions []int32, queryPosition int32) {
	positions = positions[:len(items)]
	for k, item := range items {
		sums[item] += computeProximity(positions[k] - queryPosition)
	}
}

// NeighborsOf returns Neighbors(count)[row] by one linear scan, without an index.
func (c Cooccurrence) NeighborsOf(row, count int) []Neighbor {
	listCount := c.Positions.columnCount
	queryPositions, isQueryList := make([]int32, listCount), make([]bool, listCount)
	queryLists, positions := c.Positions.Row(row)
	for k, list := range queryLists {
		queryPositions[list], isQueryList[list] = truncatePosition(positions[k]), true
	}
	scores := make([]float64, c.Positions.RowCount())
	parallel.ForRanges(len(scores), rowsPerTask, func(start, end int) {
		for other := start; other < end; other++ {
			lists, positions := c.Positions.Row(other)
			for k, list := range lists {
				if isQueryList[list] {
					scores[other] += computeProximity(truncatePosition(positions[k]) - queryPositions[list])
				}
			}
			scores[other] *= c.computeScale(other)
		}
	})
	scores[row] = 0
	return c.completeNeighbors(row, TopK(scores, count), make([]uint8, listCount))
}

// completeNeighbors applies the scale of row to the similarities of its neighbors, and sets their Shared fields.
func (c Cooccurrence) completeNeighbors(row int, neighbors []Neighbor, queryMask []uint8) []Neighbor {
	for rank := range neighbors {
		neighbors[rank].Similarity *= c.computeScale(row)
	}
	lists, _ := c.Positions.Row(row)
	countSharedColumns(c.Positions, neighbors, lists, queryMask)
	return neighbors
}
