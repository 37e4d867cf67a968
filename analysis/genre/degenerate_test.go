package genre

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"github.com/playmine/playmine/embed/text"
	"github.com/playmine/playmine/internal/sliceutil"
	"github.com/playmine/playmine/internal/testenv"
)

func TestDegenerateInputsGiveFiniteModels(t *testing.T) {
	lyricsChoices := []string{
		"rain", "rain\nrain", "the rain, the moon", "moon", "steel truck\nrain!", "雨", strings.Repeat("la rain\n", 300),
	}
	testenv.CheckProperty(t, func(t *rapid.T) {
		song := rapid.Custom(func(t *rapid.T) Song {
			return Song{
				Artist: rapid.SampledFrom([]string{"", "A", "B", "C"}).Draw(t, "artist"),
				Genre:  rapid.SampledFrom([]string{"a", "b", "c", "d", "e"}).Draw(t, "genre"),
				Lyrics: rapid.SampledFrom(lyricsChoices).Draw(t, "lyrics"),
			}
		})
		songs := rapid.SliceOfN(song, 2, 12).Draw(t, "songs")
		songs[0].Genre, songs[1].Genre = "a", "b"
		classifier := rapid.SampledFrom(ListClassifiers()).Draw(t, "classifier")
		model, err := Train(context.Background(), songs, Options{Classifier: classifier})
		if err != nil {
			t.Fatal(err)
		}
		for i, p := range model.Explain(songs) {
			if !(p.Confidence >= 0 && p.Confidence <= 1) || p.Genre == p.RunnerUp {
				t.Fatalf("%q: got %+v, expected two genres and a confidence in [0, 1]", songs[i].Lyrics, p)
			}
		}
	})
}

// A feature that is in every row says nothing about the genre, whatever the rounding of the sample weights.
func TestNaiveBayesIsNeutralOnUniversalTerm(t *testing.T) {
	testenv.CheckProperty(t, func(t *rapid.T) {
		rowCount := rapid.IntRange(1000, 30_000).Draw(t, "rowCount")
		set := &trainingSet{genreCount: 3, labels: make([]int, rowCount)}
		set.weights = slices.Repeat([]float64{rapid.Float64Range(0.3, 1).Draw(t, "weight")}, rowCount)
		for i := range rapid.IntRange(1, rowCount/2).Draw(t, "minorityCount") {
			set.labels[i] = 1
		}
		d := designMatrix{rows: slices.Repeat([][]feature{{{0, 1}, {1, biasFeatureValue}}}, rowCount), columns: 2}
		rows := sliceutil.MakeRange(rowCount)
		weights := fitNaiveBayes(set, d, rows)
		if hasNonFinite(weights) || hasNonFinite(computeSquaredLogRatios(set, d, rows)) ||
			slices.Max(weights[:3])-slices.Min(weights[:3]) > math.Ln2+1e-3 {
			t.Fatalf("got the weights %v, expected finite values within ln 2 of each other for the term", weights)
		}
	})
}

func TestTermInEverySongLeavesGenresSeparable(t *testing.T) {
	genres, words := []string{"dance", "folk", "metal"}, []string{"neon", "meadow", "iron"}
	var songs []Song
	for i := range 6000 {
		artist := i / 7
		songs = append(songs, Song{
			Artist: fmt.Sprint(artist), Genre: genres[artist%3], Lyrics: "I see the night\n" + words[artist%3],
		})
	}
	queries := parseSongs("dance: neon", "folk: I see the night\nmeadow", "metal: the iron")
	for _, classifier := range []string{Bayes, Stack} {
		for i, p := range trainModel(t, classifier, songs).Predict(queries) {
			if p.Genre != queries[i].Genre {
				t.Errorf("%s: got %+v, expected %s", classifier, p, queries[i].Genre)
			}
		}
	}
}

func TestNetworkTrainingToleratesOutliers(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var inputs, logits [][]float64
	var labels []int
	for i := range 500 {
		scale := 1.0
		if i%10 == 0 {
			scale = 1000
		}
		inputs = append(inputs, []float64{scale * random.NormFloat64(), scale * random.NormFloat64()})
		logits, labels = append(logits, []float64{0, 0}), append(labels, random.IntN(2))
	}
	n := fitNetwork(inputs, logits, labels, random)
	for _, row := range slices.Concat(n.Hidden, n.Output) {
		if hasNonFinite(row) || floats.Norm(row, math.Inf(1)) > 100 {
			t.Fatalf("SGD diverged: %v", row)
		}
	}
}

func TestNonFiniteModelIsNeitherEncodedNorDecoded(t *testing.T) {
	for name, corrupt := range map[string]func(*Model){
		"linear":       func(m *Model) { m.linears[3].Weights[0] = float32(math.NaN()) },
		"IDF":          func(m *Model) { m.vocabulary.IDF[text.Stems][0] = float32(math.Inf(1)) },
		"stacking":     func(m *Model) { m.stack.Biases[0] = math.Inf(-1) },
		"class weight": func(m *Model) { m.stack.ClassWeights[0] = math.NaN() },
		"calibration":  func(m *Model) { m.calibration.Weights[0] = math.NaN() },
	} {
		model := trainModel(t, Stack, fewSongs)
		corrupt(model)
		if _, err := model.MarshalBinary(); !errors.Is(err, ErrNonFinite) {
			t.Errorf("%s: MarshalBinary returned %v, expected ErrNonFinite", name, err)
		}
		var data bytes.Buffer
		if err := gob.NewEncoder(&data).Encode(newModelRecord(model)); err != nil {
			t.Fatal(err)
		}
		if err := new(Model).UnmarshalBinary(data.Bytes()); !errors.Is(err, ErrNonFinite) {
			t.Errorf("%s: UnmarshalBinary returned %v, expected ErrNonFinite", name, err)
		}
	}
}

func FuzzUnmarshalBinary(f *testing.F) {
	for _, classifier := range []string{Stack, Article} {
		data, err := trainModel(f, classifier, parseSongs("a: rain rain", "b: moon", "b: moon rain")).MarshalBinary()
		if err != nil {
			f.Fatal(err)
		}
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var model Model
		if model.UnmarshalBinary(data) != nil {
			return
		}
		p := model.Explain(parseSongs("?: rain moon"))[0]
		if p.Genre != Unknown && !slices.Contains(model.Genres, p.Genre) {
			t.Fatalf("predicted %q, expected one of %q", p.Genre, model.Genres)
		}
	})
}
