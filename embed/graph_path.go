package embed

import (
	"math"
	"slices"

	"github.com/playmine/playmine/internal/sliceutil"
)

const (
	// pathCandidateCount is the number of items that a segment considers from each of three sources: the
	// neighbors of its start, the neighbors of its end, and the most frequent items.
	pathCandidateCount = 200
	// similarityOffset keeps the cost of a step between items that share no list finite.
	similarityOffset = 1e-4
)

// FindPath returns length items that lead through waypoints, in order, with a low total cost Σ 1/similarity over
// consecutive items. That cost penalizes the least similar step most. No item other than a waypoint is repeated. The
// path is longer than length if there are more waypoints, and shorter if there are too few items.
//
// The inserted items are divided evenly among the segments between waypoints. Each segment is found by dynamic
// programming over the number of steps, keeping the cheapest loop-free path to each item, so it need not be optimal.
func (c Cooccurrence) FindPath(waypoints []int, length int) []int {
	waypoints = slices.Compact(slices.Clone(waypoints))
	if len(waypoints) < 2 {
		return waypoints
	}
	isUsed, frequencies := make([]bool, c.Positions.RowCount()), make([]float64, c.Positions.RowCount())
	for _, row := range waypoints {
		isUsed[row] = true
	}
	for row := range frequencies {
		frequencies[row] = float64(1 + c.Positions.RowNonZeroCount(row)) // TopK omits zeros.
	}
	length = min(length, len(isUsed))
	candidateCount := max(pathCandidateCount, length)
	frequentItems := TopK(frequencies, candidateCount)

	path := []int{waypoints[0]}
	for segment, end := range waypoints[1:] {
		start, remainingSegments := waypoints[segment], len(waypoints)-1-segment
		var candidates []int
		for _, neighbor := range slices.Concat(
			c.NeighborsOf(start, candidateCount), c.NeighborsOf(end, candidateCount), frequentItems) {
			if !isUsed[neighbor.Row] {
				candidates = append(candidates, int(neighbor.Row))
			}
		}
		slices.Sort(candidates)
		rows := append([]int{start, end}, slices.Compact(candidates)...)
		insertCount := min(max(length-len(path)-remainingSegments, 0)/remainingSegments, len(rows)-2)
		costs := Cooccurrence{c.Positions.SelectRows(rows), c.Shrinkage}.computeStepCosts()
		for _, row := range sliceutil.SelectByIndex(rows, findCheapestPath(costs, insertCount)) {
			path, isUsed[row] = append(path, row), true
		}
		path = append(path, end)
	}
	return path
}

// computeStepCosts returns 1 / (similarity + similarityOffset) for each pair of items.
func (c Cooccurrence) computeStepCosts() [][]float64 {
	costs := make([][]float64, c.Positions.RowCount())
	for row, neighbors := range c.Neighbors(len(costs)) {
		costs[row] = slices.Repeat([]float64{1 / similarityOffset}, len(costs))
		for _, neighbor := range neighbors {
			costs[row][neighbor.Row] = 1 / (neighbor.Similarity + similarityOffset)
		}
	}
	return costs
}

// findCheapestPath returns the interiorCount distinct nodes of a cheap path from node 0 to node 1, without those two.
// costs is symmetric, and has at least interiorCount + 2 rows.
func findCheapestPath(costs [][]float64, interiorCount int) []int {
	type partialPath struct {
		nodes []int // Without node 0.
		last  int
		cost  float64
	}
	// extend returns the cheapest extension by node of the paths that do not contain it.
	extend := func(paths []partialPath, node int) (partialPath, bool) {
		best, minCost := -1, math.Inf(1)
		for i, path := range paths {
			if cost := path.cost + costs[node][path.last]; cost < minCost && !slices.Contains(path.nodes, node) {
				best, minCost = i, cost
			}
		}
		if best < 0 {
			return partialPath{}, false
		}
		return partialPath{append(slices.Clip(paths[best].nodes), node), node, minCost}, true
	}
	paths := []partialPath{{}}
	for range interiorCount {
		var extendedPaths []partialPath
		for node := 2; node < len(costs); node++ {
			if path, found := extend(paths, node); found {
				extendedPaths = append(extendedPaths, path)
			}
		}
		paths = extendedPaths
	}
	path, _ := extend(paths, 1)
	return path.nodes[:interiorCount]
}
