package analysis

import (
	"math"
	"runtime"

	"github.com/playmine/playmine/internal/parallel"
	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/merge"
)

// CountSongPlaylists returns, by catalog index, the number of playlists that contain any release of the song.
func CountSongPlaylists(playlists []scrape.Playlist, catalog *merge.Catalog) []int32 {
	blocks, _ := countSongsInBlocks(playlists, catalog, math.MaxInt)
	playlistCounts, _ := sumBlockCounts(blocks)
	return playlistCounts
}

// playlistBlock holds the counts of playlists[start:end], which one goroutine processes.
type playlistBlock struct {
	start, end int
	counters   []songCounter // By catalog index.
	keptCount  int           // The number of kept playlists.
}

type songCounter struct {
	lastPlaylist             int32 // 1 + the index of the last playlist that was counted, to skip repeated entries.
	playlistCount, keptCount int32
}

// countSongsInBlocks counts each song's playlists by block, and returns each playlist's number of distinct songs.
// A playlist with at least minSongs distinct songs is kept.
func countSongsInBlocks(
	playlists []scrape.Playlist, catalog *merge.Catalog, minSongs int,
) (blocks []playlistBlock, songCounts []int32) {
	const maxBlocks = 4 // Each block allocates a counter for every song.
	blocks = make([]playlistBlock, min(maxBlocks, runtime.GOMAXPROCS(0)))
	songCounts = make([]int32, len(playlists))
	parallel.For(len(blocks), func(i int) {
		block := &blocks[i]
		block.start, block.end = i*len(playlists)/len(blocks), (i+1)*len(playlists)/len(blocks)
		block.counters = make([]songCounter, len(catalog.Songs)+catalog.RareSongCount)
		var songs []int32
		for playlist := block.start; playlist < block.end; playlist++ {
			songs = songs[:0]
			for _, track := range playlists[playlist].Entries {
				song := catalog.SongIndexByTrack[track]
				if song >= 0 && block.counters[song].lastPlaylist != int32(playlist+1) {
					block.counters[song].lastPlaylist = int32(playlist + 1)
					block.counters[song].playlistCount++
					songs = append(songs, song)
				}
			}
			songCounts[playlist] = int32(len(songs))
			if len(songs) >= minSongs {
				block.keptCount++
				for _, song := range songs {
					block.counters[song].keptCount++
				}
			}
		}
	})
	return blocks, songCounts
}

// sumBlockCounts returns, by catalog index, the numbers of all playlists and of kept playlists with the song.
func sumBlockCounts(blocks []playlistBlock) (playlistCounts, keptCounts []int32) {
	playlistCounts, keptCounts = make([]int32, len(blocks[0].counters)), make([]int32, len(blocks[0].counters))
	for _, block := range blocks {
		for song, counter := range block.counters {
			playlistCounts[song] += counter.playlistCount
			keptCounts[song] += counter.keptCount
		}
	}
	return playlistCounts, keptCounts
}

// ChooseMinPlaylists returns a [Filter.MinPlaylists] for analyzing all artists of corpus: the highest value up to limit
// that keeps 1,000 tracks or half of all tracks. In a personal library most songs are in one playlist.
func ChooseMinPlaylists(corpus *scrape.Corpus, limit int) int {
	const sufficientTrackCount = 1000
	requiredCount := min(sufficientTrackCount, (len(corpus.Tracks)+1)/2)
	counters := make([]songCounter, len(corpus.Tracks))
	trackCounts := make([]int, limit+1) // trackCounts[n] is the number of tracks in at least n playlists.
	for i := 0; i < len(corpus.Playlists) && trackCounts[limit] < requiredCount; i++ {
		for _, track := range corpus.Playlists[i].Entries {
			counter := &counters[track]
			if counter.lastPlaylist != int32(i+1) && int(counter.playlistCount) < limit {
				counter.lastPlaylist = int32(i + 1)
				counter.playlistCount++
				trackCounts[counter.playlistCount]++
			}
		}
	}
	threshold := limit
	for threshold > 1 && trackCounts[threshold] < requiredCount {
		threshold--
	}
	return threshold
}
