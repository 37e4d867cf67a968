package genre

import (
	"math"
	"strconv"

	"gonum.org/v1/gonum/floats"

	"github.com/playmine/playmine/analysis/genre/internal/crossval"
	"github.com/playmine/playmine/embed"
	"github.com/playmine/playmine/embed/text"
	"github.com/playmine/playmine/internal/parallel"
	"github.com/playmine/playmine/internal/sliceutil"
)

// A similarity compares the content stems of two songs.
type similarity int

const (
	cosine        similarity = iota // of binary TF-IDF
	jaccard                         // shared stems over all stems
	bm25                            // Okapi's, with k1 = 1.2 and b = 0.75
	countedCosine                   // of plain TF-IDF, as in the article
)

func (s similarity) String() string {
	return [...]string{"cosine", "jaccard", "bm25", "cosine of counts"}[s]
}

// A searchConfig selects the similarity and the feature selection of a nearest-neighbor search.
type searchConfig struct {
	Similarity similarity
	Terms      termCount
}

// A termCount is the number of stems that chi-squared feature selection keeps; 0 keeps all.
type termCount int

func (n termCount) String() string {
	if n == 0 {
		return "all"
	}
	return strconv.Itoa(int(n))
}

// A knnIndex is a nearest-neighbor index of training songs.
type knnIndex struct {
	similarity similarity
	idf        []float32
	selected   []bool // By stem; nil keeps all.
	items      *embed.Sparse
	index      *embed.Index
}

// newKNNIndex indexes counts (songs × content stems).
func newKNNIndex(s searchConfig, counts *embed.Sparse, idf []float32, labels []int, genreCount int) *knnIndex {
	l := &knnIndex{similarity: s.Similarity, idf: idf}
	if _, stems := counts.Dims(); 0 < s.Terms && int(s.Terms) < stems {
		l.selected = selectTerms(counts, labels, genreCount, int(s.Terms))
	}
	if s.Similarity == bm25 {
		l.items = computeBM25Weights(l.applySelection(counts))
	} else {
		l.items = l.weightQueries(counts)
	}
	l.index = embed.NewIndex(l.items)
	return l
}

// selectTerms returns a mask of the size terms with the highest chi-squared statistic of presence against genre.
func selectTerms(counts *embed.Sparse, labels []int, genreCount, size int) []bool {
	byTerm, sizes := counts.Transpose(), crossval.CountLabels(labels, genreCount)
	terms, _ := byTerm.Dims()
	statistic, seen := make([]float64, terms), make([]float64, genreCount)
	for j := range terms {
		rows, _ := byTerm.Row(j)
		clear(seen)
		for _, i := range rows {
			seen[labels[i]]++
		}
		for g, n := range seen {
			if expected := float64(len(rows)) * sizes[g] / float64(len(labels)); expected > 0 {
				statistic[j] += (n - expected) * (n - expected) / expected
			}
		}
	}
	order := sliceutil.ArgsortDescending(statistic)
	selected := make([]bool, terms)
	for _, j := range order[:size] {
		selected[j] = true
	}
	return selected
}

// applySelection returns counts without the entries of unselected stems.
func (l *knnIndex) applySelection(counts *embed.Sparse) *embed.Sparse {
	if l.selected == nil {
		return counts
	}
	builder := embed.NewSparseBuilder(counts.RowCount(), counts.NonZeroCount())
	for i := range counts.RowCount() {
		columns, values := counts.Row(i)
		for index, j := range columns {
			if l.selected[j] {
				builder.Append(j, values[index])
			}
		}
		builder.EndRow()
	}
	return builder.Build(len(l.selected))
}

// computeBM25Weights returns the term frequency factor of BM25 for each count. The queries carry the IDF.
func computeBM25Weights(counts *embed.Sparse) *embed.Sparse {
	const k1, b = 1.2, 0.75
	songs, _ := counts.Dims()
	lengths := make([]float64, songs)
	for i := range lengths {
		_, row := counts.Row(i)
		lengths[i] = floats.Sum(row)
	}
	mean := floats.Sum(lengths) / float64(songs)
	return counts.Apply(func(i, _ int, n float64) float64 { return n * (k1 + 1) / (n + k1*(1-b+b*lengths[i]/mean)) })
}

// weightQueries converts counts (songs × content stems) to query vectors.
func (l *knnIndex) weightQueries(counts *embed.Sparse) *embed.Sparse {
	weightings := [...]weighting{cosine: binaryIDF, jaccard: binaryPresence, bm25: binaryIDF, countedCosine: linearIDF}
	return weightings[l.similarity].computeFeatures(l.applySelection(counts), l.idf)
}

func (l *knnIndex) findNearest(queries *embed.Sparse, k int) [][]embed.Neighbor {
	if l.similarity != jaccard {
		return l.index.SearchRows(queries, k)
	}
	songs, _ := queries.Dims()
	neighborLists := make([][]embed.Neighbor, songs)
	parallel.For(songs, func(i int) {
		columns, _ := queries.Row(i)
		neighborLists[i] = l.index.SearchJaccard(columns, k)
	})
	return neighborLists
}

// A voteConfig specifies the weighted kNN vote.
type voteConfig struct {
	K int
	// The weight of a neighbor is
	// similarity^Power / (size of its genre)^Balance.
	Power, Balance float64
}

// selectTopK returns the first K of neighbors.
func (v voteConfig) selectTopK(neighborLists []embed.Neighbor) []embed.Neighbor {
	return neighborLists[:min(v.K, len(neighborLists))]
}

func (v voteConfig) computeWeight(n, nearest embed.Neighbor) float64 {
	return math.Pow(n.Similarity/nearest.Similarity, v.Power)
}

func (v voteConfig) computeClassSizePenalty(genreSize float64) float64 {
	return math.Pow(max(genreSize, 1), v.Balance)
}

// computeScores returns the logarithm of each genre's smoothed share of the vote. A
// tie goes to the genre of the nearest neighbor.
func (v voteConfig) computeScores(neighborLists []embed.Neighbor, labels []int, sizes []float64) []float64 {
	const tieBreak, smoothing = 1e-9, 0.2
	votes := make([]float64, len(sizes))
	for rank, n := range v.selectTopK(neighborLists) {
		g := labels[n.Row]
		if votes[g] == 0 {
			votes[g] = tieBreak / float64(rank+1)
		}
		votes[g] += v.computeWeight(n, neighborLists[0])
	}
	for g := range votes {
		votes[g] /= v.computeClassSizePenalty(sizes[g])
	}
	total := max(floats.Sum(votes), math.SmallestNonzeroFloat64)
	for g := range votes {
		votes[g] = math.Log(votes[g]/total + smoothing/float64(len(votes)))
	}
	return votes
}

// findOutOfFoldNeighbors returns, indexed by row, the k nearest neighbors of each validation song among the training
// songs of its fold.
func (t *trainingSet) findOutOfFoldNeighbors(s searchConfig, k int) [][]embed.Neighbor {
	counts, neighborLists := t.vectors.counts[text.ContentStems], make([][]embed.Neighbor, len(t.allRows))
	for _, f := range t.folds {
		l := newKNNIndex(
			s,
			counts.SelectRows(f.TrainRows),
			t.vectors.vocabulary.IDF[text.ContentStems],
			sliceutil.SelectByIndex(t.labels, f.TrainRows),
			t.genreCount,
		)
		for index, neighbors := range l.findNearest(l.weightQueries(counts.SelectRows(f.ValidationRows)), k) {
			for rank, n := range neighbors {
				neighbors[rank].Row = int32(f.TrainRows[n.Row])
			}
			neighborLists[f.ValidationRows[index]] = neighbors
		}
		t.reportStep()
	}
	return neighborLists
}

// computeOutOfFoldVotes returns the vote scores of the validation songs, indexed by row.
func (t *trainingSet) computeOutOfFoldVotes(neighborLists [][]embed.Neighbor, v voteConfig) [][]float64 {
	scores := make([][]float64, len(t.allRows))
	for _, f := range t.folds {
		sizes := crossval.CountLabels(sliceutil.SelectByIndex(t.labels, f.TrainRows), t.genreCount)
		parallel.For(len(f.ValidationRows), func(index int) {
			scores[f.ValidationRows[index]] = v.computeScores(neighborLists[f.ValidationRows[index]], t.labels, sizes)
		})
	}
	return scores
}
