package tabular

import (
	"io"
	"slices"

	"github.com/playmine/playmine/internal/columnar"
)

// parquetPrefix starts a Parquet file: its magic number, and the first byte of a page header or of the metadata.
const parquetPrefix = columnar.Magic + "\x15"

// Opener finds the table of one input. If there is none, the error is a [*HeaderError].
type Opener func(Options) (*Rows, error)

// NewStreamOpener returns an opener that calls [Open].
func NewStreamOpener(content io.Reader, name string) Opener {
	return func(options Options) (*Rows, error) { return Open(content, name, options) }
}

// NewParquetOpener returns an opener for the parts of a Parquet dataset. Parts with different columns are separate
// tables, like the sheets of a workbook. For onProgress, see [columnar.TableReader].
func NewParquetOpener(parts []columnar.Part, name string, onProgress func(fraction float64) error) Opener {
	return func(options Options) (*Rows, error) {
		source := &parquetSource{columnar.NewTableReader(parts), options, &HeaderError{Name: name}}
		source.table.OnProgress = onProgress
		rows := &Rows{name: name, source: source}
		found, err := source.advanceTable(rows)
		if found {
			return rows, nil
		}
		_ = source.Close() // The error below takes precedence.
		if err != nil {
			return nil, err
		}
		return nil, source.headerErr
	}
}

// openParquetStream reads a Parquet file that has no random access.
func openParquetStream(content io.Reader, name string, options Options) (*Rows, error) {
	part := columnar.Part{Name: name, Open: func() (io.ReadCloser, error) { return io.NopCloser(content), nil }}
	return NewParquetOpener([]columnar.Part{part}, name, nil)(options)
}

// Parquet returns the reader of a Parquet table, or nil for any other format.
func (r *Rows) Parquet() *columnar.TableReader {
	if source, isParquet := r.source.(*parquetSource); isParquet {
		return source.table
	}
	return nil
}

// SelectColumns states that only the given columns are read, so that a columnar format need not decode the others.
// An optional column that is nested is no error. It must precede the first call of Next.
func (r *Rows) SelectColumns(required, optional []int) {
	if table := r.Parquet(); table != nil {
		table.SelectColumns(required, optional)
	}
}

type parquetSource struct {
	table     *columnar.TableReader
	options   Options
	headerErr *HeaderError
}

// advanceTable moves rows to the next table whose column names pass IsHeader, and reports whether there is one.
func (s *parquetSource) advanceTable(rows *Rows) (found bool, err error) {
	for {
		found, err := s.table.NextTable()
		if !found || err != nil {
			return false, err
		}
		header := slices.Clone(s.table.Header)
		trimCells(header)
		if s.options.IsHeader(header) {
			*rows = Rows{Header: header, Epoch: defaultEpoch, name: rows.name, source: s}
			return true, nil
		}
		if len(header) > len(s.headerErr.Widest) {
			s.headerErr.Widest, s.headerErr.NestedColumns = header, s.table.ListNestedColumns()
		}
	}
}

func (s *parquetSource) next() (cells []string, line int, err error) {
	cells, err = s.table.ReadRow()
	return cells, 0, err
}

func (s *parquetSource) Close() error { return s.table.Close() }
