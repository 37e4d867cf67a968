package reports

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/rivo/uniseg"
	"github.com/xuri/excelize/v2"
)

// Column widths, in characters. The last column can be wider, because it hides no other column.
const maxColumnWidth, maxLastColumnWidth = 52.0, 130.0

// addSheet adds a sheet with a frozen header and filters. [workbook.writeArchive] adds its rows.
func (b *workbook) addSheet(sheet tableSheet) {
	columns := sheet.table.listFileColumns()
	index, err := b.file.NewSheet(sheet.name)
	b.recordError(err)
	b.sheetsByPath[fmt.Sprintf("xl/worksheets/sheet%d.xml", index+1)] = sheet
	b.recordError(b.file.AutoFilter(sheet.name, "A1:"+b.formatCellName(len(columns), len(sheet.rows)+1), nil))
	if sheet.truncationNote != "" {
		b.recordError(b.file.SetSheetProps(sheet.name, &excelize.SheetPropsOptions{TabColorRGB: new("FFE69F00")}))
	}
	stream, err := b.file.NewStreamWriter(sheet.name)
	b.recordError(err)
	if b.err != nil {
		return
	}
	b.writeHeader(stream, columns, sheet.rows)
	if sheet.truncationNote != "" {
		note := excelize.Cell{StyleID: b.styles.cells[TextKind], Value: sheet.truncationNote}
		b.recordError(stream.SetRow(b.formatCellName(1, len(sheet.rows)+3), []any{note}))
	}
	b.recordError(stream.Flush())
}

func (b *workbook) writeHeader(stream *excelize.StreamWriter, columns []Column, rows []int) {
	panes := excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"}
	b.recordError(stream.SetPanes(&panes))
	cells := make([]any, len(columns))
	// excelize writes column definitions in reverse order of the calls, and Excel requires ascending order.
	for i, column := range slices.Backward(columns) {
		maxWidth := maxColumnWidth
		if i == len(columns)-1 {
			maxWidth = maxLastColumnWidth
		}
		b.recordError(stream.SetColWidth(i+1, i+1, min(maxWidth, column.estimateWidth(rows))))
		b.recordError(stream.SetColStyle(i+1, i+1, b.styles.cells[column.Kind]))
		style := b.styles.textHeader
		if column.Kind.isNumeric() {
			style = b.styles.numberHeader
		}
		cells[i] = excelize.Cell{StyleID: style, Value: column.Name}
	}
	b.recordError(stream.SetRow("A1", cells, excelize.RowOpts{Height: 22}))
}

// roundToCSVPrecision returns the float64 that the CSV file has for value, or nil if value is not finite.
func roundToCSVPrecision(value float64) any {
	if !isFinite(value) {
		return nil
	}
	var buffer [32]byte
	rounded, _ := strconv.ParseFloat(string(appendNumber(buffer[:0], value, '.')), 64) // Every finite number parses.
	return rounded
}

// estimateWidth returns a width in characters that fits the header and an evenly spaced sample of rows.
func (c *Column) estimateWidth(rows []int) float64 {
	const sampleSize, padding, filterButtonWidth = 300, 4, 2
	width := 0
	for i := 0; i < len(rows); i += 1 + len(rows)/sampleSize {
		width = max(width, uniseg.StringWidth(c.FormatCell(rows[i])))
	}
	if c.Kind.isNumeric() {
		width = width * 4 / 3 // Room for thousands separators. Excel shows ### for a number that does not fit.
	}
	return float64(max(width, len(c.Name)+filterButtonWidth) + padding)
}
