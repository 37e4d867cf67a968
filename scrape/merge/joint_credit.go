package merge

import (
	"slices"
	"strings"

	"github.com/playmine/playmine/internal/names"
	"github.com/playmine/playmine/scrape"
)

// splitJointCredits splits a first credit "A & B" that has no id, if one of its tracks is on an album of A: either
// A is the album artist, or another track of that album credits A first. Apple Music writes duets in this form.
// Without that evidence the credit is one name, as "Simon & Garfunkel" is. requestedName is never split.
func (x *artistIndex) splitJointCredits(tracks []scrape.Track, requestedName string) {
	prefixesByList, isPrefix := make([][]string, len(x.creditLists)), map[string]bool{}
	requestedKey := names.LooseKey(requestedName)
	for i := range x.creditLists {
		credits := x.creditLists[i].credits
		if len(credits) == 0 || credits[0].id != "" || !strings.Contains(credits[0].name, " & ") ||
			names.LooseKey(credits[0].name) == requestedKey {
			continue
		}
		prefixesByList[i] = listLeadArtistPrefixes(credits[0].name)
		for _, prefix := range prefixesByList[i] {
			isPrefix[prefix] = true
		}
	}
	if len(isPrefix) == 0 {
		return
	}
	isOwnAlbum := x.collectAlbums(tracks, isPrefix)
	for i, list := range x.creditListByTrack {
		for _, prefix := range prefixesByList[list] {
			track := &tracks[i]
			isAlbumArtist := slices.Equal(track.AlbumArtists, []string{prefix})
			if isAlbumArtist || isOwnAlbum[artistAlbum{prefix, track.Album}] && !isCompilation(track) {
				x.creditLists[list].splitFirstCredit(prefix)
				prefixesByList[list] = nil
				break
			}
		}
	}
}

type artistAlbum struct{ artist, album string }

// collectAlbums returns the set of albums that have a track whose first credit is one of artists.
func (x *artistIndex) collectAlbums(tracks []scrape.Track, artists map[string]bool) map[artistAlbum]bool {
	isIncluded := make([]bool, len(x.creditLists))
	for i, list := range x.creditLists {
		isIncluded[i] = len(list.credits) > 0 && artists[list.credits[0].name]
	}
	albums := map[artistAlbum]bool{}
	for i, list := range x.creditListByTrack {
		if isIncluded[list] && tracks[i].Album != "" {
			albums[artistAlbum{x.creditLists[list].credits[0].name, tracks[i].Album}] = true
		}
	}
	return albums
}

// listLeadArtistPrefixes returns the prefixes of name that end before " & " or ", ". It omits a prefix that is
// followed by the name of a backing band, as in "Bob Marley & The Wailers".
func listLeadArtistPrefixes(name string) (prefixes []string) {
	for i := 1; i < len(name) && len(prefixes) < maxNameParts; i++ {
		if !strings.HasPrefix(name[i:], " & ") && !strings.HasPrefix(name[i:], ", ") {
			continue
		}
		nextWord, _, _ := strings.Cut(strings.TrimLeft(name[i:], " &,"), " ")
		switch strings.ToLower(nextWord) {
		case "the", "his", "her", "los", "las", "su", "sus", "sons", "friends", "band":
		default:
			prefixes = append(prefixes, name[:i])
		}
	}
	return prefixes
}

// splitFirstCredit replaces the first credit by prefix and the names that follow prefix in it.
func (l *creditList) splitFirstCredit(prefix string) {
	credits := []credit{{name: prefix}}
	for name := range strings.SplitSeq(strings.ReplaceAll(l.credits[0].name[len(prefix):], " & ", ", "), ", ") {
		if name != "" {
			credits = append(credits, credit{name: name})
		}
	}
	credits = append(credits, l.credits[1:]...)
	l.credits = credits[:min(len(credits), maxArtistsPerTrack)]
}
