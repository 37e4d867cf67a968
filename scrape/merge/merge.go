// Package merge deduplicates the tracks of a corpus into songs. A song is one recording with all its releases.
// A false merge is worse than a missed one, so any difference that is not recognized keeps two tracks apart.
package merge

import (
	"errors"
	"slices"

	"github.com/playmine/playmine/scrape"
)

// The errors of an artist lookup.
var (
	// ErrUnknownArtist means that no track credits the artist.
	ErrUnknownArtist = errors.New("no songs by the artist")
	// ErrGuestOnly means that the artist has only guest appearances, and that Options.Guest is false.
	ErrGuestOnly = errors.New("only a guest on other artists' songs")
)

// Options selects the artist, and holds the overrides and the feature tables.
type Options struct {
	// Artist is a name, an id or a link. If it and ArtistID are empty, all songs are selected.
	Artist string
	// ArtistID is the id that a service resolved Artist to, or "". Tracks without artist ids still match by name.
	ArtistID string
	Guest    bool // Include the artist's guest appearances.

	Rules      []Rule
	AlbumRules []AlbumRule
	Features   []scrape.Track // The rows of feature tables.
	// MinPlaylistCount omits from Catalog.Songs each song whose releases' playlist counts sum to less.
	MinPlaylistCount int
}

// Catalog holds the songs of a corpus.
type Catalog struct {
	Artist   string // The selected artist's name as the corpus spells it, or "" for all artists.
	ArtistID string // The selected artist's id, or "".
	// Namesakes is empty unless several artist ids have the selected name. It then lists the selected artist first,
	// and the others by descending playlist count.
	Namesakes []Namesake

	Songs []Song // Sorted by full title, then artist, then id.
	// SongIndexByTrack maps each track of the corpus to its song, or to -1 if it is another artist's.
	SongIndexByTrack []int32
	// RareSongCount is the number of songs below Options.MinPlaylistCount. Their indexes start at len(Songs).
	RareSongCount int

	Rules      []Rule      // The elements of Options.Rules that matched a track.
	AlbumRules []AlbumRule // The elements of Options.AlbumRules that matched a track.
	Notes      []string    // Warnings about the rules and the feature tables.
}

// Song is one recording. Its title, id and features each come from the most listed release that has them, and the
// title has no edition tag. Its album and date come from its earliest studio album, or else its earliest single,
// or else its earliest compilation. Artists has one name for each artist.
type Song struct {
	scrape.Track
	FeatureSource string    // How the features were joined, or "".
	Releases      []Release // By descending playlist count.
}

// Release is one track of a song.
type Release struct {
	Track  int32         // An index of Corpus.Tracks.
	Source *scrape.Track // That track, with a missing title or artist filled from a feature table.
	Reason string        // The evidence that the track belongs to the song.
}

// Songs returns the songs of one artist, or of all artists. It modifies neither corpus nor options, but the catalog
// shares memory with both.
func Songs(corpus *scrape.Corpus, options Options) (*Catalog, error) {
	features := newFeatureTable(options.Features)
	request := newArtistRequest(options.Artist, options.ArtistID)
	m := newMerger(features.fillMissingNames(corpus.Tracks), corpus.Playlists, request)
	catalog, candidates := &Catalog{}, m.allTracks
	if request != (artistRequest{}) {
		var err error
		m.selection, err = selectArtist(m.artists, m.tracks, corpus.Playlists, request)
		if err != nil {
			return nil, err
		}
		selected := m.artists.entries[m.selection.artist]
		catalog.Artist, catalog.ArtistID, catalog.Namesakes = selected.name, selected.id, m.selection.namesakes
		candidates = m.selection.creditedTracks
	}

	catalog.Rules, catalog.Notes = m.linkTracks(candidates, options.Rules)
	roots := m.chooseRoots(candidates)
	if m.selection != nil && !options.Guest {
		roots = slices.DeleteFunc(roots, func(root int32) bool {
			return !slices.ContainsFunc(m.getReleases(root), m.selection.isOwnTrack)
		})
		if len(roots) == 0 {
			return nil, m.selection.newGuestOnlyError()
		}
	}
	catalog.Notes = append(catalog.Notes, features.prepareJoin(m, roots)...)

	roots, rareRoots := m.partitionByPlaylistCount(roots, options.MinPlaylistCount)
	m.sortByTitle(roots)
	catalog.Songs, catalog.SongIndexByTrack = m.buildSongs(roots, features)
	for i, root := range rareRoots {
		for _, track := range m.getReleases(root) {
			catalog.SongIndexByTrack[track] = int32(len(roots) + i)
		}
	}
	catalog.RareSongCount = len(rareRoots)
	m.applyAlbumRules(catalog, candidates, options.AlbumRules)
	return catalog, nil
}
