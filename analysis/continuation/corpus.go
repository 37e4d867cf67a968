package continuation

import (
	"github.com/playmine/playmine/analysis"
	"github.com/playmine/playmine/embed"
	"github.com/playmine/playmine/internal/sliceutil"
	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/merge"
)

// noIndex marks a missing song or column.
const noIndex = -1

// Corpus holds everything that does not depend on a query, so that it can be cached. The catalog must have no rare
// songs.
type Corpus struct {
	Playlists []scrape.Playlist
	Catalog   *merge.Catalog
	// These are indexed by song.
	PlaylistCounts []int32
	ArtistIndexes  []int32 // The primary artists, numbered from 1 in order of first occurrence. 0 means none.
}

// NewCorpus counts the playlists of each song of catalog, and numbers the artists.
func NewCorpus(playlists []scrape.Playlist, catalog *merge.Catalog) Corpus {
	return Corpus{playlists, catalog, analysis.CountSongPlaylists(playlists, catalog), numberArtists(catalog.Songs)}
}

// corpusIndex is a corpus with the statistics of its songs and artists under given options.
type corpusIndex struct {
	playlists   []scrape.Playlist
	getSong     func(index int) *merge.Song
	songByTrack []int32
	isAllowed   []bool      // See Options.IsAllowed.
	stats       []songStats // By song.
	artists     *artistIndex
}

// songStats holds the data of a song that the inner loops read, contiguous in memory.
type songStats struct {
	artist        int32
	playlistCount int32
	// artistShare is playlistCount / (the artist's entry count + 5), or 0 if the song must not be suggested.
	artistShare float32
}

func (s songStats) isEligible() bool { return s.artistShare > 0 }

func newCorpusIndex(corpus Corpus, options Options) *corpusIndex {
	return indexPitchCorpus(corpus.toUnindexedPitchCorpus(), options)
}

func indexPitchCorpus(corpus PitchCorpus, options Options) *corpusIndex {
	x := &corpusIndex{
		playlists: corpus.Playlists, getSong: corpus.GetSong, songByTrack: corpus.SongIndexByTrack,
		isAllowed: options.IsAllowed, stats: make([]songStats, len(corpus.ArtistIndexes)),
		artists: newArtistIndex(corpus),
	}
	for song, artist := range corpus.ArtistIndexes {
		count, entryCount := corpus.PlaylistCounts[song], x.artists.entryCounts[artist]
		if artist == unknownArtist {
			entryCount = count
		}
		x.stats[song] = songStats{artist: artist, playlistCount: count}
		if int(count) >= options.MinPlaylists && (x.isAllowed == nil || x.isAllowed[song]) {
			x.stats[song].artistShare = float32(count) / float32(entryCount+5)
		}
	}
	return x
}

// appendSongs appends the song indexes of playlist to songs, in order and with repeats.
func appendSongs(songs []int32, playlist *scrape.Playlist, songByTrack []int32) []int32 {
	for _, track := range playlist.Entries {
		if song := songByTrack[track]; song != noIndex {
			songs = append(songs, song)
		}
	}
	return songs
}

// findMostPopular returns up to count of the songs that satisfy predicate, by descending playlist count.
func (x *corpusIndex) findMostPopular(count int, predicate func(songStats) bool) []int32 {
	scores := make([]float64, len(x.stats))
	for song, stats := range x.stats {
		if predicate(stats) {
			scores[song] = float64(stats.playlistCount)
		}
	}
	return sliceutil.Map(embed.TopK(scores, count), func(neighbor embed.Neighbor) int32 { return neighbor.Row })
}
