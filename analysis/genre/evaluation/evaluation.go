// Package evaluation measures genre classifiers on a test set, or by cross-validation grouped by artist.
package evaluation

import (
	"context"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/playmine/playmine/analysis/genre"
	"github.com/playmine/playmine/analysis/genre/internal/crossval"
	"github.com/playmine/playmine/internal/errkind"
	"github.com/playmine/playmine/internal/sliceutil"
)

// MajorityBaseline names the classifier that always predicts the most frequent training genre.
const MajorityBaseline = "majority baseline"

// ErrTooFewArtists reports songs that cannot be cross-validated.
var ErrTooFewArtists = errkind.NewInputError(
	"folds are split by artist, which requires two genres with at least two artists each")

// An Experiment specifies an evaluation. Its songs are results of [genre.SelectLabeled].
type Experiment struct {
	Train       []genre.Song
	Test        []genre.Song // If it is empty, Train is cross-validated.
	Classifiers []string
	Seed        uint64
	Progress    func(done, total int64) // Optional.
}

// A Result holds the scores of an [Experiment].
type Result struct {
	Genres     []string     // Indexed by label.
	Songs      []genre.Song // The scored songs: Test, or Train in cross-validation.
	Labels     []int        // The true label of each of Songs.
	TrainCount int
	FoldCount  int // 0 if there is a test set.

	Classifiers []Scores // In the order of Experiment.Classifiers.
	Baseline    Scores
	Tuning      []genre.Trial // The tuning curves of kNN in the first fold, if it was evaluated.

	// These are set in cross-validation only.
	SingleArtistGenres []string // Genres that are absent from training whenever they are tested.
	MissingArtistCount int      // Songs without an artist.

	// These are set with a test set only.
	LeakedCount     int      // Test songs whose artist or, without one, whose lyrics also occur in Train.
	UntrainedGenres []string // Genres without a training song.
}

// An evaluator holds the folds and the label encoding that all classifiers of an experiment share.
type evaluator struct {
	experiment      Experiment
	encoder         crossval.LabelEncoder
	songs           []genre.Song
	labels, artists []int
	folds           []crossval.Fold
}

// Run trains each classifier, tuning included, on the training rows of each fold, and scores its predictions.
func Run(ctx context.Context, experiment Experiment) (*Result, error) {
	e, err := newEvaluator(experiment)
	if err != nil {
		return nil, err
	}
	result := &Result{Genres: e.encoder.Names, Songs: e.songs, Labels: e.labels, TrainCount: len(experiment.Train)}
	if len(experiment.Test) == 0 {
		result.FoldCount, result.SingleArtistGenres = len(e.folds), e.findSingleArtistGenres()
		result.MissingArtistCount = e.countMissingArtists()
	} else {
		result.LeakedCount, result.UntrainedGenres = e.countLeakedSongs(), e.findUntrainedGenres()
	}
	for index, classifier := range experiment.Classifiers {
		predictions, tuning, err := e.predictOutOfFold(ctx, index)
		if err != nil {
			return nil, fmt.Errorf("train %s: %w", classifier, err)
		}
		if len(tuning) > 0 {
			result.Tuning = tuning
		}
		result.Classifiers = append(result.Classifiers, e.scorePredictions(classifier, predictions))
	}
	result.Baseline = e.scorePredictions(MajorityBaseline, e.predictMajority())
	return result, nil
}

func newEvaluator(experiment Experiment) (*evaluator, error) {
	train, test := experiment.Train, experiment.Test
	e := &evaluator{experiment: experiment, songs: test, encoder: crossval.NewLabelEncoder(slices.Concat(train, test))}
	if err := e.encoder.Validate(); err != nil {
		return nil, err
	}
	if len(train) == 0 {
		return nil, errkind.NewInputError("the training set is empty")
	}
	if len(test) == 0 {
		e.songs = train
	}
	e.labels, e.artists = e.encoder.Encode(e.songs), crossval.GroupByArtist(e.songs)
	switch {
	case len(test) > 0:
		e.folds = []crossval.Fold{{
			TrainRows: sliceutil.MakeRange(len(train)), ValidationRows: sliceutil.MakeRange(len(test)),
		}}
	case len(e.encoder.Names)-len(e.findSingleArtistGenres()) < 2:
		return nil, ErrTooFewArtists
	default:
		e.folds = crossval.SplitFolds(e.artists, e.labels, len(e.encoder.Names), experiment.Seed)
	}
	return e, nil
}

// predictOutOfFold returns the prediction of one classifier for each song, and its tuning curves in the first fold.
func (e *evaluator) predictOutOfFold(
	ctx context.Context,
	classifierIndex int,
) ([]genre.Prediction, []genre.Trial, error) {
	const stepsPerModel = 100
	totalSteps := int64(stepsPerModel * len(e.experiment.Classifiers) * len(e.folds))
	predictions := make([]genre.Prediction, len(e.songs))
	var tuning []genre.Trial
	for foldIndex, fold := range e.folds {
		options := genre.Options{Classifier: e.experiment.Classifiers[classifierIndex], Seed: e.experiment.Seed}
		if e.experiment.Progress != nil {
			firstStep := int64(stepsPerModel * (classifierIndex*len(e.folds) + foldIndex))
			options.Progress = func(done, total int64) {
				e.experiment.Progress(firstStep+stepsPerModel*done/total, totalSteps)
			}
		}
		model, err := genre.Train(ctx, sliceutil.SelectByIndex(e.experiment.Train, fold.TrainRows), options)
		if err != nil {
			return nil, nil, err
		}
		if foldIndex == 0 {
			tuning = model.Tuning
		}
		// The first spelling of a genre can differ between folds.
		for g, name := range model.Genres {
			model.Genres[g] = e.encoder.Names[e.encoder.GetLabel(name)]
		}
		for index, prediction := range model.Predict(sliceutil.SelectByIndex(e.songs, fold.ValidationRows)) {
			predictions[fold.ValidationRows[index]] = prediction
		}
	}
	return predictions, tuning, nil
}

// predictMajority returns, for each song, the most frequent genre among the training rows of its fold.
func (e *evaluator) predictMajority() []genre.Prediction {
	predictions, labels := make([]genre.Prediction, len(e.songs)), e.encoder.Encode(e.experiment.Train)
	for _, fold := range e.folds {
		counts := crossval.CountLabels(sliceutil.SelectByIndex(labels, fold.TrainRows), len(e.encoder.Names))
		majority := floats.MaxIdx(counts)
		confidence := counts[majority] / float64(len(fold.TrainRows))
		for _, i := range fold.ValidationRows {
			predictions[i] = genre.Prediction{Genre: e.encoder.Names[majority], Confidence: confidence}
		}
	}
	return predictions
}
