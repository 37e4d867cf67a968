package continuation

import (
	"slices"

	"github.com/playmine/playmine/internal/sliceutil"
	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/merge"
)

// PitchCorpus is the input of [Pitch]. It can be cached. Pitch reads only a few songs, so that a cache can decode
// them on demand instead of decoding millions.
type PitchCorpus struct {
	Playlists        []scrape.Playlist
	SongIndexByTrack []int32
	SearchKeys       merge.SearchKeys
	// GetSong returns the song with the given index. It must be safe for concurrent use.
	GetSong                       func(index int) *merge.Song
	PlaylistCounts, ArtistIndexes []int32  // See Corpus.
	ArtistKeys                    []uint64 // A sorted search index of the artists' names and ids.
}

// NewPitchCorpus adds the search indexes to corpus.
func NewPitchCorpus(corpus Corpus) PitchCorpus {
	pitchCorpus := corpus.toUnindexedPitchCorpus()
	pitchCorpus.SearchKeys = merge.NewSearchKeys(corpus.Catalog)
	pitchCorpus.ArtistKeys = newArtistIndex(pitchCorpus).getKeys()
	return pitchCorpus
}

func (c Corpus) toUnindexedPitchCorpus() PitchCorpus {
	return PitchCorpus{
		Playlists: c.Playlists, SongIndexByTrack: c.Catalog.SongIndexByTrack,
		GetSong:        func(index int) *merge.Song { return &c.Catalog.Songs[index] },
		PlaylistCounts: c.PlaylistCounts, ArtistIndexes: c.ArtistIndexes,
	}
}

// findSongs is merge.FindSongs over the songs that pass the search keys.
func (c PitchCorpus) findSongs(text string) []int {
	candidates := sliceutil.Map(c.SearchKeys.FindTracks(text), func(track int) int {
		return int(c.SongIndexByTrack[track])
	})
	slices.Sort(candidates)
	candidates = slices.DeleteFunc(slices.Compact(candidates), func(song int) bool { return song == noIndex })
	songs := sliceutil.Map(candidates, c.GetSong)
	return sliceutil.SelectByIndex(candidates, merge.FindSongs(len(songs), func(i int) *merge.Song {
		return songs[i]
	}, text))
}
