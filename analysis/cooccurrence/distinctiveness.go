package cooccurrence

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/playmine/playmine/embed"
	"github.com/playmine/playmine/internal/parallel"
)

const (
	// A playlist with n of the songs has the weight n^-playlistWeightExponent.
	playlistWeightExponent = 0.25
	// scoreShrinkage is the number of playlists of mean weight by which a score is shrunk toward the baseline.
	scoreShrinkage = 10
	// priorPlaylists is the number of playlists of mean weight that the estimate from a song's neighbors counts as.
	priorPlaylists = 20
	// baselineFactor is the score of a song without evidence, relative to the mean squared distance of all songs.
	baselineFactor = 0.32
)

const (
	songsPerTask = 32
	// minScore is the least score that is not rounding error. Contexts have norm 1.
	minScore = 1e-12
)

// A distinctivenessModel scores how far each song's mean playlist context is from μ, the mean context of all songs.
type distinctivenessModel struct {
	positions  *embed.Sparse // Songs × playlists.
	neighbors  [][]embed.Neighbor
	weights    []float64 // By playlist; 0 for a playlist without context.
	meanWeight float64   // The mean of the positive weights.
	// squaredDistances holds each song's U-statistic: the weighted mean of (c_p - μ)·(c_q - μ) over its pairs of
	// playlists p ≠ q with the contexts c. Including p = q would add a bias that favors rare songs.
	squaredDistances []float64
	// influences is parallel to the stored values of positions. It holds the derivative of the song's
	// squared distance with respect to the playlist's multiplicity, which sums to 0 for each song.
	influences []float32
}

// A contextMatrix holds the playlists' contexts, and their dot products with the mean context μ.
type contextMatrix struct {
	rows *embed.Sparse // Playlists × terms.
	// termsAreSongs is set if the other artists are unknown, so that a playlist's context is its songs.
	termsAreSongs   bool
	mean            []float64 // By term.
	meanSquaredNorm float64
	meanProducts    []float64 // By playlist: c·μ.
	squaredNorms    []float64 // By playlist: c·c.
	// biases is indexed by playlist. μ is estimated from the same playlists, which lowers (c_p - μ)·(c_q - μ) by
	// biases[p] + biases[q] in expectation. With the share a of a playlist in μ and v = |c - μ|², it is a·v - Σa²v / 2.
	biases []float64
}

func newDistinctivenessModel(data *dataset, neighbors [][]embed.Neighbor) *distinctivenessModel {
	context, weights := newContextMatrix(data)
	m := &distinctivenessModel{
		positions: data.positions, neighbors: neighbors, weights: weights,
		meanWeight:       floats.Sum(weights) / float64(max(floats.Count(isPositive, weights), 1)),
		squaredDistances: make([]float64, data.getSongCount()),
		influences:       make([]float32, data.positions.NonZeroCount()),
	}
	parallel.ForWithWorkers((data.getSongCount()+songsPerTask-1)/songsPerTask, func() func(int) {
		contextSum := make([]float64, len(context.mean))
		var pairProducts []float64
		return func(task int) {
			for song := task * songsPerTask; song < min((task+1)*songsPerTask, data.getSongCount()); song++ {
				playlists, _ := data.positions.Row(song)
				pairProducts = context.appendPairProducts(pairProducts[:0], song, playlists, weights, contextSum)
				m.fitSong(song, pairProducts)
			}
		}
	})
	return m
}

func isPositive(x float64) bool { return x > 0 }

// newContextMatrix returns the contexts and the weights of the playlists. μ is the weighted mean over all entries.
func newContextMatrix(data *dataset) (c *contextMatrix, weights []float64) {
	c = &contextMatrix{rows: data.context, termsAreSongs: data.context == nil}
	songCounts, minSongCount := countSongsByPlaylist(data.positions), 1.0
	if c.termsAreSongs {
		c.rows, minSongCount = weightContext(data.positions.Transpose()), 2
	}
	c.squaredNorms, weights = c.rows.RowNorms(), make([]float64, len(songCounts))
	floats.Mul(c.squaredNorms, c.squaredNorms)
	for playlist, songCount := range songCounts {
		if c.squaredNorms[playlist] > 0 && songCount >= minSongCount {
			weights[playlist] = math.Pow(songCount, -playlistWeightExponent)
		}
	}
	c.mean, c.meanProducts = make([]float64, c.rows.ColumnCount()), make([]float64, len(weights))
	totalWeight := floats.Dot(weights, songCounts)
	for playlist, weight := range weights {
		if weight > 0 {
			c.rows.AddRow(c.mean, playlist, weight*songCounts[playlist]/totalWeight)
		}
	}
	c.meanSquaredNorm = floats.Dot(c.mean, c.mean)
	c.rows.MulVec(c.meanProducts, c.mean)
	c.biases = make([]float64, len(weights))
	meanVariance := 0.0
	for playlist, weight := range weights {
		if weight > 0 {
			share := weight * songCounts[playlist] / totalWeight
			c.biases[playlist] = share * c.computeSquaredDeviation(playlist)
			meanVariance += share * c.biases[playlist]
		}
	}
	floats.AddConst(-meanVariance/2, c.biases)
	return c, weights
}

// computeSquaredDeviation returns |c - μ|² for the context c of playlist.
func (c *contextMatrix) computeSquaredDeviation(playlist int) float64 {
	return c.squaredNorms[playlist] - 2*c.meanProducts[playlist] + c.meanSquaredNorm
}

// appendPairProducts appends Σ w_q·((c_p - μ)·(c_q - μ) + bias) over q ≠ p, for each playlist p of song. It takes
// linear time, through the sum of their contexts. contextSum is a buffer with one zero for each term.
func (c *contextMatrix) appendPairProducts(
	products []float64, song int, playlists []int32, weights, contextSum []float64,
) []float64 {
	var totalWeight, meanProductSum, biasSum float64
	for _, p := range playlists {
		c.rows.AddRow(contextSum, int(p), weights[p])
		totalWeight += weights[p]
		meanProductSum += weights[p] * c.meanProducts[p]
		biasSum += weights[p] * c.biases[p]
	}
	for _, p := range playlists {
		product := c.rows.DotRow(int(p),
			contextSum) - meanProductSum + totalWeight*(c.meanSquaredNorm-c.meanProducts[p])
		product -= weights[p] * c.computeSquaredDeviation(int(p))
		product += biasSum + (totalWeight-2*weights[p])*c.biases[p]
		if c.termsAreSongs { // A song is in all its own playlists, so its own term is no context.
			ownTerm := c.rows.At(int(p), song) - c.mean[song]
			product -= ownTerm * (contextSum[song] - totalWeight*c.mean[song] - weights[p]*ownTerm)
		}
		products = append(products, product)
	}
	if len(playlists) > len(contextSum)/256 { // Clearing the whole buffer is faster than revisiting the terms.
		clear(contextSum)
		return products
	}
	for _, p := range playlists {
		terms, _ := c.rows.Row(int(p))
		for _, term := range terms {
			contextSum[term] = 0
		}
	}
	return products
}

func (m *distinctivenessModel) getInfluences(song int) []float32 {
	_, rowOffsets, _, _ := m.positions.RawCSR()
	return m.influences[rowOffsets[song]:rowOffsets[song+1]]
}

// fitSong sets the squared distance and the influences of song, from [contextMatrix.appendPairProducts].
func (m *distinctivenessModel) fitSong(song int, pairProducts []float64) {
	estimate := m.estimateSong(song, nil)
	if estimate.pairWeight == 0 {
		return
	}
	playlists, _ := m.positions.Row(song)
	for k, p := range playlists {
		m.squaredDistances[song] += m.weights[p] * pairProducts[k] / estimate.pairWeight
	}
	influences := m.getInfluences(song)
	for k, p := range playlists {
		residual := pairProducts[k] - m.squaredDistances[song]*(estimate.totalWeight-m.weights[p])
		influences[k] = float32(2 * m.weights[p] * residual / estimate.pairWeight)
	}
}

// A songEstimate describes one song's playlists, which have the weights w.
type songEstimate struct {
	squaredDistance float64
	totalWeight     float64 // Σ w_p
	pairWeight      float64 // Σ w_p·w_q over p ≠ q
}

// estimateSong returns the estimate for song when each playlist counts multiplicities[playlist] times, or once if
// multiplicities is nil. The squared distance is linearized in the multiplicities, so it needs no context.
func (m *distinctivenessModel) estimateSong(song int, multiplicities []float64) songEstimate {
	estimate := songEstimate{squaredDistance: m.squaredDistances[song]}
	playlists, _ := m.positions.Row(song)
	influences := m.getInfluences(song)
	for k, p := range playlists {
		multiplicity := getWeight(multiplicities, p)
		estimate.squaredDistance += (multiplicity - 1) * float64(influences[k])
		estimate.pairWeight += 2 * multiplicity * m.weights[p] * estimate.totalWeight
		estimate.totalWeight += multiplicity * m.weights[p]
	}
	return estimate
}

// computeScores returns each song's distinctiveness for multiplicities, which may be nil. With its total weight t,
// its squared distance u and the mean squared distance v of its neighbors, that is
//
//	r·(λ·u + (1 - λ)·v) + (1 - r)·baseline,  λ = t / (t + priorPlaylists·meanWeight)
//
// or 0 if that is negative. The reliability r = pairWeight / (t + scoreShrinkage·meanWeight)² rises from 0 to 1 with t.
// The weight of a neighbor in v is its reliability times its squared similarity.
func (m *distinctivenessModel) computeScores(multiplicities []float64) []float64 {
	songCount := m.positions.RowCount()
	estimates, reliabilities := make([]songEstimate, songCount), make([]float64, songCount)
	for song := range estimates {
		estimates[song] = m.estimateSong(song, multiplicities)
		if estimates[song].pairWeight > 0 {
			shrunkWeight := estimates[song].totalWeight + scoreShrinkage*m.meanWeight
			reliabilities[song] = estimates[song].pairWeight / (shrunkWeight * shrunkWeight)
		}
	}
	baseline := 0.0
	if reliabilitySum := floats.Sum(reliabilities); reliabilitySum > 0 {
		baseline = max(baselineFactor*floats.Dot(reliabilities, m.squaredDistances)/reliabilitySum, 0)
	}
	scores := make([]float64, songCount)
	for song, estimate := range estimates {
		var neighborSum, neighborWeight float64
		for _, neighbor := range m.neighbors[song] {
			weight := neighbor.Similarity * neighbor.Similarity * reliabilities[neighbor.Row]
			neighborSum += weight * estimates[neighbor.Row].squaredDistance
			neighborWeight += weight
		}
		squaredDistance := estimate.squaredDistance
		if neighborWeight > 0 {
			ownShare := estimate.totalWeight / (estimate.totalWeight + priorPlaylists*m.meanWeight)
			squaredDistance = ownShare*squaredDistance + (1-ownShare)*neighborSum/neighborWeight
		}
		if score := baseline + reliabilities[song]*(squaredDistance-baseline); score > minScore {
			scores[song] = score
		}
	}
	return scores
}
