package continuation

import (
	"math"
	"slices"

	"github.com/playmine/playmine/embed"
	"github.com/playmine/playmine/internal/parallel"
	"github.com/playmine/playmine/internal/sliceutil"
	"github.com/playmine/playmine/scrape"
)

// playlistBatchSize is the number of playlists in one parallel task.
const playlistBatchSize = 512

// buildTermMatrix returns termIndex.matrix for the columns of terms. It fills blocks of rows in parallel.
func buildTermMatrix(corpus *corpusIndex, terms *termIndex) *embed.Sparse {
	playlists, tracks := corpus.playlists, newTrackTable(corpus, terms)
	blocks := make([]sparseVector, (len(playlists)+playlistBatchSize-1)/playlistBatchSize)
	rowOffsets := make([]int, len(playlists)+1)
	parallel.ForWithWorkers(len(blocks), func() func(int) {
		builder := termRowBuilder{
			terms: terms, tracks: tracks, fractions: make([]float64, len(terms.kinds)),
			titleCache: map[string]sparseVector{},
		}
		var block sparseVector
		return func(b int) {
			block = sparseVector{block.columns[:0], block.values[:0]}
			for i := b * playlistBatchSize; i < min((b+1)*playlistBatchSize, len(playlists)); i++ {
				rowOffsets[i+1] = builder.appendRow(&block, &playlists[i])
			}
			blocks[b] = sparseVector{slices.Clone(block.columns), slices.Clone(block.values)}
		}
	})
	for i := range playlists {
		rowOffsets[i+1] += rowOffsets[i]
	}
	columns := slices.Concat(sliceutil.Map(blocks, func(block sparseVector) []int32 { return block.columns })...)
	values := slices.Concat(sliceutil.Map(blocks, func(block sparseVector) []float64 { return block.values })...)
	return embed.NewSparse(len(terms.kinds), rowOffsets, columns, values)
}

// trackTable holds the data of each track's song, which saves the inner loop an indirection.
type trackTable struct {
	indexes    []songArtist
	isEligible sliceutil.Bitset
	hasColumn  sliceutil.Bitset // The track's song or artist can have a column.
}

type songArtist struct{ song, artist int32 }

func newTrackTable(corpus *corpusIndex, terms *termIndex) *trackTable {
	const batchSize = 64 * 256 // A multiple of 64, so that no two tasks write one word of a bitset.
	count := len(corpus.songByTrack)
	table := &trackTable{make([]songArtist, count), sliceutil.NewBitset(count), sliceutil.NewBitset(count)}
	parallel.ForRanges(count, batchSize, func(start, end int) {
		for track := int32(start); track < int32(end); track++ {
			song := corpus.songByTrack[track]
			if song == noIndex {
				continue
			}
			stats := corpus.stats[song]
			table.indexes[track] = songArtist{song, stats.artist}
			if stats.isEligible() {
				table.isEligible.Add(track)
			}
			if terms.columnByArtist[stats.artist] != noIndex ||
				stats.artist == unknownArtist && terms.columnBySong[song] != noIndex {
				table.hasColumn.Add(track)
			}
		}
	})
	return table
}

// termRowBuilder holds one goroutine's buffers for converting playlists to rows.
type termRowBuilder struct {
	terms      *termIndex
	tracks     *trackTable
	fractions  []float64 // By column. All zero between rows.
	columns    []int32   // The nonzero columns of fractions.
	titleCache map[string]sparseVector
}

// appendRow appends the row of playlist to block, and returns its number of entries. The row of a playlist without
// an eligible song is empty, so that the playlist is never a neighbor.
func (b *termRowBuilder) appendRow(block *sparseVector, playlist *scrape.Playlist) int {
	if !slices.ContainsFunc(playlist.Entries, b.tracks.isEligible.Contains) {
		return 0
	}
	b.columns = b.columns[:0]
	fraction, hasColumn := 1/float64(getLength(playlist)), b.tracks.hasColumn
	for _, track := range playlist.Entries {
		if !hasColumn.Contains(track) {
			continue
		}
		indexes := b.tracks.indexes[track]
		if column := b.terms.columnBySong[indexes.song]; column != noIndex && b.fractions[column] == 0 {
			b.addFraction(column, fraction)
		}
		if column := b.terms.columnByArtist[indexes.artist]; column != noIndex {
			b.addFraction(column, fraction)
		}
	}
	if len(b.terms.columnByNGram) > 0 {
		title := b.vectorizeTitle(playlist.Name)
		for i, column := range title.columns {
			b.addFraction(column, title.values[i])
		}
	}
	slices.Sort(b.columns)
	for _, column := range b.columns {
		block.appendEntry(column, math.Sqrt(b.fractions[column]))
		b.fractions[column] = 0
	}
	return len(b.columns)
}

// getLength returns the length of playlist. It is at least 1, even if Length is not set.
func getLength(playlist *scrape.Playlist) int { return max(playlist.Length, len(playlist.Entries), 1) }

func (b *termRowBuilder) addFraction(column int32, fraction float64) {
	if b.fractions[column] == 0 {
		b.columns = append(b.columns, column)
	}
	b.fractions[column] += fraction
}

func (b *termRowBuilder) vectorizeTitle(title string) sparseVector {
	vector, found := b.titleCache[title]
	if !found {
		ngrams := listTitleNGrams(title)
		for _, ngram := range ngrams {
			if column, hasColumn := b.terms.columnByNGram[ngram]; hasColumn {
				vector.appendEntry(column, 1/float64(len(ngrams)))
			}
		}
		b.titleCache[title] = vector
	}
	return vector
}
