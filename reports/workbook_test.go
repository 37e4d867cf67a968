package reports

import (
	"io"
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/xuri/excelize/v2"
)

func openWorkbook(t *testing.T, r *Report, hasCSV bool) *excelize.File {
	t.Helper()
	content := captureOutput(t, func(w io.Writer) error { return writeWorkbook(w, r, hasCSV) })
	book, err := excelize.OpenReader(strings.NewReader(content))
	requireNoError(t, err)
	t.Cleanup(func() { requireNoError(t, book.Close()) })
	return book
}

func readSheetRows(t *testing.T, book *excelize.File, sheet string) [][]string {
	t.Helper()
	rows, err := book.GetRows(sheet, excelize.Options{RawCellValue: true})
	requireNoError(t, err)
	return rows
}

// readArchiveFile returns a file of the workbook's archive.
func readArchiveFile(book *excelize.File, name string) string {
	data, _ := book.Pkg.Load(name)
	text, _ := data.([]byte)
	return string(text)
}

func TestCellsAreTyped(t *testing.T) {
	book := openWorkbook(t, &Report{Tables: []*Table{{Name: "history", Rows: 2, Columns: []Column{
		newSongColumn("007", ""),
		Date("date", "When.", func(row int) string { return []string{"2017-06-30", "2017-06"}[row] }),
		newRealColumn("x", 1.0/3, math.NaN()),
		markPageOnly(newRealColumn("hidden", 1, 2)),
	}}}}, true)
	if diff := cmp.Diff([]string{"Summary", "history_table", "Columns"}, book.GetSheetList()); diff != "" {
		t.Fatal(diff)
	}
	// 42916 is the serial number of 2017-06-30.
	expected := [][]string{{"song", "date", "x"}, {"007", "42916", "0.333333"}, {"", "2017-06"}}
	if diff := cmp.Diff(expected, readSheetRows(t, book, "history_table")); diff != "" {
		t.Error(diff)
	}
	for cell, text := range map[string]bool{"A2": true, "B2": false, "C2": false, "B3": true} {
		if kind, _ := book.GetCellType("history_table", cell); (kind == excelize.CellTypeInlineString) != text {
			t.Errorf("%s has type %d", cell, kind)
		}
	}
	if date, _ := book.GetCellValue("history_table", "B2"); date != "2017-06-30" {
		t.Errorf("the date shows as %s", date)
	}
	got := readSheetRows(t, book, "Columns")[2]
	if !slices.Equal(got, []string{"history_table", "date", "date", "When."}) {
		t.Errorf("the date is explained as %q", got)
	}
	// Excel refuses a sheet whose columns are out of order.
	layout := regexp.MustCompile(
		`state="frozen".*<col min="1".*<col min="2".*<col min="3".*<autoFilter ref="\$A\$1:\$C\$3"`)
	if sheet := readArchiveFile(book, "xl/worksheets/sheet2.xml"); !layout.MatchString(sheet) {
		t.Errorf("no frozen header, ordered widths and filter in %s", sheet)
	}
}

func TestSpecialTitlesStayTextInTheWorkbook(t *testing.T) {
	book := openWorkbook(t, newSampleReport(30), true)
	for i, row := range readSheetRows(t, book, "songs")[1:] {
		if row[0] != formatTitle(i) {
			t.Errorf("%q became %q", formatTitle(i), row[0])
		}
	}
	book.Pkg.Range(func(name, _ any) bool {
		if strings.Contains(readArchiveFile(book, name.(string)), "<f>") && strings.Contains(name.(string), "sheets/") {
			t.Errorf("%s has a formula", name)
		}
		return true
	})
}

func TestLongTableIsTruncatedOnlyWithCSVOutput(t *testing.T) {
	const rows = 100_001
	empty := Real("x", "", func(row int) float64 {
		if row == 0 || row == rows-1 {
			return 1
		}
		return math.NaN()
	})
	r := &Report{Tables: []*Table{{Name: "long", Rows: rows, Columns: []Column{empty}}}}
	book := openWorkbook(t, r, true)
	const note = "This sheet has 100,000 of the 100,001 rows of long.csv: the first."
	if got := readSheetRows(t, book, "long"); got[len(got)-1][0] != note {
		t.Errorf("the sheet ends in %q", got[len(got)-1])
	}
	if !strings.Contains(strings.Join(slices.Concat(readSheetRows(t, book, "Summary")...), " "), "rows of long.csv") {
		t.Error("the summary does not mention the truncation")
	}
	if got := readSheetRows(t, openWorkbook(t, r, false), "long"); len(got) != rows+1 {
		t.Errorf("alone, the sheet has %d rows", len(got))
	}
}

func BenchmarkWorkbookOfAllSongs(b *testing.B) {
	r := newSampleReport(100_000)
	for b.Loop() {
		requireNoError(b, writeWorkbook(io.Discard, r, true))
	}
}

func TestChartsReadTheChartDataSheet(t *testing.T) {
	book := openWorkbook(t, newSampleReport(30), true)
	if chart := readArchiveFile(book, "xl/charts/chart1.xml"); !strings.Contains(chart, "Chart data&#39;!$B$2:$B$3") {
		t.Errorf("the first chart does not refer to its data: %s", chart)
	}
	if chart := readArchiveFile(book, "xl/charts/chart2.xml"); !strings.Contains(chart, "lineChart") {
		t.Errorf("the second chart is not a line chart: %s", chart)
	}
	if row := readSheetRows(t, book, "Chart data")[2]; !slices.Equal(row, []string{"=1+1", "29"}) {
		t.Errorf("the second bar is %q", row)
	}
}

func TestTruncationBySongKeepsAllRowsOfPopularSongs(t *testing.T) {
	table := &Table{Rows: 7, SongRow: func(row int) int { return []int{0, 1, 2, -1, 0, 1, 2}[row] }}
	rankedSongs := []int{2, 0, 1}
	if rows := newTableSheet(table, 2, rankedSongs).rows; !slices.Equal(rows, []int{0, 1}) {
		t.Errorf("kept rows %v, expected the first two", rows)
	}
	table.Truncation.BySong = true
	if rows := newTableSheet(table, 5, rankedSongs).rows; !slices.Equal(rows, []int{0, 2, 4, 6}) {
		t.Errorf("kept rows %v, expected those of songs 0 and 2", rows)
	}
}

func TestWorkbookIsReproducible(t *testing.T) {
	write := func(w io.Writer) error { return writeWorkbook(w, newSampleReport(30), true) }
	expected := captureOutput(t, write)
	for range 8 {
		if captureOutput(t, write) != expected {
			t.Fatal("the same report gave different bytes")
		}
	}
}

func TestCellTextIsEscapedAndTruncated(t *testing.T) {
	long := strings.Repeat("🎹", excelize.TotalCellChars/2)
	cells := []string{" padded\t", "a\x01b\xff", "]]> a_b _x00e9_", long + "🎹"}
	expected := [][]string{{"song"}, {cells[0]}, {"a\uFFFDb\uFFFD"}, {cells[2]}, {long}}
	table := &Table{Name: "songs", Rows: len(cells), Columns: []Column{newSongColumn(cells...)}}
	book := openWorkbook(t, &Report{Tables: []*Table{table}}, true)
	if diff := cmp.Diff(expected, readSheetRows(t, book, "songs")); diff != "" {
		t.Error(diff)
	}
}
