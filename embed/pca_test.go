package embed

import (
	"errors"
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"

	"github.com/playmine/playmine/internal/testenv"
)

func TestPCAMatchesHandComputedCase(t *testing.T) {
	// The mean is (3, 4), and the rows lie -5, -5 and 10 from it along (0.6, 0.8).
	actual := mustComputePCA(t, newSparseFromRows([]float64{0, 0}, []float64{0, 0}, []float64{9, 12}), 9)
	assertMatrix(t, "scores", actual.Scores, newDenseFromRows([]float64{-5}, []float64{-5}, []float64{10}), 1e-12)
	if !floats.EqualApprox(actual.Explained, []float64{1}, 1e-12) {
		t.Errorf("explained %v, expected all by one component", actual.Explained)
	}
}

// assertPCAMatchesSVD compares PCA with the SVD of the centered matrix X. Each
// column s of scores must satisfy XXᵀs = σ²s, which also holds where σ repeats.
func assertPCAMatchesSVD(t rapid.TB, m *Sparse, k int) {
	t.Helper()
	x := mat.DenseCopyOf(m)
	for j := range m.columnCount {
		column := mat.Col(nil, j, x)
		floats.AddConst(-stat.Mean(column, nil), column)
		x.SetCol(j, column)
	}
	var svd mat.SVD
	svd.Factorize(x, mat.SVDNone)
	var eigenvalues []float64
	for _, sigma := range svd.Values(nil) {
		if sigma > 1e-7 {
			eigenvalues = append(eigenvalues, sigma*sigma)
		}
	}
	if len(eigenvalues) == 0 {
		if _, err := PCA(m, k, 1); !errors.Is(err, ErrNoVariance) {
			t.Fatalf("error %v, expected ErrNoVariance", err)
		}
		return
	}
	actual, total := mustComputePCA(t, m, k), floats.Sum(eigenvalues)
	eigenvalues = eigenvalues[:min(k, len(eigenvalues))]
	expected := floats.ScaleTo(make([]float64, len(eigenvalues)), 1/total, eigenvalues)
	if !floats.EqualApprox(actual.Explained, expected, 1e-9) {
		t.Fatalf("explained %v, expected %v", actual.Explained, expected)
	}
	var products, mapped, scaled mat.Dense
	diagonal := mat.NewDiagDense(len(eigenvalues), eigenvalues)
	products.Mul(actual.Scores.T(), actual.Scores)
	assertMatrix(t, "products of scores", &products, diagonal, 1e-7)
	mapped.Product(x, x.T(), actual.Scores)
	scaled.Mul(actual.Scores, diagonal)
	assertMatrix(t, "XXᵀ·scores", &mapped, &scaled, 1e-7)
	for c := range eigenvalues {
		if scores := mat.Col(nil, c, actual.Scores); floats.Max(scores) < -floats.Min(scores)-1e-5 {
			t.Fatalf("the largest score of component %d is negative", c)
		}
	}
}

func TestPCAAgreesWithSVD(t *testing.T) {
	testenv.CheckProperty(t, func(t *rapid.T) {
		assertPCAMatchesSVD(t, FromDense(drawDense(t, 9)), rapid.IntRange(1, 10).Draw(t, "k"))
	})
}

// repeatAlongDiagonal returns the block-diagonal matrix of copyCount copies of m, which repeats each singular value.
func repeatAlongDiagonal(m *Sparse, copyCount int) *Sparse {
	d := mat.NewDense(copyCount*m.RowCount(), copyCount*m.columnCount, nil)
	for i := range copyCount {
		d.Slice(i*m.RowCount(), (i+1)*m.RowCount(), i*m.columnCount, (i+1)*m.columnCount).(*mat.Dense).Copy(m)
	}
	return FromDense(d)
}

func TestLanczosAgreesWithSVD(t *testing.T) {
	repeatedRows := make([]int, 150)
	for i := range repeatedRows {
		repeatedRows[i] = i % 5
	}
	for name, m := range map[string]*Sparse{
		"wide":            generateSparse(150, 220, 10, 1),
		"tall":            generateSparse(220, 150, 10, 2).UnitRows(),
		"low rank":        generateSparse(5, 160, 4, 3).SelectRows(repeatedRows),
		"repeated values": repeatAlongDiagonal(generateSparse(40, 45, 6, 4), 4),
		"identity":        repeatAlongDiagonal(newSparseFromRows([]float64{1}), 150),
	} {
		t.Run(name, func(t *testing.T) {
			for _, k := range []int{1, 9} {
				if prefersDenseGram(m, k) {
					t.Fatal("the matrix is too small to reach Lanczos iteration")
				}
				assertPCAMatchesSVD(t, m, k)
			}
		})
	}
}

// At this dimension the solver checks convergence between restarts.
func TestLanczosFindsRepeatedValuesOfALargeMatrix(t *testing.T) {
	diagonal := make([]float64, 30_000)
	for i := range diagonal {
		diagonal[i] = 1 / (1 + float64(i/2)/20)
	}
	operator := func(dst, v []float64) { floats.MulTo(dst, diagonal, v) }
	pairs, err := computeLeadingEigenpairs(operator, len(diagonal), 5, exactTolerance, 0, 1)
	if err != nil {
		t.Fatal(err)
	}
	for i, pair := range pairs {
		if math.Abs(pair.value-diagonal[i]) > 1e-9 {
			t.Errorf("eigenvalue %d is %v, expected %v", i, pair.value, diagonal[i])
		}
	}
}

func TestEqualRowsGetEqualScores(t *testing.T) {
	scores := mustComputePCA(t, generateSparse(6, 30, 4, 1).SelectRows([]int{0, 1, 2, 3, 0}), 3).Scores
	if first, last := scores.RawRowView(0), scores.RawRowView(4); !floats.Equal(first, last) {
		t.Errorf("scores %v and %v differ", first, last)
	}
}

func TestPCAWithoutVariance(t *testing.T) {
	for name, m := range map[string]*Sparse{
		"no rows":    NewSparse(3, []int{0}, nil, nil),
		"no columns": NewSparse(0, []int{0, 0, 0}, nil, nil),
		"equal up to rounding": newSparseFromRows([]float64{1, 3}, []float64{math.Pi, 3 * math.Pi},
			[]float64{0.7, 2.1}).UnitRows(),
	} {
		if _, err := PCA(m, 2, 1); !errors.Is(err, ErrNoVariance) {
			t.Errorf("%s: error %v, expected ErrNoVariance", name, err)
		}
	}
}

func TestApproximatePCAExplainsTheSameVariance(t *testing.T) {
	m := generateSparse(600, 400, 10, 5)
	exact, exactError := PCA(m, 9, 1)
	approximate, approximateError := ApproximatePCA(m, 9, 1)
	if exactError != nil || approximateError != nil {
		t.Fatal(exactError, approximateError)
	}
	if !floats.EqualApprox(approximate.Explained, exact.Explained, 1e-5) {
		t.Errorf("explained variance = %v, expected %v", approximate.Explained, exact.Explained)
	}
}
