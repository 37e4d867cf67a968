package continuation

import (
	"math"
	"slices"
)

// The inputs of the ranker. The first signalCount are the signals. All are non-negative and mostly below 3, and
// none grows with the corpus, so one set of weights serves corpora of any size.
const (
	retrievalScoreFeature = signalCount + iota
	popularityFeature
	inversePlaylistCountFeature
	shareOfArtistFeature
	artistSupportFeature
	seedArtistShareFeature
	seedArtistRecencyFeature
	seedAlbumShareFeature
	seedAlbumRecencyFeature

	// These are equal for all candidates of a query. They tell the ranker how reliable each signal is.
	seedSizeFeature
	seedArtistConcentrationFeature // The probability that two random seeds have one artist.
	knownSeedShareFeature
	maxSongSimilarityFeature
	maxArtistSimilarityFeature
	maxTitleSimilarityFeature
	totalNeighborWeightFeature
	featureCount
)

var featureNames = [featureCount]string{
	similaritySquared: "similarity_squared", similarityFifthPower: "similarity_fifth_power",
	songSimilarity: "song_similarity", artistSimilarity: "artist_similarity", titleSimilarity: "title_similarity",
	adjacentProximity: "adjacent_proximity", nearbyProximity: "nearby_proximity", artistProximity: "artist_proximity",
	retrievalScoreFeature: "retrieval_score", popularityFeature: "popularity",
	inversePlaylistCountFeature: "inverse_playlist_count", shareOfArtistFeature: "share_of_artist",
	artistSupportFeature: "artist_support", seedArtistShareFeature: "seed_artist_share",
	seedArtistRecencyFeature: "seed_artist_recency", seedAlbumShareFeature: "seed_album_share",
	seedAlbumRecencyFeature: "seed_album_recency", seedSizeFeature: "seed_size",
	seedArtistConcentrationFeature: "seed_artist_concentration", knownSeedShareFeature: "known_seed_share",
	maxSongSimilarityFeature: "max_song_similarity", maxArtistSimilarityFeature: "max_artist_similarity",
	maxTitleSimilarityFeature: "max_title_similarity", totalNeighborWeightFeature: "total_neighbor_weight",
}

// ListFeatureNames returns the names of the ranker's inputs, in the order of LabeledCandidates.Features.
func ListFeatureNames() []string { return slices.Clone(featureNames[:]) }

// computeFeatures fills s.features for s.candidates.
func (s *queryScorer) computeFeatures() {
	x, scales := s.computeQueryFeatures(), s.computeSignalScales()
	for feature := range s.features {
		s.features[feature] = resizeBuffer(s.features[feature], len(s.candidates))
	}
	for i := range s.candidates {
		c := &s.candidates[i]
		stats := c.entry.stats
		artist, album := &s.byArtist[stats.artist], &s.byAlbum[c.album]
		for signal, value := range c.signals {
			x[signal] = compressRange(300 * scales[signal] * value)
		}
		x[retrievalScoreFeature] = compressRange(300 * c.retrievalScore)
		x[popularityFeature] = compressRange(1000 * float32(stats.playlistCount) / float32(len(s.corpus.playlists)))
		x[inversePlaylistCountFeature] = 1 / float32(stats.playlistCount)
		x[shareOfArtistFeature] = compressRange(300 * stats.artistShare)
		x[artistSupportFeature] = compressRange(100 * s.artistSupport[stats.artist])
		x[seedArtistShareFeature] = compressRange(30 * artist.share)
		x[seedArtistRecencyFeature] = compressRange(10 * artist.recency.weight)
		x[seedAlbumShareFeature] = compressRange(30 * album.share)
		x[seedAlbumRecencyFeature] = compressRange(10 * album.recency.weight)
		for feature := range x {
			s.features[feature][i] = x[feature]
		}
	}
}

// computeQueryFeatures returns a feature vector in which those from seedSizeFeature on are set.
func (s *queryScorer) computeQueryFeatures() (x [featureCount]float32) {
	seeds := s.query.seeds
	for _, seed := range seeds {
		x[seedArtistConcentrationFeature] += s.byArtist[seed.artist].share / float32(len(seeds))
		if seed.song != noIndex && s.corpus.stats[seed.song].playlistCount > 0 {
			x[knownSeedShareFeature] += 1 / float32(len(seeds))
		}
	}
	x[seedSizeFeature] = compressRange(float32(min(len(seeds), 100)))
	x[maxSongSimilarityFeature] = compressRange(30 * s.maxSimilarities[songTerm])
	x[maxArtistSimilarityFeature] = compressRange(10 * s.maxSimilarities[artistTerm])
	x[maxTitleSimilarityFeature] = s.maxSimilarities[titleTerm]
	x[totalNeighborWeightFeature] = compressRange(s.signalTotals[similaritySquared])
	return x
}

// compressRange returns log₂(1 + x) / 3 for x ≥ 0, linearly interpolated between powers of two. It reads the
// logarithm from the bits of the float, which is several times faster than math.Log2.
func compressRange(x float32) float32 {
	return float32(int32(math.Float32bits(1+x)-math.Float32bits(1))) * (1.0 / (3 << 23))
}
