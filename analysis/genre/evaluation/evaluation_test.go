package evaluation

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/playmine/playmine/analysis/genre"
	"github.com/playmine/playmine/analysis/genre/demolyrics"
	"github.com/playmine/playmine/internal/testenv"
	"github.com/playmine/playmine/scrape/lyrics"
)

func runExperiment(t *testing.T, train, test []genre.Song, classifiers ...string) *Result {
	t.Helper()
	e, err := Run(t.Context(), Experiment{Train: train, Test: test, Classifiers: classifiers, Seed: 1})
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func TestEveryClassifierLearnsTheDemoAndIsCalibrated(t *testing.T) {
	result := runExperiment(t, demolyrics.Generate(1), demolyrics.Generate(2), genre.ListClassifiers()...)
	for _, r := range result.Classifiers {
		if f1 := r.MacroF1; f1 < 0.7 || f1 <= r.MacroF1Low || f1 >= r.MacroF1High || r.CalibrationError > 0.1 {
			t.Errorf(
				"%s: macro-F1 %.3f in %.3f to %.3f, calibration error %.3f",
				r.Classifier,
				f1,
				r.MacroF1Low,
				r.MacroF1High,
				r.CalibrationError,
			)
		}
	}
	if got := result.Baseline.Accuracy; got != 120.0/408 {
		t.Errorf("baseline accuracy %v, expected pop's share", got)
	}
}

func TestCrossValidationDoesNotLeakArtists(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var songs []genre.Song
	for i := range 400 {
		artist := i / 5
		lyrics := fmt.Sprintf("signature%d w%d w%d", artist, random.IntN(9), random.IntN(9))
		songs = append(songs, genre.Song{Artist: fmt.Sprint(artist), Genre: fmt.Sprint(artist % 2), Lyrics: lyrics})
	}
	if got := runExperiment(t, songs, nil, genre.Logistic).Classifiers[0].Accuracy; got > 0.6 {
		t.Errorf("accuracy %.2f on genres that only artist-specific words reveal", got)
	}
}

func TestDiagnosticsOfTestSet(t *testing.T) {
	train := []genre.Song{
		{Artist: "A", Genre: "country", Lyrics: "truck"},
		{Artist: "B", Genre: "pop", Lyrics: "party"},
	}
	result := runExperiment(t, train, []genre.Song{
		{Artist: "A", Genre: "Country", Lyrics: "truck"},
		{Artist: "B", Genre: "polka", Lyrics: "zzz"},
		{Artist: "New", Genre: "pop", Lyrics: "party"},
	}, genre.Article)
	scores := result.Classifiers[0]
	if scores.UnknownCount != 1 || scores.Accuracy != 2.0/3 || result.LeakedCount != 2 ||
		!slices.Equal(result.UntrainedGenres, []string{"polka"}) {
		t.Errorf("got %+v, expected 1 unknown, accuracy 2/3, 2 leaked songs and polka untrained", result)
	}
}

func TestCalibrationErrorMatchesHandCalculation(t *testing.T) {
	bins, got := computeCalibration([]float64{0.95, 0.95, 0.25, 0.25}, []bool{true, false, false, false})
	if len(bins) != 2 || math.Abs(got-(0.45+0.25)/2) > 1e-12 {
		t.Errorf("got %v in the bins %v, expected 0.35 in 2 bins", got, bins)
	}
}

// The lower bounds are the macro-F1 of the same methods in scikit-learn, and 45 for the stack.
func TestQualityOnRealLyrics(t *testing.T) {
	readSongs := func(name string) []genre.Song {
		songs, err := lyrics.Read(testenv.GetDataPath(t, name), lyrics.Options{})
		if err != nil {
			t.Fatal(err)
		}
		return genre.SelectLabeled(songs)
	}
	results := runExperiment(
		t,
		readSongs("lyrics/train.csv.gz"),
		readSongs("lyrics/test.csv.gz"),
		genre.ListClassifiers()...).Classifiers
	for i, expected := range [][2]float64{{45, 100}, {38.6, 100}, {37, 100}, {33.3, 100}, {23.9 - 1.5, 23.9 + 1.5}} {
		r := results[i]
		if f1 := 100 * r.MacroF1; f1 < expected[0] || f1 > expected[1] || r.CalibrationError > 0.05 {
			t.Errorf(
				"%s: macro-F1 %.2f, expected %v; calibration error %.3f",
				r.Classifier,
				f1,
				expected,
				r.CalibrationError,
			)
		}
	}
}
