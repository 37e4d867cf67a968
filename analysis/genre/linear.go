package genre

import (
	"math"

	"github.com/playmine/playmine/embed"
	"github.com/playmine/playmine/embed/text"
	"github.com/playmine/playmine/internal/parallel"
)

// A linearClassifier scores each genre by a weighted sum of features.
type linearClassifier struct {
	Blocks          []featureBlock
	StatisticsScale float64 // The scale of the text statistics features, or 0 to omit them.
	Quantiles       *statisticQuantiles
	// LengthNormalized divides the scores of a song by the square root of its feature count,
	// which reduces the overconfidence of naive Bayes on long songs.
	LengthNormalized bool
	// Weights has a row for each column of each block, then for each quantile, and last for the
	// bias. A row has one weight per genre, padded to a multiple of laneCount.
	Weights []float32
}

// A featureBlock specifies the features for one kind of term.
type featureBlock struct {
	Kind      text.Kind
	Weighting weighting
	Scale     float64
}

// laneCount is the number of genres that the unrolled inner loops process per iteration.
const laneCount = 4

func padToLanes(genreCount int) int { return (genreCount + laneCount - 1) / laneCount * laneCount }

// A designMatrix holds sparse float32 feature rows. The last feature of each row is the bias.
type designMatrix struct {
	rows    [][]feature
	columns int
}

type feature struct {
	column int32
	value  float32
}

// buildDesignMatrix returns the features of s in the row order of Weights. In training, it also sets Quantiles.
func (l *linearClassifier) buildDesignMatrix(s *vectorizedCorpus) designMatrix {
	var parts []*embed.Sparse
	var scales []float64
	for _, b := range l.Blocks {
		parts = append(parts, b.Weighting.computeFeatures(s.counts[b.Kind], s.vocabulary.IDF[b.Kind]))
		scales = append(scales, b.Scale)
	}
	if l.StatisticsScale > 0 {
		statistics := s.computeTextStatistics()
		if l.Quantiles == nil {
			l.Quantiles = computeQuantiles(statistics)
		}
		parts, scales = append(parts, l.Quantiles.interpolate(statistics)), append(scales, l.StatisticsScale)
	}
	d, entries := designMatrix{rows: make([][]feature, len(s.corpus.Texts)), columns: 1}, len(s.corpus.Texts)
	for _, part := range parts {
		_, width := part.Dims()
		d.columns, entries = d.columns+width, entries+part.NonZeroCount()
	}
	allRows := make([]feature, 0, entries)
	for i := range d.rows {
		start, first := len(allRows), 0
		for p, part := range parts {
			columns, values := part.Row(i)
			for index, j := range columns {
				allRows = append(allRows, feature{int32(first) + j, float32(scales[p] * values[index])})
			}
			_, width := part.Dims()
			first += width
		}
		allRows = append(allRows, feature{int32(first), biasFeatureValue})
		d.rows[i] = allRows[start:]
		if l.LengthNormalized {
			for index := range d.rows[i] {
				d.rows[i][index].value /= float32(math.Sqrt(float64(len(d.rows[i]))))
			}
		}
	}
	return d
}

// biasFeatureValue is the value of the last feature, whose weights are the intercepts.
const biasFeatureValue = 0.5

// computeScores sets scores[g] to the dot product of the features of song and the weights of genre g.
func computeScores(scores []float64, song []feature, weights []float32) {
	stride := padToLanes(len(scores))
	for g := 0; g < stride; g += laneCount {
		var a, b, c, d float32
		for _, f := range song {
			index := int(f.column)*stride + g
			w := weights[index : index+laneCount : index+laneCount]
			a, b, c, d = a+f.value*w[0], b+f.value*w[1], c+f.value*w[2], d+f.value*w[3]
		}
		copy(scores[g:], []float64{float64(a), float64(b), float64(c), float64(d)})
	}
}

// scoreRows fills in the scores of the given rows.
func (d designMatrix) scoreRows(scores [][]float64, rows []int, weights []float32, genreCount int) {
	parallel.For(len(rows), func(index int) {
		scores[rows[index]] = make([]float64, genreCount)
		computeScores(scores[rows[index]], d.rows[rows[index]], weights)
	})
}

// A linearConfig specifies the features of a linear classifier and the solver that fits its weights.
type linearConfig struct {
	template linearClassifier
	solve    func(t *trainingSet, d designMatrix, rows []int) []float32
}

// fitLinear returns the classifier fitted to all rows, and the out-of-fold scores, indexed by row.
func (t *trainingSet) fitLinear(config linearConfig) (*linearClassifier, [][]float64) {
	l := config.template
	d, outOfFoldScores := l.buildDesignMatrix(t.vectors), make([][]float64, len(t.allRows))
	parallel.For(len(t.folds)+1, func(f int) {
		defer t.reportStep()
		if f == 0 {
			l.Weights = config.solve(t, d, t.allRows)
		} else {
			d.scoreRows(
				outOfFoldScores,
				t.folds[f-1].ValidationRows,
				config.solve(t, d, t.folds[f-1].TrainRows),
				t.genreCount,
			)
		}
	})
	return &l, outOfFoldScores
}
