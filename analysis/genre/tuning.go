package genre

import (
	"context"
	"fmt"
	"slices"

	"github.com/playmine/playmine/analysis/genre/internal/crossval"
	"github.com/playmine/playmine/embed"
	"github.com/playmine/playmine/embed/text"
)

// The candidate values of the hyperparameters that each need a new neighbor search.
var (
	similarities = []similarity{cosine, countedCosine, jaccard, bm25}
	termCounts   = []termCount{10_000, 3000, 1000, 100}
)

// A knnConfig holds all hyperparameters of the kNN classifier.
type knnConfig struct {
	search searchConfig
	vote   voteConfig
}

// A Trial is the cross-validated macro-F1 of one value of one hyperparameter.
type Trial struct {
	Setting, Value string
	MacroF1        float64
	Chosen         bool
}

// A tuner cross-validates kNN hyperparameters, and caches the neighbors of each searchConfig.
type tuner struct {
	trainingSet   *trainingSet
	config        classifierConfig
	cachedMacroF1 map[knnConfig]float64
	best          knnConfig
	depth         int // The number of neighbors to find.
	neighborLists map[searchConfig][][]embed.Neighbor
}

func newTuner(t *trainingSet, r classifierConfig) *tuner {
	return &tuner{
		trainingSet: t, config: r, best: knnConfig{r.search, r.vote}, depth: r.vote.K,
		cachedMacroF1: map[knnConfig]float64{}, neighborLists: map[searchConfig][][]embed.Neighbor{},
	}
}

// computeScores returns the out-of-fold scores of s, indexed by row.
func (u *tuner) computeScores(s knnConfig) [][]float64 {
	if u.neighborLists[s.search] == nil {
		u.neighborLists[s.search] = u.trainingSet.findOutOfFoldNeighbors(s.search, u.depth)
	}
	return u.trainingSet.computeOutOfFoldVotes(u.neighborLists[s.search], s.vote)
}

func (u *tuner) computeMacroF1(s knnConfig) float64 {
	if _, isCached := u.cachedMacroF1[s]; !isCached {
		_, a := u.trainingSet.fitStack([][][]float64{u.computeScores(s)}, u.config)
		u.cachedMacroF1[s] = crossval.NewConfusionMatrix(a.labels, a.predicted, u.trainingSet.genreCount).MacroF1()
	}
	return u.cachedMacroF1[s]
}

// tuneHyperparameters optimizes the hyperparameters by coordinate search, and returns the last curve of each.
func (u *tuner) tuneHyperparameters(ctx context.Context) []Trial {
	ks := []int{1}
	for _, k := range []int{3, 5, 10, 20, 50, 100, 200, 300, 500} {
		if k <= len(u.trainingSet.allRows)/4 {
			ks = append(ks, k)
		}
	}
	u.depth = ks[len(ks)-1]
	u.best.vote.K = min(u.best.vote.K, u.depth)
	sizes := []termCount{0}
	for _, size := range termCounts {
		if int(size) < len(u.trainingSet.vectors.vocabulary.Terms[text.ContentStems]) {
			sizes = append(sizes, size)
		}
	}
	tuneVote := func() []Trial {
		powerCurve := tuneParameter(ctx, u, "similarity power", []float64{2, 0, 1, 3}, &u.best.vote.Power)
		balanceCurve := tuneParameter(ctx, u, "genre balance", []float64{0.5, 0, 1}, &u.best.vote.Balance)
		return slices.Concat(tuneParameter(ctx, u, "k", ks, &u.best.vote.K), powerCurve, balanceCurve)
	}
	tuneVote()
	similarityCurve := tuneParameter(ctx, u, "similarity", similarities, &u.best.search.Similarity)
	termsCurve := tuneParameter(ctx, u, "terms", sizes, &u.best.search.Terms)
	return slices.Concat(tuneVote(), similarityCurve, termsCurve)
}

// tuneParameter sets field, in u.best, to the first of values with the highest macro-F1, and returns all trials.
func tuneParameter[T any](ctx context.Context, u *tuner, setting string, values []T, field *T) []Trial {
	curve, best := make([]Trial, len(values)), 0
	for index, value := range values {
		if ctx.Err() != nil {
			return nil
		}
		*field = value
		curve[index] = Trial{Setting: setting, Value: fmt.Sprint(value), MacroF1: u.computeMacroF1(u.best)}
		if curve[index].MacroF1 > curve[best].MacroF1 {
			best = index
		}
	}
	*field, curve[best].Chosen = values[best], true
	return curve
}
