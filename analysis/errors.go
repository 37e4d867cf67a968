package analysis

import (
	"fmt"
	"strings"

	"github.com/playmine/playmine/internal/sliceutil"
	"github.com/playmine/playmine/scrape/merge"
)

// NoPlaylistsError reports that no playlist has [Filter.MinSongs] distinct songs.
type NoPlaylistsError struct {
	Artist        string // Empty for a catalog of all artists.
	MinSongs      int
	PlaylistsRead int
}

func (e *NoPlaylistsError) Error() string {
	return fmt.Sprintf("none of %d playlists has MinSongs = %d distinct songs", e.PlaylistsRead, e.MinSongs)
}

// NoSongsError reports that no song is in [Filter.MinPlaylists] kept playlists.
type NoSongsError struct {
	Artist           string // Empty for a catalog of all artists.
	MinPlaylists     int
	MaxPlaylistCount int // The highest number of kept playlists of any song.
}

func (e *NoSongsError) Error() string {
	return fmt.Sprintf("no song is in MinPlaylists = %d kept playlists; the maximum is %d",
		e.MinPlaylists, e.MaxPlaylistCount)
}

// UnknownSongError reports that a query matches no song.
type UnknownSongError struct {
	Query         string
	Artist        string // Empty for a catalog of all artists.
	NearestTitles []string
}

func (e *UnknownSongError) Error() string { return fmt.Sprintf("no song matches %q", e.Query) }

// AmbiguousSongError reports that a query matches several songs.
type AmbiguousSongError struct {
	Query string
	Songs []*merge.Song
}

func (e *AmbiguousSongError) Error() string {
	const maxListedSongs = 10
	lines := sliceutil.Map(sliceutil.Take(e.Songs, maxListedSongs), FormatSong)
	return fmt.Sprintf("%q matches %d songs. Give the id, or ARTIST - TITLE, of one:\n  %s",
		e.Query, len(e.Songs), strings.Join(lines, "\n  "))
}

// FormatSong returns "ARTIST - TITLE  ID  ALBUM", without the empty fields at either end.
func FormatSong(song *merge.Song) string {
	text := fmt.Sprintf("%s - %s  %s  %s", song.Artist(), song.Title, song.ID, song.Album)
	return strings.TrimRight(strings.TrimPrefix(text, " - "), " ")
}
