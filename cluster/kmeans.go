package cluster

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/sampleuv"

	"github.com/playmine/playmine/internal/parallel"
)

// Options holds the parameters of [KMeans].
type Options struct {
	K      int    // The number of clusters.
	Starts int    // The number of k-means++ initializations; 0 means 10.
	Seed   uint64 // Determines every random choice.
}

const (
	defaultStartCount  = 10
	improvedStartCount = 2      // The number of best starts that get split-and-merge steps.
	startSampleSize    = 3000   // The maximum number of points in one start, unless k is large.
	searchSampleSize   = 20_000 // The maximum number of points on which starts are compared, unless k is large.
	maxStartPasses     = 20
	maxPasses          = 100
)

// KMeans partitions points into options.K clusters of low inertia, numbered by descending size.
// If there are fewer distinct points than that, it returns a [*TooFewPointsError].
//
// Each start is initialized by k-means++, and then moves single points while that lowers the inertia (Hartigan's
// method, whose local optima are a subset of Lloyd's). The two best starts are improved by adding and merging clusters,
// after Fritzke's "Breathing K-Means" (2020). For large inputs the starts use samples, and the final passes all points.
func KMeans(points Points, options Options) (*Clustering, error) {
	return runKMeans(newPointSet(points).precomputeGram(), options)
}

func runKMeans(set *pointSet, options Options) (*Clustering, error) {
	if options.K < 1 {
		return nil, fmt.Errorf("k is %d, expected 1 or more clusters", options.K)
	}
	if options.Starts < 1 {
		options.Starts = defaultStartCount
	}
	best, err := set.findBestCandidate(options)
	if err != nil {
		return nil, err
	}
	clustering := newPartition(set, best.labels).runHartigan(maxPasses).toClustering()
	clustering.Labels, clustering.Sizes = RenumberBySize(clustering.Labels)
	return clustering, nil
}

// A candidateClustering is the result of one start or one split-and-merge step.
type candidateClustering struct {
	labels           []int
	squaredDistances []float64 // By point: approximately the squared distance to its centroid.
	inertia          float64
}

func compareInertia(a, b candidateClustering) int { return cmp.Compare(a.inertia, b.inertia) }

// findBestCandidate runs options.Starts starts, improves the best ones, and returns the result of lowest inertia.
func (s *pointSet) findBestCandidate(options Options) (candidateClustering, error) {
	newRandom := func(stream int) *rand.Rand { return rand.New(rand.NewPCG(options.Seed, uint64(stream))) }
	random := newRandom(-1)
	best, isSampled := s.clusterSample(max(searchSampleSize, 100*options.K), random,
		func(sample *pointSet) (candidateClustering, error) { return sample.findBestCandidate(options) })
	if isSampled {
		return s.improveCandidate(best, random), nil
	}
	candidates, errs := make([]candidateClustering, options.Starts), make([]error, options.Starts)
	parallel.For(options.Starts, func(i int) { candidates[i], errs[i] = s.runStart(options.K, newRandom(i)) })
	if err := cmp.Or(errs...); err != nil {
		return candidateClustering{}, err
	}
	slices.SortStableFunc(candidates, compareInertia)
	candidates = candidates[:min(improvedStartCount, len(candidates))]
	parallel.For(len(candidates), func(i int) {
		candidates[i] = s.improveCandidate(candidates[i], newRandom(options.Starts+i))
	})
	return slices.MinFunc(candidates, compareInertia), nil
}

// runStart returns a local optimum with k clusters from one k-means++ initialization.
func (s *pointSet) runStart(k int, random *rand.Rand) (candidateClustering, error) {
	candidate, isSampled := s.clusterSample(max(startSampleSize, 20*k), random,
		func(sample *pointSet) (candidateClustering, error) { return sample.runStart(k, random) })
	if isSampled {
		return candidate, nil
	}
	labels, err := s.sampleInitialCentroids(k, random)
	if err != nil {
		return candidateClustering{}, err
	}
	return newPartition(s, labels).runHartigan(maxStartPasses).toCandidate(), nil
}

// clusterSample applies findClusters to sampleSize random points, and then assigns the other points. It returns false
// if s has no more than sampleSize points, or if the sample has too few distinct points.
func (s *pointSet) clusterSample(
	sampleSize int, random *rand.Rand, findClusters func(*pointSet) (candidateClustering, error),
) (candidateClustering, bool) {
	if len(s.rows) <= sampleSize {
		return candidateClustering{}, false
	}
	samplePoints := make([]int, sampleSize)
	sampleuv.WithoutReplacement(samplePoints, len(s.rows), random)
	slices.Sort(samplePoints)
	sample, err := findClusters(s.selectPoints(samplePoints))
	if err != nil {
		return candidateClustering{}, false
	}
	labels := slices.Repeat([]int{unassigned}, len(s.rows))
	for k, i := range samplePoints {
		labels[i] = sample.labels[k]
	}
	return newPartition(s, labels).toCandidate(), true
}

// sampleInitialCentroids returns labels in which only k points, sampled by k-means++, are assigned.
func (s *pointSet) sampleInitialCentroids(k int, random *rand.Rand) ([]int, error) {
	n := len(s.rows)
	if n == 0 {
		return nil, &TooFewPointsError{}
	}
	labels, minDistances := slices.Repeat([]int{unassigned}, n), slices.Repeat([]float64{math.Inf(1)}, n)
	distances, buffer := make([]float64, n), s.newColumnBuffer()
	centroid := random.IntN(n)
	labels[centroid] = 0
	for label := 1; label < k; label++ {
		s.computeSquaredDistances(centroid, distances, buffer)
		for i, distance := range distances {
			minDistances[i] = min(minDistances[i], distance)
		}
		centroid = sampleWeighted(minDistances, random)
		if centroid < 0 {
			return nil, &TooFewPointsError{label}
		}
		labels[centroid] = label
	}
	return labels, nil
}

// sampleWeighted returns index i with probability weights[i] / Σweights, or -1 if all weights are zero.
func sampleWeighted(weights []float64, random *rand.Rand) int {
	index, remainder := -1, random.Float64()*floats.Sum(weights)
	for i := 0; i < len(weights) && remainder >= 0; i++ {
		if weights[i] > 0 {
			index, remainder = i, remainder-weights[i]
		}
	}
	return index
}

// Refine warm-starts k-means from labels, and keeps their numbering. A point with label -1 is
// first assigned to its best cluster. An empty cluster stays empty.
func Refine(points Points, labels []int) *Clustering {
	labels = slices.Clone(labels)
	if len(labels) > 0 && slices.Max(labels) == unassigned {
		labels[0] = 0
	}
	return newPartition(newPointSet(points), labels).runHartigan(maxPasses).toClustering()
}
