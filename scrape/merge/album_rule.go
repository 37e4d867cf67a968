package merge

import (
	"fmt"
	"slices"

	"github.com/playmine/playmine/internal/names"
	"github.com/playmine/playmine/scrape"
)

// AlbumRule overrides the album of songs.
type AlbumRule struct {
	Name   string
	Songs  []string // Track ids, links or titles, with or without edition tags.
	Artist string   // If set, only songs that credit this name are changed.
}

// applyAlbumRules sets the album of the songs that each rule matches among tracks, and fills catalog.AlbumRules.
func (m *merger) applyAlbumRules(catalog *Catalog, tracks []int32, rules []AlbumRule) {
	var references []string
	for _, rule := range rules {
		references = append(references, rule.Songs...)
	}
	index := m.indexReferences(references, tracks)
	for _, rule := range rules {
		var warnings []string
		for _, reference := range rule.Songs {
			matches := m.findAlbumRuleTracks(index, reference, rule.Artist)
			if len(matches) == 0 {
				warnings = append(warnings,
					fmt.Sprintf("album rule %q: no track has the id or the title %q", rule.Name, reference))
			}
			for _, track := range matches {
				if song := int(catalog.SongIndexByTrack[track]); 0 <= song && song < len(catalog.Songs) {
					m.overrideAlbum(&catalog.Songs[song], m.artists.primaryArtistByTrack[track], rule.Name)
				}
			}
		}
		if len(warnings) < len(rule.Songs) {
			catalog.AlbumRules, catalog.Notes = append(catalog.AlbumRules, rule), append(catalog.Notes, warnings...)
		}
	}
}

// findAlbumRuleTracks returns the tracks that match reference and, unless artist is empty, credit artist.
func (m *merger) findAlbumRuleTracks(index referenceIndex, reference, artist string) []int32 {
	key := names.Fold(reference)
	matches := slices.Concat(index.byID[scrape.ParseID("track", reference)], index.byTitle[key],
		index.byDisplayTitle[key])
	isArtist := func(name string) bool { return names.LooseKey(name) == names.LooseKey(artist) }
	return slices.DeleteFunc(matches, func(track int32) bool {
		return artist != "" && !slices.ContainsFunc(m.artists.getCreditList(track).names, isArtist) &&
			!slices.ContainsFunc(m.tracks[track].Artists, isArtist)
	})
}

// overrideAlbum sets the album of song to name. The album's id and date come from the artist's earliest track on an
// album of that name, if there is one.
func (m *merger) overrideAlbum(song *Song, artist int32, name string) {
	var earliest *scrape.Track
	key := computeAlbumKey(name)
	for _, index := range m.tracksByArtist[artist] {
		if track := &m.tracks[index]; track.Album != "" && computeAlbumKey(track.Album) == key {
			earliest = chooseEarlier(earliest, track)
		}
	}
	if earliest == nil {
		earliest = &scrape.Track{}
	}
	song.setAlbum(earliest, name)
}
