package render

import "github.com/playmine/playmine/reports"

// KeywordYield counts the playlists that one keyword search has found.
type KeywordYield struct {
	Keyword             string
	PlaylistCount       int
	ArtistPlaylistCount int // Those that hold the artist.
}

// BuildKeywordTable returns the table "keywords". The yield of a keyword without playlists is NaN, an empty cell.
func BuildKeywordTable(yields []KeywordYield) *reports.Table {
	return &reports.Table{
		Name: "keywords", Description: "What each search has found.", Rows: len(yields),
		Columns: []reports.Column{
			reports.Text("keyword", "The search.", func(i int) string { return yields[i].Keyword }),
			reports.Integer("playlists", "The stored playlists that it found.",
				func(i int) int { return yields[i].PlaylistCount }),
			reports.Integer("artist_playlists", "Those that hold the artist.",
				func(i int) int { return yields[i].ArtistPlaylistCount }),
			reports.Real("yield", "Their share.", func(i int) float64 {
				return float64(yields[i].ArtistPlaylistCount) / float64(yields[i].PlaylistCount)
			}),
		},
	}
}
