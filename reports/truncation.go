package reports

import (
	"cmp"
	"slices"

	"github.com/playmine/playmine/internal/sliceutil"
)

// Truncation declares which rows the page and the workbook keep of a table that is too long for them. The zero value
// keeps the first rows, which suits a ranking.
type Truncation struct {
	// BySong keeps the rows of the most popular songs instead. It needs Table.SongRow.
	BySong bool
	// FeaturedRows lists rows that the page keeps, together with the rows of their songs in the other tables. The page
	// truncates a table that has featured rows as if it were BySong. It needs Table.SongRow.
	FeaturedRows []int
	// MaxRowsPerSong, if positive, limits the page to the first rows of each song. It needs BySong.
	MaxRowsPerSong int
	// SelectPageRows, if set, returns the rows for the page, and overrides the other fields there.
	SelectPageRows func() []int
}

// selectRowsOfSongs returns, in table order, the rows of the longest prefix of songs that has at most maxRows rows.
// If maxRowsPerSong is positive, only that many leading rows of each song count.
func selectRowsOfSongs(table *Table, songs []int, maxRows, maxRowsPerSong int) []int {
	if len(songs) == 0 {
		return nil
	}
	rowCounts := make([]int, slices.Max(songs)+1)
	for row := range table.Rows {
		if song := table.SongRow(row); song >= 0 && song < len(rowCounts) {
			rowCounts[song]++
		}
	}
	quotas := make([]int, len(rowCounts))
	for _, song := range songs {
		quota := min(rowCounts[song], cmp.Or(maxRowsPerSong, table.Rows))
		maxRows -= quota
		if maxRows < 0 {
			break
		}
		quotas[song] = quota
	}
	var rows []int
	for row := range table.Rows {
		if song := table.SongRow(row); song >= 0 && song < len(quotas) && quotas[song] > 0 {
			quotas[song]--
			rows = append(rows, row)
		}
	}
	return rows
}

// rankSongs returns the row indexes of the song table by descending popularity, with ties in table order.
func rankSongs(report *Report) []int {
	songs := report.findSongTable()
	if songs == nil {
		return nil
	}
	popularities := make([]float64, songs.Rows)
	for row := range popularities {
		popularities[row] = songs.Popularity(row)
	}
	return sliceutil.ArgsortDescending(popularities)
}
