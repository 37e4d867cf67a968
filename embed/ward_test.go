package embed

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/playmine/playmine/internal/testenv"
)

func TestWardMatchesHandComputedCase(t *testing.T) {
	// 1 and 2 merge for 1/2. Then 5 joins them for 3.5²·2/3, less than the
	// 5²/2 that it would cost to join 10.
	tree := Ward(newSparseFromRows([]float64{10, 1, 5, 2}))
	for size, expected := range map[int][]float64{1: {4.5}, 2: {8.0 / 3, 10}, 3: {1.5, 10, 5}, 9: {10, 1, 5, 2}} {
		assertMatrix(t, "pooled", tree.Pool(size), newDenseFromRows(expected), 1e-15)
	}
}

// assertGreedyMerges replays the dendrogram's merges on dense centroids. By the definition of
// Ward's method, each must have the minimum cost among the pairs available at its step.
func assertGreedyMerges(t rapid.TB, m *Sparse) {
	t.Helper()
	n, merges := m.columnCount, Ward(m).merges
	if len(merges) != n-1 {
		t.Fatalf("%d merges of %d columns", len(merges), n)
	}
	means, sizes, clusterByColumn := mat.DenseCopyOf(m.T()), slices.Repeat([]float64{1}, n), make([]int, n)
	costs := slices.Repeat([]float64{math.Inf(1)}, n*n)
	updateCosts := func(a int) {
		for b := range n {
			cost := math.Inf(1)
			if a != b && sizes[a] > 0 && sizes[b] > 0 {
				distance := floats.Distance(means.RawRowView(a), means.RawRowView(b), 2)
				cost = distance * distance / (1/sizes[a] + 1/sizes[b])
			}
			costs[a*n+b], costs[b*n+a] = cost, cost
		}
	}
	for j := range n {
		clusterByColumn[j] = j
		updateCosts(j)
	}
	for step, merge := range merges {
		a, b := clusterByColumn[merge.a], clusterByColumn[merge.b]
		if cost, minCost := costs[a*n+b], floats.Min(costs); cost > minCost+1e-12 || math.Abs(cost-merge.cost) > 1e-12 {
			t.Fatalf("merge %d: recorded cost %v, actual cost %v, minimum cost %v", step, merge.cost, cost, minCost)
		}
		share := sizes[b] / (sizes[a] + sizes[b])
		floats.Scale(1-share, means.RawRowView(a))
		floats.AddScaled(means.RawRowView(a), share, means.RawRowView(b))
		sizes[a], sizes[b] = sizes[a]+sizes[b], 0
		for j := range clusterByColumn {
			if clusterByColumn[j] == b {
				clusterByColumn[j] = a
			}
		}
		updateCosts(a)
		updateCosts(b)
	}
}

func TestWardMergesThePairOfMinimumCost(t *testing.T) {
	testenv.CheckProperty(t, func(t *rapid.T) { assertGreedyMerges(t, FromDense(drawDense(t, 20))) })
	assertGreedyMerges(t, generateSparse(12, 400, 3, 1))
	assertGreedyMerges(t, generateSparse(60, 300, 8, 2).UnitRows())
}

func TestPoolSplitsEqualColumnsLast(t *testing.T) {
	tree := Ward(newSparseFromRows([]float64{0, 7, 7, 0, 7}))
	assertMatrix(t, "two groups", tree.Pool(2), newDenseFromRows([]float64{7, 0}), 0)
	assertMatrix(t, "three groups", tree.Pool(3), newDenseFromRows([]float64{0, 7, 7}), 0)
}

func TestApproximateWardMatchesWardNearTheRoot(t *testing.T) {
	const exactCount = 1024
	// Each column has entries in one of 20 groups of rows. The groups differ in size, so that no merges tie.
	const rowCount, groupSize, columnCount = 200, 10, 2 * exactCount
	random, builder := rand.New(rand.NewPCG(1, 0)), NewSparseBuilder(columnCount, 0)
	for range columnCount {
		firstRow := groupSize * int(math.Sqrt(random.Float64())*rowCount/groupSize)
		for _, offset := range random.Perm(groupSize)[:7] {
			builder.Append(int32(firstRow+offset), 1+random.Float64())
		}
		builder.EndRow()
	}
	m := builder.Build(rowCount).Transpose()
	approximate, exact := ApproximateWard(m, exactCount), Ward(m)
	if len(approximate.merges) != columnCount-1 || slices.Equal(approximate.merges, exact.merges) {
		t.Fatalf("%d merges, expected %d that differ from the exact ones", len(approximate.merges), columnCount-1)
	}
	for _, clusterCount := range []int{3, 9} {
		assertMatrix(t, "pooled", approximate.Pool(clusterCount), exact.Pool(clusterCount), 1e-12)
	}
}
