package embed

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/playmine/playmine/internal/sliceutil"
)

// A Tree is the dendrogram of the columns of a matrix, from [Ward] or [ApproximateWard].
type Tree struct {
	matrix *Sparse
	merges []wardMerge // In the order in which they apply.
}

// A wardMerge joins the clusters that contain columns a and b.
type wardMerge struct {
	a, b int32
	cost float64
}

// Ward clusters the columns of m agglomeratively. Each step merges the pair of clusters
// that least increases the within-cluster sum of squares:
//
//	cost(a, b) = |centroid(a) - centroid(b)|² / (1/size(a) + 1/size(b))
//
// The dendrogram is exact; where costs tie, it is one of the valid dendrograms. The memory is linear
// in the stored values of m, and the time is at most their number times that of the distinct columns.
func Ward(m *Sparse) *Tree {
	clusters, merges := mergeEqualColumns(m.Transpose())
	return &Tree{m, append(merges, runNearestNeighborChain(clusters, m.RowCount())...)}
}

// A wardCluster is a set of columns.
type wardCluster struct {
	centroid    sparseVector
	squaredNorm float64 // Of centroid.
	size        float64 // The number of columns.
	column      int32   // One of the columns, which identifies the cluster.
}

func newWardCluster(column int32, size float64, centroid sparseVector) *wardCluster {
	return &wardCluster{centroid, floats.Dot(centroid.values, centroid.values), size, column}
}

// mergeClusters returns the union of a and b, which has the identifying column of a.
func mergeClusters(a, b *wardCluster) *wardCluster {
	size := a.size + b.size
	return newWardCluster(a.column, size, combineVectors(a.size/size, a.centroid, b.size/size, b.centroid))
}

// mergeEqualColumns returns one cluster for each distinct row of transposed, and the zero-cost merges that form them.
func mergeEqualColumns(transposed *Sparse) ([]*wardCluster, []wardMerge) {
	singletons := make([]*wardCluster, transposed.RowCount())
	for j := range singletons {
		singletons[j] = newWardCluster(int32(j), 1, transposed.getVector(j))
	}
	compareCentroids := func(a, b *wardCluster) int {
		if a.squaredNorm != b.squaredNorm {
			return cmp.Compare(a.squaredNorm, b.squaredNorm)
		}
		return cmp.Or(
			slices.Compare(a.centroid.indexes, b.centroid.indexes), slices.Compare(a.centroid.values,
				b.centroid.values))
	}
	slices.SortFunc(singletons, func(a, b *wardCluster) int {
		return cmp.Or(compareCentroids(a, b), int(a.column-b.column))
	})

	clusters, merges := singletons[:0], make([]wardMerge, 0, len(singletons))
	for _, singleton := range singletons {
		if last := len(clusters) - 1; last >= 0 && compareCentroids(clusters[last], singleton) == 0 {
			clusters[last].size++
			merges = append(merges, wardMerge{clusters[last].column, singleton.column, 0})
		} else {
			clusters = append(clusters, singleton)
		}
	}
	return clusters, merges
}

// runNearestNeighborChain returns the merges that join all clusters, by ascending cost. It follows nearest neighbors
// until two clusters are mutually nearest, and merges them. That is exact because Ward's linkage is reducible: no
// other merge can create a cluster that is nearer to either. dimension is the length of a centroid.
func runNearestNeighborChain(clusters []*wardCluster, dimension int) []wardMerge {
	type chainEntry struct {
		cluster *wardCluster
		cost    float64 // Of merging with the previous entry.
	}
	index, merges := newWardIndex(clusters, dimension), make([]wardMerge, 0, len(clusters))
	var chain []chainEntry // These clusters are not in index.
	for index.activeCount+len(chain) > 1 {
		if len(chain) == 0 {
			chain = append(chain, chainEntry{index.removeFirst(), math.Inf(1)})
		}
		last := chain[len(chain)-1]
		nearest, cost := index.removeNearest(last.cluster, last.cost)
		if nearest != nil {
			chain = append(chain, chainEntry{nearest, cost})
			continue
		}
		previous := chain[len(chain)-2]
		chain = chain[:len(chain)-2]
		merges = append(merges, wardMerge{previous.cluster.column, last.cluster.column, max(last.cost, 0)})
		index.insert(mergeClusters(previous.cluster, last.cluster))
	}
	sortMerges(merges)
	return merges
}

func sortMerges(merges []wardMerge) {
	slices.SortStableFunc(merges, func(a, b wardMerge) int { return cmp.Compare(a.cost, b.cost) })
}

// Pool cuts the dendrogram into clusterCount clusters, or one for each column if there are fewer, and returns
// the matrix whose columns are their centroids. They are ordered by descending size, and then by first column.
// The matrix must not be empty.
func (t *Tree) Pool(clusterCount int) *mat.Dense {
	labels, sizes := t.cutDendrogram(clusterCount)
	pooled := mat.NewDense(t.matrix.RowCount(), len(sizes), nil)
	for i := range t.matrix.RowCount() {
		means := pooled.RawRowView(i)
		columns, values := t.matrix.Row(i)
		for k, j := range columns {
			means[labels[j]] += values[k]
		}
		floats.Div(means, sizes)
	}
	return pooled
}

// cutDendrogram returns each column's cluster, numbered as in [Tree.Pool], and the clusters' sizes.
func (t *Tree) cutDendrogram(clusterCount int) (labels []int, sizes []float64) {
	n := t.matrix.columnCount
	sets := newDisjointSets(n)
	for _, merge := range t.merges[:n-min(clusterCount, n)] {
		sets.union(merge.a, merge.b)
	}
	var roots []int32
	sizeByRoot := make([]float64, n)
	for j := range int32(n) {
		sizeByRoot[sets.findRoot(j)]++
		if sets[j] == j {
			roots = append(roots, j)
		}
	}
	slices.SortStableFunc(roots, func(a, b int32) int { return cmp.Compare(sizeByRoot[b], sizeByRoot[a]) })
	labels = make([]int, n)
	for label, root := range roots {
		labels[root] = label
	}
	for j := range int32(n) {
		labels[j] = labels[sets.findRoot(j)]
	}
	return labels, sliceutil.SelectByIndex(sizeByRoot, roots)
}

// disjointSets is a union-find structure, as the parent of each element. The root of a set is its least element.
type disjointSets []int32

func newDisjointSets(n int) disjointSets {
	parents := make(disjointSets, n)
	for i := range parents {
		parents[i] = int32(i)
	}
	return parents
}

func (parents disjointSets) findRoot(i int32) int32 {
	for ; parents[i] != i; i = parents[i] {
		parents[i] = parents[parents[i]]
	}
	return i
}

// union joins the sets of a and b. It returns the root of the union, and the former root of the other set.
func (parents disjointSets) union(a, b int32) (root, child int32) {
	a, b = parents.findRoot(a), parents.findRoot(b)
	root, child = min(a, b), max(a, b)
	parents[child] = root
	return root, child
}
