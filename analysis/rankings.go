package analysis

import (
	"cmp"
	"math"
	"slices"

	"github.com/playmine/playmine/internal/sliceutil"
)

// Magnitudes holds the Euclidean norms of the TF-IDF rows, and what each playlist contributes to them.
type Magnitudes struct {
	Values    []float64 // By row.
	Ranking   []int     // The rows by descending magnitude, common songs first.
	Intervals RankIntervals
	// TopPlaylists holds, by row, the playlist that contributes most to the squared magnitude.
	TopPlaylists []PlaylistShare
	// PlaylistWeights holds every column's share of the matrix's sum of squares, in descending order.
	PlaylistWeights []PlaylistShare
}

// PlaylistShare is one playlist's fraction of a sum of squares. Share is NaN if that sum is 0.
type PlaylistShare struct {
	Column int
	Share  float64
}

// IsDominant reports whether the share is over one half.
func (p PlaylistShare) IsDominant() bool { return roundToTolerance(p.Share) > 0.5 }

func (a *analyzer) rankByMagnitude() *Magnitudes {
	matrix := a.matrix
	norms := matrix.TFIDF.RowNorms()
	topPlaylists := make([]PlaylistShare, len(norms))
	columnSquares, totalSquares := make([]float64, matrix.ColumnCount()), 0.0
	for row, norm := range norms {
		columns, values := matrix.TFIDF.Row(row)
		for i, column := range columns {
			columnSquares[column] += values[i] * values[i]
		}
		totalSquares += norm * norm
		maxValue := slices.Max(values)
		topColumn := int(columns[slices.Index(values, maxValue)])
		topPlaylists[row] = PlaylistShare{topColumn, min(1, maxValue*maxValue/(norm*norm))}
	}
	columnOrder := argsortDescending(len(columnSquares), func(column int) float64 {
		return columnSquares[column] / cmp.Or(totalSquares, 1)
	})
	ranking := matrix.sortCommonFirst(argsortDescending(len(norms), func(row int) float64 { return norms[row] }))
	return &Magnitudes{
		Values:       norms,
		Ranking:      ranking,
		Intervals:    a.estimateMagnitudeIntervals(ranking),
		TopPlaylists: topPlaylists,
		PlaylistWeights: sliceutil.Map(columnOrder, func(column int) PlaylistShare {
			return PlaylistShare{column, columnSquares[column] / cmp.Or(totalSquares, math.NaN())}
		}),
	}
}

// rankByPopularity returns the catalog indexes of the songs in at least Filter.MinPlaylists playlists, kept or not.
func (m *Matrix) rankByPopularity() []int {
	counts := m.CatalogPlaylistCounts
	songs := sliceutil.FindIndexes(len(counts),
		func(song int) bool { return int(counts[song]) >= m.Filter.MinPlaylists })
	return sortDescending(songs, func(song int) float64 { return float64(counts[song]) })
}
