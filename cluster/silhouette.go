package cluster

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/playmine/playmine/internal/parallel"
	"github.com/playmine/playmine/internal/sliceutil"
)

// SilhouetteSampleSize is the largest number of points for which [Silhouette] is exact.
const SilhouetteSampleSize = 2000

const maxReferencePointsPerCluster = 200

// Silhouette returns the mean of (b - a) / max(a, b) over scoredPoints. a is a point's mean distance to the other
// points of its cluster, and b is the lowest of its mean distances to another cluster. Both use all points, not
// only scoredPoints. A point in a singleton cluster scores 0.
//
// Above [SilhouetteSampleSize] points it is an estimate, from that many of scoredPoints and their distances to up to
// 200 points of each cluster. The sample has a fixed seed.
//
// The result is NaN if scoredPoints is empty, if there is one cluster, or if all clusters are singletons.
func Silhouette(points Points, labels, scoredPoints []int) float64 {
	return computeSilhouette(newPointSet(points).precomputeGram(), labels, scoredPoints)
}

func computeSilhouette(set *pointSet, labels, scoredPoints []int) float64 {
	clusterCount := 0
	for _, size := range countLabels(labels) {
		clusterCount += min(size, 1)
	}
	if len(scoredPoints) == 0 || clusterCount < 2 || clusterCount == len(labels) {
		return math.NaN()
	}
	if len(labels) <= SilhouetteSampleSize {
		return computeMeanSilhouette(set, labels, len(labels), scoredPoints)
	}
	points, referenceCount, scoredIndexes := sampleSilhouettePoints(labels, scoredPoints)
	sampleLabels := sliceutil.SelectByIndex(labels, points)
	return computeMeanSilhouette(set.selectPoints(points), sampleLabels, referenceCount, scoredIndexes)
}

// sampleSilhouettePoints returns a sample of points, of which the first referenceCount represent
// their clusters, and the indexes in that sample of the points to score.
func sampleSilhouettePoints(labels, scoredPoints []int) (points []int, referenceCount int, scoredIndexes []int) {
	random := rand.New(rand.NewPCG(0, 0))
	countByLabel := map[int]int{}
	for _, i := range random.Perm(len(labels)) {
		if countByLabel[labels[i]] < maxReferencePointsPerCluster {
			countByLabel[labels[i]]++
			points = append(points, i)
		}
	}
	referenceCount = len(points)
	for _, k := range random.Perm(len(scoredPoints))[:min(len(scoredPoints), SilhouetteSampleSize)] {
		index := slices.Index(points, scoredPoints[k])
		if index < 0 {
			index, points = len(points), append(points, scoredPoints[k])
		}
		scoredIndexes = append(scoredIndexes, index)
	}
	return points, referenceCount, scoredIndexes
}

// computeMeanSilhouette scores scoredPoints by their distances to the first referenceCount points of set.
func computeMeanSilhouette(set *pointSet, labels []int, referenceCount int, scoredPoints []int) float64 {
	sizes, scores := countLabels(labels[:referenceCount]), make([]float64, len(scoredPoints))
	parallel.ForWithWorkers((len(scoredPoints)+laneCount-1)/laneCount, func() func(int) {
		// Each point of a batch is a cluster of its own, so one pass gives a reference point's products with all.
		batchSums := newClusterSums(set, laneCount)
		products, distanceSums := make([]float64, laneCount), make([]float64, laneCount*len(sizes))
		return func(batchIndex int) {
			start := batchIndex * laneCount
			batch := scoredPoints[start:min(start+laneCount, len(scoredPoints))]
			for lane, point := range batch {
				batchSums.addPoint(point, lane, +1)
			}
			clear(distanceSums)
			for j, label := range labels[:referenceCount] {
				batchSums.computeProducts(j, products)
				for lane, point := range batch {
					distance := computeSquaredDistance(set.squaredNorms[point], set.squaredNorms[j], products[lane])
					distanceSums[lane*len(sizes)+label] += math.Sqrt(distance)
				}
			}
			for lane, point := range batch {
				batchSums.addPoint(point, lane, -1) // This restores exact zeros.
				isReference := point < referenceCount
				scores[start+lane] = scorePoint(distanceSums[lane*len(sizes):], sizes, labels[point], isReference)
			}
		}
	})
	return floats.Sum(scores) / float64(len(scores))
}

// scorePoint returns the silhouette of a point in the cluster ownLabel. distanceSums and sizes describe the reference
// points, by cluster, and isReference is set if the point is one of them.
func scorePoint(distanceSums []float64, sizes []int, ownLabel int, isReference bool) float64 {
	otherMemberCount := sizes[ownLabel]
	if isReference {
		otherMemberCount--
	}
	a, b := distanceSums[ownLabel]/float64(otherMemberCount), math.Inf(1)
	for label, size := range sizes {
		if label != ownLabel && size > 0 {
			b = min(b, distanceSums[label]/float64(size))
		}
	}
	if otherMemberCount == 0 || a == b {
		return 0
	}
	return (b - a) / max(a, b)
}
