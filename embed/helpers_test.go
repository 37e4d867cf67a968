package embed

import (
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"
)

// newSparseFromRows returns the matrix with the given rows.
func newSparseFromRows(rows ...[]float64) *Sparse { return FromDense(newDenseFromRows(rows...)) }

func newDenseFromRows(rows ...[]float64) *mat.Dense {
	d := mat.NewDense(len(rows), len(rows[0]), nil)
	for i, row := range rows {
		d.SetRow(i, row)
	}
	return d
}

// drawDense draws a small matrix of few distinct values, so that ties, zero
// rows, repeated columns and low ranks are common.
func drawDense(t *rapid.T, maxEntries int) *mat.Dense {
	rows, columns := rapid.IntRange(1, maxEntries).Draw(t, "rows"), rapid.IntRange(1, maxEntries).Draw(t, "columns")
	value := rapid.SampledFrom([]float64{0, 0, 0, 0, 1, 1, 2, 3, -1})
	return mat.NewDense(rows, columns, rapid.SliceOfN(value, rows*columns, rows*columns).Draw(t, "values"))
}

// generateSparse returns a matrix without ties, in which a column has up to maxEntries
// entries, and low rows have the most entries.
func generateSparse(rows, columns, maxEntries int, seed uint64) *Sparse {
	random := rand.New(rand.NewPCG(seed, 0))
	m := NewSparseBuilder(columns, 0)
	for range columns {
		isStored := map[int32]bool{}
		for range 1 + random.IntN(maxEntries) {
			if i := int32(random.Float64() * random.Float64() * float64(rows)); !isStored[i] {
				isStored[i] = true
				m.AppendEntries([]int32{i}, []float64{random.Float64()})
			}
		}
		m.EndRow()
	}
	return m.Build(rows).Transpose()
}

func assertMatrix(t rapid.TB, description string, actual, expected mat.Matrix, tolerance float64) {
	t.Helper()
	if !mat.EqualApprox(actual, expected, tolerance) {
		t.Fatalf("%s:\n%v\nexpected\n%v",
			description, mat.Formatted(actual, mat.Excerpt(6)), mat.Formatted(expected, mat.Excerpt(6)))
	}
}

func assertPanics(t *testing.T, description string, f func()) {
	t.Helper()
	defer func() {
		if recover() == nil {
			t.Errorf("%s did not panic", description)
		}
	}()
	f()
}

func mustComputePCA(t rapid.TB, m *Sparse, k int) *Components {
	t.Helper()
	components, err := PCA(m, k, 1)
	if err != nil {
		t.Fatal(err)
	}
	return components
}
