package embed

import (
	"math"
	"math/rand/v2"
	"runtime"
	"testing"

	"github.com/google/go-cmp/cmp"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/playmine/playmine/internal/testenv"
)

// generatePlantedGroups puts row i in group i % groupCount. Four in five of a column's
// entries are in one group.
func generatePlantedGroups(rows, groupCount int) *Sparse {
	random := rand.New(rand.NewPCG(1, 0))
	d := mat.NewDense(rows, 4*rows, nil)
	for j := range 4 * rows {
		for range 8 {
			d.Set(random.IntN(rows/groupCount)*groupCount+j%groupCount, j, 1)
		}
		d.Set(random.IntN(rows), j, 1)
		d.Set(random.IntN(rows), j, 1)
	}
	return FromDense(d)
}

func TestTSNESeparatesPlantedGroups(t *testing.T) {
	for _, c := range []struct{ rows, groupCount int }{{8, 2}, {30, 3}, {240, 12}} {
		points := TSNE(generatePlantedGroups(c.rows, c.groupCount), 1)
		for i := range c.rows {
			minWithinDistance, minBetweenDistance := math.Inf(1), math.Inf(1)
			for j := range c.rows {
				distance := floats.Distance(points.RawRowView(i), points.RawRowView(j), 2)
				if i%c.groupCount != j%c.groupCount {
					minBetweenDistance = min(minBetweenDistance, distance)
				} else if i != j {
					minWithinDistance = min(minWithinDistance, distance)
				}
			}
			if !(minBetweenDistance > 2*minWithinDistance) {
				t.Errorf("row %d of %d is %.3g from its group and %.3g from another",
					i, c.rows, minWithinDistance, minBetweenDistance)
			}
		}
	}
}

func TestTSNEIsFiniteForAnyInput(t *testing.T) {
	testenv.CheckProperty(t, func(t *rapid.T) {
		if size := mat.Norm(TSNE(FromDense(drawDense(t, 6)), 1), 2); !(size < 1e4) {
			t.Fatalf("norm of the points = %v, expected under 10000", size)
		}
	})
}

func TestBarnesHutMatchesExactRepulsion(t *testing.T) {
	const n = 900
	random := rand.New(rand.NewPCG(1, 0))
	points := mat.NewDense(n, 2, nil)
	points.Apply(func(i, j int, _ float64) float64 { return float64(i%(3+j))*15 + 2*random.NormFloat64() }, points)
	expected, total := make([]float64, 2*n), 0.0
	for i := range n {
		for j := range n {
			if dx, dy := points.At(i, 0)-points.At(j, 0), points.At(i, 1)-points.At(j, 1); i != j {
				w := 1 / (1 + dx*dx + dy*dy)
				expected[2*i], expected[2*i+1], total = expected[2*i]+w*w*dx, expected[2*i+1]+w*w*dy, total+w
			}
		}
	}
	floats.Scale(1/total, expected)
	actual := newBarnesHutTree(points).computeRepulsion()
	if relativeError := floats.Distance(actual, expected, 2) / floats.Norm(expected, 2); relativeError > 0.03 {
		t.Errorf("relative error = %.1f%%, expected at most 3%%", 100*relativeError)
	}
}

func TestResultsAreIndependentOfCoreCount(t *testing.T) {
	large, small := generateSparse(2200, 2400, 8, 1), generateSparse(560, 300, 8, 2)
	computeResults := func(coreCount int) []any {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(coreCount))
		return []any{
			Neighbors(large, 5), mustComputePCA(t, large, 3).Scores.RawMatrix(),
			Ward(large).Pool(9).RawMatrix(), TSNE(small, 1).RawMatrix(),
		}
	}
	if !cmp.Equal(computeResults(1), computeResults(5)) {
		t.Error("one core and five give different results")
	}
}
