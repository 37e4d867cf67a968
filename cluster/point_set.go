package cluster

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/playmine/playmine/internal/sliceutil"
)

// maxGramPoints is the largest number of points for which the Gram matrix is stored (8 MB).
const maxGramPoints = 1000

// A pointSet holds points for algorithms that need only their dot products.
type pointSet struct {
	columnCount  int
	rows         []sparseRow
	squaredNorms []float64 // By point.
	gram         []float64 // The row-major Gram matrix, or nil.
}

type sparseRow struct {
	columns []int32
	values  []float64
}

func newPointSet(points Points) *pointSet {
	n, columnCount := points.Dims()
	set := &pointSet{columnCount: columnCount, rows: make([]sparseRow, n), squaredNorms: make([]float64, n)}
	for i := range set.rows {
		columns, values := points.Row(i)
		set.rows[i], set.squaredNorms[i] = sparseRow{columns, values}, floats.Dot(values, values)
	}
	return set
}

// selectPoints returns the subset with the given indexes, without a Gram matrix.
func (s *pointSet) selectPoints(indexes []int) *pointSet {
	return &pointSet{
		columnCount:  s.columnCount,
		rows:         sliceutil.SelectByIndex(s.rows, indexes),
		squaredNorms: sliceutil.SelectByIndex(s.squaredNorms, indexes),
	}
}

// precomputeGram stores the Gram matrix if s has at most maxGramPoints points, which makes
// the cost of all later steps independent of the dimension. It returns s.
func (s *pointSet) precomputeGram() *pointSet {
	n := len(s.rows)
	if n > maxGramPoints {
		return s
	}
	// An inverted index, built incrementally, pairs each point with the earlier points that share a column.
	type posting struct {
		point int
		value float64
	}
	startOffsets := make([]int, s.columnCount+1)
	for _, x := range s.rows {
		for _, column := range x.columns {
			startOffsets[column+1]++
		}
	}
	for column := range s.columnCount {
		startOffsets[column+1] += startOffsets[column]
	}
	postings, endOffsets := make([]posting, startOffsets[s.columnCount]), slices.Clone(startOffsets)
	s.gram = make([]float64, n*n)
	for i, x := range s.rows {
		products := s.gram[i*n:][:i+1]
		for k, column := range x.columns {
			value := x.values[k]
			postings[endOffsets[column]] = posting{i, value}
			endOffsets[column]++
			for _, other := range postings[startOffsets[column]:endOffsets[column]] {
				products[other.point] += value * other.value
			}
		}
		for j, product := range products {
			s.gram[j*n+i] = product
		}
	}
	return s
}

// newColumnBuffer returns the buffer argument of [pointSet.computeSquaredDistances]: one zero for each column.
func (s *pointSet) newColumnBuffer() []float64 {
	if s.gram != nil {
		return nil
	}
	return make([]float64, s.columnCount)
}

// computeProducts sets dst to the dot products of point i with the first len(dst) points. It leaves buffer zeroed.
func (s *pointSet) computeProducts(i int, dst, buffer []float64) {
	if s.gram != nil {
		copy(dst, s.gram[i*len(s.rows):])
		return
	}
	x := s.rows[i]
	for k, column := range x.columns {
		buffer[column] = x.values[k]
	}
	for j, y := range s.rows[:len(dst)] {
		sum, values := 0.0, y.values[:len(y.columns)]
		for k, column := range y.columns {
			sum += values[k] * buffer[column]
		}
		dst[j] = sum
	}
	for _, column := range x.columns {
		buffer[column] = 0
	}
}

// computeSquaredDistances sets dst to the squared distances from point i to the first len(dst) points.
func (s *pointSet) computeSquaredDistances(i int, dst, buffer []float64) {
	s.computeProducts(i, dst, buffer)
	for j, product := range dst {
		dst[j] = computeSquaredDistance(s.squaredNorms[i], s.squaredNorms[j], product)
	}
}

// relativeTolerance is the fraction of x·x + y·y below which |x - y|² is rounding error.
const relativeTolerance = 1e-12

// computeSquaredDistance returns |x - y|² from x·x, y·y and x·y, or 0 if it is within rounding error.
func computeSquaredDistance(xx, yy, xy float64) float64 {
	if distance := xx + yy - 2*xy; distance > relativeTolerance*(xx+yy) {
		return distance
	}
	return 0
}
