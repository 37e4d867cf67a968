package continuation

import (
	"math"
	"slices"

	"github.com/playmine/playmine/internal/parallel"
	"github.com/playmine/playmine/internal/sliceutil"
	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/merge"
)

const (
	// maxProfilePlaylists limits the playlists from which a profile is estimated. More are sampled at equal intervals.
	maxProfilePlaylists = 20_000
	// pitchShrinkage is added to each playlist count in a denominator, which shrinks the similarity of rare songs.
	pitchShrinkage = 5
	// similarSongCount is the length of PitchedPlaylist.SimilarSongs.
	similarSongCount = 2
)

// songProfile holds the co-occurrence of the other songs and artists with a target. The target is the pitched song or,
// if the corpus lacks that, all songs of its artist.
type songProfile struct {
	corpus   *corpusIndex
	artist   int32
	isTarget sliceutil.Bitset // By track.
	// isArtistTarget is set if the artist's songs are the target. A playlist with the target is then still a candidate.
	isArtistTarget bool

	hasTarget    []bool  // By playlist.
	targetCount  float64 // The number of playlists with the target.
	isSampled    []bool  // By playlist: it is counted in bySong and byArtist.
	sampleWeight float32 // The inverse of the sampling rate.
	bySong       []cooccurrence
	byArtist     []float32 // The sum of cooccurrence.adjacency over the artist's songs.
}

// cooccurrence holds sums over the playlists that contain both a song and the target, d positions apart.
type cooccurrence struct {
	count     float32 // Σ 1.
	proximity float32 // Σ 1 / √(1 + d).
	adjacency float32 // Σ 1 / (1 + d/3)².
}

func newCooccurrence(distance, weight float32) cooccurrence {
	adjacencyRoot := 1 + distance/3
	return cooccurrence{
		weight, weight / float32(math.Sqrt(float64(1+distance))), weight / (adjacencyRoot * adjacencyRoot),
	}
}

func newSongProfile(corpus *corpusIndex, seed seedTrack) *songProfile {
	p := &songProfile{
		corpus: corpus, artist: seed.artist, isArtistTarget: seed.song == noIndex,
		isTarget:  sliceutil.NewBitset(len(corpus.songByTrack)),
		hasTarget: make([]bool, len(corpus.playlists)), isSampled: make([]bool, len(corpus.playlists)),
		bySong: make([]cooccurrence, len(corpus.stats)), byArtist: make([]float32, corpus.artists.getCount()),
	}
	titleKey := computeTitleKey(seed.track.Title)
	for song := range corpus.stats {
		// An unmerged song with the same artist and title is part of the target, so its playlists are not pitched.
		isArtistMatch := p.isByArtist(int32(song)) && (p.isArtistTarget || corpus.getTitleKey(song) == titleKey)
		if int32(song) == seed.song || isArtistMatch {
			for _, release := range corpus.getSong(song).Releases {
				p.isTarget.Add(release.Track)
			}
		}
	}
	parallel.ForRanges(len(corpus.playlists), playlistBatchSize, func(start, end int) {
		for i := start; i < end; i++ {
			p.hasTarget[i] = p.containsTarget(corpus.playlists[i].Entries)
		}
	})
	playlists := sliceutil.FindIndexes(len(p.hasTarget), func(i int) bool { return p.hasTarget[i] })
	interval := max(1, (len(playlists)+maxProfilePlaylists-1)/maxProfilePlaylists)
	p.targetCount, p.sampleWeight = float64(len(playlists)), float32(interval)
	lastPlaylistBySong := make([]int32, len(corpus.stats)) // 1 + the playlist's index.
	for i := 0; i < len(playlists); i += interval {
		p.isSampled[playlists[i]] = true
		p.visitEntries(playlists[i], func(song int32, contribution cooccurrence) {
			if lastPlaylistBySong[song] != int32(playlists[i]+1) {
				lastPlaylistBySong[song] = int32(playlists[i] + 1)
				p.addCooccurrence(song, contribution)
			}
		})
	}
	return p
}

func (p *songProfile) containsTarget(entries []int32) bool {
	isTarget := p.isTarget
	return slices.ContainsFunc(entries, func(track int32) bool { return isTarget.Contains(track) })
}

func (p *songProfile) isByArtist(song int32) bool {
	return p.artist != unknownArtist && p.corpus.stats[song].artist == p.artist
}

func (p *songProfile) addCooccurrence(song int32, c cooccurrence) {
	sum := &p.bySong[song]
	*sum = cooccurrence{sum.count + c.count, sum.proximity + c.proximity, sum.adjacency + c.adjacency}
	p.byArtist[p.corpus.stats[song].artist] += c.adjacency
}

// visitEntries calls visit for each entry of a playlist, with the entry's contribution to the profile. That is zero
// for an entry of the target and in a playlist that is not sampled. In an unordered playlist the distance is the
// mean distance between two entries: a third of the length.
func (p *songProfile) visitEntries(playlistIndex int, visit func(song int32, contribution cooccurrence)) {
	playlist := &p.corpus.playlists[playlistIndex]
	var targetPositions []int
	for i := 0; p.isSampled[playlistIndex] && i < len(playlist.Entries); i++ {
		if p.isTarget.Contains(playlist.Entries[i]) {
			targetPositions = append(targetPositions, playlist.Position(i))
		}
	}
	for i, track := range playlist.Entries {
		song := p.corpus.songByTrack[track]
		switch {
		case song == noIndex:
		case targetPositions == nil || p.isTarget.Contains(track):
			visit(song, cooccurrence{})
		default:
			visit(song, newCooccurrence(measureDistance(playlist, i, targetPositions), p.sampleWeight))
		}
	}
}

// measureDistance returns the distance from the entry at index to the nearest of the ascending targetPositions.
func measureDistance(playlist *scrape.Playlist, index int, targetPositions []int) float32 {
	if playlist.Unordered {
		return float32(getLength(playlist)) / 3
	}
	position := playlist.Position(index)
	next, _ := slices.BinarySearch(targetPositions, position)
	before, after := targetPositions[max(next-1, 0)], targetPositions[min(next, len(targetPositions)-1)]
	return float32(min(max(position-before, before-position), max(position-after, after-position)))
}

// computeCosine returns sum / √((n + 5)(count + 5)), where n is the number of playlists with the target.
func (p *songProfile) computeCosine(sum float32, count int32) float64 {
	return max(0, float64(sum)) / math.Sqrt((p.targetCount+pitchShrinkage)*(float64(count)+pitchShrinkage))
}

// computeRetrievalScores returns, by playlist, the sum of its songs' squared cosines, with a bonus for each song by
// the artist, divided by the fourth root of its length. It is zero for a playlist that has the song.
func (p *songProfile) computeRetrievalScores() []float64 {
	const artistBonus = 0.01
	weightByTrack := make([]float32, len(p.corpus.songByTrack))
	parallel.ForRanges(len(weightByTrack), songBatchSize, func(start, end int) {
		for track := start; track < end; track++ {
			song := p.corpus.songByTrack[track]
			if song == noIndex {
				continue
			}
			cosine := p.computeCosine(p.bySong[song].proximity, p.corpus.stats[song].playlistCount)
			weightByTrack[track] = float32(cosine * cosine)
			if p.isByArtist(song) {
				weightByTrack[track] += artistBonus
			}
		}
	})
	scores := make([]float64, len(p.corpus.playlists))
	parallel.ForRanges(len(scores), playlistBatchSize, func(start, end int) {
		for i := start; i < end; i++ {
			if p.hasTarget[i] && !p.isArtistTarget {
				continue
			}
			var sum float32
			for _, track := range p.corpus.playlists[i].Entries {
				sum += weightByTrack[track]
			}
			scores[i] = float64(sum) / math.Sqrt(math.Sqrt(float64(getLength(&p.corpus.playlists[i]))))
		}
	})
	return scores
}

// pitchFeatures holds sums over the distinct songs of a candidate playlist.
type pitchFeatures struct {
	songCount, artistSongCount float64
	cosine, squaredCosine      float64 // Of cooccurrence.proximity.
	squaredConditional         float64 // The conditional is the fraction of a song's playlists that have the target.
	artistCosine               float64 // Of songProfile.byArtist, over the distinct other artists.
}

// computeLogOdds returns the playlist's log odds of listing the song, up to a constant. The coefficients are those of
// a conditional logit model, fitted on playlists from which a song was removed; see docs/continuation.md.
func (f pitchFeatures) computeLogOdds() float64 {
	return -0.27*math.Log(1+f.songCount) + 0.51*math.Log(1+f.artistSongCount) + 0.45*min(1, f.artistSongCount) -
		1.18*math.Log(0.03+f.cosine) + 1.63*math.Log(0.001+f.squaredCosine) +
		0.54*math.Log(0.001+f.squaredConditional) + 0.61*math.Log(0.03+f.artistCosine)
}

// scorePlaylist returns a playlist's evidence, with its log odds as the score. The playlist's own contribution to
// the profile is subtracted, so that it is no evidence for itself.
func (p *songProfile) scorePlaylist(playlistIndex int) PitchedPlaylist {
	var features pitchFeatures
	var songs, artists sliceutil.Interner[int32]
	var cosines []float64        // By index of songs.
	var ownAdjacencies []float32 // By index of artists.
	p.visitEntries(playlistIndex, func(song int32, own cooccurrence) {
		if int(songs.Intern(song)) < len(cosines) {
			return
		}
		stats, total := p.corpus.stats[song], p.bySong[song]
		cosine := p.computeCosine(total.proximity-own.proximity, stats.playlistCount)
		conditional := float64(total.count-own.count) / float64(stats.playlistCount+pitchShrinkage)
		cosines = append(cosines, cosine)
		features.songCount++
		features.cosine += cosine
		features.squaredCosine += cosine * cosine
		features.squaredConditional += conditional * conditional
		if p.isByArtist(song) {
			features.artistSongCount++
		} else if stats.artist != unknownArtist {
			index := artists.Intern(stats.artist)
			if int(index) == len(ownAdjacencies) {
				ownAdjacencies = append(ownAdjacencies, 0)
			}
			ownAdjacencies[index] += own.adjacency
		}
	})
	for i, artist := range artists.Keys() {
		features.artistCosine += p.computeCosine(p.byArtist[artist]-ownAdjacencies[i],
			p.corpus.artists.entryCounts[artist])
	}
	var similarSongs []*merge.Song
	for _, i := range sliceutil.Take(sliceutil.ArgsortDescending(cosines), similarSongCount) {
		if cosines[i] > 0 {
			similarSongs = append(similarSongs, p.corpus.getSong(int(songs.Keys()[i])))
		}
	}
	return PitchedPlaylist{
		&p.corpus.playlists[playlistIndex], features.computeLogOdds(), int(features.artistSongCount), similarSongs,
	}
}
