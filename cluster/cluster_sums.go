package cluster

import (
	"gonum.org/v1/gonum/floats"
)

// clusterSums maintains the sum of each cluster's points.
type clusterSums interface {
	// computeProducts sets dst[label] to the dot product of point i and the sum of that cluster. It can
	// overwrite dst up to its capacity, which must be a multiple of laneCount.
	computeProducts(i int, dst []float64)
	// addPoint adds sign times point i to the sum of a cluster.
	addPoint(i, label int, sign float64)
	// addSquaredNorms adds the squared norm of each cluster's sum to dst[label].
	addSquaredNorms(dst []float64, labels []int)
}

func newClusterSums(set *pointSet, k int) clusterSums {
	if set.gram != nil {
		return &gramSums{set.gram, len(set.rows), make([]float64, k*len(set.rows))}
	}
	stride := roundUp(k, laneCount)
	return &columnSums{set.rows, stride, make([]float64, max(set.columnCount, 1)*stride)}
}

func roundUp(count, multiple int) int { return (count + multiple - 1) / multiple * multiple }

// gramSums stores each cluster's sum implicitly, as its dot products with all n points.
type gramSums struct {
	gram     []float64
	n        int
	products []float64 // Clusters × points, row-major.
}

func (g *gramSums) computeProducts(i int, dst []float64) {
	for label := range dst {
		dst[label] = g.products[label*g.n+i]
	}
}

func (g *gramSums) addPoint(i, label int, sign float64) {
	floats.AddScaled(g.products[label*g.n:][:g.n], sign, g.gram[i*g.n:][:g.n])
}

func (g *gramSums) addSquaredNorms(dst []float64, labels []int) {
	for i, label := range labels {
		if label != unassigned {
			dst[label] += g.products[label*g.n+i]
		}
	}
}

// laneCount is the number of clusters whose dot products are accumulated together in registers.
const laneCount = 9

// columnSums stores the sums explicitly. The values of all clusters for one column are contiguous, for cache locality.
type columnSums struct {
	rows   []sparseRow
	stride int       // The number of clusters, rounded up to a multiple of laneCount.
	sums   []float64 // Columns × stride, row-major.
}

func (s *columnSums) computeProducts(i int, dst []float64) {
	x := &s.rows[i]
	for firstLabel := 0; firstLabel < len(dst); firstLabel += laneCount {
		var s0, s1, s2, s3, s4, s5, s6, s7, s8 float64
		sums, values := s.sums[firstLabel:], x.values[:len(x.columns)]
		for k, column := range x.columns {
			w, v := values[k], (*[laneCount]float64)(sums[int(column)*s.stride:])
			s0, s1, s2 = s0+w*v[0], s1+w*v[1], s2+w*v[2]
			s3, s4, s5 = s3+w*v[3], s4+w*v[4], s5+w*v[5]
			s6, s7, s8 = s6+w*v[6], s7+w*v[7], s8+w*v[8]
		}
		products := (*[laneCount]float64)(dst[firstLabel : firstLabel+laneCount])
		*products = [...]float64{s0, s1, s2, s3, s4, s5, s6, s7, s8}
	}
}

func (s *columnSums) addPoint(i, label int, sign float64) {
	x := s.rows[i]
	for k, column := range x.columns {
		s.sums[int(column)*s.stride+label] += sign * x.values[k]
	}
}

func (s *columnSums) addSquaredNorms(dst []float64, _ []int) {
	for offset := 0; offset < len(s.sums); offset += s.stride {
		for label, sum := range s.sums[offset:][:len(dst)] {
			dst[label] += sum * sum
		}
	}
}
