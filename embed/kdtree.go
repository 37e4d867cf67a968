package embed

import (
	"math"

	"gonum.org/v1/gonum/mat"
)

// A kdNode is a node of a k-d tree over rows of a dense matrix.
type kdNode struct {
	rows                 []int
	minCorner, maxCorner []float64 // The bounding box of rows.
	left, right          *kdNode   // nil in a leaf.
}

// buildKDTree splits each node at the midpoint of its longest axis, until a node has at most
// maxLeafSize rows or only equal ones. It reorders rows.
func buildKDTree(points *mat.Dense, rows []int, maxLeafSize int) *kdNode {
	raw := points.RawMatrix()
	corners := make([]float64, 2*raw.Cols)
	node := &kdNode{rows: rows, minCorner: corners[:raw.Cols], maxCorner: corners[raw.Cols:]}
	splitAxis := 0
	for axis := range raw.Cols {
		minValue, maxValue := math.Inf(1), math.Inf(-1)
		for _, i := range rows {
			value := raw.Data[i*raw.Stride+axis]
			if value < minValue {
				minValue = value
			}
			if value > maxValue {
				maxValue = value
			}
		}
		node.minCorner[axis], node.maxCorner[axis] = minValue, maxValue
		if maxValue-minValue > node.maxCorner[splitAxis]-node.minCorner[splitAxis] {
			splitAxis = axis
		}
	}
	if len(rows) <= maxLeafSize {
		return node
	}
	midpoint, leftCount := (node.minCorner[splitAxis]+node.maxCorner[splitAxis])/2, 0
	for k, i := range rows {
		if raw.Data[i*raw.Stride+splitAxis] < midpoint {
			rows[k], rows[leftCount] = rows[leftCount], i
			leftCount++
		}
	}
	if leftCount > 0 {
		node.left = buildKDTree(points, rows[:leftCount], maxLeafSize)
		node.right = buildKDTree(points, rows[leftCount:], maxLeafSize)
	}
	return node
}
