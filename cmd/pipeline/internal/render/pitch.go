package render

import (
	"math"
	"strings"

	"github.com/playmine/playmine/analysis/continuation"
	"github.com/playmine/playmine/internal/sliceutil"
	"github.com/playmine/playmine/internal/textformat"
	"github.com/playmine/playmine/reports"
	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/merge"
)

// BuildPitchTable returns the pitched playlists, the best first.
func BuildPitchTable(result continuation.PitchResult) *reports.Table {
	pitched := result.Playlists
	return newTable("pitch", "The playlists that lack the song and suit it best.", len(pitched), columns{
		newRankColumn(),
		reports.Text("playlist", "The playlist's name.",
			func(i int) string { return getPlaylistName(pitched[i].Playlist) }),
		reports.Text("playlist_id", "The playlist's id.", func(i int) string { return pitched[i].Playlist.ID }),
		reports.Real("score", "Its odds of listing the song, relative to the first playlist's.",
			func(i int) float64 { return pitched[i].Score }),
		newOptionalIntegerColumn("followers", "Its followers, if the source gives them.", func(i int) float64 {
			if followers := pitched[i].Playlist.Followers; followers != nil {
				return float64(*followers)
			}
			return math.NaN()
		}),
		reports.Text("reason", "Its songs by the artist, and its songs that are most often listed near the song.",
			func(i int) string { return formatPitchReason(pitched[i], result.Artist) }),
		reports.Text("link", "The playlist's URL.",
			func(i int) string { return scrape.FormatURL("playlist", pitched[i].Playlist.ID) }),
	})
}

func formatPitchReason(pitched continuation.PitchedPlaylist, artist string) string {
	var parts []string
	if pitched.ArtistSongCount > 0 {
		parts = append(parts, textformat.FormatCount(pitched.ArtistSongCount, "song")+formatByArtist(artist))
	}
	if len(pitched.SimilarSongs) > 0 {
		titles := sliceutil.Map(pitched.SimilarSongs, func(song *merge.Song) string {
			if song.Artist() == artist || song.Artist() == "" {
				return song.Title
			}
			return song.Title + " (" + song.Artist() + ")"
		})
		parts = append(parts, "has "+strings.Join(titles, " + "))
	}
	return strings.Join(parts, ", ")
}

// FormatUnknownPitchedSong returns the error message for a song whose artist is unknown too.
func FormatUnknownPitchedSong(song continuation.UnknownSong) string {
	return "no playlist has the song " + formatUnknownTitle(song) +
		`. For a new song, give "ARTIST - TITLE" or --artist, with an artist that the playlists have` +
		formatNearestSongHint(song)
}
