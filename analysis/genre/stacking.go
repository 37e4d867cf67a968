package genre

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/optimize"
	"gonum.org/v1/gonum/stat"
)

// A stackingModel converts the scores of one or more base classifiers to probabilities:
//
//	softmax(Σ Weights[m] × scores of classifier m + Biases + Σ network outputs)
type stackingModel struct {
	Weights  []float64 // Indexed by base classifier.
	Biases   []float64 // Indexed by genre.
	Networks []network
	// ClassWeights is optional. If set, the prediction is the genre that maximizes probability × class weight.
	ClassWeights []float64
}

// concatenateScores returns the mean-centered scores of every base classifier for song, as one vector.
func concatenateScores(scores [][][]float64, song int) []float64 {
	var row []float64
	for _, classifierScores := range scores {
		row = append(row, classifierScores[song]...)
		floats.AddConst(-stat.Mean(classifierScores[song], nil), row[len(row)-len(classifierScores[song]):])
	}
	return row
}

// computeLogits returns the logit of each genre for scores, a result of concatenateScores.
func (b *stackingModel) computeLogits(scores []float64) []float64 {
	logits := slices.Clone(b.Biases)
	for m, weight := range b.Weights {
		floats.AddScaled(logits, weight, scores[m*len(logits):][:len(logits)])
	}
	for _, n := range b.Networks {
		n.addOutput(logits, make([]float64, len(n.Hidden[0])), scores)
	}
	return logits
}

func (b *stackingModel) computeProbabilities(scores []float64) []float64 {
	p := b.computeLogits(scores)
	softmax(p)
	return p
}

// fitStackingModel minimizes the log loss of the out-of-fold scores plus an L2 penalty on weights − prior and on the
// biases. The penalty is independent of len(scores), so a small training set stays close to prior.
func fitStackingModel(scores [][]float64, labels []int, genreCount int, prior []float64) *stackingModel {
	const weightPenalty, biasPenalty = 2, 1
	unflatten := func(x []float64) *stackingModel {
		return &stackingModel{Weights: x[:len(prior)], Biases: x[len(prior):]}
	}
	start := append(slices.Clone(prior), make([]float64, genreCount)...)
	penalties := append(
		slices.Repeat([]float64{weightPenalty}, len(prior)),
		slices.Repeat([]float64{biasPenalty}, genreCount)...)
	loss := func(x, gradient []float64) (sum float64) {
		for index := range x {
			gradient[index] = penalties[index] * (x[index] - start[index])
			sum += gradient[index] * (x[index] - start[index]) / 2
		}
		b, gradientModel := unflatten(x), unflatten(gradient)
		for i, row := range scores {
			p := b.computeProbabilities(row)
			sum -= math.Log(max(p[labels[i]], math.SmallestNonzeroFloat64))
			p[labels[i]]--
			floats.Add(gradientModel.Biases, p)
			for m := range prior {
				gradientModel.Weights[m] += floats.Dot(p, row[m*genreCount:][:genreCount])
			}
		}
		floats.Scale(1/float64(len(scores)+1), gradient)
		return sum / float64(len(scores)+1)
	}
	return unflatten(minimizeLoss(loss, start))
}

// minimizeLoss runs L-BFGS from start on a convex loss, which also writes its gradient.
func minimizeLoss(loss func(x, gradient []float64) float64, start []float64) []float64 {
	var last []float64
	var value float64
	gradient := make([]float64, len(start))
	evaluate := func(x []float64) float64 {
		if !slices.Equal(x, last) {
			last, value = slices.Clone(x), loss(x, gradient)
		}
		return value
	}
	problem := optimize.Problem{Func: evaluate, Grad: func(dst, x []float64) { evaluate(x); copy(dst, gradient) }}
	// An error means that the line search made no progress; result.X is still the best point found.
	result, _ := optimize.Minimize(
		problem,
		start,
		&optimize.Settings{GradientThreshold: 1e-4, MajorIterations: 100},
		&optimize.LBFGS{},
	)
	return result.X
}
