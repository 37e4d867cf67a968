package analysis

import (
	"math"
	"math/rand/v2"

	"github.com/playmine/playmine/analysis/internal/rankinterval"
)

// RankIntervals holds a 90% bootstrap interval of each song's rank, by row. Ranks start at 1. Both slices are nil
// without resamples.
type RankIntervals struct {
	Low, High []int
}

// estimateMagnitudeIntervals returns the 5th and 95th percentiles of each song's rank over bootstrap samples of the
// kept playlists, extended to include its rank in ranking.
func (a *analyzer) estimateMagnitudeIntervals(ranking []int) RankIntervals {
	if a.options.Resamples == 0 {
		return RankIntervals{}
	}
	low, high := rankinterval.Estimate(ranking, rankinterval.Options{
		Resamples: a.options.Resamples, EntryCount: a.matrix.TFIDF.NonZeroCount(), Seed: a.options.Seed,
	}, a.matrix.rankBootstrapSample)
	return RankIntervals{low, high}
}

// rankBootstrapSample returns the rows by descending magnitude in one sample, with the common songs of m first.
func (m *Matrix) rankBootstrapSample(random *rand.Rand) []int {
	type columnWeight struct{ drawCount, squaredFrequencies float64 }
	weights := make([]columnWeight, m.ColumnCount())
	for range weights {
		column := random.IntN(len(weights))
		weights[column].drawCount++
		weights[column].squaredFrequencies += 1 / (m.lengths[column] * m.lengths[column])
	}
	order := argsortDescending(m.Songs.Len(), func(row int) float64 {
		var documentFrequency, squaredFrequencies float64
		columns, _ := m.TFIDF.Row(row)
		for _, column := range columns {
			documentFrequency += weights[column].drawCount
			squaredFrequencies += weights[column].squaredFrequencies
		}
		return math.Log(float64(len(weights))/max(documentFrequency, 1)) * math.Sqrt(squaredFrequencies)
	})
	return m.sortCommonFirst(order)
}
