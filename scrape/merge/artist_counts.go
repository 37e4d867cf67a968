package merge

import (
	"cmp"
	"slices"

	"github.com/playmine/playmine/scrape"
)

// ArtistCount holds the numbers of playlists and songs of one artist.
type ArtistCount struct {
	Name             string
	Playlists, Songs int
	ID               string // Empty if the corpus has no id for the artist.
}

// CountArtists counts the songs that credit each artist first, and the playlists that contain at least minSongs of
// them. The result is sorted by descending playlist count.
func CountArtists(corpus *scrape.Corpus, minSongs int) []ArtistCount {
	m := newMerger(corpus.Tracks, corpus.Playlists, artistRequest{})
	m.linkTracks(m.allTracks, nil)
	counts := make([]ArtistCount, len(m.artists.entries))
	type trackState struct{ root, artist, lastPlaylist int32 }
	trackStates := make([]trackState, len(corpus.Tracks))
	for _, root := range m.chooseRoots(m.allTracks) {
		artist := m.getPrimaryArtist(root)
		counts[artist].Name, counts[artist].ID = m.artists.entries[artist].name, m.artists.entries[artist].id
		counts[artist].Songs++
		for _, track := range m.getReleases(root) {
			trackStates[track] = trackState{root, artist, -1}
		}
	}
	type artistState struct{ playlist, songCount int32 }
	artistStates := make([]artistState, len(counts))
	for playlist := range int32(len(corpus.Playlists)) {
		for _, track := range corpus.Playlists[playlist].Entries {
			song := &trackStates[trackStates[track].root]
			if song.lastPlaylist == playlist {
				continue
			}
			song.lastPlaylist = playlist
			state := &artistStates[song.artist]
			if state.playlist != playlist {
				*state = artistState{playlist: playlist}
			}
			state.songCount++
			if int(state.songCount) == max(minSongs, 1) {
				counts[song.artist].Playlists++
			}
		}
	}
	counts = slices.DeleteFunc(counts, func(count ArtistCount) bool { return count.Name == "" })
	slices.SortFunc(counts, func(a, b ArtistCount) int {
		return cmp.Or(cmp.Compare(b.Playlists, a.Playlists), cmp.Compare(b.Songs, a.Songs),
			cmp.Compare(a.Name, b.Name), cmp.Compare(a.ID, b.ID))
	})
	return counts
}
