package embed

import (
	"cmp"
	"math"
	"slices"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/playmine/playmine/internal/testenv"
)

// searchByBruteForce ranks every row of d other than excludedRow by its dot product with query.
func searchByBruteForce(d *mat.Dense, query []float64, count, excludedRow int) []Neighbor {
	var all []Neighbor
	for i := range d.RawMatrix().Rows {
		n := Neighbor{Row: int32(i)}
		for j, value := range d.RawRowView(i) {
			if product := value * query[j]; product != 0 {
				n.Similarity += product
				n.Shared++
			}
		}
		if i != excludedRow && n.Similarity > 0 {
			all = append(all, n)
		}
	}
	slices.SortStableFunc(all, func(a, b Neighbor) int {
		return cmp.Compare(math.Round(b.Similarity*1e10), math.Round(a.Similarity*1e10))
	})
	return all[:min(count, len(all))]
}

func assertNeighbors(t rapid.TB, actual, expected []Neighbor) {
	t.Helper()
	if diff := gocmp.Diff(expected, actual, cmpopts.EquateApprox(0, 1e-12), cmpopts.EquateEmpty()); diff != "" {
		t.Fatalf("neighbors (-expected +actual):\n%s", diff)
	}
}

func TestSearchMatchesBruteForce(t *testing.T) {
	testenv.CheckProperty(t, func(t *rapid.T) {
		d, count := drawDense(t, 14), rapid.IntRange(0, 8).Draw(t, "count")
		m := FromDense(d)
		for i, actual := range NewIndex(m).SearchRows(m, count) {
			assertNeighbors(t, actual, searchByBruteForce(d, d.RawRowView(i), count, -1))
		}
	})
}

func TestNeighborsMatchBruteForce(t *testing.T) {
	m := generateSparse(300, 200, 12, 1)
	unitRows := mat.DenseCopyOf(m.UnitRows())
	for i, actual := range Neighbors(m, 10) {
		assertNeighbors(t, actual, searchByBruteForce(unitRows, unitRows.RawRowView(i), 10, i))
	}
}

func TestNeighborsBreakTiesWithinToleranceByRow(t *testing.T) {
	var rows [][]float64
	for i := range 40 {
		scale := math.Log(float64(i + 2))
		rows = append(rows, []float64{scale / 3, scale / 7, scale / 11})
	}
	actual := Neighbors(newSparseFromRows(rows...), 3)[1]
	assertNeighbors(t, actual, []Neighbor{{0, 3, 1}, {2, 3, 1}, {3, 3, 1}})
}

func TestSearchJaccardMatchesHandComputedCase(t *testing.T) {
	index := NewIndex(newSparseFromRows(
		[]float64{1, 1, 1, 1, 1},
		[]float64{1, 0, 0, 0, 0},
		[]float64{0, 0, 1, 0, 0},
		[]float64{0, 0, 0, 0, 0},
	))
	// Row 1 shares fewer columns with the query than row 0, but has the smaller union.
	assertNeighbors(t, index.SearchJaccard([]int32{0, 1}, 9), []Neighbor{{1, 1, 0.5}, {0, 2, 0.4}})
	assertNeighbors(t, index.SearchJaccard(nil, 9), nil)
}
