package embed

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/playmine/playmine/internal/testenv"
)

func TestCooccurrenceMatchesHandComputedCase(t *testing.T) {
	// Items 0 and 1 are 4 apart in list 0, and share the unordered list 1. Items 0 and 2 are adjacent in list 2.
	nan := math.NaN()
	positions := NewSparse(3, []int{0, 3, 5, 6}, []int32{0, 1, 2, 0, 1, 2}, []float64{0, nan, 8, 4, nan, 7})
	assertNeighbors(t, Cooccurrence{positions, 1}.Neighbors(5)[0],
		[]Neighbor{{1, 2, (0.75 + 1) / math.Sqrt(4*3)}, {2, 1, 1 / math.Sqrt(4*2)}})
}

func TestNeighborsOfMatchesNeighbors(t *testing.T) {
	positions := generateSparse(300, 200, 12, 1).Apply(func(_, _ int, value float64) float64 { return 400 * value })
	similarity := Cooccurrence{positions, 10}
	for row, expected := range similarity.Neighbors(10) {
		assertNeighbors(t, similarity.NeighborsOf(row, 10), expected)
	}
	for row, expected := range Neighbors(positions, 10) {
		assertNeighbors(t, NeighborsOf(positions, row, 10), expected)
	}
}

func TestFindPathFollowsAChainOfSharedLists(t *testing.T) {
	// Consecutive items of chain share a list. Item 6 is in no list.
	chain, lists := []int{3, 0, 5, 1, 4, 2}, NewSparseBuilder(0, 0)
	for i := range len(chain) - 1 {
		lists.AppendEntries([]int32{int32(chain[i]), int32(chain[i+1])}, []float64{0, 1})
		lists.EndRow()
	}
	similarity := Cooccurrence{lists.Build(7).Transpose(), 10}
	if actual := similarity.FindPath([]int{3, 2}, len(chain)); !slices.Equal(actual, chain) {
		t.Errorf("path = %v, expected %v", actual, chain)
	}
}

func TestFindPathHasTheRequestedLengthAndNoRepeats(t *testing.T) {
	testenv.CheckProperty(t, func(t *rapid.T) {
		positions, length := FromDense(drawDense(t, 12)), rapid.IntRange(0, 14).Draw(t, "length")
		waypoints := drawWaypoints(t, positions.RowCount())
		path := Cooccurrence{positions, 10}.FindPath(waypoints, length)
		assertVisitsWaypoints(t, path, waypoints)
		expected := max(min(length, positions.RowCount()), len(waypoints))
		if len(waypoints) > 1 && len(path) != expected {
			t.Fatalf("path = %v, expected %d items", path, expected)
		}
	})
}
