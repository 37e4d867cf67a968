package continuation

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/playmine/playmine/embed"
	"github.com/playmine/playmine/internal/parallel"
	"github.com/playmine/playmine/internal/sliceutil"
	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/merge"
)

const (
	// MinHiddenSongs is the minimum number of songs that a test hides.
	MinHiddenSongs = 5
	// maxHeldOutCount limits the held-out playlists, which are also at most a fifth of all.
	maxHeldOutCount = 1000
	// minDuplicateCosine is the cosine between two sets of songs from which the playlists are near-duplicates.
	// A playlist and one half of it have a cosine of 0.707.
	minDuplicateCosine = 0.7
)

// Split is a train/test split of playlists.
type Split struct {
	Training, HeldOut []scrape.Playlist
	DuplicateCount    int // The near-duplicates of held-out playlists, which are in neither part.
}

// SplitPlaylists samples the held-out playlists among those with more than MinHiddenSongs distinct songs.
func SplitPlaylists(playlists []scrape.Playlist, catalog *merge.Catalog, random *rand.Rand) Split {
	unitRows := buildIncidence(playlists, catalog.SongIndexByTrack, len(catalog.Songs)).UnitRows()
	heldOut := sliceutil.Filter(random.Perm(len(playlists)), func(i int) bool {
		return unitRows.RowNonZeroCount(i) > MinHiddenSongs
	})
	heldOut = sliceutil.Take(heldOut, min(maxHeldOutCount, len(playlists)/5))
	index, duplicates := embed.NewIndex(unitRows), make([][]embed.Neighbor, len(heldOut))
	parallel.For(len(heldOut), func(i int) {
		songs, values := unitRows.Row(heldOut[i])
		for limit := 4; ; limit *= 8 {
			duplicates[i] = slices.DeleteFunc(index.Search(songs, values, limit), func(neighbor embed.Neighbor) bool {
				return neighbor.Similarity < minDuplicateCosine
			})
			if len(duplicates[i]) < limit {
				return
			}
		}
	})
	isExcluded := make([]bool, len(playlists))
	for _, duplicate := range slices.Concat(duplicates...) { // A held-out playlist is its own duplicate.
		isExcluded[duplicate.Row] = true
	}
	training := sliceutil.FindIndexes(len(playlists), func(i int) bool { return !isExcluded[i] })
	return Split{
		Training: sliceutil.SelectByIndex(playlists, training), HeldOut: sliceutil.SelectByIndex(playlists, heldOut),
		DuplicateCount: len(playlists) - len(training) - len(heldOut),
	}
}

// buildIncidence returns the binary playlists × songs matrix.
func buildIncidence(playlists []scrape.Playlist, songByTrack []int32, songCount int) *embed.Sparse {
	rows := make([][]int32, len(playlists))
	parallel.For(len(rows), func(i int) {
		row := appendSongs(make([]int32, 0, len(playlists[i].Entries)), &playlists[i], songByTrack)
		slices.Sort(row)
		rows[i] = slices.Compact(row)
	})
	entryCount := 0
	for _, row := range rows {
		entryCount += len(row)
	}
	builder := embed.NewSparseBuilder(len(rows), entryCount)
	for _, row := range rows {
		for _, song := range row {
			builder.Append(song, 1)
		}
		builder.EndRow()
	}
	return builder.Build(songCount)
}

// songSet is a set of song indexes.
type songSet map[int32]bool

// buildTestQueries returns a query with the title and the first songs of each playlist, and the remaining songs.
// The playlists cycle through the ascending seedSizes, but each keeps at least MinHiddenSongs hidden.
func (x *corpusIndex) buildTestQueries(playlists []scrape.Playlist, seedSizes []int) ([]query, []songSet) {
	queries, hiddenSets := make([]query, len(playlists)), make([]songSet, len(playlists))
	for i := range playlists {
		songs, hidden := appendSongs(nil, &playlists[i], x.songByTrack), songSet{}
		for _, song := range songs {
			hidden[song] = true
		}
		sizeIndex := i % len(seedSizes)
		for sizeIndex > 0 && seedSizes[sizeIndex] > len(hidden)-MinHiddenSongs {
			sizeIndex--
		}
		q := query{title: playlists[i].Name}
		for _, song := range songs {
			if len(q.seeds) < seedSizes[sizeIndex] && hidden[song] {
				q.seeds = append(q.seeds, x.newSeedTrack(song))
				delete(hidden, song)
			}
		}
		queries[i], hiddenSets[i] = q, hidden
	}
	return queries, hiddenSets
}

// LabeledCandidates holds the candidates of one held-out playlist, by descending retrieval score.
type LabeledCandidates struct {
	Features    [][]float32 // By feature, then by candidate.
	IsHidden    []bool      // By candidate: it is one of the playlist's hidden songs.
	HiddenCount int         // All hidden songs, including those that are not candidates.
}

// VisitCandidates provides the data for training a ranker. It seeds each held-out playlist with its first songs,
// cycling through the ascending seedSizes, and calls visit concurrently. Features is valid only during the call.
func (s Split) VisitCandidates(
	ctx context.Context, catalog *merge.Catalog, seedSizes []int, visit func(heldOutIndex int, c LabeledCandidates),
) error {
	index := newCorpusIndex(NewCorpus(s.Training, catalog), Options{})
	queries, hiddenSets := index.buildTestQueries(s.HeldOut, seedSizes)
	return newQueryBatch(index, queries, minCandidateCount).forEachQuery(ctx, func(i int, scorer *queryScorer) {
		isHidden := sliceutil.Map(scorer.candidates, func(c candidate) bool { return hiddenSets[i][c.entry.song] })
		visit(i, LabeledCandidates{scorer.features[:], isHidden, len(hiddenSets[i])})
	})
}
