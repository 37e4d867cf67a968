package export

import (
	"io"
	"slices"

	"github.com/playmine/playmine/internal/columnar"
	"github.com/playmine/playmine/internal/parallel"
)

// rowGroupSize is the number of rows after which a row group ends. Each group has its own dictionaries, so larger
// groups make a smaller file, but take more memory to write and to read, and divide less evenly among cores.
const rowGroupSize = 1 << 19

// blockSize is the number of tracks that all columns read before the next ones. They fit in the CPU's cache.
const blockSize = 1024

type parquetEncoder struct {
	writer         *columnar.Writer
	indexesByGroup [][]int32 // By column: the dictionary index of each group of the batch.
}

func newParquetEncoder(output io.Writer) *parquetEncoder {
	writer := columnar.NewWriter(output)
	for _, column := range columns {
		writer.AddColumn(column.name, column.valueType.node.Type())
	}
	return &parquetEncoder{writer, make([][]int32, len(columns))}
}

// encodeBatch writes one page of each column. It computes a value once for all rows that share it.
func (e *parquetEncoder) encodeBatch(b *batch) error {
	for start := 0; start < len(b.rows); start += blockSize {
		parallel.For(len(columns), func(columnIndex int) { e.internBlock(b, columnIndex, start) })
	}
	parallel.For(len(columns), func(i int) {
		e.writer.Columns[i].AppendPage(b.groupings[columns[i].scope].groupsByRow, e.indexesByGroup[i])
	})
	if !e.writer.IsRowGroupFull(rowGroupSize) {
		return nil
	}
	return e.writer.FlushRowGroup()
}

// internBlock interns one column's values for up to blockSize groups from start.
func (e *parquetEncoder) internBlock(b *batch, columnIndex, start int) {
	column, writer := &columns[columnIndex], e.writer.Columns[columnIndex]
	firstRows := b.groupings[column.scope].firstRows
	if start >= len(firstRows) {
		return
	}
	firstRows = firstRows[start:min(start+blockSize, len(firstRows))]
	indexes := slices.Grow(e.indexesByGroup[columnIndex][:start], len(firstRows))[:start+len(firstRows)]
	e.indexesByGroup[columnIndex] = indexes
	if column.getText != nil {
		writer.InternTexts(indexes[start:], func(i int) string { return column.getText(&b.rows[firstRows[i]]) })
		return
	}
	writer.InternNumbers(indexes[start:], func(i int) (uint64, bool) { return column.getBits(&b.rows[firstRows[i]]) })
}

func (e *parquetEncoder) finish() error { return e.writer.Close() }
