package merge

import (
	"strings"

	"github.com/playmine/playmine/internal/names"
	"github.com/playmine/playmine/scrape"
)

// Releases of one recording differ in duration by their fades and silences. These are the maximum differences.
const (
	exactToleranceMS     = 500    // For a generic title, or titles that differ by a subtitle.
	albumIDToleranceMS   = 1_000  // For equal titles on an album with one id.
	equalToleranceMS     = 2_000  // For the duration to count as evidence.
	remakeToleranceMS    = 3_000  // Between two studio albums, because artists re-record songs.
	albumNameToleranceMS = 4_500  // For equal titles on albums with one name, which can be two masterings.
	isrcToleranceMS      = 8_000  // Between two different ISRCs.
	defaultToleranceMS   = 15_000 // For all other pairs.
	editionToleranceMS   = 35_000 // For editions and compilations, which move the track boundaries.
)

// recording holds the parsed and normalized metadata of a track.
type recording struct {
	track         *scrape.Track
	title         parsedTitle
	artistKeys    []string
	creditedWords string // The normalized names of the artists and of the guests in the title.
	albumKey      string
	version       string // Such as liveVersion, from the title or the album. It is not part of title.key.
	isCompilation bool
	isStudioAlbum bool // The album is not a single, a compilation or a soundtrack.
}

// parseRecording parses a track that is compared by artist name only.
func parseRecording(track *scrape.Track) *recording {
	var artists []string
	for _, c := range defaultSplitter.splitCredits(track.Artists, nil) {
		artists = append(artists, c.name)
	}
	return newRecording(track, artists, nil)
}

// newRecording parses track, given its artists' names and, unless artistIDs is nil, their ids.
func newRecording(track *scrape.Track, artists, artistIDs []string) *recording {
	r := &recording{track: track, title: parseTitle(track.Title), artistKeys: make([]string, len(artists))}
	for i, name := range artists {
		r.artistKeys[i] = names.LooseKey(name) + getArtistID(artistIDs, i)
	}
	r.creditedWords = names.NormalizeWords(strings.Join(artists, " ")) + " " + r.title.guests
	if track.Album != "" {
		r.albumKey, r.isCompilation = computeAlbumKey(track.Album), isCompilation(track)
		r.isStudioAlbum = r.albumKey != r.title.stem && !track.Single && !r.isCompilation && !isSoundtrack(track.Album)
	}
	r.version = parseVersionTag(r.title.tags)
	if r.version != "" {
		r.title.key, r.title.tags = r.title.stem, ""
	} else if track.Album != "" && !hasCategory(r.title.tags, versionWord) && r.albumKey != r.title.key {
		r.version = parseAlbumVersion(track.Album)
	}
	return r
}

// getDurationGap returns the absolute difference of the durations, or 0 and false if either is unknown.
func getDurationGap(a, b *recording) (gapMS int32, isKnown bool) {
	first, second := a.track.DurationMS, b.track.DurationMS
	if first <= 0 || second <= 0 {
		return 0, false
	}
	return max(first-second, second-first), true
}

// areDurationsWithin reports whether both durations are known and differ by at most toleranceMS.
func areDurationsWithin(a, b *recording, toleranceMS int32) bool {
	gap, isKnown := getDurationGap(a, b)
	return isKnown && gap <= toleranceMS
}

func haveSameAlbum(a, b *recording) bool { return a.albumKey != "" && a.albumKey == b.albumKey }

// areDifferentRecordings reports whether the durations, versions or credits of a and b contradict each other.
func areDifferentRecordings(a, b *recording) bool {
	if a.track.ISRC != "" && a.track.ISRC == b.track.ISRC {
		return false
	}
	gap, _ := getDurationGap(a, b)
	return gap > getDurationTolerance(a, b) || a.version != b.version || !haveNestedCredits(a, b) && !areSameRemix(a, b)
}

// areSameRemix reports whether a and b are one named remix. Releases credit a remixer under varying names.
func areSameRemix(a, b *recording) bool {
	return a.title.key == b.title.key && a.title.guests == b.title.guests && a.title.tags != "remix" &&
		names.ContainsPhrase(a.title.tags, "remix") && areDurationsWithin(a, b, remakeToleranceMS)
}

// areOnDifferentStudioAlbums treats an album whose name contains the other's, such as "Tonight: Franz Ferdinand" and
// "Tonight", as the same album.
func areOnDifferentStudioAlbums(a, b *recording) bool {
	return a.isStudioAlbum && b.isStudioAlbum &&
		!strings.Contains(a.albumKey, b.albumKey) && !strings.Contains(b.albumKey, a.albumKey)
}

// getDurationTolerance returns the maximum difference in duration at which a and b can be one recording.
func getDurationTolerance(a, b *recording) int32 {
	first, second := a.track, b.track
	haveISRCs := first.ISRC != "" && second.ISRC != ""
	// An album does not list one recording twice under one title.
	isRepeatedTitle := haveSameAlbum(a, b) &&
		(strings.EqualFold(first.Title, second.Title) || !a.title.hasEditionTag && !b.title.hasEditionTag)
	// Successive remasters of an album have one name, but different track boundaries.
	isRemaster := a.title.hasEditionTag && strings.Contains(strings.ToLower(first.Album), "remaster")
	switch {
	case isRepeatedTitle && first.AlbumID != "" && first.AlbumID == second.AlbumID:
		return albumIDToleranceMS
	case isRepeatedTitle && strings.EqualFold(first.Album, second.Album) && haveISRCs:
		return equalToleranceMS
	case isRepeatedTitle && strings.EqualFold(first.Album, second.Album) && !isRemaster:
		return albumNameToleranceMS
	case haveISRCs:
		return isrcToleranceMS
	case a.isCompilation || b.isCompilation, haveSameAlbum(a, b) && (a.title.hasEditionTag || b.title.hasEditionTag):
		return editionToleranceMS
	}
	return defaultToleranceMS
}

// haveNestedCredits reports whether the artists of one track are a subset of the other's.
func haveNestedCredits(a, b *recording) bool {
	return containsAllWords(a.creditedWords, b.creditedWords) || containsAllWords(b.creditedWords, a.creditedWords)
}

// containsAllWords reports whether text, without its spaces, contains each of words except for conjunctions.
func containsAllWords(text, words string) bool {
	if text == words {
		return true
	}
	text = strings.ReplaceAll(text, " ", "")
	for word := range strings.FieldsSeq(words) {
		switch word {
		case "and", "the", "feat", "ft", "featuring":
		default:
			if !strings.Contains(text, word) {
				return false
			}
		}
	}
	return true
}
