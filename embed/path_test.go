package embed

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/playmine/playmine/internal/testenv"
)

// newPolarRows returns 2-D rows with the given angles and different norms.
func newPolarRows(degrees ...float64) *mat.Dense {
	d := mat.NewDense(len(degrees), 2, nil)
	for i, angle := range degrees {
		sin, cos := math.Sincos(angle * math.Pi / 180)
		d.SetRow(i, []float64{float64(i+1) * cos, float64(i+1) * sin})
	}
	return d
}

func TestPathMatchesHandComputedCases(t *testing.T) {
	scores := newPolarRows(0, 90, 60, 30, 200, 0, 30)
	for _, c := range []struct {
		name                string
		waypoints, expected []int
	}{
		{"through intermediate rows", []int{0, 1}, []int{0, 3, 2, 1}},
		{"from the later of two equal rows", []int{5, 1}, []int{5, 3, 2, 1}},
		{"to the later of two equal rows", []int{1, 6}, []int{1, 2, 6}},
		{"between equal rows", []int{5, 0}, []int{5, 0}},
		{"a waypoint is not visited early", []int{0, 1, 2}, []int{0, 3, 1, 2}},
		{"a round trip", []int{0, 1, 0}, []int{0, 3, 2, 1, 0}},
		{"equal waypoints", []int{4, 4}, []int{4}},
	} {
		if actual := Path(scores, c.waypoints, 20); !slices.Equal(actual, c.expected) {
			t.Errorf("%s: %v, expected %v", c.name, actual, c.expected)
		}
	}
}

func TestPathVisitsWaypointsWithoutRepeats(t *testing.T) {
	testenv.CheckProperty(t, func(t *rapid.T) {
		scores := drawDense(t, 12)
		waypoints := drawWaypoints(t, scores.RawMatrix().Rows)
		assertVisitsWaypoints(t, Path(scores, waypoints, rapid.IntRange(1, 30).Draw(t, "stepCount")), waypoints)
	})
}

func drawWaypoints(t *rapid.T, rowCount int) []int {
	return rapid.SliceOfNDistinct(rapid.IntRange(0, rowCount-1), 1, 4, rapid.ID).Draw(t, "waypoints")
}

// assertVisitsWaypoints checks that path runs from the first waypoint to the last, through all in order,
// with no repeat.
func assertVisitsWaypoints(t *rapid.T, path, waypoints []int) {
	visited := slices.DeleteFunc(slices.Clone(path), func(row int) bool { return !slices.Contains(waypoints, row) })
	hasRepeats := len(slices.Compact(slices.Sorted(slices.Values(path)))) != len(path)
	hasEndpoints := path[0] == waypoints[0] && path[len(path)-1] == waypoints[len(waypoints)-1]
	if !slices.Equal(visited, waypoints) || hasRepeats || !hasEndpoints {
		t.Fatalf("path = %v for the waypoints %v", path, waypoints)
	}
}

func TestAnalogyMatchesHandComputedCase(t *testing.T) {
	// (0, 1) - (1, 0) + (0, -1) points at 180°.
	actual := Analogy(newPolarRows(0, 90, 270, 120, 180, 60), 0, 1, 2, 9)
	assertNeighbors(t, actual, []Neighbor{{4, 0, 1}, {3, 0, 0.5}, {5, 0, -0.5}})
}

func TestFindLeastSimilarPairIgnoresZeroRowsAndBreaksTiesByRow(t *testing.T) {
	scores := newPolarRows(0, 10, 170, 100, 170, 180, 0)
	scores.SetRow(6, []float64{0, 0})
	for _, test := range []struct{ candidateRows, expected []int }{
		{[]int{4, 3, 2, 1, 0}, []int{0, 2}}, {[]int{6, 1, 0}, []int{0, 1}}, {[]int{6, 3}, []int{6, 3}},
	} {
		if i, j := FindLeastSimilarPair(scores, test.candidateRows); !slices.Equal([]int{i, j}, test.expected) {
			t.Errorf("candidates %v: rows %d and %d, expected %v", test.candidateRows, i, j, test.expected)
		}
	}
}
