package continuation

import (
	"math"
	"slices"
)

const (
	// minCandidateCount is the number of candidates that the ranker scores, unless Options.Top is higher.
	minCandidateCount = 800
	// scoreEpsilon keeps the score of a retrieved song nonzero. It is too small to change an order.
	scoreEpsilon = 1e-20
)

// retrieveNeighborSongs adds the neighbors' songs to s.retrieved, with a weighted sum of three signals as their
// retrieval score. It also fills s.artistSupport.
func (s *queryScorer) retrieveNeighborSongs() {
	scales := s.computeSignalScales()
	retrieved, count := slices.Grow(s.retrieved, len(s.proximities))[:len(s.proximities)], 0
	proximities, scores, support := s.proximities, s.retrievalScores, s.artistSupport
	for i := range s.neighbors {
		entries, weights := s.neighbors[i].entries, &s.neighbors[i].weights
		similarity := scales[similaritySquared]*weights[similaritySquared] + scoreEpsilon
		nearbyScale, artistScale := 1.2*scales[nearbyProximity], 0.3*scales[artistProximity]*weights[artistProximity]
		for position, entry := range entries { // Branchless, so that the cache misses overlap.
			previous, proximity := scores[entry.song], &proximities[position]
			scores[entry.song] = previous + (similarity + nearbyScale*proximity.nearby +
				artistScale*proximity.nearArtist)
			support[entry.stats.artist] += similarity
			retrieved[count] = entry
			count += int((math.Float32bits(previous) - 1) >> 31) // Adds 1 if previous is zero.
		}
		proximities = proximities[len(entries):]
	}
	s.retrieved, support[unknownArtist] = retrieved[:count], 0
}

// retrieveFallbackSongs adds the seed artists' songs and the popular songs that are in no neighbor playlist.
func (s *queryScorer) retrieveFallbackSongs() {
	retrieve := func(songs []int32) {
		for _, song := range songs {
			if s.retrievalScores[song] == 0 {
				s.retrieved = append(s.retrieved, songEntry{song, s.corpus.stats[song]})
				s.retrievalScores[song] = scoreEpsilon
			}
		}
	}
	for i, seed := range s.query.seeds {
		if isArtistsLastSeed := s.byArtist[seed.artist].recency.seedNumber == int32(i+1); isArtistsLastSeed {
			retrieve(s.batch.songsByArtist[seed.artist])
		}
	}
	retrieve(s.batch.popularSongs)
}

// selectCandidates fills s.candidates with the best retrieved songs. It first adds to each retrieval score terms for
// the song's popularity, and for the support of its artist and album among the neighbors and the seeds.
func (s *queryScorer) selectCandidates() {
	s.scores = resizeBuffer(s.scores, len(s.retrieved))
	scores, retrievalScores, support, seedArtists := s.scores, s.retrievalScores, s.artistSupport, s.seedArtists
	popularityScale := 0.1 / float32(len(s.corpus.playlists))
	for i, entry := range s.retrieved {
		stats := entry.stats
		score := retrievalScores[entry.song] + 2.5*support[stats.artist]*stats.artistShare +
			popularityScale*float32(stats.playlistCount)
		if !stats.isEligible() {
			score = 0
		} else if seedArtists.Contains(stats.artist) {
			score += 5*s.byArtist[stats.artist].share*stats.artistShare +
				s.byAlbum[s.batch.albumBySong[entry.song]].share
		}
		scores[i], retrievalScores[entry.song] = score, 0
	}
	for _, i := range s.selector.selectTop(scores, max(minCandidateCount, s.batch.top), 0) {
		entry := s.retrieved[i]
		s.candidates = append(s.candidates,
			candidate{entry: entry, album: s.batch.albumBySong[entry.song], retrievalScore: scores[i]})
		s.slotBySong[entry.song] = int32(len(s.candidates))
		s.candidateSongs.Add(entry.song)
	}
}

// resizeBuffer returns a slice of length n with unspecified values, which reuses the capacity of buffer.
func resizeBuffer(buffer []float32, n int) []float32 { return slices.Grow(buffer[:0], n)[:n] }
