package embed

import (
	"sync"

	"gonum.org/v1/gonum/mat"

	"github.com/playmine/playmine/internal/parallel"
)

const queriesPerTask = 16

// An Index is an inverted index that finds the rows of a matrix with the highest dot product
// with a query, which is the cosine if both have norm 1. It is exact, and safe for concurrent use.
type Index struct {
	items      *Sparse
	postings   *Sparse // The transpose of items: for each column, the rows that store it.
	bufferPool sync.Pool
}

// searchBuffers is all zeros between searches.
type searchBuffers struct {
	scores    []float64 // By row.
	queryMask []uint8   // By column: 1 if the query stores the column.
}

// NewIndex indexes the rows of m.
func NewIndex(m *Sparse) *Index {
	return &Index{items: m, postings: m.Transpose(), bufferPool: sync.Pool{New: func() any {
		return &searchBuffers{make([]float64, m.RowCount()), make([]uint8, m.columnCount)}
	}}}
}

// Search returns up to count rows with a positive dot product with the query, in descending
// order. The query has values[k] in columns[k], in any order. Products that agree to 12
// digits are ordered by row.
func (x *Index) Search(columns []int32, values []float64, count int) []Neighbor {
	return x.searchExcluding(columns, values, count, -1)
}

// SearchRows is [Index.Search] for each row of queries, in parallel.
func (x *Index) SearchRows(queries *Sparse, count int) [][]Neighbor {
	if queries.columnCount != x.items.columnCount {
		panic(mat.ErrShape)
	}
	results := make([][]Neighbor, queries.RowCount())
	parallel.ForRanges(len(results), queriesPerTask, func(start, end int) {
		for i := start; i < end; i++ {
			columns, values := queries.Row(i)
			results[i] = x.Search(columns, values, count)
		}
	})
	return results
}

// searchExcluding is Search without excludedRow, which may be -1 for none.
func (x *Index) searchExcluding(columns []int32, values []float64, count, excludedRow int) []Neighbor {
	buffers := x.bufferPool.Get().(*searchBuffers)
	defer x.bufferPool.Put(buffers)

	scores, postingCount := buffers.scores, x.postings.countEntries(columns)
	for k, j := range columns {
		x.postings.AddRow(scores, int(j), values[k])
	}
	if excludedRow >= 0 {
		scores[excludedRow] = 0
	}

	// Read the scores by a linear scan or through the postings, whichever is cheaper.
	heap := newTopKHeap(count, min(postingCount, len(scores)))
	if postingCount > len(scores)/2 {
		heap.drainAll(scores)
	} else {
		for _, j := range columns {
			rows, _ := x.postings.Row(int(j))
			heap.drainRows(scores, rows)
		}
	}
	neighbors := heap.sortResults()
	countSharedColumns(x.items, neighbors, columns, buffers.queryMask)
	return neighbors
}

// SearchJaccard is [Index.Search] by the Jaccard similarity |row ∩ query| / |row ∪ query| of
// the sets of stored columns. Every value of the indexed matrix must be 1.
func (x *Index) SearchJaccard(columns []int32, count int) []Neighbor {
	buffers := x.bufferPool.Get().(*searchBuffers)
	defer x.bufferPool.Put(buffers)

	for _, j := range columns {
		rows, ones := x.postings.Row(int(j))
		addScaled(buffers.scores, 1, rows, ones)
	}
	for row, intersection := range buffers.scores {
		sizeSum := max(len(columns)+x.items.RowNonZeroCount(row), 1)
		buffers.scores[row] = intersection / (float64(sizeSum) - intersection)
	}
	neighbors := TopK(buffers.scores, count)
	countSharedColumns(x.items, neighbors, columns, buffers.queryMask)
	return neighbors
}

// countSharedColumns sets the Shared field of each of neighbors, which are rows of m.
// queryMask is a buffer with one zero for each column of m.
func countSharedColumns(m *Sparse, neighbors []Neighbor, queryColumns []int32, queryMask []uint8) {
	for _, j := range queryColumns {
		queryMask[j] = 1
	}
	for rank, neighbor := range neighbors {
		columns, _ := m.Row(int(neighbor.Row))
		sharedCount := int32(0)
		for _, j := range columns {
			sharedCount += int32(queryMask[j])
		}
		neighbors[rank].Shared = sharedCount
	}
	for _, j := range queryColumns {
		queryMask[j] = 0
	}
}
