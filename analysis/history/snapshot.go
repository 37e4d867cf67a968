package history

import (
	"math"
	"slices"
	"sync"

	"github.com/playmine/playmine/analysis/placement"
	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/merge"
)

// Snapshot holds the data and the results of the current run.
type Snapshot struct {
	Date    string // YYYY-MM-DD.
	Corpus  *scrape.Corpus
	Catalog *merge.Catalog
	// IsPartial is set if the scrape did not finish. A partial run is compared, but not stored.
	IsPartial bool

	Method       string
	ClusterNames []string
	Songs        []AnalyzedSong
}

// AnalyzedSong holds the results for one analyzed song.
type AnalyzedSong struct {
	Index      int32 // An index of Catalog.Songs.
	Magnitude  float64
	Cluster    int     // From 1, or 0 if the song has no cluster.
	Confidence float64 // NaN if there was no bootstrap.
}

// buildRun returns the summary and the placements of s, without the fields of its series.
func (s *Snapshot) buildRun() (*Run, *placementSet) {
	run := &Run{Date: s.Date, Method: s.Method, ClusterNames: s.ClusterNames, Songs: make([]Song, len(s.Songs))}
	storedIndexes := slices.Repeat([]int32{-1}, len(s.Catalog.Songs)+s.Catalog.RareSongCount)
	for i, analyzed := range s.Songs {
		song := newSong(&s.Catalog.Songs[analyzed.Index].Track, analyzed.Index)
		song.Magnitude, song.Cluster = analyzed.Magnitude, analyzed.Cluster
		if !math.IsNaN(analyzed.Confidence) {
			song.Confidence = analyzed.Confidence
		}
		run.Songs[i], storedIndexes[analyzed.Index] = song, int32(i)
	}
	// Most songs of a whole corpus are too rare to analyze, so only an artist's history stores them.
	placements := &placementSet{OmitsRareSongs: s.Catalog.Artist == ""}
	if placements.OmitsRareSongs {
		entryCount := 0
		for i := range s.Corpus.Playlists {
			entryCount += len(s.Corpus.Playlists[i].Entries)
		}
		placements.Playlists = make([]storedPlaylist, 0, len(s.Corpus.Playlists))
		placements.Songs = make([]int32, 0, entryCount)
	}
	lastPlaylist := int32(-1)
	for p := range placement.All(s.Corpus, s.Catalog) {
		playlist := &s.Corpus.Playlists[p.Playlist]
		if p.Playlist != lastPlaylist {
			lastPlaylist = p.Playlist
			run.PlaylistCount++
			placements.appendPlaylist(playlist)
		}
		if storedIndexes[p.Song] < 0 {
			if placements.OmitsRareSongs {
				continue
			}
			storedIndexes[p.Song] = int32(run.countSongs())
			run.OtherSongs = append(run.OtherSongs, newSong(s.getTrack(p.Song, playlist.Entries[p.Entry]), p.Song))
		}
		placements.appendSong(storedIndexes[p.Song])
	}
	var counting sync.WaitGroup
	defer counting.Wait()
	counting.Go(func() {
		for _, i := range placements.Songs {
			run.getSong(int(i)).PlaylistCount++
		}
	})
	placements.setSample(s.Corpus)
	run.PlacementDigest = placements.computeDigest(len(run.Songs))
	return run, placements
}

// getTrack returns the catalog's description of song or, for a rare song that has none, the given track of it.
func (s *Snapshot) getTrack(song, track int32) *scrape.Track {
	if int(song) < len(s.Catalog.Songs) {
		return &s.Catalog.Songs[song].Track
	}
	return &s.Corpus.Tracks[track]
}

func newSong(track *scrape.Track, index int32) Song {
	return Song{
		ID:     track.ID,
		ISRC:   track.ISRC,
		Title:  track.Title,
		Artist: track.Artist(),
		Album:  track.Album,
		Index:  index,
	}
}
