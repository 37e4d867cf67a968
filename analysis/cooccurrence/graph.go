package cooccurrence

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/playmine/playmine/cluster"
	"github.com/playmine/playmine/embed"
)

// maxDenseSongs is the largest song count for which the graph is explicit, in at most 3 MB. Above it the graph is
// implicit, and uses neither order nor context, which matter most within one artist's catalog.
const maxDenseSongs = 600

// The parameters of the explicit graph, tuned by split-half replication.
const (
	distanceExponent   = 0.6 // A pair d positions apart has a weight in proportion to (1 + d)^-distanceExponent.
	sizeExponent       = 0.3 // A playlist with n songs adds min(n, maxWeightedSize)^sizeExponent to their mean degree.
	maxWeightedSize    = 50
	twoStepWeight      = 2   // The weight of the paths of two edges.
	contextWeight      = 0.5 // The weight of the similarity of contexts.
	contextArtistCount = 128 // The number of artists that the similarity of contexts uses.
)

// A graphBuilder builds the co-occurrence graph of a dataset for any playlist weights.
type graphBuilder struct {
	data       *dataset
	isSubgraph bool
	// The remaining fields are nil if the graph is implicit.
	playlists *embed.Sparse // The transpose of data.positions.
	context   *embed.Sparse // The columns of data.context with the most weight; may be nil.
	kernel    []float64     // By distance in a playlist. The last value applies to all longer distances.
}

func newGraphBuilder(data *dataset) *graphBuilder {
	b := &graphBuilder{data: data}
	// In a library, order alone would split a long playlist into segments that nothing else supports.
	if data.getSongCount() > maxDenseSongs || data.isLibrary {
		return b
	}
	b.playlists, b.kernel = data.positions.Transpose(), make([]float64, 256)
	for distance := range b.kernel {
		b.kernel[distance] = math.Pow(float64(1+distance), -distanceExponent)
	}
	if data.context != nil {
		b.context = selectHeaviestColumns(data.context, contextArtistCount)
	}
	return b
}

// selectSongs returns a builder of the same kind for the subgraph of the given songs.
func (b *graphBuilder) selectSongs(songs []int) *graphBuilder {
	subset := *b
	subset.data, subset.isSubgraph = b.data.selectSongs(songs), true
	if b.isDense() {
		subset.playlists = subset.data.positions.Transpose()
	}
	return &subset
}

func (b *graphBuilder) isDense() bool { return b.playlists != nil }

// selectHeaviestColumns returns the count columns of m with the highest positive sums.
func selectHeaviestColumns(m *embed.Sparse, count int) *embed.Sparse {
	heaviest := embed.TopK(m.ColumnSums(), count)
	columns := make([]int, len(heaviest))
	for rank, column := range heaviest {
		columns[rank] = int(column.Row)
	}
	slices.Sort(columns)
	return m.SelectColumns(columns)
}

// build returns the graph in which each playlist counts weights[playlist] times, or once if weights is nil.
//
// The explicit graph has the weights A + twoStepWeight·R·D⁻¹·R + contextWeight·G·Gᵀ·Σd/(Σ|Gᵢ|)². A is the
// adjacency matrix, D the diagonal matrix of its degrees d, R = A - d·dᵀ/Σd, and G holds the songs' centered
// context sums. The two added terms link songs that occur with the same songs or with the same artists, which
// averages out the sampling noise of single pairs.
func (b *graphBuilder) build(weights []float64) cluster.Graph {
	if !b.isDense() {
		return cluster.NewSetGraph(b.data.keptPositions, b.data.selectKeptWeights(weights))
	}
	adjacency := b.buildAdjacency(weights)
	degrees := make([]float64, b.data.getSongCount())
	for song := range degrees {
		degrees[song] = floats.Sum(adjacency.RawRowView(song))
	}
	totalDegree := floats.Sum(degrees)
	if totalDegree == 0 {
		return &cluster.DenseGraph{Weights: adjacency, Degrees: degrees}
	}
	residuals := mat.DenseCopyOf(adjacency)
	inverseRoots := make([]float64, len(degrees))
	for song, degree := range degrees {
		if degree > 0 {
			inverseRoots[song] = 1 / math.Sqrt(degree)
		}
	}
	for song, degree := range degrees {
		floats.AddScaled(residuals.RawRowView(song), -degree/totalDegree, degrees)
		floats.Mul(residuals.RawRowView(song), inverseRoots)
	}
	addUpperGram(adjacency, twoStepWeight, residuals)
	if b.context != nil {
		if sums, normSum := b.sumCenteredContexts(weights); normSum > 0 {
			addUpperGram(adjacency, contextWeight*totalDegree/(normSum*normSum), sums)
		}
	}
	copyUpperToLower(adjacency)
	return &cluster.DenseGraph{Weights: adjacency, Degrees: degrees}
}

// buildAdjacency returns A. A kept playlist with n songs adds n·min(n, maxWeightedSize)^sizeExponent to the sum of A,
// divided among its pairs in proportion to the kernel of their distance, or evenly if it is unordered.
func (b *graphBuilder) buildAdjacency(weights []float64) *mat.Dense {
	songCount := b.data.getSongCount()
	adjacency := mat.NewDense(songCount, songCount, nil)
	var pairWeights []float64
	for playlist, isKept := range b.data.isKept {
		songs, positions := b.playlists.Row(playlist)
		if !isKept || len(songs) < 2 || getWeight(weights, playlist) == 0 {
			continue
		}
		pairWeights = b.appendPairWeights(pairWeights[:0], positions)
		size := float64(len(songs))
		scale := getWeight(weights, playlist) * size * math.Pow(min(size, maxWeightedSize), sizeExponent) /
			(2 * floats.Sum(pairWeights))
		pair := 0
		for k, song := range songs {
			row := adjacency.RawRowView(int(song))
			for _, other := range songs[k+1:] {
				row[other] += scale * pairWeights[pair]
				pair++
			}
		}
	}
	copyUpperToLower(adjacency)
	return adjacency
}

// appendPairWeights appends the kernel of |positions[i] - positions[j]| for each i < j.
func (b *graphBuilder) appendPairWeights(pairWeights, positions []float64) []float64 {
	maxDistance := float64(len(b.kernel) - 1)
	for i, position := range positions {
		for _, other := range positions[i+1:] {
			distance := math.Abs(position - other)
			if !(distance < maxDistance) { // Includes NaN.
				distance = maxDistance
			}
			pairWeights = append(pairWeights, b.kernel[int(distance)])
		}
	}
	return pairWeights
}

// sumCenteredContexts returns G, whose row i is Σ (context - mean context)/√n over the playlists of song i,
// where a playlist has n songs. It also returns the sum of the norms of the rows.
func (b *graphBuilder) sumCenteredContexts(weights []float64) (sums *mat.Dense, normSum float64) {
	sums = mat.NewDense(b.data.getSongCount(), b.context.ColumnCount(), nil)
	totalWeights, columnSums := make([]float64, b.data.getSongCount()), make([]float64, b.context.ColumnCount())
	for playlist := range b.playlists.RowCount() {
		songs, _ := b.playlists.Row(playlist)
		if len(songs) == 0 || getWeight(weights, playlist) == 0 {
			continue
		}
		weight := getWeight(weights, playlist) / math.Sqrt(float64(len(songs)))
		for _, song := range songs {
			totalWeights[song] += weight
			b.context.AddRow(sums.RawRowView(int(song)), playlist, weight)
		}
	}
	for song := range totalWeights {
		floats.Add(columnSums, sums.RawRowView(song))
	}
	totalWeight := floats.Sum(totalWeights)
	for song, weight := range totalWeights {
		floats.AddScaled(sums.RawRowView(song), -weight/totalWeight, columnSums)
		normSum += floats.Norm(sums.RawRowView(song), 2)
	}
	if normSum <= 1e-9*totalWeight { // All songs have one context, and the rest is rounding error.
		return sums, 0
	}
	return sums, normSum
}

// addUpperGram adds factor·x·xᵀ to the upper triangle of the square matrix dst.
func addUpperGram(dst *mat.Dense, factor float64, x *mat.Dense) {
	raw := dst.RawMatrix()
	upper := blas64.Symmetric{Uplo: blas.Upper, N: raw.Rows, Stride: raw.Stride, Data: raw.Data}
	blas64.Syrk(blas.NoTrans, factor, x.RawMatrix(), 1, upper)
}

func copyUpperToLower(m *mat.Dense) {
	raw := m.RawMatrix()
	for i := range raw.Rows {
		for j := range i {
			raw.Data[i*raw.Stride+j] = raw.Data[j*raw.Stride+i]
		}
	}
}
