package embed

import (
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/playmine/playmine/internal/parallel"
)

// rowsPerTask is large enough to amortize the cost of scheduling a task.
const rowsPerTask = 512

// MulVec sets dst to the product m·x. For mᵀ·x, use [Sparse.Transpose].
func (m *Sparse) MulVec(dst, x []float64) {
	if len(dst) != m.RowCount() || len(x) != m.columnCount {
		panic(mat.ErrShape)
	}
	parallel.ForRanges(m.RowCount(), rowsPerTask, func(start, end int) {
		for i := start; i < end; i++ {
			indexes, values := m.Row(i)
			dst[i] = computeDot(indexes, values, x)
		}
	})
}

// Mul returns the product m·x. m must have at least one row.
func (m *Sparse) Mul(x *mat.Dense) *mat.Dense {
	innerCount, columnCount := x.Dims()
	if innerCount != m.columnCount {
		panic(mat.ErrShape)
	}
	product := mat.NewDense(m.RowCount(), columnCount, nil)
	parallel.ForRanges(m.RowCount(), rowsPerTask, func(start, end int) {
		for i := start; i < end; i++ {
			sum := product.RawRowView(i)
			indexes, values := m.Row(i)
			for k, j := range indexes {
				floats.AddScaled(sum, values[k], x.RawRowView(int(j)))
			}
		}
	})
	return product
}

// DotRow returns the dot product of row i and the dense vector x.
func (m *Sparse) DotRow(i int, x []float64) float64 {
	columns, values := m.Row(i)
	return computeDot(columns, values, x)
}

// AddRow adds factor times row i to the dense vector dst.
func (m *Sparse) AddRow(dst []float64, i int, factor float64) {
	columns, values := m.Row(i)
	addScaled(dst, factor, columns, values)
}

// computeDot returns the dot product of a sparse vector and the dense vector x.
func computeDot(indexes []int32, values, x []float64) float64 {
	sum := 0.0
	values = values[:len(indexes)]
	for k, j := range indexes {
		sum += values[k] * x[j]
	}
	return sum
}

// addScaled adds factor times the sparse vector (indexes, values) to the dense vector dst.
func addScaled(dst []float64, factor float64, indexes []int32, values []float64) {
	for ; len(indexes) >= 4 && len(values) >= 4; indexes, values = indexes[4:], values[4:] {
		dst[indexes[0]] += factor * values[0]
		dst[indexes[1]] += factor * values[1]
		dst[indexes[2]] += factor * values[2]
		dst[indexes[3]] += factor * values[3]
	}
	for k, j := range indexes {
		dst[j] += factor * values[k]
	}
}

// A sparseVector has values[k] at indexes[k]. The indexes are ascending.
type sparseVector struct {
	indexes []int32
	values  []float64
}

func (m *Sparse) getVector(row int) sparseVector {
	indexes, values := m.Row(row)
	return sparseVector{indexes, values}
}

// combineVectors returns s·a + t·b.
func combineVectors(s float64, a sparseVector, t float64, b sparseVector) sparseVector {
	maxCount := len(a.indexes) + len(b.indexes)
	sum := sparseVector{make([]int32, 0, maxCount), make([]float64, 0, maxCount)}
	for i, j := 0, 0; i+j < maxCount; {
		takesA := j == len(b.indexes) || i < len(a.indexes) && a.indexes[i] <= b.indexes[j]
		takesB := i == len(a.indexes) || j < len(b.indexes) && b.indexes[j] <= a.indexes[i]
		index, value := int32(0), 0.0
		if takesA {
			index, value = a.indexes[i], s*a.values[i]
			i++
		}
		if takesB {
			index, value = b.indexes[j], value+t*b.values[j]
			j++
		}
		sum.indexes, sum.values = append(sum.indexes, index), append(sum.values, value)
	}
	return sum
}
