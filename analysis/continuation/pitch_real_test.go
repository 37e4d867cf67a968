package continuation

import (
	"hash/crc32"
	"math"
	"slices"
	"testing"

	"github.com/playmine/playmine/embed"
	"github.com/playmine/playmine/internal/sliceutil"
	"github.com/playmine/playmine/scrape"
)

// removeSong returns a copy of corpus in which song is removed from the given playlists.
func removeSong(corpus PitchCorpus, song int32, playlists []int) PitchCorpus {
	corpus.Playlists, corpus.PlaylistCounts = slices.Clone(corpus.Playlists), slices.Clone(corpus.PlaylistCounts)
	for _, i := range playlists {
		playlist := &corpus.Playlists[i]
		entries := sliceutil.Filter(playlist.Entries, func(track int32) bool {
			return corpus.SongIndexByTrack[track] != song
		})
		*playlist = scrape.Playlist{ID: playlist.ID, Entries: entries, Length: len(entries)}
	}
	corpus.PlaylistCounts[song] -= int32(len(playlists))
	return corpus
}

// scoreByItemCosine is the baseline. It returns, for each playlist outside of kept, the sum of its other songs'
// shrunk cosines with song, divided by the square root of its length. kept lists the playlists that still have song.
func scoreByItemCosine(incidence *embed.Sparse, playlistCounts []int32, song int, kept []int) []float64 {
	cosines, scores := incidence.SelectRows(kept).ColumnSums(), make([]float64, incidence.RowCount())
	for other := range cosines {
		cosines[other] /= math.Sqrt(float64(len(kept)+5) * float64(playlistCounts[other]+5))
	}
	cosines[song] = 0
	incidence.MulVec(scores, cosines)
	for i := range scores {
		scores[i] /= math.Sqrt(float64(incidence.RowNonZeroCount(i)) - incidence.At(i, song))
	}
	for _, i := range kept {
		scores[i] = 0
	}
	return scores
}

// The score's coefficients were fitted on the artists whose name has an even CRC-32. This test samples the others.
func TestPitchQualityOnTheMillionPlaylistDataset(t *testing.T) {
	const songCount, minPlaylistCount, top = 50, 30, 100
	corpus, random := mergeCorpus(t, readRealCorpus(t, trainingFile)), newRandom(1)
	songs := sliceutil.Filter(random.Perm(len(corpus.Catalog.Songs)), func(song int) bool {
		isHeldOut := crc32.ChecksumIEEE([]byte(corpus.Catalog.Songs[song].Artist()))%2 == 1
		return isHeldOut && corpus.PlaylistCounts[song] >= minPlaylistCount
	})
	incidence := buildIncidence(corpus.Playlists, corpus.Catalog.SongIndexByTrack, len(corpus.Catalog.Songs))
	playlistsBySong := incidence.Transpose()
	getBaselineID := func(neighbor embed.Neighbor) string { return corpus.Playlists[neighbor.Row].ID }
	computeRecall := func(ids []string, removed []int) float64 {
		found := sliceutil.Filter(removed, func(i int) bool { return slices.Contains(ids, corpus.Playlists[i].ID) })
		return float64(len(found)) / float64(len(removed))
	}
	getID := func(pitched PitchedPlaylist) string { return pitched.Playlist.ID }
	pitchCorpus := NewPitchCorpus(corpus)
	var recall, baselineRecall, byArtistRecall float64
	for _, song := range songs[:songCount] {
		rows, _ := playlistsBySong.Row(song)
		playlists := sliceutil.Map(random.Perm(len(rows)), func(i int) int { return int(rows[i]) })
		removed, track := playlists[:len(playlists)/3], &corpus.Catalog.Songs[song].Track
		reduced := removeSong(pitchCorpus, int32(song), removed)
		pitched := mustPitch(t, reduced, track.ID, PitchOptions{Top: top}).Playlists
		recall += computeRecall(sliceutil.Map(pitched, getID), removed) / songCount
		baseline := embed.TopK(scoreByItemCosine(incidence, corpus.PlaylistCounts, song, playlists[len(removed):]), top)
		baselineRecall += computeRecall(sliceutil.Map(baseline, getBaselineID), removed) / songCount

		options := PitchOptions{Top: top, Artists: []string{track.Artist()}}
		pitched = mustPitch(t, removeSong(pitchCorpus, int32(song), playlists), "An unreleased song", options).Playlists
		byArtistRecall += computeRecall(sliceutil.Map(pitched, getID), playlists) / songCount
	}
	t.Logf("recall at %d: %.3f, baseline %.3f, by the artist alone %.3f", top, recall, baselineRecall, byArtistRecall)
	if recall < 1.1*baselineRecall {
		t.Error("expected a recall of at least 1.1 times the baseline's")
	}
}
