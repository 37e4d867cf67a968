package render

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/playmine/playmine/analysis"
	"github.com/playmine/playmine/analysis/history"
	"github.com/playmine/playmine/analysis/placement"
	"github.com/playmine/playmine/internal/sliceutil"
	"github.com/playmine/playmine/reports"
	"github.com/playmine/playmine/scrape"
)

// The tables that a report stores for the index only. No format includes them.
const (
	artistRowTableName   = "artist_row"
	playlistKeyTableName = "playlist_keys"
)

// listArtistPlaylists returns the playlists, kept or not, that hold a song of the matrix's catalog.
func listArtistPlaylists(matrix *analysis.Matrix) (playlists []*scrape.Playlist) {
	for p := range placement.All(matrix.Corpus, matrix.Songs.Catalog()) {
		if playlist := &matrix.Corpus.Playlists[p.Playlist]; len(playlists) == 0 ||
			playlists[len(playlists)-1] != playlist {
			playlists = append(playlists, playlist)
		}
	}
	return playlists
}

func newIndexOnlyTable(name string, rowCount int, tableColumns columns) *reports.Table {
	return &reports.Table{Name: name, Rows: rowCount, Columns: tableColumns, Formats: []string{}, Stored: true}
}

func buildPlaylistKeyTable(matrix *analysis.Matrix) *reports.Table {
	playlists := listArtistPlaylists(matrix)
	return newIndexOnlyTable(playlistKeyTableName, len(playlists), columns{
		reports.Text("key", "", func(i int) string { return strconv.FormatUint(uint64(playlists[i].Key()), 36) }),
	})
}

// buildArtistRowTable returns the cells of the artist's row in artist_summary that run.json does not have.
func buildArtistRowTable(result *analysis.Result, summary *periodSummary) *reports.Table {
	followers, since := math.NaN(), ""
	for _, playlist := range listArtistPlaylists(result.Matrix) {
		if playlist.Followers != nil {
			if math.IsNaN(followers) {
				followers = 0
			}
			followers += float64(*playlist.Followers)
		}
	}
	if baseline := summary.comparison.Baseline; baseline != nil {
		since = baseline.Date
	}
	newCount := func(name string, count int) reports.Column {
		return newOptionalIntegerColumn(name, "", func(int) float64 {
			if summary.comparison.PlacementStartDate == "" {
				return math.NaN()
			}
			return float64(count)
		})
	}
	newText := func(name, text string) reports.Column {
		return reports.Text(name, "", func(int) string { return text })
	}
	return newIndexOnlyTable(artistRowTableName, 1, columns{
		newOptionalIntegerColumn("followers", "", func(int) float64 { return followers }),
		newText("top_song", result.Matrix.Songs.Catalog().Songs[result.PopularityRanking[0]].Title),
		newCount("adds", summary.addCount),
		newCount("drops", summary.dropCount),
		newCount("new_playlists", summary.newCount),
		newText("risers", summary.listTitles(history.Riser)),
		newText("fallers", summary.listTitles(history.Faller)),
		newText("since", since),
		newText("sentences", summary.formatSentences()),
	})
}

// artistReport is one artist's latest report in the output directory, with its stored tables by name.
type artistReport struct {
	published reports.PublishedReport
	tables    map[string]*reports.Table
}

// getText returns a cell of the artist's stored row, or "" if the report has none.
func (a artistReport) getText(name string) string {
	if column := a.tables[artistRowTableName].FindColumn(name); column != nil && column.Text != nil {
		return column.Text(0)
	}
	return ""
}

// getNumber returns a cell of the artist's stored row, or NaN if the report has none.
func (a artistReport) getNumber(name string) float64 {
	if column := a.tables[artistRowTableName].FindColumn(name); column != nil && column.Number != nil {
		return column.Number(0)
	}
	return math.NaN()
}

// buildArtistSummaryTable lists artists, which are sorted by their number of playlists.
func buildArtistSummaryTable(artists []artistReport) *reports.Table {
	newText := func(name, description string) reports.Column {
		return reports.Text(name, description, func(i int) string { return artists[i].getText(name) })
	}
	newCount := func(name, description string) reports.Column {
		return newOptionalIntegerColumn(name, description, func(i int) float64 { return artists[i].getNumber(name) })
	}
	table := newTable(
		"artist_summary",
		"Each artist's latest run, and the changes in its period.",
		len(artists),
		columns{
			reports.Text("artist", "The artist.", func(i int) string { return artists[i].published.Manifest.Artist }),
			reports.Integer(
				"songs",
				"The analyzed songs.",
				func(i int) int { return artists[i].published.Manifest.Songs },
			),
			reports.Integer("playlists", "The playlists that hold the artist, kept or not.",
				func(i int) int { return artists[i].published.Manifest.ArtistPlaylists }),
			newCount("followers", "The sum of those playlists' followers, where the source gives them."),
			newText("top_song", "The song in the most playlists."),
			newCount("adds", "The times that a playlist added one of the artist's songs in the period."),
			newCount("drops", "The times that a playlist dropped one."),
			newText("risers", "The songs that rose beyond chance."),
			newText("fallers", "The songs that fell beyond chance."),
			newCount(
				"new_playlists",
				"The playlists with the artist that are new to the sample. They count as no add.",
			),
			reports.Date(
				"since",
				"The start of the period.",
				func(i int) string { return artists[i].getText("since") },
			),
			reports.Date("run_date", "The day of the artist's latest run.",
				func(i int) string { return artists[i].published.Manifest.RunDate }),
		},
	)
	newChart := func(title string, columnNames ...string) reports.Chart {
		chart := reports.Chart{
			Title:        title,
			NumberFormat: "0",
			Categories:   sliceutil.Generate(len(artists), table.FindColumn("artist").Text),
		}
		for _, name := range columnNames {
			values := sliceutil.Generate(len(artists), table.FindColumn(name).Number)
			chart.Series = append(chart.Series, reports.Series{Name: name, Values: values})
		}
		return chart
	}
	table.Charts = []reports.Chart{
		newChart("Adds and drops in the period", "adds", "drops"), newChart("Playlists with the artist", "playlists"),
	}
	return table
}

type artistOverlap struct {
	artist, otherArtist string
	sharedCount         int
	similarity          float64
}

// buildArtistOverlapTable lists each pair of artists whose playlists are stored, the most similar first.
func buildArtistOverlapTable(artists []artistReport) *reports.Table {
	var artistNames []string
	var playlistSets []map[string]bool
	for _, artist := range artists {
		table := artist.tables[playlistKeyTableName]
		if keys := table.FindColumn("key"); keys != nil && keys.Text != nil {
			playlists := make(map[string]bool, table.Rows)
			for row := range table.Rows {
				playlists[keys.Text(row)] = true
			}
			artistNames = append(artistNames, artist.published.Manifest.Artist)
			playlistSets = append(playlistSets, playlists)
		}
	}
	var pairs []artistOverlap
	for i, playlists := range playlistSets {
		for j := i + 1; j < len(playlistSets); j++ {
			pair := artistOverlap{artist: artistNames[i], otherArtist: artistNames[j]}
			for key := range playlistSets[j] {
				if playlists[key] {
					pair.sharedCount++
				}
			}
			pair.similarity = analysis.ComputeArtistSimilarity(pair.sharedCount, len(playlists), len(playlistSets[j]))
			pairs = append(pairs, pair)
		}
	}
	slices.SortStableFunc(pairs, func(a, b artistOverlap) int { return cmp.Compare(b.similarity, a.similarity) })
	return newTable("artist_overlap", "How often each two artists share a playlist.", len(pairs), columns{
		reports.Text("artist", "The artist in more playlists.", func(i int) string { return pairs[i].artist }),
		reports.Text("other_artist", "The other artist.", func(i int) string { return pairs[i].otherArtist }),
		reports.Integer("shared_playlists", "The playlists that hold both.",
			func(i int) int { return pairs[i].sharedCount }),
		reports.Real("similarity", "shared_playlists / sqrt((a + 5)(b + 5)), for artists in a and b playlists.",
			func(i int) float64 { return pairs[i].similarity }),
	})
}
