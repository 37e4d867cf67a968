package collect

import "github.com/playmine/playmine/scrape"

// Playlist is a playlist of a [File], or one page of a playlist. Each of its Entries is an index of File.Tracks or, if
// negative, the bitwise complement of an index in the [TrackPool].
// RemovedArtists holds the [ArtistFilter]'s indexes.
type Playlist = scrape.IndexedPlaylist

// Page is the range of a playlist's entries that one saved API response holds.
type Page struct {
	Playlist *Playlist
	Offset   int // The number of entries on earlier pages.
	HasNext  bool
}

// GetEndOffset returns the offset of the next page.
func (p Page) GetEndOffset() int {
	end := p.Offset + p.Playlist.Length
	for _, count := range p.Playlist.Skipped {
		end += count
	}
	return end
}

// Concatenate appends the entries of tail to playlist. Both must use the same track and artist indexes.
func Concatenate(playlist, tail *Playlist) {
	for i, entry := range tail.Entries {
		playlist.AppendEntry(entry, playlist.Length+tail.Position(i), tail.GetAddedAt(i))
	}
	playlist.RemovedArtists = append(playlist.RemovedArtists, tail.RemovedArtists...)
	playlist.Length += tail.Length
	playlist.Fingerprint += tail.Fingerprint
	for reason, count := range tail.Skipped {
		addCount(&playlist.Skipped, reason, count)
	}
}
