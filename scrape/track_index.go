package scrape

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/playmine/playmine/internal/names"
)

// trackIndex deduplicates tracks: by id or, without one, by title, album and artists.
type trackIndex struct {
	tracks  []Track
	byID    map[string]int32
	byNames map[string]int32
	// byVariant holds the tracks whose non-global id was taken by a different song, by id, title and artist.
	byVariant map[[3]string]int32
	byFileID  map[string]int32 // The first track with each non-global id in the current file.
}

func newTrackIndex() trackIndex {
	return trackIndex{byID: map[string]int32{}, byNames: map[string]int32{}, byVariant: map[[3]string]int32{}}
}

func (x *trackIndex) startFile() { x.byFileID = map[string]int32{} }

func (x *trackIndex) grow(trackCount int) {
	if cap(x.tracks) == 0 {
		x.byID = make(map[string]int32, trackCount)
	}
	x.tracks = slices.Grow(x.tracks, trackCount)
}

func (x *trackIndex) intern(track *Track) int32 {
	switch {
	case track.ID == "":
		return x.internByKey(x.byNames, track.buildNamesKey(), track)
	case IsGlobalID(track.ID):
		return x.internByKey(x.byID, track.ID, track)
	}
	index, isInFile := x.byFileID[track.ID]
	if isInFile && !x.tracks[index].contradicts(track) {
		x.tracks[index].fillFrom(track)
		return index
	}
	index = x.internLocalID(track)
	if !isInFile {
		x.byFileID[track.ID] = index
	}
	return index
}

// internLocalID interns a track with a non-global id. If a different song has that id, as after a spreadsheet has
// rounded long numbers, the track gets the id with a suffix such as "#2".
func (x *trackIndex) internLocalID(track *Track) int32 {
	index, found := x.byID[track.ID]
	if !found || !x.tracks[index].contradicts(track) {
		return x.internByKey(x.byID, track.ID, track)
	}
	variant := *track
	variant.ID = fmt.Sprintf("%s#%d", track.ID, len(x.byVariant)+2)
	key := [3]string{track.ID, names.Fold(track.Title), names.Fold(track.Artist())}
	return x.internByKey(x.byVariant, key, &variant)
}

func (x *trackIndex) internByKey[Key comparable](indexByKey map[Key]int32, key Key, track *Track) int32 {
	if index, found := indexByKey[key]; found {
		x.tracks[index].fillFrom(track)
		return index
	}
	index := int32(len(x.tracks))
	indexByKey[key] = index
	x.tracks = append(x.tracks, *track)
	return index
}

// buildNamesKey returns the deduplication key of a track without an id. It includes the artist ids, so that the
// tracks of artists with the same name stay distinct.
func (t *Track) buildNamesKey() string {
	kind := "streamed"
	if t.Local {
		kind = "local"
	}
	return strings.Join(slices.Concat([]string{kind, t.Title, t.Album}, t.Artists, t.ArtistIDs), "\x00")
}

// contradicts reports whether t and other have different titles or different first artists.
func (t *Track) contradicts(other *Track) bool {
	differ := func(a, b string) bool { return a != "" && b != "" && a != b && names.Fold(a) != names.Fold(b) }
	return differ(t.Title, other.Title) ||
		differ(t.Artist(), other.Artist()) && !extendsCredit(t.Artist(), other.Artist()) &&
			!extendsCredit(other.Artist(), t.Artist())
}

// fillFrom copies to t the fields that are empty in t, or less complete than in other.
func (t *Track) fillFrom(other *Track) {
	t.Title = cmp.Or(t.Title, other.Title)
	t.Album, t.AlbumID = cmp.Or(t.Album, other.Album), cmp.Or(t.AlbumID, other.AlbumID)
	t.ISRC = cmp.Or(t.ISRC, other.ISRC)
	t.DurationMS = cmp.Or(t.DurationMS, other.DurationMS)
	t.Compilation, t.Single = t.Compilation || other.Compilation, t.Single || other.Single
	t.Artists, t.ArtistIDs = mergeCredits(t.Artists, t.ArtistIDs, other.Artists, other.ArtistIDs)
	t.AlbumArtists, t.AlbumArtistIDs = mergeCredits(
		t.AlbumArtists, t.AlbumArtistIDs, other.AlbumArtists, other.AlbumArtistIDs)
	if strings.HasPrefix(other.ReleaseDate, t.ReleaseDate) {
		t.ReleaseDate = other.ReleaseDate
	}
	switch {
	case t.Features == nil:
		t.Features = other.Features
	case other.Features != nil && slices.ContainsFunc(t.Features[:], math.IsNaN):
		features := *t.Features // A copy, since the original may be shared.
		for i, value := range features {
			if math.IsNaN(value) {
				features[i] = other.Features[i]
			}
		}
		t.Features = &features
	}
}

// mergeCredits returns the credit list that names more artists, or else the first, with each id that either list has
// for those names. It modifies no argument.
func mergeCredits(artists, ids, otherArtists, otherIDs []string) (mergedArtists, mergedIDs []string) {
	if len(otherArtists) > len(artists) ||
		len(otherArtists) == 1 && len(artists) == 1 && extendsCredit(otherArtists[0], artists[0]) {
		artists, ids, otherArtists, otherIDs = otherArtists, otherIDs, artists, ids
	}
	for otherIndex, id := range otherIDs {
		index := slices.Index(artists, otherArtists[otherIndex])
		if id != "" && index >= 0 && (ids == nil || ids[index] == "") {
			filledIDs := make([]string, len(artists))
			copy(filledIDs, ids)
			filledIDs[index] = id
			ids = filledIDs
		}
	}
	return artists, ids
}

// extendsCredit reports whether credit is prefix followed by further artists, as "Drake,Future" is for "Drake".
func extendsCredit(credit, prefix string) bool {
	return len(credit) > len(prefix) && credit[len(prefix)] == ',' && strings.HasPrefix(credit, prefix)
}
