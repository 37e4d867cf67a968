package reports

import (
	"cmp"
	"io"
	"slices"

	"github.com/xuri/excelize/v2"

	"github.com/playmine/playmine/internal/sliceutil"
	"github.com/playmine/playmine/internal/textformat"
)

// The sheets that do not correspond to a table.
const (
	summarySheet   = "Summary"
	columnsSheet   = "Columns"
	chartDataSheet = "Chart data"
)

// maxWorkbookCells is the size that a spreadsheet application opens in a few seconds.
const maxWorkbookCells = 600_000

// workbook builds an xlsx file. It records the first error, so that the layout code needs no error handling.
type workbook struct {
	file   *excelize.File
	styles workbookStyles
	// sheetsByPath holds the sheets whose rows writeArchive inserts, by their path in the archive.
	sheetsByPath map[string]tableSheet
	err          error
}

func (b *workbook) recordError(err error) { b.err = cmp.Or(b.err, err) }

// tableSheet is the part of a table that one sheet holds.
type tableSheet struct {
	name           string
	table          *Table
	rows           []int
	truncationNote string // Empty if rows is the whole table.
}

// writeWorkbook writes a summary sheet, a sheet for each table, and a sheet that describes the columns. If hasCSV says
// that the complete tables are in CSV files, long tables are truncated to maxWorkbookCells in total.
func writeWorkbook(w io.Writer, report *Report, hasCSV bool) error {
	b := &workbook{file: excelize.NewFile(), sheetsByPath: map[string]tableSheet{}}
	b.recordError(b.file.SetDocProps(&excelize.DocProperties{Creator: "playmine", Title: SanitizeLine(report.Title)}))
	b.recordError(b.file.SetSheetName("Sheet1", summarySheet))
	b.addStyles()

	tables := report.listTables(XLSX)
	maxRows := excelize.TotalRows - 3 // The header, a blank row and the truncation note need three rows.
	if hasCSV {
		maxRows = computeRowLimit(tables)
	}
	rankedSongs := rankSongs(report)
	sheets := make([]tableSheet, len(tables))
	for i, table := range tables {
		sheets[i] = newTableSheet(table, maxRows, rankedSongs)
		b.addSheet(sheets[i])
	}
	columns := buildColumnsTable(sheets)
	b.addSheet(tableSheet{name: columnsSheet, table: columns, rows: sliceutil.MakeRange(columns.Rows)})
	b.addSummary(report, sheets)
	b.addCharts(report)
	if b.err == nil {
		b.recordError(b.writeArchive(w))
	}
	b.recordError(b.file.Close())
	return b.err
}

// computeRowLimit returns the largest round number of rows per sheet that keeps tables within maxWorkbookCells.
func computeRowLimit(tables []*Table) int {
	const minRowLimit = 5000
	for _, limit := range []int{100_000, 50_000, 20_000, 10_000} {
		cellCount := 0
		for _, table := range tables {
			cellCount += min(table.Rows, limit) * len(table.listFileColumns())
		}
		if cellCount <= maxWorkbookCells {
			return limit
		}
	}
	return minRowLimit
}

func newTableSheet(table *Table, maxRows int, rankedSongs []int) tableSheet {
	sheet := tableSheet{name: table.Name, table: table, rows: sliceutil.MakeRange(min(table.Rows, maxRows))}
	// Sheet names are case-insensitive, and Excel reserves "History".
	if slices.Contains([]string{"history", "summary", "columns"}, table.Name) {
		sheet.name += "_table"
	}
	if table.Rows <= maxRows {
		return sheet
	}
	criterion := "the first"
	if table.Truncation.BySong && table.SongRow != nil {
		if rows := selectRowsOfSongs(table, rankedSongs, maxRows, 0); len(rows) > 0 {
			sheet.rows, criterion = rows, "those of the most listed songs"
		}
	}
	sheet.truncationNote = textformat.Sprintf("This sheet has %d of the %d rows of %s.csv: %s.",
		len(sheet.rows), table.Rows, table.Name, criterion)
	return sheet
}

// buildColumnsTable returns the type and description of every column of sheets.
func buildColumnsTable(sheets []tableSheet) *Table {
	var sheetNames []string
	var columns []Column
	for _, sheet := range sheets {
		for _, column := range sheet.table.listFileColumns() {
			sheetNames, columns = append(sheetNames, sheet.name), append(columns, column)
		}
	}
	return &Table{Rows: len(columns), Columns: []Column{
		Text("sheet", "", func(row int) string { return sheetNames[row] }),
		Text("column", "", func(row int) string { return columns[row].Name }),
		Text("type", "", func(row int) string { return columns[row].Kind.String() }),
		Text("meaning", "", func(row int) string { return columns[row].Description }),
	}}
}

// formatCellName returns the A1 reference of a 1-based column and row.
func (b *workbook) formatCellName(column, row int, absolute ...bool) string {
	name, err := excelize.CoordinatesToCellName(column, row, absolute...)
	b.recordError(err)
	return name
}
