package continuation

import (
	"context"
	"math"
	"slices"
	"sync/atomic"

	"github.com/playmine/playmine/analysis/continuation/internal/ranker"
	"github.com/playmine/playmine/internal/parallel"
	"github.com/playmine/playmine/internal/sliceutil"
	"github.com/playmine/playmine/scrape"
)

// queryBatch holds a list of queries, and the indexes that are built once for all of them.
type queryBatch struct {
	corpus  *corpusIndex
	queries []query
	terms   *termIndex
	top     int

	albums        sliceutil.Interner[string] // The seeds' albums. Index 0 is the empty name.
	albumBySong   []int32                    // An index of albums, or 0.
	songsByArtist map[int32][]int32          // The eligible songs of the seeds' artists.
	popularSongs  []int32                    // Enough eligible songs to fill the list of any query.
	// entryCache is indexed by playlist, and filled by queryScorer.getEntries.
	entryCache []atomic.Pointer[[]songEntry]
}

// newQueryBatch sets the excluded songs of queries, and seeds each query that only names an artist in its title.
func newQueryBatch(corpus *corpusIndex, queries []query, top int) *queryBatch {
	b := &queryBatch{
		corpus: corpus, queries: queries, terms: newTermIndex(corpus, queries), top: min(top, len(corpus.stats)),
		albumBySong: make([]int32, len(corpus.stats)), songsByArtist: map[int32][]int32{},
		entryCache: make([]atomic.Pointer[[]songEntry], len(corpus.playlists)),
	}
	b.albums.Intern("")
	for i := range queries {
		q := &queries[i]
		for _, seed := range q.seeds {
			b.albums.Intern(seed.track.Album)
		}
		// "Radiohead" is taken as the artist, but "Love" is not, because it is more frequent as a playlist's title.
		artist := corpus.findTitleArtist(q)
		if artist != unknownArtist && corpus.artists.entryCounts[artist]/3 >= b.terms.estimateTitleFrequency(q.title) {
			q.seeds = []seedTrack{{track: &scrape.Track{}, song: noIndex, artist: artist}}
		}
	}
	parallel.ForRanges(len(corpus.stats), songBatchSize, func(start, end int) {
		for song := start; song < end; song++ {
			b.albumBySong[song] = b.findAlbum(&corpus.getSong(song).Track)
		}
	})
	for song, stats := range corpus.stats {
		if b.terms.columnByArtist[stats.artist] != noIndex && stats.isEligible() {
			b.songsByArtist[stats.artist] = append(b.songsByArtist[stats.artist], int32(song))
		}
	}
	b.excludeSeedSongs()
	maxExcludedCount := 0
	for _, q := range queries {
		maxExcludedCount = max(maxExcludedCount, len(q.excludedSongs))
	}
	b.popularSongs = corpus.findMostPopular(b.top+maxExcludedCount, songStats.isEligible)
	return b
}

// findAlbum returns the index in b.albums of the album of track, or 0.
func (b *queryBatch) findAlbum(track *scrape.Track) int32 {
	if album, found := b.albums.Lookup(track.Album); found {
		return album
	}
	return 0
}

// excludeSeedSongs fills each query's excludedSongs. Merging keeps two songs with one artist and title apart when in
// doubt, but suggesting either for the other would look like a duplicate.
func (b *queryBatch) excludeSeedSongs() {
	type artistTitle struct {
		artist   int32
		titleKey string
	}
	queriesByKey := map[artistTitle][]*query{}
	for i := range b.queries {
		q := &b.queries[i]
		for _, seed := range q.seeds {
			if seed.song != noIndex {
				q.excludedSongs = append(q.excludedSongs, seed.song)
			}
			key := artistTitle{seed.artist, computeTitleKey(seed.track.Title)}
			queriesByKey[key] = append(queriesByKey[key], q)
		}
	}
	for artist, songs := range b.songsByArtist {
		for _, song := range songs {
			for _, q := range queriesByKey[artistTitle{artist, b.corpus.getTitleKey(int(song))}] {
				q.excludedSongs = append(q.excludedSongs, song)
			}
		}
	}
}

// findTitleArtist returns the artist that the title of a query without seeds names, or unknownArtist.
func (x *corpusIndex) findTitleArtist(q *query) int32 {
	if len(q.seeds) > 0 {
		return unknownArtist
	}
	return x.artists.findByName(q.title)
}

// isMatched reports whether the corpus shares a song, an artist or the title with q.
func (b *queryBatch) isMatched(q *query) bool {
	isKnown := func(seed seedTrack) bool { return seed.song != noIndex || seed.artist != unknownArtist }
	return slices.ContainsFunc(q.seeds, isKnown) || b.terms.isTitleKnown(q.title)
}

// rankCandidates is forEachQuery, with the indexes of the top candidates in scorer.candidates, the best first.
func (b *queryBatch) rankCandidates(
	ctx context.Context, visit func(query int, scorer *queryScorer, ranking []int32),
) error {
	network := ranker.LoadDefault()
	return b.forEachQuery(ctx, func(i int, scorer *queryScorer) {
		scorer.scores = network.Score(scorer.scores, scorer.features[:])
		visit(i, scorer, scorer.selector.selectTop(scorer.scores, b.top, float32(math.Inf(-1))))
	})
}

// forEachQuery calls visit concurrently with the candidates and features of each query. The scorer is reused after
// visit returns.
func (b *queryBatch) forEachQuery(ctx context.Context, visit func(query int, scorer *queryScorer)) error {
	parallel.ForWithWorkers(len(b.queries), func() func(int) {
		scorer := newQueryScorer(b)
		return func(i int) {
			if ctx.Err() != nil {
				return
			}
			scorer.setQuery(&b.queries[i])
			scorer.findNeighborPlaylists()
			scorer.retrieveNeighborSongs()
			scorer.retrieveFallbackSongs()
			scorer.selectCandidates()
			scorer.accumulateSignals()
			scorer.computeFeatures()
			visit(i, scorer)
			scorer.reset()
		}
	})
	return ctx.Err()
}
