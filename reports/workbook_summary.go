package reports

import (
	"fmt"

	"github.com/rivo/uniseg"
	"github.com/xuri/excelize/v2"
)

// The widths, in characters, of the summary's text columns B and C. Its charts start in column F.
const sheetNameWidth, descriptionWidth = 21, 57

// summaryWriter appends rows to the summary sheet.
type summaryWriter struct {
	book    *workbook
	lastRow int
}

func (b *workbook) addSummary(report *Report, sheets []tableSheet) {
	b.recordError(b.file.SetSheetView(summarySheet, 0, &excelize.ViewOptions{ShowGridLines: new(false)}))
	b.recordError(b.file.SetSheetProps(summarySheet, &excelize.SheetPropsOptions{FitToPage: new(true)}))
	b.recordError(b.file.SetPageLayout(summarySheet, &excelize.PageLayoutOptions{Orientation: new("landscape")}))
	for i, width := range []float64{2, sheetNameWidth, descriptionWidth} {
		column := string(rune('A' + i))
		b.recordError(b.file.SetColWidth(summarySheet, column, column, width))
	}
	// Charts are anchored to cells, so narrow columns keep their spacing independent of the font's width.
	b.recordError(b.file.SetColWidth(summarySheet, "D", "CA", 2))

	writer, styles := &summaryWriter{b, 1}, b.styles
	writer.addRow(report.Title, styles.title, 40)
	writer.addSection("", styles.muted, report.Subtitle)
	writer.addSection("", styles.warning, report.Notice)
	writer.addSection("Findings", styles.paragraph, report.Findings...)
	writer.addSection("Cautions", styles.warning, report.Warnings...)
	writer.addSection("Left out", styles.paragraph, report.Omissions...)
	writer.addRow("Sheets", styles.heading, 36)
	for _, sheet := range sheets {
		writer.addSheetLink(sheet.name, sheet.table.Description)
		writer.addSection("", styles.paragraph, sheet.table.Findings...)
		writer.addSection("", styles.warning, sheet.table.Warnings...)
		writer.addSection("", styles.warning, sheet.truncationNote)
	}
	writer.addSheetLink(columnsSheet, "What each column means.")
	writer.addSection("", styles.muted, report.Attribution)
}

// advanceRow starts a row with a height in points, and returns the names of its two text cells.
func (s *summaryWriter) advanceRow(height float64) (leftCell, rightCell string) {
	s.lastRow++
	s.book.recordError(s.book.file.SetRowHeight(summarySheet, s.lastRow, height))
	return s.book.formatCellName(2, s.lastRow), s.book.formatCellName(3, s.lastRow)
}

func (s *summaryWriter) addRow(text string, style int, height float64) {
	b := s.book
	leftCell, rightCell := s.advanceRow(height)
	b.recordError(b.file.MergeCell(summarySheet, leftCell, rightCell))
	b.recordError(b.file.SetCellStr(summarySheet, leftCell, SanitizeLine(text)))
	b.recordError(b.file.SetCellStyle(summarySheet, leftCell, rightCell, style))
}

func (s *summaryWriter) addSection(heading string, style int, paragraphs ...string) {
	if heading != "" && len(paragraphs) > 0 {
		s.addRow(heading, s.book.styles.heading, 36)
	}
	for _, paragraph := range paragraphs {
		if paragraph != "" {
			s.addRow(paragraph, style, estimateWrappedHeight(paragraph, sheetNameWidth+descriptionWidth))
		}
	}
}

func (s *summaryWriter) addSheetLink(sheetName, description string) {
	b := s.book
	leftCell, rightCell := s.advanceRow(estimateWrappedHeight(description, descriptionWidth))
	b.recordError(b.file.SetSheetRow(summarySheet, leftCell, &[]string{sheetName, SanitizeLine(description)}))
	b.recordError(b.file.SetCellHyperLink(summarySheet, leftCell, fmt.Sprintf("'%s'!A1", sheetName), "Location"))
	b.recordError(b.file.SetCellStyle(summarySheet, leftCell, leftCell, b.styles.link))
	b.recordError(b.file.SetCellStyle(summarySheet, rightCell, rightCell, b.styles.muted))
}

// estimateWrappedHeight returns the height in points of text in a cell that is width characters wide. Excel does not
// adjust the height of merged cells.
func estimateWrappedHeight(text string, width int) float64 {
	const lineHeight, padding = 15, 6
	lineCount := 1 + uniseg.StringWidth(text)*9/10/width
	return min(excelize.MaxRowHeight, float64(lineHeight*lineCount+padding))
}
