package main

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/blas/gonum"

	"github.com/playmine/playmine/analysis/continuation"
	"github.com/playmine/playmine/analysis/continuation/internal/ranker"
)

const (
	hiddenUnitCount  = 32
	epochCount       = 12
	batchSize        = 32
	peakLearningRate = 0.015
	weightDecay      = 0.003
)

// newNetwork returns a network whose parameters are zero.
func newNetwork() *ranker.Network {
	network := &ranker.Network{Features: continuation.ListFeatureNames(), Units: make([]ranker.Unit, hiddenUnitCount)}
	for i := range network.Units {
		network.Units[i].Weights = make([]float32, len(network.Features))
	}
	return network
}

func listParameters(network *ranker.Network) (parameters []*float32) {
	for i := range network.Units {
		unit := &network.Units[i]
		for j := range unit.Weights {
			parameters = append(parameters, &unit.Weights[j])
		}
		parameters = append(parameters, &unit.Bias, &unit.OutputWeight)
	}
	return parameters
}

// runAdam returns the network that minimizes the sum of the examples' losses, by Adam with decoupled weight decay.
// The learning rate rises linearly over the first 2% of the steps, and then falls linearly to zero.
func runAdam(examples []trainingExample, random *rand.Rand) *ranker.Network {
	network, gradient := newNetwork(), newNetwork()
	parameters, derivatives := listParameters(network), listParameters(gradient)
	for _, parameter := range parameters {
		*parameter = float32(0.2 * random.NormFloat64())
	}
	firstMoments, secondMoments := make([]float64, len(parameters)), make([]float64, len(parameters))
	stepCount := epochCount * len(examples)
	for step := range stepCount {
		if step%len(examples) == 0 {
			examples = cloneShuffled(examples, random)
		}
		addGradient(gradient, network, &examples[step%len(examples)])
		if step%batchSize != batchSize-1 {
			continue
		}
		progress := float64(step) / float64(stepCount)
		learningRate := peakLearningRate * min(50*progress, 1-progress)
		for i, parameter := range parameters {
			derivative := float64(*derivatives[i])
			firstMoments[i] += 0.1 * (derivative - firstMoments[i])
			secondMoments[i] += 0.01 * (derivative*derivative - secondMoments[i])
			update := firstMoments[i]/(math.Sqrt(secondMoments[i])+1e-6) + weightDecay*float64(*parameter)
			*parameter -= float32(learningRate * update)
			*derivatives[i] = 0
		}
	}
	return network
}

// addGradient adds the gradient of the example's loss to gradient. The loss is example.weight times the mean of
// -ln p over the positive candidates, where p is the softmax of the scores.
func addGradient(gradient, network *ranker.Network, example *trainingExample) {
	scoreGradients := computeScoreGradients(network.Score(nil, example.features), example)
	values := make([]float32, len(scoreGradients)) // A unit's preactivations, and then the gradients by them.
	for i := range network.Units {
		unit, unitGradient := &network.Units[i], &gradient.Units[i]
		unit.ComputePreactivations(values, example.features)
		for candidate, preactivation := range values {
			values[candidate] = 0
			if preactivation > 0 {
				unitGradient.OutputWeight += scoreGradients[candidate] * preactivation
				values[candidate] = scoreGradients[candidate] * unit.OutputWeight
				unitGradient.Bias += values[candidate]
			}
		}
		for j, featureValues := range example.features {
			unitGradient.Weights[j] += gonum.Implementation{}.Sdot(len(values), values, 1, featureValues, 1)
		}
	}
}

// computeScoreGradients overwrites scores with the derivative of the loss by each score. It subtracts the maximum
// score before exponentiating, because a float32 overflows above e^88.
func computeScoreGradients(scores []float32, example *trainingExample) []float32 {
	maxScore, total := slices.Max(scores), float32(0)
	for i, score := range scores {
		scores[i] = example.sampleWeights[i] * float32(math.Exp(float64(score-maxScore)))
		total += scores[i]
	}
	for i := range scores {
		scores[i] /= total
		if i < example.positiveCount {
			scores[i] -= 1 / float32(example.positiveCount)
		}
		scores[i] *= float32(example.weight)
	}
	return scores
}
