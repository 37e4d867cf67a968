package cluster

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/playmine/playmine/internal/parallel"
	"github.com/playmine/playmine/internal/sliceutil"
)

// A Graph is a weighted, undirected graph: a [*DenseGraph] or a [*SetGraph]. With edge weights wᵢⱼ, degrees dᵢ
// and resolution γ, the quality of a partition is its modularity, the sum over pairs in one community of
//
//	wᵢⱼ - γ·dᵢ·dⱼ / Σd
type Graph interface {
	// initializeLabels returns a partition that is finer than the optimum. A SetGraph uses labelCount labels.
	initializeLabels(labelCount int, options moveOptions) []int
	// moveNodes moves single nodes to the community that raises the modularity most. It modifies labels.
	moveNodes(labels []int, options moveOptions)
	// aggregate returns the graph with one node for each label.
	aggregate(labels []int) *DenseGraph
}

type moveOptions struct {
	resolution  float64
	maxPasses   int
	keepsLabels bool // The last node of a community does not leave it.
	random      *rand.Rand
}

const (
	maxMovePasses    = 20
	maxRefinePasses  = 4
	resplitPartCount = 3
	// minGain is the least modularity gain, relative to the node's degree, that is not rounding error.
	minGain             = 1e-6
	defaultInitialCount = 48
	// The resolution is multiplied by resolutionStep until there are enough communities.
	resolutionStep = 1.25
	maxResolution  = 1000
)

// CommunityOptions holds the parameters of [FindCommunities].
type CommunityOptions struct {
	K      int    // The number of communities, or 0 for the number that maximizes the modularity.
	Starts int    // The number of randomized runs, of which the best is returned; 0 means 1.
	Seed   uint64 // Determines every random choice.
	// InitialCount is the number of random communities from which a [SetGraph] starts.
	// 0 means 48, and it is at least 2K.
	InitialCount int
	// Resplits is the number of times that each run splits its communities at random and optimizes again. That frees a
	// small community that shares a label with an unrelated one, which single-node moves cannot do.
	Resplits int
}

// Communities is a partition of the nodes of a graph.
type Communities struct {
	Labels     []int   // By node, from 0 for the community with the most nodes.
	Resolution float64 // γ, which is 1 unless a fixed K requires more.
}

// FindCommunities partitions graph, which must have a node, by the Louvain method (Blondel et al., 2008) with
// multilevel refinement. If options.K is 0, a community of one node is merged into another. Otherwise the
// resolution rises until there are K communities or more, which are then merged greedily into K, or into one
// for each node if K exceeds the node count.
func FindCommunities(graph Graph, options CommunityOptions) Communities {
	resolution := 1.0
	labels := runLouvainStarts(graph, options, resolution)
	for countCommunities(labels) < min(options.K, len(labels)) && resolution < maxResolution {
		resolution *= max(resolutionStep, math.Sqrt(float64(options.K)/float64(countCommunities(labels))))
		labels = runLouvainStarts(graph, options, resolution)
	}
	splitLargestCommunities(labels, min(options.K, len(labels)))
	mergedLabels := graph.aggregate(labels).mergeGreedily(countLabels(labels), options.K, resolution)
	communities := Communities{sliceutil.SelectByIndex(mergedLabels, labels), resolution}
	if countCommunities(mergedLabels) < len(mergedLabels) {
		communities = RefineCommunities(graph, communities, options.Seed)
	}
	communities.Labels, _ = RenumberBySize(communities.Labels)
	return communities
}

// RefineCommunities adapts initial to graph by single-node moves. Every community keeps its label and at least one
// node. A node with label -1 is assigned to a community; at least one node must have another label.
func RefineCommunities(graph Graph, initial Communities, seed uint64) Communities {
	labels := slices.Clone(initial.Labels)
	graph.moveNodes(labels, moveOptions{initial.Resolution, maxRefinePasses, true, rand.New(rand.NewPCG(seed, 0))})
	return Communities{labels, initial.Resolution}
}

// runLouvainStarts returns the labels of highest modularity among options.Starts runs.
func runLouvainStarts(graph Graph, options CommunityOptions, resolution float64) []int {
	startCount := max(options.Starts, 1)
	results, modularities := make([][]int, startCount), make([]float64, startCount)
	parallel.For(startCount, func(start int) {
		moves := moveOptions{resolution, maxMovePasses, false, rand.New(rand.NewPCG(options.Seed, uint64(start)))}
		labels := graph.initializeLabels(max(cmp.Or(options.InitialCount, defaultInitialCount), 2*options.K), moves)
		labels = mergeAndMove(graph, labels, moves)
		for range options.Resplits {
			splitRandomly(graph, labels, moves)
			labels = mergeAndMove(graph, labels, moves)
		}
		labels = mergeAndMove(graph, labels, moves)
		results[start] = compactLabels(labels)
		if startCount > 1 {
			modularities[start] = graph.aggregate(results[start]).sumSelfGains(resolution)
		}
	})
	return results[floats.MaxIdx(modularities)]
}

// mergeAndMove merges whole communities by the Louvain method, and then moves single nodes. It returns the new labels.
func mergeAndMove(graph Graph, labels []int, options moveOptions) []int {
	labels = compactLabels(labels)
	labels = sliceutil.SelectByIndex(graph.aggregate(labels).runLouvain(options), labels)
	graph.moveNodes(labels, options)
	return labels
}

// splitRandomly assigns each node to one of resplitPartCount parts of its community, and then moves single nodes.
func splitRandomly(graph Graph, labels []int, options moveOptions) {
	for node, label := range labels {
		labels[node] = label*resplitPartCount + options.random.IntN(resplitPartCount)
	}
	options.maxPasses = maxRefinePasses
	graph.moveNodes(labels, options)
}

// splitLargestCommunities moves single nodes out of the largest communities until there are count communities.
func splitLargestCommunities(labels []int, count int) {
	for sizes := countLabels(labels); len(sizes) < count; sizes = append(sizes, 1) {
		largest := slices.Index(sizes, slices.Max(sizes))
		labels[slices.Index(labels, largest)] = len(sizes)
		sizes[largest]--
	}
}

func countCommunities(labels []int) int { return slices.Max(labels) + 1 }

// compactLabels renumbers non-negative labels 0, 1, 2, … in order of first occurrence.
func compactLabels(labels []int) []int {
	newLabels, labelCount := slices.Repeat([]int{unassigned}, countCommunities(labels)), 0
	for _, label := range labels {
		if newLabels[label] == unassigned {
			newLabels[label] = labelCount
			labelCount++
		}
	}
	return sliceutil.SelectByIndex(newLabels, labels)
}

// A nodeMover holds the per-community totals of a pass of single-node moves.
type nodeMover struct {
	labels      []int
	degrees     []float64
	sizes       []int     // By community: the number of nodes.
	volumes     []float64 // By community: the sum of the degrees.
	gains       []float64 // By community: a buffer for one node's edge weights.
	nullFactor  float64   // γ / Σd.
	keepsLabels bool
}

func newNodeMover(labels []int, degrees []float64, options moveOptions) *nodeMover {
	sizes := countLabels(labels)
	return &nodeMover{
		labels: labels, degrees: degrees, sizes: sizes, volumes: sumByLabel(degrees, labels, len(sizes)),
		gains: make([]float64, len(sizes)), keepsLabels: options.keepsLabels,
		nullFactor: computeNullFactor(degrees, options.resolution),
	}
}

// moveNode assigns node to its best community, given its edge weight to each in m.gains, and resets m.gains. It
// reports whether the label changed and, if not, by how much the gain of the node's community exceeds all others.
func (m *nodeMover) moveNode(node int) (hasMoved bool, margin float64) {
	current, degree := m.labels[node], m.degrees[node]
	gains, nullWeight := m.gains[:len(m.volumes)], m.nullFactor*degree
	best, bestGain, currentGain := current, math.Inf(-1), math.Inf(-1)
	if current != unassigned {
		currentGain = gains[current] - nullWeight*m.volumes[current] + nullWeight*degree
		gains[current] = math.Inf(-1)
	}
	for label, volume := range m.volumes {
		if gain := gains[label] - nullWeight*volume; gain > bestGain {
			best, bestGain = label, gain
		}
	}
	clear(m.gains)
	if current != unassigned {
		if bestGain <= currentGain+minGain*degree || m.keepsLabels && m.sizes[current] == 1 {
			return false, currentGain - bestGain
		}
		m.sizes[current]--
		m.volumes[current] -= degree
	}
	m.labels[node] = best
	m.sizes[best]++
	m.volumes[best] += degree
	return true, 0
}

// computeNullFactor returns resolution / Σdegrees, or 0 for a graph without edges.
func computeNullFactor(degrees []float64, resolution float64) float64 {
	if totalDegree := floats.Sum(degrees); totalDegree > 0 {
		return resolution / totalDegree
	}
	return 0
}

func sumByLabel(values []float64, labels []int, labelCount int) []float64 {
	sums := make([]float64, labelCount)
	for i, label := range labels {
		if label != unassigned {
			sums[label] += values[i]
		}
	}
	return sums
}
