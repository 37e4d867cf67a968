package genre

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/playmine/playmine/internal/parallel"
)

// A network is a multilayer perceptron with one hidden ReLU layer. Its output is added to the logits of the stacking
// model, to capture interactions between the scores of the base classifiers.
type network struct {
	Hidden [][]float64 // A row for each input, and then the biases.
	Output [][]float64 // A row for each genre.
}

// addOutput adds the output for inputs to logits, and stores the hidden activations in units.
func (n *network) addOutput(logits, units, inputs []float64) {
	copy(units, n.Hidden[len(inputs)])
	for index, input := range inputs {
		floats.AddScaled(units, input, n.Hidden[index])
	}
	for u := range units {
		units[u] = max(units[u], 0)
	}
	for g := range logits {
		logits[g] += floats.Dot(units, n.Output[g])
	}
}

// fitNetworks sets b.Networks to an averaged ensemble of networks fitted to the out-of-fold scores.
func (b *stackingModel) fitNetworks(scores [][]float64, labels []int, seed uint64) {
	const networks, inputSize = 4, 0.7
	genreCount := len(b.Biases)
	// The scores of the base classifiers differ tenfold in scale, so SGD runs on standardized inputs.
	scales := make([]float64, len(scores[0]))
	for m := range b.Weights {
		squares := 1.0
		for _, row := range scores {
			squares += floats.Dot(row[m*genreCount:][:genreCount], row[m*genreCount:][:genreCount])
		}
		floats.AddConst(
			inputSize*math.Sqrt(float64(genreCount*len(scores))/squares),
			scales[m*genreCount:][:genreCount],
		)
	}
	inputs, logits := make([][]float64, len(scores)), make([][]float64, len(scores))
	for i, row := range scores {
		inputs[i], logits[i] = floats.MulTo(make([]float64, len(row)), row, scales), b.computeLogits(row)
	}
	b.Networks = make([]network, networks)
	parallel.For(networks, func(k int) {
		n := fitNetwork(inputs, logits, labels, rand.New(rand.NewPCG(seed, 4+uint64(k))))
		for index, scale := range scales {
			floats.Scale(scale, n.Hidden[index])
		}
		for _, row := range n.Output {
			floats.Scale(1.0/networks, row)
		}
		b.Networks[k] = n
	})
}

// fitNetwork minimizes the log loss of logits plus the network output by SGD, with a linearly decaying learning rate.
// The initial output is zero.
func fitNetwork(inputs, logits [][]float64, labels []int, random *rand.Rand) network {
	const unitCount, epochCount, initialRate, weightDecay = 32, 15, 0.01, 10
	const maxMeanSquare = 4 // Of an input vector that takes a full step. The average is about 0.5.
	width, genreCount := len(inputs[0]), len(logits[0])
	n := network{make([][]float64, width+1), make([][]float64, genreCount)}
	for index := range n.Hidden {
		for range unitCount {
			n.Hidden[index] = append(n.Hidden[index], random.NormFloat64()/math.Sqrt(float64(width)))
		}
	}
	for g := range n.Output {
		n.Output[g] = make([]float64, unitCount)
	}
	p, units, change := make([]float64, genreCount), make([]float64, unitCount), make([]float64, unitCount)
	for epoch := range epochCount {
		rate := initialRate * (1 - float64(epoch)/float64(epochCount))
		for _, row := range append(n.Hidden[:width:width], n.Output...) {
			floats.Scale(1-rate*weightDecay, row)
		}
		for _, i := range random.Perm(len(inputs)) {
			copy(p, logits[i])
			n.addOutput(p, units, inputs[i])
			softmax(p)
			p[labels[i]]--
			// Limiting the step for an outlier, such as a very long song, keeps SGD from diverging.
			step := rate * min(1, maxMeanSquare*float64(width)/floats.Dot(inputs[i], inputs[i]))
			clear(change)
			for g, row := range n.Output {
				floats.AddScaled(change, -step*p[g], row)
				floats.AddScaled(row, -step*p[g], units)
			}
			for u, unit := range units {
				if unit == 0 {
					change[u] = 0
				}
			}
			for index, input := range inputs[i] {
				floats.AddScaled(n.Hidden[index], input, change)
			}
			floats.Add(n.Hidden[width], change)
		}
	}
	return n
}
