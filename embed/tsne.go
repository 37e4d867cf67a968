package embed

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/playmine/playmine/internal/parallel"
)

// tsnePhases is the gradient descent schedule: early exaggeration, then the true objective.
var tsnePhases = [...]struct {
	iterationCount         int
	exaggeration, momentum float64
}{{125, 12, 0.5}, {325, 1, 0.8}}

// TSNE returns a 2-D point for each row of m, such that rows of high cosine are close. Only local distances
// are meaningful: the axes, the sizes of clusters and the gaps between them are not. m must have a row.
//
// It is Barnes-Hut t-SNE (van der Maaten, 2014) on the normalized rows. The perplexity is rows/8, limited to
// [2, 30]. The gradient descent starts from the first two principal components plus noise from seed, and
// runs 450 iterations. It is suitable for up to a few thousand rows.
func TSNE(m *Sparse, seed uint64) *mat.Dense {
	return runTSNE(m, func(count int) [][]Neighbor { return Neighbors(m, count) }, seed)
}

// TSNE is the function [TSNE] with the similarity of c in place of the cosine.
func (c Cooccurrence) TSNE(seed uint64) *mat.Dense {
	return runTSNE(c.Positions.Binarize(), c.Neighbors, seed)
}

// runTSNE takes the affinities from findNeighbors, and only the initial points from m.
func runTSNE(m *Sparse, findNeighbors func(count int) [][]Neighbor, seed uint64) *mat.Dense {
	n := m.RowCount()
	perplexity := min(max(float64(n)/8, 2), 30)
	affinities := computeAffinities(findNeighbors(int(3*perplexity)), perplexity)
	points := initializePoints(m, seed)
	coordinates := points.RawMatrix().Data
	tree := newBarnesHutTree(points)
	attraction, velocities, gains := make([]float64, 2*n), make([]float64, 2*n), make([]float64, 2*n)
	floats.AddConst(1, gains)
	for _, phase := range tsnePhases {
		learningRate := float64(n) / phase.exaggeration
		for range phase.iterationCount {
			computeAttraction(attraction, affinities, coordinates)
			repulsion := tree.computeRepulsion()
			for i := range coordinates {
				force := phase.exaggeration*attraction[i] + repulsion[i]
				if force*velocities[i] > 0 {
					gains[i] += 0.2
				} else {
					gains[i] = max(0.8*gains[i], 0.01)
				}
				velocities[i] = phase.momentum*velocities[i] + learningRate*gains[i]*force
				coordinates[i] += velocities[i]
			}
		}
	}
	return points
}

// computeAffinities returns t-SNE's symmetric matrix pᵢⱼ = (p(j|i) + p(i|j)) / 2n, restricted to neighbors.
func computeAffinities(neighbors [][]Neighbor, perplexity float64) *Sparse {
	n := len(neighbors)
	probabilities := make([][]float64, n)
	parallel.For(n, func(i int) { probabilities[i] = computeConditionalProbabilities(neighbors[i], perplexity) })
	builder := NewSparseBuilder(n, 0)
	for i := range n {
		for rank, neighbor := range neighbors[i] {
			builder.Append(neighbor.Row, probabilities[i][rank])
		}
		builder.EndRow()
	}
	conditional := builder.Build(n)
	transposed := conditional.Transpose()

	builder = NewSparseBuilder(n, 2*conditional.NonZeroCount())
	for i := range n {
		row := combineVectors(1/float64(2*n), conditional.getVector(i), 1/float64(2*n), transposed.getVector(i))
		builder.AppendEntries(row.indexes, row.values)
		builder.EndRow()
	}
	return builder.buildUnchecked(n)
}

// computeConditionalProbabilities returns softmax(β·similarity) over neighbors. It finds by bisection
// the β for which the entropy is closest to ln(perplexity).
func computeConditionalProbabilities(neighbors []Neighbor, perplexity float64) []float64 {
	probabilities := make([]float64, len(neighbors))
	minLogBeta, maxLogBeta := -4.0, 12.0
	for range 14 {
		logBeta := (minLogBeta + maxLogBeta) / 2
		beta, sum, energy := math.Exp(logBeta), 0.0, 0.0
		for rank, neighbor := range neighbors {
			exponent := beta * (neighbors[0].Similarity - neighbor.Similarity)
			probabilities[rank] = math.Exp(-exponent)
			sum += probabilities[rank]
			energy += exponent * probabilities[rank]
		}
		floats.Scale(1/sum, probabilities)
		if entropy := math.Log(sum) + energy/sum; entropy > math.Log(perplexity) {
			minLogBeta = logBeta
		} else {
			maxLogBeta = logBeta
		}
	}
	return probabilities
}

// initializePoints returns 10⁻³ times the first two principal components, plus Gaussian noise. The noise
// separates equal rows, and is all that remains if PCA fails.
func initializePoints(m *Sparse, seed uint64) *mat.Dense {
	points := mat.NewDense(m.RowCount(), 2, nil)
	if components, err := PCA(m.UnitRows(), 2, seed); err == nil {
		points.Copy(components.Scores)
	}
	random := rand.New(rand.NewPCG(seed, 0))
	points.Apply(func(_, _ int, score float64) float64 { return 1e-3*score + 1e-6*random.NormFloat64() }, points)
	return points
}

// computeAttraction sets forces to Σⱼ pᵢⱼ·(yⱼ - yᵢ) / (1 + |yⱼ - yᵢ|²) for each point yᵢ.
// forces and coordinates both interleave x and y.
func computeAttraction(forces []float64, affinities *Sparse, coordinates []float64) {
	parallel.ForRanges(affinities.RowCount(), rowsPerTask, func(start, end int) {
		for i := start; i < end; i++ {
			x, y, forceX, forceY := coordinates[2*i], coordinates[2*i+1], 0.0, 0.0
			neighbors, weights := affinities.Row(i)
			for k, j := range neighbors {
				dx, dy := coordinates[2*j]-x, coordinates[2*j+1]-y
				strength := weights[k] / (1 + dx*dx + dy*dy)
				forceX += strength * dx
				forceY += strength * dy
			}
			forces[2*i], forces[2*i+1] = forceX, forceY
		}
	})
}
