package continuation

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/stat"

	"github.com/playmine/playmine/internal/parallel"
	"github.com/playmine/playmine/internal/sliceutil"
	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/merge"
)

// ErrTooFewPlaylists means that the training part or the held-out part of a split is empty.
var ErrTooFewPlaylists = errors.New("too few playlists to evaluate")

// evaluationSeedSizes are the numbers of songs that successive held-out playlists show.
var evaluationSeedSizes = []int{1, 5, 10, 25}

// Evaluation holds the accuracy of each model on the hidden songs of held-out playlists.
type Evaluation struct {
	TrainingCount, HeldOutCount int
	DuplicateCount              int // See Split.
	Models                      []ModelScore
}

// Metrics holds the metrics of the RecSys Challenge 2018, without its partial credit for the right artist.
type Metrics struct {
	RPrecision float64 // The precision among as many suggestions as there are hidden songs.
	NDCG       float64 // The normalized discounted cumulative gain.
	Clicks     float64 // The number of pages of ten suggestions before the first hit.
}

// ModelScore holds the metrics of one model over the held-out playlists.
type ModelScore struct {
	Name              string
	Mean              Metrics
	NDCGStandardError float64 // NaN for one playlist.
}

// Evaluate holds out a random sample of playlists, and scores the baselines and the default model on their hidden
// songs. The models see only the other playlists.
func Evaluate(
	ctx context.Context, playlists []scrape.Playlist, catalog *merge.Catalog, options Options, seed uint64,
) (*Evaluation, error) {
	if err := validateTop(options.Top); err != nil {
		return nil, err
	}
	split := SplitPlaylists(playlists, catalog, rand.New(rand.NewPCG(seed, 0)))
	if len(split.HeldOut) == 0 || len(split.Training) == 0 {
		return nil, ErrTooFewPlaylists
	}
	index := newCorpusIndex(NewCorpus(split.Training, catalog), options)
	queries, hiddenSets := index.buildTestQueries(split.HeldOut, evaluationSeedSizes)
	evaluation := &Evaluation{
		TrainingCount: len(split.Training), HeldOutCount: len(split.HeldOut), DuplicateCount: split.DuplicateCount,
	}
	addModel := func(name string, rankSongs func(query int) []int32) {
		metrics := make([]Metrics, len(queries))
		parallel.For(len(metrics), func(i int) {
			metrics[i] = computeMetrics(rankSongs(i), hiddenSets[i], options.Top)
		})
		evaluation.Models = append(evaluation.Models, summarizeMetrics(name, metrics))
	}
	batch := newQueryBatch(index, queries, options.Top)
	if err := batch.visitBaselines(ctx, seed, addModel); err != nil {
		return nil, err
	}
	rankings, err := batch.rankSongs(ctx)
	if err != nil {
		return nil, err
	}
	addModel("default", func(query int) []int32 { return rankings[query] })
	return evaluation, nil
}

// rankSongs returns the default model's song indexes for each query, the best first.
func (b *queryBatch) rankSongs(ctx context.Context) ([][]int32, error) {
	rankings := make([][]int32, len(b.queries))
	err := b.rankCandidates(ctx, func(i int, scorer *queryScorer, ranking []int32) {
		rankings[i] = sliceutil.Map(ranking, func(index int32) int32 { return scorer.candidates[index].entry.song })
	})
	return rankings, err
}

// computeMetrics scores the first top songs of ranking, which must have no repeats.
func computeMetrics(ranking []int32, hidden songSet, top int) Metrics {
	const pageSize = 10
	computeGain := func(index int) float64 { return 1 / math.Log2(float64(index+2)) }
	idealGain := 0.0
	for index := range min(len(hidden), top) {
		idealGain += computeGain(index)
	}
	metrics := Metrics{Clicks: math.Ceil(float64(top)/pageSize) + 1}
	for index, song := range sliceutil.Take(ranking, top) {
		if !hidden[song] {
			continue
		}
		if index < len(hidden) {
			metrics.RPrecision += 1 / float64(len(hidden))
		}
		metrics.NDCG += computeGain(index) / idealGain
		metrics.Clicks = min(metrics.Clicks, float64(index/pageSize))
	}
	return metrics
}

func summarizeMetrics(name string, metrics []Metrics) ModelScore {
	ndcg := sliceutil.Map(metrics, func(m Metrics) float64 { return m.NDCG })
	return ModelScore{
		Name: name,
		Mean: Metrics{
			RPrecision: stat.Mean(sliceutil.Map(metrics, func(m Metrics) float64 { return m.RPrecision }), nil),
			NDCG:       stat.Mean(ndcg, nil),
			Clicks:     stat.Mean(sliceutil.Map(metrics, func(m Metrics) float64 { return m.Clicks }), nil),
		},
		NDCGStandardError: stat.StdErr(stat.StdDev(ndcg, nil), float64(len(ndcg))),
	}
}
