package analysis

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"

	"github.com/playmine/playmine/internal/sliceutil"
	"github.com/playmine/playmine/internal/testenv"
)

func TestSpearmanMatchesSciPy(t *testing.T) {
	// scipy.stats.spearmanr([1, 2, 3, 4, 5], [5, 6, 7, 8, 7])
	x, y := newVariable([]float64{1, 2, 3, 4, 5}, nil), newVariable([]float64{5, 6, 7, 8, 7}, nil)
	rho := computePearson(x.ranks, y.ranks)
	if !approximatelyEqual(rho, 0.8207826817, 1e-9) ||
		!approximatelyEqual(computeCorrelationPValue(rho, 5), 0.0885870053, 1e-9) {
		t.Errorf("rho %v, p %v", rho, computeCorrelationPValue(rho, 5))
	}
}

func TestBenjaminiHochbergMatchesHandCalculation(t *testing.T) {
	q := computeQValues([]float64{0.04, 0.01, 0.9, 0.03}, 4)
	if !floats.EqualApprox(q, []float64{0.16 / 3, 0.04, 0.9, 0.16 / 3}, 1e-12) {
		t.Errorf("q = %v", q)
	}
}

func TestQValuesAreMonotonicAndAtLeastP(t *testing.T) {
	testenv.CheckProperty(t, func(t *rapid.T) {
		p := rapid.SliceOf(rapid.Float64Range(0, 1)).Draw(t, "p")
		q := computeQValues(p, float64(len(p)))
		for i := range p {
			for j := range p {
				if q[i] < p[i]*(1-1e-12) || q[i] > 1 || p[i] <= p[j] && q[i] > q[j] {
					t.Fatalf("q = %v", q)
				}
			}
		}
	})
}

func TestPearsonMatchesGonumAndRanksAreScaleInvariant(t *testing.T) {
	testenv.CheckProperty(t, func(t *rapid.T) {
		values := rapid.SliceOfN(rapid.Map(rapid.IntRange(-9, 9), func(i int) float64 { return float64(i) }), 12, 12)
		x, y := values.Draw(t, "x"), values.Draw(t, "y")
		actual, expected := computePearson(newVariable(x, nil).values, newVariable(y, nil).values), stat.Correlation(
			x,
			y,
			nil,
		)
		if math.IsNaN(actual) != math.IsNaN(expected) || math.Abs(actual-expected) > 1e-8 {
			t.Fatalf("r = %v, expected %v", actual, expected)
		}
		cubed := sliceutil.Map(x, func(value float64) float64 { return value * value * value })
		if !slices.Equal(sliceutil.ComputeRanks(x), sliceutil.ComputeRanks(cubed)) ||
			floats.Sum(sliceutil.ComputeRanks(x)) != 78 {
			t.Fatalf("ranks %v and %v", sliceutil.ComputeRanks(x), sliceutil.ComputeRanks(cubed))
		}
	})
}
