package cluster

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/playmine/playmine/internal/sliceutil"
)

// A DenseGraph is a [Graph] with an explicit weight for each pair of nodes, for up to about a thousand nodes.
type DenseGraph struct {
	Weights *mat.Dense // Symmetric. A weight may be negative. The diagonal does not affect the communities.
	Degrees []float64  // The degrees of the null model, which need not be the row sums of Weights.
}

func (g *DenseGraph) initializeLabels(_ int, options moveOptions) []int {
	labels := sliceutil.MakeRange(len(g.Degrees))
	g.moveNodes(labels, options)
	return labels
}

func (g *DenseGraph) moveNodes(labels []int, options moveOptions) {
	mover := newNodeMover(labels, g.Degrees, options)
	for pass, hasMoved := 0, true; hasMoved && pass < options.maxPasses; pass++ {
		hasMoved = false
		for _, node := range options.random.Perm(len(labels)) {
			for other, weight := range g.Weights.RawRowView(node) {
				if label := labels[other]; label != unassigned && other != node {
					mover.gains[label] += weight
				}
			}
			hasNodeMoved, _ := mover.moveNode(node)
			hasMoved = hasMoved || hasNodeMoved
		}
	}
}

func (g *DenseGraph) aggregate(labels []int) *DenseGraph {
	count := countCommunities(labels)
	weights := mat.NewDense(count, count, nil)
	for node, label := range labels {
		sums := weights.RawRowView(label)
		for other, weight := range g.Weights.RawRowView(node) {
			sums[labels[other]] += weight
		}
	}
	return &DenseGraph{weights, sumByLabel(g.Degrees, labels, count)}
}

// runLouvain alternates single-node moves and aggregation until no two nodes merge, and returns compact labels.
func (g *DenseGraph) runLouvain(options moveOptions) []int {
	labels := compactLabels(g.initializeLabels(0, options))
	if countCommunities(labels) == len(labels) {
		return labels
	}
	return sliceutil.SelectByIndex(g.aggregate(labels).runLouvain(options), labels)
}

// sumSelfGains returns Σᵢ wᵢᵢ - γ·dᵢ²/Σd. For an aggregated graph, that is the partition's modularity
// plus a constant.
func (g *DenseGraph) sumSelfGains(resolution float64) float64 {
	return mat.Trace(g.Weights) - computeNullFactor(g.Degrees, resolution)*floats.Dot(g.Degrees, g.Degrees)
}

// mergeGreedily merges the nodes of an aggregated graph, whose node i stands for sizes[i] original nodes, and returns
// their labels. Each step merges the pair with the highest modularity gain. It stops at targetCount communities
// or, if targetCount is 0, when each has two original nodes or more.
func (g *DenseGraph) mergeGreedily(sizes []int, targetCount int, resolution float64) []int {
	nullFactor := computeNullFactor(g.Degrees, resolution)
	labels := sliceutil.MakeRange(len(sizes))
	for len(sizes) > max(targetCount, 1) {
		source, target, maxGain := -1, -1, math.Inf(-1)
		for a := range sizes {
			if targetCount == 0 && sizes[a] > 1 {
				continue
			}
			for b := range sizes {
				gain := g.Weights.At(a, b) - nullFactor*g.Degrees[a]*g.Degrees[b]
				if a != b && (gain > maxGain || gain == maxGain && sizes[b] > sizes[target]) {
					source, target, maxGain = a, b, gain
				}
			}
		}
		if source < 0 {
			break
		}
		sizes[target] += sizes[source]
		sizes = slices.Delete(sizes, source, source+1)
		newLabels := slices.Insert(sliceutil.MakeRange(len(sizes)), source, 0)
		newLabels[source] = newLabels[target]
		g, labels = g.aggregate(newLabels), sliceutil.SelectByIndex(newLabels, labels)
	}
	return labels
}
