package reports

import (
	"io"
	"slices"
	"strings"

	"github.com/playmine/playmine/internal/errkind"
	"github.com/playmine/playmine/internal/parallel"
)

// Dialect selects the separator, decimal mark and escaping of a CSV file.
type Dialect int

// The CSV dialects.
const (
	Excel          Dialect = iota // With a byte order mark, and a tab before text that a spreadsheet would convert.
	ExcelSemicolon                // Like Excel, with semicolons and decimal commas.
	Plain                         // RFC 4180, for programs.
)

const byteOrderMark = "\uFEFF"

// ListDialectNames returns the names that [ParseDialect] accepts, indexed by [Dialect].
func ListDialectNames() []string { return []string{"excel", "excel-semicolon", "plain"} }

// ParseDialect returns the dialect with the given name.
func ParseDialect(name string) (Dialect, error) {
	index := slices.Index(ListDialectNames(), name)
	if index < 0 {
		return 0, errkind.NewInputError("unknown CSV dialect %q: expected one of %s",
			name, strings.Join(ListDialectNames(), ", "))
	}
	return Dialect(index), nil
}

// WriteCSV writes the header and the rows of table. It formats blocks of rows in parallel.
func WriteCSV(w io.Writer, table *Table, dialect Dialect) error {
	const blockRows, blockCount = 1024, 16
	columns := table.listFileColumns()
	fields := make([]*encodedFields, len(columns))
	parallel.For(len(columns), func(i int) {
		if columns[i].usesDictionary(table.Rows) {
			fields[i] = columns[i].dictionary.getFields[dialect]()
		}
	})
	blocks := make([][]byte, blockCount)
	blocks[0] = dialect.appendHeader(nil, columns)
	for offset := 0; offset < max(table.Rows, 1); offset += blockRows * blockCount {
		parallel.ForRanges(min(table.Rows-offset, blockRows*blockCount), blockRows, func(start, end int) {
			block := &blocks[start/blockRows]
			*block = dialect.appendRows(*block, columns, fields, offset+start, offset+end)
		})
		for i, block := range blocks {
			if len(block) == 0 {
				break
			}
			if _, err := w.Write(block); err != nil {
				return err
			}
			blocks[i] = block[:0]
		}
	}
	return nil
}

func (d Dialect) appendHeader(buffer []byte, columns []Column) []byte {
	if d != Plain {
		buffer = append(buffer, byteOrderMark...)
	}
	header := make([]Column, len(columns))
	for i, column := range columns {
		header[i] = Text("", "", func(int) string { return column.Name })
	}
	return d.appendRows(buffer, header, make([]*encodedFields, len(header)), 0, 1)
}

// cellValue is the text or the number of one cell.
type cellValue struct {
	text   string
	number float64
	escape bool
}

// appendRows appends the rows in [start, end). It reads tiles of cells column by column before it formats them, so that
// the CPU overlaps the cache misses of one column. fields is parallel to columns, and nil where no dictionary is used.
func (d Dialect) appendRows(buffer []byte, columns []Column, fields []*encodedFields, start, end int) []byte {
	const tileRows, typicalCellLength = 64, 16
	separator, decimalMark := byte(','), byte('.')
	if d == ExcelSemicolon {
		separator, decimalMark = ';', ','
	}
	buffer = slices.Grow(buffer, (end-start)*len(columns)*typicalCellLength)
	tile := make([]cellValue, tileRows*len(columns))
	for ; start < end; start += tileRows {
		rowCount := min(tileRows, end-start)
		for i := range columns {
			d.readCells(tile[i*tileRows:][:rowCount], &columns[i], fields[i], start)
		}
		for row := range rowCount {
			for i := range columns {
				if i > 0 {
					buffer = append(buffer, separator)
				}
				cell := &tile[i*tileRows+row]
				switch {
				case fields[i] != nil:
					buffer = append(buffer, cell.text...)
				case columns[i].Kind.isNumeric():
					buffer = appendNumber(buffer, cell.number, decimalMark)
				default:
					buffer = appendField(buffer, cell.text, cell.escape)
				}
			}
			buffer = append(buffer, '\n')
		}
	}
	return buffer
}

func (d Dialect) needsEscape(text string, kind Kind) bool {
	return d != Plain && needsSpreadsheetEscape(text) && (kind != DateKind || !isSpreadsheetDate(text))
}

func (d Dialect) readCells(cells []cellValue, column *Column, fields *encodedFields, startRow int) {
	if fields != nil {
		for i := range cells {
			cells[i].text = fields.getField(column.getKey(startRow + i))
		}
		return
	}
	if column.Kind.isNumeric() {
		for i := range cells {
			cells[i].number = column.Number(startRow + i)
		}
		return
	}
	for i := range cells {
		cells[i].text = column.Text(startRow + i)
	}
	for i := range cells {
		// A long table repeats a value, such as a cluster's name, on consecutive rows.
		if i > 0 && cells[i].text == cells[i-1].text {
			cells[i].escape = cells[i-1].escape
		} else {
			cells[i].escape = d.needsEscape(cells[i].text, column.Kind)
		}
	}
}

// needsQuotes includes the separators of all locales, because a spreadsheet may split on any of them.
var needsQuotes = [256]bool{'"': true, ',': true, ';': true, '\t': true, '\r': true, '\n': true}

// appendField appends text, quoted if necessary. With escape, it is quoted and has a leading tab.
func appendField(buffer []byte, text string, escape bool) []byte {
	plainLength := 0
	for plainLength < len(text) && !needsQuotes[text[plainLength]] {
		plainLength++
	}
	if plainLength == len(text) && !escape {
		return append(buffer, text...)
	}
	buffer = append(buffer, '"')
	if escape {
		buffer = append(buffer, '\t')
	}
	buffer = append(buffer, text[:plainLength]...)
	for _, character := range []byte(text[plainLength:]) {
		if character == '"' {
			buffer = append(buffer, '"')
		}
		buffer = append(buffer, character)
	}
	return append(buffer, '"')
}
