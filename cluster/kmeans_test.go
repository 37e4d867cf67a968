package cluster

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"runtime"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"github.com/playmine/playmine/internal/testenv"
)

func mustRunKMeans(t rapid.TB, p Points, k int) *Clustering {
	t.Helper()
	c, err := KMeans(p, Options{K: k, Seed: 1})
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestKMeansMatchesHandComputedCase(t *testing.T) {
	actual := mustRunKMeans(t, densePoints{{10}, {0}, {12}, {1}, {2}}, 2)
	if !slices.Equal(actual.Labels, []int{1, 0, 1, 0, 0}) ||
		!floats.EqualApprox(actual.Distances, []float64{1, 1, 1, 0, 1}, 1e-12) {
		t.Errorf("got %+v", actual)
	}
}

// assertLocalOptimum checks the distances, inertia and sizes of c, and that no single move lowers its inertia.
func assertLocalOptimum(t *rapid.T, points densePoints, c *Clustering) {
	distances := computeReferenceDistances(points, c.Labels)
	if !floats.EqualApprox(c.Distances, distances, 1e-9) || math.Abs(c.Inertia-floats.Sum(distances)) > 1e-9 {
		t.Fatalf("got %+v, expected the distances %v", c, distances)
	}
	if !slices.Equal(c.Sizes, countLabels(c.Labels)) {
		t.Fatalf("wrong sizes in %+v", c)
	}
	for i := range points {
		for label, size := range c.Sizes {
			moved := slices.Clone(c.Labels)
			moved[i] = label
			if size > 0 && floats.Sum(computeReferenceDistances(points, moved)) < c.Inertia-1e-9 {
				t.Fatalf("labels %v have lower inertia than %v", moved, c.Labels)
			}
		}
	}
}

func TestKMeansReturnsLocalOptimumOrDistinctPointCount(t *testing.T) {
	testenv.CheckProperty(t, func(t *rapid.T) {
		points, k := drawPoints(t), rapid.IntRange(1, 12).Draw(t, "k")
		s := newPointSet(points)
		if rapid.Bool().Draw(t, "gram") {
			s = s.precomputeGram()
		}
		c, err := runKMeans(s, Options{K: k, Seed: rapid.Uint64().Draw(t, "seed")})

		firstIndexes := map[string]int{}
		for i, point := range slices.Backward(points) {
			firstIndexes[fmt.Sprint(point)] = i
		}
		if k > len(firstIndexes) {
			if tooFew, ok := errors.AsType[*TooFewPointsError](err); !ok || tooFew.Distinct != len(firstIndexes) {
				t.Fatalf("got %v for %d distinct points", err, len(firstIndexes))
			}
			return
		}
		if err != nil {
			t.Fatal(err)
		}
		assertLocalOptimum(t, points, c)
		isDescending := slices.IsSortedFunc(c.Sizes, func(a, b int) int { return b - a })
		if len(c.Sizes) != k || c.Sizes[k-1] == 0 || !isDescending {
			t.Fatalf("sizes %v for k = %d", c.Sizes, k)
		}
		for i, point := range points {
			if c.Labels[i] != c.Labels[firstIndexes[fmt.Sprint(point)]] {
				t.Fatalf("equal points have different labels in %v", c.Labels)
			}
		}
	})
}

func TestKMeansRejectsZeroPointsAndZeroK(t *testing.T) {
	if _, err := KMeans(densePoints{}, Options{K: 1}); err == nil {
		t.Error("no error for zero points")
	}
	if _, err := KMeans(densePoints{{1}}, Options{}); err == nil {
		t.Error("no error for k = 0")
	}
}

func TestKMeansFindsPlantedGroupsAtEverySize(t *testing.T) {
	for _, n := range []int{120, maxGramPoints + 200, startSampleSize + 600, searchSampleSize + 600} {
		points, planted := generateBlobs(n, 12, 0.1)
		if actual := AdjustedRand(mustRunKMeans(t, points, 12).Labels, planted); actual != 1 {
			t.Errorf("%d points: agreement %v", n, actual)
		}
	}
}

func TestKMeansFindsDistinctPointsThatASampleMisses(t *testing.T) {
	points := slices.Repeat(densePoints{{1}}, 3*startSampleSize)
	points[7], points[70] = []float64{2}, []float64{3}
	if actual := mustRunKMeans(t, points, 3); actual.Inertia != 0 {
		t.Errorf("sizes %v, inertia %v", actual.Sizes, actual.Inertia)
	}
}

func TestKMeansIsIndependentOfCoreCount(t *testing.T) {
	points, _ := generateBlobs(startSampleSize+100, 4, 1)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	expected := mustRunKMeans(t, points, 5)
	runtime.GOMAXPROCS(7)
	if !reflect.DeepEqual(mustRunKMeans(t, points, 5), expected) {
		t.Error("the clusterings differ")
	}
}

func TestRefineConvergesFromAnyLabels(t *testing.T) {
	testenv.CheckProperty(t, func(t *rapid.T) {
		points := drawPoints(t)
		labels := rapid.SliceOfN(rapid.IntRange(unassigned, 4), len(points), len(points)).Draw(t, "labels")
		assertLocalOptimum(t, points, Refine(points, labels))
	})
}

func TestRefineKeepsTheNumbering(t *testing.T) {
	actual := Refine(densePoints{{0}, {1}, {2}, {10}, {11}}, []int{2, 2, 0, 0, unassigned})
	if expected := []int{2, 2, 2, 0, 0}; !slices.Equal(actual.Labels, expected) {
		t.Errorf("labels %v, expected %v", actual.Labels, expected)
	}
}
