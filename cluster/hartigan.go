package cluster

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/playmine/playmine/internal/sliceutil"
)

// A partition is the mutable state of Hartigan's k-means algorithm.
type partition struct {
	squaredNorms []float64 // By point.
	labels       []int
	costs        []float64 // By point: its contribution to the inertia at its last reassignment.
	margins      []float64 // By point: the cost difference between its two best clusters at that time.
	clusters     []clusterStatistics
	sums         clusterSums
	products     []float64 // By cluster: a buffer for the dot products of one point with the sums.
}

// clusterStatistics describes a cluster of n points with the sum S.
type clusterStatistics struct {
	size                int
	sumSquaredNorm      float64 // S·S
	inverseSize         float64 // 1 / n
	centroidSquaredNorm float64 // S·S / n²
	insertionFactor     float64 // n / (n + 1)
}

func (c *clusterStatistics) update(sizeChange int, sumSquaredNorm float64) {
	c.size += sizeChange
	n := float64(c.size)
	c.sumSquaredNorm, c.inverseSize, c.insertionFactor = sumSquaredNorm, 1/n, n/(n+1)
	c.centroidSquaredNorm = sumSquaredNorm * c.inverseSize * c.inverseSize
}

// newPartition takes ownership of labels, of which at least one must be assigned. It assigns
// each unassigned point, in order, to the cluster where it least increases the inertia.
func newPartition(set *pointSet, labels []int) *partition {
	sizes := countLabels(labels)
	k := len(sizes)
	p := &partition{
		squaredNorms: set.squaredNorms, labels: labels,
		costs: make([]float64, len(labels)), margins: make([]float64, len(labels)),
		clusters: make([]clusterStatistics, k), sums: newClusterSums(set, k),
		products: make([]float64, k, roundUp(k, laneCount)),
	}
	for i, label := range labels {
		if label != unassigned {
			p.sums.addPoint(i, label, +1)
		}
	}
	sumSquaredNorms := make([]float64, k)
	p.sums.addSquaredNorms(sumSquaredNorms, labels)
	for label, size := range sizes {
		p.clusters[label].update(size, sumSquaredNorms[label])
	}
	for i, label := range labels {
		if label == unassigned {
			p.reassignPoint(i)
		}
	}
	return p
}

// reassignPoint moves point i to the cluster that minimizes the inertia, and reports whether it moved. For a point at
// squared distance d from the centroid of n points, insertion adds d·n/(n + 1) and removal subtracts d·n/(n - 1).
func (p *partition) reassignPoint(i int) bool {
	current, squaredNorm := p.labels[i], p.squaredNorms[i]
	if current != unassigned && p.clusters[current].size == 1 {
		p.costs[i] = 0
		return false
	}
	products := p.products[:len(p.clusters)]
	p.sums.computeProducts(i, products)
	best, minInsertionCost, removalGain := current, math.Inf(1), math.Inf(1)
	for label := range p.clusters {
		c := &p.clusters[label]
		distance := squaredNorm + c.centroidSquaredNorm - 2*products[label]*c.inverseSize
		if label == current {
			removalGain = distance/(1-c.inverseSize) - relativeTolerance*(squaredNorm+c.centroidSquaredNorm)
		} else if cost := distance * c.insertionFactor; cost < minInsertionCost && c.size > 0 {
			best, minInsertionCost = label, cost
		}
	}
	p.costs[i], p.margins[i] = min(minInsertionCost, removalGain), math.Abs(minInsertionCost-removalGain)
	if minInsertionCost >= removalGain {
		return false
	}
	if current != unassigned {
		p.clusters[current].update(-1, p.clusters[current].sumSquaredNorm-2*products[current]+squaredNorm)
		p.sums.addPoint(i, current, -1)
	}
	p.clusters[best].update(+1, p.clusters[best].sumSquaredNorm+2*products[best]+squaredNorm)
	p.sums.addPoint(i, best, +1)
	p.labels[i] = best
	return true
}

// runHartigan reassigns all points in order until none moves, for at most passLimit passes. It returns p.
func (p *partition) runHartigan(passLimit int) *partition {
	for range passLimit {
		movedCount := 0
		for i := range p.labels {
			if p.reassignPoint(i) {
				movedCount++
			}
		}
		if movedCount == 0 {
			break
		}
		if movedCount < len(p.labels)/boundaryDivisor && len(p.labels) > maxGramPoints {
			p.reassignBoundaryPoints()
		}
	}
	return p
}

const (
	boundaryDivisor   = 8 // The 1/boundaryDivisor of the points with the lowest margins are boundary points.
	maxBoundaryPasses = 8
)

// reassignBoundaryPoints runs passes over the boundary points only. Near convergence they account
// for nearly all moves, so this saves most full passes.
func (p *partition) reassignBoundaryPoints() {
	sample := make([]float64, 256)
	for k := range sample {
		sample[k] = p.margins[k*len(p.margins)/len(sample)]
	}
	slices.Sort(sample)
	maxMargin := sample[len(sample)/boundaryDivisor]
	points := sliceutil.FindIndexes(len(p.margins), func(i int) bool { return p.margins[i] < maxMargin })
	for pass, hasMoved := 0, true; hasMoved && pass < maxBoundaryPasses; pass++ {
		hasMoved = false
		for _, i := range points {
			hasMoved = p.reassignPoint(i) || hasMoved
		}
	}
}

// toCandidate computes the inertia without a pass over the points, as Σx·x minus each cluster's S·S/n.
func (p *partition) toCandidate() candidateClustering {
	inertia := floats.Sum(p.squaredNorms)
	for _, c := range p.clusters {
		inertia -= c.sumSquaredNorm * c.inverseSize
	}
	return candidateClustering{p.labels, p.costs, inertia}
}

func (p *partition) toClustering() *Clustering {
	result := &Clustering{
		Labels: p.labels, Sizes: make([]int, len(p.clusters)), Distances: make([]float64, len(p.labels)),
	}
	for i, label := range p.labels {
		p.sums.computeProducts(i, p.products)
		c := &p.clusters[label]
		centroidProduct := p.products[label] * c.inverseSize
		result.Distances[i] = computeSquaredDistance(p.squaredNorms[i], c.centroidSquaredNorm, centroidProduct)
		result.Inertia += result.Distances[i]
		result.Sizes[label]++
	}
	return result
}
