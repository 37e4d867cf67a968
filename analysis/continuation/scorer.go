package continuation

import (
	"math"

	"github.com/playmine/playmine/internal/sliceutil"
)

// queryScorer computes the candidates of one query at a time, and their features. The neighbor playlists contain
// thousands of songs, so it first gives each one retrieval score, and computes all signals only for the best.
type queryScorer struct {
	batch  *queryBatch
	corpus *corpusIndex
	query  *query

	// These are derived from the query's seeds.
	songWeights []seedWeight // One for each known seed song.
	seedArtists sliceutil.Bitset
	byArtist    []seedGroup
	byAlbum     []seedGroup
	// slotBySong is 1 + the song's index in candidates, or -1 - its index in songWeights, or 0.
	slotBySong []int32

	// These are derived from the neighbor playlists.
	neighbors       []neighborPlaylist
	proximities     []proximityScores // For the entries of all neighbors, concatenated.
	signalTotals    signals           // The sums of the neighbors' weights.
	maxSimilarities [termKindCount]float32
	artistSupport   []float32   // By artist: the normalized similaritySquared of its songs' entries.
	retrievalScores []float32   // By song. 0 means that the song is not in retrieved.
	retrieved       []songEntry // The distinct songs that have a retrieval score.

	candidates     []candidate // By descending retrieval score.
	candidateSongs sliceutil.Bitset
	features       [featureCount][]float32 // By feature, then by candidate.

	// These are scratch buffers.
	denseQuery []float64 // By term column.
	anchors    []proximityAnchor
	seenSongs  sliceutil.Bitset // Empty between uses.
	indexes    []int32
	scores     []float32
	selector   topKSelector
}

// candidate is a song that the ranker scores.
type candidate struct {
	entry          songEntry
	album          int32
	retrievalScore float32
	signals        signals
	explanation    explanationSeeds
}

// seedWeight is the weight with which a seed raises the proximity scores of the songs around it in a playlist.
type seedWeight struct {
	weight     float32
	seedNumber int32 // 1 + the seed's index in query.seeds, or 0 for none.
}

// seedGroup summarizes the seeds that have one artist, or one album.
type seedGroup struct {
	share   float32    // The fraction of all seeds.
	recency seedWeight // The sum of the seeds' recencies, and the last of the seeds.
}

func newQueryScorer(batch *queryBatch) *queryScorer {
	songCount, artistCount := len(batch.corpus.stats), batch.corpus.artists.getCount()
	return &queryScorer{
		batch: batch, corpus: batch.corpus,
		slotBySong: make([]int32, songCount), retrievalScores: make([]float32, songCount),
		candidateSongs: sliceutil.NewBitset(songCount), seenSongs: sliceutil.NewBitset(songCount),
		seedArtists: sliceutil.NewBitset(artistCount), byArtist: make([]seedGroup, artistCount),
		artistSupport: make([]float32, artistCount), byAlbum: make([]seedGroup, batch.albums.Len()),
		denseQuery: make([]float64, len(batch.terms.kinds)),
	}
}

// setQuery records the seeds of q. The nth seed from the end has a recency of 1/n, and a song in d playlists has
// the weight recency · (d + 3)^-0.7.
func (s *queryScorer) setQuery(q *query) {
	s.query = q
	for i, seed := range q.seeds {
		recency, seedNumber := 1/float32(len(q.seeds)-i), int32(i+1)
		addToGroup := func(groups []seedGroup, index int32) {
			if index != 0 {
				group := &groups[index]
				group.share += 1 / float32(len(q.seeds))
				group.recency = seedWeight{group.recency.weight + recency, seedNumber}
			}
		}
		addToGroup(s.byArtist, seed.artist)
		addToGroup(s.byAlbum, s.batch.findAlbum(seed.track))
		s.seedArtists.Add(seed.artist)
		if seed.song != noIndex {
			rarity := math.Pow(float64(s.corpus.stats[seed.song].playlistCount+3), -0.7)
			s.songWeights = append(s.songWeights, seedWeight{recency * float32(rarity), seedNumber})
			s.slotBySong[seed.song] = -int32(len(s.songWeights))
		}
	}
	for _, song := range q.excludedSongs {
		s.retrievalScores[song] = 1 // Nonzero means already retrieved, so the song is never added.
	}
}

// reset restores the state from before setQuery.
func (s *queryScorer) reset() {
	for _, song := range s.query.excludedSongs {
		s.slotBySong[song], s.retrievalScores[song] = 0, 0
	}
	for i := range s.candidates {
		song := s.candidates[i].entry.song
		s.slotBySong[song] = 0
		s.candidateSongs.Remove(song)
	}
	for _, seed := range s.query.seeds {
		s.byArtist[seed.artist], s.byAlbum[s.batch.findAlbum(seed.track)] = seedGroup{}, seedGroup{}
		s.seedArtists.Remove(seed.artist)
	}
	clear(s.artistSupport)
	s.songWeights, s.neighbors, s.proximities = s.songWeights[:0], s.neighbors[:0], s.proximities[:0]
	s.retrieved, s.candidates = s.retrieved[:0], s.candidates[:0]
	s.signalTotals, s.maxSimilarities = signals{}, [termKindCount]float32{}
}
