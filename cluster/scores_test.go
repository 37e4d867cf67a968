package cluster

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"github.com/playmine/playmine/internal/sliceutil"
	"github.com/playmine/playmine/internal/testenv"
)

func computeReferenceSilhouette(points densePoints, labels, scoredPoints []int) float64 {
	sizes, sum := countLabels(labels), 0.0
	for _, i := range scoredPoints {
		distanceSums := map[int]float64{}
		for j, label := range labels {
			distanceSums[label] += floats.Distance(points[i], points[j], 2)
		}
		a, b := distanceSums[labels[i]]/float64(sizes[labels[i]]-1), math.Inf(1)
		for label, total := range distanceSums {
			if label != labels[i] {
				b = min(b, total/float64(sizes[label]))
			}
		}
		if sizes[labels[i]] > 1 && a+b > 0 {
			sum += (b - a) / max(a, b)
		}
	}
	return sum / float64(len(scoredPoints))
}

func TestSilhouetteAgreesWithItsDefinition(t *testing.T) {
	testenv.CheckProperty(t, func(t *rapid.T) {
		points := drawPoints(t)
		labels := rapid.SliceOfN(rapid.IntRange(0, 3), len(points), len(points)).Draw(t, "labels")
		scoredPoints := rapid.SliceOfDistinct(rapid.IntRange(0, len(points)-1), rapid.ID).Draw(t, "scoredPoints")
		isUsed := map[int]bool{}
		for _, label := range labels {
			isUsed[label] = true
		}
		expected := computeReferenceSilhouette(points, labels, scoredPoints)
		if len(isUsed) == 1 || len(isUsed) == len(points) {
			expected = math.NaN()
		}
		actual := Silhouette(points, labels, scoredPoints)
		if math.IsNaN(actual) != math.IsNaN(expected) || math.Abs(actual-expected) > 1e-9 {
			t.Fatalf("got %v, expected %v", actual, expected)
		}
	})
}

func TestSampledSilhouetteApproximatesExactValue(t *testing.T) {
	points, labels := generateBlobs(SilhouetteSampleSize+100, 3, 0.3)
	labels[0] = 3
	scoredPoints := sliceutil.MakeRange(1500)
	actual, expected := Silhouette(points, labels, scoredPoints), computeReferenceSilhouette(points, labels,
		scoredPoints)
	if math.Abs(actual-expected) > 0.02 {
		t.Errorf("got %v, expected about %v", actual, expected)
	}
}

func TestAdjustedRandMatchesHandComputedCases(t *testing.T) {
	for _, c := range []struct {
		a, b     []int
		expected float64
	}{
		{[]int{0, 0, 1, 1}, []int{7, 7, -1, -1}, 1},
		{[]int{0, 0, 1, 2}, []int{0, 0, 1, 1}, 4.0 / 7},
		{[]int{0, 0, 1, 1}, []int{0, 1, 0, 1}, -0.5},
		{[]int{0, 0, 0, 0}, []int{0, 1, 2, 3}, 0},
		{[]int{0}, []int{1}, 1},
	} {
		for _, actual := range []float64{AdjustedRand(c.a, c.b), AdjustedRand(c.b, c.a)} {
			if !(math.Abs(actual-c.expected) < 1e-12) {
				t.Errorf("%v and %v: got %v, expected %v", c.a, c.b, actual, c.expected)
			}
		}
	}
}

func TestChooseKFindsThePlantedNumber(t *testing.T) {
	for _, planted := range []int{2, 5, 9, 14} {
		points, _ := generateBlobs(10*planted, planted, 0.15)
		if actual, scores := ChooseK(points, nil, 20, 1); actual != planted {
			t.Errorf("chose %d, expected %d, of %+v", actual, planted, scores)
		}
	}
}

func TestChooseKWithFewDistinctPoints(t *testing.T) {
	for expected, points := range map[int]densePoints{
		1: {{1}, {1}, {1}},
		2: {{1}, {2}, {9}},
		3: {{1}, {1}, {2}, {2}, {9}, {9}},
	} {
		if actual, scores := ChooseK(points, nil, 20, 1); actual != expected {
			t.Errorf("%v: chose %d, expected %d, of %+v", points, actual, expected, scores)
		}
	}
}

func TestChooseKRejectsMaxKForRisingSilhouette(t *testing.T) {
	// With 40 tight pairs, each additional cluster isolates a pair and raises the silhouette.
	points, _ := generateBlobs(80, 40, 0.001)
	actual, scores := ChooseK(points, nil, 10, 1)
	if last := scores[len(scores)-1]; actual == last.K || last.Silhouette <= scores[actual-2].Silhouette {
		t.Errorf("chose %d of %+v", actual, scores)
	}
}
