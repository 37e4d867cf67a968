// Package cooccurrence clusters, relates and ranks songs by the playlists that they share, by their order in those
// playlists, and by the playlists' other artists. docs/cooccurrence.md gives the formulas and the measurements.
//
// The same input and seed give the same result on any number of cores.
package cooccurrence

import (
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/playmine/playmine/cluster"
	"github.com/playmine/playmine/embed"
	"github.com/playmine/playmine/internal/parallel"
)

const (
	// MinEvidencePlaylists is the least number of kept playlists that count as evidence about a song.
	MinEvidencePlaylists = 5
	// NeighborCount is the maximum length of each list in [Result.Neighbors].
	NeighborCount = 10
	// similarityShrinkage is the number of playlists added to each song's count in the similarity's denominator.
	similarityShrinkage = 10
)

// Input describes the occurrences of songs in playlists.
type Input struct {
	// Positions is songs × playlists, with at least one song. A stored value is the song's first position in the
	// playlist, or NaN throughout a playlist whose order is unknown.
	Positions *embed.Sparse
	// IsKept is indexed by playlist. A playlist that is not kept contributes only its context.
	IsKept []bool
	// Context is playlists × artists, and counts each playlist's entries by other artists. It may be nil or empty.
	Context *embed.Sparse
	// HasManyArtists is set if the songs are a whole corpus rather than one artist's catalog.
	HasManyArtists bool
}

// Options holds the parameters of [Analyze].
type Options struct {
	K         int    // The number of clusters, or 0 to derive it from the data. It is limited to the song count.
	Seed      uint64 // Determines every random choice.
	Resamples int    // The maximum number of bootstrap samples of the clusters; the ranks can get more.
}

// Result holds the results of [Analyze]. Every slice other than Sizes is indexed by song.
type Result struct {
	Labels      []int     // The song's cluster, from 0 for the largest.
	Sizes       []int     // By cluster: the number of songs.
	Centrality  []float64 // The song's co-occurrence with its cluster in excess of chance, in playlists.
	HasEvidence []bool    // Whether the song is in MinEvidencePlaylists kept playlists or more.
	// HeldOutModularity is the score that [ScoreHeldOut] defines, for this method. It is 0 for one cluster.
	HeldOutModularity float64

	Neighbors [][]embed.Neighbor
	// Distinctiveness estimates the squared distance between the song's mean playlist context and the mean of all
	// songs. It is never negative. The fewer playlists a song is in, the closer it is to a low common baseline.
	Distinctiveness []float64

	ResampleCount int       // The number of bootstrap samples of the clusters. With 0, the slices below are nil.
	Stability     float64   // The mean adjusted Rand index between Labels and a sample's labels, or NaN.
	Confidences   []float64 // The share of the samples in which the song is present and keeps its cluster.
	RankLow       []int     // The 5th percentile of the rank by Distinctiveness, from 1.
	RankHigh      []int     // The 95th percentile of that rank.
}

// Analyze computes the clusters, neighbors and distinctiveness of the songs of input.
func Analyze(input Input, options Options) *Result {
	data := newDataset(input)
	result := &Result{Stability: math.NaN(), HasEvidence: make([]bool, data.getSongCount())}
	for song := range result.HasEvidence {
		result.HasEvidence[song] = data.keptPositions.RowNonZeroCount(song) >= MinEvidencePlaylists
	}
	var builder *graphBuilder
	var communities cluster.Communities
	var model *distinctivenessModel
	tasks := []func(){
		func() {
			builder = newGraphBuilder(data)
			communities, result.HeldOutModularity = findClusters(builder, options)
			communities.Labels, result.Sizes = cluster.RenumberBySize(communities.Labels)
			result.Labels = communities.Labels
			result.Centrality = cluster.NewSetGraph(data.positions, data.selectKeptWeights(nil)).
				ComputeAffinities(result.Labels)
		},
		func() {
			result.Neighbors = newSimilarity(data.keptPositions).Neighbors(NeighborCount)
			model = newDistinctivenessModel(data, result.Neighbors)
			result.Distinctiveness = model.computeScores(nil)
		},
	}
	parallel.For(len(tasks), func(i int) { tasks[i]() })
	if options.Resamples > 0 {
		(&bootstrap{builder, communities}).run(result, options)
		result.RankLow, result.RankHigh = model.estimateRankIntervals(result.Distinctiveness, options)
	}
	return result
}

func newSimilarity(keptPositions *embed.Sparse) embed.Cooccurrence {
	return embed.Cooccurrence{Positions: keptPositions, Shrinkage: similarityShrinkage}
}

// FindNeighbors returns the count songs most similar to the song in row, as in [Result.Neighbors].
// keptPositions holds the kept columns of [Input.Positions].
func FindNeighbors(keptPositions *embed.Sparse, row, count int) []embed.Neighbor {
	return newSimilarity(keptPositions).NeighborsOf(row, count)
}

// FindPath returns length songs that lead through waypoints in steps between similar songs.
// See [embed.Cooccurrence.FindPath].
func FindPath(keptPositions *embed.Sparse, waypoints []int, length int) []int {
	return newSimilarity(keptPositions).FindPath(waypoints, length)
}

// ComputeMap returns a 2-D t-SNE point for each row of keptPositions, such that similar songs are close.
func ComputeMap(keptPositions *embed.Sparse, seed uint64) *mat.Dense {
	return newSimilarity(keptPositions).TSNE(seed)
}
