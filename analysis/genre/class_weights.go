package genre

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// computeDecisionScores returns the values by which genres are ranked: the probabilities p times ClassWeights or,
// without class weights, the scores of the single base classifier.
func (b *stackingModel) computeDecisionScores(scores, p []float64) []float64 {
	if len(b.ClassWeights) == 0 {
		return scores
	}
	return floats.MulTo(make([]float64, len(p)), p, b.ClassWeights)
}

// findTopTwo returns the indexes of the two largest values. len(values) must be at least 2.
func findTopTwo(values []float64) (first, second int) {
	first = floats.MaxIdx(values)
	rest := slices.Clone(values)
	rest[first] = math.Inf(-1)
	return first, floats.MaxIdx(rest)
}

// fitClassWeights maximizes by coordinate ascent the expected macro-F1 under the probabilities p (songs × genres).
// Unlike the observed macro-F1, the expectation is smooth enough to optimize on a small sample.
func fitClassWeights(p [][]float64, genreCount int) []float64 {
	classWeights, sizes := slices.Repeat([]float64{1}, genreCount), make([]float64, genreCount)
	for _, row := range p {
		floats.Add(sizes, row)
	}
	bestOtherGenres := make([]int, len(p))
	computeExpectedF1 := func(g int, classWeight float64) float64 {
		correct, predicted := make([]float64, genreCount), make([]float64, genreCount)
		for i, row := range p {
			choice := bestOtherGenres[i]
			if row[g]*classWeight > row[choice]*classWeights[choice] {
				choice = g
			}
			correct[choice], predicted[choice] = correct[choice]+row[choice], predicted[choice]+1
		}
		floats.Add(predicted, sizes)
		floats.AddConst(math.SmallestNonzeroFloat64, predicted) // Avoids 0/0 if a genre's probability underflows.
		floats.Div(correct, predicted)
		return floats.Sum(correct)
	}
	decisionScores := make([]float64, genreCount)
	for _, step := range []float64{1.3, 1.1, 1.05} {
		for g := range genreCount {
			for i, row := range p {
				floats.MulTo(decisionScores, row, classWeights)[g] = -1
				bestOtherGenres[i] = floats.MaxIdx(decisionScores)
			}
			best, bestF1 := classWeights[g], computeExpectedF1(g, classWeights[g])
			for _, steps := range []float64{-1, 1, -2, 2, -3, 3} {
				classWeight := classWeights[g] * math.Pow(step, steps)
				if f1 := computeExpectedF1(g, classWeight); f1 > bestF1 {
					best, bestF1 = classWeight, f1
				}
			}
			classWeights[g] = best
		}
	}
	return classWeights
}
