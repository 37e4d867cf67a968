package genre

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// logistic is multinomial logistic regression. It minimizes
//
//	½ Σ (weight / ratio)² + cost × Σ song's weight × its log loss
//
// where each ratio is 1, or a naive Bayes log-count ratio (Wang and Manning, 2012).
type logistic struct {
	cost         float64
	balance      float64 // The loss of a song is weighted by (size of its genre)^−balance.
	useLogRatios bool
}

// solve uses stochastic dual coordinate ascent (Shalev-Shwartz and Zhang, 2013),
// which needs about ten passes over text, and no learning rate. Each song has
// a residual, and the weights stay equal to Σ cost × residual × features.
func (l logistic) solve(t *trainingSet, d designMatrix, rows []int) []float32 {
	const maxEpochs, tolerance = 100, 0.03
	stride := padToLanes(t.genreCount)
	weights := make([]float32, d.columns*stride)
	var squares []float32
	if l.useLogRatios {
		squares = computeSquaredLogRatios(t, d, rows)
	}
	costs, steps := l.computeCosts(t, rows), make([]float64, len(t.allRows))
	for _, i := range rows {
		// The curvature of the log loss is at most ½, so this step size never overshoots.
		steps[i] = 1 / (1 + costs[i]*computeSquaredNorm(d.rows[i], squares, t.genreCount)/2)
	}

	residuals := make([]float64, len(t.allRows)*t.genreCount)
	p, change := make([]float64, t.genreCount), make([]float32, stride)
	random, order := rand.New(rand.NewPCG(t.seed, 1)), slices.Clone(rows)
	for range maxEpochs {
		random.Shuffle(len(order), func(a, b int) { order[a], order[b] = order[b], order[a] })
		gaps := 0.0
		for _, i := range order {
			computeScores(p, d.rows[i], weights)
			softmax(p)
			p[t.labels[i]]--
			residual := residuals[i*t.genreCount:]
			for g := range p {
				gap := -p[g] - residual[g]
				gaps += math.Abs(gap)
				residual[g] += steps[i] * gap
				change[g] = float32(costs[i] * steps[i] * gap)
			}
			addOuterProduct(weights, d.rows[i], change, squares)
		}
		if gaps < tolerance*float64(len(rows)) {
			break
		}
	}
	return weights
}

// computeCosts returns the loss weight of each song, indexed by row. The mean over rows is l.cost.
func (l logistic) computeCosts(t *trainingSet, rows []int) []float64 {
	sizes, costs := t.sumGenreWeights(rows), make([]float64, len(t.allRows))
	for _, i := range rows {
		costs[i] = t.weights[i] / math.Pow(sizes[t.labels[i]], l.balance)
	}
	floats.Scale(l.cost*float64(len(rows))/floats.Sum(costs), costs)
	return costs
}

// computeSquaredNorm returns the maximum over genres of the squared norm of song, scaled by squares if that is not
// nil.
func computeSquaredNorm(song []feature, squares []float32, genreCount int) float64 {
	sums := make([]float64, genreCount)
	for _, f := range song {
		square := float64(f.value * f.value)
		if squares == nil {
			sums[0] += square
			continue
		}
		for g, ratio := range squares[int(f.column)*padToLanes(genreCount):][:genreCount] {
			sums[g] += square * float64(ratio)
		}
	}
	return slices.Max(sums)
}

// addOuterProduct adds the outer product of song and change to weights, scaled elementwise by squares if not nil.
func addOuterProduct(weights []float32, song []feature, change, squares []float32) {
	stride := len(change)
	for g := 0; g < stride; g += laneCount {
		a, b, c, d := change[g], change[g+1], change[g+2], change[g+3]
		for _, f := range song {
			index := int(f.column)*stride + g
			w, v := weights[index:index+laneCount:index+laneCount], f.value
			if squares == nil {
				w[0], w[1], w[2], w[3] = w[0]+v*a, w[1]+v*b, w[2]+v*c, w[3]+v*d
			} else {
				s := squares[index : index+laneCount : index+laneCount]
				w[0], w[1], w[2], w[3] = w[0]+v*a*s[0], w[1]+v*b*s[1], w[2]+v*c*s[2], w[3]+v*d*s[3]
			}
		}
	}
}

// softmax converts scores to probabilities in place.
func softmax(scores []float64) {
	maxScore := floats.Max(scores)
	for g := range scores {
		scores[g] = math.Exp(scores[g] - maxScore)
	}
	floats.Scale(1/floats.Sum(scores), scores)
}
