package embed

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/playmine/playmine/internal/parallel"
)

const (
	maxConvergenceChecks = 20_000
	coordinatesPerTask   = 2048
)

type eigenpair struct {
	value  float64
	vector []float64
}

// computeAllEigenpairs returns the eigenpairs of a by descending eigenvalue.
func computeAllEigenpairs(a mat.Symmetric) ([]eigenpair, error) {
	var eigen mat.EigenSym
	if !eigen.Factorize(a, true) {
		return nil, errNoConvergence
	}
	var vectors mat.Dense
	eigen.VectorsTo(&vectors)
	pairs := make([]eigenpair, a.SymmetricDim())
	for i, value := range eigen.RawValues() {
		pairs[len(pairs)-1-i] = eigenpair{value, mat.Col(nil, i, &vectors)}
	}
	return pairs, nil
}

// A linearOperator sets dst to the product of a matrix and v.
type linearOperator func(dst, v []float64)

// computeLeadingEigenpairs returns the k largest eigenpairs of a positive semidefinite n × n operator.
// n must be well above 3k. Eigenvalues up to zeroThreshold count as zero. tolerance is the maximum residual
// norm, relative to the eigenvalue. Above exactTolerance, a repeated eigenvalue can be found only once.
func computeLeadingEigenpairs(
	operator linearOperator, n, k int, tolerance, zeroThreshold float64, seed uint64,
) ([]eigenpair, error) {
	solver := lanczosSolver{operator: operator, n: n, random: rand.New(rand.NewPCG(seed, 0))}
	getTolerance := func(value float64) float64 { return max(tolerance*value, zeroThreshold/1000) }
	pairs, err := solver.solve(k, nil, getTolerance)
	if err != nil || tolerance > exactTolerance {
		return pairs, err
	}
	// A Krylov subspace contains only one eigenvector of a repeated eigenvalue. So deflate the eigenvectors
	// found and solve again, until the largest remaining eigenvalue does not exceed the k-th.
	for {
		kthValue := pairs[k-1].value
		next, err := solver.solve(1, pairs, func(value float64) float64 {
			return max(getTolerance(value), (kthValue-value)/100)
		})
		if err != nil {
			return nil, err
		}
		if next[0].value <= max(kthValue+getTolerance(kthValue), zeroThreshold) {
			return pairs, nil
		}
		pairs[k-1] = next[0]
		slices.SortStableFunc(pairs, func(a, b eigenpair) int { return cmp.Compare(b.value, a.value) })
	}
}

// lanczosSolver implements the thick-restart Lanczos method (Wu and Simon, 2000) with full
// reorthogonalization. It stores about 2k + 20 vectors.
type lanczosSolver struct {
	operator linearOperator
	n        int
	random   *rand.Rand
}

// solve returns the k largest eigenpairs orthogonal to those of deflated. getTolerance returns the
// maximum residual norm for an eigenvalue.
func (s lanczosSolver) solve(k int, deflated []eigenpair, getTolerance func(float64) float64) ([]eigenpair, error) {
	maxBasisSize, restartSize := 2*k+20, k+k/3+4
	vectors := make([][]float64, 0, len(deflated)+maxBasisSize+1)
	for _, pair := range deflated {
		vectors = append(vectors, pair.vector)
	}
	for range maxBasisSize + 1 {
		vectors = append(vectors, make([]float64, s.n))
	}
	basis := vectors[len(deflated):]
	s.sampleOrthogonalVector(basis[0], vectors[:len(deflated)])

	// After the first restart, convergence is checked at an interval that keeps its O(size³) cost negligible.
	checkInterval := 1 + 25*maxBasisSize*maxBasisSize/s.n
	projected, basisSize, nextCheckSize := mat.NewSymDense(maxBasisSize, nil), 0, maxBasisSize
	for range maxConvergenceChecks {
		var residualNorm float64
		for ; basisSize < nextCheckSize; basisSize++ {
			var projections []float64
			projections, residualNorm = s.extendBasis(vectors[:len(deflated)+basisSize+2])
			for i, value := range projections[len(deflated):] {
				projected.SetSym(i, basisSize, value)
			}
		}
		ritzPairs, err := computeAllEigenpairs(projected.SliceSym(0, basisSize))
		if err != nil {
			return nil, err
		}
		isUnconverged := func(pair eigenpair) bool {
			return math.Abs(residualNorm*pair.vector[basisSize-1]) > getTolerance(pair.value)
		}
		if !slices.ContainsFunc(ritzPairs[:k], isUnconverged) {
			computeRitzVectors(basis[:basisSize], ritzPairs[:k])
			for i := range k {
				ritzPairs[i].vector = basis[i]
			}
			return ritzPairs[:k], nil
		}
		if basisSize == maxBasisSize {
			computeRitzVectors(basis[:basisSize], ritzPairs[:restartSize])
			basis[restartSize], basis[basisSize] = basis[basisSize], basis[restartSize]
			projected.Zero()
			for i, pair := range ritzPairs[:restartSize] {
				projected.SetSym(i, i, pair.value)
			}
			basisSize = restartSize
		}
		nextCheckSize = min(basisSize+checkInterval, maxBasisSize)
	}
	return nil, errNoConvergence
}

// extendBasis applies the operator to the next-to-last vector of basis, and sets the last vector to the orthonormalized
// product. It returns the product's projections on the earlier vectors, and the norm of its residual.
func (s lanczosSolver) extendBasis(basis [][]float64) (projections []float64, residualNorm float64) {
	earlier, next := basis[:len(basis)-1], basis[len(basis)-1]
	s.operator(next, earlier[len(earlier)-1])
	projections = make([]float64, len(earlier))
	// By the three-term recurrence, only the last two projections exceed rounding error.
	// After they are removed, one full pass usually suffices.
	recurrenceStart := max(len(earlier)-2, 0)
	residualNorm = orthogonalize(next, earlier[recurrenceStart:], projections[recurrenceStart:])
	for range 3 {
		previousNorm := residualNorm
		residualNorm = orthogonalize(next, earlier, projections)
		if residualNorm > previousNorm/2 {
			floats.Scale(1/residualNorm, next)
			return projections, residualNorm
		}
	}
	// The residual is zero, so the basis spans an invariant subspace.
	s.sampleOrthogonalVector(next, earlier)
	return projections, 0
}

// sampleOrthogonalVector sets v to a random unit vector orthogonal to basis.
func (s lanczosSolver) sampleOrthogonalVector(v []float64, basis [][]float64) {
	for i := range v {
		v[i] = s.random.NormFloat64()
	}
	floats.Scale(1/orthogonalize(v, basis, make([]float64, len(basis))), v)
}

// orthogonalize is one pass of classical Gram-Schmidt. It subtracts from v its projection on each vector of an
// orthonormal basis, adds the coefficients to projections, and returns the new norm of v.
func orthogonalize(v []float64, basis [][]float64, projections []float64) float64 {
	coefficients := make([]float64, len(basis))
	parallel.ForRanges(len(basis), max(1, 16*coordinatesPerTask/len(v)), func(start, end int) {
		for i := start; i < end; i++ {
			coefficients[i] = floats.Dot(v, basis[i])
		}
	})
	parallel.ForRanges(len(v), coordinatesPerTask, func(start, end int) {
		for i, coefficient := range coefficients {
			floats.AddScaled(v[start:end], -coefficient, basis[i][start:end])
		}
	})
	floats.Add(projections, coefficients)
	return math.Sqrt(floats.Dot(v, v))
}

// computeRitzVectors replaces basis[i] with Σⱼ pairs[i].vector[j] · basis[j], for each of pairs.
func computeRitzVectors(basis [][]float64, pairs []eigenpair) {
	const blockWidth = 256 // This many coordinates of every basis vector fit in the CPU cache.
	n := len(basis[0])
	parallel.ForWithWorkers((n+blockWidth-1)/blockWidth, func() func(int) {
		sums := mat.NewDense(len(pairs), blockWidth, nil)
		return func(block int) {
			start, end := block*blockWidth, min((block+1)*blockWidth, n)
			sums.Zero()
			for i, pair := range pairs {
				sum := sums.RawRowView(i)[:end-start]
				for j, coefficient := range pair.vector {
					floats.AddScaled(sum, coefficient, basis[j][start:end])
				}
			}
			for i := range pairs {
				copy(basis[i][start:end], sums.RawRowView(i))
			}
		}
	})
}
