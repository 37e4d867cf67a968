package scrape

import (
	"encoding/binary"
	"iter"
	"strings"

	"github.com/playmine/playmine/internal/sliceutil"
)

// ArtistSequence is a sequence of artist indexes, encoded as varints. A reader may have to hold one index for every
// removed entry of a file, and most indexes take two bytes. Two sequences can be concatenated with append.
type ArtistSequence []byte

// Append appends artistIndex, which must not be negative.
func (s *ArtistSequence) Append(artistIndex int32) {
	*s = binary.AppendUvarint(*s, uint64(artistIndex))
}

// All iterates over the indexes in order.
func (s ArtistSequence) All() iter.Seq[int32] {
	return func(yield func(int32) bool) {
		for rest := s; len(rest) > 0; {
			artistIndex, size := binary.Uvarint(rest)
			if !yield(int32(artistIndex)) {
				return
			}
			rest = rest[size:]
		}
	}
}

// artistCounter counts the playlists of each artist that the filter removed.
type artistCounter struct {
	names          sliceutil.Interner[string]
	playlistCounts []int32            // By artist index.
	entryCounts    []int32            // By artist index. All zero between calls of countPlaylist.
	buffer         []ArtistEntryCount // Backs the result of countPlaylist.
}

func (c *artistCounter) intern(name string) int32 {
	if artistIndex, found := c.names.Lookup(name); found {
		return artistIndex
	}
	artistIndex := c.names.Intern(strings.Clone(name))
	c.grow(artistIndex)
	return artistIndex
}

// grow extends the counts to include artistIndex.
func (c *artistCounter) grow(artistIndex int32) {
	for int(artistIndex) >= len(c.entryCounts) {
		c.playlistCounts, c.entryCounts = append(c.playlistCounts, 0), append(c.entryCounts, 0)
	}
}

// countPlaylist counts one playlist. It returns the playlist's distinct named artists in order of first occurrence,
// in a slice that the next call reuses.
func (c *artistCounter) countPlaylist(artists ArtistSequence) []ArtistEntryCount {
	c.buffer = c.buffer[:0]
	unnamedIndex, hasUnnamed := c.names.Lookup("")
	for artistIndex := range artists.All() {
		if hasUnnamed && artistIndex == unnamedIndex {
			continue
		}
		c.grow(artistIndex)
		if c.entryCounts[artistIndex] == 0 {
			c.buffer = append(c.buffer, ArtistEntryCount{Artist: artistIndex})
		}
		c.entryCounts[artistIndex]++
	}
	for i := range c.buffer {
		artistIndex := c.buffer[i].Artist
		c.buffer[i].Count, c.entryCounts[artistIndex] = c.entryCounts[artistIndex], 0
		c.playlistCounts[artistIndex]++
	}
	return c.buffer
}

// compact returns the artists that playlists refer to, and renumbers the references in place. getName is nil if the
// indexes are results of intern.
func (c *artistCounter) compact(playlists []Playlist, getName func(artistIndex int32) string) []OtherArtist {
	if getName == nil {
		getName = func(artistIndex int32) string { return c.names.Keys()[artistIndex] }
	}
	var artists []OtherArtist
	newNumbers := make([]int32, len(c.playlistCounts)) // One more than the new index, or 0 if there is none yet.
	for _, playlist := range playlists {
		for i, count := range playlist.OtherArtists {
			if newNumbers[count.Artist] == 0 {
				artists = append(artists, OtherArtist{getName(count.Artist), int(c.playlistCounts[count.Artist])})
				newNumbers[count.Artist] = int32(len(artists))
			}
			playlist.OtherArtists[i].Artist = newNumbers[count.Artist] - 1
		}
	}
	return artists
}
