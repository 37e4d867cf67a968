// Package tabular reads tables as users save them: CSV with any common separator, xlsx or Parquet, optionally
// gzipped, and with any rows above the header. It also maps headers to fields and parses cells.
package tabular

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/playmine/playmine/internal/errkind"
	"github.com/playmine/playmine/internal/textfile"
)

// MaxRowBytes is the limit on the size of one row, and so of any cell.
const MaxRowBytes = 4 << 20

// maxRowsAboveHeader is the limit on the rows that are searched for the header.
const maxRowsAboveHeader = 50

// defaultEpoch is day 0 of the serial dates of most spreadsheets.
var defaultEpoch = time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)

// ErrLegacyWorkbook is the error for an xls file or an encrypted xlsx file.
var ErrLegacyWorkbook = errors.New("it is an old or password-protected workbook: save it as plain xlsx or CSV")

// HeaderError reports a file in which no row passes Options.IsHeader.
type HeaderError struct {
	Name   string
	Widest []string // The searched row with the most cells, if any.
	// NestedColumns has the cells of Widest that name a Parquet list, map or struct.
	NestedColumns []string
}

func (e *HeaderError) Error() string {
	if len(e.Widest) == 0 {
		return e.Name + " is empty"
	}
	return fmt.Sprintf("%s lacks the needed columns (it has %.200q)", e.Name, strings.Join(e.Widest, ", "))
}

// Unwrap classifies e as an input error.
func (e *HeaderError) Unwrap() error { return errkind.ErrInput }

// Options specifies how to find and parse a table.
type Options struct {
	Encoding string                    // See [textfile.NewDecoder].
	IsHeader func(cells []string) bool // The first row that passes is the header.
	// IsUnquotedTSV reports whether a tab-separated file with this header has no quoting. It may be nil.
	IsUnquotedTSV func(header []string) bool
	// ShortCells states that cells are names, not prose, so that a record with invalid quoting is a single line.
	ShortCells bool
}

// source yields the raw rows of one file, and the line number at which each starts.
type source interface {
	next() (cells []string, line int, err error)
	io.Closer
}

// Rows streams the rows below a header.
type Rows struct {
	Header []string
	Sheet  string    // "" unless the file is a workbook.
	Epoch  time.Time // Day 0 of the spreadsheet's serial dates.

	name   string
	source source
	line   int

	// nameLengths has bit n of element c|0x20 set if a name in Header has n bytes and the first byte c.
	nameLengths [256]uint64

	// sourceColumns holds the current index of each column of Header, after a repeated header has reordered them.
	sourceColumns []int
	reordered     []string
}

// Open finds the table in content. If there is none, the error is a [*HeaderError].
func Open(content io.Reader, name string, options Options) (*Rows, error) {
	decompressed, err := Decompress(content, name)
	if err != nil {
		return nil, err
	}
	switch magic, _ := decompressed.Peek(len(parquetPrefix)); {
	case string(magic) == parquetPrefix:
		return openParquetStream(decompressed, name, options)
	case bytes.HasPrefix(magic, []byte("PK\x03\x04")):
		return openWorkbook(decompressed, name, options)
	case bytes.HasPrefix(magic, []byte("\xd0\xcf\x11\xe0")):
		return nil, errkind.NewInputError("%s: %w", name, ErrLegacyWorkbook)
	}
	return openCSV(decompressed, name, options)
}

// findHeader reads up to and including the header. It records the widest rejected row in headerErr.
func findHeader(rowSource source, options Options, headerErr *HeaderError) (*Rows, error) {
	for range maxRowsAboveHeader + 1 {
		cells, line, err := rowSource.next()
		if err != nil {
			return nil, err
		}
		trimCells(cells)
		if options.IsHeader(cells) {
			rows := &Rows{
				Header: slices.Clone(cells), Epoch: defaultEpoch, name: headerErr.Name, source: rowSource, line: line,
			}
			for _, name := range cells {
				if name != "" {
					rows.nameLengths[name[0]|0x20] |= 1 << len(name)
				}
			}
			return rows, nil
		}
		if len(cells) > len(headerErr.Widest) {
			headerErr.Widest = slices.Clone(cells)
		}
	}
	return nil, io.EOF
}

// Next returns the next row that is neither empty nor a repeated header, or [io.EOF]. The row has one trimmed cell
// for each column of Header. The next call reuses the slice, and the cells may share one allocation. A Parquet row
// with an annotation is never empty.
func (r *Rows) Next() ([]string, error) {
	for {
		cells, line, err := r.source.next()
		if err != nil {
			if errors.Is(err, io.EOF) {
				return nil, io.EOF
			}
			return nil, textfile.NewCorruptFileError(r.name, err)
		}
		r.line = line
		cellCount := trimCells(cells)
		if r.Parquet() == nil && r.isRepeatedHeader(cells[:cellCount]) {
			if err := r.followHeader(cells[:cellCount]); err != nil {
				return nil, err
			}
			continue
		}
		if cellCount > len(r.Header) && r.Sheet == "" {
			return nil, r.Errorf(
				"%d cells under a header of %d: put quotation marks around a cell that holds the separator",
				cellCount,
				len(r.Header),
			)
		}
		for len(cells) < len(r.Header) {
			cells = append(cells, "")
		}
		if cellCount > 0 || r.Parquet() != nil && r.Parquet().Annotation() != nil {
			return r.reorderCells(cells[:len(r.Header)]), nil
		}
	}
}

// isRepeatedHeader reports whether most of cells are names in Header, as where two files were concatenated.
func (r *Rows) isRepeatedHeader(cells []string) bool {
	// Normalizing every row would be slow, so one of the first two cells must have the initial and length of a name.
	isLikelyName := func(index int) bool {
		return index < len(cells) && cells[index] != "" && r.nameLengths[cells[index][0]|0x20]>>len(cells[index])&1 != 0
	}
	if !isLikelyName(0) && !isLikelyName(1) && (len(cells) == 0 || !strings.HasPrefix(cells[0], "\ufeff")) {
		return false
	}
	if !slices.ContainsFunc(cells[:min(len(cells), 2)], r.isColumnName) {
		return false
	}
	var matchedColumns []int
	for _, cell := range cells {
		column := FindColumn(r.Header, cell)
		if NormalizeHeader(cell) != "" && column >= 0 && !slices.Contains(matchedColumns, column) {
			matchedColumns = append(matchedColumns, column)
		}
	}
	return 3*len(matchedColumns) > 2*len(cells) && len(matchedColumns) >= min(len(r.Header), 2)
}

// isColumnName reports whether cell equals a name in Header, except for case, underscores and a byte order mark.
func (r *Rows) isColumnName(cell string) bool {
	cell = strings.ReplaceAll(strings.Trim(cell, "\ufeff\""), "_", " ")
	return slices.ContainsFunc(r.Header, func(name string) bool {
		return len(name) == len(cell) && strings.EqualFold(strings.ReplaceAll(name, "_", " "), cell)
	})
}

// followHeader applies the column order of a repeated header to the rows below it.
func (r *Rows) followHeader(cells []string) error {
	keys := make([]string, max(len(cells), len(r.Header)))
	for i, cell := range cells {
		keys[i] = NormalizeHeader(cell)
	}
	r.sourceColumns = r.sourceColumns[:0]
	for _, name := range r.Header {
		column := slices.Index(keys, NormalizeHeader(name))
		if column < 0 || len(cells) > len(r.Header) {
			return r.Errorf("a second header has the columns %.200q, expected %.200q in any order: "+
				"save the rows below it as a separate file", strings.Join(cells, ", "), strings.Join(r.Header, ", "))
		}
		keys[column] = "-" // No normalized header equals this, so a repeated name maps to its next column.
		r.sourceColumns = append(r.sourceColumns, column)
	}
	return nil
}

func (r *Rows) reorderCells(cells []string) []string {
	if r.sourceColumns == nil {
		return cells
	}
	r.reordered = r.reordered[:0]
	for _, column := range r.sourceColumns {
		r.reordered = append(r.reordered, cells[column])
	}
	return r.reordered
}

// Errorf returns an input error that names the file and the latest row.
func (r *Rows) Errorf(format string, args ...any) error {
	if table := r.Parquet(); table != nil {
		partName, rowNumber := table.Location()
		return errkind.NewInputError("%s: row %d: %w", partName, rowNumber, fmt.Errorf(format, args...))
	}
	if r.Sheet != "" {
		return errkind.NewInputError("%s: sheet %q, row %d: %w", r.name, r.Sheet, r.line, fmt.Errorf(format, args...))
	}
	return errkind.NewInputError("%s: line %d: %w", r.name, r.line, fmt.Errorf(format, args...))
}

// Close releases the resources of r. It does not close the reader that was passed to [Open].
func (r *Rows) Close() error { return r.source.Close() }

// trimCells trims white space in place, including the tab that escapes a cell for a spreadsheet. It returns the
// number of cells up to the last non-empty one.
func trimCells(cells []string) (cellCount int) {
	for i, cell := range cells {
		cells[i] = strings.TrimSpace(cell)
		if cells[i] != "" {
			cellCount = i + 1
		}
	}
	return cellCount
}
