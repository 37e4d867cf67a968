package cooccurrence

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/playmine/playmine/analysis/internal/rankinterval"
	"github.com/playmine/playmine/cluster"
	"github.com/playmine/playmine/internal/parallel"
	"github.com/playmine/playmine/internal/sliceutil"
)

const (
	// minResamples is the least number of samples, which sets the resolution of the confidences.
	minResamples = 20
	// The bootstrap stops after minResamples once the standard error of the stability is at most maxStandardError.
	maxStandardError = 0.01
	// resampleBatchSize is the number of samples between two checks of the standard error.
	resampleBatchSize = 10
	// maxConcurrentEntries limits the memory of concurrent samples, as the sum of their matrix entries.
	maxConcurrentEntries = 10_000_000
)

// A bootstrapSample is the result for one resampling of the playlists.
type bootstrapSample struct {
	agreement    float64 // The adjusted Rand index with the original labels, over the songs that are present.
	keepsCluster []bool  // By song.
}

// A bootstrap repeats the clustering on playlists drawn with replacement.
type bootstrap struct {
	builder     *graphBuilder
	communities cluster.Communities // The warm start of each sample's clusters.
}

// run draws up to options.Resamples samples, and sets ResampleCount, Stability and Confidences of result.
func (b *bootstrap) run(result *Result, options Options) {
	concurrency := max(1, maxConcurrentEntries/max(b.builder.data.positions.NonZeroCount(), 1))
	var samples []bootstrapSample
	var agreements []float64
	for len(samples) < options.Resamples && !hasConverged(agreements) {
		start := len(samples)
		end := min(max(start+resampleBatchSize, minResamples), options.Resamples)
		samples = append(samples, make([]bootstrapSample, end-start)...)
		parallel.ForRanges(end-start, (end-start+concurrency-1)/concurrency, func(first, last int) {
			for i := start + first; i < start+last; i++ {
				samples[i] = b.drawSample(rand.New(rand.NewPCG(options.Seed, uint64(i))))
			}
		})
		for _, sample := range samples[start:] {
			agreements = append(agreements, sample.agreement)
		}
	}
	result.ResampleCount, result.Stability = len(samples), stat.Mean(agreements, nil)
	result.Confidences = make([]float64, len(result.Labels))
	for song := range result.Confidences {
		keptCount := 0
		for _, sample := range samples {
			if sample.keepsCluster[song] {
				keptCount++
			}
		}
		result.Confidences[song] = float64(keptCount) / float64(len(samples))
	}
}

func hasConverged(agreements []float64) bool {
	return len(agreements) >= minResamples &&
		stat.StdDev(agreements, nil)/math.Sqrt(float64(len(agreements))) <= maxStandardError
}

func (b *bootstrap) drawSample(random *rand.Rand) bootstrapSample {
	data, communities := b.builder.data, b.communities
	multiplicities := drawMultiplicities(len(data.isKept), random)
	labels := communities.Labels
	if slices.Max(labels) > 0 {
		labels = cluster.RefineCommunities(b.builder.build(multiplicities), communities, random.Uint64()).Labels
	}
	presentSongs := sliceutil.FindIndexes(len(labels), func(song int) bool {
		return data.isPresent(song, multiplicities)
	})
	sample := bootstrapSample{
		agreement: cluster.AdjustedRand(
			sliceutil.SelectByIndex(communities.Labels, presentSongs), sliceutil.SelectByIndex(labels, presentSongs)),
		keepsCluster: make([]bool, len(labels)),
	}
	for _, song := range presentSongs {
		sample.keepsCluster[song] = labels[song] == communities.Labels[song]
	}
	return sample
}

// drawMultiplicities returns how often each of playlistCount playlists occurs in one sample with replacement.
func drawMultiplicities(playlistCount int, random *rand.Rand) []float64 {
	multiplicities := make([]float64, playlistCount)
	for range playlistCount {
		multiplicities[random.IntN(playlistCount)]++
	}
	return multiplicities
}

// estimateRankIntervals returns the 90% bootstrap interval of each song's rank by scores.
func (m *distinctivenessModel) estimateRankIntervals(scores []float64, options Options) (low, high []int) {
	return rankinterval.Estimate(sliceutil.ArgsortDescending(scores), rankinterval.Options{
		Resamples: options.Resamples, EntryCount: m.positions.NonZeroCount(), Seed: options.Seed,
	}, func(random *rand.Rand) []int {
		return sliceutil.ArgsortDescending(m.computeScores(drawMultiplicities(len(m.weights), random)))
	})
}
