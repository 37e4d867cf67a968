package scrape

import "slices"

// Filter reports whether to keep an artist, given a credited name or an artist id. A nil Filter keeps all.
type Filter func(credit string) bool

// Keeps reports whether f accepts the name or id of any artist or album artist of track. A track with an id and no
// artist is kept too, since another file may have its credits.
func (f Filter) Keeps(track *Track) bool {
	if f == nil || track.ID != "" && len(track.Artists) == 0 {
		return true
	}
	acceptsID := func(id string) bool { return id != "" && f(id) }
	return slices.ContainsFunc(track.Artists, f) || slices.ContainsFunc(track.AlbumArtists, f) ||
		slices.ContainsFunc(track.ArtistIDs, acceptsID) || slices.ContainsFunc(track.AlbumArtistIDs, acceptsID)
}
