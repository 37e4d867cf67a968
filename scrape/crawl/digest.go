package crawl

import (
	"context"
	"slices"

	"github.com/playmine/playmine/internal/names"
	"github.com/playmine/playmine/scrape/store"
)

// playlistDigest is the part of a stored playlist that a session keeps in memory.
type playlistDigest struct {
	snapshot  string
	nameWords string // The result of [names.NormalizeWords].
	// songTitles and albumTitles have the distinct titles of each of the session's artists that the playlist holds.
	songTitles, albumTitles map[*Artist][]string
	// artistIndexes has the distinct first artists, as indexes of session.artistNames. Only discovery needs it.
	artistIndexes []int32
}

func (d *playlistDigest) containsAnyArtist(artists []*Artist) bool {
	return slices.ContainsFunc(artists, func(artist *Artist) bool { return d.songTitles[artist] != nil })
}

// addDigest records playlist, whose FirstArtists must be set.
func (s *session) addDigest(playlist *store.Playlist) {
	digest := &playlistDigest{
		snapshot: playlist.Snapshot, nameWords: names.NormalizeWords(playlist.Name),
		songTitles: map[*Artist][]string{}, albumTitles: map[*Artist][]string{},
	}
	for _, artist := range s.artists {
		for i := range playlist.Tracks {
			if track := &playlist.Tracks[i]; artist.Filter.Matches(track) {
				digest.songTitles[artist] = appendDistinct(digest.songTitles[artist], track.Title)
				digest.albumTitles[artist] = appendDistinct(digest.albumTitles[artist], track.Album)
			}
		}
	}
	if len(s.discoveries) > 0 {
		for _, name := range playlist.FirstArtists {
			digest.artistIndexes = append(digest.artistIndexes, s.artistNames.Intern(name))
		}
		slices.Sort(digest.artistIndexes)
		digest.artistIndexes = slices.Compact(digest.artistIndexes)
	}
	s.digests[playlist.ID] = digest
}

func appendDistinct(values []string, value string) []string {
	if slices.Contains(values, value) {
		return values
	}
	return append(values, value)
}

// loadDigests reads the playlists of results that have not been looked up in the store yet.
func (s *session) loadDigests(ctx context.Context, results []*store.SearchResult) error {
	var ids []string
	for _, result := range results {
		if _, isLookedUp := s.digests[result.ID]; !isLookedUp {
			s.digests[result.ID] = nil
			ids = append(ids, result.ID)
		}
	}
	filters := make([]store.ArtistFilter, len(s.artists))
	for i, artist := range s.artists {
		filters[i] = artist.Filter
	}
	return s.crawler.Store.Scan(ctx, ids, filters, func(playlist *store.Playlist) {
		if checkEntriesPresent(playlist) == nil { // A version 1 store may hold a withheld playlist as an empty one.
			s.addDigest(playlist)
		}
	})
}
