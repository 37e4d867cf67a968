package continuation

import (
	"slices"
	"sync"

	"github.com/playmine/playmine/internal/names"
	"github.com/playmine/playmine/internal/parallel"
	"github.com/playmine/playmine/internal/sliceutil"
	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/merge"
)

// query is a SeedPlaylist resolved to the indexes of a corpus.
type query struct {
	title string
	seeds []seedTrack // Each known song occurs once.
	// excludedSongs holds the seed songs, and the other songs with the artist and title of one.
	excludedSongs []int32
}

// seedTrack is a track of a query. song can be noIndex, and artist can be unknownArtist.
type seedTrack struct {
	track        *scrape.Track
	song, artist int32
	nearestSongs []*merge.Song // See UnknownSong.
}

func (s seedTrack) toUnknownSong() UnknownSong {
	return UnknownSong{s.track, s.artist != unknownArtist, s.nearestSongs}
}

func (x *corpusIndex) newSeedTrack(song int32) seedTrack {
	return seedTrack{track: &x.getSong(int(song)).Track, song: song, artist: x.stats[song].artist}
}

// resolveSeeds looks up the tracks and song queries of playlists.
func (x *corpusIndex) resolveSeeds(playlists []SeedPlaylist) ([]query, error) {
	var tracks []*scrape.Track
	for _, playlist := range playlists {
		tracks = append(tracks, playlist.Tracks...)
	}
	songByTrack := x.findSongs(tracks)
	queries := make([]query, len(playlists))
	for i, playlist := range playlists {
		var seeds []seedTrack
		for _, track := range playlist.Tracks {
			if song, found := songByTrack[track]; found {
				seeds = append(seeds, x.newSeedTrack(song))
			} else {
				seeds = append(seeds, seedTrack{track: track, song: noIndex,
					artist: x.artists.findPrimaryArtist(track)})
			}
		}
		for _, text := range playlist.SongQueries {
			seed, err := x.resolveSongQuery(text)
			if err != nil {
				return nil, err
			}
			seeds = append(seeds, seed)
		}
		seen := map[int32]bool{}
		queries[i] = query{title: playlist.Title, seeds: slices.DeleteFunc(seeds, func(seed seedTrack) bool {
			isRepeat := seen[seed.song] && seed.song != noIndex
			seen[seed.song] = true
			return isRepeat
		})}
	}
	return queries, nil
}

// findSongs returns the song of each track that matches a release in the corpus. Most tracks match by id, so only
// the songs that can match the remainder are indexed by title.
func (x *corpusIndex) findSongs(tracks []*scrape.Track) map[*scrape.Track]int32 {
	songByTrack := x.findSongsByID(tracks)
	unmatched := sliceutil.Filter(tracks, func(track *scrape.Track) bool {
		_, found := songByTrack[track]
		return !found
	})
	if len(unmatched) == 0 {
		return songByTrack
	}
	candidates := x.listCandidateSongs(unmatched)
	finder := merge.NewFinder(sliceutil.Map(candidates, func(song int) merge.Song { return *x.getSong(song) }))
	for _, track := range unmatched {
		withoutID := *track
		withoutID.ID = ""
		if i, found := finder.Find(&withoutID); found {
			songByTrack[track] = int32(candidates[i])
		}
	}
	return songByTrack
}

// findSongsByID matches tracks by id. An id that is not a service's also needs an equal title, because two files can
// give one id to different songs. Of several matching songs, the first wins.
func (x *corpusIndex) findSongsByID(tracks []*scrape.Track) map[*scrape.Track]int32 {
	tracksByID, songByTrack := map[string][]*scrape.Track{}, map[*scrape.Track]int32{}
	for _, track := range tracks {
		if track.ID != "" {
			tracksByID[track.ID] = append(tracksByID[track.ID], track)
		}
	}
	if len(tracksByID) == 0 {
		return songByTrack
	}
	var mutex sync.Mutex
	x.forEachRelease(func(song int32, release *scrape.Track) {
		for _, track := range tracksByID[release.ID] {
			hasBothTitles := track.Title != "" && release.Title != ""
			if !scrape.IsGlobalID(track.ID) && hasBothTitles && names.Fold(track.Title) != names.Fold(release.Title) {
				continue
			}
			mutex.Lock()
			if other, found := songByTrack[track]; !found || song < other {
				songByTrack[track] = song
			}
			mutex.Unlock()
		}
	})
	return songByTrack
}

// listCandidateSongs returns the songs that share an artist or an ISRC with any of tracks, or have no artist.
func (x *corpusIndex) listCandidateSongs(tracks []*scrape.Track) []int {
	artists, isrcs := sliceutil.NewBitset(x.artists.getCount()), map[string]bool{}
	artists.Add(unknownArtist)
	for _, track := range tracks {
		artists.Add(x.artists.findPrimaryArtist(track))
		for _, credit := range track.Artists {
			artists.Add(x.artists.findByName(credit))
		}
		if track.ISRC != "" {
			isrcs[track.ISRC] = true
		}
	}
	hasISRC := make([]bool, len(x.stats))
	if len(isrcs) > 0 {
		x.forEachRelease(func(song int32, release *scrape.Track) {
			hasISRC[song] = hasISRC[song] || isrcs[release.ISRC]
		})
	}
	return sliceutil.FindIndexes(len(x.stats), func(song int) bool {
		return artists.Contains(x.stats[song].artist) || hasISRC[song]
	})
}

// forEachRelease calls visit for each release, concurrently for different songs.
func (x *corpusIndex) forEachRelease(visit func(song int32, release *scrape.Track)) {
	parallel.ForRanges(len(x.stats), songBatchSize, func(start, end int) {
		for song := start; song < end; song++ {
			for _, release := range x.getSong(song).Releases {
				visit(int32(song), release.Source)
			}
		}
	})
}
