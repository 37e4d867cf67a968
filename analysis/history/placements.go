package history

import (
	"errors"
	"math/rand/v2"
	"slices"

	"github.com/playmine/playmine/scrape"
)

// placementSet records which playlists a run read, and which songs each held. It is stored with encoding/gob, which
// matches fields by name.
type placementSet struct {
	// Sample holds the sorted key of every playlist read. Playlists that share a key are left out, since they
	// cannot be followed from run to run.
	Sample    []scrape.PlaylistKey
	Playlists []storedPlaylist // Those that hold the artist.
	Songs     []int32          // The playlists' songs, concatenated, as arguments of Run.getSong.
	// OmitsRareSongs is set if Songs has the analyzed songs only.
	OmitsRareSongs bool
}

type storedPlaylist struct {
	Key          scrape.PlaylistKey
	ID, Name     string
	Followers    int
	HasFollowers bool
	End          int // The offset in placementSet.Songs after the playlist's last song.
}

func (s *placementSet) appendPlaylist(playlist *scrape.Playlist) {
	stored := storedPlaylist{Key: playlist.Key(), ID: playlist.ID, Name: playlist.Name, End: len(s.Songs)}
	if playlist.Followers != nil {
		stored.Followers, stored.HasFollowers = *playlist.Followers, true
	}
	s.Playlists = append(s.Playlists, stored)
}

// appendSong adds song to the last playlist.
func (s *placementSet) appendSong(song int32) {
	s.Songs = append(s.Songs, song)
	s.Playlists[len(s.Playlists)-1].End++
}

// getSongs returns the songs of s.Playlists[i].
func (s *placementSet) getSongs(i int) []int32 {
	if i == 0 {
		return s.Songs[:s.Playlists[0].End]
	}
	return s.Songs[s.Playlists[i-1].End:s.Playlists[i].End]
}

func (s *placementSet) setSample(corpus *scrape.Corpus) {
	keys := slices.Grow(slices.Clone(corpus.OtherPlaylists), len(corpus.Playlists))
	for i := range corpus.Playlists {
		keys = append(keys, corpus.Playlists[i].Key())
	}
	slices.Sort(keys)
	s.Sample = make([]scrape.PlaylistKey, 0, len(keys))
	for i, key := range keys {
		if (i == 0 || keys[i-1] != key) && (i+1 == len(keys) || keys[i+1] != key) {
			s.Sample = append(s.Sample, key)
		}
	}
}

func (s *placementSet) isSampled(key scrape.PlaylistKey) bool {
	_, found := slices.BinarySearch(s.Sample, key)
	return found
}

// computeDigest returns a non-zero hash of s that does not depend on the order of the playlists or their entries.
// Songs from analyzedCount onward are numbered in input order, so they all hash alike.
func (s *placementSet) computeDigest(analyzedCount int) uint64 {
	hashPair := func(key scrape.PlaylistKey, song int32) uint64 {
		var mixer rand.PCG
		mixer.Seed(uint64(key), uint64(song))
		return mixer.Uint64()
	}
	var digest uint64
	for _, key := range s.Sample {
		digest += hashPair(key, -1)
	}
	for i, playlist := range s.Playlists {
		for _, song := range s.getSongs(i) {
			digest += hashPair(playlist.Key, min(song, int32(analyzedCount)))
		}
	}
	return digest | 1
}

func (s *placementSet) validate(run *Run) error {
	end := 0
	for _, playlist := range s.Playlists {
		if playlist.End < end || playlist.End > len(s.Songs) {
			return errors.New("a playlist's offset is out of range")
		}
		end = playlist.End
	}
	if slices.ContainsFunc(s.Songs, func(song int32) bool { return song < 0 || int(song) >= run.countSongs() }) {
		return errors.New("a song index is out of range")
	}
	if s.computeDigest(len(run.Songs)) != run.PlacementDigest {
		return errors.New("its digest differs from the run's placement_digest")
	}
	return nil
}
