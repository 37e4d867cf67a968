package embed

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"

	"github.com/playmine/playmine/internal/testenv"
)

func TestSparseAgreesWithDense(t *testing.T) {
	testenv.CheckProperty(t, func(t *rapid.T) {
		d := drawDense(t, 8)
		m := FromDense(d)
		rows, columns := d.Dims()
		assertMatrix(t, "copy", m, d, 0)
		assertMatrix(t, "view", m.T(), d.T(), 0)
		assertMatrix(t, "transpose", m.Transpose(), d.T(), 0)

		var concatenated, product mat.Dense
		concatenated.Augment(d, d)
		assertMatrix(t, "concatenation", ConcatColumns(m, m), &concatenated, 0)
		product.Mul(d, d.T())
		assertMatrix(t, "product", m.Mul(mat.DenseCopyOf(d.T())), &product, 0)
		first := make([]float64, rows)
		m.MulVec(first, d.RawRowView(0))
		assertMatrix(t, "vector product", mat.NewVecDense(rows, first), product.ColView(0), 0)

		variance := 0.0
		for j := range columns {
			variance += stat.PopVariance(mat.Col(nil, j, d), nil)
		}
		if actual := m.TotalVariance(); math.Abs(actual-variance) > 1e-12 {
			t.Fatalf("total variance %v, expected %v", actual, variance)
		}

		selectedColumns := rapid.SliceOfN(rapid.IntRange(0, columns-1), 1, 9).Draw(t, "selectedColumns")
		selected := mat.NewDense(rows, len(selectedColumns), nil)
		selected.Apply(func(i, j int, _ float64) float64 { return d.At(i, selectedColumns[j]) }, selected)
		assertMatrix(t, "selected columns", m.SelectColumns(selectedColumns), selected, 0)

		mask := rapid.SliceOfN(rapid.Bool(), columns, columns).Draw(t, "mask")
		d.Apply(func(_, j int, value float64) float64 {
			if mask[j] {
				return value
			}
			return 0
		}, d)
		assertMatrix(t, "masked columns", m.MaskColumns(mask), d, 0)
	})
}

func TestNewSparseSortsRowsAndRejectsInvalidColumns(t *testing.T) {
	m := NewSparse(3, []int{0, 2, 2}, []int32{2, 0}, []float64{5, 7})
	assertMatrix(t, "matrix", m, newDenseFromRows([]float64{7, 0, 5}, []float64{0, 0, 0}), 0)
	assertPanics(t, "a repeated column", func() { NewSparse(3, []int{0, 2}, []int32{1, 1}, []float64{1, 1}) })
	assertPanics(t, "a column out of range", func() { NewSparse(3, []int{0, 1}, []int32{3}, []float64{1}) })
	assertPanics(t, "a missing value", func() { NewSparse(3, []int{0, 1}, []int32{0}, nil) })
}

func TestUnitRowsPreservesZeroRows(t *testing.T) {
	m := newSparseFromRows([]float64{3, 4}, []float64{0, 0}, []float64{1, 1}).ScaleRows([]float64{2, 1, 0})
	assertMatrix(t, "unit rows",
		m.UnitRows(), newDenseFromRows([]float64{0.6, 0.8}, []float64{0, 0}, []float64{0, 0}), 1e-15)
}

func TestTFIDFMatchesHandComputedCase(t *testing.T) {
	counts := newSparseFromRows([]float64{1, 1}, []float64{2, 0}, []float64{0, 0})
	actual := TFIDF(counts, []float64{4, 5})
	assertMatrix(t, "TF-IDF",
		actual, newDenseFromRows([]float64{0, 0}, []float64{math.Ln2 / 2, 0}, []float64{0, 0}), 1e-15)
	expected := []float64{1, 1 + math.Log(1.5), 1 + math.Log(3)}
	if actual := SmoothIDF(counts); !floats.EqualApprox(actual, expected, 1e-15) {
		t.Errorf("smooth IDF %v, expected %v", actual, expected)
	}
}
