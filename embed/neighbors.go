package embed

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/playmine/playmine/internal/parallel"
)

// Neighbors returns, for each row of m, up to count other rows with a positive cosine, in
// descending order. The search is exact. Cosines that agree to 12 digits are ordered by row.
// The time is O(Σⱼ nⱼ²), where column j has nⱼ stored values, and the memory is O(Σⱼ nⱼ).
func Neighbors(m *Sparse, count int) [][]Neighbor {
	// Normalizing the postings in place saves a copy of m.
	index, inverseNorms := NewIndex(m), computeReciprocals(m.RowNorms())
	for k, i := range index.postings.indexes {
		index.postings.values[k] *= inverseNorms[i]
	}
	neighbors := make([][]Neighbor, m.RowCount())
	parallel.ForRanges(len(neighbors), queriesPerTask, func(start, end int) {
		var query []float64
		for i := start; i < end; i++ {
			columns, values := m.Row(i)
			query = append(query[:0], values...)
			floats.Scale(inverseNorms[i], query)
			neighbors[i] = index.searchExcluding(columns, query, count, i)
			for rank, neighbor := range neighbors[i] {
				neighbors[i][rank].Similarity = min(neighbor.Similarity, 1)
			}
		}
	})
	return neighbors
}

// NeighborsOf returns Neighbors(m, count)[row] by one linear scan of m, without an index.
func NeighborsOf(m *Sparse, row, count int) []Neighbor {
	query := make([]float64, m.columnCount)
	queryColumns, queryValues := m.SelectRows([]int{row}).UnitRows().Row(0)
	addScaled(query, 1, queryColumns, queryValues)
	cosines := make([]float64, m.RowCount())
	parallel.ForRanges(m.RowCount(), rowsPerTask, func(start, end int) {
		for i := start; i < end; i++ {
			columns, values := m.Row(i)
			if product := computeDot(columns, values, query); product > 0 && i != row {
				cosines[i] = min(product/math.Sqrt(floats.Dot(values, values)), 1)
			}
		}
	})
	neighbors := TopK(cosines, count)
	countSharedColumns(m, neighbors, queryColumns, make([]uint8, m.columnCount))
	return neighbors
}
