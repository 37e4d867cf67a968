package continuation

import (
	"slices"

	"github.com/playmine/playmine/analysis/continuation/internal/ranker"
)

// proximityScores holds a song's distance-weighted scores for the seeds in one playlist. They decay per position by
// 0.7 (adjacent), 0.95 (nearby) and 0.9 (nearArtist). The first two are sums over the seed songs, and the last is
// a maximum over the songs by a seed artist.
type proximityScores struct {
	adjacent, nearby, nearArtist float32
	seedReference                int32 // The seed that contributes most, encoded as in explanationSeeds.
}

// proximityAnchor is a position in a playlist that holds a seed song, or another song by a seed artist.
type proximityAnchor struct {
	position     int
	song, artist seedWeight
}

// decay returns the scores one position further from the anchors.
func (p proximityScores) decay() proximityScores {
	const epsilon = 1e-20 // Prevents subnormal numbers, which are slow.
	return proximityScores{
		0.7*p.adjacent + epsilon, 0.95*p.nearby + epsilon, 0.9*p.nearArtist + epsilon, p.seedReference,
	}
}

// addAnchor returns the scores with the weights of anchor added.
func (p proximityScores) addAnchor(anchor *proximityAnchor) proximityScores {
	switch {
	case anchor.song.seedNumber != 0:
		p.seedReference = anchor.song.seedNumber
	case p.seedReference <= 0 && anchor.artist.seedNumber != 0:
		p.seedReference = -anchor.artist.seedNumber
	}
	return proximityScores{
		p.adjacent + anchor.song.weight, p.nearby + anchor.song.weight,
		ranker.FastMax(p.nearArtist, anchor.artist.weight), p.seedReference,
	}
}

// computeProximity appends the scores of a playlist's entries to s.proximities, in a forward and a backward pass.
// A seed that follows the entry counts 0.6 times as much in adjacent as one that precedes it.
func (s *queryScorer) computeProximity(entries []songEntry) {
	start := len(s.proximities)
	s.proximities = slices.Grow(s.proximities, len(entries))[:start+len(entries)]
	scores, seedArtists := s.proximities[start:], s.seedArtists
	anchors := s.anchors[:0]
	anchors = append(anchors, proximityAnchor{position: noIndex}) // A sentinel for the backward pass.
	var running proximityScores
	for i := range entries {
		scores[i], running = running, running.decay()
		if entry := &entries[i]; seedArtists.Contains(entry.stats.artist) {
			anchor := proximityAnchor{position: i, artist: s.byArtist[entry.stats.artist].recency}
			if slot := s.slotBySong[entry.song]; slot < 0 {
				anchor.song = s.songWeights[-slot-1]
			}
			anchors, running = append(anchors, anchor), running.addAnchor(&anchor)
		}
	}
	s.anchors, running = anchors, proximityScores{}
	next := len(anchors) - 1
	for i := anchors[next].position; i >= 0; i-- {
		score := &scores[i]
		isStronger := running.seedReference > 0 && (score.seedReference < 0 || running.nearby > score.nearby)
		if score.seedReference == 0 || isStronger {
			score.seedReference = running.seedReference
		}
		score.adjacent += 0.6 * running.adjacent
		score.nearby += running.nearby
		score.nearArtist = ranker.FastMax(score.nearArtist, running.nearArtist)
		running = running.decay()
		if i == anchors[next].position {
			running, next = running.addAnchor(&anchors[next]), next-1
		}
	}
}
