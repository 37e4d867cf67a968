package reports

import "github.com/xuri/excelize/v2"

// workbookStyles holds the ids of the cell styles.
type workbookStyles struct {
	cells                                           [RealKind + 1]int // By Kind.
	textHeader, numberHeader                        int
	title, muted, heading, paragraph, warning, link int
}

// These colors match the page's light theme.
const (
	textColor              = "1D1B22"
	mutedColor             = "67636E"
	accentColor            = "0B67A3"
	warningBackgroundColor = "FDF1D8"
)

func newSolidFill(color string) excelize.Fill {
	return excelize.Fill{Type: "pattern", Pattern: 1, Color: []string{color}}
}

func newFont(size float64, color string, bold bool) *excelize.Font {
	return &excelize.Font{Family: "Calibri", Size: size, Color: color, Bold: bold}
}

func (b *workbook) addStyle(style excelize.Style) int {
	id, err := b.file.NewStyle(&style)
	b.recordError(err)
	return id
}

func (b *workbook) addHeaderStyle(horizontal string, indent int) int {
	return b.addStyle(excelize.Style{
		Font: newFont(11, "FFFFFF", true), Fill: newSolidFill("322A4A"),
		Alignment: &excelize.Alignment{Horizontal: horizontal, Vertical: "center", Indent: indent},
	})
}

func (b *workbook) addStyles() {
	styles := &b.styles
	// With the format "@", a cell stays text after it is edited.
	formats := []string{TextKind: "@", DateKind: "yyyy-mm-dd", IntegerKind: "#,##0", RealKind: "0.0000"}
	for kind, format := range formats {
		alignment := &excelize.Alignment{Horizontal: "left", Indent: 1}
		if Kind(kind).isNumeric() {
			alignment.Horizontal = "right"
		}
		styles.cells[kind] = b.addStyle(excelize.Style{CustomNumFmt: &format, Alignment: alignment})
	}
	styles.textHeader = b.addHeaderStyle("left", 1)
	styles.numberHeader = b.addHeaderStyle("right", 2) // The indent leaves room for the filter button.

	wrapped := &excelize.Alignment{Horizontal: "left", Vertical: "center", WrapText: true}
	styles.title = b.addStyle(excelize.Style{
		Font: newFont(26, textColor, true), Alignment: &excelize.Alignment{Vertical: "center", ShrinkToFit: true},
	})
	styles.muted = b.addStyle(excelize.Style{Font: newFont(11, mutedColor, false), Alignment: wrapped})
	styles.heading = b.addStyle(excelize.Style{
		Font: newFont(14, textColor, true), Border: []excelize.Border{{Type: "bottom", Color: textColor, Style: 1}},
	})
	styles.paragraph = b.addStyle(excelize.Style{Font: newFont(11, textColor, false), Alignment: wrapped})
	styles.warning = b.addStyle(excelize.Style{
		Font: newFont(11, "7A4A00", false), Fill: newSolidFill(warningBackgroundColor), Alignment: wrapped,
	})
	styles.link = b.addStyle(excelize.Style{Font: newFont(11, accentColor, true), Alignment: wrapped})
}
