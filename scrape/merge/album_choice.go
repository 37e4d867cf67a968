package merge

import (
	"cmp"
	"strconv"
	"strings"
	"sync"

	"github.com/playmine/playmine/internal/names"
	"github.com/playmine/playmine/scrape"
)

// albumType classifies the album of a release. A lower value is preferred as the song's album.
type albumType int

const (
	studioAlbum albumType = iota
	// probableSingle is an album that is named after the track, and is not known to contain other songs.
	probableSingle
	singleOrEP
	compilationAlbum
	albumTypeCount
)

// maxSingleLeadYears is the longest time by which a probableSingle precedes its album. After a longer time the
// earlier release is more likely the album of a title track, and the later one an unrecognized compilation.
const maxSingleLeadYears = 3

// albumChooser selects a song's album among its releases, which must be added by descending playlist count.
type albumChooser struct {
	fullAlbums *fullAlbumIndex
	artist     int32

	first          *scrape.Track // The first release that has an album. It is classified only if there is another.
	earliestByType [albumTypeCount]*scrape.Track
	isClassified   bool
	fallbackDate   string // The earliest date of the releases that have no album.
}

func (c *albumChooser) addRelease(track *scrape.Track) {
	switch {
	case track.Album == "":
		if !track.Compilation && isEarlierDate(track.ReleaseDate, c.fallbackDate) {
			c.fallbackDate = track.ReleaseDate
		}
	case c.first == nil:
		c.first = track
	default:
		if !c.isClassified {
			c.earliestByType[c.classifyAlbum(c.first)], c.isClassified = c.first, true
		}
		earliest := &c.earliestByType[c.classifyAlbum(track)]
		*earliest = chooseEarlier(*earliest, track)
	}
}

func (c *albumChooser) classifyAlbum(track *scrape.Track) albumType {
	switch {
	case isCompilation(track):
		return compilationAlbum
	case track.Single || hasSingleSuffix(track.Album):
		return singleOrEP
	case isNamedAfterTrack(track) && !c.fullAlbums.contains(c.artist, track.Album):
		return probableSingle
	}
	return studioAlbum
}

// applyTo sets the album and the date of song.
func (c *albumChooser) applyTo(song *Song) {
	studio, probable := c.earliestByType[studioAlbum], c.earliestByType[probableSingle]
	chosen := cmp.Or(studio, probable, c.earliestByType[singleOrEP], c.earliestByType[compilationAlbum], c.first)
	if studio != nil && probable != nil && countYearsBetween(probable, studio) > maxSingleLeadYears {
		chosen = probable
	}
	for _, single := range c.earliestByType[probableSingle:compilationAlbum] {
		if single != nil && song.ReleaseDate == "" {
			song.ReleaseDate = single.ReleaseDate // Kept only if chosen has no date.
		}
	}
	if chosen != nil {
		song.setAlbum(chosen, removeAlbumEdition(chosen.Album))
	}
	if isEarlierDate(c.fallbackDate, song.ReleaseDate) {
		song.ReleaseDate = c.fallbackDate
	}
}

// setAlbum sets the album's name, and copies its other fields and any date from release.
func (s *Song) setAlbum(release *scrape.Track, name string) {
	s.Album, s.AlbumID, s.ReleaseDate = name, release.AlbumID, cmp.Or(release.ReleaseDate, s.ReleaseDate)
	s.AlbumArtists, s.AlbumArtistIDs = release.AlbumArtists, release.AlbumArtistIDs
	s.Compilation, s.Single = release.Compilation, release.Single
}

// chooseEarlier returns candidate if current is nil or has a later date, and otherwise current.
func chooseEarlier(current, candidate *scrape.Track) *scrape.Track {
	if current == nil || isEarlierDate(candidate.ReleaseDate, current.ReleaseDate) {
		return candidate
	}
	return current
}

// isEarlierDate compares two dates at their common precision, so "2008" is not earlier than "2008-11-24".
// Any date is earlier than an empty one.
func isEarlierDate(date, other string) bool {
	precision := min(len(date), len(other))
	return date != "" && (other == "" || date[:precision] < other[:precision])
}

// countYearsBetween returns the release year of to minus that of from, or 0 if either is unknown.
func countYearsBetween(from, to *scrape.Track) int {
	fromYear, fromError := strconv.Atoi(from.ReleaseDate[:min(len(from.ReleaseDate), 4)])
	toYear, toError := strconv.Atoi(to.ReleaseDate[:min(len(to.ReleaseDate), 4)])
	if fromError != nil || toError != nil {
		return 0
	}
	return toYear - fromYear
}

// isNamedAfterTrack reports whether the album's name, or one side of "A / B", equals the title apart from tags.
func isNamedAfterTrack(track *scrape.Track) bool {
	var parser titleParser
	stemHash := parser.computeHashes(track.Title)[0]
	if parser.computeHashes(track.Album)[0] == stemHash {
		return true
	}
	sideA, sideB, isDoubleSingle := strings.Cut(track.Album, "/")
	return isDoubleSingle && (parser.computeHashes(sideA)[0] == stemHash || parser.computeHashes(sideB)[0] == stemHash)
}

// hasSingleSuffix reports whether album ends in "EP", or in the tag "Single".
func hasSingleSuffix(album string) bool {
	_, tag := cutAlbumTag(album)
	return names.NormalizeWords(tag) == "single" || strings.HasSuffix(names.NormalizeWords(album), " ep")
}

// minFullAlbumTitles is the number of distinct titles that shows an album to be more than a single with a B-side.
const minFullAlbumTitles = 3

// fullAlbumIndex lazily finds the albums on which an artist has at least minFullAlbumTitles distinct titles.
// It is safe for concurrent use.
type fullAlbumIndex struct {
	merger   *merger
	byArtist []lazyAlbumSet
}

type lazyAlbumSet struct {
	once        sync.Once
	titleCounts map[string]int // By album key.
}

func newFullAlbumIndex(m *merger) *fullAlbumIndex {
	return &fullAlbumIndex{m, make([]lazyAlbumSet, len(m.tracksByArtist))}
}

func (x *fullAlbumIndex) contains(artist int32, album string) bool {
	set := &x.byArtist[artist]
	set.once.Do(func() { set.titleCounts = x.countTitles(artist) })
	return set.titleCounts[computeAlbumKey(album)] >= minFullAlbumTitles
}

// countTitles returns the number of distinct title stems of artist, by album key.
func (x *fullAlbumIndex) countTitles(artist int32) map[string]int {
	type albumTitle struct {
		albumKey string
		stemHash uint64
	}
	counts, keyByAlbum, seen := map[string]int{}, map[string]string{}, map[albumTitle]bool{}
	for _, track := range x.merger.tracksByArtist[artist] {
		album := x.merger.tracks[track].Album
		key, found := keyByAlbum[album]
		if !found {
			key = computeAlbumKey(album)
			keyByAlbum[album] = key
		}
		if title := (albumTitle{key, x.merger.titleHashes[track][0]}); !seen[title] {
			seen[title] = true
			counts[key]++
		}
	}
	return counts
}
