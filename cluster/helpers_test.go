package cluster

import (
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"
)

// densePoints implements Points for dense rows. Row returns only the nonzero values.
type densePoints [][]float64

func (d densePoints) Dims() (rows, columns int) {
	if len(d) == 0 {
		return 0, 0
	}
	return len(d), len(d[0])
}

func (d densePoints) Row(i int) (columns []int32, values []float64) {
	for j, value := range d[i] {
		if value != 0 {
			columns, values = append(columns, int32(j)), append(values, value)
		}
	}
	return columns, values
}

// drawPoints draws from few values, so that ties, zeros and equal points are common.
func drawPoints(t *rapid.T) densePoints {
	dimension := rapid.IntRange(1, 4).Draw(t, "width")
	point := rapid.SliceOfN(rapid.SampledFrom([]float64{0, 0, 0.1, 1, 3, -1}), dimension, dimension)
	return rapid.SliceOfN(point, 1, 30).Draw(t, "points")
}

// generateBlobs returns n Gaussian points around the k standard basis vectors, and their labels.
func generateBlobs(n, k int, standardDeviation float64) (densePoints, []int) {
	random := rand.New(rand.NewPCG(1, 2))
	points, labels := make(densePoints, n), make([]int, n)
	for i := range points {
		points[i], labels[i] = make([]float64, k), i%k
		for j := range k {
			points[i][j] = standardDeviation * random.NormFloat64()
		}
		points[i][i%k]++
	}
	return points, labels
}

// computeReferenceDistances returns each point's squared distance to its cluster's mean.
func computeReferenceDistances(points densePoints, labels []int) []float64 {
	sizes, means := countLabels(labels), map[int][]float64{}
	for i, label := range labels {
		if means[label] == nil {
			means[label] = make([]float64, len(points[i]))
		}
		floats.AddScaled(means[label], 1/float64(sizes[label]), points[i])
	}
	distances := make([]float64, len(points))
	for i, label := range labels {
		d := floats.Distance(points[i], means[label], 2)
		distances[i] = d * d
	}
	return distances
}
