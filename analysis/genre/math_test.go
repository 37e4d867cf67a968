package genre

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/playmine/playmine/analysis/genre/demolyrics"
	"github.com/playmine/playmine/analysis/genre/internal/crossval"
	"github.com/playmine/playmine/embed"
	"github.com/playmine/playmine/embed/text"
	"github.com/playmine/playmine/internal/sliceutil"
	"github.com/playmine/playmine/internal/testenv"
)

func TestFoldsPartitionArtists(t *testing.T) {
	testenv.CheckProperty(t, func(t *rapid.T) {
		artists := append(rapid.SliceOfN(rapid.IntRange(0, 12), 0, 60).Draw(t, "artists"), 0, 1)
		labels := rapid.SliceOfN(rapid.IntRange(0, 2), len(artists), len(artists)).Draw(t, "labels")
		var validationRows []int
		for _, f := range crossval.SplitFolds(artists, labels, 3, rapid.Uint64().Draw(t, "seed")) {
			validationRows = append(validationRows, f.ValidationRows...)
			for _, i := range f.ValidationRows {
				if slices.Contains(sliceutil.SelectByIndex(artists, f.TrainRows), artists[i]) ||
					len(f.TrainRows)+len(f.ValidationRows) != len(artists) {
					t.Fatalf("bad fold %v", f)
				}
			}
		}
		slices.Sort(validationRows)
		if !slices.Equal(validationRows, sliceutil.MakeRange(len(artists))) {
			t.Fatalf("held out %v", validationRows)
		}
	})
}

func TestGroupByArtistIgnoresFeaturedArtists(t *testing.T) {
	songs := []Song{
		{Artist: "The Zoës"},
		{Artist: "zoes feat. B"},
		{Artist: "Zoes & the Bs"},
		{Artist: "B"},
		{Lyrics: "x"},
		{Lyrics: "y"},
		{Lyrics: "x"},
		{Artist: "Zoes, B"},
		{Artist: "B;Zoes"},
	}
	if got, expected := crossval.GroupByArtist(songs), []int{0, 0, 0, 1, 2, 3, 2, 0, 1}; !slices.Equal(got, expected) {
		t.Errorf("got %v, expected %v", got, expected)
	}
}

func TestCalibrationCorrectsHighAndLowProbabilities(t *testing.T) {
	accuracy := map[float64]float64{0.2: 0.25, 0.5: 0.7, 0.99: 0.8}
	var a outOfFoldPredictions
	for _, p := range []float64{0.2, 0.5, 0.99} {
		for i := range 1000 {
			a.labels, a.probabilities = append(a.labels, 0), append(a.probabilities, p)
			a.predicted = append(a.predicted, min(i/int(1000*accuracy[p]), 1))
		}
	}
	c := fitCalibration(a)
	for p, expected := range accuracy {
		if got := c.computeConfidence(p); math.Abs(got-expected) > 0.02 {
			t.Errorf("%v becomes %.3f, expected %v", p, got, expected)
		}
	}
}

func TestMetricsMatchHandCalculation(t *testing.T) {
	// F1 is 2·2/(3+3) for genre 0, 2·1/(2+2) for 1, and 0 for 2, whose song is unknown. Genre 3 never occurs.
	c := crossval.NewConfusionMatrix([]int{0, 0, 0, 1, 1, 2}, []int{0, 0, 1, 1, 0, 4}, 4)
	got, expected := []float64{
		c.MacroF1(),
		c.Accuracy(),
		c.Precision(1),
		c.Recall(0),
	}, []float64{
		7.0 / 18,
		0.5,
		0.5,
		2.0 / 3,
	}
	if !floats.EqualApprox(got, expected, 1e-12) {
		t.Errorf("got %v, expected %v", got, expected)
	}
}

func TestSimilaritiesMatchHandCalculation(t *testing.T) {
	counts := embed.FromDense(mat.NewDense(2, 3, []float64{3, 1, 0, 0, 1, 1}))
	query, idf := embed.FromDense(mat.NewDense(1, 3, []float64{2, 0, 0})), []float32{2, 1, 1}
	for s, expected := range map[similarity]float64{
		cosine: 2 / math.Sqrt(5), countedCosine: 6 / math.Sqrt(37), jaccard: 0.5,
		bm25: 3 * 2.2 / (3 + 1.2*(0.25+0.75*4/3)),
	} {
		l := newKNNIndex(searchConfig{Similarity: s}, counts, idf, []int{0, 1}, 2)
		if neighborLists := l.findNearest(l.weightQueries(query), 2)[0]; len(neighborLists) != 1 ||
			math.Abs(neighborLists[0].Similarity-expected) > 1e-12 {
			t.Errorf("%v: got %v, expected %v", s, neighborLists, expected)
		}
	}
	if selected := selectTerms(counts, []int{0, 1}, 2, 2); !slices.Equal(selected, []bool{true, false, true}) {
		t.Errorf("chi-squared kept %v, but both genres have the middle term", selected)
	}
}

func TestLogisticReachesTheMinimum(t *testing.T) {
	songs := demolyrics.Generate(1)
	set := newTrainingSet(songs, crossval.NewLabelEncoder(songs), 1)
	set.vectors = fitVocabulary(parseLyrics(songs), []text.Kind{text.Stems})
	l, solver := linearClassifier{Blocks: []featureBlock{{text.Stems, logIDF, 1}}}, logistic{cost: 1, balance: 1}
	d, costs, stride := l.buildDesignMatrix(
		set.vectors,
	), solver.computeCosts(
		set,
		set.allRows,
	), padToLanes(
		set.genreCount,
	)
	loss := func(x, gradient []float64) float64 {
		copy(gradient, x)
		sum, weights, p := floats.Dot(x, x)/2, toFloat32(x), make([]float64, set.genreCount)
		for i, row := range d.rows {
			computeScores(p, row, weights)
			softmax(p)
			sum -= costs[i] * math.Log(p[set.labels[i]])
			p[set.labels[i]]--
			for _, f := range row {
				floats.AddScaled(gradient[int(f.column)*stride:][:set.genreCount], costs[i]*float64(f.value), p)
			}
		}
		return sum
	}
	solved, scratch := make([]float64, d.columns*stride), make([]float64, d.columns*stride)
	best := loss(minimizeLoss(loss, slices.Clone(solved)), scratch)
	for index, weight := range solver.solve(set, d, set.allRows) {
		solved[index] = float64(weight)
	}
	if got := loss(solved, scratch); got > best*1.002 {
		t.Errorf("the loss is %v, but L-BFGS reaches %v", got, best)
	}
}

func TestStackingRecoversWeightsAndUpweightsRareGenre(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	truth := stackingModel{Weights: []float64{2, 0}, Biases: []float64{1.5, -1.5}}
	var scores, p [][]float64
	var labels []int
	for i := range 5000 {
		signal, noise := random.NormFloat64()/2, random.NormFloat64()
		scores = append(scores, []float64{signal, -signal, noise, -noise})
		p, labels = append(p, truth.computeProbabilities(scores[i])), append(labels, 0)
		if random.Float64() < p[i][1] {
			labels[i] = 1
		}
	}
	b := fitStackingModel(scores, labels, 2, []float64{1, 1})
	if !floats.EqualApprox(slices.Concat(b.Weights, b.Biases), slices.Concat(truth.Weights, truth.Biases), 0.1) {
		t.Errorf("got %+v, expected %+v", b, truth)
	}
	if classWeights := fitClassWeights(p, 2); classWeights[1] < 1.3*classWeights[0] {
		t.Errorf("factors %v do not favor the rare genre", classWeights)
	}
}

func TestNetworksLearnXOR(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var scores [][]float64
	var labels []int
	for range 1000 {
		x, y := random.NormFloat64(), 50*random.NormFloat64()
		scores, labels = append(scores, []float64{x, -x, y, -y}), append(labels, int(math.Float64bits(x*y)>>63))
	}
	b, correct := fitStackingModel(scores[:800], labels[:800], 2, []float64{0, 0}), 0
	b.fitNetworks(scores[:800], labels[:800], 1)
	for i := 800; i < len(scores); i++ {
		if floats.MaxIdx(b.computeProbabilities(scores[i])) == labels[i] {
			correct++
		}
	}
	if correct < 180 {
		t.Errorf("right for %d of 200 on whether two classifiers agree", correct)
	}
}
