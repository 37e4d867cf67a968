package continuation

import (
	"slices"

	"github.com/playmine/playmine/embed"
)

// neighborCount is the k of the k-nearest-neighbor search for playlists.
const neighborCount = 100

// The signals that a neighbor playlist contributes to each of its songs. r is the playlist's similarity to the query
// divided by that of the nearest neighbor.
const (
	similaritySquared    = iota // r².
	similarityFifthPower        // r⁵.
	songSimilarity              // The square of the similarity over song terms only.
	artistSimilarity            // The square of the similarity over artist terms only.
	titleSimilarity             // The square of the similarity over title terms only, times r.
	adjacentProximity           // proximityScores.adjacent.
	nearbyProximity             // proximityScores.nearby.
	artistProximity             // proximityScores.nearArtist, times r.
	signalCount
)

type signals [signalCount]float32

type neighborPlaylist struct {
	entries []songEntry
	weights signals
}

// songEntry is a song with a copy of its statistics, so that a loop over a playlist reads memory sequentially.
type songEntry struct {
	song  int32
	stats songStats
}

// getEntries returns the distinct songs of playlist in order, and caches them for later queries.
func (s *queryScorer) getEntries(playlist int32) []songEntry {
	if cached := s.batch.entryCache[playlist].Load(); cached != nil {
		return *cached
	}
	s.indexes = appendSongs(s.indexes[:0], &s.corpus.playlists[playlist], s.corpus.songByTrack)
	entries := make([]songEntry, 0, len(s.indexes))
	for _, song := range s.indexes {
		if !s.seenSongs.Contains(song) {
			s.seenSongs.Add(song)
			entries = append(entries, songEntry{song, s.corpus.stats[song]})
		}
	}
	for _, song := range s.indexes {
		s.seenSongs.Remove(song)
	}
	s.batch.entryCache[playlist].Store(&entries)
	return entries
}

// findNeighborPlaylists fills s.neighbors, the nearest first, and s.proximities.
func (s *queryScorer) findNeighborPlaylists() {
	vector := s.batch.terms.vectorizeQuery(s.query)
	for i, column := range vector.columns {
		s.denseQuery[column] = vector.values[i]
	}
	nearest := slices.DeleteFunc(s.batch.terms.index.Search(vector.columns, vector.values, neighborCount),
		s.hasNoNewSong)
	for _, neighbor := range nearest {
		entries := s.getEntries(neighbor.Row)
		weights := s.computeNeighborWeights(int(neighbor.Row), float32(neighbor.Similarity/nearest[0].Similarity))
		s.neighbors = append(s.neighbors, neighborPlaylist{entries, weights})
		s.computeProximity(entries)
	}
	for _, column := range vector.columns {
		s.denseQuery[column] = 0
	}
}

// hasNoNewSong reports whether every eligible song of playlist is a seed, as in the seed playlist itself.
func (s *queryScorer) hasNoNewSong(playlist embed.Neighbor) bool {
	return !slices.ContainsFunc(s.getEntries(playlist.Row), func(entry songEntry) bool {
		return entry.stats.isEligible() && s.slotBySong[entry.song] == 0
	})
}

// computeNeighborWeights returns the signal weights of a playlist with the relative similarity r. It also updates
// s.signalTotals and s.maxSimilarities.
func (s *queryScorer) computeNeighborWeights(playlist int, r float32) signals {
	var similarities [termKindCount]float32
	columns, values := s.batch.terms.matrix.Row(playlist)
	for i, column := range columns {
		similarities[s.batch.terms.kinds[column]] += float32(s.denseQuery[column] * values[i])
	}
	for kind := range similarities {
		similarities[kind] /= float32(termWeights[kind].norm)
		s.maxSimilarities[kind] = max(s.maxSimilarities[kind], similarities[kind])
	}
	weights := signals{
		similaritySquared:    r * r,
		similarityFifthPower: r * r * r * r * r,
		songSimilarity:       similarities[songTerm] * similarities[songTerm],
		artistSimilarity:     similarities[artistTerm] * similarities[artistTerm],
		titleSimilarity:      similarities[titleTerm] * similarities[titleTerm] * r,
		artistProximity:      r,
	}
	for signal, weight := range weights {
		s.signalTotals[signal] += weight
	}
	return weights
}

// accumulateSignals sums the signals of each candidate over the neighbors that contain it.
func (s *queryScorer) accumulateSignals() {
	proximities, candidateSongs := s.proximities, s.candidateSongs
	for i := range s.neighbors {
		entries, weights := s.neighbors[i].entries, &s.neighbors[i].weights
		s.indexes = slices.Grow(s.indexes[:0], len(entries))
		positions, count := s.indexes[:len(entries)], 0
		for position := range entries { // Branchless, because membership is unpredictable.
			positions[count] = int32(position)
			count += candidateSongs.Bit(entries[position].song)
		}
		for _, position := range positions[:count] {
			c, proximity := &s.candidates[s.slotBySong[entries[position].song]-1], &proximities[position]
			c.signals[similaritySquared] += weights[similaritySquared]
			c.signals[similarityFifthPower] += weights[similarityFifthPower]
			c.signals[songSimilarity] += weights[songSimilarity]
			c.signals[artistSimilarity] += weights[artistSimilarity]
			c.signals[titleSimilarity] += weights[titleSimilarity]
			c.signals[adjacentProximity] += proximity.adjacent
			c.signals[nearbyProximity] += proximity.nearby
			c.signals[artistProximity] += weights[artistProximity] * proximity.nearArtist
			c.explanation.addSeed(proximity.seedReference)
		}
		proximities = proximities[len(entries):]
	}
}

// computeSignalScales returns the factors that turn each signal into a fraction of its total.
func (s *queryScorer) computeSignalScales() (scales signals) {
	for signal, total := range s.signalTotals {
		scales[signal] = 1 / (total + 1e-12)
	}
	// These two depend only on the seed weights, and have no total.
	scales[adjacentProximity], scales[nearbyProximity] = 1, 0.3
	return scales
}
