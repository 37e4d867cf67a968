package embed

import (
	"cmp"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/playmine/playmine/internal/sliceutil"
)

// Sparse is a matrix in compressed sparse row (CSR) form. It is immutable, so it is
// safe for concurrent use, and its scaled copies share its index arrays.
// Unlike gonum's matrices, it may have zero rows or zero columns.
type Sparse struct {
	columnCount int
	rowOffsets  []int
	indexes     []int32
	values      []float64
}

// NewSparse returns the matrix whose row i has values[rowOffsets[i]:rowOffsets[i+1]] in
// the columns indexes[rowOffsets[i]:rowOffsets[i+1]]. It takes ownership of the slices,
// and sorts each row by column. It panics if a column is repeated in a row or out of range.
func NewSparse(columnCount int, rowOffsets []int, indexes []int32, values []float64) *Sparse {
	if len(rowOffsets) == 0 || rowOffsets[0] != 0 ||
		rowOffsets[len(rowOffsets)-1] != len(indexes) || len(indexes) != len(values) {
		panic(mat.ErrShape)
	}
	m := &Sparse{columnCount, rowOffsets, indexes, values}
	m.sortRows()
	for i := range m.RowCount() {
		columns, _ := m.Row(i)
		previous := int32(-1)
		for _, j := range columns {
			if j <= previous || int(j) >= columnCount {
				panic(fmt.Sprintf("embed: row %d: column %d is repeated or outside [0, %d)", i, j, columnCount))
			}
			previous = j
		}
	}
	return m
}

// RawCSR returns the arguments of [NewSparse]. The caller must not modify the slices.
func (m *Sparse) RawCSR() (columnCount int, rowOffsets []int, indexes []int32, values []float64) {
	return m.columnCount, m.rowOffsets, m.indexes, m.values
}

func (m *Sparse) sortRows() {
	type entry struct {
		column int32
		value  float64
	}
	var entries []entry
	for i := range m.RowCount() {
		columns, values := m.Row(i)
		if slices.IsSorted(columns) {
			continue
		}
		entries = entries[:0]
		for k, j := range columns {
			entries = append(entries, entry{j, values[k]})
		}
		slices.SortFunc(entries, func(a, b entry) int { return cmp.Compare(a.column, b.column) })
		for k, e := range entries {
			columns[k], values[k] = e.column, e.value
		}
	}
}

// FromDense returns a sparse copy of dense that stores only its nonzero values.
func FromDense(dense mat.Matrix) *Sparse {
	rowCount, columnCount := dense.Dims()
	builder := NewSparseBuilder(rowCount, rowCount*columnCount)
	for i := range rowCount {
		for j := range columnCount {
			if value := dense.At(i, j); value != 0 {
				builder.Append(int32(j), value)
			}
		}
		builder.EndRow()
	}
	return builder.buildUnchecked(columnCount)
}

// ConcatColumns returns the block matrix [left right]. The row counts must be equal.
func ConcatColumns(left, right *Sparse) *Sparse {
	if left.RowCount() != right.RowCount() {
		panic(mat.ErrShape)
	}
	builder := NewSparseBuilder(left.RowCount(), left.NonZeroCount()+right.NonZeroCount())
	for i := range left.RowCount() {
		builder.AppendEntries(left.Row(i))
		columns, values := right.Row(i)
		for k, j := range columns {
			builder.Append(j+int32(left.columnCount), values[k])
		}
		builder.EndRow()
	}
	return builder.buildUnchecked(left.columnCount + right.columnCount)
}

// RowCount returns the number of rows.
func (m *Sparse) RowCount() int { return len(m.rowOffsets) - 1 }

// ColumnCount returns the number of columns.
func (m *Sparse) ColumnCount() int { return m.columnCount }

// Dims returns the numbers of rows and columns.
func (m *Sparse) Dims() (rowCount, columnCount int) { return m.RowCount(), m.columnCount }

// NonZeroCount returns the number of stored values. Scaling can make a stored value
// zero, but never removes it.
func (m *Sparse) NonZeroCount() int { return len(m.values) }

// RowNonZeroCount returns the number of stored values in row i.
func (m *Sparse) RowNonZeroCount(i int) int { return m.rowOffsets[i+1] - m.rowOffsets[i] }

// countEntries returns the number of stored values in rows.
func (m *Sparse) countEntries(rows []int32) (count int) {
	for _, i := range rows {
		count += m.RowNonZeroCount(int(i))
	}
	return count
}

// Row returns the stored columns of row i in ascending order, and their values. The
// caller must not modify either slice.
func (m *Sparse) Row(i int) ([]int32, []float64) {
	start, end := m.rowOffsets[i], m.rowOffsets[i+1]
	return m.indexes[start:end:end], m.values[start:end:end]
}

// At returns the value in row i and column j.
func (m *Sparse) At(i, j int) float64 {
	if j < 0 || j >= m.columnCount {
		panic(mat.ErrColAccess)
	}
	columns, values := m.Row(i)
	if k, found := slices.BinarySearch(columns, int32(j)); found {
		return values[k]
	}
	return 0
}

// T returns a transposed view, as [mat.Matrix] requires.
func (m *Sparse) T() mat.Matrix { return mat.Transpose{Matrix: m} }

// Transpose returns a transposed copy.
func (m *Sparse) Transpose() *Sparse {
	// offsets[j+1] is the write cursor of the new row j, and ends as that row's end offset.
	offsets := make([]int, m.columnCount+2)
	for _, j := range m.indexes {
		offsets[j+2]++
	}
	for j := range m.columnCount {
		offsets[j+2] += offsets[j+1]
	}
	indexes, values := make([]int32, m.NonZeroCount()), make([]float64, m.NonZeroCount())
	for i := range m.RowCount() {
		columns, rowValues := m.Row(i)
		for k, j := range columns {
			offset := offsets[j+1]
			indexes[offset], values[offset] = int32(i), rowValues[k]
			offsets[j+1]++
		}
	}
	return &Sparse{m.RowCount(), offsets[:m.columnCount+1], indexes, values}
}

// SelectRows returns the matrix whose row k is row rows[k] of m. Rows may repeat.
func (m *Sparse) SelectRows(rows []int) *Sparse {
	entryCount := 0
	for _, i := range rows {
		entryCount += m.RowNonZeroCount(i)
	}
	builder := NewSparseBuilder(len(rows), entryCount)
	for _, i := range rows {
		builder.AppendEntries(m.Row(i))
		builder.EndRow()
	}
	return builder.buildUnchecked(m.columnCount)
}

// SelectColumns returns the matrix whose column k is column columns[k] of m. Columns may repeat.
func (m *Sparse) SelectColumns(columns []int) *Sparse {
	for k := 1; k < len(columns); k++ {
		if columns[k] <= columns[k-1] {
			return m.Transpose().SelectRows(columns).Transpose()
		}
	}
	return m.SelectSubmatrix(sliceutil.MakeRange(m.RowCount()), columns)
}

// SelectSubmatrix returns m.SelectRows(rows).SelectColumns(columns) without an intermediate copy.
// columns must be strictly ascending.
func (m *Sparse) SelectSubmatrix(rows, columns []int) *Sparse {
	newColumns := slices.Repeat([]int32{-1}, m.columnCount)
	for k, j := range columns {
		newColumns[j] = int32(k)
	}
	return m.mapColumns(rows, newColumns).buildUnchecked(len(columns))
}

// mapColumns copies the given rows, moving column j to newColumns[j], or dropping it if that is -1.
func (m *Sparse) mapColumns(rows []int, newColumns []int32) *SparseBuilder {
	entryCount := 0
	for _, i := range rows {
		columns, _ := m.Row(i)
		for _, j := range columns {
			if newColumns[j] >= 0 {
				entryCount++
			}
		}
	}
	builder := NewSparseBuilder(len(rows), entryCount)
	for _, i := range rows {
		columns, values := m.Row(i)
		for k, j := range columns {
			if newColumns[j] >= 0 {
				builder.Append(newColumns[j], values[k])
			}
		}
		builder.EndRow()
	}
	return builder
}

// MaskColumns returns a matrix of the same shape with only the stored values of each column j for which mask[j] is set.
func (m *Sparse) MaskColumns(mask []bool) *Sparse {
	newColumns := slices.Repeat([]int32{-1}, m.columnCount)
	for j, isSet := range mask {
		if isSet {
			newColumns[j] = int32(j)
		}
	}
	return m.mapColumns(sliceutil.MakeRange(m.RowCount()), newColumns).buildUnchecked(m.columnCount)
}
