package analysis

import (
	"github.com/playmine/playmine/analysis/cooccurrence"
	"github.com/playmine/playmine/embed"
)

// NeighborCount is the maximum number of neighbors of each song in a [Result].
const NeighborCount = 10

// SongPair is a song and one of its neighbors.
type SongPair struct {
	Row      int
	Neighbor embed.Neighbor
}

// findClosestPair returns the most similar pair that shares at least ten kept playlists, or nil.
func findClosestPair(neighborsByRow [][]embed.Neighbor) *SongPair {
	const minSharedPlaylists = 2 * MinCommonPlaylists
	var closest *SongPair
	maxSimilarity := 0.0
	for row, neighbors := range neighborsByRow {
		for _, neighbor := range neighbors {
			if neighbor.Shared >= minSharedPlaylists && roundToTolerance(neighbor.Similarity) > maxSimilarity {
				closest, maxSimilarity = &SongPair{row, neighbor}, roundToTolerance(neighbor.Similarity)
			}
		}
	}
	return closest
}

// FindNeighbors returns up to count of the songs most similar to row under method, the most similar first. input is
// the result of [Matrix.GetSimilarityInput] for method.
func FindNeighbors(input *embed.Sparse, method Method, row, count int) []embed.Neighbor {
	if method == ArticleMethod {
		return embed.NeighborsOf(input, row, count)
	}
	return cooccurrence.FindNeighbors(input, row, count)
}
