package evaluation

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/playmine/playmine/analysis/genre"
	"github.com/playmine/playmine/analysis/genre/internal/crossval"
	"github.com/playmine/playmine/internal/parallel"
)

// bootstrapMacroF1 returns a 95% percentile bootstrap interval. It resamples artists, since the errors on one artist's
// songs are correlated.
func bootstrapMacroF1(labels, predicted, artists []int, genreCount int, seed uint64) (low, high float64) {
	const resampleCount = 400
	byArtist, scores := crossval.ListGroupRows(artists), make([]float64, resampleCount)
	parallel.For(resampleCount, func(r int) {
		c, random := crossval.NewConfusionMatrix(nil, nil, genreCount), rand.New(rand.NewPCG(seed, uint64(r)))
		for range byArtist {
			for _, i := range byArtist[random.IntN(len(byArtist))] {
				c[labels[i]][predicted[i]]++
			}
		}
		scores[r] = c.MacroF1()
	})
	slices.Sort(scores)
	return stat.Quantile(0.025, stat.Empirical, scores, nil), stat.Quantile(0.975, stat.Empirical, scores, nil)
}

// A CalibrationBin summarizes the predictions whose confidence is in [From, From + 0.1).
type CalibrationBin struct {
	From                     float64
	SongCount                int
	MeanConfidence, Accuracy float64
}

// computeCalibration returns the non-empty bins and the expected calibration error: the mean of
// |confidence − accuracy| over the bins, weighted by their song counts.
func computeCalibration(confidences []float64, isCorrect []bool) (bins []CalibrationBin, calibrationError float64) {
	const binCount = 10
	var sums [binCount]struct{ songs, confidence, correct float64 }
	for i, p := range confidences {
		sum := &sums[min(int(p*binCount), binCount-1)]
		sum.songs++
		sum.confidence += p
		if isCorrect[i] {
			sum.correct++
		}
	}
	for i, sum := range sums {
		calibrationError += math.Abs(sum.confidence-sum.correct) / float64(len(confidences))
		if sum.songs > 0 {
			bins = append(bins, CalibrationBin{
				From: float64(i) / binCount, SongCount: int(sum.songs),
				MeanConfidence: sum.confidence / sum.songs, Accuracy: sum.correct / sum.songs,
			})
		}
	}
	return bins, calibrationError
}

// Scores holds the predictions and the metrics of one classifier. A [genre.Unknown] prediction counts as an error.
type Scores struct {
	Classifier              string
	Predictions             []genre.Prediction // Indexed like Result.Songs.
	Accuracy, MacroF1       float64
	MacroF1Low, MacroF1High float64 // The 95% bootstrap interval.
	CalibrationError        float64
	CalibrationBins         []CalibrationBin
	Genres                  []GenreScores // Indexed by label.
	UnknownCount            int
	// Confusion counts songs by true label (row) and predicted label (column). Its last column is [genre.Unknown].
	Confusion [][]float64
}

// GenreScores holds the metrics of one genre. A metric with a denominator of 0 is NaN.
type GenreScores struct {
	SongCount             int
	Precision, Recall, F1 float64
}

func (e *evaluator) scorePredictions(classifier string, predictions []genre.Prediction) Scores {
	genreCount, predicted := len(e.encoder.Names), make([]int, len(predictions))
	var confidences []float64
	var isCorrect []bool
	for i, prediction := range predictions {
		predicted[i] = genreCount
		if prediction.Genre != genre.Unknown {
			predicted[i] = e.encoder.GetLabel(prediction.Genre)
			confidences = append(confidences, prediction.Confidence)
			isCorrect = append(isCorrect, predicted[i] == e.labels[i])
		}
	}
	c := crossval.NewConfusionMatrix(e.labels, predicted, genreCount)
	s := Scores{
		Classifier: classifier, Predictions: predictions, Confusion: c,
		Accuracy: c.Accuracy(), MacroF1: c.MacroF1(), UnknownCount: int(c.CountPredictions(genreCount)),
	}
	for g := range genreCount {
		s.Genres = append(s.Genres, GenreScores{int(c.Support(g)), c.Precision(g), c.Recall(g), c.F1(g)})
	}
	s.MacroF1Low, s.MacroF1High = bootstrapMacroF1(e.labels, predicted, e.artists, genreCount, e.experiment.Seed)
	s.CalibrationBins, s.CalibrationError = computeCalibration(confidences, isCorrect)
	return s
}
