package embed

// A SparseBuilder constructs a [Sparse] matrix row by row.
type SparseBuilder struct {
	rowOffsets []int
	indexes    []int32
	values     []float64
}

// NewSparseBuilder returns an empty builder. rowCapacity and entryCapacity only
// preallocate memory, and may be 0.
func NewSparseBuilder(rowCapacity, entryCapacity int) *SparseBuilder {
	return &SparseBuilder{
		rowOffsets: make([]int, 1, rowCapacity+1),
		indexes:    make([]int32, 0, entryCapacity),
		values:     make([]float64, 0, entryCapacity),
	}
}

// Append stores value in a column of the current row. Columns may come in any
// order, but at most once in a row.
func (b *SparseBuilder) Append(column int32, value float64) {
	b.indexes = append(b.indexes, column)
	b.values = append(b.values, value)
}

// AppendEntries is [SparseBuilder.Append] for each pair (columns[k], values[k]).
func (b *SparseBuilder) AppendEntries(columns []int32, values []float64) {
	b.indexes = append(b.indexes, columns...)
	b.values = append(b.values, values...)
}

// EndRow completes the current row, which may be empty, and starts the next.
func (b *SparseBuilder) EndRow() { b.rowOffsets = append(b.rowOffsets, len(b.indexes)) }

// Build returns the matrix of the completed rows, sorted and validated as by
// [NewSparse]. The builder must not be used afterward.
func (b *SparseBuilder) Build(columnCount int) *Sparse {
	return NewSparse(columnCount, b.rowOffsets, b.indexes, b.values)
}

// buildUnchecked is Build for rows that are known to be sorted and in range.
func (b *SparseBuilder) buildUnchecked(columnCount int) *Sparse {
	return &Sparse{columnCount, b.rowOffsets, b.indexes, b.values}
}
