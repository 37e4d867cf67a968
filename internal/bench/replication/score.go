package main

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/playmine/playmine/cluster"
	"github.com/playmine/playmine/embed"
	"github.com/playmine/playmine/internal/sliceutil"
)

const (
	minPlaylistCount = 5 // Songs in fewer playlists of either half are not compared.
	neighborCount    = 5
)

// halfResult is the result for one half of the playlists. Both halves use the same song indexes.
type halfResult struct {
	incidence *embed.Sparse // Songs × playlists with two or more of the songs; all ones.
	labels    []int         // -1 for a song that the half does not report.
	albums    []string
	ranks     []float64 // The song count for a song that the half does not report.
	neighbors [][]int
	path      []int // The songs of the default path.
}

// scoreNames names the values that scoreHalves returns. The package comment defines them.
var scoreNames = []string{
	"cluster_ari", "heldout_modularity", "album_ari", "cluster_count",
	"rank_correlation", "rank_popularity", "neighbor_overlap", "neighbor_cosine",
	"path_shared", "path_cosine",
}

func scoreHalves(a, b *halfResult) []float64 {
	commonSongs := findCommonSongs(a, b)
	var albumSongs, albumLabels []int
	var albumIndexes sliceutil.Interner[string]
	var negatedRankSums, playlistCounts []float64
	for _, song := range commonSongs {
		if a.albums[song] != "" {
			albumSongs = append(albumSongs, song)
			albumLabels = append(albumLabels, int(albumIndexes.Intern(a.albums[song])))
		}
		negatedRankSums = append(negatedRankSums, -a.ranks[song]-b.ranks[song])
		playlistCount := a.incidence.RowNonZeroCount(song) + b.incidence.RowNonZeroCount(song)
		playlistCounts = append(playlistCounts, float64(playlistCount))
	}
	averageBothWays := func(score func(train, test *halfResult) float64) float64 {
		return (score(a, b) + score(b, a)) / 2
	}
	return []float64{
		cluster.AdjustedRand(
			sliceutil.SelectByIndex(a.labels, commonSongs), sliceutil.SelectByIndex(b.labels, commonSongs)),
		averageBothWays(func(train, test *halfResult) float64 {
			return cluster.ScoreModularity(test.incidence.Transpose(), train.labels).Value
		}),
		averageBothWays(func(train, _ *halfResult) float64 {
			return cluster.AdjustedRand(albumLabels, sliceutil.SelectByIndex(train.labels, albumSongs))
		}),
		averageBothWays(func(train, _ *halfResult) float64 { return float64(slices.Max(train.labels) + 1) }),
		computeSpearman(sliceutil.SelectByIndex(a.ranks, commonSongs), sliceutil.SelectByIndex(b.ranks, commonSongs)),
		computeSpearman(negatedRankSums, playlistCounts),
		computeNeighborOverlap(a, b, commonSongs),
		averageBothWays(func(train, test *halfResult) float64 {
			return computeNeighborCosine(train, test, commonSongs)
		}),
		averageBothWays(func(train, test *halfResult) float64 { return train.averagePathSteps(test.countShared) }),
		averageBothWays(func(train, test *halfResult) float64 { return train.averagePathSteps(test.computeCosine) }),
	}
}

// findCommonSongs returns the songs that are in minPlaylistCount or more playlists of each half.
func findCommonSongs(a, b *halfResult) []int {
	return sliceutil.FindIndexes(a.incidence.RowCount(), func(song int) bool {
		return min(a.incidence.RowNonZeroCount(song), b.incidence.RowNonZeroCount(song)) >= minPlaylistCount
	})
}

func (h *halfResult) getNearestNeighbors(song int) []int {
	return h.neighbors[song][:min(neighborCount, len(h.neighbors[song]))]
}

func computeNeighborOverlap(a, b *halfResult, songs []int) float64 {
	sharedCount := 0
	for _, song := range songs {
		for _, neighbor := range a.getNearestNeighbors(song) {
			if slices.Contains(b.getNearestNeighbors(song), neighbor) {
				sharedCount++
			}
		}
	}
	return float64(sharedCount) / float64(neighborCount*len(songs))
}

func computeNeighborCosine(train, test *halfResult, songs []int) float64 {
	var cosines []float64
	for _, song := range songs {
		for _, neighbor := range train.getNearestNeighbors(song) {
			cosines = append(cosines, test.computeCosine(song, neighbor))
		}
	}
	return stat.Mean(cosines, nil)
}

// averagePathSteps returns the mean score of consecutive songs of h.path, or NaN if it has no step.
func (h *halfResult) averagePathSteps(score func(songA, songB int) float64) float64 {
	var scores []float64
	for i := 1; i < len(h.path); i++ {
		scores = append(scores, score(h.path[i-1], h.path[i]))
	}
	return stat.Mean(scores, nil)
}

// countShared returns the number of playlists that contain both songs.
func (h *halfResult) countShared(songA, songB int) float64 {
	playlists, _ := h.incidence.Row(songA)
	sharedCount := 0.0
	for _, playlist := range playlists {
		sharedCount += h.incidence.At(songB, int(playlist))
	}
	return sharedCount
}

// computeCosine returns |A ∩ B| / √(|A|·|B|) for the playlist sets of two songs, or 0 if one is empty.
func (h *halfResult) computeCosine(songA, songB int) float64 {
	sizeProduct := h.incidence.RowNonZeroCount(songA) * h.incidence.RowNonZeroCount(songB)
	return h.countShared(songA, songB) / math.Sqrt(float64(max(sizeProduct, 1)))
}

func computeSpearman(x, y []float64) float64 {
	return stat.Correlation(sliceutil.ComputeRanks(x), sliceutil.ComputeRanks(y), nil)
}
