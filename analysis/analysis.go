// Package analysis computes how listeners use songs: rankings, clusters, neighbors, correlations and paths.
//
// [NewMatrix] selects the songs and playlists of a corpus, and [Analyze] returns the results as numbers. Throughout,
// a row is the index of an analyzed song, and a column is the index of a kept playlist.
package analysis

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/playmine/playmine/embed"
)

// Method selects the leading clusters and ranking, and the similarity of neighbors, paths and the map.
type Method int

const (
	// CooccurrenceMethod leads with the communities of the co-occurrence graph, and adds the playlists' context.
	CooccurrenceMethod Method = iota
	// ArticleMethod computes only the TF-IDF analyses of the article "Spo-tfidf-y".
	ArticleMethod
)

// Options holds the parameters of [Analyze]. The zero value is usable.
type Options struct {
	Method Method
	K      int // The number of clusters of each k-means experiment; 0 selects it from the data.
	// CommunityCount is the number of leading clusters under CooccurrenceMethod; 0 selects it from the data.
	CommunityCount int
	Seed           uint64
	Resamples      int // The number of bootstrap samples; 0 disables the bootstrap.
	// PathLength is the number of songs on a path through the neighbor graph. If it is 0, or under ArticleMethod, a
	// path is interpolated in the first Dimensions principal components, with Steps steps between two waypoints.
	PathLength, Dimensions, Steps int
	// Paths holds the waypoints of each path, as song queries. If it is empty, the default path is computed.
	Paths      [][]string
	IncludeMap bool
	// LyricsVectors is a rows × terms TF-IDF matrix, or nil. A song without lyrics has an empty row.
	LyricsVectors *embed.Sparse
	// Progress, if not nil, is called concurrently with the numbers of completed and of known tasks.
	Progress func(completed, total int64)
}

// Result holds the results of [Analyze].
type Result struct {
	Matrix   *Matrix
	Options  Options
	Albums   *AlbumIndex
	Features *FeatureMatrix

	Distinctiveness *Distinctiveness // nil under ArticleMethod, or if no song has a positive value.
	Context         *Context         // nil under ArticleMethod.
	Magnitudes      *Magnitudes
	// PopularityRanking lists catalog indexes by descending playlist count. Unlike rows, it includes songs that are in
	// no kept playlist, because a popular song is often the artist's only song in a playlist.
	PopularityRanking []int
	Clusterings       *Clusterings
	Neighbors         [][]embed.Neighbor // By row, the most similar first.
	ClosestPair       *SongPair          // nil if no two songs share enough playlists.
	Correlations      *Correlations      // nil without audio features.
	Paths             []Path             // nil if all rows are equal.
	Map               *SongMap           // nil unless Options.IncludeMap is set and the rows differ.
}

// analyzer holds the inputs that several analyses share. Only progress is modified after construction.
type analyzer struct {
	matrix         *Matrix
	options        Options
	albums         *AlbumIndex
	features       *FeatureMatrix
	progress       *progressCounter
	getOccurrences func() *occurrences
	// getUnitComponents returns the principal components of the unit-row TF-IDF matrix, computed once.
	getUnitComponents func() (*embed.Components, error)
}

func newAnalyzer(matrix *Matrix, options Options) *analyzer {
	a := &analyzer{
		matrix: matrix, options: options, albums: newAlbumIndex(matrix.Songs), features: newFeatureMatrix(matrix.Songs),
		progress: &progressCounter{report: options.Progress}, getOccurrences: sync.OnceValue(matrix.buildOccurrences),
	}
	a.getUnitComponents = sync.OnceValues(func() (*embed.Components, error) {
		componentCount := slices.Max(append(a.selectReductionSizes(), options.Dimensions, 1))
		return computeComponents(embed.PCA, matrix.getUnitRows(), componentCount, options.Seed)
	})
	return a
}

// Analyze runs every analysis that the data allows. It modifies neither matrix nor options.
func Analyze(matrix *Matrix, options Options) (*Result, error) {
	a := newAnalyzer(matrix, options)
	result := &Result{Matrix: matrix, Options: options, Albums: a.albums, Features: a.features}
	var rowError, correlationError error
	a.runTasks(
		func() { rowError = a.analyzeRows(result) },
		func() { result.Correlations, correlationError = a.computeCorrelations() },
	)
	if err := errors.Join(rowError, correlationError); err != nil {
		return nil, err
	}
	return result, nil
}

// analyzeRows sets the rankings, clusters, neighbors, paths and map of result.
func (a *analyzer) analyzeRows(result *Result) error {
	matrix, options := a.matrix, a.options
	var leading *Experiment
	var graphError, clusterError, pathError error
	a.runTasks(
		func() {
			if options.Method == ArticleMethod {
				result.Neighbors = embed.Neighbors(matrix.TFIDF, NeighborCount)
				return
			}
			var graph cooccurrenceResult
			graph, graphError = a.analyzeCooccurrence()
			leading, result.Neighbors = graph.experiment, graph.neighbors
			result.Distinctiveness, result.Context = graph.distinctiveness, graph.context
		},
		func() { result.Magnitudes, result.PopularityRanking = a.rankByMagnitude(), matrix.rankByPopularity() },
		func() { result.Clusterings, clusterError = a.runExperiments() },
		func() { result.Paths, pathError = a.findPaths() },
	)
	if err := errors.Join(graphError, clusterError, pathError); err != nil {
		return err
	}
	result.ClosestPair = findClosestPair(result.Neighbors)
	experiments := result.Clusterings.Experiments
	if leading != nil {
		experiments = slices.Concat([]*Experiment{leading}, experiments)
	}
	// The map is mostly sequential, so it runs beside the bootstrap.
	a.runTasks(
		func() {
			if options.IncludeMap && result.Paths != nil {
				result.Map = a.computeMap(result.listHighlightedRows(experiments))
			}
		},
		func() { clusterError = a.validateExperiments(result.Clusterings) },
	)
	result.Clusterings.Experiments = experiments
	return clusterError
}

// runTasks runs each task in its own goroutine, and waits for all of them.
func (a *analyzer) runTasks(tasks ...func()) {
	a.progress.addTasks(len(tasks))
	var group sync.WaitGroup
	for _, task := range tasks {
		group.Go(func() {
			task()
			a.progress.completeTask()
		})
	}
	group.Wait()
}

type progressCounter struct {
	completed, total atomic.Int64
	report           func(completed, total int64)
}

func (p *progressCounter) addTasks(count int) { p.total.Add(int64(count)) }

func (p *progressCounter) completeTask() {
	completed := p.completed.Add(1)
	if p.report != nil {
		p.report(completed, p.total.Load())
	}
}

// pcaFunc is [embed.PCA] or [embed.ApproximatePCA].
type pcaFunc func(points *embed.Sparse, count int, seed uint64) (*embed.Components, error)

// computeComponents returns up to count principal components of points, or nil if all rows are equal.
func computeComponents(pca pcaFunc, points *embed.Sparse, count int, seed uint64) (*embed.Components, error) {
	components, err := pca(points, count, seed)
	if err != nil && !errors.Is(err, embed.ErrNoVariance) {
		return nil, fmt.Errorf("compute %d principal components: %w", count, err)
	}
	return components, nil
}
