package continuation

// Reason is the strongest evidence for a suggestion.
type Reason uint8

// The reasons, from the most to the least specific.
const (
	ListedWithSong   Reason = iota // Neighbor playlists contain the song near the seeds.
	SameAlbum                      // The song is on the seed's album.
	SameArtist                     // The song is by the seed's artist.
	ListedWithArtist               // Neighbor playlists contain it near other songs by the seed's artist.
	SimilarTitle                   // It is in playlists with a similar title.
	Popular                        // There is no evidence other than its playlist count.
)

// explanationSeeds holds up to two seeds that a candidate is near in the neighbor playlists. Each is a seed number,
// or its negation if only that seed's artist is present, or 0.
type explanationSeeds [2]int32

// addSeed records seedReference. The neighbors are visited nearest first, so an earlier seed song is never replaced.
func (e *explanationSeeds) addSeed(seedReference int32) {
	switch {
	case e[0] == 0 || e[0] < 0 && seedReference > 0:
		e[0] = seedReference
	case e[1] == 0 && seedReference > 0 && seedReference != e[0]:
		e[1] = seedReference
	}
}

// explainCandidate returns the suggestion for s.candidates[index].
func (s *queryScorer) explainCandidate(index int32) Suggestion {
	c := &s.candidates[index]
	newSuggestion := func(reason Reason, seedNumbers ...int32) Suggestion {
		suggestion := Suggestion{Song: s.corpus.getSong(int(c.entry.song)), Reason: reason}
		for i, number := range seedNumbers {
			if number != 0 {
				suggestion.Seeds[i] = s.query.seeds[number-1].track
			}
		}
		return suggestion
	}
	artist := c.entry.stats.artist
	albumSeed, artistSeed := s.byAlbum[c.album].recency.seedNumber, s.byArtist[artist].recency.seedNumber
	switch {
	case c.explanation[0] > 0:
		return newSuggestion(ListedWithSong, c.explanation[:]...)
	case albumSeed != 0 && s.query.seeds[albumSeed-1].artist == artist: // Album names are not unique to an artist.
		return newSuggestion(SameAlbum, albumSeed)
	case artistSeed != 0:
		return newSuggestion(SameArtist, artistSeed)
	case c.explanation[0] < 0:
		return newSuggestion(ListedWithArtist, -c.explanation[0])
	case c.signals[similaritySquared] > 0:
		return newSuggestion(SimilarTitle)
	}
	return newSuggestion(Popular)
}
