package render

import (
	"slices"
	"strings"

	"github.com/playmine/playmine/analysis/genre"
	"github.com/playmine/playmine/analysis/genre/evaluation"
	"github.com/playmine/playmine/reports"
)

// newGenrePredictionTable returns a row for each of songs, with its prediction.
func newGenrePredictionTable(songs []genre.Song, predictions []genre.Prediction) *reports.Table {
	return &reports.Table{
		Name: "predictions", Rows: len(songs),
		Description: "The genre that each song's lyrics suggest.",
		Columns: []reports.Column{
			reports.Text("artist", "The song's artist.",
				func(i int) string { return songs[i].Artist }),
			reports.Text("title", "The song's title.",
				func(i int) string { return songs[i].Title }),
			reports.Text("predicted", "The predicted genre, or unknown for lyrics with no known word.",
				func(i int) string { return predictions[i].Genre }),
			reports.Real("confidence", "The chance that the prediction is right.",
				func(i int) float64 { return predictions[i].Confidence }),
			reports.Text("runner_up", "The second choice.",
				func(i int) string { return predictions[i].RunnerUp }),
		},
	}
}

// NewGenreExplanationTable returns the results of [genre.Model.Explain] for songs.
func NewGenreExplanationTable(songs []genre.Song, predictions []genre.Prediction) *reports.Table {
	t := newGenrePredictionTable(songs, predictions)
	t.Columns = append(t.Columns,
		reports.Text("words", "The words that spoke most for the prediction over the runner-up.",
			func(i int) string { return strings.Join(predictions[i].Words, ", ") }),
		reports.Text("nearest", "The most similar training songs.",
			func(i int) string { return formatNearestSongs(predictions[i].Nearest) }),
	)
	return t
}

// NewGenreTuningTable returns the tuning curves of the kNN classifier.
func NewGenreTuningTable(t []genre.Trial) *reports.Table {
	return &reports.Table{
		Name: "tuning", Rows: len(t),
		Description: "How knn chose its settings, one at a time, within its training songs.",
		Columns: []reports.Column{
			reports.Text("setting", "What was varied.",
				func(i int) string { return t[i].Setting }),
			reports.Text("value", "The value tried.",
				func(i int) string { return t[i].Value }),
			reports.Real("macro_f1", "The macro-F1 on held-out artists.",
				func(i int) float64 { return t[i].MacroF1 }),
			reports.Integer("chosen", "1 for the value that was kept.", func(i int) int {
				if t[i].Chosen {
					return 1
				}
				return 0
			}),
		},
	}
}

func newClassifierScoreTable(result *evaluation.Result) *reports.Table {
	scores := append(slices.Clone(result.Classifiers), result.Baseline)
	return &reports.Table{
		Name: "scores", Rows: len(scores),
		Description: "How each classifier did on songs that it never saw.",
		Columns: []reports.Column{
			reports.Text("classifier", "The method. The baseline always answers the commonest training genre.",
				func(i int) string { return scores[i].Classifier }),
			reports.Real("accuracy", "The share of songs that got their own genre.",
				func(i int) float64 { return scores[i].Accuracy }),
			reports.Real("macro_f1", "The mean F1 of the genres, each counting the same.",
				func(i int) float64 { return scores[i].MacroF1 }),
			reports.Real("macro_f1_low", "The lower end of a 95% interval, from resampling artists.",
				func(i int) float64 { return scores[i].MacroF1Low }),
			reports.Real("macro_f1_high", "The upper end of that interval.",
				func(i int) float64 { return scores[i].MacroF1High }),
			reports.Real("calibration_error", "The mean gap between confidence and accuracy.",
				func(i int) float64 { return scores[i].CalibrationError }),
			reports.Integer("songs", "The songs judged.",
				func(int) int { return len(result.Songs) }),
		},
	}
}

func newTrueGenreColumn(result *evaluation.Result) reports.Column {
	return reports.Text("genre", "The true genre.", func(g int) string { return result.Genres[g] })
}

func newGenreScoreTable(result *evaluation.Result, scores *evaluation.Scores) *reports.Table {
	c := scores.Confusion
	return &reports.Table{
		Name: "genres", Rows: len(c),
		Description: "How the " + scores.Classifier + " classifier did on each genre.",
		Columns: []reports.Column{
			newTrueGenreColumn(result),
			reports.Integer("songs", "The genre's songs.",
				func(g int) int { return scores.Genres[g].SongCount }),
			reports.Real("precision", "The share of this prediction that was right.",
				func(g int) float64 { return scores.Genres[g].Precision }),
			reports.Real("recall", "The share of the genre that was found.",
				func(g int) float64 { return scores.Genres[g].Recall }),
			reports.Real("f1", "The harmonic mean of precision and recall.",
				func(g int) float64 { return scores.Genres[g].F1 }),
		},
	}
}

func newConfusionTable(result *evaluation.Result, scores *evaluation.Scores) *reports.Table {
	c := scores.Confusion
	t := &reports.Table{
		Name:        "confusion",
		Description: "Songs by true genre, with a column for each prediction.",
		Rows:        len(c),
		Columns:     []reports.Column{newTrueGenreColumn(result)},
	}
	for h, name := range append(slices.Clone(result.Genres), genre.Unknown) {
		if name != genre.Unknown || scores.UnknownCount > 0 {
			t.Columns = append(
				t.Columns,
				reports.Integer(name, "The songs that got this prediction.", func(g int) int { return int(c[g][h]) }),
			)
		}
	}
	return t
}

func newCalibrationTable(scores *evaluation.Scores) *reports.Table {
	bins := scores.CalibrationBins
	return &reports.Table{
		Name: "calibration", Rows: len(bins),
		Description: "Whether predictions are right as often as their confidence says.",
		Columns: []reports.Column{
			reports.Real("from", "The start of a band of confidence, a tenth wide.",
				func(i int) float64 { return bins[i].From }),
			reports.Integer("songs", "The predictions in the band.",
				func(i int) int { return bins[i].SongCount }),
			reports.Real("confidence", "Their mean confidence.",
				func(i int) float64 { return bins[i].MeanConfidence }),
			reports.Real("accuracy", "The share of them that was right.",
				func(i int) float64 { return bins[i].Accuracy }),
		},
	}
}

func newLabeledPredictionTable(result *evaluation.Result, scores *evaluation.Scores) *reports.Table {
	t := newGenrePredictionTable(result.Songs, scores.Predictions)
	t.Columns = append(
		t.Columns,
		reports.Text("genre", "The true genre.", func(i int) string { return result.Genres[result.Labels[i]] }),
	)
	return t
}
