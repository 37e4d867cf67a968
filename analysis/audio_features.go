package analysis

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/playmine/playmine/embed"
	"github.com/playmine/playmine/internal/sliceutil"
	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/merge"
)

// MinSongsWithFeatures is the minimum number of songs for any analysis of audio features.
const MinSongsWithFeatures = 5

// FeatureMatrix holds the usable audio features of the songs that have all of them. A feature is identified by its
// index in [scrape.FeatureNames].
type FeatureMatrix struct {
	Rows     []int       // Ascending. Empty if no analysis can use the features.
	Features []int       // The usable features.
	Values   [][]float64 // Standardized. Values[i][j] is Features[i] of Rows[j].

	HasAnyValue       bool  // Whether any song has any feature.
	CompleteSongCount int   // The number of songs with every feature that is not in MissingFeatures.
	MissingFeatures   []int // Excluded, because at least half of the songs with features lack them.
	ConstantFeatures  []int // Excluded, because they have no variance.
}

// GetFeature returns the value of song's feature, or NaN if it is unknown.
func GetFeature(song *merge.Song, feature int) float64 {
	if song.Features == nil {
		return math.NaN()
	}
	return song.Features[feature]
}

func newFeatureMatrix(songs *SongIndex) *FeatureMatrix {
	hasFeature := func(row, feature int) bool { return !math.IsNaN(GetFeature(songs.Song(row), feature)) }
	allFeatures := sliceutil.MakeRange(len(scrape.FeatureNames))
	rows := sliceutil.FindIndexes(songs.Len(), func(row int) bool {
		return slices.ContainsFunc(allFeatures, func(feature int) bool { return hasFeature(row, feature) })
	})
	if len(rows) == 0 {
		return &FeatureMatrix{}
	}
	// Requiring a feature that most songs lack would exclude those songs altogether.
	requiredFeatures := sliceutil.Filter(allFeatures, func(feature int) bool {
		return 2*len(sliceutil.Filter(rows, func(row int) bool { return hasFeature(row, feature) })) > len(rows)
	})
	rows = sliceutil.Filter(rows, func(row int) bool {
		return !slices.ContainsFunc(requiredFeatures, func(feature int) bool { return !hasFeature(row, feature) })
	})
	f := &FeatureMatrix{HasAnyValue: true, CompleteSongCount: len(rows)}
	if len(rows) < MinSongsWithFeatures {
		return f
	}
	for _, feature := range allFeatures {
		values := sliceutil.Map(rows, func(row int) float64 { return GetFeature(songs.Song(row), feature) })
		standardized := computeZScores(values)
		switch {
		case !slices.Contains(requiredFeatures, feature):
			f.MissingFeatures = append(f.MissingFeatures, feature)
		case standardized == nil:
			f.ConstantFeatures = append(f.ConstantFeatures, feature)
		default:
			f.Features, f.Values = append(f.Features, feature), append(f.Values, standardized)
		}
	}
	if len(f.Features) > 0 {
		f.Rows = rows
	}
	return f
}

// selectScaled returns the features of Rows[i] for each i in indexes, multiplied by scale.
func (f *FeatureMatrix) selectScaled(indexes []int, scale float64) *embed.Sparse {
	points := mat.NewDense(len(indexes), len(f.Features), nil)
	for point, index := range indexes {
		for column, values := range f.Values {
			points.Set(point, column, scale*values[index])
		}
	}
	return embed.FromDense(points)
}

// appendTo appends the features of Rows[indexes[i]] to row i of points, scaled to the total variance of points.
func (f *FeatureMatrix) appendTo(points *embed.Sparse, indexes []int) *embed.Sparse {
	scale := math.Sqrt(points.TotalVariance() / float64(len(f.Features)))
	return embed.ConcatColumns(points, f.selectScaled(indexes, scale))
}
