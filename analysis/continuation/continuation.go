// Package continuation recommends songs for a playlist and playlists for a song, and evaluates the former.
//
// [Continue] is collaborative filtering in two stages. The k nearest neighbors (kNN) of the seed playlist, by songs,
// artists and title, provide candidates. A small multilayer perceptron then ranks them.
package continuation

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/playmine/playmine/internal/sliceutil"
	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/merge"
)

var (
	// ErrNoEligibleSongs means that Options excludes every song.
	ErrNoEligibleSongs = errors.New("no song is eligible")
	// ErrUnmatchedSeed means that the corpus shares no song, artist or title with any seed.
	ErrUnmatchedSeed = errors.New("no usable song or title")
)

// Options limits the suggestions.
type Options struct {
	Top          int    // The number of suggestions for each playlist. It must be positive.
	MinPlaylists int    // A suggested song is in at least this many playlists.
	IsAllowed    []bool // By song index. nil allows all songs.
}

func validateTop(top int) error {
	if top < 1 {
		return fmt.Errorf("continuation: Top is %d, expected 1 or more", top)
	}
	return nil
}

// SeedPlaylist is a playlist to continue. It needs a title or a song.
type SeedPlaylist struct {
	ID     string
	Title  string
	Tracks []*scrape.Track // In order. They need not be in the corpus.
	// SongQueries names further songs, each in a form that [merge.FindSongs] accepts.
	SongQueries []string
}

// Result holds the suggestions for one seed playlist.
type Result struct {
	Seed         *SeedPlaylist
	Suggestions  []Suggestion // The best first.
	UnknownSongs []UnknownSong
	// IsUnmatched is set if the corpus shares no song, artist or title with the seed. The suggestions are then the
	// most popular songs.
	IsUnmatched bool
}

// UnknownSong is a song of a seed that is not in the corpus.
type UnknownSong struct {
	Track          *scrape.Track
	HasKnownArtist bool          // The song still counts for its artist.
	NearestSongs   []*merge.Song // For a song query, the songs with the most similar titles.
}

// Suggestion is a suggested song with its explanation.
type Suggestion struct {
	Song   *merge.Song
	Reason Reason
	// Seeds holds the zero to two seed tracks that Reason refers to. If the playlist's title was taken as an artist's
	// name, the track has neither a title nor an id.
	Seeds [2]*scrape.Track
}

// Continue returns one result for each seed. With ErrUnmatchedSeed it returns the results without suggestions.
// A song query that matches several songs gives an [*analysis.AmbiguousSongError].
func Continue(ctx context.Context, corpus Corpus, seeds []SeedPlaylist, options Options) ([]Result, error) {
	if err := validateTop(options.Top); err != nil {
		return nil, err
	}
	index := newCorpusIndex(corpus, options)
	if !slices.ContainsFunc(index.stats, songStats.isEligible) {
		return nil, ErrNoEligibleSongs
	}
	queries, err := index.resolveSeeds(seeds)
	if err != nil {
		return nil, err
	}
	results := make([]Result, len(seeds))
	for i := range results {
		unknown := sliceutil.Filter(queries[i].seeds, func(seed seedTrack) bool { return seed.song == noIndex })
		results[i] = Result{Seed: &seeds[i], UnknownSongs: sliceutil.Map(unknown, seedTrack.toUnknownSong)}
	}
	batch := newQueryBatch(index, queries, options.Top)
	for i := range results {
		results[i].IsUnmatched = !batch.isMatched(&queries[i])
	}
	if !slices.ContainsFunc(results, func(result Result) bool { return !result.IsUnmatched }) {
		return results, ErrUnmatchedSeed
	}
	err = batch.rankCandidates(ctx, func(i int, scorer *queryScorer, ranking []int32) {
		results[i].Suggestions = sliceutil.Map(ranking, scorer.explainCandidate)
	})
	if err != nil {
		return nil, err
	}
	return results, nil
}
