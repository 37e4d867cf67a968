package reports

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"testing"
)

var allFormats = []string{"csv", "xlsx", "html", "m3u"}

// specialTitles would be executed or converted by a browser or a spreadsheet unless they are escaped.
var specialTitles = []string{
	"</script><b>bold</b>", "=1+1", "4:44", `<img src=x onerror="document.title='broken'">`, "<!--",
	"1-800-273-8255", "007",
	`"Heroes",; or not`, "@SUM(A1)", "+", "-1", "TRUE", "two\nlines", "_x0041_ &amp; {{.Title}}", "__proto__", "坂本龍一 🎹",
}

func newSongColumn(cells ...string) Column {
	return Text("song", "", func(row int) string { return cells[row] })
}

func newRealColumn(name string, cells ...float64) Column {
	return Real(name, "", func(row int) float64 { return cells[row] })
}

func markPageOnly(c Column) Column {
	c.PageOnly = true
	return c
}

func formatTitle(song int) string {
	if song < len(specialTitles) {
		return specialTitles[song]
	}
	return fmt.Sprintf("The Ballad of Number %d", song)
}

func formatLink(song int) string { return fmt.Sprintf("https://open.spotify.com/track/%022d", song) }

// newSampleReport returns a song table, a ranking and a neighbor table. Song i is in songCount-i playlists.
func newSampleReport(songCount int) *Report {
	playlists := Integer("playlists", "", func(row int) int { return songCount - row })
	getNeighbor := func(row int) int { return row * 7919 % songCount }
	neighborRow := markPageOnly(Integer("neighbor_row", "", getNeighbor))
	neighborRow.IsSongRow = true
	chart := Chart{Title: "Top", Categories: specialTitles[:2], Series: []Series{{"playlists", []float64{30, 29}}}}
	lineChart := chart
	lineChart.IsLine = true
	return &Report{
		Title: specialTitles[0], Notice: specialTitles[1], Findings: specialTitles[:3], Warnings: specialTitles[3:5],
		Tables: []*Table{{
			Name: "songs", Rows: songCount, Popularity: playlists.Number, SongRow: func(row int) int { return row },
			Columns: []Column{Text("song", "", formatTitle), playlists, Text("link", "", formatLink)},
		}, {
			Name: "ranking", Rows: songCount, SongRow: func(row int) int { return songCount - 1 - row },
			Truncation: Truncation{FeaturedRows: []int{0, 1, 2}},
			Columns:    []Column{playlists}, Charts: []Chart{chart, lineChart},
		}, {
			Name: "neighbors", Rows: 10 * songCount, SongRow: func(row int) int { return row / 10 },
			Truncation: Truncation{BySong: true},
			Columns: []Column{
				Text("neighbor", "", func(row int) string { return formatTitle(getNeighbor(row)) }), neighborRow,
			},
		}},
	}
}

func writeFile(t testing.TB, path, content string) {
	t.Helper()
	requireNoError(t, os.WriteFile(path, []byte(content), 0o644))
}

func requireNoError(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func captureOutput(t testing.TB, write func(io.Writer) error) string {
	t.Helper()
	var out bytes.Buffer
	requireNoError(t, write(&out))
	return out.String()
}

// publishArtist writes the report in every format as the artist's.
func publishArtist(t testing.TB, directory, artist string, r *Report, dialect Dialect) {
	t.Helper()
	_, err := Publish(directory, r, Options{Formats: allFormats, Dialect: dialect, Manifest: Manifest{
		Artist: artist, RunDate: "2026-01-02", Songs: 1200, Playlists: 1, Findings: r.Findings,
	}})
	requireNoError(t, err)
}

// readDirectory returns the content of each file in directory, by name.
func readDirectory(t testing.TB, directory string) map[string]string {
	t.Helper()
	entries, err := os.ReadDir(directory)
	requireNoError(t, err)
	files := map[string]string{}
	for _, entry := range entries {
		data, _ := os.ReadFile(filepath.Join(directory, entry.Name())) // A directory reads as empty.
		files[entry.Name()] = string(data)
	}
	return files
}
