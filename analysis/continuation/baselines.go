package continuation

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/playmine/playmine/embed"
	"github.com/playmine/playmine/internal/parallel"
	"github.com/playmine/playmine/internal/sliceutil"
)

// pcaDimensions are the numbers of principal components of the PCA baselines.
var pcaDimensions = []int{3, 9, 27, 81}

// songEmbedding is the TF-IDF matrix of the eligible songs, with unit rows.
type songEmbedding struct {
	batch     *queryBatch
	unitRows  *embed.Sparse
	songByRow []int
}

// visitBaselines calls visit with the ranking function of each baseline: popularity, and the sum of the cosines to
// the seed songs in TF-IDF space and in its principal components. rankSongs is safe for concurrent use.
func (b *queryBatch) visitBaselines(
	ctx context.Context, seed uint64, visit func(name string, rankSongs func(query int) []int32),
) error {
	e := newSongEmbedding(b)
	visit("popularity", func(query int) []int32 { return e.completeRanking(query, nil) })
	if len(e.songByRow) == 0 {
		return nil
	}
	index := embed.NewIndex(e.unitRows)
	visit("tfidf", func(query int) []int32 {
		sum := e.sumSeedRows(query)
		return e.completeRanking(query, index.Search(sum.columns, sum.values, len(b.popularSongs)))
	})
	if err := ctx.Err(); err != nil {
		return err
	}
	components, err := embed.PCA(e.unitRows, slices.Max(pcaDimensions), seed)
	if errors.Is(err, embed.ErrNoVariance) {
		return nil
	} else if err != nil {
		return err
	}
	for _, dimension := range pcaDimensions {
		if dimension <= len(components.Explained) {
			neighbors := e.searchDense(ctx, components.Scores.Slice(0, len(e.songByRow), 0, dimension))
			visit(fmt.Sprintf("pca-%d", dimension), func(query int) []int32 {
				return e.completeRanking(query, neighbors[query])
			})
		}
	}
	return ctx.Err()
}

func newSongEmbedding(batch *queryBatch) *songEmbedding {
	corpus := batch.corpus
	songs := sliceutil.FindIndexes(len(corpus.stats), func(song int) bool { return corpus.stats[song].isEligible() })
	lengths := sliceutil.Generate(len(corpus.playlists), func(i int) float64 {
		return float64(getLength(&corpus.playlists[i]))
	})
	counts := buildIncidence(corpus.playlists, corpus.songByTrack, len(corpus.stats)).Transpose().SelectRows(songs)
	return &songEmbedding{batch, embed.TFIDF(counts, lengths).UnitRows(), songs}
}

func (e *songEmbedding) listSeedRows(query int) (rows []int) {
	for _, seed := range e.batch.queries[query].seeds {
		if row, found := slices.BinarySearch(e.songByRow, int(seed.song)); found {
			rows = append(rows, row)
		}
	}
	return rows
}

func (e *songEmbedding) sumSeedRows(query int) (sum sparseVector) {
	sumByColumn := map[int32]float64{}
	for _, row := range e.listSeedRows(query) {
		columns, values := e.unitRows.Row(row)
		for i, column := range columns {
			sumByColumn[column] += values[i]
		}
	}
	for _, column := range slices.Sorted(maps.Keys(sumByColumn)) {
		sum.appendEntry(column, sumByColumn[column])
	}
	return sum
}

// searchDense returns, for each query, the rows of vectors with the highest sum of cosines to its seeds' rows.
func (e *songEmbedding) searchDense(ctx context.Context, vectors mat.Matrix) [][]embed.Neighbor {
	const queriesPerProduct = 16
	unitRows := embed.NormalizeRows(vectors)
	rowCount, dimension := unitRows.Dims()
	neighbors := make([][]embed.Neighbor, len(e.batch.queries))
	parallel.ForWithWorkers((len(neighbors)+queriesPerProduct-1)/queriesPerProduct, func() func(int) {
		sums, cosines := mat.NewDense(queriesPerProduct, dimension, nil), mat.NewDense(queriesPerProduct, rowCount, nil)
		return func(block int) {
			if ctx.Err() != nil {
				return
			}
			sums.Zero()
			start := block * queriesPerProduct
			results := sliceutil.Take(neighbors[start:], queriesPerProduct)
			for i := range results {
				for _, row := range e.listSeedRows(start + i) {
					floats.Add(sums.RawRowView(i), unitRows.RawRowView(row))
				}
			}
			cosines.Mul(sums, unitRows.T())
			for i := range results {
				results[i] = embed.TopK(cosines.RawRowView(i), len(e.batch.popularSongs))
			}
		}
	})
	return neighbors
}

// completeRanking returns the songs of neighbors followed by the popular songs, without repeats or seed songs.
func (e *songEmbedding) completeRanking(query int, neighbors []embed.Neighbor) []int32 {
	seen := songSet{}
	for _, seed := range e.batch.queries[query].seeds {
		seen[seed.song] = true
	}
	songs := sliceutil.Map(neighbors, func(neighbor embed.Neighbor) int32 { return int32(e.songByRow[neighbor.Row]) })
	return slices.DeleteFunc(append(songs, e.batch.popularSongs...), func(song int32) bool {
		isRepeat := seen[song]
		seen[song] = true
		return isRepeat
	})
}
