// Package reports writes typed tables as CSV and Parquet files, a workbook and a web page, and playlists as M3U8.
// The caller declares each table's charts and truncation; the writers treat all tables alike.
package reports

import "slices"

// Kind is the data type of a column.
type Kind int

// The column types. run.json stores their numeric values.
const (
	TextKind    Kind = iota
	DateKind         // YYYY, YYYY-MM or YYYY-MM-DD, as a string.
	IntegerKind      // An integer, as a float64.
	RealKind
)

// String returns the name of the type that the workbook and the page show.
func (k Kind) String() string {
	return [...]string{TextKind: "text", DateKind: "date", IntegerKind: "integer", RealKind: "number"}[k]
}

func (k Kind) isNumeric() bool { return k == IntegerKind || k == RealKind }

// Column describes a column and computes its cells on demand, so a table needs no memory per row. The cell functions
// are called in any order and concurrently.
type Column struct {
	Name        string // The header, in snake case.
	Description string // One sentence.
	Kind        Kind

	PageOnly  bool // The column is written to the HTML page, and to no other format.
	IsSongRow bool // The cells are row indexes of the song table. The page includes each song that they refer to.
	Quantized bool // The page gets the cells scaled to integers in [-999, 999], which suffices for a scatter plot.

	Text   func(row int) string  // Set for TextKind and DateKind. "" is an empty cell.
	Number func(row int) float64 // Set for IntegerKind and RealKind. NaN is an empty cell.

	// dictionary and getKey are set by [DictionaryText]. Only [Column.WithText] may then replace Text.
	dictionary *Dictionary
	getKey     func(row int) int
}

// Text returns a column of strings.
func Text(name, description string, getCell func(row int) string) Column {
	return Column{Name: name, Description: description, Kind: TextKind, Text: getCell}
}

// Date returns a column of dates.
func Date(name, description string, getCell func(row int) string) Column {
	return Column{Name: name, Description: description, Kind: DateKind, Text: getCell}
}

// Integer returns a column of integers.
func Integer(name, description string, getCell func(row int) int) Column {
	getNumber := func(row int) float64 { return float64(getCell(row)) }
	return Column{Name: name, Description: description, Kind: IntegerKind, Number: getNumber}
}

// Real returns a column of real numbers.
func Real(name, description string, getCell func(row int) float64) Column {
	return Column{Name: name, Description: description, Kind: RealKind, Number: getCell}
}

// WithText returns a copy of c, a column of strings or dates, with the cells of getCell.
func (c *Column) WithText(getCell func(row int) string) Column {
	column := *c
	column.Text, column.dictionary, column.getKey = getCell, nil, nil
	return column
}

// Table is the input of every writer, so all formats have the same values.
type Table struct {
	Name        string // The file name without its extension, and the sheet name.
	Description string // One sentence.
	Rows        int
	Columns     []Column

	// Findings and Warnings are sentences about this table alone. The page and the workbook show them beside it.
	Findings, Warnings []string

	PageOnly bool     // Only the page gets the table.
	Formats  []string // If not nil, the table is written only in those of the requested formats that are listed here.
	Stored   bool     // An artist's table is also stored for [PublishedReport.ReadTables], whatever the formats.

	// Popularity is set for the song table only, which has one row per song. Truncation keeps the highest values.
	Popularity func(row int) float64
	// SongRow maps a row to the index of its song in the song table, or to -1. It is nil if rows are not about songs.
	SongRow    func(row int) int
	Truncation Truncation
	Charts     []Chart // Drawn on the workbook's first sheet, and passed to the page.
}

// Chart is a horizontal bar chart, or a line chart, in the workbook.
type Chart struct {
	Title        string
	IsLine       bool
	NumberFormat string // An Excel number format, such as "0.0%".
	Categories   []string
	Series       []Series
}

// Series holds one value for each category of a [Chart]. NaN is a missing value.
type Series struct {
	Name   string
	Values []float64
}

// FindColumn returns the column with the given name, or nil if there is none or t is nil.
func (t *Table) FindColumn(name string) *Column {
	if t == nil {
		return nil
	}
	index := slices.IndexFunc(t.Columns, func(column Column) bool { return column.Name == name })
	if index < 0 {
		return nil
	}
	return &t.Columns[index]
}

// listFileColumns returns the columns that are not PageOnly.
func (t *Table) listFileColumns() []Column {
	return slices.DeleteFunc(slices.Clone(t.Columns), func(column Column) bool { return column.PageOnly })
}

func (t *Table) supportsFormat(format string) bool {
	if t.PageOnly {
		return format == HTML
	}
	return t.Formats == nil || slices.Contains(t.Formats, format)
}
