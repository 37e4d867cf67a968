package genre

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// sumFeatureWeights returns the total sample weight of the rows that have each feature, as features × genres.
// The sums are float64: in float32, rounding makes the sum of a feature that is in every row exceed the total weight.
func sumFeatureWeights(t *trainingSet, d designMatrix, rows []int) []float64 {
	sums := make([]float64, d.columns*t.genreCount)
	for _, i := range rows {
		for _, f := range d.rows[i] {
			sums[int(f.column)*t.genreCount+t.labels[i]] += t.weights[i]
		}
	}
	return sums
}

// fitNaiveBayes returns the weights of Bernoulli naive Bayes, with P(term | genre) = (n + α) / (size + α + β), where
// n is the weight of the genre's songs with the term and size that of all its songs. The mean of the Beta(α, β) prior
// is the term's overall rate, and min(α, β) = 1. Thus neither a rare term nor the absence of a nearly universal one
// favors small genres. A term that occurs in no row has weight 0.
func fitNaiveBayes(t *trainingSet, d designMatrix, rows []int) []float32 {
	stride, sizes := padToLanes(t.genreCount), t.sumGenreWeights(rows)
	sums, total := sumFeatureWeights(t, d, rows), floats.Sum(sizes)
	weights, intercepts := make([]float32, d.columns*stride), make([]float64, t.genreCount)
	for j := range d.columns - 1 {
		row := sums[j*t.genreCount:][:t.genreCount]
		frequency := floats.Sum(row)
		if frequency == 0 {
			continue
		}
		odds := frequency / (max(total-frequency, 0) + 1)
		alpha, beta := max(odds, 1), max(1/odds, 1)
		for g, n := range row {
			present, absent := n+alpha, max(sizes[g]-n, 0)+beta
			weights[j*stride+g] = float32(math.Log(present / absent))
			intercepts[g] += math.Log(absent / (present + absent))
		}
	}
	for g, intercept := range intercepts {
		weights[(d.columns-1)*stride+g] = float32((intercept + math.Log((sizes[g]+1)/total)) / biasFeatureValue)
	}
	return weights
}

// computeSquaredLogRatios returns ln²(relative frequency of a feature in a genre / in the other genres), with add-one
// smoothing, in the layout of linearClassifier.Weights. The value for the bias is 1.
func computeSquaredLogRatios(t *trainingSet, d designMatrix, rows []int) []float32 {
	stride, sums := padToLanes(t.genreCount), sumFeatureWeights(t, d, rows)
	sizes := make([]float64, t.genreCount)
	for index, n := range sums {
		sizes[index%t.genreCount] += n
	}
	total, squares := floats.Sum(sizes), make([]float32, d.columns*stride)
	for j := range d.columns {
		row := sums[j*t.genreCount:][:t.genreCount]
		frequency := floats.Sum(row)
		for g, n := range row {
			inside := (n + 1) / (sizes[g] + float64(d.columns))
			outside := (frequency - n + 1) / (total - sizes[g] + float64(d.columns))
			ratio := math.Log(inside / outside)
			if j == d.columns-1 {
				ratio = 1
			}
			squares[j*stride+g] = float32(ratio * ratio)
		}
	}
	return squares
}
