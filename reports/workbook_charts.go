package reports

import (
	"fmt"
	"math"
	"slices"

	"github.com/xuri/excelize/v2"
)

const maxChartLabelLength = 32

var seriesColors = []string{"1678C2", "E69F00", "009E73", "CC79A7", "D55E00"}

// addCharts draws the charts of all tables. Their values are copied to chartDataSheet, so that sorting a table's sheet
// does not change them.
func (b *workbook) addCharts(report *Report) {
	chartCount, headerRow := 0, 1
	for _, table := range report.listTables(XLSX) {
		for _, chart := range table.Charts {
			if len(chart.Categories) == 0 || len(chart.Series) == 0 {
				continue
			}
			b.writeChartData(chart, headerRow)
			b.insertChart(b.buildChart(chart, headerRow), chartCount)
			chartCount++
			headerRow += len(chart.Categories) + 2
		}
	}
}

// writeChartData writes a header at headerRow, and below it one row for each category.
func (b *workbook) writeChartData(chart Chart, headerRow int) {
	_, err := b.file.NewSheet(chartDataSheet) // It returns the existing sheet after the first call.
	b.recordError(err)
	b.recordError(b.file.SetColWidth(chartDataSheet, "A", "A", 48))
	b.recordError(b.file.SetColWidth(chartDataSheet, "B", "F", 20))
	header := []any{chart.Title}
	for _, series := range chart.Series {
		header = append(header, truncateLabel(series.Name))
	}
	firstCell, lastCell := b.formatCellName(1, headerRow), b.formatCellName(len(header), headerRow)
	b.recordError(b.file.SetCellStyle(chartDataSheet, firstCell, lastCell, b.styles.textHeader))
	b.recordError(b.file.SetSheetRow(chartDataSheet, firstCell, &header))
	for i, category := range chart.Categories {
		cells := []any{truncateLabel(category)}
		for _, series := range chart.Series {
			cells = append(cells, roundToCSVPrecision(series.Values[i]))
		}
		b.recordError(b.file.SetSheetRow(chartDataSheet, b.formatCellName(1, headerRow+1+i), &cells))
	}
}

// insertChart adds the chart with the given index to a two-column grid beside the summary's text. The summary's rows
// differ in height, so each grid row spans as many whole sheet rows as minHeight requires.
func (b *workbook) insertChart(drawing *excelize.Chart, index int) {
	const columnCount, columnWidth, minHeight, gap, pixelsPerPoint = 35, 16, 340, 14, 4 / 3.4 // In excelize's pixels.
	topRow, row, height := 2, 2, 0.0
	for range index/2 + 1 {
		for topRow, height = row, 0; height < minHeight && b.err == nil; row++ {
			points, err := b.file.GetRowHeight(summarySheet, row)
			b.recordError(err)
			height += math.Ceil(points * pixelsPerPoint)
		}
	}
	drawing.Dimension = excelize.ChartDimension{Width: columnCount * columnWidth, Height: uint(height - gap)}
	b.recordError(b.file.AddChart(summarySheet, b.formatCellName(6+index%2*(columnCount+1), topRow), drawing))
}

// buildChart returns the drawing of the cells that writeChartData wrote at headerRow.
func (b *workbook) buildChart(chart Chart, headerRow int) *excelize.Chart {
	formatRange := func(column, firstRow, lastRow int) string {
		return fmt.Sprintf("'%s'!%s:%s",
			chartDataSheet, b.formatCellName(column, firstRow, true), b.formatCellName(column, lastRow, true))
	}
	labelFont := excelize.Font{Size: 9, Color: textColor}
	title := excelize.RichTextRun{Text: chart.Title, Font: &excelize.Font{Size: 12, Bold: true, Color: textColor}}
	numberFormat := excelize.ChartNumFmt{CustomNumFmt: chart.NumberFormat}
	drawing := &excelize.Chart{
		Type:   excelize.Line,
		Title:  excelize.ChartTitle{Paragraph: []excelize.RichTextRun{title}},
		Legend: excelize.ChartLegend{Position: "none"},
		XAxis:  excelize.ChartAxis{Font: labelFont, TickLabelPosition: excelize.ChartTickLabelLow},
		YAxis:  excelize.ChartAxis{Font: labelFont, MajorGridLines: true, NumFmt: numberFormat, Minimum: new(0.0)},
		Border: excelize.LineOptions{Type: excelize.LineSolid, Width: 0.75, Fill: newSolidFill("E5E0D6")},
		Format: excelize.GraphicOptions{AltText: chart.Title}, VaryColors: new(false),
	}
	if !chart.IsLine {
		drawing.Type, drawing.GapWidth = excelize.Bar, new(uint(45))
		drawing.XAxis.ReverseOrder, drawing.XAxis.TickLabelSkip = true, 1
		drawing.YAxis = excelize.ChartAxis{None: true, Minimum: new(0.0)}
		drawing.PlotArea = excelize.ChartPlotArea{ShowVal: true, NumFmt: numberFormat}
	}
	if len(chart.Series) > 1 {
		drawing.Legend.Position = "bottom"
	}
	firstRow, lastRow := headerRow+1, headerRow+len(chart.Categories)
	for i, series := range chart.Series {
		if slices.ContainsFunc(series.Values, func(value float64) bool { return value < 0 }) {
			drawing.YAxis.Minimum = nil
		}
		fill := newSolidFill(seriesColors[i%len(seriesColors)])
		drawing.Series = append(drawing.Series, excelize.ChartSeries{
			Name:       formatRange(i+2, headerRow, headerRow),
			Categories: formatRange(1, firstRow, lastRow),
			Values:     formatRange(i+2, firstRow, lastRow),
			Fill:       fill,
			Line:       excelize.LineOptions{Type: excelize.LineSolid, Width: 1.75, Fill: fill},
			Marker:     excelize.ChartMarker{Symbol: "none"},
			DataLabel:  excelize.ChartDataLabel{Font: labelFont},
		})
	}
	return drawing
}

func truncateLabel(label string) string {
	runes := []rune(SanitizeLine(label))
	if len(runes) > maxChartLabelLength {
		return string(runes[:maxChartLabelLength-1]) + "…"
	}
	return string(runes)
}
