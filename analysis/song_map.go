package analysis

import (
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/playmine/playmine/analysis/cooccurrence"
	"github.com/playmine/playmine/embed"
	"github.com/playmine/playmine/internal/sliceutil"
)

const (
	// maxMappedSongs is the number of most popular songs on the map. Highlighted songs are added to them.
	maxMappedSongs = 1500
	// TopSongCount is the number of leading songs of each ranking that are highlighted.
	TopSongCount = 10
)

// SongMap is a two-dimensional t-SNE embedding of songs.
type SongMap struct {
	Rows   []int      // Ascending.
	Points *mat.Dense // len(Rows) × 2.
}

func (a *analyzer) computeMap(highlightedRows []int) *SongMap {
	popularRows := a.matrix.sortByPopularity(sliceutil.MakeRange(a.matrix.Songs.Len()))
	rows := append(sliceutil.Take(popularRows, maxMappedSongs), highlightedRows...)
	slices.Sort(rows)
	rows = slices.Compact(rows)
	vectors := a.matrix.GetSimilarityInput(a.options.Method).SelectRows(rows)
	if a.options.Method != ArticleMethod {
		return &SongMap{Rows: rows, Points: cooccurrence.ComputeMap(vectors, a.options.Seed)}
	}
	return &SongMap{Rows: rows, Points: embed.TSNE(vectors, a.options.Seed)}
}

// listHighlightedRows returns the songs that a summary of r and experiments can name, with duplicates.
func (r *Result) listHighlightedRows(experiments []*Experiment) []int {
	rows := sliceutil.Take(r.Magnitudes.Ranking, TopSongCount)
	if r.Distinctiveness != nil {
		rows = slices.Concat(rows, sliceutil.Take(r.Distinctiveness.Ranking, TopSongCount),
			r.Distinctiveness.ListLeaders(TopSongCount))
	}
	for _, path := range r.Paths {
		rows = append(rows, path.Rows...)
	}
	for _, experiment := range experiments {
		for _, cluster := range experiment.Clusters {
			rows = append(rows, cluster.RepresentativeRows...)
		}
	}
	if pair := r.ClosestPair; pair != nil {
		rows = append(rows, pair.Row, int(pair.Neighbor.Row))
	}
	return rows
}
