package embed

import (
	"math"
	"slices"
)

// A wardIndex finds the cluster with the lowest merge cost for a query cluster. It computes all squared distances at
// once, as |a|² + |b|² - 2a·b, from an inverted index. A removed cluster's slot stays empty until the next compaction.
type wardIndex struct {
	activeCount  int
	clusters     []*wardCluster // By slot; nil if empty.
	squaredNorms []float64      // By slot; +Inf if empty.
	inverseSizes []float64      // By slot.
	distances    []float64      // By slot: a buffer for |b|² - 2a·b.
	postings     []postingList  // By centroid index.
}

// A postingList holds the slots whose centroids store a value at one index, and those values.
type postingList struct {
	slots  []int32
	values []float64
}

func newWardIndex(clusters []*wardCluster, dimension int) *wardIndex {
	x := &wardIndex{postings: make([]postingList, dimension)}
	for _, cluster := range clusters {
		x.insert(cluster)
	}
	return x
}

func (x *wardIndex) insert(cluster *wardCluster) {
	for k, index := range cluster.centroid.indexes {
		list := &x.postings[index]
		list.slots = append(list.slots, int32(len(x.clusters)))
		list.values = append(list.values, cluster.centroid.values[k])
	}
	x.clusters = append(x.clusters, cluster)
	x.squaredNorms = append(x.squaredNorms, cluster.squaredNorm)
	x.inverseSizes = append(x.inverseSizes, 1/cluster.size)
	x.activeCount++
}

func (x *wardIndex) removeSlot(slot int) *wardCluster {
	cluster := x.clusters[slot]
	x.clusters[slot], x.squaredNorms[slot] = nil, math.Inf(1)
	x.activeCount--
	if len(x.clusters) > x.activeCount+x.activeCount/8+32 {
		x.compactSlots()
	}
	return cluster
}

// compactSlots rebuilds the index without empty slots.
func (x *wardIndex) compactSlots() {
	clusters := slices.DeleteFunc(x.clusters, func(cluster *wardCluster) bool { return cluster == nil })
	x.activeCount, x.clusters = 0, x.clusters[:0]
	x.squaredNorms, x.inverseSizes = x.squaredNorms[:0], x.inverseSizes[:0]
	for index, list := range x.postings {
		x.postings[index] = postingList{list.slots[:0], list.values[:0]}
	}
	for _, cluster := range clusters {
		x.insert(cluster)
	}
}

// removeFirst removes and returns the cluster in the lowest slot.
func (x *wardIndex) removeFirst() *wardCluster {
	return x.removeSlot(slices.IndexFunc(x.clusters, func(cluster *wardCluster) bool { return cluster != nil }))
}

// removeNearest removes and returns the cluster with the lowest cost of merging with query, and that cost.
// It returns nil if no cost is below maxCost.
func (x *wardIndex) removeNearest(query *wardCluster, maxCost float64) (*wardCluster, float64) {
	x.distances = append(x.distances[:0], x.squaredNorms...)
	for k, index := range query.centroid.indexes {
		list := x.postings[index]
		addScaled(x.distances, -2*query.centroid.values[k], list.slots, list.values)
	}
	// Every size is at least 1, which bounds the cost from below and rules out most slots by distance alone.
	nearestSlot, inverseSize := -1, 1/query.size
	for slot := 0; ; slot++ {
		slot += findFirstBelow(x.distances[slot:], maxCost*(inverseSize+1)-query.squaredNorm)
		if slot == len(x.distances) {
			break
		}
		squaredDistance, divisor := x.distances[slot]+query.squaredNorm, inverseSize+x.inverseSizes[slot]
		if squaredDistance < maxCost*divisor {
			nearestSlot, maxCost = slot, squaredDistance/divisor
		}
	}
	if nearestSlot < 0 {
		return nil, 0
	}
	return x.removeSlot(nearestSlot), maxCost
}

// findFirstBelow returns the first i with values[i] < threshold, or len(values).
func findFirstBelow(values []float64, threshold float64) int {
	i := 0
	for ; i+4 <= len(values); i += 4 {
		if v := values[i : i+4 : i+4]; v[0] < threshold || v[1] < threshold || v[2] < threshold || v[3] < threshold {
			break
		}
	}
	for i < len(values) && values[i] >= threshold {
		i++
	}
	return i
}
