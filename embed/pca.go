package embed

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/playmine/playmine/internal/parallel"
	"github.com/playmine/playmine/internal/sliceutil"
)

// ErrNoVariance reports that all rows of a matrix are equal.
var ErrNoVariance = errors.New("all rows are equal, so there are no principal components")

var errNoConvergence = errors.New("the eigendecomposition did not converge")

// Components holds the leading principal components of a matrix.
type Components struct {
	Scores    *mat.Dense // A row for each row of the matrix, and a column for each component.
	Explained []float64  // Each component's explained variance ratio, in descending order.
}

// PCA returns the first k principal components of the rows of m, or fewer if its rank is lower. Columns are centered
// but not scaled: with X = m - mean = UΣVᵀ, the scores are XV. Each component's score of largest magnitude is positive
// (the first, in a tie), and equal rows get equal scores. A component with less than 10⁻¹² of the sum of squares of m
// is rounding error, and is omitted.
//
// X is never formed. The components come from the eigenvectors of the smaller of XXᵀ and XᵀX: by a full
// eigendecomposition if it is small, and otherwise by Lanczos iteration to a relative residual of 10⁻⁹. seed determines
// the initial Lanczos vector, so it affects only the last digits, and the basis among components of equal variance.
func PCA(m *Sparse, k int, seed uint64) (*Components, error) {
	return computePCA(m, k, exactTolerance, seed)
}

// ApproximatePCA is [PCA] to a relative residual of 10⁻³, which takes under half the iterations. It can miss one of
// several components of equal variance.
func ApproximatePCA(m *Sparse, k int, seed uint64) (*Components, error) {
	return computePCA(m, k, approximateTolerance, seed)
}

const exactTolerance, approximateTolerance = 1e-9, 1e-3

func computePCA(m *Sparse, k int, tolerance float64, seed uint64) (*Components, error) {
	if k < 1 {
		panic(mat.ErrZeroLength)
	}
	x := newCenteredMatrix(m)
	sumOfSquares := m.TotalVariance() * float64(m.RowCount())
	zeroThreshold := relativeTolerance * floats.Dot(m.values, m.values)
	if sumOfSquares <= zeroThreshold {
		return nil, ErrNoVariance
	}
	var pairs []eigenpair
	var err error
	if gramSize := min(m.Dims()); prefersDenseGram(m, k) {
		pairs, err = computeAllEigenpairs(x.computeGram())
	} else {
		pairs, err = computeLeadingEigenpairs(x.newGramOperator(), gramSize, k, tolerance, zeroThreshold, seed)
	}
	if err != nil {
		return nil, err
	}
	pairs = pairs[:min(k, len(pairs))]
	for len(pairs) > 1 && pairs[len(pairs)-1].value <= zeroThreshold {
		pairs = pairs[:len(pairs)-1]
	}

	components := &Components{mat.NewDense(m.RowCount(), len(pairs), nil), make([]float64, len(pairs))}
	scores, loadings := make([]float64, m.RowCount()), make([]float64, m.columnCount)
	for component, pair := range pairs {
		if x.isWide() {
			x.multiplyTransposed(loadings, pair.vector)
			floats.Scale(1/math.Sqrt(pair.value), loadings)
		} else {
			loadings = pair.vector
		}
		x.multiplyVector(scores, loadings)
		normalizeSign(scores)
		components.Scores.SetCol(component, scores)
		components.Explained[component] = min(pair.value/sumOfSquares, 1)
	}
	return components, nil
}

// prefersDenseGram reports whether a full eigendecomposition of the Gram matrix of m is faster than Lanczos iteration
// for k components. The constants are measured.
func prefersDenseGram(m *Sparse, k int) bool {
	size, entryCount := float64(min(m.Dims())), float64(m.NonZeroCount())
	meanEntryCount := entryCount / float64(max(m.Dims())) // Per vector whose outer product the Gram matrix sums.
	denseCost, lanczosCost := size*size*size+2*entryCount*meanEntryCount, 3*entryCount*float64(40+3*k)
	return size <= float64(80+4*k) || denseCost < lanczosCost
}

// normalizeSign negates scores if the first score of largest magnitude is negative.
func normalizeSign(scores []float64) {
	const tieTolerance = 1e-6 // Above the relative error of any score.
	maxMagnitude := floats.Norm(scores, math.Inf(1))
	for _, score := range scores {
		if math.Abs(score) >= maxMagnitude*(1-tieTolerance) {
			floats.Scale(math.Copysign(1, score), scores)
			return
		}
	}
}

// A centeredMatrix represents X = m - mean implicitly.
type centeredMatrix struct {
	m         *Sparse
	mean      []float64   // By column.
	blockSums [][]float64 // A buffer for the partial sum of each block of rows.
}

func newCenteredMatrix(m *Sparse) centeredMatrix {
	// The block count does not depend on the number of cores, so the order of summation is fixed.
	blockSums := make([][]float64, min(1+m.NonZeroCount()/(12*max(m.columnCount, coordinatesPerTask)), 16))
	for i := range blockSums {
		blockSums[i] = make([]float64, m.columnCount)
	}
	return centeredMatrix{m, m.computeColumnMeans(), blockSums}
}

func (x centeredMatrix) isWide() bool { return x.m.RowCount() <= x.m.columnCount }

// multiplyVector sets dst to Xv.
func (x centeredMatrix) multiplyVector(dst, v []float64) {
	x.m.MulVec(dst, v)
	floats.AddConst(-floats.Dot(x.mean, v), dst)
}

// forEachBlock calls visit in parallel for each block of rows [start, end).
func (x centeredMatrix) forEachBlock(visit func(block, start, end int)) {
	rowCount, blockCount := x.m.RowCount(), len(x.blockSums)
	parallel.For(blockCount, func(block int) { visit(block, block*rowCount/blockCount, (block+1)*rowCount/blockCount) })
}

// multiplyTransposed sets dst to Xᵀu.
func (x centeredMatrix) multiplyTransposed(dst, u []float64) {
	weightSums := make([]float64, len(x.blockSums))
	x.forEachBlock(func(block, start, end int) {
		sum, weightSum := x.blockSums[block], 0.0
		clear(sum)
		for i := start; i < end; i++ {
			x.m.AddRow(sum, i, u[i])
			weightSum += u[i]
		}
		weightSums[block] = weightSum
	})
	floats.ScaleTo(dst, -floats.Sum(weightSums), x.mean)
	for _, sum := range x.blockSums {
		floats.Add(dst, sum)
	}
}

// newGramOperator returns multiplication by the matrix of [centeredMatrix.computeGram], without forming it.
func (x centeredMatrix) newGramOperator() linearOperator {
	if !x.isWide() {
		return x.newColumnGramOperator()
	}
	intermediate := make([]float64, x.m.columnCount)
	return func(dst, v []float64) {
		x.multiplyTransposed(intermediate, v)
		x.multiplyVector(dst, intermediate)
	}
}

// A gramCell holds one coordinate of v and of a partial sum of XᵀXv. A row reads the first and then updates the second,
// so they share a cache line.
type gramCell struct{ input, sum float64 }

// newColumnGramOperator returns multiplication by XᵀX, in one pass over the rows.
func (x centeredMatrix) newColumnGramOperator() linearOperator {
	blockCells := sliceutil.Map(x.blockSums, func(sums []float64) []gramCell { return make([]gramCell, len(sums)) })
	weightSums := make([]float64, len(blockCells))
	return func(dst, v []float64) {
		meanProduct := floats.Dot(x.mean, v)
		x.forEachBlock(func(block, start, end int) {
			cells := blockCells[block]
			for j := range cells {
				cells[j] = gramCell{input: v[j]}
			}
			weightSums[block] = x.m.addProjectedRows(cells, start, end, meanProduct)
		})
		floats.ScaleTo(dst, -floats.Sum(weightSums), x.mean)
		for _, cells := range blockCells {
			for j, cell := range cells {
				dst[j] += cell.sum
			}
		}
	}
}

// addProjectedRows adds each row in [start, end) to the sums of cells, weighted by its dot product with their inputs
// minus offset. It returns the sum of the weights.
func (m *Sparse) addProjectedRows(cells []gramCell, start, end int, offset float64) (weightSum float64) {
	for i := start; i < end; i++ {
		columns, values := m.Row(i)
		values = values[:len(columns)]
		weight := 0.0
		for k, j := range columns {
			weight += values[k] * cells[j].input
		}
		weight -= offset
		for k, j := range columns {
			cells[j].sum += weight * values[k]
		}
		weightSum += weight
	}
	return weightSum
}

// computeGram returns XXᵀ if X is wide, and otherwise XᵀX.
func (x centeredMatrix) computeGram() *mat.SymDense {
	mean, n := mat.NewVecDense(len(x.mean), x.mean), x.m.RowCount()
	if !x.isWide() {
		// XᵀX = mᵀm - n·mean·meanᵀ
		gram := computeRowGram(x.m.Transpose(), x.m)
		gram.SymRankOne(gram, -float64(n), mean)
		return gram
	}
	// XXᵀ = mmᵀ - a1ᵀ - 1aᵀ, where a = m·mean - |mean|²/2
	a, ones := make([]float64, n), slices.Repeat([]float64{1}, n)
	x.m.MulVec(a, x.mean)
	floats.AddConst(-mat.Dot(mean, mean)/2, a)
	gram := computeRowGram(x.m, x.m.Transpose())
	gram.RankTwo(gram, -1, mat.NewVecDense(n, a), mat.NewVecDense(n, ones))
	return gram
}

// computeRowGram returns mmᵀ, given m and its transpose.
func computeRowGram(m, transposed *Sparse) *mat.SymDense {
	n := m.RowCount()
	products := make([]float64, n*n)
	parallel.For(n, func(i int) {
		columns, values := m.Row(i)
		for k, j := range columns {
			rows, columnValues := transposed.Row(int(j))
			addScaled(products[i*n:(i+1)*n], values[k], rows, columnValues)
		}
	})
	return mat.NewSymDense(n, products)
}
