package cluster

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/playmine/playmine/internal/testenv"
)

// drawMemberships draws a nodes × sets matrix of zeros and ones.
func drawMemberships(t *rapid.T) densePoints {
	setCount := rapid.IntRange(1, 10).Draw(t, "setCount")
	row := rapid.SliceOfN(rapid.SampledFrom([]float64{0, 0, 1}), setCount, setCount)
	return rapid.SliceOfN(row, 1, 14).Draw(t, "memberships")
}

// expandSets returns the explicit graph of NewSetGraph with unit set weights.
func expandSets(memberships densePoints) *DenseGraph {
	n := len(memberships)
	graph := &DenseGraph{mat.NewDense(n, n, nil), make([]float64, n)}
	sets := transposePoints(memberships)
	for set := range sets {
		nodes, _ := sets.Row(set)
		for _, a := range nodes {
			for _, b := range nodes {
				if a != b {
					graph.Weights.RawRowView(int(a))[b] += 1 / float64(len(nodes)-1)
					graph.Degrees[a] += 1 / float64(len(nodes)-1)
				}
			}
		}
	}
	return graph
}

func transposePoints(points densePoints) densePoints {
	transposed := make(densePoints, len(points[0]))
	for _, point := range points {
		for j, value := range point {
			transposed[j] = append(transposed[j], value)
		}
	}
	return transposed
}

func TestFindCommunitiesSeparatesTwoTriangles(t *testing.T) {
	// Nodes 0 to 2 and nodes 3 to 5 each share two sets, and one set joins nodes 2 and 3.
	memberships := densePoints{
		{1, 1, 0, 0, 0}, {1, 1, 0, 0, 0}, {1, 1, 0, 0, 1}, {0, 0, 1, 1, 1}, {0, 0, 1, 1, 0}, {0, 0, 1, 1, 0},
	}
	for _, graph := range []Graph{expandSets(memberships), NewSetGraph(memberships, slices.Repeat([]float64{1}, 5))} {
		actual := FindCommunities(graph, CommunityOptions{}).Labels
		if expected := []int{0, 0, 0, 1, 1, 1}; !slices.Equal(actual, expected) {
			t.Errorf("%T: labels = %v, expected %v", graph, actual, expected)
		}
	}
}

func TestFindCommunitiesReturnsKCommunitiesOrNoSingleton(t *testing.T) {
	testenv.CheckProperty(t, func(t *rapid.T) {
		memberships, k := drawMemberships(t), rapid.IntRange(0, 15).Draw(t, "k")
		setGraph := NewSetGraph(memberships, slices.Repeat([]float64{1}, len(memberships[0])))
		for _, graph := range []Graph{expandSets(memberships), setGraph} {
			sizes := countLabels(FindCommunities(graph, CommunityOptions{K: k, Starts: 2}).Labels)
			isValid := len(sizes) == min(k, len(memberships)) && slices.Min(sizes) > 0
			if k == 0 {
				isValid = slices.Min(sizes) >= min(2, len(memberships))
			}
			if !isValid || !slices.IsSortedFunc(sizes, func(a, b int) int { return b - a }) {
				t.Fatalf("%T: sizes = %v for k = %d", graph, sizes, k)
			}
		}
	})
}

func TestScoreModularityMatchesItsDefinition(t *testing.T) {
	testenv.CheckProperty(t, func(t *rapid.T) {
		memberships := drawMemberships(t)
		labels := rapid.SliceOfN(rapid.IntRange(unassigned, 2), len(memberships), len(memberships)).Draw(t, "labels")
		graph := expandSets(memberships)
		var withinWeight, withinProducts, allProducts float64
		for a := range labels {
			for b := range a {
				allProducts += graph.Degrees[a] * graph.Degrees[b]
				if labels[a] == labels[b] && labels[a] != unassigned {
					withinWeight += 2 * graph.Weights.At(a, b)
					withinProducts += graph.Degrees[a] * graph.Degrees[b]
				}
			}
		}
		expected := withinWeight/mat.Sum(graph.Weights) - withinProducts/allProducts
		actual := ScoreModularity(transposePoints(memberships), labels).Value
		if math.IsNaN(actual) != math.IsNaN(expected) || math.Abs(actual-expected) > 1e-9 {
			t.Fatalf("modularity = %v, expected %v", actual, expected)
		}
	})
}
