package genre

import (
	"github.com/playmine/playmine/analysis/genre/internal/crossval"
	"github.com/playmine/playmine/internal/sliceutil"
)

// A trainingSet holds the vectorized training songs, their labels and the cross-validation folds.
type trainingSet struct {
	vectors    *vectorizedCorpus
	genreCount int
	labels     []int
	artists    []int
	weights    []float64 // The sample weights; see crossval.ComputeArtistWeights.
	allRows    []int
	folds      []crossval.Fold
	seed       uint64

	reportStep func() // Called after each linear fit, and each search of a fold.
}

// newTrainingSet returns a training set whose vectors the caller must set.
func newTrainingSet(songs []Song, genres crossval.LabelEncoder, seed uint64) *trainingSet {
	t := &trainingSet{
		genreCount: len(genres.Names),
		labels:     genres.Encode(songs),
		artists:    crossval.GroupByArtist(songs),
		seed:       seed,
		reportStep: func() {},
	}
	t.weights, t.allRows = crossval.ComputeArtistWeights(t.artists), sliceutil.MakeRange(len(songs))
	groups := crossval.SplitDominantArtists(t.artists, t.labels, t.genreCount)
	t.folds = crossval.SplitFolds(groups, t.labels, t.genreCount, seed)
	return t
}

// subsampleFolds reduces the validation rows to about limit in total. It uses as few folds as possible, since each
// fold needs its own fit.
func subsampleFolds(allFolds []crossval.Fold, limit int) []crossval.Fold {
	var folds []crossval.Fold
	for _, f := range allFolds {
		if limit <= 0 {
			break
		}
		stride := (len(f.ValidationRows) + limit - 1) / limit
		subsampled := crossval.Fold{TrainRows: f.TrainRows}
		for index := 0; index < len(f.ValidationRows); index += stride {
			subsampled.ValidationRows = append(subsampled.ValidationRows, f.ValidationRows[index])
		}
		folds, limit = append(folds, subsampled), limit-len(f.ValidationRows)
	}
	return folds
}

// selectLearnableRows returns the validation rows whose genre occurs in the training rows of their fold.
func (t *trainingSet) selectLearnableRows() []int {
	var rows []int
	for _, f := range t.folds {
		sizes := crossval.CountLabels(sliceutil.SelectByIndex(t.labels, f.TrainRows), t.genreCount)
		for _, i := range f.ValidationRows {
			if sizes[t.labels[i]] > 0 {
				rows = append(rows, i)
			}
		}
	}
	return rows
}

// sumGenreWeights returns the total sample weight of each genre among rows.
func (t *trainingSet) sumGenreWeights(rows []int) []float64 {
	sums := make([]float64, t.genreCount)
	for _, i := range rows {
		sums[t.labels[i]] += t.weights[i]
	}
	return sums
}

// minNetworkRows is the minimum number of out-of-fold rows for fitting networks, which gain nothing on fewer.
const minNetworkRows = 6000

// outOfFoldPredictions holds the true label, the predicted label and its probability for each validation row.
type outOfFoldPredictions struct {
	labels, predicted []int
	probabilities     []float64
}

// fitStack fits a stacking model to outOfFoldScores, indexed by classifier and
// row, and returns it with its predictions for those rows.
func (t *trainingSet) fitStack(
	outOfFoldScores [][][]float64,
	r classifierConfig,
) (stackingModel, outOfFoldPredictions) {
	rows := t.selectLearnableRows()
	scores, p := make([][]float64, len(rows)), make([][]float64, len(rows))
	labels := sliceutil.SelectByIndex(t.labels, rows)
	for index, i := range rows {
		scores[index] = concatenateScores(outOfFoldScores, i)
	}
	b := fitStackingModel(scores, labels, t.genreCount, r.prior)
	if r.useNetworks && len(rows) >= minNetworkRows {
		b.fitNetworks(scores, labels, t.seed)
	}
	for index := range rows {
		p[index] = b.computeProbabilities(scores[index])
	}
	if r.classWeights {
		b.ClassWeights = fitClassWeights(p, t.genreCount)
	}
	a := outOfFoldPredictions{labels, make([]int, len(rows)), make([]float64, len(rows))}
	for index := range rows {
		a.predicted[index], _ = findTopTwo(b.computeDecisionScores(scores[index], p[index]))
		a.probabilities[index] = p[index][a.predicted[index]]
	}
	return *b, a
}
