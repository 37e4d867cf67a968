package analysis

import (
	"slices"
	"strings"

	"github.com/playmine/playmine/embed"
	"github.com/playmine/playmine/internal/names"
	"github.com/playmine/playmine/internal/sliceutil"
)

// artistMatrix holds the context of the artist's playlists: the first credited artists of the entries outside the
// catalog or, for a catalog of all artists, of every entry. Its columns are sorted by key.
type artistMatrix struct {
	incidence      *embed.Sparse // Artist's playlists × artists, binary.
	names          []string
	keys           []string // The folded names, which identify the artists.
	playlistCounts []int    // The number of playlists read that contain the artist.
}

// buildArtistMatrix merges Playlist.OtherArtists with the entries that passed the reader's artist filter but are not
// in the catalog, such as the songs of another artist of the same run.
func (m *Matrix) buildArtistMatrix() *artistMatrix {
	corpus := m.Corpus
	var spellings sliceutil.Interner[string]
	spellingByOtherArtist := slices.Repeat([]int32{-1}, len(corpus.OtherArtists))
	spellingByTrack := m.internTrackArtists(&spellings)
	entryCount := 0
	for _, playlist := range m.artistPlaylists {
		entryCount += len(playlist.OtherArtists)
		for _, other := range playlist.OtherArtists {
			if spellingByOtherArtist[other.Artist] < 0 && corpus.OtherArtists[other.Artist].Name != "" {
				spellingByOtherArtist[other.Artist] = spellings.Intern(corpus.OtherArtists[other.Artist].Name)
			}
		}
	}
	artists, columnBySpelling := newArtistColumns(spellings.Keys())
	getColumn := func(spelling int32) int32 {
		if spelling < 0 {
			return -1
		}
		return columnBySpelling[spelling]
	}
	columnByOtherArtist := sliceutil.Map(spellingByOtherArtist, getColumn)
	columnByTrack := sliceutil.Map(spellingByTrack, getColumn)

	builder := embed.NewSparseBuilder(len(m.artistPlaylists), entryCount)
	lastPlaylists := make([]int32, len(artists.keys)) // 1 + the index of the last playlist with the artist.
	var columns []int32
	remaining := m.artistPlaylists
	for i := range corpus.Playlists {
		playlist := &corpus.Playlists[i]
		addColumn := func(column int32) {
			if column >= 0 && lastPlaylists[column] != int32(i+1) {
				lastPlaylists[column], columns = int32(i+1), append(columns, column)
				artists.playlistCounts[column]++
			}
		}
		columns = columns[:0]
		for _, track := range playlist.Entries {
			addColumn(columnByTrack[track])
		}
		if len(remaining) == 0 || remaining[0] != playlist {
			continue
		}
		remaining = remaining[1:]
		for _, other := range playlist.OtherArtists {
			addColumn(columnByOtherArtist[other.Artist])
		}
		slices.Sort(columns)
		for _, column := range columns {
			builder.Append(column, 1)
		}
		builder.EndRow()
	}
	for i, column := range columnByOtherArtist {
		if column >= 0 {
			artists.playlistCounts[column] = max(artists.playlistCounts[column], corpus.OtherArtists[i].PlaylistCount)
		}
	}
	artists.incidence = builder.Build(len(artists.keys))
	return artists
}

// internTrackArtists returns, for each track, the index in spellings of its first artist, or -1 if the track is not
// part of the context.
func (m *Matrix) internTrackArtists(spellings *sliceutil.Interner[string]) []int32 {
	spellingByTrack := slices.Repeat([]int32{-1}, len(m.Corpus.Tracks))
	for track, catalogIndex := range m.Songs.catalog.SongIndexByTrack {
		if name := m.Corpus.Tracks[track].Artist(); name != "" && (catalogIndex < 0 || m.Songs.HasAllArtists()) {
			spellingByTrack[track] = spellings.Intern(name)
		}
	}
	return spellingByTrack
}

// newArtistColumns assigns one column to the spellings that differ only in letter case or accents.
func newArtistColumns(spellings []string) (artists *artistMatrix, columnBySpelling []int32) {
	keys, order := sliceutil.Map(spellings, names.Fold), sliceutil.MakeRange(len(spellings))
	slices.SortFunc(order, func(i, j int) int {
		if keys[i] == keys[j] {
			return strings.Compare(spellings[i], spellings[j])
		}
		return strings.Compare(keys[i], keys[j])
	})
	artists, columnBySpelling = &artistMatrix{}, make([]int32, len(spellings))
	for position, i := range order {
		if position == 0 || keys[i] != keys[order[position-1]] {
			artists.keys, artists.names = append(artists.keys, keys[i]), append(artists.names, spellings[i])
		}
		columnBySpelling[i] = int32(len(artists.keys) - 1)
	}
	artists.playlistCounts = make([]int, len(artists.keys))
	return artists, columnBySpelling
}
