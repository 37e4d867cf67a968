package analysis

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mathext"
	"gonum.org/v1/gonum/stat"

	"github.com/playmine/playmine/internal/sliceutil"
)

// computeZScores returns values with mean 0 and variance 1, or nil if they differ only by rounding error.
func computeZScores(values []float64) []float64 {
	if len(values) < 2 {
		return nil
	}
	mean, deviation := stat.PopMeanStdDev(values, nil)
	if !(deviation > 1e-10*math.Abs(mean)) {
		return nil
	}
	return sliceutil.Map(values, func(value float64) float64 { return (value - mean) / deviation })
}

// variable holds the three standardized forms in which a variable is correlated. A form without variance, or with
// fewer than three values, is nil.
type variable struct {
	values, ranks, commonValues []float64
}

// newVariable standardizes values. commonIndexes selects the values of common songs.
func newVariable(values []float64, commonIndexes []int) variable {
	standardizeSample := func(sample []float64) []float64 {
		if len(sample) < 3 {
			return nil
		}
		return computeZScores(sample)
	}
	// Rounding to ten significant digits gives values that differ only by rounding error the same rank.
	if maxAbsolute := math.Max(floats.Max(values), -floats.Min(values)); maxAbsolute > 0 {
		values = sliceutil.Map(values, func(value float64) float64 { return math.Round(value/maxAbsolute*1e10) / 1e10 })
	}
	return variable{
		values:       standardizeSample(values),
		ranks:        standardizeSample(sliceutil.ComputeRanks(values)),
		commonValues: standardizeSample(sliceutil.SelectByIndex(values, commonIndexes)),
	}
}

// computePearson returns the correlation of two standardized samples, or NaN if either is nil.
func computePearson(x, y []float64) float64 {
	if x == nil || y == nil {
		return math.NaN()
	}
	return max(-1, min(1, floats.Dot(x, y)/float64(len(x))))
}

// computeCorrelationPValue returns the two-sided p-value of the correlation r of n pairs, by Student's
// t = r·√((n-2)/(1-r²)) with n-2 degrees of freedom.
func computeCorrelationPValue(r float64, n int) float64 {
	return mathext.RegIncBeta(float64(n-2)/2, 0.5, 1-r*r)
}

// computeQValues applies the Benjamini-Hochberg correction: the i-th lowest p-value becomes the minimum over j ≥ i of
// p_j·testCount/j. Tests that pValues omits are taken to have p = 1.
func computeQValues(pValues []float64, testCount float64) []float64 {
	qValues, minimum := make([]float64, len(pValues)), 1.0
	for rank, i := range sliceutil.ArgsortDescending(pValues) {
		minimum = min(minimum, pValues[i]*testCount/float64(len(pValues)-rank))
		qValues[i] = minimum
	}
	return qValues
}
