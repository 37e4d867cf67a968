package cooccurrence

import (
	"math"
	"slices"

	"github.com/playmine/playmine/embed"
	"github.com/playmine/playmine/internal/sliceutil"
)

// A dataset is an [Input], or a subset of one, with its context normalized.
type dataset struct {
	positions     *embed.Sparse // Songs × playlists.
	keptPositions *embed.Sparse // The same shape as positions, with entries in kept playlists only.
	isKept        []bool        // By playlist.
	context       *embed.Sparse // Playlists × artists, with normalized or zero rows; nil if unknown.
	// isLibrary is set for a corpus of many artists whose playlists overlap too little to be cross-validated,
	// as those of one listener do.
	isLibrary bool
}

const (
	// minContextShare is the share of the playlists that must have other artists for the context to be used.
	minContextShare = 0.25
	// maxLibraryPlaylistsPerSong is the mean number of kept playlists per song below which a corpus is a library.
	maxLibraryPlaylistsPerSong = 3
)

func newDataset(input Input) *dataset {
	data := &dataset{positions: input.Positions, keptPositions: input.Positions, isKept: input.IsKept}
	if slices.Contains(input.IsKept, false) {
		data.keptPositions = input.Positions.MaskColumns(input.IsKept)
	}
	data.isLibrary = input.HasManyArtists &&
		data.keptPositions.NonZeroCount() < maxLibraryPlaylistsPerSong*data.getSongCount()
	if input.Context != nil && input.Context.RowCount() > 0 {
		context := weightContext(input.Context)
		norms := context.RowNorms()
		withContext := sliceutil.FindIndexes(len(norms), func(playlist int) bool { return norms[playlist] > 0 })
		if float64(len(withContext)) >= minContextShare*float64(len(norms)) {
			data.context = context
		}
	}
	return data
}

// weightContext returns the normalized rows of binary TF-IDF for a playlists × terms matrix: a term that
// is in df of the n playlists has the weight ln(n / df), however often a playlist repeats it.
func weightContext(occurrences *embed.Sparse) *embed.Sparse {
	playlistCount, termCount := occurrences.Dims()
	_, rowOffsets, terms, _ := occurrences.RawCSR()
	idf := make([]float64, termCount)
	for _, term := range terms {
		idf[term]++
	}
	for term, documentFrequency := range idf {
		idf[term] = math.Log(float64(playlistCount) / max(documentFrequency, 1))
	}
	inverseNorms := make([]float64, playlistCount)
	for playlist := range inverseNorms {
		squaredNorm := 0.0
		for _, term := range terms[rowOffsets[playlist]:rowOffsets[playlist+1]] {
			squaredNorm += idf[term] * idf[term]
		}
		if squaredNorm > 0 {
			inverseNorms[playlist] = 1 / math.Sqrt(squaredNorm)
		}
	}
	return occurrences.Apply(func(playlist, term int, _ float64) float64 { return idf[term] * inverseNorms[playlist] })
}

func (d *dataset) getSongCount() int { return d.positions.RowCount() }

// selectSongs returns the dataset of the given songs, in all playlists.
func (d *dataset) selectSongs(songs []int) *dataset {
	subset := *d
	subset.positions = d.positions.SelectRows(songs)
	subset.keptPositions = subset.positions
	if d.keptPositions != d.positions {
		subset.keptPositions = d.keptPositions.SelectRows(songs)
	}
	return &subset
}

// getWeight returns the weight of a playlist. A nil weights gives every playlist the weight 1.
func getWeight[I int | int32](weights []float64, playlist I) float64 {
	if weights == nil {
		return 1
	}
	return weights[playlist]
}

// selectKeptWeights returns a copy of weights, which may be nil, with 0 for each playlist that is not kept.
func (d *dataset) selectKeptWeights(weights []float64) []float64 {
	keptWeights := make([]float64, len(d.isKept))
	for playlist, isKept := range d.isKept {
		if isKept {
			keptWeights[playlist] = getWeight(weights, playlist)
		}
	}
	return keptWeights
}

// isPresent reports whether song is in a kept playlist of positive weight.
func (d *dataset) isPresent(song int, weights []float64) bool {
	playlists, _ := d.keptPositions.Row(song)
	return slices.ContainsFunc(playlists, func(playlist int32) bool { return getWeight(weights, playlist) > 0 })
}

// countSongsByPlaylist returns the number of stored values in each column of a songs × playlists matrix.
func countSongsByPlaylist(m *embed.Sparse) []float64 {
	playlistCount, _, playlists, _ := m.RawCSR()
	songCounts := make([]float64, playlistCount)
	for _, playlist := range playlists {
		songCounts[playlist]++
	}
	return songCounts
}
