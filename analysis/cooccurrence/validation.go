package cooccurrence

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/playmine/playmine/cluster"
	"github.com/playmine/playmine/embed"
	"github.com/playmine/playmine/internal/parallel"
	"github.com/playmine/playmine/internal/sliceutil"
)

// ScoreHeldOut returns the held-out modularity of a clustering method. It splits the playlists into two random
// halves, clusters the songs on each half, and averages [cluster.ScoreModularity] on the other half's kept playlists.
// 0 is chance. It is NaN if a half has no pair of songs. With the same seed, the halves are those of
// [Result.HeldOutModularity].
//
// clusterHalf receives the indexes of a half's kept playlists, and returns a label for each song: -1 for one that it
// cannot cluster. It may return nil if it can cluster none. The two calls are concurrent.
func ScoreHeldOut(input Input, seed uint64, clusterHalf func(playlists []int) []int) float64 {
	folds := splitPlaylists(input.IsKept, 2, seed)
	labels := make([][]int, len(folds))
	parallel.For(len(folds), func(i int) { labels[i] = clusterHalf(folds[1-i].testPlaylists) })
	if labels[0] == nil || labels[1] == nil {
		return math.NaN()
	}
	return scoreFolds(input.Positions, folds, labels).Value
}

// A fold is one round of cross-validation.
type fold struct {
	trainingWeights []float64 // By playlist: 0 if it is held out, and otherwise 1.
	testPlaylists   []int     // The held-out playlists that are kept, in ascending order.
}

// splitPlaylists assigns the playlists to foldCount folds at random, with equal numbers of kept playlists.
func splitPlaylists(isKept []bool, foldCount int, seed uint64) []fold {
	folds := make([]fold, foldCount)
	for i := range folds {
		folds[i].trainingWeights = slices.Repeat([]float64{1}, len(isKept))
	}
	keptCount := 0
	for i, playlist := range rand.New(rand.NewPCG(seed, foldStream)).Perm(len(isKept)) {
		if isKept[playlist] {
			i = keptCount
			keptCount++
		}
		folds[i%foldCount].trainingWeights[playlist] = 0
	}
	for i, f := range folds {
		folds[i].testPlaylists = sliceutil.FindIndexes(len(isKept), func(playlist int) bool {
			return isKept[playlist] && f.trainingWeights[playlist] == 0
		})
	}
	return folds
}

// scoreFolds returns the mean modularity of labels[i] on the test playlists of folds[i]. Each fold's test playlists
// train the others, so the scores are correlated, and the variance of their mean is doubled to allow for that.
func scoreFolds(positions *embed.Sparse, folds []fold, labels [][]int) cluster.ModularityScore {
	playlists, foldCount := positions.Transpose(), float64(len(folds))
	var valueSum, varianceSum float64
	for i, f := range folds {
		score := cluster.ScoreModularity(rowSubset{playlists, f.testPlaylists}, labels[i])
		valueSum += score.Value
		varianceSum += score.StandardError * score.StandardError
	}
	return cluster.ModularityScore{Value: valueSum / foldCount, StandardError: math.Sqrt(2*varianceSum) / foldCount}
}

// A rowSubset is a view of some rows of a matrix. It implements [cluster.Points].
type rowSubset struct {
	matrix *embed.Sparse
	rows   []int
}

func (s rowSubset) Dims() (rowCount, columnCount int) { return len(s.rows), s.matrix.ColumnCount() }
func (s rowSubset) Row(i int) ([]int32, []float64)    { return s.matrix.Row(s.rows[i]) }

// A validationResult is the outcome of cross-validation.
type validationResult struct {
	modularity cluster.ModularityScore
	agreement  float64 // The adjusted Rand index between the first two folds, over the songs with evidence.
}

func (v validationResult) passes(test replicationTest) bool {
	return v.modularity.Value >= max(test.minModularity, test.minZScore*v.modularity.StandardError) &&
		v.agreement >= test.minAgreement
}

// crossValidate finds communities on each fold's training playlists, and scores them on its test playlists.
func crossValidate(builder *graphBuilder, foldCount int, options Options) validationResult {
	data := builder.data
	folds, labels := splitPlaylists(data.isKept, foldCount, options.Seed), make([][]int, foldCount)
	parallel.For(foldCount, func(i int) {
		labels[i] = findCommunities(builder, folds[i].trainingWeights, options).Labels
		for song := range labels[i] {
			if !data.isPresent(song, folds[i].trainingWeights) {
				labels[i][song] = -1
			}
		}
	})
	frequentSongs := data.findFrequentSongs()
	return validationResult{
		modularity: scoreFolds(data.keptPositions, folds, labels),
		agreement: cluster.AdjustedRand(
			sliceutil.SelectByIndex(labels[0], frequentSongs), sliceutil.SelectByIndex(labels[1], frequentSongs)),
	}
}
