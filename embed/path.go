package embed

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Path returns rows of scores that lead through waypoints, which are row indexes. With the
// rows normalized, each segment between consecutive waypoints is interpolated linearly in
// stepCount equal steps, and contributes the row of highest cosine at each step. Ties go to an
// endpoint of the segment, and then to the lowest row. The waypoints always appear, in order;
// any other row appears at most once.
func Path(scores *mat.Dense, waypoints []int, stepCount int) []int {
	unitRows := NormalizeRows(scores)
	waypoints = slices.Compact(slices.Clone(waypoints))
	var path []int
	for i, waypoint := range waypoints {
		if i > 0 {
			for _, row := range findRowsOnSegment(unitRows, waypoints[i-1], waypoint, stepCount) {
				if !slices.Contains(waypoints, row) && !slices.Contains(path, row) {
					path = append(path, row)
				}
			}
		}
		path = append(path, waypoint)
	}
	return path
}

// findRowsOnSegment returns the nearest row to each interior point of the segment from row
// start to row end, where that row is nearer than both endpoints.
func findRowsOnSegment(unitRows *mat.Dense, start, end, stepCount int) []int {
	// By linearity, x·((1-t)·start + t·end) = (1-t)·(x·start) + t·(x·end).
	startProducts := multiplyDense(unitRows, unitRows.RawRowView(start))
	endProducts := multiplyDense(unitRows, unitRows.RawRowView(end))
	var rows []int
	for step := 1; step < stepCount; step++ {
		t := float64(step) / float64(stepCount)
		computeProduct := func(row int) float64 { return (1-t)*startProducts[row] + t*endProducts[row] }
		nearestRow, maxProduct := -1, max(computeProduct(start), computeProduct(end))
		for row := range startProducts {
			if product := computeProduct(row); product > maxProduct+relativeTolerance {
				nearestRow, maxProduct = row, product
			}
		}
		if nearestRow >= 0 {
			rows = append(rows, nearestRow)
		}
	}
	return rows
}

// Analogy solves "a is to b as c is to x". With the rows of scores normalized, it returns up
// to count rows other than a, b and c, by descending cosine to b - a + c. A zero row has cosine 0.
func Analogy(scores *mat.Dense, a, b, c, count int) []Neighbor {
	unitRows := NormalizeRows(scores)
	target := slices.Clone(unitRows.RawRowView(b))
	floats.Sub(target, unitRows.RawRowView(a))
	floats.Add(target, unitRows.RawRowView(c))
	normalizeVector(target)
	cosines := multiplyDense(unitRows, target)
	heap := newTopKHeap(count, len(cosines))
	for row, cosine := range cosines {
		if row != a && row != b && row != c {
			heap.push(Neighbor{Row: int32(row), Similarity: max(-1, min(cosine, 1))})
		}
	}
	return heap.sortResults()
}

// FindLeastSimilarPair returns the pair of candidateRows with the lowest cosine in scores, the
// lower row first. Ties are broken by row. Zero rows are ignored; if fewer than two rows remain,
// it returns the first and last candidate. The time is quadratic in len(candidateRows).
func FindLeastSimilarPair(scores *mat.Dense, candidateRows []int) (int, int) {
	unitRows := NormalizeRows(scores)
	rows := slices.DeleteFunc(slices.Sorted(slices.Values(candidateRows)), func(row int) bool {
		return floats.Norm(scores.RawRowView(row), 1) == 0
	})
	first, second := candidateRows[0], candidateRows[len(candidateRows)-1]
	minCosine := math.Inf(1)
	for k, i := range rows {
		for _, j := range rows[k+1:] {
			cosine := floats.Dot(unitRows.RawRowView(i), unitRows.RawRowView(j))
			if cosine < minCosine-relativeTolerance {
				first, second, minCosine = i, j, cosine
			}
		}
	}
	return first, second
}

// multiplyDense returns the matrix-vector product m·v.
func multiplyDense(m *mat.Dense, v []float64) []float64 {
	var product mat.VecDense
	product.MulVec(m, mat.NewVecDense(len(v), v))
	return product.RawVector().Data
}
