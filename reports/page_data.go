package reports

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"math"
	"slices"
	"strings"

	"github.com/playmine/playmine/internal/sliceutil"
	"github.com/playmine/playmine/internal/textformat"
)

// maxPageDataBytes leaves room for the markup, style and script in a page of 10 MB.
const maxPageDataBytes = 9_000_000

// songRowColumn is the name under which the page gets Table.SongRow.
const songRowColumn = "song_row"

// pageData is the JSON that the page's script reads. page/script/types.d.ts declares the same types.
type pageData struct {
	Tables        []pageTable `json:"tables"`
	DetailedSongs []int       `json:"detailedSongs"`
	Strings       []string    `json:"strings"`

	interner sliceutil.Interner[string]
	// stringIndexes caches, by dictionary and key, one more than the index in Strings.
	stringIndexes map[*Dictionary][]int32
}

type pageTable struct {
	Name        string       `json:"name"`
	Description string       `json:"description"`
	Findings    []string     `json:"findings"`
	Warnings    []string     `json:"warnings"`
	TotalRows   int          `json:"totalRows"` // Before truncation.
	PageOnly    bool         `json:"pageOnly"`
	Columns     []pageColumn `json:"columns"`
	Charts      []pageChart  `json:"charts"`
}

type pageChart struct {
	Title      string       `json:"title"`
	IsLine     bool         `json:"isLine"`
	IsPercent  bool         `json:"isPercent"`
	Categories []string     `json:"categories"`
	Series     []pageSeries `json:"series"`
}

type pageSeries struct {
	Name   string         `json:"name"`
	Values jsontext.Value `json:"values"`
}

type pageColumn struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	Kind        string `json:"kind"`
	PageOnly    bool   `json:"pageOnly"`
	// Cells is an array of numbers and nulls. For text and dates, the numbers are indexes into pageData.Strings.
	Cells jsontext.Value `json:"cells"`
}

// encodePageData returns the tables of report as JSON that is safe inside a script element, and sentences that say
// what was truncated. It halves the row limits until the JSON has at most maxPageDataBytes.
func encodePageData(report *Report) (data []byte, truncationNotes []string, err error) {
	rankedSongs := rankSongs(report)
	for limits := defaultPageLimits; ; limits = limits.halve() {
		selection := selectPageRows(report, rankedSongs, limits)
		page := pageData{DetailedSongs: selection.detailedSongs, stringIndexes: map[*Dictionary][]int32{}}
		for _, table := range report.listTables(HTML) {
			page.addTable(table, selection.rows[table])
		}
		page.Strings = page.interner.Keys()
		data, err = json.Marshal(page, jsontext.EscapeForHTML(true), jsontext.AllowInvalidUTF8(true))
		if err != nil || len(data) <= maxPageDataBytes || limits.songs == 0 {
			return data, describeTruncation(report, selection), err
		}
	}
}

func describeTruncation(report *Report, selection pageSelection) []string {
	var notes, truncatedTables []string
	for _, table := range report.listTables(HTML) {
		rowCount := len(selection.rows[table])
		switch {
		case table.Popularity != nil && len(selection.detailedSongs) < table.Rows:
			notes = append(notes, textformat.Sprintf(
				"This page has %d of the %d songs, with full details for %d. Every figure is computed from all songs.",
				rowCount, table.Rows, len(selection.detailedSongs)))
		case rowCount < table.Rows && !table.PageOnly:
			truncatedTables = append(truncatedTables,
				textformat.Sprintf("%s (%d of %d)", table.Name, rowCount, table.Rows))
		}
	}
	if truncatedTables != nil {
		notes = append(notes, "This page has only some rows of these tables, whose CSV files are complete: "+
			strings.Join(truncatedTables, ", ")+".")
	}
	return notes
}

// listPageColumns returns the columns of table, with Table.SongRow as one of them.
func listPageColumns(table *Table) []Column {
	if table.SongRow == nil {
		return table.Columns
	}
	songRow := Integer(songRowColumn, "", table.SongRow)
	songRow.PageOnly, songRow.IsSongRow = true, true
	isSongRow := func(column Column) bool { return column.Name == songRowColumn }
	return append(slices.DeleteFunc(slices.Clone(table.Columns), isSongRow), songRow)
}

func (p *pageData) addTable(table *Table, rows []int) {
	encoded := pageTable{
		Name: table.Name, Description: table.Description, Findings: table.Findings, Warnings: table.Warnings,
		TotalRows: table.Rows, PageOnly: table.PageOnly,
	}
	for _, column := range listPageColumns(table) {
		getCell := column.Number
		if !column.Kind.isNumeric() {
			getCell = p.newStringIndexer(column)
		} else if column.Quantized {
			getCell = quantizeCells(getCell, rows)
		}
		encoded.Columns = append(encoded.Columns,
			pageColumn{column.Name, column.Description, column.Kind.String(), column.PageOnly,
				encodeCells(getCell, rows)})
	}
	for _, chart := range table.Charts {
		if len(chart.Categories) > 0 && len(chart.Series) > 0 {
			encoded.Charts = append(encoded.Charts, newPageChart(chart))
		}
	}
	p.Tables = append(p.Tables, encoded)
}

// newStringIndexer returns a function that interns the cell of column in row, and returns its index in p.Strings.
func (p *pageData) newStringIndexer(column Column) func(row int) float64 {
	if column.dictionary == nil {
		return func(row int) float64 { return float64(p.interner.Intern(column.Text(row))) }
	}
	if p.stringIndexes[column.dictionary] == nil {
		p.stringIndexes[column.dictionary] = make([]int32, column.dictionary.size)
	}
	indexes := p.stringIndexes[column.dictionary]
	return func(row int) float64 {
		key := column.getKey(row)
		if indexes[key] == 0 {
			indexes[key] = p.interner.Intern(column.dictionary.getText(key)) + 1
		}
		return float64(indexes[key] - 1)
	}
}

func newPageChart(chart Chart) pageChart {
	encoded := pageChart{
		Title: chart.Title, IsLine: chart.IsLine, IsPercent: strings.Contains(chart.NumberFormat, "%"),
		Categories: chart.Categories,
	}
	for _, series := range chart.Series {
		values := encodeCells(func(i int) float64 { return series.Values[i] }, sliceutil.MakeRange(len(series.Values)))
		encoded.Series = append(encoded.Series, pageSeries{series.Name, values})
	}
	return encoded
}

// quantizeCells returns round(999 × cell / m), where m is the largest absolute value in rows.
func quantizeCells(getCell func(row int) float64, rows []int) func(row int) float64 {
	maxMagnitude := math.SmallestNonzeroFloat64
	for _, row := range rows {
		if value := getCell(row); isFinite(value) {
			maxMagnitude = max(maxMagnitude, math.Abs(value))
		}
	}
	return func(row int) float64 { return math.Round(getCell(row) / maxMagnitude * 999) }
}

func encodeCells(getCell func(row int) float64, rows []int) jsontext.Value {
	const typicalCellLength = 6
	array := append(make([]byte, 0, typicalCellLength*len(rows)), '[')
	for i, row := range rows {
		if i > 0 {
			array = append(array, ',')
		}
		if value := getCell(row); isFinite(value) {
			array = appendNumber(array, value, '.')
		} else {
			array = append(array, "null"...)
		}
	}
	return append(array, ']')
}
