package cluster

import (
	"gonum.org/v1/gonum/mat"

	"github.com/playmine/playmine/internal/sliceutil"
)

const (
	// Random labels are sorted into communities by initialPassCount passes at
	// initialResolutionFactor times the resolution, which keeps small communities from being absorbed early.
	initialPassCount        = 5
	initialResolutionFactor = 2
	// minMovedShare is the share of the nodes that must move in a pass for another pass to follow.
	minMovedShare = 0.002
	// maxActiveMargin is the lead of a node's community over the next, relative to its degree, above which it is final.
	maxActiveMargin = 0.15
	// setLaneCount is the number of communities whose weights are accumulated together in registers.
	setLaneCount = 12
)

// A SetGraph is the co-occurrence [Graph] of a family of sets of nodes. A set with weight w and n ≥ 2 nodes
// adds w/(n-1) to each of its pairs. The edges are never stored: with k communities, a pass over the nodes takes
// O(k · memberships) time and O(k · sets) memory.
type SetGraph struct {
	offsets       []int     // By node: the start of its sets in sets.
	sets          []int32   // The sets of positive weight, numbered consecutively.
	pairWeights   []float64 // By set: w/(n-1).
	pairWeights32 []float32
	degrees       []float64
	selfWeights   []float64 // By node: the sum of the pair weights of its sets.
}

// NewSetGraph returns the graph of memberships, which has a row for each node and a stored column for each set
// that contains it. setWeights has the non-negative weight of each set.
func NewSetGraph(memberships Points, setWeights []float64) *SetGraph {
	nodeCount, setCount := memberships.Dims()
	sizes := make([]int32, setCount)
	for node := range nodeCount {
		sets, _ := memberships.Row(node)
		for _, set := range sets {
			sizes[set]++
		}
	}
	g := &SetGraph{offsets: make([]int, nodeCount+1), degrees: make([]float64, nodeCount)}
	g.selfWeights = make([]float64, nodeCount)
	newIndexes, isUsed, entryCount := make([]int32, setCount), make([]uint8, setCount), 0
	for set, size := range sizes {
		if size > 1 && setWeights[set] > 0 {
			newIndexes[set], isUsed[set] = int32(len(g.pairWeights)), 1
			g.pairWeights = append(g.pairWeights, setWeights[set]/float64(size-1))
			entryCount += int(size)
		}
	}
	// The loop has no branch, because about half of the sets of a fold or a bootstrap sample are unused.
	g.sets = make([]int32, entryCount+1)
	for node := range nodeCount {
		sets, _ := memberships.Row(node)
		offset, degree := g.offsets[node], 0.0
		for _, set := range sets {
			g.sets[offset] = newIndexes[set]
			offset += int(isUsed[set])
			degree += float64(isUsed[set]) * setWeights[set]
		}
		g.offsets[node+1], g.degrees[node] = offset, degree
		selfWeight := 0.0
		for _, set := range g.getSets(node) {
			selfWeight += g.pairWeights[set]
		}
		g.selfWeights[node] = selfWeight
	}
	g.pairWeights32 = sliceutil.Map(g.pairWeights, func(weight float64) float32 { return float32(weight) })
	return g
}

func (g *SetGraph) getSets(node int) []int32 { return g.sets[g.offsets[node]:g.offsets[node+1]] }

func (g *SetGraph) initializeLabels(labelCount int, options moveOptions) []int {
	labels := options.random.Perm(len(g.degrees))
	for node := range labels {
		labels[node] %= labelCount
	}
	options.resolution *= initialResolutionFactor
	options.maxPasses = initialPassCount
	g.moveNodes(labels, options)
	return labels
}

// countMembers returns the row-major sets × stride table of the number of each set's nodes in each community.
func (g *SetGraph) countMembers(labels []int) (counts []float32, stride int) {
	stride = roundUp(countCommunities(labels), setLaneCount)
	counts = make([]float32, max(len(g.pairWeights), 1)*stride)
	for node, label := range labels {
		if label != unassigned {
			for _, set := range g.getSets(node) {
				counts[int(set)*stride+label]++
			}
		}
	}
	return counts, stride
}

// moveNodes visits every node in the first pass. Later passes skip a node that has been well inside its community.
func (g *SetGraph) moveNodes(labels []int, options moveOptions) {
	mover := newNodeMover(labels, g.degrees, options)
	counts, stride := g.countMembers(labels)
	activeNodes := options.random.Perm(len(labels))
	for range options.maxPasses {
		movedCount, nextNodes := 0, activeNodes[:0]
		for _, node := range activeNodes {
			sets, previous := g.getSets(node), labels[node]
			g.sumCommunityWeights(mover.gains, counts, sets)
			if previous != unassigned {
				mover.gains[previous] -= g.selfWeights[node]
			}
			hasMoved, margin := mover.moveNode(node)
			if hasMoved {
				movedCount++
				moveMembership(counts, stride, sets, previous, labels[node])
			}
			if hasMoved || margin < maxActiveMargin*g.degrees[node] {
				nextNodes = append(nextNodes, node)
			}
		}
		activeNodes = nextNodes
		if float64(movedCount) <= minMovedShare*float64(len(labels)) {
			break
		}
	}
}

// sumCommunityWeights sets dst[label] to Σ pairWeight · count over sets. counts is the table of
// [SetGraph.countMembers].
func (g *SetGraph) sumCommunityWeights(dst []float64, counts []float32, sets []int32) {
	stride := roundUp(len(dst), setLaneCount)
	for firstLabel := 0; firstLabel < len(dst); firstLabel += setLaneCount {
		var s0, s1, s2, s3, s4, s5, s6, s7, s8, s9, s10, s11 float32
		for _, set := range sets {
			w, c := g.pairWeights32[set], (*[setLaneCount]float32)(counts[int(set)*stride+firstLabel:])
			s0, s1, s2, s3 = s0+w*c[0], s1+w*c[1], s2+w*c[2], s3+w*c[3]
			s4, s5, s6, s7 = s4+w*c[4], s5+w*c[5], s6+w*c[6], s7+w*c[7]
			s8, s9, s10, s11 = s8+w*c[8], s9+w*c[9], s10+w*c[10], s11+w*c[11]
		}
		sums := [setLaneCount]float32{s0, s1, s2, s3, s4, s5, s6, s7, s8, s9, s10, s11}
		for lane := range min(setLaneCount, len(dst)-firstLabel) {
			dst[firstLabel+lane] = float64(sums[lane])
		}
	}
}

// moveMembership updates the table of [SetGraph.countMembers] for a node in sets whose label has changed.
func moveMembership(counts []float32, stride int, sets []int32, oldLabel, newLabel int) {
	for _, set := range sets {
		counts[int(set)*stride+newLabel]++
		if oldLabel != unassigned {
			counts[int(set)*stride+oldLabel]--
		}
	}
}

func (g *SetGraph) aggregate(labels []int) *DenseGraph {
	counts, stride := g.countMembers(labels)
	k := countCommunities(labels)
	weights := mat.NewDense(k, k, nil)
	for set, weight := range g.pairWeights {
		setCounts := counts[set*stride:][:k]
		for label, count := range setCounts {
			if count > 0 {
				sums, factor := weights.RawRowView(label), weight*float64(count)
				for other, otherCount := range setCounts {
					sums[other] += factor * float64(otherCount)
				}
			}
		}
	}
	return &DenseGraph{weights, sumByLabel(g.degrees, labels, k)}
}

// ComputeAffinities returns, for each node, its edge weight to the rest of its community minus the weight that the
// null model expects. The highest values belong to frequent nodes that seldom occur outside their community.
func (g *SetGraph) ComputeAffinities(labels []int) []float64 {
	counts, stride := g.countMembers(labels)
	k := countCommunities(labels)
	volumes, nullFactor := sumByLabel(g.degrees, labels, k), computeNullFactor(g.degrees, 1)
	affinities := make([]float64, len(labels))
	for node, label := range labels {
		for _, set := range g.getSets(node) {
			affinities[node] += g.pairWeights[set] * float64(counts[int(set)*stride+label]-1)
		}
		if k > 1 { // With one community the null model expects every edge, so the degree alone is returned.
			affinities[node] -= nullFactor * g.degrees[node] * (volumes[label] - g.degrees[node])
		}
	}
	return affinities
}
