package continuation

import (
	"cmp"
	"slices"
	"strings"

	"github.com/playmine/playmine/analysis"
	"github.com/playmine/playmine/internal/names"
	"github.com/playmine/playmine/internal/sliceutil"
	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/merge"
)

const (
	maxNearestSongs  = 3
	maxSearchedSongs = 50_000 // The number of most popular songs among which the nearest titles are searched.
)

// resolveSongQuery looks up text with merge.FindSongs, and prefers the songs that Options.IsAllowed marks.
func (x *corpusIndex) resolveSongQuery(text string) (seedTrack, error) {
	isAllowed := func(song int) bool { return x.isAllowed != nil && x.isAllowed[song] }
	return x.chooseQuerySong(text, merge.FindSongs(len(x.stats), x.getSong, text), isAllowed)
}

// chooseQuerySong returns the seed for text, given the songs that it matches. If any satisfies isPreferred, the others
// are ignored.
func (x *corpusIndex) chooseQuerySong(text string, songs []int, isPreferred func(song int) bool) (seedTrack, error) {
	if len(songs) == 0 {
		return x.parseUnknownSong(strings.TrimSpace(text)), nil
	}
	if slices.ContainsFunc(songs, isPreferred) {
		songs = sliceutil.Filter(songs, isPreferred)
	}
	slices.SortStableFunc(songs, func(a, b int) int {
		return cmp.Compare(x.stats[b].playlistCount, x.stats[a].playlistCount)
	})
	// Songs with one artist and title are excluded together, so the most popular one can represent them all.
	best := songs[0]
	if slices.ContainsFunc(songs, func(song int) bool {
		return x.stats[song].artist != x.stats[best].artist || x.getTitleKey(song) != x.getTitleKey(best)
	}) {
		return seedTrack{}, &analysis.AmbiguousSongError{Query: text, Songs: sliceutil.Map(songs, x.getSong)}
	}
	return x.newSeedTrack(int32(best)), nil
}

func (x *corpusIndex) getTitleKey(song int) string { return computeTitleKey(x.getSong(song).Title) }

// computeTitleKey returns a key that is equal for titles that differ only in letter case or edition tags.
func computeTitleKey(title string) string { return names.Fold(merge.StripEditionTags(title)) }

// parseUnknownSong returns the seed for a text that matches no song. Its artist is set if text names a known one.
func (x *corpusIndex) parseUnknownSong(text string) seedTrack {
	if id := scrape.ParseID("track", text); scrape.IsGlobalID(id) {
		return seedTrack{track: &scrape.Track{ID: id}, song: noIndex}
	}
	for _, parse := range names.ListArtistTitles(text) {
		if artist := x.artists.findByName(parse.Artist); artist != unknownArtist {
			track := &scrape.Track{Title: parse.Title, Artists: []string{parse.Artist}}
			return seedTrack{track, noIndex, artist, x.findNearestSongs(parse.Title, artist)}
		}
	}
	return seedTrack{&scrape.Track{Title: text}, noIndex, unknownArtist, x.findNearestSongs(text, unknownArtist)}
}

// findNearestSongs returns the songs of artist, or of all artists for unknownArtist, whose titles resemble title.
func (x *corpusIndex) findNearestSongs(title string, artist int32) []*merge.Song {
	var titles []string
	songByTitle := map[string]*merge.Song{}
	isSearched := func(stats songStats) bool { return artist == unknownArtist || stats.artist == artist }
	for _, index := range x.findMostPopular(maxSearchedSongs, isSearched) {
		if song := x.getSong(int(index)); songByTitle[song.Title] == nil {
			titles, songByTitle[song.Title] = append(titles, song.Title), song
		}
	}
	nearest := names.FindNearest(title, titles, maxNearestSongs)
	return sliceutil.Map(nearest, func(title string) *merge.Song { return songByTitle[title] })
}
