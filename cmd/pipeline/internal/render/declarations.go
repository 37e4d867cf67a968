package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/playmine/playmine/internal/sliceutil"
	"github.com/playmine/playmine/reports"
)

const (
	songTableName = "songs"

	// The leading songs of a ranking and of a cluster have full details on the page.
	featuredRankCount   = 100
	featuredMemberCount = 12

	maxPageAlbums            = 40
	maxPagePlacementsPerSong = 25
	maxPageContextPerSong    = 8
)

// declareTruncation returns the truncation of table, which has its SongRow set.
func declareTruncation(table *reports.Table) reports.Truncation {
	if table.Name == "album_spread" {
		return reports.Truncation{SelectPageRows: func() []int { return selectRowsOfLargestAlbums(table) }}
	}
	if table.SongRow == nil {
		return reports.Truncation{}
	}
	switch table.Name {
	case "ranking_distinctive", "ranking_magnitude", "ranking_popularity", "changes":
		return reports.Truncation{FeaturedRows: sliceutil.MakeRange(min(table.Rows, featuredRankCount))}
	case "paths", "map":
		return reports.Truncation{FeaturedRows: sliceutil.MakeRange(table.Rows)}
	case "clusters":
		return reports.Truncation{BySong: true, FeaturedRows: selectLeadingClusterRows(table)}
	case "placements":
		return reports.Truncation{BySong: true, MaxRowsPerSong: maxPagePlacementsPerSong}
	case "song_terms", "song_artists":
		return reports.Truncation{BySong: true, MaxRowsPerSong: maxPageContextPerSong}
	case "placement_changes":
		return reports.Truncation{}
	}
	return reports.Truncation{BySong: true}
}

// selectLeadingClusterRows returns the first featuredMemberCount rows of each cluster in the clusters table.
func selectLeadingClusterRows(table *reports.Table) []int {
	experiment, cluster := table.FindColumn("experiment").Text, table.FindColumn("cluster").Number
	return sliceutil.FindIndexes(table.Rows, func(row int) bool {
		earlierRow := row - featuredMemberCount
		return earlierRow < 0 || cluster(earlierRow) != cluster(row) || experiment(earlierRow) != experiment(row)
	})
}

// DeclareLayout returns a copy of report with the declarations that the writers need: which song each row is about,
// how each table is truncated, its charts, and the attribution.
func DeclareLayout(report reports.Report) *reports.Report {
	report.Tables = slices.Clone(report.Tables)
	for i, table := range report.Tables {
		report.Tables[i] = declareTable(*table)
	}
	report.Attribution = formatAttribution(report.FindTable(songTableName))
	return &report
}

func declareTable(table reports.Table) *reports.Table {
	table.Columns = slices.Clone(table.Columns)
	for i := range table.Columns {
		column := &table.Columns[i]
		column.IsSongRow = column.PageOnly && strings.HasSuffix(column.Name, "_row")
		column.Quantized = table.Name == "components"
	}
	if column := table.FindColumn("song_row"); column != nil {
		table.SongRow = func(row int) int {
			if songRow := column.Number(row); songRow >= 0 { // False for NaN.
				return int(songRow)
			}
			return -1
		}
	}
	switch table.Name {
	case songTableName:
		table.Popularity, table.Stored = table.FindColumn("playlists").Number, true
		table.SongRow = func(row int) int { return row }
	case "components":
		table.SongRow = func(row int) int { return row }
	}
	table.Truncation = declareTruncation(&table)
	table.Charts = slices.Concat(table.Charts, buildCharts(&table))
	return &table
}

// selectRowsOfLargestAlbums returns the rows of album_spread for the maxPageAlbums albums with the most songs.
func selectRowsOfLargestAlbums(table *reports.Table) []int {
	album, artist, songs := table.FindColumn("album"), table.FindColumn("artist"), table.FindColumn("songs")
	var albums sliceutil.Interner[[2]string]
	var songCounts []float64
	albumIndexes := make([]int, table.Rows)
	for row := range albumIndexes {
		key := [2]string{album.Text(row)}
		if artist != nil {
			key[1] = artist.Text(row)
		}
		albumIndexes[row] = int(albums.Intern(key))
		if albums.Len() > len(songCounts) {
			songCounts = append(songCounts, 0)
		}
		songCounts[albumIndexes[row]] += songs.Number(row)
	}
	largest := sliceutil.ArgsortDescending(songCounts)[:min(len(songCounts), maxPageAlbums)]
	return sliceutil.FindIndexes(table.Rows, func(row int) bool { return slices.Contains(largest, albumIndexes[row]) })
}

// formatAttribution credits the services that the links of the song table lead to. It returns "" if there are none.
func formatAttribution(songs *reports.Table) string {
	link := songs.FindColumn("link")
	if link == nil {
		return ""
	}
	var services []string
	for _, service := range []struct{ name, urlPrefix string }{
		{"Spotify", "https://open.spotify.com/"}, {"Deezer", "https://www.deezer.com/"},
	} {
		for row := range songs.Rows {
			if strings.HasPrefix(link.Text(row), service.urlPrefix) {
				services = append(services, service.name)
				break
			}
		}
	}
	if services == nil {
		return ""
	}
	return fmt.Sprintf("Song details are from %[1]s, where each song’s link leads. playmine is not endorsed by %[1]s.",
		strings.Join(services, " and "))
}
