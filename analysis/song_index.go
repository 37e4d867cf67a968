package analysis

import (
	"slices"

	"github.com/playmine/playmine/internal/names"
	"github.com/playmine/playmine/internal/sliceutil"
	"github.com/playmine/playmine/scrape/merge"
)

// SongIndex maps rows to a subset of the songs of a catalog.
type SongIndex struct {
	catalog        *merge.Catalog
	catalogIndexes []int32 // By row.
	rows           []int32 // By catalog index, including rare songs; -1 if the song has no row.
}

// NewSongIndex assigns a row to every song of catalog.
func NewSongIndex(catalog *merge.Catalog) *SongIndex {
	return newSongSubset(catalog, sliceutil.Generate(len(catalog.Songs), func(i int) int32 { return int32(i) }))
}

func newSongSubset(catalog *merge.Catalog, catalogIndexes []int32) *SongIndex {
	rows := slices.Repeat([]int32{-1}, len(catalog.Songs)+catalog.RareSongCount)
	for row, catalogIndex := range catalogIndexes {
		rows[catalogIndex] = int32(row)
	}
	return &SongIndex{catalog: catalog, catalogIndexes: catalogIndexes, rows: rows}
}

// Len returns the number of rows.
func (s *SongIndex) Len() int { return len(s.catalogIndexes) }

// Song returns the song of row.
func (s *SongIndex) Song(row int) *merge.Song { return &s.catalog.Songs[s.catalogIndexes[row]] }

// List returns the song of every row.
func (s *SongIndex) List() []*merge.Song { return sliceutil.Generate(s.Len(), s.Song) }

// Catalog returns the catalog, which can have songs without a row.
func (s *SongIndex) Catalog() *merge.Catalog { return s.catalog }

// CatalogIndex returns the index of row's song in the catalog.
func (s *SongIndex) CatalogIndex(row int) int { return int(s.catalogIndexes[row]) }

// Row returns the row of the song at catalogIndex, or -1 if it has none.
func (s *SongIndex) Row(catalogIndex int) int { return int(s.rows[catalogIndex]) }

// CopyCatalog returns a catalog with a copy of the song of every row, and no track index.
func (s *SongIndex) CopyCatalog() *merge.Catalog {
	songs := sliceutil.Generate(s.Len(), func(row int) merge.Song { return *s.Song(row) })
	return &merge.Catalog{Artist: s.catalog.Artist, Songs: songs}
}

// HasAllArtists reports whether the catalog covers every artist of the corpus.
func (s *SongIndex) HasAllArtists() bool { return s.catalog.Artist == "" }

// FindMatches returns the rows that match query best, by the rules of [merge.FindSongs].
func (s *SongIndex) FindMatches(query string) []int { return merge.FindSongs(s.Len(), s.Song, query) }

// Find returns the row of the only song that matches query; see [SongIndex.FindMatches]. Otherwise it returns an
// [*UnknownSongError] or an [*AmbiguousSongError].
func (s *SongIndex) Find(query string) (int, error) {
	const maxSuggestions = 5
	rows := s.FindMatches(query)
	switch len(rows) {
	case 0:
		titles := slices.Compact(sliceutil.Generate(s.Len(), func(row int) string { return s.Song(row).Title }))
		return 0, &UnknownSongError{query, s.catalog.Artist, names.FindNearest(query, titles, maxSuggestions)}
	case 1:
		return rows[0], nil
	}
	return 0, &AmbiguousSongError{query, sliceutil.Map(rows, s.Song)}
}

// FindAll calls [SongIndex.Find] for each query, and stops at the first error.
func (s *SongIndex) FindAll(queries []string) ([]int, error) {
	rows := make([]int, len(queries))
	for i, query := range queries {
		row, err := s.Find(query)
		if err != nil {
			return nil, err
		}
		rows[i] = row
	}
	return rows, nil
}

// mapTracksToRows returns the row of each track of the corpus, or -1.
func (s *SongIndex) mapTracksToRows() []int32 {
	return sliceutil.Map(s.catalog.SongIndexByTrack, func(catalogIndex int32) int32 {
		if catalogIndex < 0 {
			return -1
		}
		return s.rows[catalogIndex]
	})
}

// FindByArtist is [SongIndex.Find] for a query that can omit the artist. An empty artist matches any.
func (s *SongIndex) FindByArtist(query, artist string) (int, error) {
	if qualified := artist + " - " + query; artist != "" && len(s.FindMatches(qualified)) > 0 {
		return s.Find(qualified)
	}
	return s.Find(query)
}
