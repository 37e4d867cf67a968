package cluster

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/playmine/playmine/internal/sliceutil"
)

// getSplitCount returns the number of clusters that [pointSet.splitAndMergeClusters] adds and removes. A large,
// high-dimensional set gets more, because it has only one attempt and more natural clusters than a sample shows.
func (s *pointSet) getSplitCount() int {
	const minHighDimension = 1000
	if len(s.rows) > searchSampleSize && s.columnCount > minHighDimension {
		return 3 * laneCount
	}
	return laneCount
}

// improveCandidate applies split-and-merge steps, which escape the local optima of single-point moves, and returns
// the candidate of lowest inertia. A large set gets one short attempt, since its result varies less and costs more.
func (s *pointSet) improveCandidate(best candidateClustering, random *rand.Rand) candidateClustering {
	attemptCount, passLimit := 10, maxPasses
	if len(s.rows) > startSampleSize {
		attemptCount, passLimit = 1, 3
	}
	for range attemptCount {
		candidate := newPartition(s, s.splitAndMergeClusters(best, random)).runHartigan(passLimit).toCandidate()
		if candidate.inertia < best.inertia {
			best = candidate
		}
	}
	return best
}

// splitAndMergeClusters seeds new clusters at points sampled by squared distance to their centroids, runs two
// passes, and merges clusters until their number is that of candidate again. It returns the labels.
func (s *pointSet) splitAndMergeClusters(candidate candidateClustering, random *rand.Rand) []int {
	labels := slices.Clone(candidate.labels)
	sizes := countLabels(labels)
	k := len(sizes)
	for range s.getSplitCount() {
		i := sampleWeighted(candidate.squaredDistances, random)
		if i >= 0 && sizes[labels[i]] > 1 {
			sizes[labels[i]]--
			labels[i], sizes = len(sizes), append(sizes, 1)
		}
	}
	return newPartition(s, labels).runHartigan(2).mergeToCount(k)
}

// mergeToCount returns labels for k clusters. Each step merges the pair that least increases the inertia (Ward's
// criterion).
func (p *partition) mergeToCount(k int) []int {
	n := len(p.clusters)
	gram := clusterGram{make([]float64, n), make([]float64, n*n)}
	for i, a := range p.labels {
		p.sums.computeProducts(i, p.products)
		gram.sizes[a]++
		for b, product := range p.products {
			gram.products[a*n+b] += product
		}
	}
	newLabels := sliceutil.MakeRange(n)
	mergeClusters := func(source, target int) {
		gram.mergeClusters(source, target)
		for label := range newLabels {
			if newLabels[label] == source {
				newLabels[label] = target
			}
		}
	}
	for last := n - 1; last >= k; last-- {
		a, b := gram.findCheapestMerge(last)
		mergeClusters(b, a)
		if b != last { // Reuse the empty label b, so that the labels stay compact.
			mergeClusters(last, b)
		}
	}
	for i, label := range p.labels {
		p.labels[i] = newLabels[label]
	}
	return p.labels
}

// A clusterGram holds the clusters' sizes, and the row-major Gram matrix of their sums.
type clusterGram struct{ sizes, products []float64 }

// findCheapestMerge returns the clusters a < b ≤ last whose union least increases the inertia.
// For m and n points with the sums A and B, the increase is A·A/m + B·B/n - |A + B|²/(m + n).
func (g clusterGram) findCheapestMerge(last int) (a, b int) {
	n, minCost := len(g.sizes), math.Inf(1)
	for y := range last + 1 {
		for x := range y {
			xx, yy, xy := g.products[x*n+x], g.products[y*n+y], g.products[x*n+y]
			cost := xx/g.sizes[x] + yy/g.sizes[y] - (xx+yy+2*xy)/(g.sizes[x]+g.sizes[y])
			if cost < minCost {
				a, b, minCost = x, y, cost
			}
		}
	}
	return a, b
}

// mergeClusters adds cluster source to cluster target, and leaves source empty.
func (g clusterGram) mergeClusters(source, target int) {
	n, products := len(g.sizes), g.products
	for c := range n {
		products[target*n+c], products[source*n+c] = products[target*n+c]+products[source*n+c], 0
	}
	for c := range n {
		products[c*n+target], products[c*n+source] = products[c*n+target]+products[c*n+source], 0
	}
	g.sizes[target], g.sizes[source] = g.sizes[target]+g.sizes[source], 0
}
