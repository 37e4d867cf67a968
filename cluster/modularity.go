package cluster

import "math"

// A ModularityScore is the modularity of a partition on sets that were not used to find it.
type ModularityScore struct {
	Value float64 // NaN if no set has two nodes.
	// StandardError is that of Value under the null hypothesis that the sets are drawn independently of the labels.
	StandardError float64
}

// ScoreModularity returns the modularity of labels on the co-occurrence graph of sets, a matrix
// with a row for each set and a stored column for each node in that set. A pair of nodes in a set
// of n ≥ 2 nodes has weight 1/(n-1), so that the degree dᵢ is the number of such sets with node i:
//
//	Q = (weight of the pairs that share a label) / Σd  -  Σ_{i≠j sharing a label} dᵢdⱼ / Σ_{i≠j} dᵢdⱼ
//
// Unlike in Newman's formula, the null model has no self-loops, so Q is 0 both for one cluster and for
// singletons. A node with label -1 is in no cluster. The null variance is that of Fleiss's kappa: with
// the clusters' shares a of Σd, it is (Σa² - 2Σa³ + (Σa²)²) · Σ_sets 2n/(n-1) / (Σd)².
func ScoreModularity(sets Points, labels []int) ModularityScore {
	setCount, _ := sets.Dims()
	degrees, memberCounts := make([]float64, len(labels)), make([]int, len(countLabels(labels)))
	var withinWeight, squaredWeightSum float64
	for set := range setCount {
		nodes, _ := sets.Row(set)
		if len(nodes) < 2 {
			continue
		}
		pairCount := 0
		for _, node := range nodes {
			degrees[node]++
			if label := labels[node]; label != unassigned {
				pairCount += memberCounts[label]
				memberCounts[label]++
			}
		}
		withinWeight += 2 * float64(pairCount) / float64(len(nodes)-1)
		squaredWeightSum += 2 * float64(len(nodes)) / float64(len(nodes)-1)
		for _, node := range nodes {
			memberCounts[max(labels[node], 0)] = 0
		}
	}
	volumes := make([]float64, len(memberCounts))
	var totalDegree, allProducts, withinProducts float64
	for node, degree := range degrees {
		allProducts += degree * totalDegree
		totalDegree += degree
		if label := labels[node]; label != unassigned {
			withinProducts += degree * volumes[label]
			volumes[label] += degree
		}
	}
	var squareSum, cubeSum float64
	for _, volume := range volumes {
		share := volume / totalDegree
		squareSum += share * share
		cubeSum += share * share * share
	}
	pairVariance := max(squareSum-2*cubeSum+squareSum*squareSum, 0)
	return ModularityScore{
		Value:         withinWeight/totalDegree - withinProducts/allProducts,
		StandardError: math.Sqrt(pairVariance*squaredWeightSum) / totalDegree,
	}
}
