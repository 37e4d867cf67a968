// Package rankinterval estimates bootstrap intervals of the ranks of songs.
package rankinterval

import (
	"math/rand/v2"
	"slices"

	"github.com/playmine/playmine/internal/parallel"
)

// A sample needs no clustering, so there are up to samplesPerResample times as many as requested, while
// all samples together visit at most maxVisitedEntries matrix entries and sort at most maxSortedRows rows.
const (
	samplesPerResample = 10
	maxVisitedEntries  = 20_000_000
	maxSortedRows      = 200_000
)

// Options holds the parameters of [Estimate].
type Options struct {
	Resamples  int // The minimum number of samples; at least 1.
	EntryCount int // The number of matrix entries that one sample visits.
	Seed       uint64
}

// Estimate returns, by row, the 5th and 95th percentiles of the rank over bootstrap samples, extended to include the
// rank in ranking. Ranks start at 1. ranking lists all rows, the first rank first, and rankSample returns such a list
// for one sample. It is called concurrently.
func Estimate(ranking []int, options Options, rankSample func(random *rand.Rand) []int) (low, high []int) {
	affordableCount := min(maxVisitedEntries/max(options.EntryCount, 1), maxSortedRows/len(ranking))
	sampleCount := max(options.Resamples, min(samplesPerResample*options.Resamples, affordableCount))
	ranksBySample := make([][]int32, sampleCount)
	parallel.For(sampleCount, func(sample int) {
		ranksBySample[sample] = make([]int32, len(ranking))
		for index, row := range rankSample(rand.New(rand.NewPCG(options.Seed, uint64(sample)))) {
			ranksBySample[sample][row] = int32(index + 1)
		}
	})
	low, high = make([]int, len(ranking)), make([]int, len(ranking))
	ranks, tailCount := make([]int32, sampleCount), (sampleCount-1)/20
	for index, row := range ranking {
		for sample := range ranks {
			ranks[sample] = ranksBySample[sample][row]
		}
		slices.Sort(ranks)
		low[row] = min(index+1, int(ranks[tailCount]))
		high[row] = max(index+1, int(ranks[sampleCount-1-tailCount]))
	}
	return low, high
}
