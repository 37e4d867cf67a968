package analysis

import (
	"cmp"
	"errors"
	"maps"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/playmine/playmine/cluster"
	"github.com/playmine/playmine/embed"
	"github.com/playmine/playmine/internal/parallel"
	"github.com/playmine/playmine/internal/sliceutil"
)

const (
	minResamples = 3
	// maxResampledEntries bounds the total number of matrix entries of the samples for a catalog of all artists, and
	// that of the samples in memory at one time for any catalog.
	maxResampledEntries = 10_000_000
	// maxResampledPairs bounds the total number of playlist pairs in the samples of Ward's method, which is quadratic.
	maxResampledPairs = 1e9
	// maxColdStartSongs is the largest number of songs for which CooccurrenceMethod reruns k-means from scratch.
	maxColdStartSongs = 1000
	// A warm-started bootstrap runs batches of warmBatchSize samples, until the standard error of
	// each stability is at most maxStabilityError.
	warmBatchSize     = 4
	maxStabilityError = 0.025
)

// bootstrapResult compares an experiment with its repetition on one bootstrap sample.
type bootstrapResult struct {
	agreement    float64 // The adjusted Rand index.
	stablePoints []int   // The experiment's points that keep their cluster.
}

// limitResampleCounts returns the number of bootstrap samples, and how many of them include Ward's method.
func (a *analyzer) limitResampleCounts() (count, agglomerationCount int) {
	count = a.options.Resamples
	if a.matrix.Songs.HasAllArtists() {
		return min(count, max(minResamples, maxResampledEntries/a.matrix.TFIDF.NonZeroCount())), 0
	}
	columnCount := float64(a.matrix.ColumnCount())
	return count, min(count, max(minResamples, int(2*maxResampledPairs/columnCount/columnCount)))
}

func (a *analyzer) usesWarmStart() bool {
	return a.options.Method != ArticleMethod && a.matrix.Songs.Len() > maxColdStartSongs
}

// validateExperiments sets the figures that need samples of the playlists, for the k-means experiments of c.
func (a *analyzer) validateExperiments(c *Clusterings) error {
	if a.options.Resamples == 0 || len(c.Experiments) == 0 {
		return nil
	}
	var heldOutError, stabilityError error
	runConcurrently(
		func() { c.Find(PlaylistExperiment).HeldOutModularity, heldOutError = a.scoreKMeansOnHeldOut(c.K) },
		func() { stabilityError = a.estimateStability(c) })
	return errors.Join(heldOutError, stabilityError)
}

// estimateStability sets Stability and Confidences of each experiment of c that depends on the playlists. If a
// warm-started bootstrap converges early, it lowers the resample counts of c.
func (a *analyzer) estimateStability(c *Clusterings) error {
	samples, errs := make([]map[*Experiment]bootstrapResult, c.ResampleCount), make([]error, c.ResampleCount)
	a.progress.addTasks(len(samples))
	batchSize := max(1, maxResampledEntries/a.matrix.TFIDF.NonZeroCount())
	if c.IsWarmStarted {
		batchSize = min(batchSize, warmBatchSize)
	}
	for start := 0; start < len(samples); start += batchSize {
		if c.IsWarmStarted && start >= warmBatchSize && hasConverged(c.Experiments, samples[:start]) {
			a.progress.addTasks(start - len(samples))
			samples, c.ResampleCount = samples[:start], start
			c.AgglomerationResampleCount = min(c.AgglomerationResampleCount, start)
			break
		}
		parallel.For(min(batchSize, len(samples)-start), func(offset int) {
			i := start + offset
			samples[i], errs[i] = a.runBootstrapSample(c.Experiments, uint64(i), i < c.AgglomerationResampleCount)
			a.progress.completeTask()
		})
	}
	for _, e := range c.Experiments {
		agreements, stableCounts := listAgreements(e, samples), make([]float64, len(e.Rows))
		for _, sample := range samples {
			for _, point := range sample[e].stablePoints {
				stableCounts[point]++
			}
		}
		if len(agreements) > 0 {
			e.Stability = stat.Mean(agreements, nil)
			e.Confidences = sliceutil.Map(stableCounts,
				func(count float64) float64 { return count / float64(len(agreements)) })
		}
	}
	return cmp.Or(errs...)
}

// listAgreements returns the agreement of e in each of samples that repeats it.
func listAgreements(e *Experiment, samples []map[*Experiment]bootstrapResult) []float64 {
	var agreements []float64
	for _, sample := range samples {
		if result, found := sample[e]; found {
			agreements = append(agreements, result.agreement)
		}
	}
	return agreements
}

func hasConverged(experiments []*Experiment, samples []map[*Experiment]bootstrapResult) bool {
	return !slices.ContainsFunc(experiments, func(e *Experiment) bool {
		agreements := listAgreements(e, samples)
		return stat.StdErr(stat.StdDev(agreements, nil), float64(len(agreements))) > maxStabilityError
	})
}

// runBootstrapSample draws the kept playlists with replacement, and repeats the experiments from TF-IDF onward on the
// songs in the sample.
func (a *analyzer) runBootstrapSample(
	experiments []*Experiment, sampleIndex uint64, includeAgglomeration bool,
) (map[*Experiment]bootstrapResult, error) {
	random := rand.New(rand.NewPCG(a.options.Seed, sampleIndex))
	columnCount := a.matrix.ColumnCount()
	columns := sliceutil.Generate(columnCount, func(int) int { return random.IntN(columnCount) })
	slices.Sort(columns)
	selectColumns, pca := a.matrix.selectColumns, embed.PCA
	if a.usesWarmStart() {
		pca = embed.ApproximatePCA
		if !includeAgglomeration { // Ward's method needs each repeat of a playlist.
			selectColumns = a.matrix.selectDistinctColumns
		}
	}
	rows, tfidf := selectColumns(columns)
	if len(rows) == 0 {
		return nil, nil
	}
	embeddings, _, err := a.buildEmbeddings(rows, tfidf, tfidf.UnitRows(), pca, includeAgglomeration)
	if err != nil {
		return nil, err
	}
	results := map[*Experiment]bootstrapResult{}
	for _, e := range experiments {
		index := slices.IndexFunc(embeddings, func(candidate embedding) bool { return candidate.name == e.Name })
		if index < 0 {
			continue
		}
		if a.usesWarmStart() {
			points, _ := intersectSorted(e.Rows, embeddings[index].rows)
			clustering := cluster.Refine(embeddings[index].points, sliceutil.SelectByIndex(e.Labels, points))
			results[e] = compareWithSample(e, embeddings[index].rows, clustering.Labels)
			continue
		}
		clustering, err := clusterUpToK(embeddings[index].points,
			cluster.Options{K: len(e.Clusters), Seed: random.Uint64()})
		if err != nil {
			return nil, err
		}
		results[e] = compareWithSample(e, embeddings[index].rows, clustering.Labels)
	}
	return results, nil
}

// clusterUpToK runs k-means with options.K clusters, or one per distinct point if those are fewer.
func clusterUpToK(points cluster.Points, options cluster.Options) (*cluster.Clustering, error) {
	clustering, err := cluster.KMeans(points, options)
	if tooFew, isTooFew := errors.AsType[*cluster.TooFewPointsError](err); isTooFew {
		options.K = tooFew.Distinct
		return cluster.KMeans(points, options)
	}
	return clustering, err
}

// compareWithSample compares e with sampleLabels, which is parallel to sampleRows, a subset of e.Rows.
func compareWithSample(e *Experiment, sampleRows, sampleLabels []int) bootstrapResult {
	points, _ := intersectSorted(e.Rows, sampleRows)
	labels := sliceutil.SelectByIndex(e.Labels, points)
	isMatched := matchClusters(labels, sampleLabels)
	stableIndexes := sliceutil.FindIndexes(len(points), func(i int) bool {
		return isMatched[[2]int{labels[i], sampleLabels[i]}]
	})
	return bootstrapResult{cluster.AdjustedRand(labels, sampleLabels), sliceutil.SelectByIndex(points, stableIndexes)}
}

// matchClusters matches the clusters of two labelings one to one, greedily by the number of shared points.
func matchClusters(a, b []int) map[[2]int]bool {
	overlaps := map[[2]int]int{}
	for i := range a {
		overlaps[[2]int{a[i], b[i]}]++
	}
	pairs := slices.SortedFunc(maps.Keys(overlaps), func(x, y [2]int) int {
		return cmp.Or(overlaps[y]-overlaps[x], x[0]-y[0], x[1]-y[1])
	})
	isMatched, isUsedInA, isUsedInB := map[[2]int]bool{}, map[int]bool{}, map[int]bool{}
	for _, pair := range pairs {
		if !isUsedInA[pair[0]] && !isUsedInB[pair[1]] {
			isMatched[pair], isUsedInA[pair[0]], isUsedInB[pair[1]] = true, true, true
		}
	}
	return isMatched
}
