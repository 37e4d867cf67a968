package embed

import (
	"cmp"
	"slices"

	"github.com/playmine/playmine/internal/parallel"
)

// wardReductionFactor is the factor by which a round reduces the number of clusters.
const wardReductionFactor = 4

// ApproximateWard is [Ward] in time linear in the number of columns. It is exact up to exactCount distinct
// columns, which must be at least 16. The time also grows linearly with exactCount.
//
// Each round sorts the clusters by the rows of their largest values, so that similar clusters are adjacent, runs the
// exact algorithm on blocks of consecutive clusters, and applies the cheapest merges over all blocks. The clusters that
// remain after the last round are merged exactly, so only the merges near the leaves are approximate.
func ApproximateWard(m *Sparse, exactCount int) *Tree {
	clusters, merges := mergeEqualColumns(m.Transpose())
	for len(clusters) > exactCount {
		sortByLargestValues(clusters)
		blocks := slices.Collect(slices.Chunk(clusters, exactCount/wardReductionFactor))
		blockMerges := make([][]wardMerge, len(blocks))
		parallel.For(len(blocks), func(i int) { blockMerges[i] = runNearestNeighborChain(blocks[i], m.RowCount()) })
		roundMerges := slices.Concat(blockMerges...)
		sortMerges(roundMerges)
		roundMerges = roundMerges[:len(clusters)-max(len(clusters)/wardReductionFactor, exactCount)]
		clusters = applyMerges(clusters, roundMerges, m.columnCount)
		merges = append(merges, roundMerges...)
	}
	return &Tree{m, append(merges, runNearestNeighborChain(clusters, m.RowCount())...)}
}

// sortByLargestValues sorts clusters by the indexes of the two largest values of their centroids.
func sortByLargestValues(clusters []*wardCluster) {
	type keyedCluster struct {
		key     uint64
		cluster *wardCluster
	}
	keyed := make([]keyedCluster, len(clusters))
	for i, cluster := range clusters {
		var first, second int32
		var firstValue, secondValue float64
		for k, value := range cluster.centroid.values {
			if value > firstValue {
				first, firstValue, second, secondValue = cluster.centroid.indexes[k], value, first, firstValue
			} else if value > secondValue {
				second, secondValue = cluster.centroid.indexes[k], value
			}
		}
		keyed[i] = keyedCluster{uint64(first)<<32 | uint64(second), cluster}
	}
	slices.SortFunc(keyed, func(a, b keyedCluster) int {
		if a.key != b.key {
			return cmp.Compare(a.key, b.key)
		}
		return cmp.Or(cmp.Compare(a.cluster.squaredNorm, b.cluster.squaredNorm), int(a.cluster.column-b.cluster.column))
	})
	for i := range keyed {
		clusters[i] = keyed[i].cluster
	}
}

// applyMerges returns the clusters that result from merges, which refer to the identifying columns of clusters.
func applyMerges(clusters []*wardCluster, merges []wardMerge, columnCount int) []*wardCluster {
	sets, clusterByRoot := newDisjointSets(columnCount), make([]*wardCluster, columnCount)
	for _, cluster := range clusters {
		clusterByRoot[cluster.column] = cluster
	}
	for _, merge := range merges {
		root, child := sets.union(merge.a, merge.b)
		clusterByRoot[root], clusterByRoot[child] = mergeClusters(clusterByRoot[root], clusterByRoot[child]), nil
	}
	return slices.DeleteFunc(clusterByRoot, func(cluster *wardCluster) bool { return cluster == nil })
}
