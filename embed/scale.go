package embed

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Apply returns a copy of m with each stored value replaced by transform(row, column, value).
func (m *Sparse) Apply(transform func(i, j int, value float64) float64) *Sparse {
	values := make([]float64, len(m.values))
	for i := range m.RowCount() {
		for k := m.rowOffsets[i]; k < m.rowOffsets[i+1]; k++ {
			values[k] = transform(i, int(m.indexes[k]), m.values[k])
		}
	}
	return &Sparse{m.columnCount, m.rowOffsets, m.indexes, values}
}

// Binarize returns a copy of m with each stored value replaced by 1.
func (m *Sparse) Binarize() *Sparse { return m.Apply(func(int, int, float64) float64 { return 1 }) }

// ScaleRows returns a copy of m with row i multiplied by factors[i].
func (m *Sparse) ScaleRows(factors []float64) *Sparse {
	if len(factors) != m.RowCount() {
		panic(mat.ErrShape)
	}
	return m.Apply(func(i, _ int, value float64) float64 { return value * factors[i] })
}

// ScaleColumns returns a copy of m with column j multiplied by factors[j].
func (m *Sparse) ScaleColumns(factors []float64) *Sparse {
	if len(factors) != m.columnCount {
		panic(mat.ErrShape)
	}
	return m.Apply(func(_, j int, value float64) float64 { return value * factors[j] })
}

// RowNorms returns the Euclidean norm of each row.
func (m *Sparse) RowNorms() []float64 {
	norms := make([]float64, m.RowCount())
	for i := range norms {
		_, values := m.Row(i)
		norms[i] = math.Sqrt(floats.Dot(values, values))
	}
	return norms
}

// UnitRows returns a copy of m with each nonzero row scaled to Euclidean norm 1.
func (m *Sparse) UnitRows() *Sparse { return m.ScaleRows(computeReciprocals(m.RowNorms())) }

// NormalizeRows is [Sparse.UnitRows] for a dense matrix.
func NormalizeRows(m mat.Matrix) *mat.Dense {
	normalized := mat.DenseCopyOf(m)
	for i := range normalized.RawMatrix().Rows {
		normalizeVector(normalized.RawRowView(i))
	}
	return normalized
}

// normalizeVector scales v in place to Euclidean norm 1, unless v is zero.
func normalizeVector(v []float64) {
	if norm := math.Sqrt(floats.Dot(v, v)); norm > 0 {
		floats.Scale(1/norm, v)
	}
}

// computeReciprocals returns 1/x for each x of values, and 0 where x is 0.
func computeReciprocals(values []float64) []float64 {
	reciprocals := make([]float64, len(values))
	for i, x := range values {
		if x != 0 {
			reciprocals[i] = 1 / x
		}
	}
	return reciprocals
}

// ColumnSums returns the sum of each column.
func (m *Sparse) ColumnSums() []float64 {
	sums := make([]float64, m.columnCount)
	for k, j := range m.indexes {
		sums[j] += m.values[k]
	}
	return sums
}

func (m *Sparse) computeColumnMeans() []float64 {
	means := m.ColumnSums()
	floats.Scale(1/float64(max(m.RowCount(), 1)), means)
	return means
}

// TotalVariance returns the mean squared distance of the rows from their mean, which
// is the sum of the columns' population variances.
func (m *Sparse) TotalVariance() float64 {
	// The two-pass formula avoids the cancellation of E[x²] - E[x]² for nearly equal rows.
	means, storedCounts, sum := m.computeColumnMeans(), make([]int32, m.columnCount), 0.0
	for k, j := range m.indexes {
		deviation := m.values[k] - means[j]
		sum += deviation * deviation
		storedCounts[j]++
	}
	for j, storedCount := range storedCounts {
		sum += float64(m.RowCount()-int(storedCount)) * means[j] * means[j]
	}
	return sum / float64(max(m.RowCount(), 1))
}
