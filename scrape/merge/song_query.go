package merge

import (
	"cmp"
	"slices"
	"strings"

	"github.com/playmine/playmine/internal/names"
	"github.com/playmine/playmine/internal/parallel"
	"github.com/playmine/playmine/internal/sliceutil"
	"github.com/playmine/playmine/scrape"
)

// matchLevel ranks how closely a song matches a query.
type matchLevel int8

const (
	noMatch           matchLevel = iota
	versionMatch                 // Apart from a version tag: "Glass" for "Glass - Live".
	editionMatch                 // By the merge rules: "Glass" for "Glass (feat. Bo)".
	releaseTitleMatch            // The full title of one of its releases.
	displayTitleMatch            // Song.Title, from which an edition tag was removed.
	exactTitleMatch              // Song.Title, which is also the full title of its most listed release.
	idMatch
)

// FindSongs returns the ascending indexes in [0, count) of the songs that match text best. text is a track id,
// a link, a title with or without its edition tags, "Artist - Title", "Title - Artist" or "Title by Artist", in any
// letter case. getSong must be safe for concurrent use.
func FindSongs(count int, getSong func(index int) *Song, text string) []int {
	query, levels := parseSongQuery(text), make([]matchLevel, count)
	if query.interpretations[0].foldedTitle == "" {
		return nil
	}
	// search raises each level to the result of match, and returns the indexes with at least minLevel.
	search := func(match func(*Song) matchLevel, minLevel matchLevel) []int {
		parallel.ForRanges(count, 8*trackBatchSize, func(from, to int) {
			for i := from; i < to; i++ {
				levels[i] = max(levels[i], match(getSong(i)))
			}
		})
		return listMatches(levels, minLevel)
	}
	if indexes := search(query.matchSong, idMatch); len(indexes) > 0 {
		return indexes
	}
	indexes := listMatches(levels, versionMatch)
	hasEditionMatch := slices.ContainsFunc(indexes, func(i int) bool { return levels[i] >= editionMatch })
	if len(query.interpretations) > 1 && !hasEditionMatch {
		indexes = search(query.matchByMergeRules, versionMatch)
	}
	best, bestByArtist := noMatch, map[string]matchLevel{}
	for _, i := range indexes {
		artist := getSong(i).Artist()
		best, bestByArtist[artist] = max(best, levels[i]), max(bestByArtist[artist], levels[i])
	}
	// Between artists an editionMatch equals an exact one. Otherwise a cover would hide a remastered original.
	best = min(best, editionMatch)
	return slices.DeleteFunc(indexes, func(i int) bool {
		return levels[i] < max(best, bestByArtist[getSong(i).Artist()])
	})
}

func listMatches(levels []matchLevel, minLevel matchLevel) []int {
	return sliceutil.FindIndexes(len(levels), func(i int) bool { return levels[i] >= minLevel })
}

// songQuery holds all interpretations of a query text.
type songQuery struct {
	id              string
	interpretations []queryInterpretation // As a title alone first, and then each split into artist and title.
}

type queryInterpretation struct {
	title, foldedTitle string
	artistKeys         []string               // The loose keys of the whole credit and of its first artist, or nil.
	mayBeArtist        func(name string) bool // A fast prefilter for artistKeys.
}

func parseSongQuery(text string) *songQuery {
	text = strings.TrimSpace(text)
	id := cmp.Or(scrape.ParseID("track", text), text)
	query := &songQuery{id, []queryInterpretation{{title: text, foldedTitle: names.Fold(text)}}}
	for _, parse := range names.ListArtistTitles(text) {
		artists := []string{parse.Artist, FirstArtist(parse.Artist)}
		query.interpretations = append(query.interpretations, queryInterpretation{
			parse.Title, names.Fold(parse.Title), sliceutil.Map(artists, names.LooseKey), NewArtistFilter(artists),
		})
	}
	return query
}

// matchSong compares the query with the ids and titles of song and of its releases.
func (q *songQuery) matchSong(song *Song) matchLevel {
	if song.ID == q.id {
		return idMatch
	}
	level := q.matchTitle(song, song.Title)
	for i, release := range song.Releases {
		switch {
		case release.Source.ID == q.id:
			return idMatch
		case release.Source.Title == song.Title:
		case i == 0 && level == exactTitleMatch:
			level = displayTitleMatch
		case q.matchTitle(song, release.Source.Title) == exactTitleMatch:
			level = max(level, releaseTitleMatch)
		}
	}
	return level
}

// matchTitle returns noMatch unless the folded title starts with the folded title of an interpretation.
func (q *songQuery) matchTitle(song *Song, title string) (best matchLevel) {
	for i := range q.interpretations {
		interpretation := &q.interpretations[i]
		rest, hasPrefix := names.CutFoldedPrefix(title, interpretation.foldedTitle)
		switch {
		case !hasPrefix || !interpretation.matchesArtist(song):
		case rest == "":
			return exactTitleMatch
		case !strings.HasPrefix(rest, " (") && !strings.HasPrefix(rest, " [") && !strings.HasPrefix(rest, " - "):
		case interpretation.wouldMergeWith(song):
			best = editionMatch
		default:
			best = max(best, versionMatch)
		}
	}
	return best
}

// matchByMergeRules applies the merge rules to each song of an artist that the query names. Unlike matchSong, it
// ignores punctuation and edition tags in the query.
func (q *songQuery) matchByMergeRules(song *Song) matchLevel {
	for i := 1; i < len(q.interpretations); i++ {
		if q.interpretations[i].matchesArtist(song) && q.interpretations[i].wouldMergeWith(song) {
			return editionMatch
		}
	}
	return noMatch
}

// matchesArtist reports whether the interpretation has no artist, or has one that the song or a release credits.
func (q *queryInterpretation) matchesArtist(song *Song) bool {
	isQueried := func(name string) bool {
		return q.mayBeArtist(name) && slices.Contains(q.artistKeys, names.LooseKey(name))
	}
	if q.artistKeys == nil || slices.ContainsFunc(song.Artists, isQueried) {
		return true
	}
	for _, release := range song.Releases {
		if name := release.Source.Artist(); name != song.Artist() && isQueried(name) {
			return true
		}
	}
	return false
}

func (q *queryInterpretation) wouldMergeWith(song *Song) bool {
	_, found := NewFinder([]Song{*song}).Find(&scrape.Track{Title: q.title, Artists: song.Artists})
	return found
}
