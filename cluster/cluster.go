// Package cluster partitions points by k-means and graphs into modularity communities, and scores partitions.
//
// Distances are Euclidean. Points can be sparse and high-dimensional, like TF-IDF rows, or dense and
// low-dimensional, like principal components; their values must be finite.
// The same input and seed give the same result on any number of cores.
package cluster

import (
	"fmt"

	"github.com/playmine/playmine/internal/sliceutil"
)

// unassigned is the label of a point or node that is in no cluster.
const unassigned = -1

// Points is a matrix with one point in each row. *embed.Sparse implements it.
type Points interface {
	Dims() (rows, columns int)
	// Row returns the stored columns of row i, in ascending order, and their
	// values. The slices are retained and read concurrently, but never modified.
	Row(i int) ([]int32, []float64)
}

// Clustering assigns each point to a cluster. A cluster's centroid is the mean of its points.
type Clustering struct {
	Labels    []int     // By point: its cluster, from 0.
	Sizes     []int     // By cluster: the number of points.
	Distances []float64 // By point: the squared distance to its centroid.
	Inertia   float64   // The sum of Distances.
}

// TooFewPointsError reports that there are fewer distinct points than requested clusters.
// Points that differ only by rounding error count as one.
type TooFewPointsError struct {
	Distinct int // The number of distinct points.
}

func (e *TooFewPointsError) Error() string {
	return fmt.Sprintf("only %d distinct points: expected k to be at most %[1]d", e.Distinct)
}

// RenumberBySize returns labels renumbered by descending cluster size, with ties broken by first occurrence,
// and the size of each cluster. The labels must be non-negative, and there must be at least one.
func RenumberBySize(labels []int) (newLabels, sizes []int) {
	labels = compactLabels(labels)
	sizes = countLabels(labels)
	order, ranks := sliceutil.ArgsortDescending(sizes), make([]int, len(sizes))
	for rank, label := range order {
		ranks[label] = rank
	}
	return sliceutil.SelectByIndex(ranks, labels), sliceutil.SelectByIndex(sizes, order)
}

// countLabels returns the number of occurrences of each label from 0 to the maximum. The result is never empty.
func countLabels(labels []int) []int {
	sizes := make([]int, 1)
	for _, label := range labels {
		for label >= len(sizes) {
			sizes = append(sizes, 0)
		}
		if label != unassigned {
			sizes[label]++
		}
	}
	return sizes
}
