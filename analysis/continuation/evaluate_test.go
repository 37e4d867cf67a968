package continuation

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
)

func TestMetricsMatchHandComputedValues(t *testing.T) {
	idealGain := 1 + 1/math.Log2(3)
	for _, test := range []struct {
		ranking  []int32
		expected Metrics
	}{
		{[]int32{2, 1, 9}, Metrics{1, 1, 0}},
		{[]int32{1, 9, 2}, Metrics{0.5, 1.5 / idealGain, 0}},
		{append(slices.Repeat([]int32{9}, 14), 2), Metrics{0, 0.25 / idealGain, 1}},
		{[]int32{9}, Metrics{0, 0, 51}},
	} {
		got, expected := computeMetrics(test.ranking, songSet{1: true, 2: true}, 500), test.expected
		if got.RPrecision != expected.RPrecision || math.Abs(got.NDCG-expected.NDCG) > 1e-12 ||
			got.Clicks != expected.Clicks {
			t.Errorf("%v: got %v, expected %v", test.ranking, got, expected)
		}
	}
}

func mustEvaluate(t *testing.T, corpus Corpus, top int) *Evaluation {
	t.Helper()
	evaluation, err := Evaluate(t.Context(), corpus.Playlists, corpus.Catalog, Options{Top: top}, 1)
	if err != nil {
		t.Fatal(err)
	}
	return evaluation
}

func TestModelsBeatPopularityOnClusteredPlaylists(t *testing.T) {
	evaluation := mustEvaluate(t, buildCorpus(t, generateClusteredPlaylists(300)...), 100)
	if evaluation.HeldOutCount != 60 || evaluation.TrainingCount != 240 {
		t.Errorf("got %+v, expected 60 held out and 240 for training", evaluation)
	}
	ndcgByModel := map[string]float64{}
	for _, model := range evaluation.Models {
		ndcgByModel[model.Name] = model.Mean.NDCG
	}
	for _, name := range []string{"tfidf", "pca-9", "pca-27", "pca-81", "default"} {
		if got, minNDCG := ndcgByModel[name], 2*ndcgByModel["popularity"]; got <= minNDCG {
			t.Errorf("%s has an NDCG of %.3f, expected more than %.3f", name, got, minNDCG)
		}
	}
}

// Each playlist has its own songs, artist, album and title, and one near-duplicate. A hit therefore means leakage.
func TestHeldOutPlaylistsDoNotLeakIntoTraining(t *testing.T) {
	var playlists []string
	for i := range 40 {
		var builder strings.Builder
		for song := range 12 {
			fmt.Fprintf(&builder, "|Band %d/Song %d/Album %d", i, song, i)
		}
		text := fmt.Sprint("list", i, builder.String())
		playlists = append(playlists, text, text[:strings.LastIndex(text, "|")])
	}
	e := mustEvaluate(t, buildCorpus(t, playlists...), 500)
	if e.DuplicateCount == 0 || e.DuplicateCount+e.HeldOutCount+e.TrainingCount != len(playlists) {
		t.Errorf("got the split %+v of %d playlists", e, len(playlists))
	}
	for _, model := range e.Models {
		if model.Mean.NDCG != 0 {
			t.Errorf("%s found a hidden song", model.Name)
		}
	}
}

func TestHiddenSongsDoNotChangeTheSuggestions(t *testing.T) {
	corpus := buildCorpus(t, generateClusteredPlaylists(100)...)
	rankSongs := func() [][]int32 {
		split := SplitPlaylists(corpus.Playlists, corpus.Catalog, newRandom(1))
		index := newCorpusIndex(NewCorpus(split.Training, corpus.Catalog), Options{})
		queries, _ := index.buildTestQueries(split.HeldOut, []int{5})
		rankings, err := newQueryBatch(index, queries, 50).rankSongs(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		return rankings
	}
	before, random := rankSongs(), newRandom(2)
	for _, playlist := range SplitPlaylists(corpus.Playlists, corpus.Catalog, newRandom(1)).HeldOut {
		for i := 5; i < len(playlist.Entries); i++ {
			playlist.Entries[i] = random.Int32N(int32(len(corpus.Catalog.SongIndexByTrack)))
		}
	}
	if !slices.EqualFunc(before, rankSongs(), slices.Equal) {
		t.Error("the suggestions changed")
	}
}

func TestTooFewPlaylistsToEvaluate(t *testing.T) {
	for _, playlists := range [][]string{
		samplePlaylists, generateClusteredPlaylists(4), slices.Repeat(generateClusteredPlaylists(1), 10),
	} {
		corpus := buildCorpus(t, playlists...)
		_, err := Evaluate(t.Context(), corpus.Playlists, corpus.Catalog, Options{Top: 5}, 1)
		if !errors.Is(err, ErrTooFewPlaylists) {
			t.Errorf("%d playlists: got %v, expected ErrTooFewPlaylists", len(playlists), err)
		}
	}
}
