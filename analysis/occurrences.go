package analysis

import (
	"math"
	"slices"

	"github.com/playmine/playmine/embed"
)

// occurrences describes the analyzed songs in the artist's playlists, which are those with any song of the catalog,
// kept or not. Other playlists of the corpus have no effect, so the results are the same when several artists share
// one corpus.
type occurrences struct {
	incidence *embed.Sparse // Rows × artist's playlists, binary.
	// positions has the entries of incidence. Each is the song's first zero-based position in the playlist, or NaN if
	// the playlist's order is unknown.
	positions *embed.Sparse
	isKept    []bool // By artist's playlist.
	artists   *artistMatrix
}

func (m *Matrix) buildOccurrences() *occurrences {
	o := &occurrences{isKept: make([]bool, m.ArtistPlaylistCount)}
	for _, playlist := range m.keptArtistPlaylists {
		o.isKept[playlist] = true
	}
	runConcurrently(
		func() {
			o.positions = m.getPositions()
			o.incidence = o.positions.Binarize()
		},
		func() { o.artists = m.buildArtistMatrix() },
	)
	return o
}

// GetSimilarityInput returns the rows × columns matrix from which method computes the similarity of songs: TFIDF for
// ArticleMethod, and otherwise the songs' positions in the kept playlists.
func (m *Matrix) GetSimilarityInput(method Method) *embed.Sparse {
	if method == ArticleMethod {
		return m.TFIDF
	}
	return m.getKeptPositions()
}

func (m *Matrix) selectKeptPositions() *embed.Sparse {
	if m.ColumnCount() == m.ArtistPlaylistCount {
		return m.getPositions()
	}
	return m.getPositions().SelectColumns(m.keptArtistPlaylists)
}

func (m *Matrix) buildPositions() *embed.Sparse {
	rowOffsets := make([]int, m.Songs.Len()+1)
	for row := range m.Songs.Len() {
		rowOffsets[row+1] = rowOffsets[row] + m.PlaylistCount(row)
	}
	entryCount := rowOffsets[m.Songs.Len()]
	columns, positions := make([]int32, entryCount), make([]float64, entryCount)
	nextOffsets, rowByTrack := slices.Clone(rowOffsets), m.Songs.mapTracksToRows()
	for column, playlist := range m.artistPlaylists {
		for i, track := range playlist.Entries {
			row := rowByTrack[track]
			if row < 0 {
				continue
			}
			offset := nextOffsets[row]
			if offset > rowOffsets[row] && columns[offset-1] == int32(column) {
				continue
			}
			columns[offset], positions[offset] = int32(column), float64(playlist.Position(i))
			if playlist.Unordered {
				positions[offset] = math.NaN()
			}
			nextOffsets[row]++
		}
	}
	return embed.NewSparse(len(m.artistPlaylists), rowOffsets, columns, positions)
}
