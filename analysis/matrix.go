package analysis

import (
	"math"
	"slices"
	"sync"

	"github.com/playmine/playmine/embed"
	"github.com/playmine/playmine/internal/parallel"
	"github.com/playmine/playmine/internal/sliceutil"
	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/merge"
)

// MinCommonPlaylists is the minimum number of kept playlists of a common song.
const MinCommonPlaylists = 5

// Filter selects the playlists and songs of a [Matrix].
type Filter struct {
	MinSongs     int // The minimum number of distinct songs in a kept playlist.
	MinPlaylists int // The minimum number of kept playlists of an analyzed song.
}

// Matrix is a song × playlist matrix. Its rows are the analyzed songs, sorted by title, and its columns are the kept
// playlists, in corpus order. Callers must not modify it.
type Matrix struct {
	Songs  *SongIndex
	Corpus *scrape.Corpus
	Filter Filter
	// TFIDF holds ln(kept playlists / kept playlists with the song) / playlist length for each occurrence of a song.
	TFIDF *embed.Sparse

	// ArtistPlaylistCount is the number of playlists, kept or not, with any song of the catalog.
	ArtistPlaylistCount int
	// CatalogPlaylistCounts holds the number of playlists, kept or not, by catalog index, including rare songs.
	CatalogPlaylistCounts []int32
	// PlaylistIndexes holds the index in Corpus.Playlists, by column.
	PlaylistIndexes []int32
	// SongCounts holds the number of distinct songs, analyzed or not, by column.
	SongCounts []int32

	lengths             []float64          // The playlist length, by column.
	artistPlaylists     []*scrape.Playlist // The playlists that ArtistPlaylistCount counts.
	keptArtistPlaylists []int              // The index in artistPlaylists, by column.
	// These matrices are computed on first use.
	getUnitRows, getPositions, getKeptPositions func() *embed.Sparse
}

// NewMatrix builds the matrix of catalog's songs in corpus. If filter leaves nothing, it returns a
// [*NoPlaylistsError] or a [*NoSongsError]. The catalog's [merge.Options.MinPlaylistCount] must not exceed
// filter.MinPlaylists.
func NewMatrix(corpus *scrape.Corpus, catalog *merge.Catalog, filter Filter) (*Matrix, error) {
	filter = Filter{MinSongs: max(filter.MinSongs, 1), MinPlaylists: max(filter.MinPlaylists, 1)}
	m := &Matrix{Filter: filter, Corpus: corpus}
	blocks, songCounts := countSongsInBlocks(corpus.Playlists, catalog, filter.MinSongs)
	m.selectPlaylists(songCounts)
	if m.ColumnCount() == 0 {
		return nil, &NoPlaylistsError{catalog.Artist, filter.MinSongs, corpus.PlaylistsRead}
	}
	var keptCounts, catalogIndexes []int32
	m.CatalogPlaylistCounts, keptCounts = sumBlockCounts(blocks)
	for catalogIndex, count := range keptCounts {
		if int(count) >= filter.MinPlaylists {
			catalogIndexes = append(catalogIndexes, int32(catalogIndex))
		}
	}
	if len(catalogIndexes) == 0 {
		return nil, &NoSongsError{catalog.Artist, filter.MinPlaylists, int(slices.Max(keptCounts))}
	}
	m.Songs = newSongSubset(catalog, catalogIndexes)
	m.TFIDF = embed.TFIDF(m.buildIncidence(blocks), m.lengths)
	m.getUnitRows = sync.OnceValue(m.TFIDF.UnitRows)
	m.getPositions, m.getKeptPositions = sync.OnceValue(m.buildPositions), sync.OnceValue(m.selectKeptPositions)
	return m, nil
}

// selectPlaylists assigns a column to each playlist whose number of distinct songs passes the filter.
func (m *Matrix) selectPlaylists(songCounts []int32) {
	for playlist, songCount := range songCounts {
		if songCount > 0 {
			m.ArtistPlaylistCount++
			m.artistPlaylists = append(m.artistPlaylists, &m.Corpus.Playlists[playlist])
		}
		if int(songCount) >= m.Filter.MinSongs {
			m.PlaylistIndexes = append(m.PlaylistIndexes, int32(playlist))
			m.keptArtistPlaylists = append(m.keptArtistPlaylists, m.ArtistPlaylistCount-1)
			m.SongCounts = append(m.SongCounts, songCount)
			m.lengths = append(m.lengths, float64(m.Corpus.Playlists[playlist].Length))
		}
	}
}

// buildIncidence returns the binary rows × columns matrix. Each block fills its own segment of every row in parallel.
func (m *Matrix) buildIncidence(blocks []playlistBlock) *embed.Sparse {
	type cursor struct {
		offset     int   // The index in columns at which the row's next entry is written.
		lastColumn int32 // 1 + the last column written.
	}
	rowCount := m.Songs.Len()
	rowOffsets := make([]int, rowCount+1)
	cursors, firstColumns := make([][]cursor, len(blocks)), make([]int, len(blocks)+1)
	for i, block := range blocks {
		cursors[i], firstColumns[i+1] = make([]cursor, rowCount), firstColumns[i]+block.keptCount
	}
	for row, catalogIndex := range m.Songs.catalogIndexes {
		rowOffsets[row+1] = rowOffsets[row]
		for i, block := range blocks {
			cursors[i][row].offset = rowOffsets[row+1]
			rowOffsets[row+1] += int(block.counters[catalogIndex].keptCount)
		}
	}
	rowByTrack := m.Songs.mapTracksToRows()
	columns, values := make([]int32, rowOffsets[rowCount]), make([]float64, rowOffsets[rowCount])
	parallel.For(len(blocks), func(i int) {
		for column := int32(firstColumns[i]); column < int32(firstColumns[i+1]); column++ {
			for _, track := range m.Playlist(int(column)).Entries {
				if row := rowByTrack[track]; row >= 0 && cursors[i][row].lastColumn != column+1 {
					rowCursor := &cursors[i][row]
					columns[rowCursor.offset] = column
					rowCursor.offset, rowCursor.lastColumn = rowCursor.offset+1, column+1
				}
			}
		}
		for j := i * len(values) / len(blocks); j < (i+1)*len(values)/len(blocks); j++ {
			values[j] = 1
		}
	})
	return embed.NewSparse(m.ColumnCount(), rowOffsets, columns, values)
}

// ColumnCount returns the number of kept playlists.
func (m *Matrix) ColumnCount() int { return len(m.PlaylistIndexes) }

// Playlist returns the playlist of column.
func (m *Matrix) Playlist(column int) *scrape.Playlist {
	return &m.Corpus.Playlists[m.PlaylistIndexes[column]]
}

// PlaylistCount returns the number of playlists, kept or not, that contain row's song.
func (m *Matrix) PlaylistCount(row int) int {
	return int(m.CatalogPlaylistCounts[m.Songs.catalogIndexes[row]])
}

// KeptPlaylistCount returns the number of kept playlists that contain row's song.
func (m *Matrix) KeptPlaylistCount(row int) int { return m.TFIDF.RowNonZeroCount(row) }

// IsCommon reports whether row's song is in at least [MinCommonPlaylists] kept playlists.
func (m *Matrix) IsCommon(row int) bool { return m.KeptPlaylistCount(row) >= MinCommonPlaylists }

// findCommonIndexes returns each index i at which rows[i] is a common song.
func (m *Matrix) findCommonIndexes(rows []int) []int {
	return sliceutil.FindIndexes(len(rows), func(i int) bool { return m.IsCommon(rows[i]) })
}

// selectReliableRows returns the rows of the common songs, or all rows if fewer than two songs are common.
func (m *Matrix) selectReliableRows() []int {
	commonRows := sliceutil.FindIndexes(m.Songs.Len(), m.IsCommon)
	if len(commonRows) < 2 {
		return sliceutil.MakeRange(m.Songs.Len())
	}
	return commonRows
}

// sortCommonFirst returns rows with the common songs first. The sort is stable.
func (m *Matrix) sortCommonFirst(rows []int) []int {
	isRare := func(row int) bool { return !m.IsCommon(row) }
	return append(sliceutil.Filter(rows, m.IsCommon), sliceutil.Filter(rows, isRare)...)
}

// sortByPopularity returns rows by descending playlist count. The sort is stable.
func (m *Matrix) sortByPopularity(rows []int) []int {
	return sortDescending(rows, func(row int) float64 { return float64(m.PlaylistCount(row)) })
}

// selectColumns returns the rows that occur in columns, which can repeat, and their TF-IDF over those columns alone.
func (m *Matrix) selectColumns(columns []int) (rows []int, tfidf *embed.Sparse) {
	incidence := m.TFIDF.SelectColumns(columns).Binarize()
	rows = sliceutil.FindIndexes(m.Songs.Len(), func(row int) bool { return incidence.RowNonZeroCount(row) > 0 })
	return rows, embed.TFIDF(incidence.SelectRows(rows), sliceutil.SelectByIndex(m.lengths, columns))
}

// selectDistinctColumns is selectColumns with one column for the n repeats of a column, scaled by √n. The dot products
// of the rows are the same, so k-means and PCA give the same result from fewer entries.
func (m *Matrix) selectDistinctColumns(columns []int) (rows []int, tfidf *embed.Sparse) {
	repeatCounts, newColumns := make([]int32, m.ColumnCount()), make([]int32, m.ColumnCount())
	for _, column := range columns {
		repeatCounts[column]++
	}
	var frequencies []float64 // By new column.
	for column, count := range repeatCounts {
		if count > 0 {
			newColumns[column] = int32(len(frequencies))
			frequencies = append(frequencies, math.Sqrt(float64(count))/m.lengths[column])
		}
	}
	expectedEntryCount := float64(m.TFIDF.NonZeroCount()) * float64(len(frequencies)) / float64(m.ColumnCount())
	builder := embed.NewSparseBuilder(m.Songs.Len(), int(1.1*expectedEntryCount))
	for row := range m.Songs.Len() {
		rowColumns, _ := m.TFIDF.Row(row)
		documentFrequency := int32(0)
		for _, column := range rowColumns {
			documentFrequency += repeatCounts[column]
		}
		if documentFrequency == 0 {
			continue
		}
		idf := math.Log(float64(len(columns)) / float64(documentFrequency))
		for _, column := range rowColumns {
			if repeatCounts[column] > 0 {
				builder.Append(newColumns[column], frequencies[newColumns[column]]*idf)
			}
		}
		builder.EndRow()
		rows = append(rows, row)
	}
	return rows, builder.Build(len(frequencies))
}

// findColumns returns the columns of those of playlists, which are indexes of artistPlaylists, that are kept.
func (m *Matrix) findColumns(playlists []int) (columns []int) {
	for _, playlist := range playlists {
		if column, found := slices.BinarySearch(m.keptArtistPlaylists, playlist); found {
			columns = append(columns, column)
		}
	}
	return columns
}

// CloneSongs returns a copy of m with its own catalog, whose songs the caller can modify, as to add audio features.
// Their order and releases must not change.
func (m *Matrix) CloneSongs() *Matrix {
	matrix, songs, catalog := *m, *m.Songs, *m.Songs.catalog
	catalog.Songs = slices.Clone(catalog.Songs)
	songs.catalog, matrix.Songs = &catalog, &songs
	return &matrix
}
