package embed

import (
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/playmine/playmine/internal/parallel"
	"github.com/playmine/playmine/internal/sliceutil"
)

const (
	// openingAngle is θ: a cell is approximated by its center of mass if diagonal / distance < θ.
	openingAngle  = 0.7
	pointsPerLeaf = 16
	leavesPerTask = 32
)

// A barnesHutTree approximates the repulsive forces of t-SNE between 2-D points in O(n log n) time.
type barnesHutTree struct {
	points     *mat.Dense
	rows       []int           // A permutation of the rows of points, reused between iterations.
	cells      []barnesHutCell // In preorder.
	leaves     []*kdNode
	forces     []float64 // Interleaved x and y.
	kernelSums []float64 // By point: Σⱼ wᵢⱼ.
}

// A pointMass stands for count points in the plane, at their center of mass.
type pointMass struct{ x, y, count float64 }

type barnesHutCell struct {
	mass               pointMass
	node               *kdNode
	minSquaredDistance float64 // Beyond this, mass approximates the cell.
	subtreeEnd         int     // The index of the first later cell that is not a descendant.
}

func newBarnesHutTree(points *mat.Dense) *barnesHutTree {
	n, _ := points.Dims()
	return &barnesHutTree{
		points: points, rows: sliceutil.MakeRange(n), forces: make([]float64, 2*n), kernelSums: make([]float64, n),
	}
}

// computeRepulsion rebuilds the tree for the current points, and returns Σⱼ wᵢⱼ²·(yᵢ - yⱼ) / Σw for each point yᵢ,
// where wᵢⱼ = 1 / (1 + |yᵢ - yⱼ|²) and i ≠ j. The next call overwrites the result.
func (t *barnesHutTree) computeRepulsion() []float64 {
	t.cells, t.leaves = t.cells[:0], t.leaves[:0]
	t.appendCells(buildKDTree(t.points, t.rows, pointsPerLeaf))
	parallel.ForRanges(len(t.leaves), leavesPerTask, func(start, end int) {
		masses := make([]pointMass, 0, 512)
		for _, leaf := range t.leaves[start:end] {
			masses = t.appendInteractions(masses[:0], leaf)
			t.sumRepulsion(leaf.rows, masses)
		}
	})
	if kernelSum := floats.Sum(t.kernelSums); kernelSum > 0 {
		floats.Scale(1/kernelSum, t.forces)
	}
	return t.forces
}

func (t *barnesHutTree) getPoint(i int) pointMass {
	coordinates := t.points.RawMatrix().Data
	return pointMass{x: coordinates[2*i], y: coordinates[2*i+1], count: 1}
}

// appendCells appends the cells of node and its descendants, and returns the center of mass of node.
func (t *barnesHutTree) appendCells(node *kdNode) pointMass {
	index := len(t.cells)
	t.cells = append(t.cells, barnesHutCell{})
	var sum pointMass
	addMass := func(mass pointMass) {
		sum.x, sum.y, sum.count = sum.x+mass.count*mass.x, sum.y+mass.count*mass.y, sum.count+mass.count
	}
	if node.left == nil {
		t.leaves = append(t.leaves, node)
		for _, i := range node.rows {
			addMass(t.getPoint(i))
		}
	} else {
		addMass(t.appendCells(node.left))
		addMass(t.appendCells(node.right))
	}
	center := pointMass{x: sum.x / sum.count, y: sum.y / sum.count, count: sum.count}
	width, height := node.maxCorner[0]-node.minCorner[0], node.maxCorner[1]-node.minCorner[1]
	minSquaredDistance := (width*width + height*height) / (openingAngle * openingAngle)
	t.cells[index] = barnesHutCell{center, node, minSquaredDistance, len(t.cells)}
	return center
}

// appendInteractions appends the interaction list of leaf: each near point, and the center of mass of each far cell.
func (t *barnesHutTree) appendInteractions(masses []pointMass, leaf *kdNode) []pointMass {
	minX, maxX, minY, maxY := leaf.minCorner[0], leaf.maxCorner[0], leaf.minCorner[1], leaf.maxCorner[1]
	for index := 0; index < len(t.cells); {
		cell := &t.cells[index]
		dx, dy := max(minX-cell.mass.x, cell.mass.x-maxX, 0), max(minY-cell.mass.y, cell.mass.y-maxY, 0)
		if dx*dx+dy*dy > cell.minSquaredDistance {
			masses, index = append(masses, cell.mass), cell.subtreeEnd
			continue
		}
		index++
		if index == cell.subtreeEnd { // The cell is a leaf.
			for _, i := range cell.node.rows {
				masses = append(masses, t.getPoint(i))
			}
		}
	}
	return masses
}

// sumRepulsion sets the force and the kernel sum of each of rows from masses, which include those points.
func (t *barnesHutTree) sumRepulsion(rows []int, masses []pointMass) {
	for _, i := range rows {
		point := t.getPoint(i)
		var forceX, forceY, kernelSum float64
		for _, mass := range masses {
			dx, dy := point.x-mass.x, point.y-mass.y
			w := 1 / (1 + dx*dx + dy*dy)
			weight := mass.count * w
			kernelSum += weight
			forceX += weight * w * dx
			forceY += weight * w * dy
		}
		t.forces[2*i], t.forces[2*i+1] = forceX, forceY
		t.kernelSums[i] = kernelSum - 1 // Without the term of the point itself.
	}
}
