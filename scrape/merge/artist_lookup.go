package merge

import (
	"slices"

	"github.com/playmine/playmine/scrape"
)

// FindArtistSongs returns the ascending indexes of the songs that [Songs] would select for artist and includeGuest,
// without merging again. playlists are those of the catalog's corpus, and decide between namesakes.
func (c *Catalog) FindArtistSongs(playlists []scrape.Playlist, artist string, includeGuest bool) ([]int, error) {
	tracks, songByTrack, subsetIndexes := c.extractArtistTracks(artist)
	var subsetPlaylists []scrape.Playlist
	for i := range playlists {
		var entries []int32
		for _, track := range playlists[i].Entries {
			if subsetIndexes[track] >= 0 {
				entries = append(entries, subsetIndexes[track])
			}
		}
		if len(entries) > 0 {
			subsetPlaylists = append(subsetPlaylists, scrape.Playlist{Entries: entries})
		}
	}
	request := newArtistRequest(artist, "")
	index := newArtistIndex(tracks, request)
	index.resolveAliases(countTrackPlaylists(subsetPlaylists, len(tracks)), request)
	selection, err := selectArtist(index, tracks, subsetPlaylists, request)
	if err != nil {
		return nil, err
	}
	var songs []int
	for _, track := range selection.creditedTracks {
		if includeGuest || selection.isOwnTrack(track) {
			songs = append(songs, songByTrack[track])
		}
	}
	if len(songs) == 0 {
		return nil, selection.newGuestOnlyError()
	}
	return slices.Compact(songs), nil
}

// extractArtistTracks returns the releases that mention artist under any of its names or ids, and the song of
// each. subsetIndexes maps each track of the corpus to its index in tracks, or to -1.
func (c *Catalog) extractArtistTracks(artist string) (tracks []scrape.Track, songByTrack []int, subsetIndexes []int32) {
	terms := []string{artist}
	for range 2 { // The first pass finds the ids of the name, and the second the other names of those ids.
		terms = c.expandFilterTerms(terms)
	}
	isMatch := NewArtistFilter(terms)
	subsetIndexes = slices.Repeat([]int32{-1}, len(c.SongIndexByTrack))
	for i := range c.Songs {
		for _, release := range c.Songs[i].Releases {
			t := release.Source
			if slices.ContainsFunc([][]string{t.Artists, t.ArtistIDs, t.AlbumArtists, t.AlbumArtistIDs},
				func(texts []string) bool { return slices.ContainsFunc(texts, isMatch) }) {
				subsetIndexes[release.Track] = int32(len(tracks))
				tracks, songByTrack = append(tracks, *t), append(songByTrack, i)
			}
		}
	}
	return tracks, songByTrack, subsetIndexes
}

// expandFilterTerms returns terms with the name and the id of each credit that has an id and matches a term.
func (c *Catalog) expandFilterTerms(terms []string) []string {
	isMatch, isAdded := NewArtistFilter(terms), map[credit]bool{}
	for i := range c.Songs {
		for _, release := range c.Songs[i].Releases {
			for position, name := range release.Source.Artists {
				found := credit{name, getArtistID(release.Source.ArtistIDs, position)}
				if found.id != "" && (isMatch(name) || isMatch(found.id)) && !isAdded[found] {
					isAdded[found], terms = true, append(terms, name, found.id)
				}
			}
		}
	}
	slices.Sort(terms)
	return slices.Compact(terms)
}
