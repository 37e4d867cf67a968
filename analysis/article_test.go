package analysis

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/playmine/playmine/internal/sliceutil"
	"github.com/playmine/playmine/internal/testenv"
	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/files"
	"github.com/playmine/playmine/scrape/merge"
)

// The expected figures in this file are printed in Matt Kaufer's article "Spo-tfidf-y".

func readArticleMatrix(t *testing.T) *Matrix {
	features, err := files.ReadFeatures(t.Context(), testenv.GetDataPath(t, "article/features.csv"), files.Options{})
	if err != nil {
		t.Fatal(err)
	}
	corpus := readRealCorpus(t, "article/playlists.csv", "Kanye West")
	return buildMatrix(t, corpus, merge.Options{Artist: "Kanye West", Features: features}, 1)
}

func TestArticleRankings(t *testing.T) {
	matrix := readArticleMatrix(t)
	result := mustAnalyze(t, matrix, cooccurrenceOptions)
	ranking := result.Magnitudes.Ranking
	expected := []string{
		"Runaway", "I Love It (& Lil Pump)", "Monster", "All Mine", "Street Lights", "Blame Game", "All Falls Down",
		"Heartless", "Reborn", "POWER",
	}
	if titles := getTitles(matrix, ranking[:10]); len(ranking) != 126 || !slices.Equal(titles, expected) {
		t.Errorf("%d songs, highest magnitudes %q", len(ranking), titles)
	}
	magnitudes := sliceutil.SelectByIndex(result.Magnitudes.Values, ranking[:10])
	if !approximatelyEqual(magnitudes[0], 0.307879, 1e-6) || !approximatelyEqual(magnitudes[9], 0.279892, 1e-6) {
		t.Errorf("magnitudes = %v", magnitudes)
	}
	// The article lists the two songs with 159 playlists in the opposite order. Here ties are sorted by title.
	expected = []string{
		"Stronger", "Gold Digger", "POWER", "All Of The Lights", "Can't Tell Me Nothing", "Good Life", "Black Skinhead",
		"I Love It (& Lil Pump)", "Father Stretch My Hands Pt. 1", "Flashing Lights",
	}
	popularRows := sliceutil.Map(result.PopularityRanking[:10], matrix.Songs.Row)
	counts := sliceutil.Map(popularRows, matrix.PlaylistCount)
	if !slices.Equal(getTitles(matrix, popularRows), expected) ||
		!slices.Equal(counts, []int{336, 333, 296, 189, 186, 160, 159, 159, 157, 143}) {
		t.Errorf("most popular %q, in %v playlists", getTitles(matrix, popularRows), counts)
	}
}

func TestArticleCorrelations(t *testing.T) {
	type publishedValue struct {
		r       float64
		feature string
	}
	pca := []publishedValue{
		{0.69, "speechiness"},
		{-0.56, "loudness"},
		{0.43, "valence"},
		{0.4, "acousticness"},
		{0.39, "energy"},
	}
	speechiness, loudness := publishedValue{0.72, "speechiness"}, publishedValue{-0.57, "loudness"}
	valence := publishedValue{0.41, "valence"}
	const instrumental = "instrumentalness"
	expectedByMethod := map[string]map[int][]publishedValue{
		PCAReduction: {1: append(pca[:4:4], publishedValue{-0.38, "energy"}), 3: pca, 9: pca, 27: pca, 81: pca},
		AgglomerationReduction: {
			1: {
				{0.41, "energy"},
				{0.4, "loudness"},
				{-0.39, "acousticness"},
				{-0.29, "speechiness"},
				{-0.14, "valence"},
			},
			3:  {speechiness, loudness, valence, {-0.41, "energy"}, {0.4, "loudness"}},
			9:  {speechiness, loudness, {0.42, "energy"}, valence, {-0.41, "energy"}},
			27: {speechiness, loudness, valence, {-0.41, "energy"}, {0.4, "energy"}},
			81: {speechiness, {0.58, instrumental}, loudness, {0.52, instrumental}, {0.41, instrumental}},
		},
	}
	correlations := mustAnalyze(t, readArticleMatrix(t), articleOptions).Correlations
	checkedCount := 0
	isTFIDF := func(r Reduction) bool { return r.Weighting == TFIDFWeighting }
	for _, reduction := range sliceutil.Filter(correlations.Reductions, isTFIDF) {
		for rank, expected := range expectedByMethod[reduction.Method][reduction.Size] {
			correlation := reduction.Correlations[rank]
			actual := publishedValue{correlation.R, scrape.FeatureNames[correlation.Feature]}
			if reduction.Method == PCAReduction { // A component's sign is arbitrary.
				actual.r = math.Copysign(actual.r, expected.r)
			}
			checkedCount++
			if actual.feature != expected.feature || !approximatelyEqual(actual.r, expected.r, 0.005) {
				t.Errorf("%s %d, rank %d: got %v, expected %v", reduction.Method, reduction.Size, rank+1, actual,
					expected)
			}
		}
	}
	if checkedCount != 50 {
		t.Errorf("checked %d correlations, expected 50", checkedCount)
	}
	top, _ := correlations.FindStrongest(Robust, RareSongsOnly)
	if top.Robustness != RareSongsOnly || !approximatelyEqual(top.Spearman, 0.42, 0.005) ||
		!approximatelyEqual(top.RCommon, 0.2, 0.005) {
		t.Errorf("strongest correlation = %+v", top)
	}
}

func TestArticleClusters(t *testing.T) {
	matrix := readArticleMatrix(t)
	experiments := mustAnalyze(t, matrix, articleOptions).Clusterings.Experiments
	// scikit-learn's lowest inertia of ten starts, to two decimals. The first bound is stricter than that.
	for i, maxInertia := range []float64{85, 141.155, 34.565, 116.245, 5.855, 49.625} {
		if experiments[i].Inertia > maxInertia {
			t.Errorf("%s: inertia %v, expected at most %v", experiments[i].Name, experiments[i].Inertia, maxInertia)
		}
	}
	dominated := sliceutil.Filter(experiments[0].Clusters, func(c Cluster) bool { return c.DominantPlaylist >= 0 })
	if len(dominated) != 1 ||
		!strings.Contains(strings.Join(getTitles(matrix, dominated[0].RepresentativeRows), ""), "Skit") {
		t.Errorf("clusters with a dominant playlist: %v, expected only the skits", dominated)
	}
}

func TestArticlePath(t *testing.T) {
	matrix, options := readArticleMatrix(t), articleOptions
	options.Steps, options.Paths = 10, [][]string{{"love lockdown", "Lost In The World"}}
	titles := getTitles(matrix, mustAnalyze(t, matrix, options).Paths[0].Rows)
	if !slices.Equal(titles, []string{"Love Lockdown", "Paranoid", "Lost In The World"}) {
		t.Errorf("path = %q", titles)
	}
}

func TestShuffledFeaturesAreRarelySignificant(t *testing.T) {
	const runCount = 60
	matrix, random, significantCount := readArticleMatrix(t), rand.New(rand.NewPCG(1, 2)), 0
	songs := matrix.Songs.List()
	for range runCount {
		random.Shuffle(len(songs),
			func(i, j int) { songs[i].Features, songs[j].Features = songs[j].Features, songs[i].Features })
		correlations, err := newAnalyzer(matrix, articleOptions).computeCorrelations()
		if err != nil {
			t.Fatal(err)
		}
		if correlations.HasSignificant() {
			significantCount++
		}
	}
	if significantCount > runCount/20 {
		t.Errorf("%d of %d runs have a significant correlation", significantCount, runCount)
	}
}
