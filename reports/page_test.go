package reports

import (
	"io"
	"slices"
	"strings"
	"testing"
)

func TestPageOfHugeCorpusIsSmallAndListsItsTruncation(t *testing.T) {
	report := newSampleReport(100_000)
	// With this column, the default row limits would exceed the size limit.
	report.Tables[0].Columns = append(report.Tables[0].Columns,
		Text("padding", "", func(row int) string { return strings.Repeat(formatLink(row), 6) }))
	page := captureOutput(t, func(w io.Writer) error { return writePage(w, report, &Options{}) })
	if len(page) > 10e6 {
		t.Errorf("the page has %d bytes, expected at most 10 MB", len(page))
	}
	for _, expected := range []string{"100,000 songs, with full details for 1,500", "ranking (1,500 of 100,000)"} {
		if !strings.Contains(page, expected) {
			t.Errorf("the page does not contain %q", expected)
		}
	}
}

func TestPageIncludesEverySongThatItsRowsReferTo(t *testing.T) {
	report := newSampleReport(20_000)
	selection := selectPageRows(report, rankSongs(report), defaultPageLimits)
	songs, ranking, neighbors := report.Tables[0], report.Tables[1], report.Tables[2]
	assertIncluded := func(song int) {
		if _, isIncluded := slices.BinarySearch(selection.rows[songs], song); !isIncluded {
			t.Fatalf("song %d is not on the page", song)
		}
	}
	for _, row := range selection.rows[ranking] {
		assertIncluded(ranking.SongRow(row))
	}
	for _, row := range selection.rows[neighbors] {
		assertIncluded(int(neighbors.FindColumn("neighbor_row").Number(row)))
	}
	if !slices.Contains(selection.rows[neighbors], 10*ranking.SongRow(0)) {
		t.Error("the first song of the ranking, which is the least popular, has no neighbors on the page")
	}
}
