// Package ranker holds the multilayer perceptron (MLP) that ranks the candidates of a continuation.
package ranker

import (
	_ "embed"
	"encoding/json/v2"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/blas/gonum"
)

// Network is an MLP with one hidden layer of rectified linear units and one linear output.
type Network struct {
	Features []string `json:"features"` // The names of the inputs, in order.
	Units    []Unit   `json:"units"`
}

// Unit is a hidden unit. It adds OutputWeight · max(0, Bias + Weights · features) to the score.
type Unit struct {
	Bias         float32   `json:"bias"`
	OutputWeight float32   `json:"output_weight"`
	Weights      []float32 `json:"weights"`
}

//go:embed weights.json
var weightsJSON []byte

// LoadDefault returns the network that the train command wrote to weights.json.
var LoadDefault = sync.OnceValue(func() *Network {
	var network Network
	if err := json.Unmarshal(weightsJSON, &network); err != nil {
		panic("ranker: invalid weights.json: " + err.Error())
	}
	return &network
})

// Score returns each candidate's log odds, up to an additive constant. features[f][c] is feature f of candidate c.
// The result reuses the capacity of buffer.
func (n *Network) Score(buffer []float32, features [][]float32) []float32 {
	count := len(features[0])
	buffer = slices.Grow(buffer[:0], 2*count)[:2*count]
	scores, activations := buffer[:count], buffer[count:]
	clear(scores)
	for i := range n.Units {
		n.Units[i].ComputePreactivations(activations, features)
		outputWeight := n.Units[i].OutputWeight
		for candidate, activation := range activations {
			scores[candidate] += outputWeight * FastMax(activation, 0)
		}
	}
	return scores
}

// ComputePreactivations sets dst[c] to Bias + Weights · features for each candidate c.
func (u *Unit) ComputePreactivations(dst []float32, features [][]float32) {
	for candidate := range dst {
		dst[candidate] = u.Bias
	}
	for i, values := range features {
		gonum.Implementation{}.Saxpy(len(dst), u.Weights[i], values, 1, dst, 1)
	}
}

// FastMax returns max(a, b) for finite a and non-negative b. It compares the bit patterns, which avoids the
// built-in's NaN handling.
func FastMax(a, b float32) float32 {
	return math.Float32frombits(uint32(max(int32(math.Float32bits(a)), int32(math.Float32bits(b)))))
}
