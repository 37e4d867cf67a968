package render

import (
	"github.com/playmine/playmine/internal/sliceutil"
	"github.com/playmine/playmine/reports"
	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/merge"
)

// NewPlaylistEntry converts song to an entry of a playlist file.
func NewPlaylistEntry(song *merge.Song) reports.Song {
	return reports.Song{
		Title:      song.Title,
		Artist:     song.Artist(),
		Link:       scrape.FormatURL("track", song.ID),
		DurationMS: int(song.DurationMS),
	}
}

func (r *renderer) buildPlaylist(fileName, title string, rows []int) reports.Playlist {
	entries := sliceutil.Map(rows, func(row int) reports.Song { return NewPlaylistEntry(r.songs.Song(row)) })
	return reports.Playlist{File: fileName, Title: title, Songs: entries}
}
