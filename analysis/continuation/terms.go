package continuation

import (
	"maps"
	"math"
	"slices"

	"github.com/playmine/playmine/embed"
)

// The kinds of term that a query can share with a playlist.
const (
	songTerm = iota
	artistTerm
	titleTerm
	termKindCount
)

// termWeights parameterizes the query vector. A term in d playlists has the weight (d + 3)^-idfExponent, and the
// terms of each kind are then scaled to the Euclidean norm. The norm of titles is low, because two titles are often
// equal while two lists of songs seldom are.
var termWeights = [termKindCount]struct{ idfExponent, norm float64 }{
	songTerm: {0.3, 1}, artistTerm: {0.45, 0.7}, titleTerm: {0.3, 0.1},
}

// termIndex is a playlists × terms matrix with its inverted index. A value is the square root of the term's fraction
// of the playlist's entries, or of its title's n-grams. Only the queries' terms have a column, so a few queries cost
// one pass over the corpus and little memory.
type termIndex struct {
	columnBySong, columnByArtist []int32 // noIndex if there is none.
	columnByNGram                map[string]int32

	kinds               []uint8 // By column.
	documentFrequencies []int32 // By column.
	matrix              *embed.Sparse
	index               *embed.Index
}

type sparseVector struct {
	columns []int32
	values  []float64
}

func (v *sparseVector) appendEntry(column int32, value float64) {
	v.columns, v.values = append(v.columns, column), append(v.values, value)
}

func newTermIndex(corpus *corpusIndex, queries []query) *termIndex {
	t := &termIndex{
		columnBySong:   slices.Repeat([]int32{noIndex}, len(corpus.stats)),
		columnByArtist: slices.Repeat([]int32{noIndex}, corpus.artists.getCount()),
		columnByNGram:  map[string]int32{},
	}
	addColumn := func(kind uint8) int32 {
		t.kinds = append(t.kinds, kind)
		return int32(len(t.kinds) - 1)
	}
	addArtist := func(artist int32) {
		if artist != unknownArtist && t.columnByArtist[artist] == noIndex {
			t.columnByArtist[artist] = addColumn(artistTerm)
		}
	}
	for i := range queries {
		for _, seed := range queries[i].seeds {
			if seed.song != noIndex && t.columnBySong[seed.song] == noIndex {
				t.columnBySong[seed.song] = addColumn(songTerm)
			}
			addArtist(seed.artist)
		}
		addArtist(corpus.findTitleArtist(&queries[i]))
		for _, ngram := range listTitleNGrams(queries[i].title) {
			if _, found := t.columnByNGram[ngram]; !found {
				t.columnByNGram[ngram] = addColumn(titleTerm)
			}
		}
	}
	t.matrix = buildTermMatrix(corpus, t)
	t.index = embed.NewIndex(t.matrix)
	t.documentFrequencies = make([]int32, len(t.kinds))
	_, _, columns, _ := t.matrix.RawCSR()
	for _, column := range columns {
		t.documentFrequencies[column]++
	}
	return t
}

// vectorizeQuery returns the vector of q, which must be one of the queries that t was built for.
func (t *termIndex) vectorizeQuery(q *query) (vector sparseVector) {
	counts := map[int32]float64{}
	for _, seed := range q.seeds {
		if seed.song != noIndex {
			counts[t.columnBySong[seed.song]] = 1
		}
		if seed.artist != unknownArtist {
			counts[t.columnByArtist[seed.artist]]++
		}
	}
	for _, ngram := range listTitleNGrams(q.title) {
		counts[t.columnByNGram[ngram]] = 1
	}
	var squaredNorms [termKindCount]float64
	for _, column := range slices.Sorted(maps.Keys(counts)) {
		kind := t.kinds[column]
		idf := math.Pow(float64(t.documentFrequencies[column]+3), -termWeights[kind].idfExponent)
		value := math.Sqrt(counts[column]) * idf
		vector.appendEntry(column, value)
		squaredNorms[kind] += value * value
	}
	for i, column := range vector.columns {
		kind := t.kinds[column]
		vector.values[i] *= termWeights[kind].norm / math.Sqrt(squaredNorms[kind])
	}
	return vector
}

// estimateTitleFrequency returns an upper bound on the number of playlists that have all n-grams of a query's title.
func (t *termIndex) estimateTitleFrequency(title string) int32 {
	bound := int32(math.MaxInt32)
	for _, ngram := range listTitleNGrams(title) {
		bound = min(bound, t.documentFrequencies[t.columnByNGram[ngram]])
	}
	return bound
}

// isTitleKnown reports whether at least half of the n-grams of a query's title occur in playlist titles.
func (t *termIndex) isTitleKnown(title string) bool {
	ngrams, knownCount := listTitleNGrams(title), 0
	for _, ngram := range ngrams {
		knownCount += min(1, int(t.documentFrequencies[t.columnByNGram[ngram]]))
	}
	return knownCount > 0 && 2*knownCount >= len(ngrams)
}
