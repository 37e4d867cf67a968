// Package placement lists which playlists hold which songs, and counts the additions by month.
package placement

import (
	"iter"

	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/merge"
)

// Placement is the first entry of one song in one playlist.
type Placement struct {
	Playlist int32 // An index of Corpus.Playlists.
	Entry    int32 // An index of that playlist's Entries.
	Song     int32 // A value of Catalog.SongIndexByTrack.
}

// All yields each placement of the catalog's songs, by playlist and then by position.
func All(corpus *scrape.Corpus, catalog *merge.Catalog) iter.Seq[Placement] {
	return func(yield func(Placement) bool) {
		// lastPlaylist holds, by song, one more than the index of the last playlist that held it.
		lastPlaylist := make([]int32, len(catalog.Songs)+catalog.RareSongCount)
		for playlist := range int32(len(corpus.Playlists)) {
			for entry, track := range corpus.Playlists[playlist].Entries {
				song := catalog.SongIndexByTrack[track]
				if song < 0 || lastPlaylist[song] == playlist+1 {
					continue
				}
				lastPlaylist[song] = playlist + 1
				if !yield(Placement{Playlist: playlist, Entry: int32(entry), Song: song}) {
					return
				}
			}
		}
	}
}

// GetAddedAt returns when the placement's entry was added to its playlist, or 0 if the source does not say.
func (p Placement) GetAddedAt(corpus *scrape.Corpus) scrape.UnixTime {
	return corpus.Playlists[p.Playlist].GetAddedAt(int(p.Entry))
}
