package continuation

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/playmine/playmine/analysis/continuation/internal/ranker"
	"github.com/playmine/playmine/internal/sliceutil"
	"github.com/playmine/playmine/internal/testenv"
)

// visitScorers calls visit with the scorer of seed, once its features are computed.
func visitScorers(t *testing.T, corpus Corpus, seed SeedPlaylist, visit func(*queryScorer)) {
	t.Helper()
	index := newCorpusIndex(corpus, Options{})
	queries, err := index.resolveSeeds([]SeedPlaylist{seed})
	if err != nil {
		t.Fatal(err)
	}
	err = newQueryBatch(index, queries, 50).forEachQuery(t.Context(), func(_ int, scorer *queryScorer) {
		visit(scorer)
	})
	if err != nil {
		t.Fatal(err)
	}
}

// The embedded weights are valid only for the features that they were trained on. If this test fails after a change
// to a feature, run the train command, and then update the expected values.
func TestEmbeddedWeightsMatchTheFeatures(t *testing.T) {
	network := ranker.LoadDefault()
	if !slices.Equal(network.Features, ListFeatureNames()) {
		t.Errorf("the weights are for the features %q, expected %q", network.Features, ListFeatureNames())
	}
	for i, unit := range network.Units {
		if len(unit.Weights) != featureCount {
			t.Errorf("unit %d has %d weights, expected %d", i, len(unit.Weights), featureCount)
		}
	}
	expected := [featureCount]float32{
		14.796, 12.101, 11.644, 15.900, 5.193, 12.233, 9.311, 11.731, 21.104, 21.436, 7.583, 16.732,
		14.364, 4.000, 3.083, 1.333, 1.125, 4.500, 4.500, 9.000, 12.064, 8.892, 8.997, 8.029,
	}
	seed := parseSeed("road trip|Elm/Night|Ash/Alpha/One")
	visitScorers(t, buildCorpus(t, samplePlaylists...), seed, func(scorer *queryScorer) {
		for feature, values := range scorer.features {
			var sum float32
			for _, value := range values {
				sum += value
			}
			if math.Abs(float64(sum-expected[feature])) > 2e-3 {
				t.Errorf("%s sums to %.3f over the candidates, expected %.3f", featureNames[feature], sum,
					expected[feature])
			}
		}
	})
}

func TestFeaturesAndScoresAreFiniteOnDegenerateInput(t *testing.T) {
	var longPlaylist strings.Builder
	for i := range 1200 { // The proximity scores decay to their lower bound.
		fmt.Fprintf(&longPlaylist, "|Ash/Song %d", i%600)
	}
	playlist := rapid.OneOf(newPlaylistGenerator(),
		rapid.SampledFrom([]string{"", "mix", "🔥", "Ash", "|/", "|Ash/Song 1", "|Oak/New", longPlaylist.String()}))
	testenv.CheckProperty(t, func(r *rapid.T) {
		playlists := rapid.SliceOfN(playlist, 1, 3).Draw(r, "corpus")
		corpus := buildCorpus(t, slices.Repeat(playlists, rapid.IntRange(1, 3).Draw(r, "copies"))...)
		for i := range corpus.Playlists {
			corpus.Playlists[i].Length = rapid.SampledFrom([]int{0, 1, math.MaxInt32}).Draw(r, "length")
		}
		var invalid []float32
		visitScorers(t, corpus, parseSeed(playlist.Draw(r, "seed")), func(scorer *queryScorer) {
			invalid = slices.Concat(
				sliceutil.Filter(slices.Concat(scorer.features[:]...), func(x float32) bool {
					return !(0 <= x && x < 10)
				}),
				sliceutil.Filter(ranker.LoadDefault().Score(nil, scorer.features[:]), func(x float32) bool {
					return !(-1000 < x && x < 1000)
				}))
		})
		if len(invalid) > 0 {
			r.Fatalf("got the features or scores %v", invalid)
		}
	})
}

func TestCompressRangeApproximatesTheLogarithm(t *testing.T) {
	testenv.CheckProperty(t, func(r *rapid.T) {
		x := rapid.Float32Range(0, math.MaxFloat32).Draw(r, "x")
		if got, expected := compressRange(x), math.Log2(1+float64(x))/3; math.Abs(float64(got)-expected) > 0.03 {
			r.Fatalf("compressRange(%g) = %g, expected %g", x, got, expected)
		}
	})
}
