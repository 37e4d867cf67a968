package crossval

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// A ConfusionMatrix counts songs by true label (row) and predicted label (column). An extra last column counts the
// songs without a prediction.
type ConfusionMatrix [][]float64

// NewConfusionMatrix counts the pairs of labels and predicted. The predicted label genreCount means no prediction.
func NewConfusionMatrix(labels, predicted []int, genreCount int) ConfusionMatrix {
	c := make(ConfusionMatrix, genreCount)
	for g := range c {
		c[g] = make([]float64, genreCount+1)
	}
	for i, label := range labels {
		c[label][predicted[i]]++
	}
	return c
}

// Support returns the number of songs whose true label is g.
func (c ConfusionMatrix) Support(g int) float64 { return floats.Sum(c[g]) }

// CountPredictions returns the number of songs whose predicted label is g.
func (c ConfusionMatrix) CountPredictions(g int) float64 {
	n := 0.0
	for _, row := range c {
		n += row[g]
	}
	return n
}

// Precision returns TP / (TP + FP) for label g, or NaN if g is never predicted.
func (c ConfusionMatrix) Precision(g int) float64 { return c[g][g] / c.CountPredictions(g) }

// Recall returns TP / (TP + FN) for label g, or NaN if its support is 0.
func (c ConfusionMatrix) Recall(g int) float64 { return c[g][g] / c.Support(g) }

// F1 returns 2TP / (2TP + FP + FN) for label g, or NaN if g neither occurs nor is predicted.
func (c ConfusionMatrix) F1(g int) float64 {
	return 2 * c[g][g] / (c.Support(g) + c.CountPredictions(g))
}

// Accuracy returns the fraction of songs with a correct prediction.
func (c ConfusionMatrix) Accuracy() float64 {
	correct, total := 0.0, 0.0
	for g := range c {
		correct, total = correct+c[g][g], total+c.Support(g)
	}
	return correct / total
}

// MacroF1 returns the mean F1 of the labels that occur or are predicted, as in scikit-learn.
func (c ConfusionMatrix) MacroF1() float64 {
	sum, genreCount := 0.0, 0.0
	for g := range c {
		if f1 := c.F1(g); !math.IsNaN(f1) {
			sum, genreCount = sum+f1, genreCount+1
		}
	}
	return sum / genreCount
}
